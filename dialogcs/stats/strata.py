"""Least squares with a fixed effect for each stratum, for one treatment and several outcomes at once.

Taking each stratum's means out of all columns does the work of the fixed effects. Taking the controls out of the
treatment x and of an outcome y then leaves the treatment's coefficient as Σxy / Σx².
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from corpora_adapters.interface import run_starts
from dialogcs.stats.grouping import group_sums

__all__ = ["Columns", "Products", "Residuals", "StratifiedFit", "informative"]

_BATCH = 2**14
_NOTHING = 1e-9
_ROUNDING = 1e-14


class Columns(NamedTuple):
    """Some rows of a regression. ``outcomes`` and ``controls`` have a column for each."""

    outcomes: np.ndarray
    treatment: np.ndarray
    controls: np.ndarray


class Residuals(NamedTuple):
    """Whole strata, one after another, and their ``sizes``.

    The ``columns`` are the residual outcomes, the residual treatment, and an orthonormal basis of the controls.
    """

    columns: np.ndarray
    sizes: np.ndarray


class Products(NamedTuple):
    """For each cluster, the sum of the residual treatment x times each outcome y, itself, and each control z."""

    xy: np.ndarray
    xx: np.ndarray
    xz: np.ndarray


class _Batch(NamedTuple):
    rows: np.ndarray
    centred: np.ndarray
    sizes: np.ndarray


def informative(treated: np.ndarray, stratum: np.ndarray) -> np.ndarray:
    """Which rows are treated, and in a stratum that has untreated rows to compare them with."""
    return treated & (np.bincount(stratum, ~treated) > 0)[stratum]


class StratifiedFit:
    """The treatment's coefficient for each outcome.

    Args:
        columns_of: Gives the ``Columns`` of the rows at some positions. They are asked for in batches, so that
            the controls of millions of rows are never held at once.
        stratum: Each row's code. The rows of a stratum are in the order of time.
        cluster: Each row's code, if ``products`` are wanted for each cluster. There should be few: each keeps a matrix.

    Attributes:
        defined: Whether the treatment varies at all beyond strata and controls. If not, all else is NaN.
        coefficient: One for each outcome.
        constant: Whether each outcome is wholly explained by strata and controls. Its coefficient is then 0.
        information: Σx², the residual treatment's sum of squares.
        variance: The variance of each residual outcome.

    >>> outcome, treated = np.array([[1.0], [3.0], [10.0], [14.0]]), np.array([0, 1, 0, 1])
    >>> fit = StratifiedFit(lambda rows: Columns(outcome[rows], treated[rows], outcome[rows, :0]), np.r_[0, 0, 1, 1])
    >>> fit.coefficient.tolist()
    [3.0]
    """

    def __init__(
        self, columns_of: Callable[[np.ndarray], Columns], stratum: np.ndarray, cluster: np.ndarray | None = None
    ) -> None:
        self._columns_of, self._stratum = columns_of, stratum
        self._rows_of_batches = _whole_strata(stratum)
        first = columns_of(self._rows_of_batches[0])
        self._first_batch, self.outcomes = self._centred(self._rows_of_batches[0], first), first.outcomes.shape[1]
        x, own = self.outcomes, slice(self.outcomes + 1)  # The treatment's column; it and the outcomes'.

        self._products = self._cross_products(np.zeros(len(stratum), dtype=np.int8) if cluster is None else cluster)
        products = self._products.sum(axis=0)
        basis = _orthonormal(products[x + 1 :, x + 1 :])
        loadings = basis.T @ products[x + 1 :, own]
        residual_products = products[own, own] - loadings.T @ loadings
        # Centred rows, times this, are the columns of `Residuals`.
        self._residualise = np.eye(len(products), x + 1 + len(loadings))
        self._residualise[x + 1 :] = np.hstack([-basis @ loadings, basis])

        squares = np.diag(residual_products)
        vanished = squares <= _NOTHING * (1 + np.diag(products)[own])
        self.defined, self.constant, self.information = not vanished[x], vanished[:x], float(squares[x])
        self.coefficient: np.ndarray = np.full(x, np.nan)
        if self.defined:
            self.coefficient = np.where(self.constant, 0, residual_products[x, :x] / squares[x])
        freedom = len(stratum) - np.count_nonzero(np.bincount(stratum)) - len(loadings)
        self.variance: np.ndarray = squares[:x].clip(0) / max(freedom, 1)

    def residuals(self) -> Iterator[Residuals]:
        """What the shift test rearranges, a batch at a time."""
        for batch in self._batches():
            yield Residuals(batch.centred @ self._residualise, batch.sizes)

    def products(self) -> Products:
        """What the flip test rearranges, for the clusters in which the residual treatment varies."""
        x = self.outcomes
        sums = self._residualise[:, x] @ self._products @ self._residualise
        sums = sums[sums[:, x] > _ROUNDING * self.information]
        return Products(sums[:, :x], sums[:, x], sums[:, x + 1 :])

    def _cross_products(self, cluster: np.ndarray) -> np.ndarray:
        """For each cluster, the sum of the products of every two centred columns."""
        width = self._first_batch.centred.shape[1]
        products = np.zeros((int(cluster.max()) + 1, width, width))
        for batch in self._batches():
            own = cluster[batch.rows]
            by_cluster, ends = np.argsort(own, kind="stable"), np.bincount(own).cumsum()
            for code, (start, stop) in enumerate(pairwise([0, *ends.tolist()])):
                if start < stop:
                    rows = batch.centred.take(by_cluster[start:stop], axis=0)
                    products[code] += rows.T @ rows
        return products

    def _batches(self) -> Iterator[_Batch]:
        yield self._first_batch
        for rows in self._rows_of_batches[1:]:
            yield self._centred(rows, self._columns_of(rows))

    def _centred(self, rows: np.ndarray, columns: Columns) -> _Batch:
        """The columns of whole strata, less each stratum's means."""
        values = np.column_stack(columns).astype(float, copy=False)
        stratum = run_starts(self._stratum[rows]).cumsum() - 1
        sizes = np.bincount(stratum)
        means = group_sums(values, stratum, len(sizes), np.ones(len(rows)))
        means /= sizes[:, None]
        values -= means.take(stratum, axis=0)
        return _Batch(rows, values, sizes)


def _whole_strata(stratum: np.ndarray) -> list[np.ndarray]:
    """The rows' positions, stratum by stratum, in batches that cut no stratum in two.

    A row that is alone in its stratum is its own mean, and adds nothing. It is left out.
    """
    rows, sizes = np.argsort(stratum, kind="stable"), np.bincount(stratum)
    rows, ends = rows[np.repeat(sizes > 1, sizes)], np.cumsum(sizes[sizes > 1])
    if len(rows) <= _BATCH:
        return [rows]
    cuts = np.unique(ends[np.searchsorted(ends, np.arange(_BATCH, len(rows), _BATCH))])
    return np.split(rows, cuts[cuts < len(rows)])


def _orthonormal(products: np.ndarray) -> np.ndarray:
    """What turns columns with these cross-products into orthonormal ones. Redundant columns drop out."""
    values, vectors = np.linalg.eigh(products)
    kept = values > _NOTHING + 1e-13 * values.max(initial=0)
    return vectors[:, kept] / np.sqrt(values[kept])
