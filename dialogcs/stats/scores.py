"""A term of a stratified likelihood, logistic or Cox's, as a model for ``inference.estimate``.

The score is taken as linear around the estimate, so that the tests of least squares apply to it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dialogcs.reasons import Reason
from dialogcs.stats.condensing import maximise_condensed
from dialogcs.stats.grouping import combine, group_means
from dialogcs.stats.independence import Independence, Level
from dialogcs.stats.least_squares import orthonormal
from dialogcs.stats.likelihoods import Logistic, State
from dialogcs.stats.model import Fitted
from dialogcs.stats.randomisation import Series, Sums, t_test
from dialogcs.stats.solver import Fit, NotEstimable


@dataclass(frozen=True)
class Score:
    """One ``term`` of a ``maximum``, as a log ratio, ``less`` a bias that has been measured.

    With a time-weighted ``state``, the effect is that of the term's product with the weight, one Newton step from 0.
    """

    maximum: Fit
    term: int
    less: float = 0.0
    state: State | None = None
    bound: float = np.inf

    @cached_property
    def _residuals(self) -> np.ndarray:
        return (self.state or self.maximum.state).residuals

    @cached_property
    def _column(self) -> np.ndarray:
        return self.maximum.adjusted(self.term)

    @cached_property
    def _information(self) -> np.ndarray:
        """Each stratum's."""
        return (self.state or self.maximum.state).by_stratum(self._column).clip(0)

    @cached_property
    def _step(self) -> float:
        return float(self._column @ self._residuals / self._information.sum())

    @cached_property
    def _estimate(self) -> float:
        return self._step if self.state else self.maximum.coefficients[self.term] - self.less

    @property
    def informative(self) -> np.ndarray:
        likelihood = self.maximum.model
        informative = np.zeros(likelihood.design_rows, dtype=bool)
        informative[likelihood.rows] = likelihood.spread(self._information > 1e-9 * self._information.sum())
        return informative

    def fit(self, cluster: np.ndarray, few: bool) -> Fitted:
        likelihood, column, total = self.maximum.model, self._column, self._information.sum()
        # A stratum's information is shared among its rows, since a stretch of time may cut through it.
        information = column**2 * likelihood.spread(self._information / likelihood.sums(column**2).clip(1e-300))
        score = column * self._residuals + information * (self._estimate - self._step)
        cluster, value = combine(cluster[likelihood.rows]), np.array([self._estimate])
        sums = Sums(np.bincount(cluster, score)[:, None], np.bincount(cluster, information))
        return Fitted(value, sums, total, np.ones(1), self._series, lambda null: t_test(value, total**-0.5, null))

    def _series(self, independence: Independence) -> list[Series]:
        """The term and the working response, both residualised on the other columns."""
        x = self.maximum.model.x
        others = np.delete(x, self.term, axis=0)
        basis = orthonormal(others @ others.T).T @ others
        both = np.array([self._residuals, x[self.term]])
        residuals, column = both - both @ basis.T @ basis
        squares = column @ column
        residuals -= column * (residuals @ column) / squares
        response = self._estimate * column + residuals * squares / self._information.sum()
        order, sizes = self._in_series(independence)
        return [Series(np.vstack([response, column, basis]).T[order], sizes)]

    def _in_series(self, independence: Independence) -> tuple[np.ndarray, np.ndarray]:
        """The rows in the order in which they are shifted, and the length of each series: a pair, or else a stratum.

        Two people's private runs can coincide by chance, and every stratum of the pair then sees the same coincidence.
        So all are shifted at once. To move one person's turns later is to move the other's earlier, and so the second
        direction runs backwards.
        """
        likelihood = self.maximum.model
        rows, who = likelihood.rows, independence[likelihood.rows]
        if who.partner is None:
            return np.lexsort((rows, likelihood.spread(likelihood.starts))), likelihood.sizes
        pair, backwards = combine(who.conversation, who.codes(Level.PAIRS)), who.partner < who.person
        return np.lexsort((np.where(backwards, -rows, rows), backwards, pair)), np.bincount(pair)


def logistic(
    outcome: np.ndarray, terms: Mapping[str, np.ndarray], strata: np.ndarray, controls: Sequence[np.ndarray] = ()
) -> dict[str, Score | NotEstimable]:
    """A logistic regression with an intercept for each stratum, as a model of each term's log odds ratio.

    A term that cannot be estimated gives its reason in place of an effect, and the others are fitted without it.
    """
    failed = {name: reason for name, values in terms.items() if (reason := _without_variation(values, strata))}
    names, controls = [name for name in terms if name not in failed], list(controls)
    fitted: dict[str, Score] = {}
    while names and not fitted:
        try:
            maximum = maximise_condensed(
                Logistic, [*map(terms.__getitem__, names), *controls], [outcome], strata, names
            )
            fitted = {name: Score(maximum, place) for place, name in enumerate(names)}
        except NotEstimable as error:
            if error.term is None:
                break
            faulty = names.pop(error.term)
            failed[faulty] = Reason.SEPARATION if error.separated else Reason.REDUNDANT
            if error.separated:  # It is still held fixed.
                controls.append(terms[faulty])
    return {name: fitted.get(name) or NotEstimable(failed.get(name, Reason.NO_FIT)) for name in terms}


def _without_variation(values: np.ndarray, strata: np.ndarray) -> Reason | None:
    if not len(values) or values.min() == values.max():
        return Reason.CONSTANT_TERM
    return Reason.STEADY_TERM if np.allclose(values, group_means(values, strata), rtol=1e-12, atol=0) else None
