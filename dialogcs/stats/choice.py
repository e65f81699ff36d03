"""The one rule for choosing a test: flip the signs of clusters where there are enough, and otherwise shift."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.stats import randomisation
from dialogcs.stats.grouping import combine
from dialogcs.stats.randomisation import Test

__all__ = [
    "MIN_CLUSTERS",
    "STRETCHES",
    "Clusters",
    "Method",
    "choose_clusters",
    "stretches",
]

MIN_CLUSTERS = 8
STRETCHES = 12


class Method(StrEnum):
    """Which test was made, as the column ``test`` has it."""

    FLIPS = "sign flips"
    SHIFTS = "circular shifts"


class Clusters(NamedTuple):
    """Groups of rows that are taken for independent of each other: what they are, and each row's code."""

    name: str
    codes: np.ndarray


def choose_clusters(
    candidates: Mapping[str, np.ndarray], informative: np.ndarray | None = None, least: int = MIN_CLUSTERS
) -> Clusters | None:
    """The first of the ``candidates`` that has enough clusters with an ``informative`` row. List the widest first.

    With ``None``, there are too few: test within them, by ``shifts`` together with ``flips`` of ``stretches``.

    >>> choose_clusters({"schools": np.arange(20) // 10, "classes": np.arange(20) // 2}).name
    'classes'
    """
    for name, codes in candidates.items():
        if len(pd.unique(codes if informative is None else codes[informative])) >= least:
            return Clusters(name, combine(codes))
    return None


def stretches(informative: np.ndarray, order: np.ndarray, count: int = STRETCHES) -> np.ndarray:
    """Each row's stretch of time. ``order`` lists the rows in time, and the stretches share the informative ones."""
    stretch = np.empty(len(order), dtype=int)
    stretch[order] = (np.cumsum(informative[order]) - 1).clip(0) * count // informative.sum()
    return stretch


def flip_test(xy: np.ndarray, xx: np.ndarray, seed: int = 0, *, bound: float = 1.0) -> Test:
    """TEMPORARY: this module goes when its last callers use ``inference.estimate``."""
    test, value = randomisation.flip_test(randomisation.Sums(xy, xx), seed), xy.sum(axis=0) / xx.sum()
    return test._replace(
        ci_low=test.ci_low.clip(np.minimum(value, -bound)), ci_high=test.ci_high.clip(max=np.maximum(value, bound))
    )
