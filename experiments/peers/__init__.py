"""Races against other tools. Each module has ``races()``, which yields ``Race`` objects for the benchmark."""

from collections.abc import Callable
from typing import NamedTuple


class Race(NamedTuple):
    """One job, done by dialogcs and by a peer. ``target`` is how many times as fast dialogcs should be."""

    job: str
    ours: Callable[[], object]
    peer_name: str
    peer: Callable[[], object]
    target: float
