"""Plain columns as arrays, and tables of them put one under another."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from corpora_adapters.building.document import Coded, Columns

__all__ = ["as_array", "joined_columns"]


def as_array(column: object) -> np.ndarray:
    """A list, array or Series as an array. Text, and whatever a list holds, stays Python objects."""
    if isinstance(column, Coded):
        return column.decoded()
    if isinstance(column, np.ndarray) and column.dtype.kind != "U":
        return column
    if isinstance(column, pd.Series) and isinstance(column.dtype, pd.api.extensions.ExtensionDtype):
        return column.to_numpy(dtype=object, na_value=None)
    if isinstance(column, pd.Series):
        return column.to_numpy()
    return np.fromiter(column, dtype=object)  # type: ignore[call-overload]


def joined_columns(tables: Sequence[Columns]) -> dict[str, np.ndarray]:
    """The tables, one under another. A column that one of them lacks is missing there."""
    sizes = [len(next(iter(table.values()))) for table in tables]
    columns = {}
    for name in dict.fromkeys(name for table in tables for name in table):
        pieces = [
            as_array(table[name]) if name in table else np.full(size, None)
            for table, size in zip(tables, sizes, strict=True)
        ]
        alike = all(piece.dtype == pieces[0].dtype for piece in pieces)
        columns[name] = np.concatenate(pieces, dtype=None if alike else object)
    return columns
