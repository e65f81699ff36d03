"""Word documents: a transcript in paragraphs, or in a table. A paragraph or a table's row counts as a line."""

import re
from collections.abc import Sequence
from statistics import mode

import numpy as np
import pyarrow as pa

from corpora_adapters.building.accounting import left_out
from corpora_adapters.building.document import Document
from corpora_adapters.errors import Note, argument
from corpora_adapters.files.sources import Source
from corpora_adapters.formats import otter, plain
from corpora_adapters.formats.plain.labels import CLOCK
from corpora_adapters.formats.table.grid import Grid
from corpora_adapters.formats.table.loading import holds_speech
from corpora_adapters.formats.table.names import known_keys
from corpora_adapters.formats.table.utterances import table_document
from corpora_adapters.formats.word.text import Block, WordText, as_text
from corpora_adapters.options import ReadOptions
from corpora_adapters.sheets.headers import column_names, header_score

__all__ = ["read", "recognises"]

_TAG = re.compile(r"</?[ibu]>")
_NUMBER_OR_TIME = re.compile(rf"\d{{1,6}}[.)]?|[\[(]?(?P<clock>{CLOCK})[\])]?(?:\s*[-–]+>?\s*{CLOCK})?")


def recognises(source: Source, options: ReadOptions) -> bool:
    """Whether it is a transcript, and not a consent form or field notes."""
    blocks = WordText(source, ()).blocks[:400]
    lines = _lines(blocks, [])
    return _header(blocks, options) is not None or otter.is_transcript(lines) or plain.is_transcript(lines, named=False)


def read(source: Source, options: ReadOptions) -> Document:
    text = WordText(source, options.marks)
    blocks, notes = text.blocks, text.notes
    for style in sorted(text.unexplained):
        message = f"some words are in {style}. If that marks a language, give {argument('marks', {style: 'LANGUAGE'})}."
        notes.append(Note("possible mark", message))
    if (header := _header(blocks, options)) is not None:
        return table_document(_grid(blocks, header, source, options, notes))
    lines = _lines(blocks, notes)
    if otter.is_transcript(lines):
        return otter.lines_document(lines, source, options, notes)
    return plain.lines_document(lines, source, options, notes, text.listed)


def _header(blocks: list[Block], options: ReadOptions) -> int | None:
    """Which block is a row that names a column of speech and another."""
    keys = known_keys(options)
    rows = [(at, [_TAG.sub("", cell) for cell in block]) for at, block in enumerate(blocks) if isinstance(block, list)]
    return next((at for at, cells in rows[:50] if header_score(cells, keys) > 1 and holds_speech(cells, options)), None)


def _grid(blocks: list[Block], header: int, source: Source, options: ReadOptions, notes: list[Note]) -> Grid:
    """The rows under the header that fit under it. Styles are kept only in columns of speech."""
    names = column_names([_TAG.sub("", cell) for cell in blocks[header]])
    below = ((line, block) for line, block in enumerate(blocks[header + 1 :], header + 2) if isinstance(block, list))
    fitting = ((line, cells) for line, cells in below if any(cells) and not any(cells[len(names) :]))
    rows = {line: cells + [""] * (len(names) - len(cells)) for line, cells in fitting}
    filled = (line for line, block in enumerate(blocks, 1) if "".join(block).strip())
    others = [line for line in filled if line not in rows and line != header + 1]
    texts = [_TAG.sub("", as_text(blocks[line - 1])) for line in others]
    notes += left_out("not speech", "text outside the table's columns was left out.", texts, others)
    columns = [
        [row[at] if holds_speech([name], options) else _TAG.sub("", row[at]) for row in rows.values()]
        for at, name in enumerate(names)
    ]
    table = pa.table([pa.array(column, pa.string()) for column in columns], names)
    return Grid(table, np.array(list(rows), dtype=int), source, options, notes)


def _lines(blocks: list[Block], notes: list[Note]) -> list[str]:
    """The blocks as a plain transcript. A row without a header is a number or a time, a name, and the speech."""
    rows = [block for block in blocks if isinstance(block, list)]
    width = mode(map(len, rows)) if rows else 0
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    speech = next((at for at, cells in enumerate(columns) if at and _is_wordy(cells)), width - 1)
    lines, further = [], {}
    for number, block in enumerate(blocks, 1):
        if isinstance(block, str) or len(block) != width or not speech:
            lines.append(block if isinstance(block, str) else " ".join(" ".join(block).split()))
            continue
        before = [" ".join(_TAG.sub("", cell).split()) for cell in block[:speech]]
        clocks = [
            f"[{found['clock']}] " for cell in before if (found := _NUMBER_OR_TIME.fullmatch(cell)) and found["clock"]
        ]
        names = [f"{cell.rstrip(': ')}: " for cell in before if cell and not _NUMBER_OR_TIME.fullmatch(cell)]
        lines.append("".join([*clocks[:1], names[0]] if names else []) + " ".join(block[speech].split()))
        if unread := " ".join([*names[1:], *block[speech + 1 :]]).strip():
            further[number] = _TAG.sub("", unread)
    message = "cells beside the name and the speech were left out. A header keeps them: speaker, text, translation."
    notes += left_out("further columns", message, further.values(), list(further))
    return lines


def _is_wordy(cells: Sequence[str]) -> bool:
    """Whether a column holds speech: unlike names its cells vary, and unlike numbers and times they have letters."""
    said = [cell for cell in cells if any(map(str.isalpha, _TAG.sub("", cell)))]
    long = sum(len(cell.split()) > 2 for cell in said)
    return 2 * len(said) > len(cells) and 2 * len(set(said)) > len(said) and 4 * long >= len(said)
