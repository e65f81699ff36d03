"""What a baseline gives, and the reasons for which it may give less."""

from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np


class Estimates(NamedTuple):
    """The columns of a summary. Each is one value, or an array with an item for each outcome.

    For several speakers or pairs, the arrays have a row for each. ``information`` is how many independent
    observations an estimate is worth, and ``variance`` is the variance of one. ``clusters`` is what the test
    took for independent, if it flipped signs.
    """

    observed: np.ndarray | float = np.nan
    expected: np.ndarray | float = np.nan
    estimate: np.ndarray | float = np.nan
    ci_low: np.ndarray | float = np.nan
    ci_high: np.ndarray | float = np.nan
    p: np.ndarray | float = np.nan
    p_one_tailed: np.ndarray | float = np.nan
    se: np.ndarray | float = np.nan
    information: np.ndarray | float = np.nan
    variance: np.ndarray | float = np.nan
    triggers: np.ndarray | float = np.nan
    informative: np.ndarray | float = np.nan
    conversations: np.ndarray | float = np.nan
    test: np.ndarray | str | None = None
    clusters: str | None = None
    reason: np.ndarray | str | None = None

    def column(self, name: str) -> Any:
        """A field as a table holds it: a code as plain text."""
        value = getattr(self, name)
        return value.value if isinstance(value, StrEnum) else value

    def of_outcome(self, outcome: int) -> "Estimates":
        """The figures of one outcome, as single values."""
        return Estimates._make(value[outcome] if isinstance(value, np.ndarray) else value for value in self)


def reason_where(condition: np.ndarray, reason: str) -> np.ndarray:
    """The reason where the condition holds, and ``None`` elsewhere."""
    return np.array([None, str(reason)])[condition.astype(int)]
