"""What a format's reader makes of one source: plain columns."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from corpora_adapters.errors import Note

Columns = Mapping[str, Any]
"""Equally long lists, arrays or Series by name. A DataFrame will do. A column of tokens may be ``Coded``."""


@dataclass(frozen=True)
class Coded:
    """A long column with few values, as the position of each row's value in ``values``."""

    codes: np.ndarray
    values: np.ndarray

    def __len__(self) -> int:
        return len(self.codes)

    def decoded(self) -> np.ndarray:
        return self.values.take(self.codes)


@dataclass
class Document:
    """One source's content as plain columns, which ``assemble`` turns into tables.

    Attributes:
        utterances: In spoken order within each conversation. ``conversation`` and ``speaker`` are ids for the
            whole corpus; with ``text`` they are required. Optional are ``utterance`` (an id, unique in its
            conversation at least), ``reply_to`` (such an id; without the column, each utterance answers the one
            before), ``start`` and ``end`` (seconds), ``line`` (in the source), ``withheld``, and any others.
        tokens: ``row`` (the position of its utterance above) and ``text``. Optional are ``tag``, ``pos`` and any
            others. ``language`` and ``kind`` are worked out from ``tag`` unless ``kind`` is given.
            ``None`` has the utterances' text tokenised, and untagged.
        speakers: ``speaker``, and ``name`` and attributes where known. Speakers left out are added.
        conversations: ``conversation`` and attributes. Conversations left out are added, and so is ``source``.
        notes: Whatever was dropped, repaired or not understood.
        languages: The codes that the source's header declares. Another rare code is not taken for a language.
        names_in_file: What the source calls each conversation, in a format in which one may go on in another file.
        places: Each utterance's number or time, by which the parts of such a conversation are put in order.
        shared: The conversations that do go on in another file.
    """

    utterances: Columns
    tokens: Columns | None = None
    speakers: Columns | None = None
    conversations: Columns | None = None
    notes: list[Note] = field(default_factory=list)
    languages: Collection[str] = ()
    names_in_file: Mapping[str, str] = field(default_factory=dict)
    places: np.ndarray | None = None
    shared: Collection[str] = ()

    def take(self, kept: np.ndarray) -> "Document":
        """The document with only the utterances of a mask."""
        tokens = self.tokens
        if tokens is not None:
            row = np.asarray(tokens["row"])
            tokens = rows_of({**tokens, "row": (np.cumsum(kept) - 1)[row]}, kept[row])
        places = None if self.places is None else self.places[kept]
        return replace(self, utterances=rows_of(self.utterances, kept), tokens=tokens, places=places)


def rows_of(columns: Columns, kept: np.ndarray) -> Columns:
    """The rows of a mask."""
    plain = {name: values.decoded() if isinstance(values, Coded) else values for name, values in columns.items()}
    return {name: pd.Series(values, dtype=getattr(values, "dtype", object))[kept] for name, values in plain.items()}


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
