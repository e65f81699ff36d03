"""The cells of a table, from whichever kind of file holds it."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from corpora_adapters.building.accounting import count_words
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.parquet import read_parquet
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.table.grid import as_text, is_list, strings
from corpora_adapters.formats.table.json_text import LINE, json_values
from corpora_adapters.formats.table.names import SPOKEN, candidates, known_keys, naming
from corpora_adapters.formats.table.prose import WORDS
from corpora_adapters.formats.table.records import arrow_column, lay_out, top_records
from corpora_adapters.options import ReadOptions
from corpora_adapters.sheets.headers import column_names, header_key, header_score
from corpora_adapters.sheets.loading import Sheet, read_sheets
from corpora_adapters.sheets.workbooks import WORKBOOK_SUFFIXES

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


def source_sheets(source: Source, options: ReadOptions) -> list[Sheet]:
    """The table in a file or a DataFrame, or in each sheet of a workbook."""
    keys = known_keys(options)
    if source.frame is not None:
        return [_flat(_as_arrow(source.frame), source, options)]
    if source.suffix == ".parquet":
        return [_flat(read_parquet(source, dictionaries=True), source, options)]
    if source.suffix in JSON_SUFFIXES:
        return [lay_out(top_records(json_values(source, options.encoding), options), source, options)]
    if source.suffix in WORKBOOK_SUFFIXES:
        return read_sheets(source, keys, sheet=options.sheet)
    return read_sheets(source, keys, options.encoding, prose=SPOKEN | {header_key(options.columns.get("text"))})


def _as_arrow(frame: pd.DataFrame) -> pa.Table:
    """A DataFrame's cells. An index with a name is a column."""
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame
    columns = [arrow_column(column) for _, column in frame.items()]
    return pa.table(columns, column_names(list(map(str, frame.columns))))


def _flat(table: pa.Table, source: Source, options: ReadOptions) -> Sheet:
    """With a row for each utterance, where a row was a whole dialogue, and without what cannot be text."""
    while any(pa.types.is_struct(column.type) for column in table.columns):
        table = table.flatten()
    table = table.rename_columns(column_names([name.removeprefix("meta.") for name in table.column_names]))
    table = table.drop_columns([name for name in table.column_names if name.startswith("__index_level_")])
    unusable = [name for name in table.column_names if not _usable(table[name].type)]
    notes = [Note("column left out", f"{name!r} holds no text.") for name in unusable]
    table = table.drop_columns(unusable)
    lists = [name for name in table.column_names if is_list(table[name])]
    speakers = [options.columns.get("speaker"), *candidates("speaker", table.column_names)[:1]]
    spoken = [*candidates("text", lists), *candidates("tokens", lists)]
    has_records = any(pa.types.is_struct(table[name].type.value_type) for name in spoken)
    if not has_records and not any(name in speakers for name in lists):
        return Sheet(table, np.arange(1, len(table) + 1), notes=notes)
    sheet = lay_out([record | {LINE: line} for line, record in enumerate(table.to_pylist(), 1)], source, options)
    return Sheet(sheet.table, sheet.lines, notes=notes)


def _usable(kind: pa.DataType) -> bool:
    if pa.types.is_struct(kind) or pa.types.is_map(kind):
        return True
    if hasattr(kind, "value_type"):
        return _usable(kind.value_type)
    return not isinstance(kind, pa.BaseExtensionType) and "binary" not in str(kind)


def holds_speech(names: list[str], options: ReadOptions) -> bool:
    """Whether a header names a column of text or of words."""
    told = {header_key(name) for role in ("text", "tokens") if (name := options.columns.get(role))}
    return bool(header_score(names, told) if told else candidates("text", names) or candidates("tokens", names))


def _spoken_words(sheet: Sheet, keys: set[str]) -> int:
    """The words in the columns that are named like speech or look like it. A header of unknown names may be a row."""
    names, words = sheet.table.column_names, 0
    for name in names:
        cells = [cell for cell in strings(sheet.table[name]) if cell]
        is_prose = 3 * sum(bool(re.search(WORDS, cell)) for cell in cells) > len(cells)
        if is_prose or candidates("text", [name]) or candidates("tokens", [name]):
            words += count_words(cells if header_score(names, keys) else [name, *cells])
    return words


def one_sheet(sheets: list[Sheet], source: Source, options: ReadOptions) -> Sheet:
    """The sheets that have the same roles as the likeliest, one under another, with a ``sheet`` column."""
    keys = known_keys(options)

    def merit(sheet: Sheet) -> tuple[bool, int, bool]:
        names = sheet.table.column_names
        return holds_speech(names, options), header_score(names, keys), len(sheet.lines) > 0

    best = max(sheets, key=merit)
    needed = [candidates(role, best.table.column_names)[:1] for role in ("speaker", "text", "tokens")]
    wanted = {header_key(name) for names in needed for name in names}
    alike, notes = list[Sheet](), list[Note]()
    for sheet in sheets:
        same_roles = wanted and header_score(sheet.table.column_names, wanted) == len(wanted)
        if sheet is best or (same_roles and len(sheet.lines)):
            alike.append(sheet)
            notes += sheet.notes
        else:
            message = f"the sheet {sheet.name!r} was not read. If it is speech, give it the header of {best.name!r}."
            notes.append(Note("ignored sheet", message, words=_spoken_words(sheet, keys)))
    if len(alike) == 1:
        return Sheet(best.table, best.lines, best.name, notes)
    spellings = {header_key(name): name for name in best.table.column_names}
    tables, owners = [], dict[str, str]()
    for sheet in alike:
        names = column_names(["sheet", *(spellings.get(header_key(name), name) for name in sheet.table.column_names)])
        tables.append(pa.table([pa.repeat(sheet.name, len(sheet.lines)), *sheet.table.columns], names))
        for name in candidates("conversation", names)[:1] if "conversation" not in options.columns else ():
            for id in as_text(tables[-1][name]).unique().to_pylist() if header_key(name) not in SPOKEN else ():
                if id and owners.setdefault(id, sheet.name) != sheet.name:
                    raise InputError(
                        f"the conversation {id!r} is in the sheets {owners[id]!r} and {sheet.name!r}. Choose one "
                        f"with `sheet=`, or if they are different ones give {naming(conversation='sheet+' + name)}.",
                        source,
                    )
    notes.append(Note("several sheets", f"{len(alike)} sheets were read. To read only one, give `sheet=`."))
    table = pa.concat_tables(tables, promote_options="default")
    return Sheet(table, np.concatenate([sheet.lines for sheet in alike]), notes=notes)
