"""Corrections for making many tests. A missing p-value is no test, and stays missing."""

from collections.abc import Callable

import numpy as np


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjusted p-values, which hold the chance of any false finding at the level."""
    return _adjusted(p, _step_down)


def _step_down(p: np.ndarray) -> np.ndarray:
    """statsmodels has this too, but collects all garbage on each call, which takes seconds beside a large corpus."""
    smallest_first, adjusted = np.argsort(p), np.empty(len(p))
    tests_left = np.arange(len(p), 0, -1)
    adjusted[smallest_first] = np.maximum.accumulate(p[smallest_first] * tests_left).clip(max=1)
    return adjusted


def false_discovery(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's q-values, which hold the expected share of false findings at the level."""
    from scipy.stats import false_discovery_control

    return _adjusted(p, false_discovery_control)


def _adjusted(p: np.ndarray, adjust: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    adjusted = np.array(p, dtype=float)
    known = ~np.isnan(adjusted)
    if known.any():
        adjusted[known] = adjust(adjusted[known])
    return adjusted
