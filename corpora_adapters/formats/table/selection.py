"""Which of a table's rows are speech, and which of those the user wants."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from corpora_adapters.formats.table.grid import Grid, as_text, strings
from corpora_adapters.formats.table.names import naming
from corpora_adapters.sheets.cells import MISSING
from corpora_adapters.sheets.headers import header_key
from corpora_adapters.sheets.workbooks import cell_text
from corpora_adapters.speakers.names import folded


def wanted_rows(grid: Grid) -> Grid:
    """The rows that the option ``rows`` asks for. Letter case and spacing make no difference."""
    for name, wanted in grid.options.rows.items():
        values = [cell_text(one) for one in (wanted if isinstance(wanted, list | tuple | set) else [wanted])]
        codes, found = pd.factorize(strings(grid.table[grid.column(name)]))
        kept = np.isin([folded(value) for value in found], [folded(value) for value in values])[codes]
        asked = " or ".join(map(repr, values))
        if not kept.any():
            raise grid.error(f"no row has {asked} as its {name!r}. There are {', '.join(map(repr, found[:10]))}.")
        grid.leave_out("row not asked for", f"a row whose {name!r} is not {asked} was left out.", ~kept)
        grid = grid.take(kept)
    return grid


def without_repeated_headers(grid: Grid) -> Grid:
    """Files that were joined end to end have their header more than once."""
    names = grid.table.column_names[:3]
    again = np.all([np.asarray(pc.equal(as_text(grid.table[name]), name)) for name in names], axis=0) & (len(names) > 1)
    grid.note("repeated header", "a row that repeats the header was left out.", again)
    return grid.take(~again) if again.any() else grid


def spoken_rows(grid: Grid) -> Grid:
    """Without the rows that are no speech: totals, remarks, and those without a speaker if the user says so."""
    spoken, named = grid.filled("word" if "word" in grid else "text") | grid.filled("tokens"), grid.filled("speaker")
    if grid.options.blank_speaker and "speaker" in grid:
        named &= ~pd.Index(strings(grid["speaker"])).isin(MISSING)
    if not spoken.any():
        column = next(grid.roles[role] for role in ("word", "text", "tokens") if role in grid)
        raise grid.error(f"the column {column!r} is empty. Name the one with the text: {naming(text='NAME')}.")
    if "speaker" in grid and not named.any():
        raise grid.error(
            f"the column {grid.roles['speaker']!r} is empty. Name the speakers', or none: {naming(speaker='')}"
        )
    empty = ~spoken & (~named | ("word" in grid))
    empty[-1] |= not spoken[-1] and header_key(strings(grid.table.column(0)[-1:])[0]) in ("total", "totals", "sum")
    grid.note("empty row", "a row with no speech was left out.", empty)
    nameless = spoken & ~named & ("speaker" in grid)
    if grid.options.blank_speaker == "drop":
        grid.leave_out("no speaker", "a row with no speaker was left out.", nameless)
        empty |= nameless
    elif nameless.any() and (nameless[spoken.argmax()] or not (grid.options.blank_speaker or "word" in grid)):
        raise grid.error(
            f"text without a speaker ({nameless.sum():,} in all). Fill it in, or say what such rows are: "
            '`blank_speaker="previous"`, or `blank_speaker="drop"`.',
            nameless.argmax(),
        )
    if empty.all():
        raise grid.error("no row has both a speaker and text.")
    return grid.take(~empty) if empty.any() else grid
