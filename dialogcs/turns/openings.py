"""Openings: each turn (the prompt) with the next turn, by another speaker (the responder)."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.stats.grouping import combine
from dialogcs.stats.independence import Independence
from dialogcs.turns.attributes import Attributes, Whose
from dialogcs.turns.direction import Who, is_by
from dialogcs.turns.features import Feature
from dialogcs.turns.sequence import TurnSequence, in_sequence


@dataclass(frozen=True)
class Openings:
    """Arrays with an item for each opening. Rows are positions in ``sequence.turns``.

    Attributes:
        prompt: The prompt's row. The responder's first turn is the next row.
        last: The row of the responder's first turn with the feature, or of their last turn if there is none.
        conversation, thread, prompter, responder: Positions in the ``names`` of ``sequence.conversation``,
            ``sequence.thread`` and ``sequence.speaker``.
        trigger: Whether the prompt has the feature.
        eligible: Whether the prompt is long enough to have had it.
        previous: Whether the responder's own previous turn has it.
        before, after: How many turns the responder has in the conversation before this one, and after it.
        latency: The rank, among the responder's turns from here on, of the first with the feature; ``inf`` if
            the conversation ends first.
    """

    sequence: TurnSequence
    prompt: np.ndarray
    last: np.ndarray
    conversation: np.ndarray
    thread: np.ndarray
    prompter: np.ndarray
    responder: np.ndarray
    trigger: np.ndarray
    eligible: np.ndarray
    previous: np.ndarray
    before: np.ndarray
    after: np.ndarray
    latency: np.ndarray

    def __len__(self) -> int:
        return len(self.prompt)

    def __getitem__(self, rows: np.ndarray | slice) -> "Openings":
        if isinstance(rows, np.ndarray) and rows.dtype == bool and rows.all():
            return self
        return replace(self, **{field.name: getattr(self, field.name)[rows] for field in fields(self)[1:]})

    @cached_property
    def pair(self) -> np.ndarray:
        """A code for each prompter and responder in each conversation or burst, and each ``kind`` of answer."""
        burst, kind = self.sequence.burst[self.prompt], self.sequence.kind[self.prompt + 1]
        return combine(self.thread, burst, self.prompter, self.responder, kind).astype(np.int32)

    @cached_property
    def independence(self) -> Independence:
        """Who is independent of whom. The responder is an opening's person, and the prompter their partner."""
        return self.sequence.independence(self.prompt + 1, partners=self.prompt)

    @property
    def full(self) -> "Openings":
        """Those with a full prompt and a full answer: both eligible. Only these show a choice of language.

        Their ``previous``, ``before``, ``after``, ``latency`` and ``last`` pass over the responder's short turns.
        """
        return self if self._fewer_full is None else self._fewer_full

    @cached_property
    def _fewer_full(self) -> "Openings | None":
        """``None`` if all are full. Openings that held themselves would stay in memory long after their use."""
        sequence = self.sequence
        if sequence.eligible.all():
            return None
        full, rows = self[self.eligible & sequence.eligible[self.prompt + 1]], np.flatnonzero(sequence.eligible)
        own, answer = (
            _own_turns(sequence.participant[rows], sequence.marked[rows]),
            np.searchsorted(rows, full.prompt + 1),
        )
        counted = {name: values[answer] for name, values in own._asdict().items()}
        return replace(full, **counted | {"last": rows[counted["last"]]})


def find_openings(
    turns: pd.DataFrame,
    feature: Feature = "marked",
    merge: bool = True,
    *,
    responder: Who = None,
    prompter: Who = None,
    within: Sequence[str] = (),
    speakers: pd.DataFrame | None = None,
    conversations: pd.DataFrame | None = None,
) -> Openings:
    """The openings of a turn table, in its order. The arguments are those of ``measure_accommodation``."""
    if speakers is not None and "person" in speakers and "person" not in turns:
        turns = turns.assign(person=Attributes(turns, speakers).values(Whose.SPEAKER, "person").to_numpy())
    found = openings_of(in_sequence(turns, feature, merge, within))
    responds, prompts = (is_by(who, found.sequence.turns, speakers, conversations) for who in (responder, prompter))
    return found[prompts[found.prompt] & responds[found.prompt + 1]]


def openings_of(sequence: TurnSequence) -> Openings:
    """All the openings, whoever prompts and responds."""
    conversation, speaker = sequence.conversation.codes, sequence.speaker.codes
    answer = np.flatnonzero(sequence.answers_someone).astype(np.int32)
    prompt = answer - 1
    own = _own_turns(sequence.participant, sequence.marked)
    return Openings(
        sequence,
        prompt=prompt,
        last=own.last[answer],
        conversation=conversation[answer],
        thread=sequence.thread.codes[answer],
        prompter=speaker[prompt],
        responder=speaker[answer],
        trigger=sequence.marked[prompt],
        eligible=sequence.eligible[prompt],
        previous=own.previous[answer],
        before=own.before[answer],
        after=own.after[answer],
        latency=own.latency[answer],
    )


def everyones_openings(found: Openings) -> Openings:
    """What ``find_openings`` found, with the openings of the speakers whom it was told to leave out."""
    return found if len(found) == found.sequence.answers_someone.sum() else openings_of(found.sequence)


class _OwnTurns(NamedTuple):
    """Where each turn stands among its speaker's turns in its conversation. The names are those of ``Openings``."""

    before: np.ndarray
    after: np.ndarray
    previous: np.ndarray
    latency: np.ndarray
    last: np.ndarray


def _own_turns(participant: np.ndarray, marked: np.ndarray) -> _OwnTurns:
    # Line the turns up participant by participant, each one's in spoken order.
    lined_up = np.argsort(participant, kind="stable").astype(np.int32)
    participant, marked, place = participant[lined_up], marked[lined_up], np.arange(len(marked), dtype=np.int32)
    turns_of = np.bincount(participant).astype(np.int32)
    final_place = np.cumsum(turns_of, dtype=np.int32)[participant] - 1

    after = final_place - place
    before = turns_of[participant] - 1 - after
    previous = np.roll(marked, 1) & (before > 0)
    next_marked = np.minimum.accumulate(np.where(marked, place, len(place))[::-1])[::-1]
    latency = np.where(next_marked <= final_place, next_marked - place + 1.0, np.inf)
    last = lined_up[np.minimum(next_marked, final_place)]

    spoken_order = np.empty_like(lined_up)
    spoken_order[lined_up] = place
    return _OwnTurns(*(values[spoken_order] for values in (before, after, previous, latency, last)))


def outcomes(latency: np.ndarray, max_n: int) -> np.ndarray:
    """A column for each of k ≤ 1, ..., k ≤ ``max_n``, and one for 1/k. A censored opening scores 0 on all."""
    return np.column_stack([latency[:, None] <= np.arange(1, max_n + 1), 1 / latency])


def outcome_labels(max_n: int) -> dict[str, np.ndarray]:
    """The ``measure`` and ``n`` of each column of ``outcomes``."""
    return {"measure": np.array(["acm"] * max_n + ["mrr"], dtype=object), "n": np.r_[1 : max_n + 1, np.nan]}
