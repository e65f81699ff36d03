"""Newton's method for a stratified likelihood. It returns a converged fit, or says why there is none."""

from typing import NamedTuple

import numpy as np

from dialogcs.errors import AnalysisError
from dialogcs.stats.likelihoods import Likelihood, State

# A position dummy often covers a few rows that all end alike, and its coefficient would run off to infinity
# with no effect on the terms. This penalty, on the controls only, stops it.
RIDGE = 1e-4
_ITERATIONS = 60
# A step that moves no row's predictor further than this leaves the information as good as unchanged.
_SMALL_STRIDE = 0.003
_NOTHING = 1e-7
_HUGE, _VAGUE = 5, 3


class NotEstimable(AnalysisError):
    """The request is sound, but these data cannot answer it.

    ``term`` is the place of the term at fault, if one is, and ``separated`` whether it predicts the outcome perfectly.
    If only the test is impossible, there is still an ``estimate``.
    """

    def __init__(self, reason: str, term: int | None = None, separated: bool = False, estimate: float = np.nan) -> None:
        super().__init__(reason)
        self.term, self.separated, self.estimate = term, separated, estimate


class Fit(NamedTuple):
    """A maximum. The first columns of ``model.x`` are the ``terms``, and the rest are controls."""

    model: Likelihood
    terms: list[str]
    coefficients: np.ndarray
    covariance: np.ndarray
    state: State

    def adjusted(self, term: int) -> np.ndarray:
        """A term's column, less what the other columns explain of it."""
        return self.covariance[term] / self.covariance[term, term] @ self.model.x


def maximise(model: Likelihood, terms: list[str]) -> Fit:
    """Fit ``model``.

    Raises:
        NotEstimable: If a term cannot be told from the other columns, or its effect has no finite estimate.
    """
    x, count = model.x, len(terms)
    ridge, reach = RIDGE * (np.arange(len(x)) >= count), np.ptp(x[:count], axis=1)
    coefficients = np.zeros(len(x))
    state = model.at(coefficients @ x)
    information = state.information(x)
    _require_identified(information, terms)
    at_start = np.diag(information)[:count].copy()
    information += np.diag(ridge)
    for _ in range(_ITERATIONS):
        score = x @ state.residuals - ridge * coefficients
        try:
            step = np.linalg.solve(information, score)
        except np.linalg.LinAlgError:
            break
        if abs(score @ step) < 1e-7 and np.abs(step[:count] * reach).max() < 1e-4:
            # Separation: without the penalty on the controls, a very large and uncertain estimate would be infinite.
            covariance = np.linalg.inv(information)
            vague = np.abs(np.diag(covariance)[:count]) * reach**2 > _VAGUE**2
            if (vague & (np.abs(coefficients[:count] * reach) > _HUGE)).any():
                break
            return Fit(model, terms, coefficients, covariance, state)
        height = state.log_likelihood - ridge @ coefficients**2 / 2
        stride = np.abs(step @ x).max()
        step *= min(1, _HUGE / stride)
        for _ in range(20):
            trial = coefficients + step
            state = model.at(trial @ x)
            if state.log_likelihood - ridge @ trial**2 / 2 >= height - 1e-9 * abs(height):
                break
            step /= 2
        coefficients = trial
        if stride > _SMALL_STRIDE:
            information = state.information(x) + np.diag(ridge)
        if (np.diag(information)[:count] < _NOTHING * at_start).any():
            break
    sizes = np.abs(coefficients[:count] * reach)
    if sizes.max() > _HUGE:
        raise NotEstimable(
            f"separation: {terms[sizes.argmax()]} predicts the outcome perfectly, so its effect has no finite "
            "estimate. More data or fewer covariates are needed",
            int(sizes.argmax()),
            separated=True,
        )
    raise NotEstimable("the fit did not converge. More data or fewer covariates are needed")


def _require_identified(information: np.ndarray, terms: list[str]) -> None:
    """Each term must vary within risk sets in a way that the controls and the earlier terms do not."""
    for term, name in enumerate(terms):
        others = np.r_[:term, len(terms) : len(information)].astype(int)
        shared, own = information[others, term], information[term, term]
        explained = shared @ np.linalg.pinv(information[np.ix_(others, others)], 1e-10, True) @ shared
        if own - explained <= _NOTHING * (1 + own):
            rivals = "the controls and the terms before it" if term else "the controls"
            raise NotEstimable(f"{name} cannot be told from {rivals} in these data", term)
