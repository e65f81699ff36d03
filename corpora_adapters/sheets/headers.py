"""Column names, however they are spelt, and the row of a sheet that holds them."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import regex

HEADER_ROWS = 50
"""The header is looked for in this many rows, not counting empty ones."""

_UNIT = regex.compile(r"(?<=\S)\s*[(\[][^()\[\]]{0,20}[)\]]\s*$")
_NOT_LETTERS = regex.compile(r"[^\p{L}\p{N}]+")


def header_key(name: object) -> str:
    """What spellings of a name share: ``Speaker ID``, ``speaker_id`` and ``speakerId`` give ``speakerid``.

    Accents go too, and so does a unit in brackets, as in ``Start (s)``.
    """
    text = unicodedata.normalize("NFKD", str(name)[:200]).casefold()
    return _NOT_LETTERS.sub("", _UNIT.sub("", text))


def header_score(cells: Iterable[str], keys: Collection[str]) -> int:
    """How many of the wanted names, given as keys, a row holds."""
    return len({key for cell in cells if cell and (key := header_key(cell)) in keys})


def header_row(rows: Sequence[Sequence[str]], keys: Collection[str]) -> int:
    """Which of a sheet's first rows is the header: the first that holds most of the wanted names.

    One such name alone may be a title, or a word in the data, so then it is the first row that is as full.
    """
    scores = [header_score(row, keys) for row in rows]
    sizes = [sum(bool(cell.strip()) for cell in row) for row in rows]
    best = max(range(len(rows)), key=lambda at: (scores[at], sizes[at] > 1))
    if scores[best] > 1 or sizes[best] < 2:
        return best
    return next(at for at, size in enumerate(sizes) if size >= sizes[best])


def column_names(cells: Sequence[str]) -> list[str]:
    """A header's cells as names that are neither empty nor repeated."""
    uses: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(cells, 1):
        name = base = " ".join(cell.split()) or f"column {number}"
        while uses[name]:
            uses[base] += 1
            name = f"{base} {uses[base]}"
        uses[name] += 1
        names.append(name)
    return names
