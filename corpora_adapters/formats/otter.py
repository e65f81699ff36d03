"""Otter's text, and others with a name and a time on a line above each speech, as Teams and Zoom save them."""

import re
from collections.abc import Sequence

from corpora_adapters.building.accounting import left_out
from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.plain.labels import CLOCK, find_label, is_name
from corpora_adapters.formats.talk import AUTOMATIC, UNKNOWN, Said, seconds, talk_document
from corpora_adapters.options import ReadOptions

_HEADING = re.compile(rf"\[?(?P<name>[^\s:\[\]][^:\[\]\t]{{0,59}}?)\]?(?P<gap>\s{{1,9}})[(\[]?(?P<clock>{CLOCK})[)\]]?")
_TIME_ALONE = re.compile(CLOCK)
_TEAMS_SPAN = re.compile(r"(\d\d?):(\d\d?):(\d\d?)\.(\d{1,3}) --> [\d:.]{5,12}")
_FOOTER = re.compile(r"(?i)transcribed by https?://otter\.ai/?|.{1,60} (started|stopped) transcription")


def _heading(line: str) -> re.Match[str] | None:
    """ "Ana  0:02" is one, and "we meet at 10:30" is not."""
    found = _HEADING.fullmatch(line) if len(line) < 100 else None
    return found if found and (len(found["gap"]) > 1 or line[0] == "[" or is_name(found["name"])) else None


def _with_headings(lines: Sequence[str]) -> list[str]:
    """The lines, stripped. Teams used to write the times on one line and the name on the next: they become one."""
    stripped = [line.strip() for line in lines]
    for at, line in enumerate(stripped[:-1]):
        if "-->" in line and (span := _TEAMS_SPAN.fullmatch(line)):
            hours, minutes, seconds, milliseconds = map(int, span.groups())
            clock = f"{hours}:{minutes:02}:{seconds:02}.{milliseconds:03}"
            stripped[at : at + 2] = f"{stripped[at + 1] or UNKNOWN}  {clock}", ""
    return stripped


def recognises(source: Source, options: ReadOptions) -> bool:
    return is_transcript(source.head(options.encoding).split("\n"))


def is_transcript(lines: Sequence[str]) -> bool:
    """Whether headings come again and again above other text, more often than ``Name:`` does."""
    filled = list(filter(None, _with_headings(lines[:400])))
    headings = sum(bool(_heading(line)) for line in filled)
    colons = sum(bool(find_label(line)) for line in filled) - headings
    return max(2, len(filled) / 12, colons) <= headings < 0.7 * len(filled)


def read(source: Source, options: ReadOptions) -> Document:
    return lines_document(source.lines(options.encoding), source, options, [])


def lines_document(lines: Sequence[str], source: Source, options: ReadOptions, notes: list[Note]) -> Document:
    """The transcript in these lines, which are numbered from 1. A time alone goes on with the same speaker."""
    turns, others = list[Said](), {}
    for number, line in enumerate(_with_headings(lines), 1):
        if heading := _heading(line):
            name = UNKNOWN if heading["name"] == "Unknown Speaker" else heading["name"]
            turns.append(Said(number, name, [], seconds(heading["clock"])))
        elif turns and _TIME_ALONE.fullmatch(line):
            turns.append(Said(number, turns[-1].name, [], seconds(line)))
        elif line and turns and not _FOOTER.fullmatch(line):
            turns[-1].pieces.append(line)
        elif line:
            others[number] = line
    others |= {turn.line: turn.name for turn in turns if not turn.pieces}
    if not (turns := [turn for turn in turns if turn.pieces]):
        raise InputError("no speech stands under a name and a time, as in 'Ana  0:02'.", source)
    message = "a title, a summary or the program's own line was left out."
    notes += [AUTOMATIC, *left_out("not speech", message, others.values(), list(others))]
    return talk_document(source, options, notes, turns)
