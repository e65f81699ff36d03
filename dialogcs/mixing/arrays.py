"""Grouped arithmetic on integer codes, which lets every unit be measured at once."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.stats.grouping import combine
from dialogcs.stats.ratios import ratio


def named(codes: np.ndarray, names: Iterable[object], missing: str | None = None) -> np.ndarray:
    """The name for each code, and ``missing`` for -1."""
    return np.array([*names, missing], dtype=object)[codes]


def is_true(table: pd.DataFrame, column: str) -> np.ndarray:
    """Which rows have ``True`` in a column that may be missing, or have gaps."""
    return table[column].eq(True).to_numpy(bool, na_value=False) if column in table else np.zeros(len(table), bool)


def mapped(function: Callable[[str], object], texts: np.ndarray, dtype: type = object) -> np.ndarray:
    """The function of each text. It is called once for each distinct one."""
    codes, distinct = pd.factorize(texts, use_na_sentinel=False)
    return np.array([function(str(text)) for text in distinct], dtype=dtype)[codes]


def joined(texts: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The texts from each start up to its stop, joined by spaces."""
    pieces = (" ".join(texts[start:stop].tolist()) for start, stop in zip(starts.tolist(), stops.tolist(), strict=True))
    return np.fromiter(pieces, dtype=object, count=len(starts))


def key_codes(keys: pd.DataFrame) -> tuple[np.ndarray, pd.DataFrame]:
    """A number for each row, the same for equal rows, and the distinct rows in order of appearance."""
    codes = np.zeros(len(keys), dtype=np.int64)
    for name in keys:
        column, values = pd.factorize(keys[name], use_na_sentinel=False)
        codes = pd.factorize(codes * len(values) + column)[0]
    return codes, keys.iloc[example_rows(codes)].reset_index(drop=True)


def example_rows(codes: np.ndarray) -> np.ndarray:
    """For each code, a row that has it."""
    rows = np.empty(codes.max(initial=-1) + 1, dtype=np.int64)
    rows[codes] = np.arange(len(codes))
    return rows


class Histogram(NamedTuple):
    """How often each value occurs in each unit: the cells that are not empty, sorted by unit and value."""

    unit: np.ndarray
    value: np.ndarray
    times: np.ndarray

    @classmethod
    def of(cls, unit: np.ndarray, value: np.ndarray, times: np.ndarray | None = None) -> "Histogram":
        cell = combine(unit, value)
        example = example_rows(cell)
        return cls(unit[example], value[example].astype(np.int64), np.bincount(cell, times).astype(np.int64))

    def totals(self, units: int, weights: np.ndarray | None = None) -> np.ndarray:
        """For each unit, the sum of its counts, each multiplied by its weight."""
        return np.bincount(self.unit, self.times if weights is None else self.times * weights, units)

    def entropy(self, units: int) -> np.ndarray:
        """``-Σ p·log2(p)`` over each unit's values, in bits; NaN for an empty unit."""
        totals = self.totals(units)
        return ratio(self.totals(units, np.log2(totals[self.unit] / self.times)), totals)


def majority(histogram: Histogram, units: int) -> tuple[np.ndarray, np.ndarray]:
    """Each unit's most frequent value (-1 for a tie or an empty unit), and how often that occurs."""
    most = np.zeros(units, dtype=np.int64)
    np.maximum.at(most, histogram.unit, histogram.times)
    top = np.flatnonzero(histogram.times == most[histogram.unit])
    winner = np.full(units, -1)
    winner[histogram.unit[top]] = histogram.value[top]
    winner[np.bincount(histogram.unit[top], minlength=units) > 1] = -1
    return winner, most
