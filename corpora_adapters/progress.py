"""How a long loop shows its progress."""

from collections.abc import Callable, Iterable
from typing import Any

Progress = Callable[[Iterable[Any], str, int], Iterable[Any]]
"""Wraps a loop: given its items, a description and their number, it gives back the items."""


def quietly(items: Iterable[Any], description: str, total: int) -> Iterable[Any]:
    """The ``Progress`` that shows nothing."""
    return items
