"""The cells of an xlsx, xls or ods workbook, as text."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from corpora_adapters import limits
from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source
from corpora_adapters.speakers.names import folded

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")

_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)
_FILLED_CELL = re.compile(rb"""\br=["']([A-Za-z]{1,9})([0-9]{1,12})["'][^<>]{0,200}(?<!/)>""")
# An ods file gives no places. It says how often a row or a cell is repeated.
_REPEATED_ROWS = re.compile(rb'number-rows-repeated="([0-9]{1,12})"')
_SKIPPED_COLUMNS = re.compile(rb'number-columns-repeated="([0-9]{1,12})"[^<>]{0,200}/>\s*<[^<>]{0,200}value-type')


def workbook_rows(source: Source, sheet: str | None = None) -> Iterator[tuple[str, list[list[Any]]]]:
    """The name and rows of each sheet, or of the one named. Row ``n`` of a sheet is item ``n - 1``."""
    data = source.data()
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            _check_size(zipfile.ZipFile(io.BytesIO(data)), source)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [name for name in book.sheet_names if sheet is None or folded(name) == folded(sheet)]
        if not names:
            raise InputError(f"no sheet is named {sheet!r}. It has {', '.join(book.sheet_names)}.", source)
        for name in names:
            yield name, book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
    except BaseException as error:  # A panic in the Rust parser is no Exception, and has no class to import.
        damaged = isinstance(error, (CalamineError, *_FAULTS)) or type(error).__name__ == "PanicException"
        if isinstance(error, InputError) or not damaged:
            raise
        raise InputError(
            f"not a readable workbook ({error}). If it has a password, save a copy without one.", source
        ) from error


def _check_size(archive: zipfile.ZipFile, source: Source) -> None:
    """The rectangle around a sheet's filled cells is held in memory, however few they are."""
    members = archive.infolist()
    if sum(member.file_size for member in members) > limits.MAX_FILE_BYTES:
        raise InputError(
            f"unpacks to more than the limit of {limits.MAX_FILE_BYTES // 2**30} GiB. Save it as CSV.", source
        )
    for table in archive.read("content.xml").split(b"<table:table ") if "content.xml" in archive.NameToInfo else ():
        rows = sum(map(int, _REPEATED_ROWS.findall(table.rpartition(b"office:value-type")[0])))
        if (rows + 1) * max(map(int, _SKIPPED_COLUMNS.findall(table)), default=1) > limits.MAX_EMPTY_CELLS:
            raise InputError("a cell stands far from the table. Clear it, or save the sheet as CSV.", source)
    for member in members:
        rows, filled, letters, tail = 0, 0, b"", b""
        with archive.open(member) as file:
            while block := file.read(2**22):
                if cells := _FILLED_CELL.findall(tail + block):
                    columns, numbers = map(set, zip(*cells, strict=True))
                    letters = max(letters, *map(bytes.upper, columns), key=lambda name: (len(name), name))
                    rows, filled = max(rows, *map(int, numbers)), filled + len(cells)
                tail = block[-256:]
        width = sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))
        if rows * width > min(limits.MAX_SHEET_CELLS, limits.MAX_EMPTY_CELLS + 20 * filled):
            raise InputError(
                f"a sheet reaches to column {letters.decode()} and row {rows:,}, past the limit of "
                f"{limits.MAX_SHEET_CELLS:,} cells, or {limits.MAX_EMPTY_CELLS:,} if nearly all are empty. "
                "Clear the cells outside the table, or save it as CSV.",
                source,
            )


def cell_text(value: object) -> str:
    """A cell as it would be typed: ``3`` for 3.0, and ``0:01:02.500`` for a duration."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        return str(int(value))
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return "" if value is None else str(value)
