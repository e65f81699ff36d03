"""Tables, written so that a failure leaves no half of one and users' text stays text."""

import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from corpora_adapters.errors import InputError
from corpora_adapters.sources import PathLike

__all__ = ["XLSX_ROWS", "replacing", "write_table", "write_workbook"]

XLSX_ROWS = 1_048_575
_XLSX_CELL = 32_767
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A scratch path to write a file or a new folder to. It becomes ``path`` only if the block ends well."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".dialogcs-", dir=path.parent))
    try:
        yield scratch / path.name
        (scratch / path.name).replace(path)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def write_table(table: pd.DataFrame, path: PathLike) -> None:
    """Write ``table`` without its index, as CSV, TSV, xlsx or Parquet by the suffix.

    xlsx and Parquet keep text exact. In CSV and TSV, text that a spreadsheet would run as a formula gets a
    leading apostrophe.
    """
    suffix = Path(path).suffix.lower()
    if suffix == ".xlsx":
        write_workbook({Path(path).stem: table}, path)
    elif suffix == ".parquet":
        with replacing(path) as scratch:
            table.to_parquet(scratch, index=False)
    elif suffix in (".csv", ".tsv"):
        with replacing(path) as scratch:
            _guarded(table).to_csv(scratch, sep="," if suffix == ".csv" else "\t", index=False, lineterminator="\n")
    else:
        raise InputError("a table is written as .csv, .tsv, .xlsx or .parquet.", path)


def _guard(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def _guarded(table: pd.DataFrame) -> pd.DataFrame:
    guarded = table.copy(deep=False)
    for name in table.select_dtypes(["object", "string", "category"]):
        guarded[name] = np.fromiter(map(_guard, table[name]), dtype=object, count=len(table))
    return guarded.rename(columns=_guard)


def write_workbook(tables: Mapping[str, pd.DataFrame], path: PathLike) -> None:
    """Write each table as a sheet of one xlsx file. Text is never taken for a formula, a link or a number."""
    import xlsxwriter

    settings = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}
    with replacing(path) as scratch:
        book = xlsxwriter.Workbook(scratch, settings | {"constant_memory": True, "tmpdir": str(scratch.parent)})
        for name, table in tables.items():
            if len(table) > XLSX_ROWS:
                raise InputError(f"{name} has more rows than a sheet holds. Write it as .parquet.", path)
            sheet = book.add_worksheet("".join(c if c.isalnum() else "_" for c in name)[:31])
            sheet.freeze_panes(1, 0)
            rows = table.astype(object).where(table.notna(), None).itertuples(index=False, name=None)
            for number, row in enumerate([tuple(table.columns), *rows]):
                for column, value in enumerate(row):
                    if isinstance(value, int | float):
                        sheet.write(number, column, value)
                    elif value is not None and sheet.write_string(number, column, str(value)):
                        raise InputError(f"a text in {name} is over {_XLSX_CELL:,} characters. Use .parquet.", path)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # The OSError that it wraps.
