"""Many controls as a few columns, so that a likelihood can be maximised over millions of rows.

The controls matter to a term's estimate in two ways only: by what they add to the linear predictor, and by what they
explain of the term. Both are fitted on a sample of the strata, and become columns for all the rows. The sample's
errors in the one and in the other enter the estimate only as their product, which is far below its standard error.
"""

from collections.abc import Callable

import numpy as np

from dialogcs.stats.likelihoods import Columns, Likelihood
from dialogcs.stats.solver import Fit, NotEstimable, maximise

SAMPLE = 200_000


def maximise_condensed(
    model_of: Callable[..., Likelihood], x: Columns, outcome: Columns, stratum: np.ndarray, terms: list[str]
) -> Fit:
    """``maximise(model_of(x, *outcome, stratum), terms)``, with the controls condensed if the rows are many."""
    count = len(terms)
    if len(stratum) > 2 * SAMPLE and len(x) > 2 * count + 1:
        rows = _sample(stratum)
        try:
            pilot = maximise(model_of([one[rows] for one in x], *(one[rows] for one in (*outcome, stratum))), terms)
        except NotEstimable:  # A rare term needs all the rows.
            return maximise(model_of(x, *outcome, stratum), terms)
        mixtures = [pilot.coefficients, *pilot.covariance[:count] / np.diag(pilot.covariance)[:count, None]]
        x = [*x[:count], *(_mixed(x[count:], weights[count:]) for weights in mixtures)]
    return maximise(model_of(x, *outcome, stratum), terms)


def _sample(stratum: np.ndarray) -> np.ndarray:
    """``SAMPLE`` rows, from whole strata as far as their sizes allow."""
    sizes = np.bincount(stratum)
    order = np.random.default_rng(0).permutation(len(sizes))
    chosen = np.zeros(len(sizes), dtype=bool)
    chosen[order[: np.searchsorted(sizes[order].cumsum(), SAMPLE) + 1]] = True
    rows = np.flatnonzero(chosen[stratum])
    return rows[np.linspace(0, len(rows) - 1, SAMPLE).astype(int)]


def _mixed(columns: Columns, weights: np.ndarray) -> np.ndarray:
    total = np.zeros(len(columns[0]), dtype=np.float32)
    for column, weight in zip(columns, weights.astype(np.float32), strict=True):
        total += column * weight
    return total / (total.std() or 1)
