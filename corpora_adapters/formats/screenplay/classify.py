"""The line classifier for PDF and plain text: from rows with their places to lines with their roles."""

from itertools import pairwise

from corpora_adapters.formats.screenplay.cues import parse_cue
from corpora_adapters.formats.screenplay.dual import dual_dialogue
from corpora_adapters.formats.screenplay.furniture import find_furniture, without_stars
from corpora_adapters.formats.screenplay.headings import is_heading, is_numbered_heading, is_transition
from corpora_adapters.formats.screenplay.lines import Line, Role, Row
from corpora_adapters.formats.screenplay.run_in import RunInLayout
from corpora_adapters.formats.screenplay.stacked import StackedLayout

__all__ = ["classify"]


def classify(rows: list[Row]) -> list[Line]:
    """Give every row a role. A row that holds a cue and a speech, or two speeches, gives a line for each.

    Both layouts are learnt from the whole document. One that accounts for few of its speeches is not used.
    """
    lines = _lines([without_stars(row) for row in rows])
    body = [line for line in lines if line.role is not Role.FURNITURE]
    _mark_second_heading_lines(body)
    stacked, run_in = StackedLayout(body), RunInLayout(body)
    if stacked.speeches >= 0.1 * run_in.speeches:
        stacked.mark()
    cues = run_in.mark() if run_in.speeches > 0.2 * stacked.speeches else {}
    lines = [part for line in lines for part in (cues.get(id(line)), line) if part]
    for line in lines:
        line.role = line.role or Role.ACTION
    _mark_front_matter(lines)
    return lines


def _lines(rows: list[Row]) -> list[Line]:
    """The lines, with the roles that wording alone decides."""
    furniture = find_furniture(rows)
    lines: list[Line] = []
    at, page, turned = 0, rows[0].page if rows else None, False
    while at < len(rows):
        row, text = rows[at], rows[at].text
        if at in furniture or not text.strip("*"):
            lines.append(Line(row.page, row.number, text, Role.FURNITURE))
            turned |= at in furniture
            at += 1
            continue
        turned, page = turned or row.page != page, row.page
        if dual := dual_dialogue(rows, at):
            lines += dual[0]
            at, turned = dual[1], False
            continue
        heading = is_heading(text) or is_numbered_heading(row)
        role = Role.HEADING if heading else Role.TRANSITION if is_transition(text) else None
        left, right, spaced = row.cells[0].left, row.cells[-1].right, row.space > 0.3
        lines.append(
            Line(
                row.page, row.number, text, role, left, right, spaced, turned, row.bold, row.italic, row.cells
            )
        )
        at, turned = at + 1, False
    return lines


def _mark_second_heading_lines(body: list[Line]) -> None:
    """A bold heading goes on while the lines are bold. Where each scene has its own page, a bold title is one."""
    headings = [line for line in body if line.role is Role.HEADING]
    own_pages = sum(line.turned and line.bold for line in headings) > 0.5 * len(headings)
    for (before, line), after in zip(pairwise(body), body[2:], strict=False):
        if line.role is None and line.bold:
            goes_on = before.role is Role.HEADING and before.bold and not line.turned
            if (goes_on and (not line.spaced or line.left > 45)) or (
                own_pages and line.turned and after.spaced
            ):
                line.role = Role.HEADING
                line.goes_on = goes_on


def _mark_front_matter(lines: list[Line]) -> None:
    """Title pages and lists of characters come before the first scene, and hold no speech."""
    first = next((at for at, line in enumerate(lines) if line.role is Role.HEADING), 0)
    later = {parse_cue(line.text).key for line in lines[first:] if line.role is Role.CUE}
    cues = [parse_cue(line.text) for line in lines[:first] if line.role is Role.CUE]
    if any(cue.extensions for cue in cues) or len({cue.key for cue in cues}) < len(cues):
        return
    if not any(cue.key in later for cue in cues):
        for line in lines[:first]:
            if line.page != lines[first].page and line.page == 1 and line.role is not Role.FURNITURE:
                line.role = Role.OTHER
