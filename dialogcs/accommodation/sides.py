"""Whether the two sides of the conversations play a like part: both vary, and both give evidence."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.accommodation.matched import strata
from dialogcs.stats.grouping import group_means
from dialogcs.turns.attributes import Attributes, Whose, folded_name
from dialogcs.turns.openings import Openings

ONE_SPEAKER = "one speaker"
# An attribute divides conversations into sides if prompter and responder differ in it in this share of openings.
_DIVIDES = 0.9


class Sides(NamedTuple):
    """The responders, such as ``role=bot``, who give most of the evidence, and the side that hardly varies."""

    leading_side: str | None = None
    leading_share: float = np.nan
    steady_side: str | None = None


def variation(openings: Openings) -> float:
    """``_variation`` among the full openings; or among all, if one side says so little that there are next to none."""
    among_full = _variation(openings.full)
    return _variation(openings) if np.isnan(among_full) and 10 * len(openings.full) < len(openings) else among_full


def _variation(full: Openings) -> float:
    """How much both sides vary, as a share of what they would if each pair's marks were dealt at random between them.

    It is near 1 in most talk, even if marks are rare, and near 0 if one side keeps to one language in each
    conversation. It is NaN if there are too few marks to say.
    """
    pair = full.pair
    n, a, b = np.bincount(pair).astype(float), np.bincount(pair, full.trigger), np.bincount(pair, full.latency == 1)
    n, a, b = n[n > 1], a[n > 1], b[n > 1]
    marks, turns = a + b, 2 * n
    observed = a * (n - a) * b * (n - b)
    # The mean of that over all ways of dealing, from the factorial moments of the hypergeometric distribution.
    expected = (n * (n - 1)) ** 2 * marks * (marks - 1) * (turns - marks) * (turns - marks - 1)
    expected /= turns * (turns - 1) * (turns - 2) * (turns - 3)
    total = (expected / n**3).sum()
    return float((observed / n**3).sum() / total) if total > 0.25 else np.nan


def describe(openings: Openings, speakers: pd.DataFrame | None) -> Sides:
    """The sides are told apart by an attribute that divides the conversations, or else one speaker from another."""
    if not len(openings):
        return Sides()
    sequence, full, found = openings.sequence, openings.full, Sides()
    side, names = _sides(openings, speakers)

    # An opening gives evidence as far as both its prompt and its answer differ from comparable ones.
    stratum, answered = strata(full), full.latency == 1
    evidence = np.abs((full.trigger - group_means(full.trigger, stratum)) * (answered - group_means(answered, stratum)))
    if evidence.any() and np.ptp(side[full.responder]):
        shares = np.bincount(side[full.responder], evidence) / evidence.sum()
        found = Sides(names[shares.argmax()], float(shares.max()))

    varies = sequence.beyond_the_usual(sequence.marked) ** 2
    by_side = np.bincount(side[sequence.speaker.codes], varies)
    is_steady = len(names) == 2 and by_side.min() < 0.2 * by_side.sum()
    return found._replace(steady_side=names[by_side.argmin()]) if is_steady else found


def _sides(openings: Openings, speakers: pd.DataFrame | None) -> tuple[np.ndarray, list[str]]:
    """Each speaker's side, and the sides' names."""
    sequence = openings.sequence
    people = sequence.turns.iloc[np.unique(sequence.speaker.codes, return_index=True)[1]]
    known = {str(name).removeprefix("speaker_"): people[name] for name in people.filter(regex="^(speaker_|role$)")}
    if speakers is not None:
        attributes = Attributes(people, speakers)
        known |= {name: attributes.values(Whose.SPEAKER, name) for name in attributes.table(Whose.SPEAKER)}
    for name in sorted(known, key=lambda name: folded_name(name) != "role"):
        side, values = pd.factorize(known[name].astype("string").fillna("unknown"))
        shared = len(values) <= min(len(people) / 2, 3) or folded_name(name) == "role"  # Not one person's own.
        if shared and (side[openings.prompter] != side[openings.responder]).mean() >= _DIVIDES:
            return side, [f"{name}={value}" for value in values]
    return np.arange(len(people)), [ONE_SPEAKER] * len(people)
