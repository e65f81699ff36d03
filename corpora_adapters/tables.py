"""The tables of a corpus and their columns. Readers and the bridge work on these; users get ``Transcripts``."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from corpora_adapters.errors import InputError, Note

COLUMNS = {
    "tokens": ["conversation", "utterance", "text", "language", "kind", "tag", "pos"],
    "utterances": ["conversation", "utterance", "speaker", "text", "reply_to", "start", "end"],
    "speakers": ["speaker", "name"],
    "conversations": ["conversation", "source"],
    "notes": ["source", "topic", "message", "line", "times"],
}


def run_starts(*columns: np.ndarray) -> np.ndarray:
    """Which rows differ from the row before them in any of the columns. The first row does."""
    starts = np.zeros(len(columns[0]), dtype=bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def places_in_runs(starts: np.ndarray) -> np.ndarray:
    """How many rows come before each in its run, given the ``run_starts``."""
    return np.arange(len(starts)) - np.flatnonzero(starts)[np.cumsum(starts) - 1]


def as_table(columns: Mapping[str, Any]) -> pd.DataFrame:
    """Arrays as a table, uncopied. With their types given, pandas does not search every column of text for dates."""
    series = {name: pd.Series(column, dtype=column.dtype, copy=False) for name, column in columns.items()}
    return pd.DataFrame(series, copy=False)


def note_table(notes: Iterable[tuple[str, Note]]) -> pd.DataFrame:
    """Notes, each given with the name of its source, as the table that ``Transcripts`` holds."""
    table = pd.DataFrame([(name, *note) for name, note in notes], columns=["source", *Note._fields])
    return table.astype({"line": "Int64", "times": int, "words": int})


@dataclass(repr=False, eq=False)
class Speech:
    """What was said. Given the tokens' rows, these two tables are all that turns are made from."""

    tokens: pd.DataFrame
    utterances: pd.DataFrame

    def token_rows(self) -> np.ndarray:
        """For each token, the position of its utterance in ``utterances``; -1 if that has been removed."""
        ids = self.tokens["utterance"].to_numpy()
        starts = np.flatnonzero(run_starts(ids))
        known = pd.Index(self.utterances["utterance"])
        if not known.is_unique:
            raise InputError(f"the utterance id {known[known.duplicated()][0]!r} is used twice.")
        return known.get_indexer(ids[starts]).repeat(np.diff(starts, append=len(ids)))


@dataclass(repr=False, eq=False)
class Tables(Speech):
    """The five tables that ``Transcripts`` describes."""

    speakers: pd.DataFrame
    conversations: pd.DataFrame
    notes: pd.DataFrame = field(default_factory=lambda: note_table([]))

    def __post_init__(self) -> None:
        if "words" not in self.notes:  # Stored files may be from before the words left out were counted.
            self.notes = self.notes.assign(words=0)
