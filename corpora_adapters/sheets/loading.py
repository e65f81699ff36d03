"""CSV, TSV and workbooks as people save them, read as tables of strings."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import PathLike, Source
from corpora_adapters.sheets.delimited import read_delimited
from corpora_adapters.sheets.headers import HEADER_ROWS, column_names, header_key, header_row, header_score
from corpora_adapters.sheets.workbooks import WORKBOOK_SUFFIXES, cell_text, workbook_rows


@dataclass
class Sheet:
    """A table's rows, and the line on which each begins. ``name`` is that of a workbook's sheet."""

    table: pa.Table
    lines: np.ndarray
    name: str = ""
    notes: list[Note] = field(default_factory=list)


def read_sheet(
    path_or_source: PathLike | Source,
    headers: Iterable[str],
    encoding: str | None = None,
    sheet: str | None = None,
    *,
    respell: bool = True,
) -> pd.DataFrame:
    """A CSV, TSV or workbook as stripped strings (``""`` for an empty cell), indexed by line number.

    The header is the row, and in a workbook the sheet, that holds most of ``headers``. With ``respell``,
    columns that match one of these, in whatever case or spacing, get its spelling; the others keep theirs.
    Empty rows are left out. ``attrs["notes"]`` lists what was mended.

    Raises:
        InputError: If the file cannot be read, or has none of ``headers``.
    """
    source, wanted = Source.of(path_or_source), list(headers)
    spellings = {header_key(name): name for name in reversed(wanted)}
    sheets = read_sheets(source, spellings, encoding, sheet)
    best = max(sheets, key=lambda found: header_score(found.table.column_names, spellings))
    names = best.table.column_names
    if not header_score(names, spellings):
        raise InputError(
            f"no row names the columns. Start the table with a header that has {' or '.join(map(repr, wanted[:6]))}.",
            source,
        )
    frame = best.table.to_pandas().set_axis(pd.Index(best.lines, name="line"))
    if respell:
        frame.columns = column_names([spellings.get(header_key(name), name) for name in names])
    frame.attrs["notes"] = best.notes
    return frame


def read_sheets(
    source: Source,
    keys: Collection[str],
    encoding: str | None = None,
    sheet: str | None = None,
    prose: Collection[str] = (),
) -> list[Sheet]:
    """Every sheet that has cells, from its header down. ``keys`` are the ``header_key`` of the wanted names.

    ``prose`` are the keys of columns which, if last in a CSV, may hold separators without being quoted.
    """
    if source.suffix not in WORKBOOK_SUFFIXES:
        table, lines, notes = read_delimited(source, keys, encoding, prose)
        return [_tidied(Sheet(table, lines, notes=notes))]
    found = [_under_header(name, rows, keys) for name, rows in workbook_rows(source, sheet)]
    if not any(found):
        raise InputError("the workbook is empty.", source)
    return [_tidied(sheet) for sheet in found if sheet]


def _under_header(name: str, rows: list[list[object]], keys: Collection[str]) -> Sheet | None:
    filled = (position for position, row in enumerate(rows) if row.count("") < len(row))
    top = {position: list(map(cell_text, rows[position])) for position in islice(filled, HEADER_ROWS)}
    if not top:
        return None
    above = header_row(list(top.values()), keys)
    header = list(top)[above]
    body = rows[header + 1 :]
    columns = list(zip(*body, strict=True)) or [()] * len(top[header])
    arrays = [pa.array(list(map(cell_text, column)), pa.string()) for column in columns]
    notes = [Note("title rows", "rows above the header were left out.", 1, above)] if above else []
    return Sheet(pa.table(arrays, column_names(top[header])), np.arange(len(body)) + header + 2, name, notes)


def _tidied(sheet: Sheet) -> Sheet:
    """With cells stripped, and without empty rows or the columns that have neither a name nor a value."""
    columns, filled = {}, np.zeros(len(sheet.lines), dtype=bool)
    for number, (name, column) in enumerate(zip(sheet.table.column_names, sheet.table.columns, strict=True), 1):
        column = pc.utf8_trim_whitespace(column)
        present = pc.binary_length(column).to_numpy() > 0
        filled |= present
        if name != f"column {number}" or present.any():
            columns[name] = column
    table = pa.table({name: column.filter(filled) for name, column in columns.items()})
    return Sheet(table, sheet.lines[filled], sheet.name, sheet.notes)
