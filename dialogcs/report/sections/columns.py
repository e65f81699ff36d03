"""Columns that several of the page's tables have."""

from collections.abc import Callable
from typing import Any

from dialogcs.wording import interval, number, p_equals, points

__all__ = ["FEWER_TRIGGERS", "bounds", "decimals", "in_points", "in_ratios", "interval_and_p"]

FEWER_TRIGGERS = (
    "There can be fewer triggers than in the answer: an odds ratio leaves out sets of comparable turns that all have "
    "the same outcome."
)


def decimals(digits: int) -> Callable[[Any], str]:
    return lambda value: number(value, digits)


def bounds(format: Callable[[Any], str], low: str = "ci_low", high: str = "ci_high") -> Callable[[Any], str]:
    """The function that writes a row's interval."""
    return lambda row: interval(format(row[low]), format(row[high]))


def in_points() -> dict[str, Any]:
    return {"Points": ("estimate", points), "95% interval": bounds(points)}


def in_ratios(title: str = "Odds ratio", column: str = "odds_ratio") -> dict[str, Any]:
    return {title: (column, decimals(2)), "95% interval": bounds(decimals(2))}


def interval_and_p(row: Any, p: str = "p_holm") -> str:
    """What follows a ratio in a sentence: 95% interval 1.10 to 1.52; p = 0.004."""
    return f"95% interval {bounds(decimals(2))(row)}; {p_equals(row[p])}"
