"""Each full opening as a spell of waiting, which ends in an answer in kind or is censored."""

from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from corpora_adapters.interface import run_starts
from dialogcs.accommodation import matched
from dialogcs.errors import AnalysisError
from dialogcs.reasons import Reason
from dialogcs.simulate.surrogates import rotated
from dialogcs.stats.inference import clusters_for
from dialogcs.stats.least_squares import informative
from dialogcs.stats.solver import NotEstimable
from dialogcs.turns.bursts import in_seconds
from dialogcs.turns.openings import Openings, openings_of

CENSORS = ("end", "trigger")
UNITS = ("turns", "seconds")
MIN_ANSWERS = 5


class Spells:
    """Arrays with an item for each of the ``openings``, which are ``Openings.full``.

    Attributes:
        stratum: The ``matched`` baseline's.
        duration: The responder's full turns up to the answer, or up to the censoring.
        bias: What the trigger's test allows for, in standard errors, if only one side's answers are studied.
        event: Whether the answer came before the conversation's end and, if ``censor`` is ``trigger``, before
            the responder's next full answer to a trigger.
    """

    def __init__(self, openings: Openings, censor: str = "end", comparison: matched.Comparison | None = None) -> None:
        self.openings, self.censor = openings, censor
        self.stratum = matched.strata(self.openings)
        self.bias = comparison.bias(self.stratum) if comparison else 0.0
        watched = self.openings.after + 1
        if censor == "trigger":
            watched = np.minimum(watched, self._next_trigger - self._place)
        self.event: np.ndarray = self.openings.latency <= watched
        self.duration: np.ndarray = np.minimum(self.openings.latency, watched).astype(np.int64)

    def __len__(self) -> int:
        return len(self.openings)

    @cached_property
    def _own(self) -> np.ndarray:
        """The rows of the full turns, each speaker's in each conversation together and in order."""
        sequence = self.openings.sequence
        rows = np.flatnonzero(sequence.eligible).astype(np.int32)
        return rows[np.argsort(sequence.participant[rows], kind="stable")]

    @cached_property
    def _place(self) -> np.ndarray:
        """Where each responder's first turn stands in ``_own``."""
        places = np.empty(len(self.openings.sequence.marked), dtype=np.int32)
        places[self._own] = np.arange(len(self._own))
        return places[self.openings.prompt + 1]

    @cached_property
    def _triggered(self) -> np.ndarray:
        """Which turns of ``_own`` directly follow a trigger, whether or not its prompter is studied."""
        sequence = self.openings.sequence
        return sequence.answers_someone[self._own] & sequence.marked[self._own - 1]

    @cached_property
    def _next_trigger(self) -> np.ndarray:
        places = np.append(np.flatnonzero(self._triggered), len(self._own))
        return places[np.searchsorted(places, self._place, side="right")]

    def prompted(self, offset: int, rows: np.ndarray) -> np.ndarray:
        """For these ``rows``, whether the responder had a trigger ``offset`` own turns later (earlier, if negative)."""
        inside = (-self.openings.before[rows] <= offset) & (offset <= self.openings.after[rows])
        return inside & self._triggered.take(self._place[rows] + offset, mode="clip")

    def turn(self, offset: int | np.ndarray) -> np.ndarray:
        """The row of the responder's turn ``offset`` own turns later, where there is one."""
        return self._own.take(self._place + offset, mode="clip")

    @cached_property
    def seconds(self) -> np.ndarray:
        """From the prompt's end to the answer's start (0 if they overlap), or to the censoring; NaN if untimed."""
        openings, sequence = self.openings, self.openings.sequence
        if "start" not in sequence.turns or "end" not in sequence.turns or not len(self):
            return np.full(len(self), np.nan)
        start, end = _in_seconds(sequence.turns["start"]), _in_seconds(sequence.turns["end"])
        first = run_starts(sequence.burst)
        stop = np.fmax.reduceat(end, np.flatnonzero(first))[np.cumsum(first) - 1][openings.prompt]
        cut_short = self.duration <= openings.after
        stop = np.where(cut_short, end[self.turn(self.duration) - 1], stop)
        return np.maximum(np.where(self.event, start[openings.last], stop) - end[openings.prompt], 0).round(6)

    @cached_property
    def few(self) -> bool:
        """Whether too few conversations have an informative trigger for a test across them."""
        return not clusters_for(informative(self.openings.trigger, self.stratum), self.openings.independence)

    def rotated(self, seed: int) -> "Spells":
        """The same prompts, with each responder's full turns shifted circularly, so that no prompt has any effect."""
        openings, sequence = self.openings, copy(self.openings.sequence)
        rows, sequence.marked = self._own, sequence.marked.copy()
        own = pd.DataFrame({"conversation": 0, "speaker": sequence.participant[rows], "marked": sequence.marked[rows]})
        sequence.marked[rows] = rotated(own, seed=seed)["marked"]
        moved = openings_of(sequence).full
        moved = moved[np.searchsorted(moved.prompt, openings.prompt)]
        return Spells(replace(openings, previous=moved.previous, latency=moved.latency, last=moved.last), self.censor)

    def time(self, unit: str) -> np.ndarray:
        """The durations in ``turns`` or ``seconds``."""
        return self.seconds if unit == "seconds" else self.duration.astype(float)


def require_answers(triggers: int, answers: int) -> None:
    """Refuse a fit on too few triggers that have a comparison, or too few answers in their strata."""
    if min(triggers, answers) < MIN_ANSWERS:
        raise NotEstimable(Reason.FEW_EVENTS.format(triggers=triggers, answers=answers, least=MIN_ANSWERS))


def _in_seconds(times: pd.Series) -> np.ndarray:
    seconds = in_seconds(times)
    if (unread := np.isnan(seconds) & times.notna()).any():
        raise AnalysisError(f"the column {times.name!r} must hold seconds, not {times[unread].iloc[0]!r}.")
    return seconds
