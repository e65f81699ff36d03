"""A language's words, from a user's word list or from a sample of text."""

import csv
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from corpora_adapters import InputError, read
from corpora_adapters.interface import WORKBOOK_SUFFIXES, Source, cell_text, tokenise_all, workbook_rows
from dialogcs.lid.untrained.forms import Forms
from dialogcs.lid.untrained.lexicon import Lexicon, without_accents

_FEWEST_WORDS = 10
_FIGURE = re.compile(r"\d[\d.,\s']*(?:[eE][-+]?\d+)?%?")
_HEADER = re.compile(r"(word|form|token)s?$|count|freq", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,\s']\d{3})+|\d+")
# In real counts, the commonest word is at least this many times as common as the median one.
_SKEW = 4
# The share of a text that a list lacks, at the least, if its rarest word is this rare. A list that was counted from
# little text is mostly of one book, and lacks far more than its own rare words suggest.
_RAREST, _LEAST_UNLISTED, _MOST_UNLISTED = (3e-7, 2e-6), (0.05, 0.3), 0.5
# How often a word is typed with other accents than the list's.
_OTHER_ACCENTS = 0.1
# Older Malayalam text writes each of these letters as two.
_CHILLUS = str.maketrans({"ൺ": "ണ്", "ൻ": "ന്", "ർ": "ര്", "ൽ": "ല്", "ൾ": "ള്"})


class OwnLexicon(Lexicon):
    """The words that have these counts, which come from the file ``source``."""

    def __init__(self, name: str, counts: Mapping[str, float], source: str) -> None:
        self.name, forms, totals = name, Forms(list(counts)), dict[str, float]()
        wordy = forms.of_token >= 0
        by_form = np.bincount(forms.of_token[wordy], np.array(list(counts.values()))[wordy], len(forms))
        for word, count in zip(self.spell(forms.parts), by_form[forms.owner].tolist(), strict=True):
            if count > 0:
                totals[word] = totals.get(word, 0) + count
        if len(totals) < _FEWEST_WORDS:
            raise InputError(f"it has only {len(totals)} different words. Give some thousands, if you can.", source)
        words = sorted(totals, key=lambda word: (-totals[word], word))
        shares = np.array([totals[word] for word in words]) / sum(totals.values())
        super().__init__(name, words, shares)
        self.source = source
        # After Good and Turing, the words that a list lacks make up about as much of a text as its rarest ones.
        least = np.interp(shares[-1], _RAREST, _LEAST_UNLISTED)
        self.unlisted = float(np.clip(shares[shares < 1.5 * shares[-1]].sum(), least, _MOST_UNLISTED))

    def spell(self, words: Sequence[str]) -> list[str]:
        return super().spell([word if word.isascii() else word.translate(_CHILLUS) for word in words])

    def frequency(self, spellings: Sequence[str]) -> np.ndarray:
        plain = [word if word.isascii() else without_accents(word) for word in spellings]
        return np.maximum(super().frequency(spellings), _OTHER_ACCENTS * super().frequency(plain))


def count_sample(path: Path) -> Counter[str]:
    """How often each token occurs in a text file, or in any transcript that ``read`` takes."""
    if path.suffix.lower() in (".txt", ".text", ".md", "") and not path.is_dir():
        return Counter(tokenise_all(Source.of(path).lines())["text"])
    return Counter(read(path).tokens["text"])


def read_word_list(path: Path) -> dict[str, float]:
    """Each word's count, from a file or a workbook with a word in each row, and best a count beside it.

    Rows above the first count are a header, ``#`` begins a comment, and a last row may be the total.
    Ranks are turned into counts by Zipf's law.
    Where there are no figures, or they are all alike, as in a dictionary, shorter words are taken to be commoner.
    """
    source = Source.of(path)
    rows = [(line, cells) for line, cells in _rows(source) if cells and not cells[0].startswith("#")]
    figures = [[cell for cell in cells if _FIGURE.fullmatch(cell)] for _, cells in rows]
    width = Counter(map(len, figures)).most_common(1)[0][0] if rows else 0
    words, counts, under_header = [], [], False
    for (line, cells), found in zip(rows, figures, strict=True):
        word = next((cell for cell in cells if cell not in found), None)
        if word and len(found) >= width:
            words.append(word.partition("/")[0])  # A spelling checker's list has flags after a slash.
            counts.append(found[len(found) - width :])
        elif not words and any(map(_HEADER.match, cells)):
            under_header = True
        elif word and (words or under_header):
            raise InputError(f"{word!r} has no count, though other words have. Fill it in.", source, line)
    if sum(" " in word for word in words) > len(words) / 2:
        raise InputError("this is running text, not a word on each line. Give it as `samples=`.", source)
    columns = [_numbers(column, source) for column in zip(*counts, strict=True)]
    if words and any(np.isclose(column[-1], column[:-1].sum()) for column in columns) and "total" in words[-1].lower():
        words, columns = words[:-1], [column[:-1] for column in columns]
    totals: dict[str, float] = {}
    for word, count in zip(words, _counts(words, columns).tolist(), strict=True):
        totals[word] = totals.get(word, 0) + count
    return totals


def _rows(source: Source) -> list[tuple[int, list[str]]]:
    """Each row's number and its filled cells."""
    if source.suffix in WORKBOOK_SUFFIXES:
        longest = max((rows for _, rows in workbook_rows(source, None)), key=len, default=[])
        rows = [list(map(cell_text, row)) for row in longest]
    else:
        lines = source.lines()
        separator = next((mark for mark in "\t;|," if sum(mark in line for line in lines) > len(lines) / 2), None)
        rows = [_cells(line, separator) for line in lines]
    return [(line, list(filter(None, map(str.strip, row)))) for line, row in enumerate(rows, 1)]


def _cells(line: str, separator: str | None) -> list[str]:
    if separator is None:
        cells = line.replace('"', "").split()
        return cells if any(map(_FIGURE.fullmatch, cells)) else [" ".join(cells)]
    if '"' in line:
        return next(csv.reader([line[:1000]], delimiter=separator, skipinitialspace=True))
    return line.split(separator)


def _numbers(cells: Sequence[str], source: Source) -> np.ndarray:
    """A column of whole numbers, which may have marks between their thousands, or else of decimals."""
    if all(map(_THOUSANDS.fullmatch, cells)):
        return np.array([re.sub(r"\D", "", cell) for cell in cells], dtype=float)
    numbers = []
    for cell in cells:
        try:
            numbers.append(float(cell.rstrip("%").replace(",", ".")))
        except ValueError:
            raise InputError(f"the count {cell!r} is not understood. Write plain numbers: 1234.5.", source) from None
    return np.array(numbers)


def _counts(words: Sequence[str], columns: Sequence[np.ndarray]) -> np.ndarray:
    """The column that is most like counts of words, or the best guess at such a column."""
    skews = [column.max() / np.median(column[column > 0]) if column.any() else 0 for column in columns]
    if skews and max(skews) >= _SKEW:
        return columns[int(np.argmax(skews))]
    for column in columns:
        if np.array_equal(column, np.arange(1, len(column) + 1)):
            return 1 / column
    lengths = np.array([len(word) for word in words], dtype=int)
    return 1 / np.bincount(lengths)[lengths] / (1 + np.maximum(lengths - 3, 0)) / np.where(lengths < 2, 10, 1)
