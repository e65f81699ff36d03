"""What belongs to the page and not to the script: page numbers, running heads, (MORE), revision stars."""

import re
from collections import Counter, defaultdict

from corpora_adapters.formats.screenplay.cues import parse_cue
from corpora_adapters.formats.screenplay.headings import is_heading, is_transition
from corpora_adapters.formats.screenplay.lines import Row

_CARRIED_OVER = re.compile(
    r"\( ?(?i:more|continued|cont['’]?d\.?) ?\)(?: \d{1,4}\.?)?|-? ?MORE ?-"
    r"|(?:\S{1,8} ){0,2}\(?CONTINUED\)?:?(?: ?\(\d{1,3}\))?(?: \S{0,3}\d\S{0,4}){0,2}"
)
_PAGE_NUMBER = re.compile(r"(?:page |pg\.? ?|p\. ?|[-–(] ?)?\d{1,3}[a-z]?(?: ?(?:of|/) ?\d{1,3})? ?[-–.)]?", re.I)
_REVISION = re.compile(r"\b(?:rev|revs|revised|revisions?|draft)\b.{0,30}\d", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")


def without_stars(row: Row) -> Row:
    """The row without the asterisk that marks a revised line in the right margin."""
    *cells, last = row.cells
    if cells and not last.text.strip("*"):
        return row._replace(cells=cells)
    if last.text.endswith(" *") and last.text.count("*") == 1:
        return row._replace(cells=[*cells, last._replace(text=last.text[:-2], right=last.right - 2)])
    return row


def find_furniture(rows: list[Row]) -> set[int]:
    """The positions of the rows that come with a page break."""
    texts = [row.text for row in rows]
    found = {at for at, text in enumerate(texts) if len(text) < 50 and _CARRIED_OVER.fullmatch(text)}
    starts = [at for at in range(len(rows)) if at == 0 or rows[at].page != rows[at - 1].page]
    outermost = {at + step for at in [*starts, len(rows)] for step in (-1, 0)}
    edges = {at + step for at in [*starts, len(rows)] for step in (-3, -2, -1, 0, 1, 2)}
    numbers = {at for at in range(len(rows)) if _is_page_number(rows, texts, at, at in outermost, at in edges)}
    found |= numbers
    if rows and rows[0].top is None:
        edges |= {at + step for at in found for step in (-2, -1, 1, 2)}
    candidates = [
        at
        for at in sorted(edges - found)
        if 0 <= at < len(rows) and not is_heading(texts[at]) and not is_transition(texts[at])
    ]
    openings = Counter(_opening(rows[at]) for at in range(len(rows)) if at not in edges)
    candidates = [at for at in candidates if not _in_speech(rows, at, openings)]
    found |= _running_heads(rows, texts, candidates, found, max(len(starts), len(numbers)))
    found |= {
        at for at in candidates if len(texts[at]) < 90 and _REVISION.search(texts[at]) and _apart(rows, at, found)
    }
    return found


def _is_page_number(rows: list[Row], texts: list[str], at: int, outermost: bool, near_edge: bool) -> bool:
    """A number alone, unless it is a character's whole speech; or one at the far right of a running head."""
    row = rows[at]
    last = row.cells[-1]
    if len(last.text) > 20 or not _PAGE_NUMBER.fullmatch(last.text) or not (near_edge or row.top is None):
        return False
    if len(row.cells) > 1:
        far = last.left > 55 and last.left - row.cells[-2].right > 3 and last.text != row.cells[0].text
        return far and (outermost or last.text.endswith(".")) and not is_heading(texts[at])
    if last.left > 50 or last.text[0].isalpha():
        return True
    before = parse_cue(texts[at - 1]) if at and rows[at - 1].page == row.page else None
    if before and row.space < 1.5 and ((before.plausible and before.capitals) or row.space < 0.3):
        return outermost and row.top is None and not before.capitals
    return outermost or row.top is not None or row.space > 0.3


def _opening(row: Row) -> str | None:
    """What would be the name, if the row were a name and a speech."""
    name, colon, _ = row.cells[0].text.partition(": ")
    return name if colon or len(row.cells) > 1 else None


def _in_speech(rows: list[Row], at: int, openings: Counter[str | None]) -> bool:
    """Whether the row is a cue or stands under one. A script may well repeat those at the edges of pages."""
    if (name := _opening(rows[at])) and openings[name] > 2:
        return True
    for top in range(at, max(at - 6, -1), -1):
        cue, under = parse_cue(rows[top].text), rows[top + 1 : top + 2]
        if cue.plausible and cue.capitals and under and under[0].space <= 0.3 and under[0].page == rows[top].page:
            indent = rows[top].cells[0].left - under[0].cells[0].left
            return 1 < indent < 20 and not _PAGE_NUMBER.fullmatch(under[0].text)
        if rows[top].space > 0.3 or rows[top].page != rows[top - 1].page:
            break
    return False


def _apart(rows: list[Row], at: int, found: set[int]) -> bool:
    """Whether no line of the script touches this row."""
    return all(
        not 0 <= other < len(rows)
        or other in found
        or rows[other].page != rows[at].page
        or rows[max(at, other)].space > 0.3
        for other in (at - 1, at + 1)
    )


def _running_heads(rows: list[Row], texts: list[str], candidates: list[int], found: set[int], pages: int) -> set[int]:
    """Text that recurs at page breaks, but for its figures, and hardly anywhere else."""
    places = defaultdict(list)
    for at in candidates:
        places[_DIGITS.sub("#", texts[at])].append(at)
    least = max(2 if pages <= 3 else 3, min(0.3 * pages, 8))
    recurring = {text: where for text, where in places.items() if len(where) >= least}
    everywhere = Counter(_DIGITS.sub("#", text) for text in texts) if recurring else Counter()
    heads = {text: where for text, where in recurring.items() if len(where) >= 0.85 * everywhere[text]}
    together = found.union(*heads.values())
    return {
        at
        for text, where in heads.items()
        if (len(where) >= max(0.8 * pages, 4) and not parse_cue(text).continued)
        or sum(_apart(rows, at, together) for at in where) >= 0.7 * len(where)
        for at in where
    }
