"""Tables with an utterance or a word a row: CSV, TSV, workbooks, JSON, JSON Lines, Parquet and DataFrames."""

import re
from pathlib import Path

from corpora_adapters.building.assembly import assemble
from corpora_adapters.building.document import Document
from corpora_adapters.building.tabulation import completed
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.parquet import opened
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.table import bundle
from corpora_adapters.formats.table.bundle import without_companions
from corpora_adapters.formats.table.grid import Grid
from corpora_adapters.formats.table.loading import JSON_SUFFIXES, holds_speech, one_sheet, source_sheets
from corpora_adapters.formats.table.names import candidates, known_keys
from corpora_adapters.formats.table.utterances import table_document
from corpora_adapters.options import ReadOptions
from corpora_adapters.sheets.delimited import find_header
from corpora_adapters.sheets.headers import header_key
from corpora_adapters.sheets.workbooks import WORKBOOK_SUFFIXES
from corpora_adapters.speakers.rows import speaker_sheet
from corpora_adapters.speakers.table import apply_speaker_table
from corpora_adapters.transcripts import Transcripts

__all__ = ["is_more_than_tagged_words", "read", "recognises", "without_companions"]


def recognises(source: Source, options: ReadOptions) -> bool:
    """Whether the file is a table with a column of speech, and not a README or a table about speakers."""
    if source.suffix == ".parquet":
        with opened(source) as file:
            headers = [file.schema_arrow.names]
    elif source.suffix in JSON_SUFFIXES:
        headers = [re.findall(r'"([^"\n]{1,60})"\s*:', source.head(options.encoding))]
    elif source.suffix in WORKBOOK_SUFFIXES:
        headers = [sheet.table.column_names for sheet in source_sheets(source, options)]
    else:
        header = find_header(source.head(options.encoding).split("\n"), known_keys(options))
        prose = source.suffix == ".txt" and header and (header.score < 2 or ":" in header.cells[0])
        headers = [header.cells] if header and not prose else []
    return any(holds_speech(names, options) and not _is_about_speakers(names) for names in headers)


def is_more_than_tagged_words(source: Source, options: ReadOptions) -> bool:
    """Whether a text file's header names speakers, conversations or whole texts, which a list of words lacks."""
    lines = source.head(options.encoding).split("\n")
    header = find_header(lines, known_keys(options))
    if header is None or header.score < 2 or not holds_speech(header.cells, options):
        return False
    plural = {"tokens", "words", "text"} & set(map(header_key, header.cells))
    rows = [line.split(header.separator) for line in lines[header.position + 1 :][:50]]
    spaced = sum(all(" " in cell.strip() for cell in row[-2:]) for row in rows)
    named = candidates("speaker", header.cells) or candidates("conversation", header.cells) or options.columns
    texts = {header_key(name) for name in candidates("text", header.cells)} - {"text"}
    return bool(named or (plural and spaced) or (texts and not candidates("tokens", header.cells)))


def _is_about_speakers(names: list[str]) -> bool:
    """Such a table may have a ``comment`` column, or a ``transcript`` column that names a file."""
    keys = {name.strip().lower() for name in [*candidates("text", names), *candidates("tokens", names)]}
    personal = {"age", "sex", "gender", "person", "rename"} & {name.strip().lower() for name in names}
    return bool(personal and keys and keys <= {"comment", "transcript", "words"})


def read(source: Source, options: ReadOptions) -> Document | Transcripts:
    """The table. A workbook's own ``speakers`` sheet is applied to it, which gives finished transcripts."""
    sheets = source_sheets(source, options)
    if tables := bundle.tables_of(source, sheets, options):
        return bundle.bundle_document(tables, source, options)
    about = speaker_sheet(source, None if sheets[0].name and options.sheet else [sheet.name for sheet in sheets])
    others = [sheet for sheet in sheets if sheet.name != about]
    if not any(holds_speech(sheet.table.column_names, options) for sheet in others):
        about, others = None, sheets
    sheet = one_sheet(others, source, options)
    document = table_document(Grid(sheet.table, sheet.lines, source, options, sheet.notes))
    told = options.speakers
    if about is None or (isinstance(told, str | Path) and Source.of(told).path.samefile(source.path)):
        return document
    transcripts = assemble([(str(source), completed(str(source), document, options))])
    try:
        return apply_speaker_table(transcripts, source)
    except InputError as error:
        document.notes.append(Note("ignored sheet", f"the sheet {about!r} was not read: {error.message}", error.line))
        return document
