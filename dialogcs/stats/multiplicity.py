"""Corrections for making many tests. A missing p-value is no test, and stays missing."""

import numpy as np


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjusted p-values, which hold the chance of any false finding at the level."""
    # statsmodels has this too, but collects all garbage on each call, which takes seconds beside a large corpus.
    p = np.array(p, dtype=float)
    tests = np.count_nonzero(~np.isnan(p))
    smallest_first = np.argsort(p)[:tests]
    p[smallest_first] = np.maximum.accumulate(p[smallest_first] * np.arange(tests, 0, -1)).clip(max=1)
    return p


def false_discovery(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's q-values, which hold the expected share of false findings at the level."""
    from scipy.stats import false_discovery_control

    q = np.array(p, dtype=float)
    known = ~np.isnan(q)
    q[known] = false_discovery_control(q[known])
    return q
