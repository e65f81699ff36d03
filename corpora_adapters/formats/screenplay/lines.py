"""A script's lines with their places and roles: what every format is reduced to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from corpora_adapters.errors import Note


class Role(StrEnum):
    """What a line of a script is. Only ``DIALOGUE`` is spoken."""

    HEADING = "heading"
    ACTION = "action"
    CUE = "cue"
    DIALOGUE = "dialogue"
    PARENTHETICAL = "parenthetical"
    TRANSLATION = "translation"
    TRANSITION = "transition"
    FURNITURE = "furniture"  # page numbers, running heads, (MORE)
    OTHER = "other"  # a title page, notes, outlines


class Cell(NamedTuple):
    """Words with no wide gap between them. Places are in characters of 1/10 inch from the left edge."""

    left: float
    right: float
    text: str


class Row(NamedTuple):
    """The text at one height of a page, or one line of a text file.

    ``space`` is the number of empty lines above. ``top`` is the distance down a PDF's page, in points.
    """

    page: int | None
    number: int
    cells: list[Cell]
    space: float
    top: float | None = None
    bold: bool = False
    italic: bool = False

    @property
    def text(self) -> str:
        return " ".join([cell.text for cell in self.cells])


@dataclass(slots=True)
class Line:
    """A row, or the part of one that has a single role.

    ``spaced`` says that an empty line is above it, and ``turned`` that a page ended since the line before.
    ``spoken`` is what is kept of a line of dialogue. ``dual`` marks the columns of dual dialogue.
    ``goes_on`` marks the second line of a heading or a cue.
    """

    page: int | None
    number: int
    text: str
    role: Role | None = None
    left: float = 0
    right: float = 0
    spaced: bool = False
    turned: bool = False
    bold: bool = False
    italic: bool = False
    cells: Sequence[Cell] = ()
    dual: bool = False
    goes_on: bool = False
    spoken: str = ""

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def ends_sentence(self) -> bool:
        return self.text.rstrip("\"'”’ ").endswith((".", "!", "?", "…", "।", ")", "]", "--"))

    def note(self, topic: str, message: str, times: int = 1) -> Note:
        """A note about this line, which names its page if it has one."""
        if self.page:
            return Note(topic, f"page {self.page}, line {self.number}: {message}", None, times)
        return Note(topic, message, self.number, times)

    def wraps_to(self, following: "Line", width: float) -> bool:
        """Whether the following line's first word would not have fitted on this one, in a column so wide."""
        word = len(following.text.partition(" ")[0]) + 1
        return self.width * (1 + word / max(len(self.text), 1)) > width


def commonest(places: Iterable[float], default: float = 0) -> float:
    """The place, to half a character, that most lines have."""
    counts = Counter(round(place * 2) / 2 for place in places)
    return counts.most_common(1)[0][0] if counts else default


def quantile(widths: Iterable[float], share: float) -> float:
    """The width that this share of the lines stay within; 0 for no lines."""
    ordered = sorted(widths)
    return ordered[int(share * len(ordered))] if ordered else 0
