"""Rows in groups. A group is known by a code: a whole number from 0."""

import numpy as np
from scipy.sparse import csc_array

from corpora_adapters.interface import run_starts


def combine(*codes: np.ndarray) -> np.ndarray:
    """One code, from 0 and in sorted order, for each combination of several codes.

    >>> combine(np.array([5, 5, 2]), np.array([1, 0, 1])).tolist()
    [2, 1, 0]
    """
    combined = codes[0].astype(np.int64)
    for column in codes[1:]:
        size = int(column.max(initial=0)) + 1
        if int(combined.max(initial=0)) * size >= 2**62:  # Renumber, before the product overflows.
            combined = _ranks(combined)
        combined *= size
        combined += column
    return _ranks(combined)


def _ranks(numbers: np.ndarray) -> np.ndarray:
    """Each number's place among the distinct ones."""
    if len(numbers) and numbers.min() >= 0 and (highest := numbers.max()) < 4 * len(numbers):
        occurs = np.zeros(highest + 1, dtype=bool)
        occurs[numbers] = True
        return (occurs.cumsum() - 1)[numbers]
    order = np.argsort(numbers, kind="stable")  # Codes come nearly in order, so sorting is quicker than hashing.
    ranks = np.empty_like(order)
    ranks[order] = run_starts(numbers[order]).cumsum() - 1
    return ranks


def group_sums(rows: np.ndarray, group: np.ndarray, groups: int, weights: np.ndarray) -> np.ndarray:
    """The weighted sum of each group's rows of a matrix."""
    return csc_array((weights, group, np.arange(len(rows) + 1)), shape=(groups, len(rows))) @ rows


def group_means(values: np.ndarray, group: np.ndarray) -> np.ndarray:
    """For each row, the mean of ``values`` in its group."""
    return np.bincount(group, values)[group] / np.bincount(group)[group]


def circles(group: np.ndarray, *members: np.ndarray) -> np.ndarray:
    """For each row, a code that it shares with all rows that a chain of groups and their members leads to.

    >>> circles(np.array([0, 1, 2]), np.array([0, 1, 3]), np.array([1, 2, 4])).tolist()
    [0, 0, 1]
    """
    from scipy.sparse.csgraph import connected_components

    if not len(group):
        return np.zeros(0, dtype=np.int64)
    one, other = np.tile(group, len(members)), group.max() + 1 + np.concatenate(members)
    links = csc_array((np.ones(len(one), dtype=bool), (one, other)), shape=(other.max() + 1,) * 2)
    return combine(connected_components(links, directed=False)[1][group])
