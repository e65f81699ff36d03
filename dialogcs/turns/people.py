"""Who speaks in each row of a table, and so who is independent of whom."""

import numpy as np
import pandas as pd

from dialogcs.errors import AnalysisError, PeopleInDoubt
from dialogcs.stats.grouping import combine
from dialogcs.stats.independence import Independence

__all__ = ["Coded", "People"]


class Coded:
    """A column as ``codes`` that rank its ``names``, so that no result depends on the order of conversations.

    The codes have 32 bits: ``combine`` them, do not multiply them.
    """

    def __init__(self, column: pd.Series) -> None:
        codes, names = pd.factorize(column)
        if (codes < 0).any():
            raise AnalysisError(f"the column {column.name!r} is missing in row {column.index[codes.argmin()]}.")
        labels = list(map(str, names))
        ranked = np.array(sorted(range(len(labels)), key=labels.__getitem__), dtype=np.int32)
        self.codes: np.ndarray = np.argsort(ranked).astype(np.int32)[codes]
        self.names: np.ndarray = np.asarray(names)[ranked]


class People:
    """The ``conversation``, ``thread`` and ``speaker`` of each row of any table that has such columns.

    A ``person`` is a speaker, unless a column of that name links several. One that changes while a speaker talks is
    about something else, such as grammatical person.

    Example:
        >>> rows = pd.DataFrame({"conversation": [1, 1, 2, 3], "speaker": ["Ana", "Ben", "Ben", "Cy"]})
        >>> People(rows).independence().circle.tolist()
        [0, 0, 0, 1]
    """

    def __init__(self, rows: pd.DataFrame) -> None:
        self.conversation, self.speaker = Coded(rows["conversation"]), Coded(rows["speaker"])
        self.thread = Coded(rows["thread"]) if "thread" in rows else self.conversation
        self.person = self.speaker
        if "person" in rows:
            if rows["person"].isna().any():
                raise PeopleInDoubt
            person, participant = Coded(rows["person"]), combine(self.conversation.codes, self.speaker.codes)
            if combine(participant, person.codes).max(initial=0) == participant.max(initial=0):
                self.person = person

    def independence(self, rows: np.ndarray | slice = slice(None), partners: np.ndarray | None = None) -> Independence:
        """Who is independent among these ``rows``. ``partners`` has, for each, a row of the person whom it answers."""
        partner = None if partners is None else self.person.codes[partners]
        return Independence.of(self.thread.codes[rows], self.person.codes[rows], partner)
