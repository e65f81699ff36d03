"""Praat's TextGrids, long and short: an interval tier for each speaker, with utterances or words."""

import re
import unicodedata
from math import inf

from corpora_adapters.building.accounting import left_out
from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.tiers import Annotation, Tier, tiers_document
from corpora_adapters.options import ReadOptions

_HEADER = re.compile(r'\s*File type = "ooTextFile(?: short)?"\s+(?:Object class = )?"TextGrid"')
_TIER_COUNT = re.compile(r"<exists>\D{1,20}(\d{1,9})")
_SIZE = re.compile(r'"(?:Interval|Text)Tier"\s*\n.*\n.*\n.*\n\D{0,40}(\d{1,9})')
_LABEL = re.compile(r'"(?:[^"]++|"")*+"')
_EXPONENT = re.compile(r"(?<=[ \n])\d(?:\.\d{1,30})?e-\d\d?(?= *\n)")  # Praat writes 1e-05, which praatio cannot read.
_SAVE = 'In Praat, choose "Save as text file".'
# Praat's trigraphs: a backslash with a letter and its accent, as \n~ for ñ, or with one of some other pairs.
_ACCENTS = dict(zip("`'^~\"o:<,;", "\u0300\u0301\u0302\u0303\u0308\u030a\u030b\u030c\u0327\u0328", strict=True))
_TRIGRAPHS = {"ss": "ß", "ae": "æ", "Ae": "Æ", "o/": "ø", "O/": "Ø", "l/": "ł", "L/": "Ł", "z!": "ż", "Z!": "Ż"}
_TRIGRAPHS |= {"?d": "¿", "!d": "¡", "?g": "ʔ", "sw": "ə", "ng": "ŋ", ":f": ":"}
_BEFORE_ZERO = re.compile(r"\n *(?:xmin = )?-0*\.?0*[1-9][\d.]* *\n")


def recognises(source: Source, options: ReadOptions) -> bool:
    return bool(_HEADER.match(source.head(options.encoding)))


def read(source: Source, options: ReadOptions) -> Document:
    """praatio parses the file. It ends a damaged tier in silence, so the file's own counts are checked."""
    from praatio.utilities import errors, textgrid_io

    if source.data(12) == b"ooBinaryFile":
        raise InputError(f"it is binary. {_SAVE}", source)
    text = source.text(options.encoding) + "\n"
    if not _HEADER.match(text):
        raise InputError(f'not a TextGrid, which starts with File type = "ooTextFile". {_SAVE}', source, 1)
    if negative := _BEFORE_ZERO.search(text):
        line = text.count("\n", 0, negative.end())
        raise InputError('a time is below zero. In Praat, choose "Shift times to zero".', source, line)
    if re.search(r"e-\d", text):
        text = _EXPONENT.sub(lambda time: f"{float(time[0]):.9f}", text)
    damaged = "the TextGrid is damaged or cut short{}. Save it again from Praat."
    try:
        grid = textgrid_io.parseTextgridStr(text, includeEmptyIntervals=True)["tiers"]
        tiers = _tiers(grid, text)
    except (errors.PraatioException, ValueError, IndexError) as error:
        raise InputError(damaged.format(""), source) from error
    sizes, count = list(_SIZE.finditer(text)), _TIER_COUNT.search(text)
    if len(sizes) != len(grid) or (count and int(count[1]) != len(grid)):
        raise InputError(damaged.format(": it does not have as many tiers as it says"), source)
    for size, tier in zip(sizes, grid, strict=True):
        if int(size[1]) != len(tier["entries"]):
            cause = f": the tier {tier['name']!r} has {len(tier['entries'])} intervals, not {size[1]}"
            raise InputError(damaged.format(cause), source, text.count("\n", 0, size.end()) + 1)
    points = [tier for tier in grid if tier["class"] != "IntervalTier" and tier["entries"]]
    message = f"point tiers are not read: {', '.join(tier['name'] for tier in points[:30])}."
    notes = left_out("other tiers", message, [" ".join(point[-1] for point in tier["entries"]) for tier in points])
    return tiers_document(tiers, source, options, notes)


def _tiers(grid: list[dict], text: str) -> list[Tier]:
    """The interval tiers, without their silences. An interval's line is that of its quoted label."""
    tiers, at, line = [], 0, 1
    for entry, size in zip(grid, _SIZE.finditer(text), strict=False):
        if entry["class"] != "IntervalTier":
            continue
        tier = Tier(_plain(entry["name"]))
        for (start, end, label), quoted in zip(entry["entries"], _LABEL.finditer(text, size.end()), strict=False):
            if label:
                line, at = line + text.count("\n", at, quoted.start()), quoted.start()
                value, start, end = _plain(label), float(start), float(end)
                if not 0 <= start <= end < inf:
                    raise ValueError("an interval ends before it starts")
                tier.annotations.append(Annotation(value, line, start, end, (start, 0)))
        tier.annotations.sort(key=lambda annotation: annotation.place)
        tiers.append(tier)
    return tiers


def _plain(label: str) -> str:
    return " ".join(re.sub(r"\\(\S\S)", _letter, label).split())


def _letter(trigraph: re.Match[str]) -> str:
    base, accent = trigraph[1][0], trigraph[1][1]
    letter = unicodedata.normalize("NFC", base + _ACCENTS.get(accent, accent))
    return _TRIGRAPHS.get(trigraph[1]) or (letter if len(letter) == 1 else trigraph[0])
