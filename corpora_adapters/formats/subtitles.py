"""WebVTT and SRT, with speakers as Zoom, Teams and WhisperX write them. A cue is an utterance."""

import html
import re
from collections import Counter
from itertools import pairwise

from corpora_adapters.building.accounting import left_out
from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.plain.labels import find_label, speakers_of
from corpora_adapters.formats.talk import AUTOMATIC, UNKNOWN, Said, seconds, talk_document
from corpora_adapters.options import ReadOptions

_TIME = r"(?:\d{1,2}:)?\d\d?:\d\d?[.,]\d{1,3}"
_TIMING = re.compile(rf"\s*({_TIME})\s*-->\s*({_TIME})(?!\d)")
_LIKE_A_TIMING = re.compile(r"\s*[\d:.,]{1,15}\s*--?>|\s*\d\d:\d\d(:\d\d)?[.,]\d{1,3}\s*-*$")
_UNPADDED = re.compile(r":\d[:.]")  # Teams used to write 0:0:2.50 for 2 seconds and 50 milliseconds.
_HIGHLIGHT = re.compile("</?u>")
_NO_CUE = re.compile(r"(NOTE|STYLE|REGION)(\s|$)")
_WORD_TIME = re.compile(rf"<{_TIME}>")
_STYLING = re.compile(r"</?(?:c|font|ruby)\b[^<>]{0,200}>|</v>|\{\\[^{}]{0,100}\}|[♪♫]")
_VOICE = re.compile(r"<v(?:\.[\w.-]{0,100})?\s+([^<>]{1,100})>")
_CHANGE = re.compile(r">>+\s*|[-–]\s*(?=\D)")
_ZOOM_NAME = re.compile(r"([^:]{1,60}): ")


def recognises(source: Source, options: ReadOptions) -> bool:
    head = source.head(options.encoding)
    timings = filter(_TIMING.match, head.split("\n", 40)[:40])
    return any(source.suffix != ".txt" or "<v " in head or not _UNPADDED.search(line) for line in timings)


def read(source: Source, options: ReadOptions) -> Document:
    notes = [AUTOMATIC._replace(message=f"captions are often made by a program, and {AUTOMATIC.message}")]
    return talk_document(source, options, notes, speeches(source, options, notes))


def _cues(source: Source, options: ReadOptions, notes: list[Note]) -> list[Said]:
    """The cues that have text, in order of time. Their pieces are their lines, and they have no names yet."""
    lines, cues, in_cue = source.lines(options.encoding), list[Said](), False
    unpadded, comments = any(_UNPADDED.search(line) for line in lines if _TIMING.match(line)), {}
    for number, (line, following) in enumerate(pairwise([*lines, ""]), 1):
        opens_block = not lines[number - 2].strip()
        if timing := _TIMING.match(line):
            cues.append(Said(number, "", [], _seconds(timing[1], unpadded), _seconds(timing[2], unpadded)))
            in_cue = True
        elif _LIKE_A_TIMING.match(line):
            raise InputError("a cue's times are written as in '00:01:02.500 --> 00:01:04.000'.", source, number)
        elif "-->" in following and (line.strip().isdigit() or opens_block):
            continue  # The next cue's number or name.
        elif not in_cue or (_NO_CUE.match(line) and opens_block):
            in_cue, comments[number] = False, re.sub("^(WEBVTT|NOTE)", "", line).strip()
        else:
            text = html.unescape(_STYLING.sub("", _WORD_TIME.sub("", line)))
            cues[-1].pieces.extend(part.strip() for part in text.split("\\N") if part.strip())
    if not cues:
        raise InputError("its cues cannot be read. Each starts as in '00:01:02.500 --> 00:01:04.000'.", source)
    comments = {number: line for number, line in comments.items() if line}
    notes += left_out("not speech", "text outside the cues was left out.", comments.values(), list(comments))
    if 3 * sum("<u>" in "".join(cue.pieces) for cue in cues) > len(cues) and "underline" not in options.marks:
        for cue in cues:  # WhisperX shows a line again and again, with the word that is being said underlined.
            cue.pieces[:] = [_HIGHLIGHT.sub("", line) for line in cue.pieces]
    return sorted((cue for cue in cues if cue.pieces), key=lambda cue: cue.start)


def _seconds(time: str, unpadded: bool) -> float:
    clock, fraction = re.split("[.,]", time)
    return seconds(f"{clock}.{fraction.zfill(3) if unpadded else fraction}")


def _without_repeats(cues: list[Said], notes: list[Note]) -> list[Said]:
    """Rolling captions show the end of the cue before again, or all of it and more. Only what is new is kept.

    People repeat themselves too, so this is done only where a third of the cues do it.
    """
    repeats = [0, *map(_repeated_words, cues, cues[1:])]
    rolling = [cue.line for cue, count in zip(cues, repeats, strict=False) if count]
    if 3 * len(rolling) < len(cues) - 1 or sum(repeats) < 3:
        return cues
    kept, repeated = list[Said](), []
    for cue, count in zip(cues, repeats, strict=True):
        if count:
            text = _VOICE.sub("", " ".join(" ".join(cue.pieces).split()[:count]))
            repeated.append(text[label.end() :] if (label := find_label(text)) else text)
        lines: list[str] = []
        for words in map(str.split, cue.pieces):
            lines, count = [*lines, " ".join(words[count:])], max(0, count - len(words))
        if any(lines):
            kept.append(cue._replace(pieces=list(filter(None, lines))))
        else:
            kept[-1] = kept[-1]._replace(end=cue.end)
    message = "words that a cue repeats from the one before were counted once."
    notes += left_out("rolling captions", message, repeated, rolling)
    return kept


def _repeated_words(before: Said, cue: Said) -> int:
    """How many words of ``cue`` are the last lines of the cue that it follows without a pause."""
    if cue.start <= before.end + 0.1:
        text = " ".join(cue.pieces) + " "
        for first in range(max(0, len(before.pieces) - 4), len(before.pieces)):
            tail = " ".join(before.pieces[first:])
            if text.startswith(tail + " "):
                return len(tail.split())
    return 0


def speeches(source: Source, options: ReadOptions, notes: list[Note]) -> list[Said]:
    """Each speaker's lines in each cue. A cue without a name goes on with the speaker before."""
    cues = _without_repeats(_cues(source, options, notes), notes)
    lines = [(cue, line) for cue in cues for line in cue.pieces]
    labels = [find_label(line) for _, line in lines]
    speakers = speakers_of(labels)
    firsts = [_ZOOM_NAME.match(cue.pieces[0]) for cue in cues]
    all_named = 10 * sum(map(bool, firsts)) >= 9 * len(firsts)  # Then "Ruiz, Ana (she/her)" is a name too.
    uses = Counter(found[1] for found in firsts if found)
    phrases = {name for name, count in uses.items() if count == 1 and len(name.split()) > 2 and name[1:].islower()}
    voiced = any("<v" in line and _VOICE.search(line) for _, line in lines)
    said: list[Said] = []
    name = UNKNOWN
    for (cue, line), label in zip(lines, labels, strict=True):
        first = line is cue.pieces[0]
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
                if not said or new == UNKNOWN or (said[-1].line, said[-1].name) != (cue.line, name):
                    said.append(cue._replace(name=name, pieces=[]))
                said[-1].pieces.append(text)
    return said
