"""Two stratified likelihoods, on risk sets summed with NumPy: Cox's, and the logistic hazard's.

A likelihood holds the rows that can tell anything, stratum by stratum, with ``x`` as columns by rows. Given the
linear predictor it returns a ``State``.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from corpora_adapters.interface import run_starts

Columns = list[np.ndarray]


class State(NamedTuple):
    """A likelihood at one value of the coefficients.

    Attributes:
        residuals: Observed minus expected answers for each row. The score is ``x @ residuals``.
        information: The information matrix of some columns.
        by_stratum: The information of one column, in each stratum.
    """

    log_likelihood: float
    residuals: np.ndarray
    information: Callable[[np.ndarray], np.ndarray]
    by_stratum: Callable[[np.ndarray], np.ndarray]


def has_both(flag: np.ndarray, stratum: np.ndarray) -> np.ndarray:
    """Which rows are in a stratum where ``flag`` is both true and false."""
    return ((np.bincount(stratum, flag) > 0) & (np.bincount(stratum, ~flag) > 0))[stratum]


class Likelihood:
    """The chosen ``rows`` of a design, in their strata. Columns are centred within strata, which changes no fit."""

    def __init__(self, x: Columns, event: np.ndarray, stratum: np.ndarray, rows: np.ndarray) -> None:
        self.rows, self.design_rows, self.event = rows, len(event), event[rows]
        self.starts = np.flatnonzero(run_starts(stratum[rows]))
        self.sizes = np.diff(self.starts, append=len(rows))
        self.x = np.empty((len(x), len(rows)))
        for column, given in zip(self.x, x, strict=True):
            column[:] = given[rows]
            column -= self.spread(self.sums(column) / self.sizes)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """The total of each stratum's rows."""
        return np.add.reduceat(values, self.starts, axis=-1)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """Each stratum's value, for each of its rows."""
        return np.repeat(values, self.sizes, axis=-1)

    def at(self, predictor: np.ndarray) -> State:
        raise NotImplementedError


class Cox(Likelihood):
    """The partial likelihood with Efron's rule for ties, as in lifelines and in R's ``coxph``.

    Rows run from the longest duration to the shortest. A cell is the answers at one time in one stratum, so its
    risk set is the stratum's rows down to the cell's last.
    """

    def __init__(self, x: Columns, duration: np.ndarray, event: np.ndarray, stratum: np.ndarray) -> None:
        earliest = np.full(stratum.max(initial=0) + 1, np.inf)
        np.minimum.at(earliest, stratum[event], duration[event].astype(float))
        rows = np.flatnonzero(duration >= earliest[stratum])
        rows = rows[np.lexsort((event[rows], -duration[rows], stratum[rows]))]
        super().__init__(x, event, stratum, rows)
        answers = np.flatnonzero(self.event)
        self._cells = np.flatnonzero(run_starts(stratum[rows[answers]], duration[rows[answers]]))
        self._ties = np.diff(self._cells, append=len(answers))
        self._first = answers[self._cells]
        self._stop = self._first + self._ties
        self._stratum = np.searchsorted(self.starts, self._first, side="right") - 1
        self._fraction = (np.arange(len(answers)) - self._each(self._cells)) / self._each(self._ties)
        self.times = duration[rows[self._first]]

    def _each(self, values: np.ndarray) -> np.ndarray:
        return np.repeat(values, self._ties)

    def _risk_sums(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each cell, the total of its risk set and of its answers."""
        total = np.zeros(len(values) + 1)
        np.cumsum(values, out=total[1:])
        through = total[self._stop]
        return through - total[self.starts[self._stratum]], through - total[self._first]

    def at(self, predictor: np.ndarray, weight: np.ndarray | float = 1.0) -> State:
        """With a ``weight`` for each of ``times``, residuals and information are those of columns times it."""
        predictor = predictor - self.spread(np.maximum.reduceat(predictor, self.starts))
        risk = np.exp(predictor)
        risk_phi, tie_phi = self._risk_sums(risk)
        # Efron: the l-th of d tied answers sees the risk set less the fraction l / d of the answers.
        inverse = 1 / np.maximum(self._each(risk_phi) - self._fraction * self._each(tie_phi), 1e-150)

        def by_cell(values: np.ndarray) -> np.ndarray:
            return np.add.reduceat(values, self._cells)

        hazard, hazard_spared_to_ties = by_cell(inverse), by_cell(inverse * self._fraction)

        def expected(weight: np.ndarray | float) -> np.ndarray:
            steps = np.zeros(len(risk) + 1)
            steps[self._stop - 1] = weight * hazard
            later = np.cumsum(steps[::-1])[::-1]
            cumulative = later[:-1] - self.spread(later[self.starts + self.sizes])
            cumulative[self.event] -= self._each(weight * hazard_spared_to_ties)
            return risk * cumulative

        residuals = -expected(weight)
        residuals[self.event] += self._each(np.broadcast_to(weight, len(hazard)))
        exposure = expected(weight**2)

        # The information needs Σ inverse²·(risk_phi_x - fraction·tie_phi_x)² over a cell's answers. Like any sum of
        # squares, that is the square at the mean fraction, plus the fractions' own squares around their mean.
        precision = by_cell(inverse**2)
        mean_fraction = by_cell(inverse**2 * self._fraction) / precision
        fraction_squares = (by_cell(inverse**2 * self._fraction**2) - precision * mean_fraction**2).clip(0)
        tied = np.flatnonzero(self._ties > 1)
        scale_at_mean = weight * np.sqrt(precision)
        scale_of_ties = (weight * np.sqrt(fraction_squares))[tied]

        def means(column: np.ndarray) -> np.ndarray:
            risk_phi_x, tie_phi_x = self._risk_sums(risk * column)
            at_mean = scale_at_mean * (risk_phi_x - mean_fraction * tie_phi_x)
            return np.concatenate([at_mean, scale_of_ties * tie_phi_x[tied]])

        def information(x: np.ndarray) -> np.ndarray:
            centres = np.array([means(column) for column in x])
            return _gram(x, exposure) - centres @ centres.T

        def by_stratum(column: np.ndarray) -> np.ndarray:
            stratum = np.concatenate([self._stratum, self._stratum[tied]])
            return self.sums(exposure * column**2) - np.bincount(stratum, means(column) ** 2)

        return State(predictor[self.event].sum() + np.log(inverse).sum(), residuals, information, by_stratum)


class Logistic(Likelihood):
    """Logistic regression with an intercept for each stratum, corrected for small strata.

    Fitted intercepts inflate the coefficients of a stratum of n rows by about n / (n - 1), so its predictor is
    multiplied by that ``inflation`` and its likelihood divided by it. This is the conditional likelihood when
    n = 2, has its slope and curvature at 0 for any n, and tends to it as n grows, but takes linear time.
    """

    def __init__(self, x: Columns, event: np.ndarray, stratum: np.ndarray) -> None:
        rows = np.flatnonzero(has_both(event, stratum))
        super().__init__(x, event, stratum, rows[np.argsort(stratum[rows], kind="stable")])
        self.inflation = self.spread(self.sizes / (self.sizes - 1))
        self._answers = self.sums(self.event.astype(float))
        self._intercepts = special.logit(self._answers / self.sizes)

    def at(self, predictor: np.ndarray) -> State:
        predictor = predictor * self.inflation
        for _ in range(100):
            logit = predictor + self.spread(self._intercepts)
            chance = special.expit(logit)
            variance = chance * (1 - chance)
            total, missed = self.sums(variance) + 1e-12, self._answers - self.sums(chance)
            if np.abs(missed).max() < 1e-8:
                break
            self._intercepts = self._intercepts + np.tanh(missed / total / 2) * 2
        weights, inflation = variance * self.inflation, self.inflation[self.starts]

        def information(x: np.ndarray) -> np.ndarray:
            centres = np.array([self.sums(variance * column) for column in x])
            return _gram(x, weights) - _gram(centres, inflation / total)

        def by_stratum(column: np.ndarray) -> np.ndarray:
            return self.sums(weights * column**2) - self.sums(variance * column) ** 2 * inflation / total

        each = special.log_expit(np.where(self.event, logit, -logit)) / self.inflation
        return State(each.sum(), self.event - chance, information, by_stratum)


def _gram(x: np.ndarray, weights: np.ndarray, chunk: int = 1024) -> np.ndarray:
    """x·diag(weights)·xᵀ, in pieces that stay in the cache."""
    pieces = (slice(start, start + chunk) for start in range(0, len(weights), chunk))
    return sum(((x[:, at] * weights[at]) @ x[:, at].T for at in pieces), np.zeros((len(x), len(x))))
