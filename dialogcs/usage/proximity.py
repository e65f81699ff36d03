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

ANY_STRANGERS = "all"
STRANGERS = 30
MIN_CONVERSATIONS = 5


class Pairs(NamedTuple):
    """The row of someone who answers, and that of a ``partner`` whom they answer."""

    own: np.ndarray
    partner: np.ndarray

    def where(self, kept: np.ndarray) -> "Pairs":
        return Pairs(self.own[kept], self.partner[kept])


def measure_proximity(
    participants: Participants, pairs: Pairs, outcome: Outcome, kind: np.ndarray, seed: int
) -> dict[str, object]:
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
        return {"reason": Reason.FEW_OF_A_KIND.format(least=MIN_CONVERSATIONS)}

    value = outcome.total / np.maximum(outcome.base, 1)
    own, partner = value[pairs.own], value[pairs.partner]
    gap = np.abs(own - partner)[compared]
    expected = _expected_gaps(np.abs(own[others.row] - partner[others.other]), others, stratum, compared)
    lead = (expected - gap).round(12)

    who = who[compared]
    found = {"partners": gap.mean(), "strangers": expected.mean(), "estimate": lead.mean()}
    found |= {"pairs": len(np.unique(who.codes(Level.PAIRS))), "people": count_people(who)}
    distinct_values = pd.DataFrame({"own": own, "partner": partner})[large].groupby(stratum[large]).nunique()
    if distinct_values.max().min() < 2:
        return found | {"strangers": gap.mean(), "estimate": 0.0, "reason": Reason.STEADY_SIDE}
    effect = estimate(Mean(lead), who, seed, among=[Level.CIRCLES, Level.PAIRS])
    return found | effect._asdict() | {"reason": effect.reason and Reason.FEW_PAIRS.format(least=MIN_CLUSTERS)}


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
