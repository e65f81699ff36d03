"""Who speaks in each row of a table, and so who is independent of whom."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.util import hash_array

from dialogcs.errors import AnalysisError, PeopleInDoubt
from dialogcs.stats.grouping import combine
from dialogcs.stats.independence import Independence


class Coded(NamedTuple):
    """A column as ``codes`` into its ``names``. The codes have 32 bits: ``combine`` them, do not multiply them."""

    codes: np.ndarray
    names: np.ndarray

    @classmethod
    def of(cls, column: pd.Series) -> "Coded":
        codes, names = pd.factorize(column)
        if (codes < 0).any():
            raise AnalysisError(f"the column {column.name!r} is missing in row {column.index[codes.argmin()]}.")
        return cls(codes.astype(np.int32), np.asarray(names))

    def ranked_by(self, checksums: np.ndarray) -> "Coded":
        """The same, numbered in the order of the sums of their rows' checksums."""
        order = np.argsort(_sums(checksums, self.codes), kind="stable")
        return Coded(np.argsort(order).astype(np.int32)[self.codes], self.names[order])


class People:
    """The ``conversation``, ``thread`` and ``speaker`` of each row of any table that has such columns.

    Where a column ``person`` links several speakers, ``speaker`` is the person, and ``unlinked`` the table's own.

    Codes decide which random sign or shift each cluster gets. So they follow from what was said, and never from names
    or from the order of conversations: that is the ``content``, by default the table's counts of words.

    Example:
        >>> rows = pd.DataFrame({"conversation": [1, 1, 2, 3], "speaker": ["Ana", "Ben", "Ben", "Cy"]})
        >>> len(set(People(rows).independence().circle))
        2
    """

    def __init__(self, rows: pd.DataFrame, content: Iterable[np.ndarray] | None = None) -> None:
        conversation, unlinked = Coded.of(rows["conversation"]), Coded.of(rows["speaker"])
        participant = combine(conversation.codes, unlinked.codes)
        speaker = _persons(rows, participant) or unlinked
        if content is None:
            content = rows.filter(like="words").select_dtypes("number").sort_index(axis=1).to_numpy(float).T

        # A row's checksum covers, in turn, itself, its speaker's part, its conversation, and all its speaker's talk.
        self.checksums = np.zeros(len(rows), dtype=np.uint64)
        for values in content:
            self.checksums = hash_array(self.checksums + hash_array(values))
        for group in (participant, conversation.codes, speaker.codes):
            self.checksums = hash_array(self.checksums + hash_array(_sums(self.checksums, group))[group])

        self.conversation, self.speaker = conversation.ranked_by(self.checksums), speaker.ranked_by(self.checksums)
        self.unlinked = self.speaker if speaker is unlinked else unlinked.ranked_by(self.checksums)
        self.thread = Coded.of(rows["thread"]).ranked_by(self.checksums) if "thread" in rows else self.conversation

    def independence(self, rows: np.ndarray | slice = slice(None), partners: np.ndarray | None = None) -> Independence:
        """Who is independent among these ``rows``. ``partners`` has, for each, a row of the person whom it answers."""
        partner = None if partners is None else self.speaker.codes[partners]
        return Independence.of(self.thread.codes[rows], self.speaker.codes[rows], partner)


def _persons(rows: pd.DataFrame, participant: np.ndarray) -> Coded | None:
    """A column ``person`` that changes while a speaker talks is about something else, such as grammatical person."""
    if "person" not in rows:
        return None
    if rows["person"].isna().any():
        raise PeopleInDoubt
    person = Coded.of(rows["person"])
    return person if combine(participant, person.codes).max(initial=0) == participant.max(initial=0) else None


def _sums(checksums: np.ndarray, group: np.ndarray) -> np.ndarray:
    sums = np.zeros(group.max(initial=-1) + 1, dtype=np.uint64)
    np.add.at(sums, group, checksums)
    return sums
