"""What came before each utterance: the last mixed one, the speaker's own, and someone else's."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from corpora_adapters.interface import run_starts

WINDOW = 5
"""How far back a prime is sought: among so many of the speaker's own utterances, and as many of the others'.

The two sides are counted apart. On one common count, a partner's long turn would push the speaker's own prime out of
the window, and since long turns are mixed more often, the partner's prime would get the credit for it.
"""

NONE = -1
"""In place of a row, where there is no such utterance."""


class Prime(NamedTuple):
    """For each utterance, the ``row`` of its prime or ``NONE``, and the ``distance``: 1 for the latest, or for none."""

    row: np.ndarray
    distance: np.ndarray

    @property
    def present(self) -> np.ndarray:
        return (self.row != NONE).astype(np.int8)


class History:
    """Utterances in spoken order. Nothing is carried from one ``stretch`` of unbroken talk into the next.

    The methods take a yes or no for each utterance, and give for each the row of an earlier one, or ``NONE``.

    Example:
        >>> history = History(stretch=np.zeros(4), speaker=np.array([0, 1, 0, 0]))
        >>> mixed = np.array([True, True, False, False])
        >>> history.own_last(mixed).tolist(), history.partners_last(mixed).tolist()
        ([-1, -1, 0, 0], [-1, 0, 1, 1])
        >>> history.own_prime(mixed).distance.tolist()
        [1, 1, 1, 2]
    """

    def __init__(self, stretch: np.ndarray, speaker: np.ndarray) -> None:
        self.stretch, self.speaker, self.rows = stretch, speaker, np.arange(len(stretch))

    @cached_property
    def _by_speaker(self) -> np.ndarray:
        return np.argsort(self.speaker, kind="stable")

    def last(self, chosen: np.ndarray) -> np.ndarray:
        """The last chosen utterance before each, by anyone."""
        return self._in_stretch(_last_before(chosen))

    def own_last(self, chosen: np.ndarray) -> np.ndarray:
        """The last chosen utterance of the same speaker."""
        order, found = self._by_speaker, np.empty_like(self.rows)
        found[order] = np.append(order, NONE)[_last_before(chosen[order])]
        return self._in_stretch(np.where(self.speaker[found] == self.speaker, found, NONE))

    def partners_last(self, chosen: np.ndarray) -> np.ndarray:
        """The last chosen utterance of any other speaker."""
        last = self.last(chosen)
        # If that is the speaker's own, go back to before the whole run of their chosen utterances.
        opens_run = np.zeros(len(chosen), dtype=bool)
        opens_run[chosen] = run_starts(self.speaker[chosen], self.stretch[chosen])
        before_run = np.append(last, NONE)[self.last(opens_run)]
        return np.where(self.speaker[last] == self.speaker, before_run, last)

    @cached_property
    def said(self) -> np.ndarray:
        """How many utterances the speaker has made before each, in its stretch."""
        return self._own_before(self.rows) - self._own_before(self._first)

    @cached_property
    def heard(self) -> np.ndarray:
        """How many the others have made."""
        return self.rows - self._first - self.said

    def own_prime(self, chosen: np.ndarray) -> Prime:
        """The last chosen one of the speaker's last five utterances."""
        last = self.own_last(chosen)
        return _within_window(last, self.said - self.said[last])

    def partners_prime(self, chosen: np.ndarray) -> Prime:
        """The last chosen one of the last five utterances that the speaker has heard."""
        last = self.partners_last(chosen)
        said_since = self._own_before(self.rows) - self._own_before(last)
        return _within_window(last, self.rows - last - said_since)

    @cached_property
    def _first(self) -> np.ndarray:
        return np.maximum.accumulate(np.where(run_starts(self.stretch), self.rows, 0))

    def _own_before(self, rows: np.ndarray) -> np.ndarray:
        """For each utterance, a count of its speaker's utterances up to the given row. Only differences matter."""
        places = self.speaker * np.int64(len(rows))
        return np.searchsorted((places + self.rows)[self._by_speaker], places + rows)

    def _in_stretch(self, earlier: np.ndarray) -> np.ndarray:
        return np.where(self.stretch[earlier] == self.stretch, earlier, NONE)


def _last_before(chosen: np.ndarray) -> np.ndarray:
    so_far = np.maximum.accumulate(np.where(chosen, np.arange(len(chosen)), NONE))
    return np.append(NONE, so_far)[:-1]


def _within_window(last: np.ndarray, distance: np.ndarray) -> Prime:
    primed = (last != NONE) & (distance <= WINDOW)
    return Prime(np.where(primed, last, NONE), np.where(primed, distance, 1))
