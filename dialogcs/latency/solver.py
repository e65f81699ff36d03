"""Newton's method for a stratified likelihood. It returns a converged fit, or says why there is none."""

from typing import NamedTuple

import numpy as np

from dialogcs.errors import AnalysisError
from dialogcs.latency.likelihoods import Model, State

__all__ = ["Fit", "NotEstimable", "maximise"]

# A position dummy often covers a few rows that all end alike, and its coefficient would run off to infinity
# with no effect on the terms. This penalty, on the controls only, stops it.
RIDGE = 1e-4
_ITERATIONS = 60
_NOTHING = 1e-7


class NotEstimable(AnalysisError):
    """The request is sound, but these data cannot answer it."""


class Fit(NamedTuple):
    """A maximum. The first columns of ``model.x`` are the ``terms``, and the rest are controls."""

    model: Model
    terms: list[str]
    coefficients: np.ndarray
    covariance: np.ndarray
    state: State

    def adjusted(self, term: int) -> np.ndarray:
        """A term's column, less what the other columns explain of it."""
        return self.covariance[term] / self.covariance[term, term] @ self.model.x

    def without(self, term: int) -> State:
        """The likelihood at its maximum when the term has no effect."""
        start, free = self.coefficients.copy(), np.arange(len(self.coefficients)) != term
        start[term] = 0
        return _climb(self.model, self.terms, start, free)[2]


def maximise(model: Model, terms: list[str]) -> Fit:
    """Fit ``model``.

    Raises:
        NotEstimable: If a term cannot be told from the other columns, or its effect has no finite estimate.
    """
    start = np.zeros(len(model.x))
    coefficients, information, state = _climb(model, terms, start, start == 0)
    return Fit(model, terms, coefficients, np.linalg.inv(information), state)


def _climb(
    model: Model, terms: list[str], coefficients: np.ndarray, free: np.ndarray
) -> tuple[np.ndarray, np.ndarray, State]:
    x, count = model.x, len(terms)
    ridge, reach = RIDGE * (np.arange(len(x)) >= count), np.ptp(x[:count], axis=1)
    state = model.at(coefficients @ x)
    information = state.information(x)
    if free.all():
        _require_identified(information, terms)
    at_start, step = np.diag(information)[:count], np.zeros(len(x))
    for _ in range(_ITERATIONS):
        information = information + np.diag(ridge)
        score = x @ state.residuals - ridge * coefficients
        try:
            step[free] = np.linalg.solve(information[np.ix_(free, free)], score[free])
        except np.linalg.LinAlgError:
            break
        if abs(score @ step) < 1e-7 and np.abs(step[:count] * reach).max() < 1e-4:
            left = 1 / np.diag(np.linalg.inv(information))[:count] / at_start
            if free.all() and np.abs(coefficients[:count] * reach).max() > 5 and left.min() < 1e-3:
                break
            return coefficients, information, state
        height = state.log_likelihood - ridge @ coefficients**2 / 2
        step *= min(1, 5 / np.abs(step @ x).max())
        for _ in range(20):
            trial = coefficients + step
            state = model.at(trial @ x)
            if state.log_likelihood - ridge @ trial**2 / 2 >= height - 1e-9 * abs(height):
                break
            step /= 2
        coefficients, information = trial, state.information(x)
        if (np.diag(information)[:count] < _NOTHING * at_start).any():
            break
    sizes = np.abs(coefficients[:count] * reach)
    if sizes.max() > 5:
        raise NotEstimable(
            f"separation: {terms[sizes.argmax()]} predicts the answers perfectly, so its effect has no finite "
            "estimate. More data or fewer covariates are needed"
        )
    raise NotEstimable("the fit did not converge. More data or fewer covariates are needed")


def _require_identified(information: np.ndarray, terms: list[str]) -> None:
    """Each term must vary within risk sets in a way that the controls and the earlier terms do not."""
    for term, name in enumerate(terms):
        others = np.r_[:term, len(terms) : len(information)].astype(int)
        shared, own = information[others, term], information[term, term]
        explained = shared @ np.linalg.pinv(information[np.ix_(others, others)], 1e-10, True) @ shared
        if own - explained <= _NOTHING * (1 + own):
            rivals = "the controls and the terms before it" if term else "the prompt's position and length"
            raise NotEstimable(f"{name} cannot be told from {rivals} in these data")
