"""A table on its way to becoming a document: its cells, what its columns are, and where its rows came from."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corpora_adapters.building.accounting import left_out
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.parquet import objects, whole
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.table.names import candidates
from corpora_adapters.options import ReadOptions
from corpora_adapters.sheets.headers import header_key
from corpora_adapters.speakers.names import one_spelling

SAMPLED_ROWS = 2000
"""What a column holds is told from so many of its first rows."""


def is_list(column: pa.Array | pa.ChunkedArray) -> bool:
    return isinstance(column.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def is_text(column: pa.Array | pa.ChunkedArray) -> bool:
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    return kind in (pa.string(), pa.large_string(), pa.null())


def as_text(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Any column as stripped strings, ``""`` where it has no value. 3.0 is ``3``, and a list is joined."""
    column = whole(column)
    if is_list(column):
        sizes = pc.list_value_length(column).fill_null(0).to_numpy()
        lists = pa.LargeListArray.from_arrays(np.append(0, np.cumsum(sizes)), as_text(pc.list_flatten(column)))
        return pc.binary_join(lists, pa.scalar(" ", pa.large_string()))
    if pa.types.is_dictionary(column.type):
        return as_text(column.dictionary).take(column.indices).fill_null("")
    if pa.types.is_floating(column.type):
        values = column.cast(pa.float64()).to_numpy(zero_copy_only=False)
        known = values[~np.isnan(values)]
        integral = (np.abs(known) < 2**63).all() and (known == known.round()).all()
        column = pa.array(values, from_pandas=True).cast(pa.int64() if integral else pa.float64(), safe=False)
    elif pa.types.is_nested(column.type):
        column = pa.array([None if value is None else str(value) for value in column.to_pylist()], pa.string())
    return pc.utf8_trim_whitespace(column.cast(pa.large_string())).fill_null("")


def strings(column: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """``as_text`` as an object array."""
    return objects(as_text(column))


def optional(column: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """As ``strings``, with ``None`` for the empty ones."""
    text = as_text(column)
    return objects(pc.if_else(pc.equal(text, ""), None, text))


@dataclass
class Grid:
    """``roles`` gives the column for ``speaker``, ``text`` and so on. ``own`` says that dialogcs wrote the table."""

    table: pa.Table
    lines: np.ndarray
    source: Source
    options: ReadOptions
    notes: list[Note] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    own: bool = False

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, role: str) -> bool:
        return role in self.roles

    def __getitem__(self, role: str) -> pa.ChunkedArray:
        return self.table[self.roles[role]]

    def column(self, name: str) -> str:
        """The column that a user means by ``name``, in whatever letter case or spacing."""
        names = self.table.column_names
        found = [name] if name in names else [own for own in names if header_key(own) == header_key(name)]
        if not found:
            raise self.error(f"there is no column {name!r}. The columns are {', '.join(names[:20])}.")
        return found[0]

    def others(self) -> list[str]:
        """The columns that have no role."""
        return [name for name in self.table.column_names if name not in self.roles.values()]

    def take(self, rows: np.ndarray) -> "Grid":
        """These rows, by position or by a mask. The notes are shared."""
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return replace(self, table=self.table.take(rows), lines=self.lines[rows], roles=dict(self.roles))

    def filled(self, role: str) -> np.ndarray:
        """Which rows have a value for the role."""
        if role not in self:
            return np.zeros(len(self), dtype=bool)
        if is_list(self[role]):
            return pc.list_value_length(self[role]).fill_null(0).to_numpy() > 0
        return pc.binary_length(as_text(self[role])).to_numpy() > 0

    def filled_down(self, name: str) -> np.ndarray:
        """A column's strings, with an empty cell taking the value above it, as under a merged cell."""
        values = strings(self.table[name])
        empty = values == ""
        self.note("empty cell", f"an empty {name!r} was read as the one above it.", empty)
        last_filled = np.maximum.accumulate(np.where(empty, 0, np.arange(len(values))))
        return values[last_filled]

    def names(self, role: str) -> np.ndarray:
        """The speakers or the conversations, filled down and each in one spelling."""
        values, changes = one_spelling(self.filled_down(self.roles[role]))
        if changes:
            listed = ", ".join(f"{old!r} as {new!r}" for old, new in list(changes.items())[:5])
            message = f"names that are nearly alike were read as one: {listed}."
            self.notes.append(Note("spelling", message, times=len(changes)))
        return values

    def error(self, message: str, row: int | np.integer | None = None) -> InputError:
        return InputError(message, self.source, None if row is None else int(self.lines[row]))

    def note(self, topic: str, message: str, rows: np.ndarray | None = None) -> None:
        """Note something about the whole table, or about the rows of a mask if there are any."""
        if rows is None:
            self.notes.append(Note(topic, message))
        elif rows.any():
            self.notes.append(Note(topic, message, int(self.lines[rows].min()), int(rows.sum())))

    def leave_out(self, topic: str, message: str, rows: np.ndarray) -> None:
        """Note the rows of a mask that are not read, and count their words."""
        speech = [self.roles.get(role, self.options.columns.get(role)) for role in ("word", "text", "tokens")]
        speech += [*candidates("text", self.table.column_names), *candidates("tokens", self.table.column_names)]
        for name in [name for name in speech if name][:1]:
            self.notes += left_out(topic, message, strings(self.table[self.column(name)])[rows], self.lines[rows])

    def sample(self, name: str) -> "pd.Series[str]":
        """The values of a column in the first rows, less the empty ones, to tell what it is."""
        values = pd.Series(strings(self.table[name].slice(0, SAMPLED_ROWS)), dtype=object)
        return values[values != ""]
