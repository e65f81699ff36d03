"""An utterance's gloss, laid out under its words."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

__all__ = ["Cell", "interlinear"]

ROW_WIDTH = 60
"""The most characters in a row. A longer utterance goes on in another."""
_GUTTER = 2


class Cell(NamedTuple):
    """The tokens from ``first`` up to ``stop`` over one ``gloss``, in a column of ``width`` characters.

    A cell with no tokens has the remark before ``first``, such as ``[laugh]``. The page's scripts take these fields by
    their order.
    """

    first: int
    stop: int
    gloss: str
    width: int
    word_width: int
    gloss_width: int


@lru_cache(maxsize=2**16)
def _width(text: str) -> int:
    """The columns that text takes in a fixed-width font."""
    letters = (letter for letter in text if unicodedata.category(letter) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)


def _starts(words: list[str], gaps: list[str], glosses: int) -> list[int] | None:
    """The tokens at which the glossed units start, by the first way of counting that gives a unit to each gloss."""
    spaced = [at for at, gap in enumerate(gaps) if gap or at == 0]
    lettered = [at for at, word in enumerate(words) if any(map(str.isalnum, word))]
    opening = set(spaced).difference(lettered)
    # Punctuation that opens a word, as ¿ does, stays with it.
    worded = [at - 1 if at - 1 in opening and not gaps[at] else at for at in lettered]
    for starts in (worded, spaced, list(range(len(words)))):
        if len(starts) == glosses:
            return [0, *starts[1:]]
    return None


def interlinear(words: list[str], gaps: list[str], ending: str, gloss: str) -> list[list[Cell]]:
    """Rows of cells, which count tokens from the utterance's first; none if the gloss does not match word for word."""
    glosses = gloss.split()
    starts = _starts(words, gaps, len(glosses)) if glosses else None
    if starts is None:
        return []
    cells = []
    for first, stop, item in zip(starts, [*starts[1:], len(words)], glosses, strict=True):
        if remark := gaps[first].strip():
            cells.append(_cell(first, first, remark, ""))
        text = words[first] + "".join([gaps[at] + words[at] for at in range(first + 1, stop)])
        cells.append(_cell(first, stop, text + ending if stop == len(words) else text, item))
    return _in_rows(cells)


def _cell(first: int, stop: int, text: str, gloss: str) -> Cell:
    widths = _width(text), _width(gloss)
    return Cell(first, stop, gloss, max(widths) + _GUTTER, *widths)


def _in_rows(cells: list[Cell]) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    room = 0
    for cell in cells:
        if cell.width > room:
            rows.append([])
            room = ROW_WIDTH
        rows[-1].append(cell)
        room -= cell.width
    return rows
