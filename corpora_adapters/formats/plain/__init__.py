"""Plain transcripts: ``Name: text``, perhaps with a line number or a time beside the name.

A line without a name continues the utterance above, or translates it. A file is one conversation, or one for each
stretch between rules (``---``) or ``#`` headings.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.plain.columns import lengthened_words, with_colons
from corpora_adapters.formats.plain.labels import (
    CLOCK,
    EXTRACT,
    FIELDS,
    LINE_NUMBER,
    find_label,
    one_spelling_each,
    speakers_of,
)
from corpora_adapters.formats.plain.translations import Line, Spoken, explicit_role, part_translations, settle_roles
from corpora_adapters.formats.talk import AUTOMATIC, UNKNOWN, noted, talk_document
from corpora_adapters.language.notation import Notation
from corpora_adapters.options import ReadOptions
from corpora_adapters.sheets.times import parse_times
from corpora_adapters.speakers.names import folded

__all__ = ["is_transcript", "lines_document", "read", "recognises"]

_BREAK = re.compile(rf"([-=_*~] ?){{3,}}+$|#{{1,6}} |={{2,}} .* ={{2,}}$|(?=[A-Z]){EXTRACT}\s*+(?:$|[:.(\[–-])")
_ASIDE = re.compile(rf"\[[^\[\]]*\]|\([^()]*\)|\(\([^()]*\)\)|{CLOCK}|[@%]\w+:.*")
_MISTYPED = re.compile(r"(?P<name>\w[^;:\t]{0,39}?)(?:\s*;|\s+[-–—]+(?=\s)|\t)\s*")
_NUMBER = re.compile(rf"(?:[\[{{]{CLOCK}[\]}}]\s*)?(?:{LINE_NUMBER}|\d{{1,6}}$)")
_DIARISED = re.compile(r"SPEAKER_\d\d")
_NOTES = {
    "not speech": "a heading or remark on a line of its own was left out.",
    "continued line": "a line without a name was joined to the utterance above it.",
    "name without a colon": "a speaker's name before ';', a dash or a tab started an utterance.",
    "possible speaker": "words before a colon were joined to the line above. If they are a name, give each a capital.",
    "translation": "text under or after an utterance was read as its translation or gloss (`unnamed_lines=`).",
}


class _Turn(NamedTuple):
    line: int
    part: int
    name: str
    clock: str | None
    spoken: list[Spoken]


def recognises(source: Source, options: ReadOptions) -> bool:
    return is_transcript(source.head(options.encoding).split("\n"), named=source.named)


def is_transcript(lines: Sequence[str], *, named: bool) -> bool:
    """Whether many lines start with a name, and, unless the user ``named`` the file, some name comes again."""
    labels = [find_label(line.strip()) for line in with_colons(lines) if line.strip()]
    speakers = speakers_of(labels)
    uses = Counter(folded(label["name"]) for label in labels if label and label["name"] in speakers)
    again = len(uses) > 1 and (uses.total() > len(uses) or uses.total() == len(labels))
    return bool(uses) and 12 * uses.total() >= len(labels) and (again or named)


def read(source: Source, options: ReadOptions) -> Document:
    return lines_document(source.lines(options.encoding), source, options, [])


def lines_document(lines: Sequence[str], source: Source, options: ReadOptions, notes: list[Note]) -> Document:
    """The transcript in these lines, which are numbered from 1."""
    found: dict[str, list[int]] = defaultdict(list)
    turns, numbered = _turns(with_colons(lines), options, found)
    if not turns:
        raise InputError("no line starts with a speaker's name and a colon, as in 'Ana: hola'.", source)
    spoken = [one for turn in turns for one in turn.spoken]
    if options.unnamed_lines != "speech":
        part_translations(spoken, asked=bool(options.unnamed_lines), source=source)
    settle_roles(spoken, numbered=numbered, given=options.unnamed_lines, source=source)
    for line in (line for one in spoken for line in one.under):
        label = find_label(line.text)
        doubtful = label and len(label["name"].split()) <= 5 and label[0][-1].isspace()
        topic = "translation" if line.role != "text" else "possible speaker" if doubtful else "continued line"
        found[topic].append(line.number)
    notes += [note for topic, message in _NOTES.items() for note in noted(topic, message, found[topic])]

    columns: dict[str, object] = {"text": [_joined(turn, "text") for turn in turns]}
    columns["line"] = np.array([turn.line for turn in turns])
    for role in ("translation", "gloss") if found["translation"] else ():
        if any(texts := [_joined(turn, role) or None for turn in turns]):
            columns[role] = texts
    if any(clocks := [turn.clock for turn in turns]):
        columns["start"] = parse_times(pa.array(clocks, pa.string()), minutes_first=True).seconds
    if turns[-1].part:
        message = "a rule or a # heading starts a new conversation."
        notes.append(Note("conversations split", message, times=turns[-1].part))
        columns["conversation"] = [f"{source.label}:{turn.part + 1}" for turn in turns]
    if _DIARISED.fullmatch(turns[-1].name):
        notes.append(AUTOMATIC)
    return talk_document(source, options, notes, one_spelling_each([turn.name for turn in turns], notes), **columns)


def _joined(turn: _Turn, role: str) -> str:
    pieces = []
    for one in turn.spoken:
        if role == "text":
            pieces.append(one.text)
        pieces += [line.text for line in one.under if line.role == role]
    return " ".join(pieces).strip()


def _turns(lines: Sequence[str], options: ReadOptions, found: dict[str, list[int]]) -> tuple[list[_Turn], bool]:
    """The lines gathered under their speakers, and whether they are numbered. ``found`` gains lines to note."""
    filled = [(number, line, find_label(line)) for number, raw in enumerate(lines, 1) if (line := raw.strip())]
    said = [line[label.end() :] if label else line for _, line, label in filled]
    notation = Notation.of(said, brackets=options.brackets)
    labels = [label for _, _, label in filled]
    speakers = {name for name in speakers_of(labels, lengthening=notation.analytic) if not explicit_role(f"{name}:")[0]}
    if notation.analytic:
        speakers -= lengthened_words([lines[number - 1] for number, _, _ in filled], labels, speakers)
    named = [label for label in labels if label and label["name"] in speakers]
    numbered = 5 * sum(bool(label["number"] or label["later_number"]) for label in named) > 4 * len(named)
    known = set(map(folded, speakers))
    turns: list[_Turn] = []
    part, speaking = 0, False
    for (number, line, label), text in zip(filled, said, strict=True):
        if label and label["name"] in speakers:
            name = UNKNOWN if label["name"].startswith("(") else label["name"]
            turns.append(_Turn(number, part, name, label["before"] or label["after"], [Spoken(number, text)]))
            speaking = True
            continue
        own_number = _NUMBER.match(line) if numbered else None
        role, line = explicit_role(line[own_number.end() :] if own_number else line)
        overlapping = line.startswith("[") and notation.square == "speech"
        heading = label and FIELDS.fullmatch(folded(label["name"]))
        if (slip := _MISTYPED.match(line)) and folded(slip["name"]) in known:
            turns.append(_Turn(number, part, slip["name"], None, [Spoken(number, line[slip.end() :])]))
            found["name without a colon"].append(number)
            speaking = True
        elif _BREAK.match(line):
            part, speaking = part + 1 if speaking else part, False
        elif not speaking or (not role and (heading or not line or (_ASIDE.fullmatch(line) and not overlapping))):
            found["not speech"].append(number)
        elif not role and (own_number or not turns[-1].spoken[-1].text):
            turns[-1].spoken.append(Spoken(number, line))
            found["continued line"].append(number)
        else:
            turns[-1].spoken[-1].under.append(Line(number, line, lines[number - 1][0].isspace(), role))
    return turns, numbered
