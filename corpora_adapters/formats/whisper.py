"""The JSON of Whisper, WhisperX and whisper.cpp. A segment is an utterance."""

import re
from math import isfinite, nan
from typing import Any

from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.messages import string
from corpora_adapters.formats.table.json_text import LINE, json_values
from corpora_adapters.formats.talk import AUTOMATIC, UNKNOWN, Said, noted, talk_document
from corpora_adapters.options import ReadOptions

_SEGMENTS = re.compile(r'"segments"\s*:\s*\[|"transcription"\s*:\s*\[\s*\{\s*"timestamps"')
_WHOLE_TEXT_FIRST = re.compile(r'\s*\{\s*"text"\s*:\s*"')
# Other people's tables have "segments" too, with columns of their own.
_OTHER_COLUMNS = re.compile(r'(?i)"(tags|langs?|languages|lid|utterance|conversation\w*)"\s*:')


def recognises(source: Source, options: ReadOptions) -> bool:
    head = source.head(options.encoding)
    if _WHOLE_TEXT_FIRST.match(head) and not _SEGMENTS.search(head):
        return b'"segments"' in (data := source.data()) and b'"seek"' in data
    timed = '"start"' in head or '"offsets"' in head
    own = head.lstrip().startswith("{") and timed and '"text"' in head and not _OTHER_COLUMNS.search(head)
    return own and bool(_SEGMENTS.search(head)) and not options.columns


def read(source: Source, options: ReadOptions) -> Document:
    top, *more = json_values(source, options.encoding)
    segments = top.get("segments", top.get("transcription")) if isinstance(top, dict) and not more else None
    if not isinstance(segments, list):
        raise InputError('Whisper\'s JSON is one object with a list of "segments".', source)
    for segment in segments:
        if not isinstance(segment, dict) or not isinstance(segment.get("text"), str):
            raise InputError('a segment has no "text".', source, (segment if isinstance(segment, dict) else top)[LINE])
    empty = [segment[LINE] for segment in segments if not segment["text"].strip()]
    said = [
        Said(one[LINE], string(one.get("speaker") or UNKNOWN), [string(one["text"])], *_times(one, source))
        for one in segments
        if one["text"].strip()
    ]
    notes = [AUTOMATIC, *noted("empty segment", "a segment with no text was left out.", empty)]
    document = talk_document(source, options, notes, said)
    if isinstance(top.get("language"), str):  # What the model heard first. It says nothing of any word.
        document.conversations = {"conversation": [source.label], "detected_language": [string(top["language"])]}
    return document


def _times(segment: dict[str, Any], source: Source) -> list[float]:
    offsets = segment.get("offsets")
    times, unit = [segment.get("start"), segment.get("end")], 1
    if isinstance(offsets, dict):  # whisper.cpp's are in milliseconds.
        times, unit = [offsets.get("from"), offsets.get("to")], 1000
    try:
        seconds = [nan if time is None else float(time) / unit for time in times]
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError("a segment's times are numbers of seconds.", source, segment[LINE]) from error
    return [time if isfinite(time) else nan for time in seconds]
