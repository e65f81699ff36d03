"""A mean, or a ratio of two sums, as a model for ``inference.estimate``."""

from dataclasses import dataclass

import numpy as np

from dialogcs.reasons import Reason
from dialogcs.stats.independence import MIN_CLUSTERS, STRETCHES
from dialogcs.stats.model import Fitted
from dialogcs.stats.randomisation import Sums, t_test
from dialogcs.stats.solver import NotEstimable

_ROWS_FOR_STRETCHES = 2 * STRETCHES


@dataclass(frozen=True)
class Mean:
    """Σ ``total`` / Σ ``weight``, tested against 0. Without weights it is the rows' plain mean.

    Attributes:
        bound: The largest size that it can have.
        least_error: Its standard error if rows were independent, where that is known.
        in_time: Whether the rows are brief events in time, so that stretches of them can stand in for clusters.
    """

    total: np.ndarray
    weight: np.ndarray | float = 1.0
    bound: float = np.inf
    least_error: float = 0.0
    in_time: bool = False

    @property
    def informative(self) -> np.ndarray:
        return np.broadcast_to(self.weight, len(self.total)) > 0

    def fit(self, cluster: np.ndarray, few: bool) -> Fitted:
        if not self.informative.any():
            raise NotEstimable(Reason.NOTHING_TO_COMPARE)
        totals = np.bincount(cluster, self.total)
        weights = np.bincount(cluster, np.broadcast_to(self.weight, len(cluster)))
        mean = np.array([totals.sum() / weights.sum()])
        if few and not self.in_time:
            raise NotEstimable(Reason.FEW_CONVERSATIONS.format(least=MIN_CLUSTERS), estimate=mean.item())
        if few and self.informative.sum() < _ROWS_FOR_STRETCHES:
            raise NotEstimable(Reason.FEW_ROWS.format(least=_ROWS_FOR_STRETCHES), estimate=mean.item())
        sums = Sums(totals[weights > 0, None], weights[weights > 0])
        floor = (lambda null: t_test(mean, self.least_error, null)) if self.least_error else None
        return Fitted(mean, sums, weights.sum(), np.array([self.least_error**2 * weights.sum()]), floor=floor)
