"""Proximity: are partners more alike in an outcome than people who were not in the same conversation?"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.reasons import Reason
from dialogcs.social.strangers import count_people, strangers
from dialogcs.stats.comparisons import Comparisons
from dialogcs.stats.grouping import combine, group_means
from dialogcs.stats.independence import MIN_CLUSTERS, Level
from dialogcs.stats.inference import estimate
from dialogcs.stats.means import Mean
from dialogcs.usage.counts import MIN_WORDS, Outcome
from dialogcs.usage.groups import Participants

__all__ = ["ANY_STRANGERS", "Pairs", "Proximity", "measure_proximity"]

ANY_STRANGERS = "all"
STRANGERS = 30
MIN_CONVERSATIONS = 5


class Pairs(NamedTuple):
    """The row of someone who answers, and that of a ``partner`` whom they answer."""

    own: np.ndarray
    partner: np.ndarray

    def where(self, kept: np.ndarray) -> "Pairs":
        return Pairs(self.own[kept], self.partner[kept])


class Proximity(NamedTuple):
    """One row of ``proximity.csv``, which ``dialogcs.usage.tables`` describes."""

    partners: float = np.nan
    strangers: float = np.nan
    estimate: float = np.nan
    ci_low: float = np.nan
    ci_high: float = np.nan
    p: float = np.nan
    pairs: int = 0
    people: int = 0
    clusters: str | None = None
    reason: str | None = None


def measure_proximity(
    participants: Participants, pairs: Pairs, outcome: Outcome, kind: np.ndarray, seed: int
) -> Proximity:
    """The mean gap to a stranger, less that to the partner.

    ``kind`` is a code for each participant, or -1 to leave it out. A stranger is of the partner's kind, and talked with
    someone of the speaker's own kind.
    """
    usable = (participants.words >= MIN_WORDS) & (outcome.base > 0) & (kind >= 0)
    pairs = pairs.where(usable[pairs.own] & usable[pairs.partner])
    stratum = combine(kind[pairs.own], kind[pairs.partner])
    everyone = participants.who
    who = replace(everyone[pairs.own], partner=everyone.person[pairs.partner])
    others = strangers(who, stratum, everyone, STRANGERS, seed)
    large = pd.Series(who.conversation).groupby(stratum).transform("nunique").to_numpy() >= MIN_CONVERSATIONS
    others = others.where(large[others.row])
    compared = others.total(1, len(stratum)) > 0
    if not compared.any():
        return Proximity(reason=Reason.FEW_OF_A_KIND.format(least=MIN_CONVERSATIONS))

    value = outcome.total / np.maximum(outcome.base, 1) / outcome.highest
    own, partner = value[pairs.own], value[pairs.partner]
    gap = np.abs(own - partner)[compared]
    expected = _expected_gaps(np.abs(own[others.row] - partner[others.other]), others, stratum, compared)
    lead = (expected - gap).round(12)

    figures = outcome.highest * np.array([gap.mean(), expected.mean(), lead.mean()])
    found = Proximity(*figures)._replace(pairs=len(np.unique(who[compared].codes(Level.PAIRS))))
    found = found._replace(people=count_people(who[compared]))
    distinct_values = pd.DataFrame({"own": own, "partner": partner})[large].groupby(stratum[large]).nunique()
    if distinct_values.max().min() < 2:
        return found._replace(strangers=found.partners, estimate=0.0, reason=Reason.STEADY_SIDE)
    effect = estimate(Mean(outcome.highest * lead), who[compared], seed, among=[Level.CIRCLES, Level.PAIRS])
    if effect.reason:
        return found._replace(reason=Reason.FEW_PAIRS.format(least=MIN_CLUSTERS))
    return found._replace(ci_low=effect.ci_low, ci_high=effect.ci_high, p=effect.p, clusters=effect.clusters)


def _expected_gaps(gaps: np.ndarray, others: Comparisons, stratum: np.ndarray, compared: np.ndarray) -> np.ndarray:
    """The gap to be expected in each compared pair: the speaker's mean gap to strangers, and more if the partner is
    further from strangers than partners usually are. That second part adds up to 0, but belongs in the pair's error."""
    size = len(stratum)
    of_speaker, of_partner = (
        np.bincount(rows, gaps, size) / np.bincount(rows, minlength=size).clip(1) for rows in (others.row, others.other)
    )
    known = (np.bincount(others.other, minlength=size) > 0)[compared]
    of_speaker, of_partner, stratum = of_speaker[compared], of_partner[compared], stratum[compared]
    return of_speaker + of_partner - group_means(of_partner, combine(stratum, known))
