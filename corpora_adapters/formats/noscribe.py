"""noScribe's text and captions, in which ``//S01: … //`` is what another says during a turn."""

import re
from collections.abc import Iterator
from math import nan

from corpora_adapters.building.accounting import left_out
from corpora_adapters.building.document import Document
from corpora_adapters.errors import Note
from corpora_adapters.files.sources import Source
from corpora_adapters.formats import subtitles
from corpora_adapters.formats.plain.labels import CLOCK, find_label, speakers_of
from corpora_adapters.formats.talk import AUTOMATIC, UNKNOWN, Said, seconds, talk_document
from corpora_adapters.options import ReadOptions

_SIGN = re.compile(r"noScribe vers\.|<v //|(?<!\S)//\w[\w .-]{0,30}:\s[^\n]{0,1000}?(?<!:)//")
_OVERLAP = re.compile(r"(?<!\S)//(\w[\w .-]{0,30}):\s(.*?)(?:(?<!:)//|$)")
_TIME = re.compile(rf"\[({CLOCK})\]")


def recognises(source: Source, options: ReadOptions) -> bool:
    return bool(_SIGN.search(source.head(options.encoding)))


def read(source: Source, options: ReadOptions) -> Document:
    notes = [AUTOMATIC]
    if subtitles.recognises(source, options):
        turns = subtitles.speeches(source, options, notes)
    else:
        turns = _paragraphs([" ".join(line.split()) for line in source.lines(options.encoding)], notes)
    return talk_document(source, options, notes, [said for turn in turns for said in _parted(turn)])


def _paragraphs(lines: list[str], notes: list[Note]) -> list[Said]:
    """The turns under the program's own lines, which end with its settings in brackets."""
    top = next((at + 1 for at, line in enumerate(lines[:20]) if re.fullmatch(r"\(.*:.*\|.*\)", line)), 0)
    notes += left_out("not speech", "the program's own lines were left out.", list(filter(None, lines[:top])), [1])
    filled = [(number, line, find_label(line)) for number, line in enumerate(lines[top:], top + 1) if line]
    speakers, turns = speakers_of([label for _, _, label in filled]), list[Said]()
    for number, line, label in filled:
        if label and label["name"] in speakers:
            turns.append(Said(number, label["name"], [line[label.end() :]]))
        else:
            turns.append(Said(number, turns[-1].name if turns else UNKNOWN, [line]))
    return turns


def _parted(turn: Said) -> Iterator[Said]:
    """The turn, cut where another speaks. Only its first part is known to start at its time, and its last to end."""
    name = turn.name.lstrip("/")
    first, *rest = _OVERLAP.split(" ".join(turn.pieces))
    parts = [(name, first)]
    for other, overlapping, resumed in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        parts += [(other, overlapping), (name, resumed)]
    parts = [(who, text.strip().removesuffix("//")) for who, text in parts if _TIME.sub("", text).strip(" /")]
    for at, (who, text) in enumerate(parts):
        start = seconds(time[1]) if (time := _TIME.match(text)) else nan if at else turn.start
        end = turn.end if at == len(parts) - 1 else nan
        yield Said(turn.line, who, _TIME.sub(" ", text).split(), start, end)
