"""The ``matched`` and ``local`` baselines: triggers against comparable prompts that lack the feature.

The estimate is the trigger's least-squares coefficient for the outcome, over the openings with a full prompt and a
full answer, with a fixed effect for each of the ``strata``, and the ``controls``.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from dialogcs.accommodation import feedback
from dialogcs.accommodation.estimates import Estimates, reason_where
from dialogcs.reasons import Reason
from dialogcs.stats.choice import Clusters, Method, choose_clusters, flips, shifts, sign_groups, stretches
from dialogcs.stats.grouping import combine
from dialogcs.stats.randomisation import DRAWS, Test, Z
from dialogcs.stats.strata import Columns, StratifiedFit, informative
from dialogcs.turns.openings import Openings, everyones_openings, outcomes

__all__ = ["CIRCLES", "Comparison", "by_side", "clusters", "compare", "controls", "measures", "own_history", "strata"]

POSITIONS = 8
_DUMMIES = np.eye(POSITIONS + 1, POSITIONS)
BLOCK = 5
CIRCLES = "circles"
UNIT_DRAWS = 1_999
# Flips of fewer conversations cannot give the small p that one speaker among many needs.
UNIT_CONVERSATIONS = 20

Outcomes = Callable[[np.ndarray], np.ndarray]
"""Gives the outcomes of the openings at some positions, with a column for each."""


def strata(openings: Openings, baseline: str = "matched") -> np.ndarray:
    """Which openings are comparable: those of one conversation, prompter and responder that also share

    - for ``matched``, the mark of the responder's last full turn, and the prompt's length to a factor of two;
    - for ``local``, a block of five of the responder's full turns.
    """
    if baseline == "local":
        return combine(openings.pair, openings.before // BLOCK)
    if (words := openings.sequence.words) is None:
        return combine(openings.pair, openings.previous)
    return combine(openings.pair, openings.previous, np.log2(words[openings.prompt].clip(1)).astype(int))


def controls(openings: Openings) -> np.ndarray:
    """What may move prompt and answer alike: dummies for the responder's first and last turns, then ``measures``."""
    near_the_ends = [_DUMMIES.take(count, axis=0, mode="clip") for count in (openings.before, openings.after)]
    return np.column_stack([*near_the_ends, *measures(openings).values()])


def measures(openings: Openings) -> dict[str, np.ndarray]:
    """The controls that are numbers: how far in the talk is, a script that conversations share, and the lengths."""
    sequence, prompt, answer = openings.sequence, openings.prompt, openings.prompt + 1
    found = {"position": sequence.position[answer] / (sequence.length[answer] - 1)}
    if sequence.script is not None:  # The prompts' mean is enough to compare like turn numbers (Mundlak 1978).
        found["script"] = sequence.script[prompt]
    if sequence.words is not None:
        found |= {"length": np.log1p(sequence.words[prompt]), "answer_length": np.log1p(sequence.words[answer])}
    return found


def own_history(openings: Openings) -> np.ndarray:
    """Controls for the responder's private spells in a language, which can coincide with the partner's by chance.

    Many conversations average that out, and in short ones these controls bias the estimate. So they are for tests
    within a few conversations, and are 0 in any that is not long.
    """
    return openings.sequence.own_recent_marks[openings.prompt + 1]


def by_side(openings: Openings, columns: np.ndarray) -> np.ndarray:
    """Each control twice: once for odd turns, and once for even ones.

    One opening's answer is the next one's prompt. A control that the two shared would lower the estimate, by about
    8 / (the number of openings).
    """
    rows, count = columns.shape
    sides = np.zeros((rows, 2, count))
    sides[np.arange(rows), np.where(openings.sequence.odd[openings.prompt], 0, 1)] = columns
    return sides.reshape(rows, 2 * count)


def clusters(openings: Openings, useful: np.ndarray | None = None) -> Clusters | None:
    """What a test may take for independent: circles of people who are linked by conversations, if there are enough
    with a ``useful`` opening; else conversations; else nothing."""
    return choose_clusters({CIRCLES: openings.circle, "conversations": openings.thread}, useful)


class Comparison:
    """Both baselines, for the openings of a corpus."""

    def __init__(self, openings: Openings, seed: int = 0) -> None:
        self.openings, self.full, self.seed = openings, openings.full, seed

    def estimates(self, baseline: str, max_n: int) -> Estimates:
        """For an answer in kind within 1 to ``max_n`` full turns, and for its reciprocal rank."""
        return self.of(baseline, lambda rows: outcomes(self.full.latency[rows], max_n))

    def of(self, baseline: str, outcomes_of: Outcomes, full: Openings | None = None) -> Estimates:
        """For any outcomes. ``full`` is the same openings with other triggers."""
        full = self.full if full is None else full
        stratum = strata(full, baseline)
        found = compare(full, stratum, outcomes_of, self.seed)
        if found.reason is Reason.NO_TRIGGER and self.openings.trigger.any():
            return found._replace(reason=Reason.NO_FULL_ANSWER)
        if found.test is None or not self.partners_response:
            return found
        bias = feedback.largest_bias(full, stratum, np.zeros(len(full), int), np.array([self.partners_response]))
        return feedback.allowing_for(bias[0], found)

    @cached_property
    def partners_response(self) -> float:
        """If only some speakers' answers are studied, how strongly the others follow them."""
        everyones = everyones_openings(self.openings)
        if len(everyones) == len(self.openings):
            return 0.0
        others = everyones.full[~np.isin(everyones.full.prompt, self.full.prompt)]
        prompting = np.where(np.isin(others.prompter, self.full.responder), 0, -1)
        return float(feedback.partners_response(others, strata(others), prompting, 1)[0])


def compare(
    openings: Openings, stratum: np.ndarray, outcomes_of: Outcomes, seed: int = 0, one_unit: bool = False
) -> Estimates:
    """The effect of a trigger on each outcome, in full ``openings``: a corpus's, or ``one_unit``'s (a speaker's)."""
    useful = informative(openings.trigger, stratum)
    found = Estimates(
        triggers=int(openings.trigger.sum()),
        informative=int(useful.sum()),
        conversations=len(np.unique(openings.conversation[useful])),
    )
    if not found.triggers:
        return found._replace(reason=Reason.NO_TRIGGER)
    observed = outcomes_of(np.flatnonzero(openings.trigger)).mean(axis=0)
    if not found.informative:
        return found._replace(observed=observed, reason=Reason.NO_COMPARISON)

    if one_unit:
        independent = choose_clusters({"conversations": openings.thread}, useful, least=UNIT_CONVERSATIONS)
    else:
        independent = clusters(openings, useful)
    flipped = independent.codes if independent else None
    if not (independent or one_unit):  # Shifts alone miss what the two directions and the strata of one dyad share.
        flipped = stretches(useful, order=np.argsort(openings.conversation, kind="stable"))
    fit = _fit(openings, stratum, outcomes_of, flipped, with_history=independent is None)
    overfitted = ~(np.abs(fit.coefficient) <= 1 + 1e-9)  # No difference of two rates is beyond ±1.
    # An expected rate far outside 0 to 1 is extrapolated, as when only triggers are long.
    overfitted |= np.abs(observed - fit.coefficient - 0.5) > 0.6
    if overfitted.all():
        return found._replace(observed=observed, reason=Reason.FEW_TURNS)

    draws = UNIT_DRAWS if one_unit else DRAWS
    if independent:
        test = flips(fit, seed, draws=draws)
    else:
        test = _at_least_wilsons(shifts(fit, seed, draws=draws), fit.coefficient, observed, int(useful.sum()))
        if flipped is not None:
            test = test.together_with(flips(fit, seed))

    estimate = np.where(overfitted, np.nan, fit.coefficient)
    low, high, p, se = (np.where(overfitted | fit.constant, np.nan, values) for values in test)
    reason = reason_where(fit.constant, Reason.SAME_OUTCOME)
    reason[overfitted] = Reason.FEW_TURNS.value
    return found._replace(
        observed=observed,
        expected=observed - estimate,
        estimate=estimate,
        ci_low=low,
        ci_high=high,
        p=np.where(fit.constant, 1, p),
        se=se,
        information=fit.information,
        variance=fit.variance,
        test=Method.FLIPS if independent else Method.SHIFTS,
        clusters=independent.name if independent else None,
        reason=reason,
    )


def _fit(
    openings: Openings, stratum: np.ndarray, outcomes_of: Outcomes, flipped: np.ndarray | None, with_history: bool
) -> StratifiedFit:
    one_responder = not np.ptp(openings.responder)  # Then no answer is another opening's prompt.

    def columns_of(rows: np.ndarray) -> Columns:
        some = openings[rows]
        own = np.hstack([controls(some), own_history(some)]) if with_history else controls(some)
        return Columns(outcomes_of(rows), some.trigger, own if one_responder else by_side(some, own))

    return StratifiedFit(columns_of, stratum, None if flipped is None else sign_groups(flipped))


def _at_least_wilsons(test: Test, estimate: np.ndarray, observed: np.ndarray, triggers: int) -> Test:
    """A shift test, with its interval no narrower than Wilson's for a rate ``observed`` over so many triggers.

    Shifts measure the noise among all openings, and a few triggers with a higher rate are noisier than that.
    """
    prior = Z**2 / triggers
    centre = estimate + (observed + prior / 2) / (1 + prior) - observed
    margin = np.sqrt(prior * observed * (1 - observed) + prior**2 / 4) / (1 + prior)
    return test.covering((centre - margin).clip(-1), (centre + margin).clip(max=1))
