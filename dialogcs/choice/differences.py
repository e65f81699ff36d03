"""The difference between two rates, tested in the way that the design allows."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dialogcs.reasons import Reason
from dialogcs.stats.grouping import circles, combine
from dialogcs.stats.independence import MIN_CLUSTERS, Independence
from dialogcs.stats.inference import estimate
from dialogcs.stats.least_squares import LeastSquares, informative
from dialogcs.stats.model import Fitted
from dialogcs.stats.randomisation import t_test
from dialogcs.turns.attributes import reference_level


class _Rates(LeastSquares):
    """With the test of independent rows as a floor. Flips alone take a small group's lack of a rare event for proof."""

    def fit(self, cluster: np.ndarray, few: bool) -> Fitted:
        fit = super().fit(cluster, few)
        error = np.sqrt(fit.variance.item() / fit.information)
        return fit._replace(floor=lambda null: t_test(fit.estimate, error, null)) if error else fit


def shared_reference(level: np.ndarray, person: np.ndarray, wanted: str | None) -> str:
    """The level ``wanted``, or a control; or else the commonest among the speakers who have several, if any do.

    Parents may say more to a child than it says to either, but only its own two addressees can be compared.
    """
    has_several = pd.Series(level).groupby(person).transform("nunique") > 1
    counted = has_several if has_several.any() else pd.Series(True, has_several.index)
    return reference_level(counted.groupby(level).sum(), wanted)


def difference(
    outcome: np.ndarray, in_level: np.ndarray, who: Independence, prompt: np.ndarray, seed: int
) -> dict[str, Any]:
    """One level's rate less the other's: on the same prompts, within the same speakers, or else between people."""
    if _mostly_paired(in_level, prompt):
        # If each level is one speaker, such as one chat model, the question is about those two.
        one_each = all(len(pd.unique(who.person[side])) == 1 for side in (in_level, ~in_level))
        linked = linked_by_prompts(replace(who, person=who.conversation) if one_each else who, prompt)
        if linked:
            return _tested(outcome, in_level, prompt, linked, seed) | {"compares": "same prompts"}
    if _mostly_paired(in_level, who.person):
        return within_speakers(outcome, in_level, who.person, who, seed)
    person, by_conversation = combine(who.person, in_level), np.argsort(who.conversation, kind="stable")
    first = by_conversation[np.unique(person[by_conversation], return_index=True)[1]]  # Whatever the files' order.
    if len(np.unique(who.conversation[first])) < MIN_CLUSTERS or min(np.bincount(in_level[first])) < 2:
        return {"reason": Reason.FEW_CLUSTERS.value}
    rates = np.bincount(person, outcome) / np.bincount(person)
    found = _tested(rates, 1.0 * in_level[first], np.zeros(len(first), int), who[first], seed)
    return found | {"compares": "between people"}


def linked_by_prompts(who: Independence, prompt: np.ndarray) -> Independence | None:
    """With the answers to one prompt in one circle; ``None`` if that leaves too few circles for a test."""
    people = len(prompt) + who.person  # Prompts and people are members alike, so their codes must not meet.
    circle = circles(who.conversation, combine(prompt), people)
    return replace(who, circle=circle) if circle.max(initial=0) + 1 >= MIN_CLUSTERS else None


def within_speakers(
    outcome: np.ndarray, in_level: np.ndarray, speaker: np.ndarray, who: Independence, seed: int
) -> dict[str, Any]:
    """Each speaker against themselves: in the same recording, unless that loses most of what can be compared."""
    recording = combine(speaker, who.conversation)
    if 2 * informative(in_level, recording).sum() >= informative(in_level, speaker).sum():
        return _tested(outcome, in_level, recording, who, seed) | {"compares": "within recordings"}
    return _tested(outcome, in_level, speaker, who, seed) | {"compares": "within people"}


def _mostly_paired(in_level: np.ndarray, strata: np.ndarray) -> bool:
    """Whether most rows of the rarer level have one of the other level in their stratum."""
    rarer = in_level if in_level.mean() <= 0.5 else ~in_level
    return bool(2 * informative(rarer, strata).sum() > rarer.sum())


def _tested(outcome: np.ndarray, term: np.ndarray, strata: np.ndarray, who: Independence, seed: int) -> dict[str, Any]:
    model = _Rates(outcome.astype(float), term, combine(strata), bound=1)
    if not model.informative.any():
        return {"reason": Reason.NOTHING_TO_COMPARE.value}
    effect = estimate(model, who, seed)
    if effect.variance == 0:
        effect = effect._replace(ci_low=np.nan, ci_high=np.nan, reason=Reason.SAME_OUTCOME.value)
    found = {name: getattr(effect, name) for name in ("estimate", "ci_low", "ci_high", "p", "clusters", "reason")}
    return found | {"people": len(np.unique(who.person[model.informative]))}
