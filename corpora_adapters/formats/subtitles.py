"""WebVTT and SRT, with speakers as Zoom, Teams and WhisperX write them. A cue is an utterance."""

import html
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.plain.labels import find_label, one_spelling_each, speakers_of
from corpora_adapters.formats.talk import AUTOMATIC, UNKNOWN, noted, talk_document
from corpora_adapters.options import ReadOptions

__all__ = ["read", "recognises"]

_TIME = r"(?:\d{1,2}:)?\d\d?:\d\d[.,]\d{2,3}"
_TIMING = re.compile(rf"\s*({_TIME})\s*-->\s*({_TIME})(?!\d)")
_LIKE_A_TIMING = re.compile(r"\s*[\d:.,]{1,15}\s*--?>|\s*\d\d:\d\d(:\d\d)?[.,]\d{1,3}\s*-*$")
_NO_CUE = re.compile(r"(NOTE|STYLE|REGION)(\s|$)")
_WORD_TIME = re.compile(rf"<{_TIME}>")
_STYLING = re.compile(r"</?(?:c|font|ruby)\b[^<>]{0,200}>|</v>|\{\\[^{}]{0,100}\}|[♪♫]")
_VOICE = re.compile(r"<v(?:\.[\w.-]{0,100})?\s+([^<>]{1,100})>")
_CHANGE = re.compile(r">>+\s*|[-–]\s*(?=\D)")
_ZOOM_NAME = re.compile(r"([^:]{1,60}): ")


class _Cue(NamedTuple):
    line: int
    start: float
    end: float
    lines: list[str]


def recognises(source: Source, options: ReadOptions) -> bool:
    return any(map(_TIMING.match, source.head(options.encoding).split("\n", 40)[:40]))


def read(source: Source, options: ReadOptions) -> Document:
    notes = [AUTOMATIC._replace(message=f"captions are often made by a program, and {AUTOMATIC.message}")]
    cues = _without_repeats(_cues(source, options), notes)
    said = _speeches(cues)
    if not said:
        raise InputError("no cue has any text.", source)
    own_cues, names, pieces = zip(*said, strict=True)
    line, start, end = (np.array([cue[at] for cue in own_cues]) for at in range(3))
    texts = list(map(" ".join, pieces))
    return talk_document(
        source, options, notes, one_spelling_each(names, notes), text=texts, start=start, end=end, line=line
    )


def _cues(source: Source, options: ReadOptions) -> list[_Cue]:
    """The cues that have text, in order of time."""
    lines, cues, in_cue = source.lines(options.encoding), list[_Cue](), False
    for number, (line, following) in enumerate(pairwise([*lines, ""]), 1):
        opens_block = not lines[number - 2].strip()
        if timing := _TIMING.match(line):
            cues.append(_Cue(number, _seconds(timing[1]), _seconds(timing[2]), []))
            in_cue = True
        elif _LIKE_A_TIMING.match(line):
            raise InputError("a cue's times are written as in '00:01:02.500 --> 00:01:04.000'.", source, number)
        elif "-->" in following and (line.strip().isdigit() or opens_block):
            continue  # The next cue's number or name.
        elif _NO_CUE.match(line) and opens_block:
            in_cue = False
        elif in_cue:
            text = html.unescape(_STYLING.sub("", _WORD_TIME.sub("", line)))
            cues[-1].lines.extend(part.strip() for part in text.split("\\N") if part.strip())
    if not cues:
        raise InputError("its cues cannot be read. Each starts as in '00:01:02.500 --> 00:01:04.000'.", source)
    return sorted((cue for cue in cues if cue.lines), key=lambda cue: cue.start)


def _seconds(time: str) -> float:
    *_, hours, minutes, seconds, fraction = "0", *re.split("[:.,]", time)
    return (1000 * (3600 * int(hours) + 60 * int(minutes) + int(seconds)) + int(fraction.ljust(3, "0"))) / 1000


def _without_repeats(cues: list[_Cue], notes: list[Note]) -> list[_Cue]:
    """Rolling captions show the end of the cue before again, or all of it and more. Only what is new is kept.

    People repeat themselves too, so this is done only where a third of the cues do it.
    """
    repeats = [0, *map(_repeated_words, cues, cues[1:])]
    rolling = [cue.line for cue, count in zip(cues, repeats, strict=False) if count]
    if 3 * len(rolling) < len(cues) - 1 or sum(repeats) < 3:
        return cues
    notes += noted("rolling captions", "words that a cue repeats from the one before were counted once.", rolling)
    kept = []
    for cue, count in zip(cues, repeats, strict=True):
        lines: list[str] = []
        for words in map(str.split, cue.lines):
            lines, count = [*lines, " ".join(words[count:])], max(0, count - len(words))
        kept.append(cue._replace(lines=list(filter(None, lines))))
    return kept


def _repeated_words(before: _Cue, cue: _Cue) -> int:
    """How many words of ``cue`` are the last lines of the cue that it follows without a pause."""
    if cue.start <= before.end + 0.1:
        text = " ".join(cue.lines) + " "
        for first in range(max(0, len(before.lines) - 4), len(before.lines)):
            tail = " ".join(before.lines[first:])
            if text.startswith(tail + " "):
                return len(tail.split())
    return 0


def _speeches(cues: list[_Cue]) -> list[tuple[_Cue, str, list[str]]]:
    """Each speaker's lines in each cue. A cue without a name goes on with the speaker before."""
    lines = [(cue, line) for cue in cues for line in cue.lines]
    labels = [find_label(line) for _, line in lines]
    speakers = speakers_of(labels)
    firsts = [_ZOOM_NAME.match(cue.lines[0]) for cue in cues if cue.lines]
    all_named = 10 * sum(map(bool, firsts)) >= 9 * len(firsts)  # Then "Ruiz, Ana (she/her)" is a name too.
    uses = Counter(found[1] for found in firsts if found)
    phrases = {name for name, count in uses.items() if count == 1 and len(name.split()) > 2 and name[1:].islower()}
    voiced = any("<v" in line and _VOICE.search(line) for _, line in lines)
    said: list[tuple[_Cue, str, list[str]]] = []
    name = UNKNOWN
    for (cue, line), label in zip(lines, labels, strict=True):
        first = line is cue.lines[0]
        if voiced:
            parts = ["", *_VOICE.split(line)]
        elif label and label["name"] in speakers:
            parts = [label["name"], line[label.end() :]]
        elif all_named and first and (zoom := _ZOOM_NAME.match(line)) and zoom[1] not in phrases:
            parts = [zoom[1], line[zoom.end() :]]
        elif change := _CHANGE.match(line):  # Someone else speaks, who is not named.
            parts = [UNKNOWN, line[change.end() :]]
        else:
            parts = ["", line]
        for new, text in zip(parts[::2], parts[1::2], strict=True):
            name = new or name
            if text := text.strip():
                if not said or said[-1][0] is not cue or said[-1][1] != name:
                    said.append((cue, name, []))
                said[-1][2].append(text)
    return said
