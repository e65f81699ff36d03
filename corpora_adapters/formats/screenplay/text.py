"""The rows of a script in plain text."""

import re
from collections import Counter

from corpora_adapters.formats.screenplay.lines import Cell, Row

_CELL = re.compile(r"\S+(?: \S+)*")
_UNSEEN = {0xA0: " ", 0x200B: None, 0xFEFF: None, 0x1A: None}


def text_rows(lines: list[str]) -> list[Row]:
    """The lines that are not empty. Form feeds, if there are any, give the pages.

    In a file with an empty line after every line, those do not count as space.
    """
    page = 1 if any("\f" in line for line in lines) else None
    rows, space = [], 1
    for number, line in enumerate(lines, 1):
        for turns, part in enumerate(line.translate(_UNSEEN).split("\f")):
            page = page + 1 if page and turns else page
            if "\t" in part:  # A tab parts cells even where it is one column wide.
                part = re.sub(r"(?<=\S)\t", " \t", part).expandtabs()
            if cells := [Cell(*cell.span(), cell[0]) for cell in _CELL.finditer(part)]:
                rows.append(Row(page, number, cells, space))
                space = -1
        space += 1
    spaces = Counter(row.space for row in rows)
    if spaces[0] < 0.05 * len(rows):
        return [row._replace(space=row.space - 1) if row.space else row for row in rows]
    return rows
