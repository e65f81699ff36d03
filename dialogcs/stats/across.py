"""A regression whose terms differ between people, such as their age or group, as models for ``inference.estimate``."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.reasons import Reason
from dialogcs.stats.grouping import circles, combine
from dialogcs.stats.independence import Independence, Level
from dialogcs.stats.solver import NotEstimable

_NOTHING = 1e-8
# Circles are the clusters if they give this many degrees of freedom.
_CIRCLE_FREEDOM = 4 - _NOTHING


class Spread(NamedTuple):
    """For each coefficient, its variance and the degrees of freedom of that; 0 if one cluster alone fixes it."""

    variance: np.ndarray
    freedom: np.ndarray


class Contrast(NamedTuple):
    """One coefficient of ``across_people``, with the ``bound`` and the ``least_error`` of a ``Mean``."""

    estimate: float
    place: int
    clustered: Callable[[Independence], tuple[Spread, np.ndarray]]
    bound: float = np.inf
    least_error: float = 0.0

    def spread(self, independence: Independence) -> tuple[float, float, str]:
        """The standard error, its degrees of freedom, and what was taken for independent."""
        (variance, freedom), by_circle = self.clustered(independence)
        clusters = Level.CIRCLES.value if by_circle[self.place] else "people and conversations"
        return float(np.sqrt(variance[self.place])), float(freedom[self.place]), clusters


def across_people(
    outcome: np.ndarray,
    terms: Mapping[str, np.ndarray],
    controls: Sequence[np.ndarray] = (),
    weights: np.ndarray | None = None,
    *,
    logistic: bool = False,
) -> dict[str, Contrast]:
    """Weighted least squares or, for an outcome that is a share, a ``logistic`` regression: the ``intercept`` and each
    term. An unweighted logistic model has standard errors of its own, and they are a floor.

    Raises:
        NotEstimable: If a term cannot be told from the other columns, or the model has no finite fit.
    """
    design = np.column_stack([np.ones(len(outcome)), *terms.values(), *controls]).astype(float)
    scale = np.abs(design).max(axis=0, initial=1e-12)
    design, outcome = design / scale, outcome.astype(float)
    weight = np.ones(len(outcome)) if weights is None else weights
    if len(design) < design.shape[1] or np.linalg.matrix_rank(design) < design.shape[1]:
        raise NotEstimable(Reason.REDUNDANT)
    if logistic:
        coefficients, expected = _logistic_fit(outcome, design, weight)
        root = np.sqrt(weight * expected * (1 - expected))
    else:
        root = np.sqrt(weight)
        coefficients = np.linalg.lstsq(design * root[:, None], outcome * root)[0]
        expected = design @ coefficients
    sandwich = Sandwich(design * scale * root[:, None], weight * (outcome - expected) / root)
    least_errors = np.linalg.norm(sandwich.contrasts, axis=0) if logistic and weights is None else 0 * scale
    clustered = cache(sandwich.clustered)
    return {
        name: Contrast(coefficients[place] / scale[place], place, clustered, least_error=least_errors[place])
        for place, name in enumerate(["intercept", *terms])
    }


def _logistic_fit(share: np.ndarray, design: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    with warnings.catch_warnings(action="ignore"):  # Separation is told from the fit itself.
        fit = GLM(share, design, Binomial(), var_weights=weight).fit(tol=1e-10)
    if not fit.converged or (fit.mu * (1 - fit.mu)).min() < 1e-7:
        raise NotEstimable(Reason.SEPARATION, separated=True)
    return fit.params, fit.mu


class Sandwich:
    """The jackknife variance that leaves out one cluster at a time (CR3), with Satterthwaite's degrees of freedom.

    ``design`` and ``residuals`` are those of a weighted fit, each multiplied by the root of the weights.
    """

    def __init__(self, design: np.ndarray, residuals: np.ndarray) -> None:
        self.basis, triangle = np.linalg.qr(design)
        self.contrasts, self.residuals = np.linalg.inv(triangle).T, residuals

    def clustered(self, independence: Independence) -> tuple[Spread, np.ndarray]:
        """The spread, and whether each coefficient's clusters are the circles. Where those are too few, they are the
        people, and whatever more the rows of one partner, pair or conversation have in common is added."""
        widest = self.by(independence.circle)
        enough = widest.freedom >= _CIRCLE_FREEDOM
        if enough.all():
            return widest, enough
        # One interviewer who meets every family links them all, but is no reason to part a family.
        companies, people = (
            self.by(circles(independence.conversation, independence.person)),
            self.by(independence.person),
        )
        variance, freedom = np.where(companies.freedom >= _CIRCLE_FREEDOM, companies, people)
        of_partners = () if independence.partner is None else (Level.PARTNERS, Level.PAIRS)
        for shared in map(independence.codes, (*of_partners, Level.CONVERSATIONS)):
            wider, both = self.by(shared), self.by(combine(independence.person, shared))
            variance = variance + np.where(wider.freedom > 0, (wider.variance - both.variance).clip(0), 0)
        return Spread(np.where(enough, widest.variance, variance), np.where(enough, widest.freedom, freedom)), enough

    def by(self, cluster: np.ndarray) -> Spread:
        """The spread if rows are independent unless they share a ``cluster``."""
        cluster = pd.factorize(cluster)[0]
        scores = np.column_stack([np.bincount(cluster, column * self.residuals) for column in self.basis.T])
        leverage = np.array([[np.bincount(cluster, a * b) for a in self.basis.T] for b in self.basis.T]).T
        values, vectors = np.linalg.eigh(leverage)
        full = values > 1 - _NOTHING
        turned = vectors.transpose(0, 2, 1) @ self.contrasts
        adjusted = vectors @ (turned / np.where(full, np.inf, 1 - values)[..., None])
        variance = (np.einsum("gp,gpk->gk", scores, adjusted) ** 2).sum(axis=0)

        pushed = leverage @ adjusted
        own, shared = (adjusted * pushed).sum(axis=1), (pushed**2).sum(axis=1)
        across = (np.einsum("gpk,gqk->pqk", pushed, pushed) ** 2).sum(axis=(0, 1))
        squares = (own**2 - 2 * own * shared).sum(axis=0) + across
        fixed = (turned**2 * full[..., None]).sum(axis=(0, 1)) > _NOTHING * (self.contrasts**2).sum(axis=0)
        return Spread(variance, np.where(fixed, 0, (own - shared).sum(axis=0) ** 2 / np.where(fixed, 1, squares)))
