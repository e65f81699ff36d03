"""Plain transcripts: ``Name: text``, perhaps with a line number or a time beside the name.

A line without a name continues the utterance above, or translates it. A file is one conversation, or one for each
stretch between rules (``---``) or ``#`` headings.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from math import nan
from typing import NamedTuple

import regex

from corpora_adapters.building.accounting import left_out
from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.plain.columns import lengthened_words, with_colons
from corpora_adapters.formats.plain.headings import BREAK, find_headings
from corpora_adapters.formats.plain.labels import CLOCK, LINE_NUMBER, Label, find_label, speakers_of
from corpora_adapters.formats.plain.translations import (
    Line,
    Spoken,
    explicit_role,
    names_translations,
    part_translations,
    settle_roles,
)
from corpora_adapters.formats.talk import AUTOMATIC, UNKNOWN, Said, noted, seconds, talk_document
from corpora_adapters.language.notation import Notation
from corpora_adapters.options import ReadOptions
from corpora_adapters.speakers.names import folded

__all__ = ["is_transcript", "lines_document", "read", "recognises"]

_ASIDE = re.compile(rf"\[[^\[\]]*\]|\([^()]*\)|\(\([^()]*\)\)|{CLOCK}|[@%]\w+:.*")
_MISTYPED = re.compile(r"(?P<name>\w[^;:\t]{0,39}?)(?:\s*;|\s+[-–—]+(?=\s)|\t)\s*")
_NUMBER = re.compile(rf"(?:[\[{{]{CLOCK}[\]}}]\s*)?(?:{LINE_NUMBER}|\d{{1,6}}$)")
_DIARISED = re.compile(r"SPEAKER_\d\d")
# A speaker's name after a sentence, unless it is in brackets or quoted.
_RUN_IN = (
    r"""(?:\[[^\[\]]*\]|\([^()]*\)|"[^"]*"|“[^“”]*”|«[^«»]*»)(*SKIP)(*FAIL)|(?<=[.?!…।。？！])\s+(\L<names>)[:：]\s"""
)
_NOTES = {
    "continued line": "a line without a name was joined to the utterance above it.",
    "name without a colon": "a speaker's name before ';', a dash or a tab started an utterance.",
    "possible speaker": "words before a colon were joined to the line above. If they are a name, give each a capital.",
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


def lines_document(
    lines: Sequence[str], source: Source, options: ReadOptions, notes: list[Note], listed: Collection[int] = ()
) -> Document:
    """The transcript in these lines, which count from 1. Those ``listed`` are numbered by the program."""
    found: dict[str, list[int]] = defaultdict(list)
    turns, numbered = _turns(with_colons(lines), source, options, found, listed)
    if not turns:
        raise InputError("no line starts with a speaker's name and a colon, as in 'Ana: hola'.", source)
    spoken = [one for turn in turns for one in turn.spoken]
    if options.unnamed_lines != "speech":
        part_translations(spoken, asked=bool(options.unnamed_lines), source=source)
    settle_roles(spoken, numbered=numbered, given=options.unnamed_lines, source=source)
    under = [line for one in spoken for line in one.under]
    for line in (line for line in under if line.role == "text"):
        label = find_label(line.text)
        doubtful = label and len(label["name"].split()) <= 5 and label[0][-1].isspace()
        found["possible speaker" if doubtful else "continued line"].append(line.number)
    asides, rendered = found["not speech"], [line for line in under if line.role != "text"]
    message = "a heading or remark on a line of its own was left out."
    notes += left_out("not speech", message, [lines[number - 1] for number in asides], asides)
    notes += [note for topic, message in _NOTES.items() for note in noted(topic, message, found[topic])]
    message = "text under or after an utterance was read as its translation or gloss (`unnamed_lines=`)."
    notes += left_out("translation", message, [line.text for line in rendered], [line.number for line in rendered])

    turns = _parted(turns, notes)
    columns: dict[str, object] = {}
    for role in ("translation", "gloss") if rendered else ():
        if any(texts := [_joined(turn, role) or None for turn in turns]):
            columns[role] = texts
    if turns[-1].part:
        message = "a rule or a # heading starts a new conversation."
        notes.append(Note("conversations split", message, times=turns[-1].part))
        columns["conversation"] = [f"{source.label}:{turn.part + 1}" for turn in turns]
    if _DIARISED.fullmatch(turns[-1].name):
        notes.append(AUTOMATIC)
    said = [Said(one.line, one.name, [_joined(one, "text")], seconds(one.clock) if one.clock else nan) for one in turns]
    return talk_document(source, options, notes, said, **columns)


def _parted(turns: list[_Turn], notes: list[Note]) -> list[_Turn]:
    """The turns, cut where a speaker's name and colon follow a sentence: ``Ana: hola. Ben: qué tal``."""
    run_in = regex.compile(_RUN_IN, names={turn.name for turn in turns})
    parted, lines = [], []
    for turn in turns:
        first, *rest = run_in.split(_joined(turn, "text"))
        rendered = [line for one in turn.spoken for line in one.under if line.role != "text"]
        parted.append(turn._replace(spoken=[Spoken(turn.line, first, rendered)]) if rest else turn)
        for name, text in zip(rest[::2], rest[1::2], strict=True):
            parted.append(_Turn(turn.line, turn.part, name, None, [Spoken(turn.line, text)]))
            lines.append(turn.line)
    notes += noted("name within a line", "a speaker's name and colon after a sentence started an utterance.", lines)
    return parted


def _joined(turn: _Turn, role: str) -> str:
    pieces = []
    for one in turn.spoken:
        if role == "text":
            pieces.append(one.text)
        pieces += [line.text for line in one.under if line.role == role]
    return " ".join(pieces).strip()


def _speakers(
    filled: list[tuple[int, str, Label]], notation: Notation, source: Source, options: ReadOptions
) -> set[str]:
    """The labels that name speakers, given each line's number, raw text and label."""
    labels = [label for _, _, label in filled]
    speakers = speakers_of(labels, lengthening=notation.analytic)
    if notation.analytic:
        speakers -= lengthened_words([line for _, line, _ in filled], labels, speakers)
    named = [(label["name"], Spoken(number, label.string[label.end() :])) for number, _, label in filled if label]
    return {name for name in speakers if not names_translations(name, named, options.unnamed_lines, source)}


def _turns(
    lines: Sequence[str], source: Source, options: ReadOptions, found: dict[str, list[int]], listed: Collection[int]
) -> tuple[list[_Turn], bool]:
    """The lines gathered under their speakers, and whether they are numbered. ``found`` gains lines to note."""
    stripped = [line.strip() for line in lines]
    labels = [None if BREAK.match(line) else find_label(line) for line in stripped]
    headings = find_headings(stripped, labels)
    for at in headings:
        labels[at] = None
    filled = [(at + 1, line, labels[at]) for at, line in enumerate(stripped) if line]
    said = [line[label.end() :] if label else line for _, line, label in filled]
    notation = Notation.of(said, brackets=options.brackets)
    speakers = _speakers([(number, lines[number - 1], label) for number, _, label in filled], notation, source, options)
    named = [(number, label) for number, _, label in filled if label and label["name"] in speakers]
    numbers = sum(bool(label["number"] or label["later_number"] or number in listed) for number, label in named)
    numbered = 5 * numbers > 4 * len(named)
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
        aside = number - 1 in headings or not line or (_ASIDE.fullmatch(line) and not overlapping)
        if (slip := _MISTYPED.match(line)) and folded(slip["name"]) in known:
            turns.append(_Turn(number, part, slip["name"], None, [Spoken(number, line[slip.end() :])]))
            found["name without a colon"].append(number)
            speaking = True
        elif BREAK.match(line):
            part, speaking = part + 1 if speaking else part, False
            found["not speech"] += [number] if any(map(str.isalpha, line)) else []
        elif not speaking or (aside and not role):
            found["not speech"].append(number)
        elif not role and (own_number or number in listed or not turns[-1].spoken[-1].text):
            turns[-1].spoken.append(Spoken(number, line))
            found["continued line"].append(number)
        else:
            turns[-1].spoken[-1].under.append(Line(number, line, lines[number - 1][0].isspace(), role))
    return turns, numbered
