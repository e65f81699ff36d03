"""Who is independent of whom. Every test asks this one object.

A *person* may take part in several conversations. A *circle* is all the people whom a chain of conversations links.
Different circles are independent; within one, people and conversations are not.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.stats.grouping import circles, combine

MIN_CLUSTERS = 8
STRETCHES = 12


class Level(StrEnum):
    """What a test can take for independent, as the column ``clusters`` has it."""

    CIRCLES = "circles"
    PEOPLE = "people"
    PARTNERS = "partners"
    PAIRS = "pairs"
    CONVERSATIONS = "conversations"


WIDEST_FIRST = (Level.CIRCLES, Level.CONVERSATIONS)


class Clusters(NamedTuple):
    """Groups of rows that are taken for independent of each other: what they are, and each row's code."""

    level: Level
    codes: np.ndarray


@dataclass(frozen=True, eq=False)
class Independence:
    """For each row of a model, the codes of its ``conversation``, of the ``person`` whom it is about, of their
    ``partner`` if there is one, and of their ``circle``. A conversation's rows are in the order of time.

    Example:
        >>> one_interviewer = Independence.of(np.arange(9), person=np.arange(1, 10), partner=np.zeros(9, int))
        >>> print(one_interviewer.clusters().level)
        conversations
    """

    conversation: np.ndarray
    person: np.ndarray
    partner: np.ndarray | None
    circle: np.ndarray

    @classmethod
    def of(cls, conversation: np.ndarray, person: np.ndarray, partner: np.ndarray | None = None) -> "Independence":
        """With the circles that these rows make."""
        people = [person] if partner is None else [person, partner]
        return cls(conversation, person, partner, circles(conversation, *people))

    def __getitem__(self, rows: np.ndarray | slice) -> "Independence":
        """Some of the rows. People who are linked by the others stay linked."""
        partner = None if self.partner is None else self.partner[rows]
        return Independence(self.conversation[rows], self.person[rows], partner, self.circle[rows])

    def codes(self, level: Level) -> np.ndarray:
        """Each row's circle, person, partner, pair or conversation. Someone without a partner stands for the pair."""
        partner = self.person if self.partner is None else self.partner
        if level == Level.PAIRS:
            return combine(np.minimum(self.person, partner), np.maximum(self.person, partner))
        return {
            Level.CIRCLES: self.circle,
            Level.PEOPLE: self.person,
            Level.PARTNERS: partner,
            Level.CONVERSATIONS: self.conversation,
        }[level]

    def clusters(
        self, informative: np.ndarray | None = None, among: Sequence[Level] = WIDEST_FIRST, least: int = MIN_CLUSTERS
    ) -> Clusters | None:
        """The first of the levels that has enough clusters with an ``informative`` row; ``None`` if none has."""
        for level in among:
            codes = self.codes(level)
            if len(pd.unique(codes if informative is None else codes[informative])) >= least:
                return Clusters(level, combine(codes))
        return None

    def stretches(self, informative: np.ndarray, count: int = STRETCHES) -> np.ndarray:
        """Each row's stretch of time, for where clusters are too few. There are about ``count``, with like numbers
        of informative rows, and none runs from one conversation into another."""
        conversation = combine(self.conversation)
        totals, in_time = np.bincount(conversation, informative), np.argsort(conversation, kind="stable")
        so_far = np.empty(len(in_time))
        so_far[in_time] = informative[in_time].cumsum()
        so_far, total = so_far - (totals.cumsum() - totals)[conversation], totals[conversation]
        pieces = np.rint(count * total / max(informative.sum(), 1)).clip(1)
        return combine(conversation, ((so_far - 1).clip(0) * pieces // total.clip(1)).astype(int))
