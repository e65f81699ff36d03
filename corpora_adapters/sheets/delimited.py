"""CSV and TSV text, cut into cells so that a stray quote loses no rows.

Arrow parses the lines that are well formed. The others are mended first, one by one.
"""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from corpora_adapters import limits
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import Source
from corpora_adapters.sheets.headers import HEADER_ROWS, column_names, header_key, header_row, header_score

_SEPARATORS = "\t,;|"
_WIDEST_PATTERN = 100  # Columns. Past this, the pattern for a well-formed line grows too large for Arrow.


class Header(NamedTuple):
    """The header's place among the lines (from 0), and how many of the wanted names it holds."""

    position: int
    separator: str
    cells: list[str]
    score: int


def _cut(text: str, separator: str, at: int = 0, most: int | None = None) -> list[str]:
    """The cells, or the first ``most``, of the record that starts at ``at``.

    A quote opens a quoted cell only if another closes it at a cell's end.
    """
    cell = re.compile(rf'(?: *+"((?:[^"]++|"")*+)" *+|([^{separator}\n]*+))([{separator}\n]|\Z)')
    cells = []
    for match in islice(cell.finditer(text, at), most):
        quoted, bare, end = match.groups()
        cells.append(bare if quoted is None else quoted.replace('""', '"'))
        if end != separator:
            break
    return cells


def find_header(lines: Sequence[str], keys: Collection[str]) -> Header | None:
    """The header among the first lines, with the separator that gives most of the wanted names, or most cells."""
    filled = ((position, line) for position, line in enumerate(lines) if line.strip(_SEPARATORS + ' "'))
    found = []
    for position, line in islice(filled, HEADER_ROWS):
        cuts = [(separator, _cut(line[:20_000], separator)) for separator in _SEPARATORS]
        readings = (Header(position, separator, cells, header_score(cells, keys)) for separator, cells in cuts)
        found.append(max(readings, key=lambda header: (header.score, len(header.cells))))
    return found[header_row([header.cells for header in found], keys)] if found else None


def read_delimited(
    source: Source, keys: Collection[str], encoding: str | None, prose: Collection[str]
) -> tuple[pa.Table, np.ndarray, list[Note]]:
    """The rows under the header as strings, their line numbers, and notes.

    If the key of the last column is in ``prose``, that column takes in the cells that a row has too many.
    """
    lines = source.lines(encoding)
    header = find_header(lines, keys)
    if header is None:
        raise InputError("the file is empty.", source)
    cells = _cut(lines[header.position], header.separator)
    if len(cells) > limits.MAX_COLUMNS:
        raise InputError(f"more columns than the limit of {limits.MAX_COLUMNS:,}.", source, header.position + 1)
    names = column_names(cells)
    above = sum(bool(line.strip(_SEPARATORS + ' "')) for line in lines[: header.position])
    notes = [Note("title rows", "rows above the header were left out.", 1, above)] if above else []
    mender = _Mender(source, lines, header._replace(cells=cells), prose)
    body, numbers = mender.mended()
    types = dict.fromkeys(names, pa.string())
    if not body:
        return pa.schema(types).empty_table(), numbers, notes
    data = body.encode(errors="replace")
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(column_names=names, block_size=min(len(data) + 1, 2**30)),
        pyarrow.csv.ParseOptions(delimiter=header.separator, newlines_in_values=True, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(column_types=types),
    )
    if header.separator == "," and not mender.padded:
        _refuse_cut_text(table, numbers, prose, source)
    return pa.table(list(map(_unguarded, table.columns)), names), numbers, notes + mender.notes()


def _refuse_cut_text(table: pa.Table, numbers: np.ndarray, prose: Collection[str], source: Source) -> None:
    """A comma of prose has a space after it. In a row that is short of cells, it passes for a separator."""
    for name, following in pairwise(table.column_names):
        if header_key(name) in prose and pc.any(spaced := pc.starts_with(table[following], " ")).as_py():
            cut = np.flatnonzero(pc.and_(spaced, pc.match_substring_regex(table[name], r"^(\pL|\S.*\pL)")))
            rest = pc.utf8_trim_whitespace(table[following].take(cut))
            usual = pc.is_in(rest, table[following].unique())  # Then it is that column's, typed after a space.
            cut = cut[np.asarray(pc.match_substring_regex(rest, r"\pL")) & ~np.asarray(usual)]
            if len(cut) and not pc.all(spaced).as_py():
                shown = table[following][int(cut[0])].as_py().strip()[:40]
                advice = f"If it belongs to {name!r}, put that in double quotes; if not, remove the space before it."
                raise InputError(f"{shown!r} stands under {following!r}. {advice}", source, int(numbers[cut[0]]))


def _unguarded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without the apostrophe that keeps a spreadsheet from running text as a formula."""
    return pc.replace_substring_regex(column, r"^'([=+@\t\r-])", r"\1")


class _Mender:
    """Rewrites the lines under a header as strict CSV of the header's width."""

    def __init__(self, source: Source, lines: list[str], header: Header, prose: Collection[str]) -> None:
        self.source, self.separator = source, header.separator
        self.lines, self.first = lines[header.position + 1 :], header.position + 2
        self.width, self.last = len(header.cells), header.cells[-1].strip()
        self.spills = header_key(self.last) in prose or self.width == 1
        self.padded = self.width > 1 and header.cells[1].startswith(" ")
        self.strays: list[int] = []
        self.spilt: list[int] = []

    @cached_property
    def _whole(self) -> tuple[str, list[int]]:
        """The lines as one text, and where each starts in it."""
        return "\n".join(self.lines), [0, *accumulate(len(line) + 1 for line in self.lines)]

    def mended(self) -> tuple[str, np.ndarray]:
        """The text, and the line on which each of its records began."""
        records, keep = list(self.lines), np.ones(len(self.lines), dtype=bool)
        for position in self._doubtful().tolist():
            if keep[position] and self.lines[position].strip():
                cells, breaks = self._record(position)
                keep[position + 1 : position + 1 + breaks] = False
                records[position] = self.separator.join('"' + cell.replace('"', '""') + '"' for cell in cells)
            else:
                keep[position] = False
        kept = np.flatnonzero(keep)
        return "\n".join(np.array(records, dtype=object)[kept]), kept + self.first

    def notes(self) -> list[Note]:
        found = {
            "stray quote": ("a quotation mark that closes no cell was read as text.", self.strays),
            "unquoted separator": (f"cells past the last column were read as {self.last!r}.", self.spilt),
        }
        return [Note(topic, text, self.first + at[0], len(at)) for topic, (text, at) in found.items() if at]

    def _doubtful(self) -> np.ndarray:
        if self.width > _WIDEST_PATTERN:
            return np.arange(len(self.lines))
        mark = f"\\x{ord(self.separator):02x}"
        cell = f'(?:"(?:[^"]|"")*"| *(?:[^" {mark}\\x{{feff}}][^{mark}]*)?)'
        lines = pa.array(self.lines, pa.large_string())
        sound = pc.match_substring_regex(lines, f"^{cell}(?:{mark}{cell}){{{self.width - 1}}}$")
        return np.flatnonzero(~np.asarray(sound) | (np.asarray(pc.binary_length(lines)) == 0))

    def _record(self, position: int) -> tuple[list[str], int]:
        line = self.lines[position]
        cells, bare = _cut(line, self.separator), line.split(self.separator)
        if any(cell.lstrip().startswith('"') for cell in cells):
            text, starts = self._whole
            whole = _cut(text, self.separator, starts[position], self.width + 20)
            breaks = sum(cell.count("\n") for cell in whole)
            if breaks and not any(whole[self.width :]) and not self._are_rows(position, breaks):
                return self._fitted(whole, position), breaks
            if line.count('"') % 2:
                self.strays.append(position)
        return self._fitted(bare if len(cells) != self.width == len(bare) else cells, position), 0

    def _are_rows(self, position: int, breaks: int) -> bool:
        """Whether lines between two quotes are rows, and not one cell: rows have every separator.

        A comma of prose has a space after it, and a separator has none unless the header's do.
        """
        prose = "\n" if self.padded or self.separator == "\t" else self.separator + " "
        lines = [line for line in self.lines[position : position + breaks + 1] if line.strip()]
        full = [line.count(self.separator) - line.count(prose) >= self.width - 1 for line in lines]
        return self.width > 1 and full[0] and 2 * sum(full[1:]) > len(full) - 1

    def _fitted(self, cells: list[str], position: int) -> list[str]:
        if not any(cell.strip() for cell in cells[self.width :]):
            return cells[: self.width] + [""] * (self.width - len(cells))
        if not self.spills:
            raise InputError(
                f"{len(cells)} cells under a header of {self.width}. "
                f"Put text that holds {self.separator!r} in double quotes, or name every column.",
                self.source,
                self.first + position,
            )
        self.spilt.append(position)
        return [*cells[: self.width - 1], self.separator.join(cells[self.width - 1 :])]
