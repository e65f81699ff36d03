"""A table's other columns: typed, and handed on to the speakers and conversations that they describe."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from corpora_adapters.files.parquet import whole
from corpora_adapters.formats.table.grid import Grid, strings
from corpora_adapters.sheets.cells import typed
from corpora_adapters.sheets.headers import column_names, header_key
from corpora_adapters.speakers.names import one_spelling
from corpora_adapters.tables import COLUMNS

_RESERVED = {*COLUMNS["tokens"], *COLUMNS["utterances"], "line", "row", "xpos", "source", "withheld"} - {"tag"}
_OF_UTTERANCES = ("withheld", "translation", "gloss")
_OF_SPEAKERS = ("age", "sex", "gender", "role", "name")


def extra_columns(grid: Grid) -> dict[str, np.ndarray]:
    """The columns without a role, typed. One whose name dialogcs uses itself gets ``source_`` before it."""
    names, columns = [], []
    for name in grid.others():
        column, key = grid.table[name], header_key(name)
        if pa.types.is_nested(column.type):
            values = np.fromiter(column.to_pylist(), dtype=object, count=len(column))
        elif pa.types.is_integer(column.type) or pa.types.is_floating(column.type) or column.type == pa.bool_():
            values = whole(column).to_numpy(zero_copy_only=False)
        else:
            values = typed(strings(column), name, grid.notes)
        own = name == "withheld" and pd.api.types.infer_dtype(values) == "boolean"
        reserved = not own and (name in _RESERVED or (name == "tag" and "kind" not in grid))
        names.append(f"source_{name}" if reserved else key if key in _OF_SPEAKERS else name)
        columns.append(values)
    return dict(zip(column_names(names), columns, strict=True))


def constant_within(values: np.ndarray, group: np.ndarray, size: int) -> np.ndarray | None:
    """Each group's one value, if no group has two; empty cells do not count."""
    known = np.flatnonzero(pd.notna(values))
    if len(known) and isinstance(values[known[0]], list | dict):
        return None
    at = np.full(size, -1)
    at[group[known]] = known
    if not (values[known] == values[at[group[known]]]).all():
        return None
    return values[at] if (at >= 0).all() else np.append(values.astype(object), np.array([None]))[at]


def described(grid: Grid, key: str, ids: np.ndarray, extras: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The table of speakers or of conversations, with every column that has one value for each of them.

    ``speaker_age`` becomes the speakers' ``age``. A column that is filled in few rows, such as a remark, is
    taken to be about its rows, unless its name says otherwise.
    """
    group, found = pd.factorize(ids)
    table = {}
    for name, values in extras.items():
        prefix = re.match(r"(?i)(speaker|conversation)[ _.]+(?=.)", name)
        owner = prefix[1].lower() if prefix else "speaker" if name in _OF_SPEAKERS else None
        if owner not in (key, None) or name in _OF_UTTERANCES:
            continue
        if owner is None and (len(found) == len(ids) or 2 * pd.notna(values).sum() < len(values)):
            continue
        short = name[prefix.end() :] if prefix else name
        if header_key(short) in _OF_SPEAKERS:
            short = header_key(short)
            values = one_spelling(values)[0]
        value = constant_within(values, group, len(found))
        if value is not None:
            table[short] = value.astype(str).astype(object) if short == "name" and value.dtype != object else value
        elif owner is not None:
            grid.note("attribute varies", f"{name!r} varies within a {key}, so only the utterances have it.")
    return table | {key: found}
