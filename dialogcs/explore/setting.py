"""One example, set in one of the styles of ``styles.toml``.

``static/export.js`` does the same in the page, function for function. The tests compare what the two write.
"""

import re
from collections import Counter
from itertools import groupby
from typing import Any

from dialogcs.explore.glosses import Cell
from dialogcs.explore.talk import Talk

__all__ = ["Style", "set_examples"]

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


def _cells(talk: Talk, style: Style, row: int, italics: list[int], cells: list[Cell], at: int) -> dict[str, str]:
    """The words, glosses and tab stops of one row of an interlinear gloss, which starts ``at`` this indent."""
    words = glosses = stops = ""
    for cell in cells:
        remark = _gap_before(talk, row, cell.first).rstrip() if cell.first == cell.stop else ""
        text = _words(talk, style, row, italics, cell.first, cell.stop, remark)
        # Plain text is aligned by spaces, and its asterisks take room.
        added = len(text) - len(_words(talk, style, row, [], cell.first, cell.stop, remark))
        width = 0 if cell is cells[-1] else max(cell.width, cell.word_width + added + 2)
        words += _fill(style, "word", text=text, pad=" " * (width - cell.word_width - added))
        glosses += _fill(style, "gloss", text=_escaped(style, cell.gloss), pad=" " * (width - cell.gloss_width))
        stops += _fill(style, "stop", at=at)
        at += cell.width * style.get("character", 0)
    return {"words": words, "glosses": glosses, "stops": stops}


def _line(talk: Talk, style: Style, row: int, italics: list[int], longest: str) -> str:
    """An utterance, with its gloss and translation."""
    utterances = talk.utterances
    name = talk.speakers[utterances.speaker[row]].name
    hanging = (len(longest) + 4) * style.get("character", 0)
    indent = style.get("margin", 0) + hanging
    hang = " " * (len(longest) + 1)
    turned = _fill(style, "turned_line") if row in utterances.leftward else ""
    layout = {"hang": hang, "hanging": hanging, "indent": indent, "turned": turned}
    lead = {"speaker": _fill(style, "speaker", name=_escaped(style, name)), "pad": " " * (len(longest) - len(name))}
    text = ""
    if row in utterances.cells:
        for cells in utterances.cells[row]:
            text += _fill(style, "glossed", **layout, **lead, **_cells(talk, style, row, italics, cells, indent))
            lead = {"speaker": "", "pad": hang}
    else:
        words = _words(talk, style, row, italics, 0, len(talk.forms_of(row)), _gap_before(talk, row, 0))
        text += _fill(style, "line", **layout, **lead, words=words)
        if row in utterances.gloss:
            text += _fill(style, "gloss_line", **layout, text=_escaped(style, utterances.gloss[row]))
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
    lines = ""
    for at, row in enumerate(rows):
        if at and rows[at - 1] not in (row - 1, talk.utterances.parent.get(row)):
            lines += _fill(style, "gap")
        lines += _line(talk, style, row, italics, longest)
    again = _fill(style, "restart", number=number) if restart else ""
    longest = _escaped(style, longest)
    return _fill(style, "example", number=number, restart=again, source=source, longest=longest, lines=lines)


def set_examples(talk: Talk, style: Style, examples: list[list[int]], start: int, language: str | None) -> str:
    """A whole document of examples, each given by its rows, numbered from ``start``."""
    texts = (
        _example(talk, style, rows, start + at, at == 0 and start != 1, language) for at, rows in enumerate(examples)
    )
    return _fill(style, "document", examples="".join(texts), before=start - 1)
