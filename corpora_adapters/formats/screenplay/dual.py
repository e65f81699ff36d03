"""Dual dialogue: two speeches side by side, put one after the other."""

from corpora_adapters.formats.screenplay.cues import parse_cue
from corpora_adapters.formats.screenplay.lines import Cell, Line, Role, Row


def dual_dialogue(rows: list[Row], at: int) -> tuple[list[Line], int] | None:
    """If two cues share row ``at``, the lines of their speeches and the position after them."""
    head = rows[at]
    if len(head.cells) != 2 or at + 1 == len(rows) or not all(map(_is_cue, head.cells)):
        return None
    first, second = head.cells
    under = rows[at + 1]
    if second.left - first.right < 5 or under.space > 0.3 or len(under.cells) < 2:
        return None
    if under.cells[0].left > first.left + 2 or (_is_cue(under.cells[0]) and under.cells[0].left == first.left):
        return None
    # The second column begins after the widest gap.
    gaps = zip(under.cells, under.cells[1:], strict=False)
    divide = min(second.left, max(gaps, key=lambda pair: pair[1].left - pair[0].right)[1].left) - 6
    margin = min(first.left, under.cells[0].left) - 8
    columns = [[Line(head.page, head.number, cell.text, Role.CUE, dual=True)] for cell in head.cells]
    end = at + 1
    while end < len(rows) and rows[end].space <= 0.3 and rows[end].page == head.page:
        row = rows[end]
        if row.cells[0].left < margin or (len(row.cells) == 2 and all(map(_is_cue, row.cells))):
            break
        for second_column, column in enumerate(columns):
            if texts := [cell.text for cell in row.cells if (cell.left >= divide) == second_column]:
                column.append(Line(row.page, row.number, " ".join(texts), Role.DIALOGUE, dual=True))
        end += 1
    return columns[0] + columns[1], end


def _is_cue(cell: Cell) -> bool:
    cue = parse_cue(cell.text)
    return cue.plausible and cue.capitals and cell.text[0] != "(" and not cell.text.endswith((":", "."))
