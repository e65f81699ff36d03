"""Each row, paired with a few other rows of its stratum, to show what it would be like with another's partner."""

from typing import NamedTuple

import numpy as np


class Comparisons(NamedTuple):
    """Pairs of a ``row`` and an ``other`` row. The ``weight`` of each row's pairs adds up to 1, or less once some
    are dropped."""

    row: np.ndarray
    other: np.ndarray
    weight: np.ndarray

    def where(self, kept: np.ndarray) -> "Comparisons":
        """The pairs for which ``kept`` is true."""
        return Comparisons(self.row[kept], self.other[kept], self.weight[kept])

    def total(self, values: np.ndarray | float, rows: int) -> np.ndarray:
        """For each of so many rows, the weighted sum of its pairs' values."""
        return np.bincount(self.row, self.weight * values, rows).astype(float)


def within_strata(stratum: np.ndarray, most: int) -> Comparisons:
    """Pair each row with the others of its stratum, or with ``most`` of them, evenly spaced.

    The rows of a stratum are taken as a ring, and every row steps round it by the same amounts. So each row serves
    as often as it is served, and whatever is peculiar to one row cancels in the stratum's total.

    Args:
        stratum: A code from 0 for each row.
        most: The largest number of others for one row.

    Returns:
        The pairs. A row that is alone in its stratum has none.

    Example:
        >>> pairs = within_strata(np.array([0, 1, 0, 0]), most=5)
        >>> sorted(zip(pairs.row.tolist(), pairs.other.tolist()))
        [(0, 2), (0, 3), (2, 0), (2, 3), (3, 0), (3, 2)]
    """
    ring, sizes = np.argsort(stratum, kind="stable"), np.bincount(stratum)
    size, start = sizes[stratum[ring]], (np.cumsum(sizes) - sizes)[stratum[ring]]
    others = np.minimum(size - 1, most)
    place = np.repeat(np.arange(len(ring)), others)
    number = np.arange(len(place)) - np.repeat(np.cumsum(others) - others, others) + 1
    size, start, others = size[place], start[place], others[place]
    step = np.rint(number * size / (others + 1)).astype(np.int64)
    return Comparisons(ring[place], ring[start + (place - start + step) % size], 1 / others)
