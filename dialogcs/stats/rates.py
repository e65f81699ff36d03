"""Intervals for many rates at once, whose trials are clustered. They hold at 0% and 100% too."""

import numpy as np

from dialogcs.stats.grouping import combine
from dialogcs.stats.independence import Independence
from dialogcs.stats.ratios import ratio


def rate_intervals(
    events: np.ndarray, trials: np.ndarray, rate: np.ndarray, independence: Independence
) -> tuple[np.ndarray, np.ndarray]:
    """The 95% limits of Σ ``events`` / Σ ``trials`` for each code of ``rate``; NaN for one that only one cluster has.

    This is Korn and Graubard's (1998) interval: Clopper and Pearson's, for as many independent trials as would give the
    variance that the clusters do. That variance is the jackknife's, since a few clusters may hold most trials.

    Example:
        >>> ten_people = Independence.of(np.arange(10), np.arange(10))
        >>> low, high = rate_intervals(np.zeros(10), np.full(10, 20), np.zeros(10, int), ten_people)
        >>> print(low, high.round(3))
        [0.] [0.024]
    """
    from scipy.special import betaincinv, stdtrit

    widest = independence.clusters()
    cell = combine(rate, widest.codes if widest else independence.conversation)
    events, trials = np.bincount(cell, events), np.bincount(cell, trials)
    of_cell = np.zeros(len(events), dtype=int)
    of_cell[cell] = rate
    clusters, all_events, all_trials = (np.bincount(of_cell, one) for one in (trials > 0, events, trials))
    share = ratio(all_events, all_trials)

    without = ratio(all_events[of_cell] - events, all_trials[of_cell] - trials)
    variance = ratio(clusters - 1, clusters) * np.bincount(of_cell, (without - share[of_cell]) ** 2)
    worth = np.minimum(ratio(share * (1 - share), variance, np.inf), all_trials)
    worth *= (stdtrit(all_trials - 1, 0.975) / stdtrit(clusters - 1, 0.975)) ** 2
    hits, misses = share * worth, (1 - share) * worth
    low = np.where(hits == 0, 0, betaincinv(hits, misses + 1, 0.025))
    return low, np.where(misses == 0, 1, betaincinv(hits + 1, misses, 0.975))
