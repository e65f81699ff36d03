"""The line classifier for PDF and plain text: from rows with their places to lines with their roles."""

import re
from itertools import pairwise

from corpora_adapters.errors import Note
from corpora_adapters.formats.screenplay.cues import parse_cue
from corpora_adapters.formats.screenplay.dual import dual_dialogue
from corpora_adapters.formats.screenplay.furniture import find_furniture, without_stars
from corpora_adapters.formats.screenplay.headings import is_heading, is_numbered_heading, is_transition
from corpora_adapters.formats.screenplay.lines import Line, Role, Row
from corpora_adapters.formats.screenplay.margins import Margins
from corpora_adapters.formats.screenplay.run_in import RunInLayout
from corpora_adapters.formats.screenplay.stacked import mark_stacked

_CAST = re.compile(r"(?:(?:main |list of )?characters|cast(?: list| of characters)?|dramatis personae):?", re.I)
_CREDIT = re.compile(
    r"^(?i:(?:an? )?(?:original )?(?:written|directed|screenplay|story|produced|created)[\w &]{0,25} by\b|by$)"
    r"|^[Bb]y [A-Z][\w.]+ [A-Z]\w+$|^(?:Title|Authors?|Draft date):|©"
)


def classify(rows: list[Row], notes: list[Note]) -> list[Line]:
    """Give every row a role. A row that holds a cue and a speech, or two speeches, gives a line for each.

    Both layouts are learnt from the whole document. One that accounts for few of its speeches is not used.
    """
    lines = _lines([without_stars(row) for row in rows])
    body = [line for line in lines if line.role is not Role.FURNITURE]
    _mark_second_heading_lines(body)
    stacked, run_in = Margins(body), RunInLayout(body)
    if stacked.speeches >= 0.1 * run_in.speeches:
        mark_stacked(body, stacked)
    # Beside stacked cues, a word and a colon is mostly a label in the action, unless it names a character.
    by_characters = sum(times for key, times in run_in.names.items() if stacked.names[key] > 1)
    used = run_in.speeches > stacked.speeches or by_characters > 0.2 * stacked.speeches
    cues = run_in.mark() if used else {}
    if not used and stacked.speeches and not stacked.spaced and not stacked.inset:
        message = (
            "no margin or empty line parts speech from action, so some action may be kept as speech. "
            "Read the PDF itself if you have it, and check the lines with `script_lines`."
        )
        notes.append(Note("script with no layout", message))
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
            Line(row.page, row.number, text, role, left, right, spaced, turned, row.bold, row.italic, row.cells)
        )
        at, turned = at + 1, False
    return lines


def _mark_second_heading_lines(body: list[Line]) -> None:
    """A bold heading goes on while lines are bold. Where each scene has a page, a bold title is one."""
    headings = [line for line in body if line.role is Role.HEADING]
    own_pages = sum(line.turned and line.bold for line in headings) > 0.5 * len(headings)
    for (before, line), after in zip(pairwise(body), body[2:], strict=False):
        if line.role is None and line.bold:
            goes_on = before.role is Role.HEADING and before.bold and not line.turned
            if (goes_on and (not line.spaced or line.left > 45)) or (own_pages and line.turned and after.spaced):
                line.role = Role.HEADING
                line.goes_on = goes_on


def _mark_front_matter(lines: list[Line]) -> None:
    """A title page or a list of characters comes before the first scene, and holds no speech."""
    first = next((at for at, line in enumerate(lines) if line.role is Role.HEADING), None)
    front = lines[:first]
    cast = next((at for at, line in enumerate(front[:80]) if _CAST.fullmatch(line.text)), None)
    if first is not None and cast is not None and first - cast < 150:
        title = front
    else:
        title = [line for line in front[:40] if line.page == lines[0].page]
        credits = [at for at, line in enumerate(title) if len(line.text) < 70 and _CREDIT.search(line.text)]
        whole_page = len(title) < len(lines) and lines[len(title)].page != lines[0].page
        cues = [parse_cue(line.text) for line in title if line.role is Role.CUE]
        later = {parse_cue(line.text).key for line in lines[len(title) :] if line.role is Role.CUE}
        talk = any(cue.extensions for cue in cues) or len({cue.key for cue in cues}) < len(cues)
        if talk or not whole_page or not (credits or (first and later.isdisjoint(cue.key for cue in cues))):
            end = max((at for at in credits if at < 8), default=-1) + 1
            while 0 < end < len(title) and not title[end].spaced and title[end].role is Role.DIALOGUE:
                end += 1
            title = title[:end]
    for line in title:
        line.role = Role.FURNITURE if line.role is Role.FURNITURE else Role.OTHER
