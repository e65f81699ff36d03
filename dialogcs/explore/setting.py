"""One example, set in one of the styles of ``styles.toml``.

``static/export.js`` does the same in the page, function for function. The tests compare what the two write.
"""

import math
import re
from collections import Counter
from itertools import groupby
from typing import Any

import regex

from dialogcs.explore.talk import Talk

Style = dict[str, Any]


def _fill(style: Style, template: str, **values: object) -> str:
    return re.sub(r"<<(\w+)>>", lambda found: str(values[found[1]]), style.get(template, ""))


def _escaped(style: Style, text: str) -> str:
    return "".join(style.get("escapes", {}).get(letter, letter) for letter in text)


def _italic_labels(talk: Talk, rows: list[int], language: str | None) -> list[int]:
    """The labels of the example's switched words, or of those in ``language`` if one is asked for.

    Switched words are those outside the conversation's main language. An example of one bilingual utterance has
    its own main language.
    """
    counts = Counter(label for row in rows for label in talk.labels_of(row))
    if language is not None:
        return [label for label in counts if talk.labels[label].code == language]
    languages = sorted(label for label in counts if talk.labels[label].language)
    main = talk.conversation_of(rows[0]).main
    mixed = [label for label in counts if talk.labels[label].code == "mixed"]
    if len(rows) == 1 and languages and len(languages + mixed) > 1:
        main = max(languages, key=lambda label: (counts[label], label == main))
    return [label for label in languages + mixed if label != main]


def _span(noun: str, column: list[int | None], rows: list[int]) -> str:
    numbers = [number for row in rows if column and (number := column[row]) is not None]
    if not numbers:
        return ""
    return f"{noun} {min(numbers)}" if min(numbers) == max(numbers) else f"{noun}s {min(numbers)}–{max(numbers)}"


def _source(talk: Talk, rows: list[int]) -> str:
    conversation, utterances = talk.conversation_of(rows[0]), talk.utterances
    place = _span("page", utterances.page, rows) or _span("line", utterances.line, rows)
    return f"{conversation.file}, {place}" if conversation.file and place else conversation.title


def _words(talk: Talk, style: Style, row: int, italics: list[int], first: int, stop: int, lead: str = "") -> str:
    """Some of an utterance's tokens, after any ``lead``, in runs of one look. The ending follows the last."""
    forms, own = talk.forms, talk.forms_of(row)
    line_turned = row in talk.utterances.leftward
    pieces = [(lead, False, line_turned)]
    for at, form in enumerate(own[first:stop]):
        italic = forms.label[form] in italics
        turned = line_turned if forms.leftward[form] is None else bool(forms.leftward[form])
        gap = forms.gap[form] if at else ""
        _, was_italic, was_turned = pieces[-1]
        pieces.append((gap, gap == " " and italic and was_italic, turned if turned == was_turned else line_turned))
        pieces.append((forms.shown[form], italic, turned))
    if stop == len(own):
        pieces.append((talk.utterances.ending[row], False, line_turned))
    runs = []
    for (italic, turned), run in groupby((piece for piece in pieces if piece[0]), lambda piece: piece[1:]):
        text = _escaped(style, "".join(piece[0] for piece in run))
        direction = _fill(style, "turned_run") if turned else ""
        runs.append(_fill(style, "italic" if italic else "plain", text=text, turned=direction))
    return "".join(runs)


def _gap_before(talk: Talk, row: int, token: int) -> str:
    """Any remark before one of an utterance's tokens, with the space after it."""
    own = talk.forms_of(row)
    return talk.forms.gap[own[token]].lstrip() if own else ""


def _width(style: Style, text: str) -> int:
    """The room that some set text takes, by the style's table of widths."""
    width = 0
    for pattern, each in style.get("widths", []):
        text, times = regex.subn(pattern, "", text)
        width += times * each
    return width


def _glossed_rows(talk: Talk, style: Style, row: int, italics: list[int], indent: int) -> list[dict[str, str]]:
    """The words, glosses and tab stops of an interlinear gloss, in as many rows as it needs."""
    rows: list[dict[str, str]] = []
    at = word_pad = gloss_pad = 0
    for first, stop, item in talk.utterances.cells[row]:
        remark = _gap_before(talk, row, first).rstrip() if first == stop else ""
        word, gloss = _words(talk, style, row, italics, first, stop, remark), _escaped(style, item)
        word_width, gloss_width = _width(style, word), _width(style, gloss)
        width = max(word_width, gloss_width) + style.get("gutter", 0)
        if not rows or at + width > style.get("page", math.inf):
            rows.append({"words": "", "glosses": "", "stops": ""})
            at, word_pad, gloss_pad = indent, 0, 0
        rows[-1]["words"] += _fill(style, "word", text=word, pad=" " * word_pad)
        rows[-1]["glosses"] += _fill(style, "gloss", text=gloss, pad=" " * gloss_pad)
        rows[-1]["stops"] += _fill(style, "stop", at=at)
        at, word_pad, gloss_pad = at + width, width - word_width, width - gloss_width
    return rows


def _speaker(talk: Talk, style: Style, row: int) -> str:
    return _fill(style, "speaker", name=_escaped(style, talk.speakers[talk.utterances.speaker[row]].name))


def _line(talk: Talk, style: Style, row: int, italics: list[int], hanging: int) -> str:
    """An utterance, with its gloss and translation. ``hanging`` is the room for the speakers' names."""
    utterances = talk.utterances
    speaker = _speaker(talk, style, row)
    indent = style.get("margin", 0) + hanging
    turned = _fill(style, "turned_line") if row in utterances.leftward else ""
    layout = {"hang": " " * hanging, "hanging": hanging, "indent": indent, "turned": turned}
    lead = {"speaker": speaker, "pad": " " * (hanging - _width(style, speaker))}
    text = ""
    if row in utterances.cells:
        for cells in _glossed_rows(talk, style, row, italics, indent):
            text += _fill(style, "glossed", **layout, **lead, **cells)
            lead = {"speaker": "", "pad": " " * hanging}
    else:
        words = _words(talk, style, row, italics, 0, len(talk.forms_of(row)), _gap_before(talk, row, 0))
        text += _fill(style, "line", **layout, **lead, words=words)
        if row in utterances.gloss:
            text += _fill(style, "gloss_line", **layout, text=_escaped(style, f"(not aligned) {utterances.gloss[row]}"))
    if row in utterances.translation:
        text += _fill(style, "translation", **layout, text=_escaped(style, utterances.translation[row]))
    return text


def _example(talk: Talk, style: Style, rows: list[int], number: int, restart: bool, language: str | None) -> str:
    italics = _italic_labels(talk, rows, language)
    source = _escaped(style, _source(talk, rows))
    if italics:
        names = [talk.labels[label].name if talk.labels[label].language else "mixed words" for label in italics]
        source += _fill(style, "legend", languages=_escaped(style, " and ".join(names)))
    longest = max((talk.speakers[talk.utterances.speaker[row]].name for row in rows), key=len)
    hanging = max(_width(style, _speaker(talk, style, row)) for row in rows) + style.get("after_name", 0)
    lines = ""
    for at, row in enumerate(rows):
        if at and rows[at - 1] not in (row - 1, talk.utterances.parent.get(row)):
            lines += _fill(style, "gap")
        lines += _line(talk, style, row, italics, hanging)
    again = _fill(style, "restart", number=number) if restart else ""
    longest = _escaped(style, longest)
    return _fill(style, "example", number=number, restart=again, source=source, longest=longest, lines=lines)


def set_examples(talk: Talk, style: Style, examples: list[list[int]], start: int, language: str | None) -> str:
    """A whole document of examples, each given by its rows, numbered from ``start``."""
    text = "".join(
        _example(talk, style, rows, start + at, at == 0 and start != 1, language) for at, rows in enumerate(examples)
    )
    font = _fill(style, "font") if regex.search(style.get("needs_font", "(?!)"), text) else ""
    return _fill(style, "document", examples=text, before=start - 1, font=font)
