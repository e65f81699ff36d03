"""The rows of a PDF, rebuilt from the places of its words."""

import ctypes
import math
import re
import threading
from collections import Counter
from contextlib import closing
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from corpora_adapters.building.accounting import left_out
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.screenplay.lines import Cell, Row

_CHARACTER = 7.2  # points
# PDFium gives a hyphen at the end of a line as U+FFFE or U+0002, and runs the next line on.
_WORD = re.compile(r"[^\s\ufffe\x02]+[\ufffe\x02]?|[\ufffe\x02]")
_PLAIN = {0xFFFE: "-", 2: "-", 0xAD: "-", 0: None} | dict(
    zip(range(0xFB00, 0xFB05), ["ff", "fi", "fl", "ffi", "ffl"], strict=True)
)
_BOLD = re.compile(rb"bold|black|heavy", re.IGNORECASE)
_ITALIC = re.compile(rb"italic|oblique", re.IGNORECASE)
_LOCK = threading.Lock()  # PDFium is not safe in threads.


class _Word(NamedTuple):
    left: float
    right: float
    top: float
    height: float
    text: str
    font: bytes


def pdf_rows(source: Source, notes: list[Note]) -> list[Row]:
    """Every row of text, from the top of each page down. Slanted and struck-out text is left out."""
    pages: list[list[list[_Word]]] = []
    pictures = []
    data = source.data()
    try:
        with _LOCK, closing(pdfium.PdfDocument(data)) as document:
            for index in range(len(document)):
                with closing(document[index]) as page:
                    pages.append(_by_height(_words(page, index + 1, notes)))
                    if len(pages[-1]) < 3 and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                        pictures.append(index + 1)
    except pdfium.PdfiumError as error:
        if getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            message = "the PDF is encrypted. Open it with its password and save a copy without one."
        else:
            message = "not a PDF that can be opened; it may be damaged or cut short. Save or fetch it again."
        raise InputError(message, source) from error
    if not any(pages) or len(pictures) > len(pages) / 2:
        raise InputError("the PDF has no text, as when its pages are scanned. Run OCR on it first.", source)
    if pictures:
        message = f"pictures with no text were not read, the first on page {pictures[0]}."
        notes.append(Note("scanned page", message, times=len(pictures)))
    leading = _leading(pages)
    return [
        _row(page, number, words, (words[0].top - rows[number - 2][0].top) / leading - 1 if number > 1 else 1)
        for page, rows in enumerate(pages, 1)
        for number, words in enumerate(rows, 1)
    ]


def _words(page: pdfium.PdfPage, number: int, notes: list[Note]) -> list[_Word]:
    """The words that run in the page's main direction, placed as if that were left to right."""
    x, y, box, font = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF(), ctypes.create_string_buffer(256)
    left, bottom, right, top = page.get_bbox()
    by_angle: dict[int, list[_Word]] = {}
    with closing(page.get_textpage()) as text_page:
        handle, size = text_page.raw, text_page.count_chars()
        text = text_page.get_text_range() if size else ""
        if len(text) != size:  # Positions in the text must be PDFium's own.
            codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(size))
            text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
        baseline, angle = None, 0
        for word in _WORD.finditer(text):
            first, end = word.span()
            raw.FPDFText_GetCharOrigin(handle, first, x, y)
            raw.FPDFText_GetLooseCharBox(handle, end - 1, box)
            raw.FPDFText_GetFontInfo(handle, first, font, 256, None)
            if y.value != baseline:
                baseline, radians = y.value, raw.FPDFText_GetCharAngle(handle, first)
                angle = round(math.degrees(radians) / 45) % 8 * 45 if math.isfinite(radians) else 45
            if angle == 90:
                place = top - y.value, top - box.bottom, right - x.value, box.right - box.left
            elif angle == 180:
                place = right - x.value, right - box.left, y.value - bottom, box.top - box.bottom
            elif angle == 270:
                place = y.value - bottom, box.top - bottom, x.value - left, box.right - box.left
            else:
                place = x.value - left, box.right - left, top - y.value, box.top - box.bottom
            if math.isfinite(sum(place)):
                by_angle.setdefault(angle, []).append(_Word(*place, word[0], font.value))
    main = max((0, 90, 180, 270), key=lambda angle: len(by_angle.get(angle, ())))
    words = by_angle.pop(main, [])
    if main == 0 and (rules := _rules(page, left, top)):
        struck = {word for word in words if _is_struck(word, rules)}
        if struck:
            message = f"page {number}: struck-out words were left out."
            notes += left_out("struck-out text", message, [word.text for word in struck])
            words = [word for word in words if word not in struck]
    if by_angle:
        slanted = " ".join(word.text for others in by_angle.values() for word in others)
        notes += left_out("slanted text", f"left out on page {number}: {_mended(slanted)[:40]!r}.", [slanted])
    return words


def _rules(page: pdfium.PdfPage, left: float, top: float) -> dict[int, list[tuple[float, float]]]:
    """The thin level lines drawn on the page: where they begin and end, by their distance down it."""
    rules: dict[int, list[tuple[float, float]]] = {}
    west, south, east, north = (ctypes.c_float() for _ in range(4))
    for index in range(raw.FPDFPage_CountObjects(page.raw)):
        drawn = raw.FPDFPage_GetObject(page.raw, index)
        if raw.FPDFPageObj_GetType(drawn) == raw.FPDF_PAGEOBJ_PATH:
            raw.FPDFPageObj_GetBounds(drawn, west, south, east, north)
            height = top - (north.value + south.value) / 2
            if north.value - south.value < 2.5 and math.isfinite(height):
                level = rules.setdefault(round(height), [])
                if level and 0 <= west.value - left - level[-1][0] <= level[-1][1] - level[-1][0] + 1:
                    level[-1] = level[-1][0], max(level[-1][1], east.value - left)  # Drawn in pieces.
                elif len(level) < 50:
                    level.append((west.value - left, east.value - left))
    return rules


def _is_struck(word: _Word, rules: dict[int, list[tuple[float, float]]]) -> bool:
    """Whether a line runs through the word, a little above its baseline. Underlining is below that."""
    baseline = round(word.top)
    return any(
        start <= word.left + 2 and end >= word.right - 2
        for height in range(baseline - 5, baseline - 1)
        for start, end in rules.get(height, ())
    )


def _by_height(words: list[_Word]) -> list[list[_Word]]:
    """The words row by row. Raised letters, as in 23rd, stay in their row."""
    rows: list[list[_Word]] = []
    reach = -math.inf
    for word in sorted(words, key=lambda word: word.top):
        if word.top > reach:
            rows.append([])
            reach = word.top + max(2, min(word.height, 14) * 0.45)
        rows[-1].append(word)
    return [sorted(row) for row in rows]


def _leading(pages: list[list[list[_Word]]]) -> float:
    """The distance between the lines of a paragraph: the least distance that is common."""
    steps = Counter(round(b[0].top - a[0].top) for rows in pages for a, b in pairwise(rows))
    common = [step for step, times in steps.items() if step >= 6 and times >= 0.08 * steps.total()]
    return min(common, default=12)


def _row(page: int, number: int, words: list[_Word], space: float) -> Row:
    letters = sum([len(word.text) for word in words])
    wide = 1.4 * max(sum([word.right - word.left for word in words]) / letters, 3)
    starts = [0, *(at for at in range(1, len(words)) if words[at].left - words[at - 1].right > wide)]
    cells = [
        Cell(
            words[start].left / _CHARACTER,
            words[end - 1].right / _CHARACTER,
            _mended(" ".join([word.text for word in words[start:end]])),
        )
        for start, end in pairwise([*starts, len(words)])
    ]
    fonts = {word.font for word in words if word.text[0].isalpha()} or {words[0].font}
    bold, italic = all(map(_BOLD.search, fonts)), all(map(_ITALIC.search, fonts))
    return Row(page, number, cells, space, words[0].top, bold, italic)


def _mended(text: str) -> str:
    """Hyphens and ligatures as plain letters, and surrogates paired."""
    return text.translate(_PLAIN).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
