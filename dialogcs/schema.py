"""How a table is declared. Anonymising and the manual's lists of columns all read these declarations."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import pandas as pd


Type = Literal["string", "integer", "number", "boolean", "any"]

Holds = Literal["figure", "speaker", "conversation", "utterance", "file", "attribute", "speech"]
"""What a column can give away. A ``figure`` is a number or a word of ours, and gives away nothing. The next four
name someone or something, ``attribute`` is a value from the user's description of them, and ``speech`` quotes."""

Merge = Literal["first", "sum", "any", "min", "max", "join"]
"""What becomes of a column when several rows become one, as utterances become a turn."""


@dataclass(frozen=True)
class Column:
    """One column. A ``name`` such as ``words_<language>`` stands for a column for each language.

    ``holds`` has no default: a column that names or quotes someone must say so, or anonymous results would leak it.
    """

    name: str
    type: Type
    meaning: str
    holds: Holds
    merge: Merge = "first"

    def matches(self, name: str) -> bool:
        """Whether a table's column of this name is the one declared here."""
        return re.fullmatch(self.name.replace("<language>", "[a-z]{3}"), name) is not None


@dataclass(frozen=True)
class Schema:
    """One table: the ``name`` of its file, what a ``row`` of it is, and its ``columns``."""

    name: str
    row: str
    columns: tuple[Column, ...]

    def column(self, name: str) -> Column | None:
        """The declaration of a column, or ``None`` for one of the user's own."""
        return next((column for column in self.columns if column.matches(name)), None)

    def arranged(self, table: "pd.DataFrame") -> "pd.DataFrame":
        """The declared columns that the table has, in their order."""
        return table[[name for column in self.columns for name in table if column.matches(str(name))]]
