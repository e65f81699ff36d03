"""Tables, written so that a failure leaves no half of one and users' text stays text."""

import codecs
import math
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxturbo
from pyarrow import csv

from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import PathLike

XLSX_ROWS = 1_048_575
XLSX_CELL = 32_767
_FORMULA_START = r"^[-=+@\t\r]"


def refuse_inputs(outputs: Iterable[PathLike | None], inputs: Iterable[PathLike | None]) -> None:
    """Refuse an output that is one of the files being read, under whatever name or link."""
    read = {_identity(path) for path in inputs if path and Path(path).exists()}
    for path in outputs:
        if path and Path(path).exists() and _identity(path) in read:
            raise InputError("this is one of the inputs, which are never written over. Give another name.", path)


def _identity(path: PathLike) -> tuple[int, int | Path]:
    status = Path(path).stat()
    return status.st_dev, status.st_ino or Path(path).resolve()  # Some network drives number no files.


@contextmanager
def scratch_folder(folder: PathLike) -> Iterator[Path]:
    """A hidden folder inside ``folder``, from which files move in by renaming. It goes when the block ends."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".dialogcs-", dir=folder, ignore_cleanup_errors=True) as name:
        yield Path(name)


def move_in(scratch: Path, folder: Path, stale: Iterable[Path] = (), aside_in: Path | None = None) -> None:
    """Move the files under ``scratch`` to their places in ``folder``, and remove the ``stale`` ones: all or none.

    The old files wait meanwhile in a hidden folder, which is made in ``aside_in`` or else in ``folder``.
    """
    new = {folder / path.relative_to(scratch): path for path in sorted(scratch.rglob("*")) if path.is_file()}
    with scratch_folder(aside_in or folder) as aside, ExitStack() as undo:
        old = [path for path in dict.fromkeys([*new, *stale]) if path.is_file() or path.is_symlink()]
        moves = [(path, aside / str(number)) for number, path in enumerate(old)]
        for here, there in moves + [(path, place) for place, path in new.items()]:
            there.parent.mkdir(parents=True, exist_ok=True)
            here.replace(there)
            undo.callback(there.replace, here)
        undo.pop_all()


@contextmanager
def staged(folder: PathLike, stale: Iterable[Path] = ()) -> Iterator[Path]:
    """A scratch folder to write files to. They move into ``folder`` only if the block ends well."""
    with scratch_folder(folder) as scratch:
        yield scratch
        move_in(scratch, Path(folder), stale)


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A scratch path to write one file to. It becomes ``path`` only if the block ends well."""
    with scratch_folder(Path(path).parent) as scratch:
        yield scratch / Path(path).name
        (scratch / Path(path).name).replace(path)


def write_table(table: pd.DataFrame, path: PathLike) -> None:
    """Write ``table`` without its index, as CSV, TSV, xlsx or Parquet by the suffix.

    xlsx and Parquet keep text exact. In CSV and TSV, text that a spreadsheet would run as a formula gets a
    leading apostrophe, and a file with accents starts with the mark by which Excel knows UTF-8.
    """
    suffix = Path(path).suffix.lower()
    if suffix == ".xlsx":
        write_workbook({Path(path).stem: table}, path)
    elif suffix == ".parquet":
        with replacing(path) as scratch:
            table.to_parquet(scratch, index=False)
    elif suffix in (".csv", ".tsv"):
        columns = [_guarded(column) for _, column in table.items()]
        names = _guarded(pd.Series(map(str, table.columns), dtype=object)).to_pylist()
        with replacing(path) as scratch, scratch.open("wb") as file:
            if not all(map(_is_ascii, [pa.array(names, pa.large_string()), *columns])):
                file.write(codecs.BOM_UTF8)
            csv.write_csv(pa.table(columns, names), file, csv.WriteOptions(delimiter="," if suffix == ".csv" else "\t"))
    else:
        raise InputError("a table is written as .csv, .tsv, .xlsx or .parquet.", path)


def _is_ascii(column: pa.Array) -> bool:
    return column.type != pa.large_string() or pc.all(pc.string_is_ascii(column), min_count=0).as_py()


def _guarded(column: pd.Series) -> pa.Array:
    """The column for a CSV file. Lists, dates and values of several types become text."""
    if pd.api.types.infer_dtype(column) in ("integer", "floating", "mixed-integer-float", "boolean", "empty"):
        return pa.array(column, from_pandas=True)
    try:
        text = pa.array(column.astype(object), pa.large_string(), from_pandas=True)
    except (pa.ArrowException, UnicodeError):
        text = pa.array(
            [str(value).encode(errors="replace") for value in column], pa.large_string(), column.isna().to_numpy()
        )
    distinct = text.dictionary_encode()
    return pc.replace_substring_regex(distinct.dictionary, _FORMULA_START, r"'\0").take(distinct.indices)


def write_workbook(tables: Mapping[str, pd.DataFrame], path: PathLike) -> None:
    """Write each table as a sheet of one xlsx file. Text is never taken for a formula, a link or a number."""
    sheets: list[Any] = []
    for name, table in tables.items():
        if len(table) > XLSX_ROWS:
            raise InputError(f"{name} has more rows than a sheet holds. Write it as .parquet.", path)
        widths = {place: _width(column) for place, (_, column) in enumerate(table.head(60).items())}
        cells = table.apply(_cells).rename(columns=_cell)
        sheets.append((cells, "".join(c if c.isalnum() else "_" for c in name)[:31], {"column_widths": widths}))
    with replacing(path) as scratch, scratch.open("wb") as file:
        try:
            xlsxturbo.dfs_to_xlsx(sheets, file, freeze_panes=True)
        except xlsxturbo.OptionError as error:
            raise InputError(f"{error} Write it as .parquet.", path) from error


def _width(column: pd.Series) -> int:
    widest = 10 if column.dtype.kind == "f" else max(map(len, map(str, column)), default=0)
    return min(70, 2 + max(widest, len(str(column.name))))


def _cells(column: pd.Series) -> pd.Series:
    """A sheet has no infinity and no time zones, so these are written as text."""
    if column.dtype.kind == "f":
        return column.replace({math.inf: "inf", -math.inf: "-inf"})
    return column if column.dtype.kind in "biu" else column.astype(object).map(_cell, na_action="ignore")


def _cell(value: Any) -> Any:
    if isinstance(value, int | float):
        return value
    text = str(value)  # The library would take text within these tags for its own markup.
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
