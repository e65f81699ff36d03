"""Each full opening as a spell of waiting, which ends in an answer in kind or is censored."""

from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from corpora_adapters.interface import run_starts
from dialogcs.accommodation import feedback, matched
from dialogcs.errors import AnalysisError
from dialogcs.reasons import Reason
from dialogcs.simulate.surrogates import rotated
from dialogcs.stats.choice import choose_clusters
from dialogcs.stats.grouping import combine
from dialogcs.stats.scores import Effect, Exchanges, term_effect
from dialogcs.stats.solver import Fit, NotEstimable
from dialogcs.stats.strata import informative
from dialogcs.turns.openings import Openings, openings_of

__all__ = ["CENSORS", "MIN_ANSWERS", "UNITS", "Spells", "require_answers"]

CENSORS = ("end", "trigger")
UNITS = ("turns", "seconds")
MIN_ANSWERS = 5


class Spells:
    """Arrays with an item for each of the ``openings``, which are ``Openings.full``.

    ``followed`` is how strongly their responders are followed by those whose answers are not studied.

    Attributes:
        stratum: The ``matched`` baseline's.
        duration: The responder's full turns up to the answer, or up to the censoring.
        leeway: The bias, in standard errors, that there may be if only one side's answers are studied.
        event: Whether the answer came before the conversation's end and, if ``censor`` is ``trigger``, before
            the responder's next full answer to a trigger.
    """

    def __init__(self, openings: Openings, censor: str = "end", followed: float = 0.0) -> None:
        self.openings, self.censor = openings, censor
        self.stratum = matched.strata(self.openings)
        one_unit = np.zeros(len(openings), dtype=int)
        self.leeway = (
            feedback.largest_bias(openings, self.stratum, one_unit, np.array([followed])).item() if followed else 0.0
        )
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
        first = run_starts(sequence.conversation.codes)
        stop = np.fmax.reduceat(end, np.flatnonzero(first))[np.cumsum(first) - 1][openings.prompt]
        cut_short = self.duration <= openings.after
        stop = np.where(cut_short, end[self.turn(self.duration) - 1], stop)
        return np.maximum(np.where(self.event, start[openings.last], stop) - end[openings.prompt], 0).round(6)

    def clusters(self, rows: np.ndarray | slice = slice(None)) -> dict[str, np.ndarray]:
        """The sets of these rows that may be taken for independent, for ``choose_clusters``."""
        return {matched.CIRCLES: self.openings.circle[rows], "conversations": self.openings.thread[rows]}

    @cached_property
    def few(self) -> bool:
        """Whether too few conversations have an informative trigger for a test across them."""
        return not choose_clusters(self.clusters(), informative(self.openings.trigger, self.stratum))

    @cached_property
    def _exchanges(self) -> Exchanges:
        prompter, responder = self.openings.prompter, self.openings.responder
        pair = combine(self.openings.conversation, np.minimum(prompter, responder), np.maximum(prompter, responder))
        return Exchanges(pair.astype(np.int32), prompter < responder)

    def effect(self, fit: Fit, term: int, rows: np.ndarray, seed: int, **options: Any) -> Effect:
        """``term_effect`` for a fit to these ``rows``, the trigger being its first term."""
        leeway = self.leeway if term == 0 and "state" not in options else 0.0
        exchanges = Exchanges(*(values[rows] for values in self._exchanges))
        effect = term_effect(fit, term, self.clusters(rows), seed, exchanges=exchanges, leeway=leeway, **options)
        return effect.unless_too_wide()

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
    if times.dtype.kind in "mM":
        zero = pd.Timedelta(0) if times.dtype.kind == "m" else pd.Timestamp(0, tz=times.dt.tz)
        return (times - zero).dt.total_seconds().to_numpy()
    numbers = pd.to_numeric(times, errors="coerce")
    if (unread := numbers.isna() & times.notna()).any():
        raise AnalysisError(f"the column {times.name!r} must hold seconds, not {times[unread].iloc[0]!r}.")
    return numbers.to_numpy(float, na_value=np.nan)
