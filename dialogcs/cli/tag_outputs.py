"""The tables that ``tag`` and ``lid evaluate`` write. People edit these, so none is replaced unasked."""

import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corpora_adapters import InputError

if TYPE_CHECKING:
    import pandas as pd


Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace an earlier table, with any edits in it.")]

_TABLES = (".csv", ".tsv", ".xlsx", ".parquet")


def check_names(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse an output that is not named as a table, or that is one of the files that the run reads."""
    from corpora_adapters.interface import refuse_inputs

    paths = list(filter(None, outputs))
    for path in paths:
        if path.suffix.lower() not in _TABLES:
            raise InputError(f"give a name that ends in {', '.join(_TABLES)}. `dialogcs convert` writes others.", path)
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("two tables would be written to this file. Give each its own name.", paths[-1])
    refuse_inputs(paths, inputs)


def check_nothing_is_lost(table: "pd.DataFrame", path: Path) -> None:
    """Refuse to write ``table`` over a file that holds anything else."""
    from corpora_adapters.interface import write_table

    if not path.exists():
        return
    with tempfile.TemporaryDirectory() as scratch:
        write_table(table, new := Path(scratch) / path.name)
        if _content(new) != _content(path):
            raise InputError(
                "this is there already, and differs from the new table, so it may hold your edits. "
                "Give another name, or --overwrite to replace it.",
                path,
            )


def _content(path: Path) -> object:
    """A file's bytes; for a workbook, the checksums of its parts, less the one that has the time of writing."""
    try:
        with zipfile.ZipFile(path) as book:
            return {part.filename: part.CRC for part in book.infolist() if part.filename != "docProps/core.xml"}
    except zipfile.BadZipFile:
        return path.read_bytes()
