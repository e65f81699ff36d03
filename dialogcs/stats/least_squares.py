"""Least squares with a fixed effect for each stratum, for one treatment and several outcomes at once.

Taking each stratum's means out of all columns does the work of the fixed effects. Taking the controls out of the
treatment x and of an outcome y then leaves the treatment's coefficient as Σxy / Σx².
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from corpora_adapters.interface import run_starts
from dialogcs.reasons import Reason
from dialogcs.stats.grouping import group_means, group_sums
from dialogcs.stats.model import Fitted
from dialogcs.stats.randomisation import SIGNS, Series, Sums, Test, Z, t_test
from dialogcs.stats.solver import NotEstimable

_BATCH = 2**14
_NOTHING = 1e-9
_ROUNDING = 1e-14


class Rows(Protocol):
    """A matrix, or anything that makes some of its rows when they are asked for."""

    def __getitem__(self, rows: np.ndarray, /) -> np.ndarray: ...


class _Batch(NamedTuple):
    rows: np.ndarray
    centred: np.ndarray
    sizes: np.ndarray


def informative(treated: np.ndarray, stratum: np.ndarray) -> np.ndarray:
    """Which rows are treated, and in a stratum that has untreated rows to compare them with."""
    return treated & (np.bincount(stratum, ~treated) > 0)[stratum]


@dataclass(frozen=True)
class LeastSquares:
    """The coefficient of ``term``, within ``strata`` and given the ``controls``: a model for ``inference.estimate``.

    Attributes:
        outcome: A value for each row, or a column for each of several outcomes.
        term: Yes or no, or a number.
        strata: Each row's code. The rows of a stratum are in the order of time.
        controls: A column for each.
        bound: The largest size that the coefficient can have. It is 1 for a yes-or-no term's effect on a rate.

    Example:
        >>> model = LeastSquares(np.array([1, 3, 10, 14]), np.array([0, 1, 0, 1]), strata=np.array([0, 0, 1, 1]))
        >>> model.fit(np.zeros(4, int), few=False).estimate.tolist()
        [3.0]
    """

    outcome: np.ndarray
    term: np.ndarray
    strata: np.ndarray
    controls: Rows | None = None
    bound: float = np.inf

    @cached_property
    def informative(self) -> np.ndarray:
        if self.term.dtype == bool:
            return informative(self.term, self.strata)
        return ~np.isclose(self.term, group_means(self.term, self.strata), rtol=1e-12, atol=0)

    def fit(self, cluster: np.ndarray, few: bool) -> Fitted:
        if not self.informative.any():
            raise NotEstimable(Reason.STEADY_TERM)
        solution = _Solution(self, cluster % SIGNS)  # Each cluster keeps a matrix, so very many share a sign.
        fitted = Fitted(solution.coefficient, solution.sums(), solution.information, solution.variance, solution.series)
        if self.bound != 1 or self.term.dtype != bool:
            return fitted
        if few:
            return fitted._replace(floor=lambda null: self._wilsons(fitted.estimate))
        # Where answers in kind are rare, most clusters have none, and so all fall a little short by chance.
        error = np.sqrt(fitted.variance / fitted.information).clip(_NOTHING)
        return fitted._replace(floor=lambda null: t_test(fitted.estimate, error, null))

    def _wilsons(self, estimate: np.ndarray) -> Test:
        """Wilson's interval for the treated rows' rate, around the estimate. It is a floor for the interval alone.

        Shifts measure the noise among all rows, and a few treated ones with a higher rate are noisier than that.
        """
        rate, prior = self.outcome[self.term].mean(axis=0), Z**2 / self.informative.sum()
        centre = estimate + (rate + prior / 2) / (1 + prior) - rate
        margin = np.sqrt(prior * rate * (1 - rate) + prior**2 / 4) / (1 + prior)
        return Test(centre - margin, centre + margin, np.zeros(len(estimate)), margin / Z)


class _Solution:
    """The fit. Rows are taken in batches, so that the controls of millions of them are never held at once.

    Attributes:
        coefficient: One for each outcome.
        information: Σx², the residual treatment's sum of squares.
        variance: That of each residual outcome. If strata and controls explain one, it and its coefficient are 0.
    """

    def __init__(self, model: LeastSquares, cluster: np.ndarray) -> None:
        self._model, self._rows_of_batches = model, whole_strata(model.strata)
        self._first_batch = self._centred(self._rows_of_batches[0])
        self._outcomes = x = 1 if model.outcome.ndim == 1 else model.outcome.shape[1]  # Also the treatment's column.
        own = slice(x + 1)  # The outcomes' columns and the treatment's.

        self._products = self._cross_products(cluster.astype(np.uint8))
        products = self._products.sum(axis=0)
        basis = orthonormal(products[x + 1 :, x + 1 :])
        loadings = basis.T @ products[x + 1 :, own]
        residual_products = products[own, own] - loadings.T @ loadings
        # Centred rows, times this, are the columns of a `Series`.
        self._residualise = np.eye(len(products), x + 1 + len(loadings))
        self._residualise[x + 1 :] = np.hstack([-basis @ loadings, basis])

        squares = np.diag(residual_products)
        vanished = squares <= _NOTHING * (1 + np.diag(products)[own])
        if vanished[x]:
            raise NotEstimable(Reason.REDUNDANT)
        freedom = len(model.strata) - np.count_nonzero(np.bincount(model.strata)) - len(loadings)
        self.information = float(squares[x])
        self.coefficient = np.where(vanished[:x], 0, residual_products[x, :x] / squares[x])
        self.variance = np.where(vanished[:x], 0, squares[:x] / max(freedom, 1))

    def series(self, independence: object) -> Iterator[Series]:
        """What the shift test rearranges: each stratum is a series."""
        for batch in self._batches():
            yield Series(batch.centred @ self._residualise, batch.sizes)

    def sums(self) -> Sums:
        """What the flip test rearranges, for the clusters in which the residual treatment varies."""
        x = self._outcomes
        sums = self._residualise[:, x] @ self._products @ self._residualise
        sums = sums[sums[:, x] > _ROUNDING * self.information]
        return Sums(sums[:, :x], sums[:, x], sums[:, x + 1 :])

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
            yield self._centred(rows)

    def _centred(self, rows: np.ndarray) -> _Batch:
        """The columns of whole strata, less each stratum's means."""
        model = self._model
        parts = [part[rows] for part in (model.outcome, model.term, model.controls) if part is not None]
        stratum = run_starts(model.strata[rows]).cumsum() - 1
        return _Batch(rows, centred(parts, stratum), np.bincount(stratum))


def centred(columns: list[np.ndarray], stratum: np.ndarray) -> np.ndarray:
    """The columns side by side, less each stratum's means. The strata's codes run from 0 without a gap."""
    values, sizes = np.column_stack(columns).astype(float, copy=False), np.bincount(stratum)
    means = group_sums(values, stratum, len(sizes), np.ones(len(values)))
    means /= sizes[:, None]
    values -= means.take(stratum, axis=0)
    return values


def whole_strata(stratum: np.ndarray) -> list[np.ndarray]:
    """The rows' positions, stratum by stratum, in batches that cut no stratum in two.

    A row that is alone in its stratum is its own mean, and adds nothing. It is left out.
    """
    rows, sizes = np.argsort(stratum, kind="stable"), np.bincount(stratum)
    rows, ends = rows[np.repeat(sizes > 1, sizes)], np.cumsum(sizes[sizes > 1])
    if len(rows) <= _BATCH:
        return [rows]
    cuts = np.unique(ends[np.searchsorted(ends, np.arange(_BATCH, len(rows), _BATCH))])
    return np.split(rows, cuts[cuts < len(rows)])


def orthonormal(products: np.ndarray) -> np.ndarray:
    """What turns columns with these cross-products into orthonormal ones. Redundant columns drop out."""
    values, vectors = np.linalg.eigh(products)
    kept = values > _NOTHING + 1e-13 * values.max(initial=0)
    return vectors[:, kept] / np.sqrt(values[kept])
