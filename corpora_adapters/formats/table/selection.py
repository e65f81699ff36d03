"""Which of a table's rows are speech, and which of those the user wants."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corpora_adapters.building.accounting import left_out, lost_speakers
from corpora_adapters.formats.table.grid import Grid, as_text, strings
from corpora_adapters.formats.table.names import naming
from corpora_adapters.sheets.cells import MISSING
from corpora_adapters.sheets.headers import header_key
from corpora_adapters.sheets.workbooks import cell_text
from corpora_adapters.speakers.names import folded

_TITLE = "\0title"  # No user's column has this name.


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


def without_titles(grid: Grid) -> Grid:
    """Without the rows that have a title or stray words in place of a speaker. Titles begin conversations."""
    spoken = grid.filled("text") | grid.filled("tokens")
    if "speaker" not in grid or "word" in grid or spoken.all() or not spoken.any():
        return grid
    speakers = pd.Series(strings(grid["speaker"])[spoken]).drop_duplicates()
    silent = grid.take(~spoken)
    columns = [name for name in grid.table.column_names if name != grid.roles.get("conversation")]
    cells = pd.DataFrame({name: strings(silent.table[name]) for name in columns}, np.flatnonzero(~spoken))
    label, alone = pd.Series(strings(silent["speaker"]), cells.index), cells.ne("").sum(axis=1) == 1
    titles = label.where(label != "", cells.iloc[:, 0])[alone]
    titles = titles[~_first_word(titles).isin(["", *_first_word(speakers)])]
    label = label[(label != "") & ~label.map(folded).isin(speakers.map(folded))]
    alike = titles.is_unique and _first_word(titles).nunique() == 1
    # The first title stands in the first row, or else above the header.
    if alike and "conversation" not in grid and (titles.index[0] == 0 or titles.iloc[0].endswith("2")):
        label = label.drop(titles.index, errors="ignore")
        if "conversation" not in grid.options.columns:
            named = titles.reindex(range(len(grid))).ffill().fillna(grid.source.label)
            grid.table, grid.roles["conversation"] = grid.table.append_column(_TITLE, pa.array(named)), _TITLE
            message = f"titles such as {titles.iloc[0]!r} begin conversations. If not: {naming(conversation='')}"
            grid.note("conversations split", message)
    else:
        titles = titles[:0]
    longest_name = speakers.str.count(" ").max()
    stray = label[label.str.count(" ") > longest_name + np.where(alone[label.index], 0, 2)]
    if len(stray) and grid.options.blank_speaker != "drop":
        raise grid.error(
            f"{stray.iloc[0][:60]!r} stands in place of a speaker, with no text. Move speech to the column of text, "
            'and titles to a column called conversation. To leave such rows out: `blank_speaker="drop"`.',
            stray.index[0],
        )
    gone = pd.concat([titles, stray])
    grid.notes += left_out("no speaker", "a title or other stray row was left out.", gone, grid.lines[gone.index])
    grid.notes += lost_speakers(label.drop(stray.index), speakers)
    return grid.take(np.delete(np.arange(len(grid)), gone.index)) if len(gone) else grid


def _first_word(labels: "pd.Series[str]") -> "pd.Series[str]":
    return labels.str.extract(r"([^\W\d]+)", expand=False).fillna("").str.casefold()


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
