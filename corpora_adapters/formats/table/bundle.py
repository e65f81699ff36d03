"""The tables of ``Transcripts`` as ``convert`` writes them: sheets of one workbook, or files side by side."""

import numpy as np
import pandas as pd

from corpora_adapters.building.document import Document
from corpora_adapters.building.edits import CHECKSUM
from corpora_adapters.errors import Note
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.table.attributes import extra_columns
from corpora_adapters.formats.table.grid import Grid, optional, strings
from corpora_adapters.formats.table.loading import source_sheets
from corpora_adapters.formats.table.ordering import as_numbers
from corpora_adapters.formats.table.own import edited_tokens, in_written_order, note_missing_words
from corpora_adapters.formats.table.selection import wanted_rows
from corpora_adapters.formats.table.threads import replies, threads
from corpora_adapters.formats.table.words import word_columns, word_order
from corpora_adapters.options import ReadOptions
from corpora_adapters.sheets.loading import Sheet
from corpora_adapters.tables import COLUMNS, run_starts

_NUMBERS = {"utterances": "order", "tokens": "position"}


def _beside(source: Source, table: str) -> Source | None:
    """The file of that table in the source's folder, if it is there and has the table's columns."""
    other = source.sibling(table + source.suffix)
    header = other.head().partition("\n")[0] if other else ""
    return other if all(column in header for column in COLUMNS[table]) else None


def _tables_beside(source: Source) -> dict[str, Source]:
    """The files of the other tables, if the source is an ``utterances.csv`` with its tokens beside it."""
    if source.name not in ("utterances.csv", "utterances.tsv"):
        return {}
    files = {name: file for name in COLUMNS if (file := _beside(source, name))}
    return files if files.pop("utterances", None) and "tokens" in files else {}


def without_companions(sources: list[Source]) -> list[Source]:
    """Less the tables that are read along with an ``utterances.csv`` among them."""
    others = {str(file) for source in sources for file in _tables_beside(source).values()}
    return [source for source in sources if str(source) not in others]


def tables_of(source: Source, sheets: list[Sheet], options: ReadOptions) -> dict[str, Sheet]:
    """The tables by name, if the source is such a workbook or such an ``utterances.csv``; else nothing."""
    found = {sheet.name: sheet for sheet in sheets}
    if files := _tables_beside(source):
        found = {name: source_sheets(file, options)[0] for name, file in files.items()} | {"utterances": sheets[0]}
    found = {name: sheet for name, sheet in found.items() if name in COLUMNS}
    found = {name: sheet for name, sheet in found.items() if set(COLUMNS[name]) <= set(sheet.table.column_names)}
    return found if {"utterances", "tokens"} <= found.keys() else {}


def bundle_document(tables: dict[str, Sheet], source: Source, options: ReadOptions) -> Document:
    """The tables as one document, in the order of their rows. Lines and sources stay those of the original."""
    notes = [note for sheet in tables.values() for note in sheet.notes]
    grids = {}
    for name, sheet in tables.items():
        own = [*COLUMNS[name], *({"line", CHECKSUM, _NUMBERS.get(name, "")} & set(sheet.table.column_names))]
        place = source if sheet.name else _beside(source, name) or source
        grids[name] = Grid(sheet.table, sheet.lines, place, options, notes, dict(zip(own, own, strict=True)), True)
    rows, words = grids["utterances"], grids["tokens"]
    if not len(rows):
        raise rows.error("the table has a header and no rows.")
    for role in ("conversation", "speaker"):
        if not (filled := rows.filled(role)).all():
            raise rows.error(f"the {role} is missing. Fill it in.", filled.argmin())
    rows = in_written_order(wanted_rows(rows))
    utterances = _columns(rows, source)
    utterances.pop("order", None)
    ids, parent = threads(rows, np.zeros(len(rows), dtype=np.int64))
    assert ids is not None and parent is not None
    utterances |= {"reply_to": replies(rows, ids, parent), "text": strings(rows["text"])}
    words = _in_spoken_order(words)
    row = pd.Index(ids).get_indexer(strings(words["utterance"]))
    if not options.rows:  # Those of the rows that were not asked for have been counted.
        words.leave_out("missing utterance", "a token whose utterance is not in the table was left out.", row < 0)
    words = words.take(row >= 0)
    words.roles |= {"word": "text", "tags": "language"}
    tokens = extra_columns(words) | word_columns(words) | {"tag": optional(words["tag"]), "row": row[row >= 0]}
    tokens = edited_tokens(rows, utterances["text"], tokens)
    utterances.pop(CHECKSUM, None)
    if "notes" in grids:
        old = pd.DataFrame({"words": 0} | _columns(grids["notes"], source)).fillna({"times": 1, "words": 0})
        for one in old.itertuples():
            line = None if pd.isna(one.line) else int(one.line)
            notes.append(Note(one.topic, one.message, line, int(one.times), int(one.words)))
    languages = set(pd.unique(tokens["language"]))
    described = {name: _columns(grids[name], source) for name in ("speakers", "conversations") if name in grids}
    return Document(utterances, tokens, described.get("speakers"), described.get("conversations"), notes, languages)


def _in_spoken_order(words: Grid) -> Grid:
    """The first release wrote no ``position``, but most formats give each word's place in the text."""
    numbered = [name for name in ("position", "char_start") if name in words.table.column_names]
    position = as_numbers(words.table[numbered[0]]) if numbered else None
    order = word_order(words, {"utterance": strings(words["utterance"])}, position)
    words = words if order is None else words.take(order)
    if "position" in words and (position := as_numbers(words["position"])) is not None and len(words):
        note_missing_words(words, position, run_starts(strings(words["utterance"])))
    return words


def _columns(grid: Grid, source: Source) -> dict[str, np.ndarray]:
    columns = {role: optional(grid[role]) for role in grid.roles}
    for role in {"start", "end", "line", "times"} & columns.keys():
        if (values := as_numbers(grid[role])) is None or not (np.nan_to_num(np.abs(values), nan=0) < 1e15).all():
            raise grid.error(f"the column {role!r} should hold numbers.")
        columns[role] = values if role in ("start", "end") or np.isnan(values).any() else values.astype(np.int64)
    if "conversation" in columns:
        columns["conversation"] = np.array(list(map(source.qualify, columns["conversation"])), dtype=object)
    return columns | extra_columns(grid)
