"""Cells that hold several items: lists, lists written out as ``['a', 'b']``, or items between spaces."""

import ast
import json
import re
import warnings
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpora_adapters.files.parquet import whole
from corpora_adapters.formats.table.grid import as_text, is_list

_STRING = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_WRITTEN_OUT = rf"^(?:[\[(]\s*(?:(?:{_STRING}|None|null|nan)[\s,]*)*[\])])?$"
_ITEM = re.compile(rf"{_STRING}|None|null|nan")


class Items(NamedTuple):
    """The items of all cells in one array, and how many each cell has."""

    values: pa.Array | pa.ChunkedArray
    sizes: np.ndarray

    def lists(self) -> pa.Array:
        return pa.LargeListArray.from_arrays(np.append(0, np.cumsum(self.sizes)), whole(self.values))


def written_out(column: pa.ChunkedArray | pa.Array) -> bool:
    """Whether every cell that is not empty is a list of strings as Python or JSON prints it."""
    parts = (as_text(part) for part in (column[:100], column))  # The first cells nearly always settle it.
    return all(pc.all(pc.match_substring_regex(part, _WRITTEN_OUT), min_count=0).as_py() for part in parts)


def items(column: pa.ChunkedArray | pa.Array, tags: bool = False) -> Items:
    """Commas, semicolons and bars part ``tags`` too, and brackets around them are dropped."""
    if not is_list(column) and written_out(column):
        cells = as_text(column).to_pylist()
        column = pa.array([list(map(_unquoted, _ITEM.findall(cell))) for cell in cells], pa.list_(pa.string()))
    if not is_list(column):
        text = as_text(column)
        if tags:
            text = pc.utf8_trim_whitespace(pc.replace_substring_regex(text, r"[,;|\[\]]", " "))
        column = pc.utf8_split_whitespace(pc.if_else(pc.equal(text, ""), None, text))
    return Items(pc.list_flatten(column), pc.list_value_length(column).fill_null(0).to_numpy().astype(np.int64))


def _unquoted(item: str) -> str:
    if item[0] not in "'\"":
        return ""
    if "\\" not in item:
        return item[1:-1]
    try:
        with warnings.catch_warnings(action="ignore"):
            text = json.loads(item, strict=False) if item[0] == '"' else ast.literal_eval(item)
    except (ValueError, SyntaxError):
        return item[1:-1]
    return text.encode(errors="replace").decode()
