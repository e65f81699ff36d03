"""The ``matched`` and ``local`` baselines: triggers against comparable prompts that lack the feature.

The estimate is the trigger's least-squares coefficient for the outcome, over the openings with a full prompt and a
full answer, with a fixed effect for each of the ``strata``, and the ``controls``.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dialogcs.accommodation import feedback
from dialogcs.accommodation.estimates import Estimates, reason_where
from dialogcs.reasons import Reason
from dialogcs.stats.grouping import combine
from dialogcs.stats.independence import Independence
from dialogcs.stats.inference import Effect, clusters_for, estimate, in_general
from dialogcs.stats.least_squares import LeastSquares, informative
from dialogcs.turns.openings import Openings, everyones_openings

POSITIONS = 8
_DUMMIES = np.eye(POSITIONS + 1, POSITIONS)
BLOCK = 5
# An expected rate outside 0 to 1 is left blank. Further out than this, the estimate is too: it is extrapolated, as
# when only triggers are long.
_STRAY = 0.1


def strata(openings: Openings, baseline: str = "matched") -> np.ndarray:
    """Which openings are comparable: those of one conversation, prompter and responder, whose answers agree
    in the user's columns ``within``, and that also share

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


@dataclass(frozen=True)
class _Controls:
    """All the controls, made for some rows at a time."""

    openings: Openings
    with_history: bool
    two_sided: bool

    def __getitem__(self, rows: np.ndarray) -> np.ndarray:
        some = self.openings[rows]
        columns = np.hstack([controls(some), own_history(some)]) if self.with_history else controls(some)
        return by_side(some, columns) if self.two_sided else columns


class Comparison:
    """Both baselines, for the openings of a corpus."""

    def __init__(self, openings: Openings, seed: int = 0) -> None:
        self.openings, self.full, self.seed = openings, openings.full, seed

    def of(self, baseline: str, outcome: np.ndarray, trigger: np.ndarray | None = None) -> Estimates:
        """For any outcomes of the full openings, with a column for each; and for other triggers than their own."""
        stratum = strata(self.full, baseline)
        found = compare(self.full, stratum, outcome, self.seed, trigger=trigger, bias=self.bias(stratum))
        if found.reason is Reason.NO_TRIGGER and self.openings.trigger.any():
            return found._replace(reason=Reason.NO_FULL_ANSWER)
        return found

    def in_general(self) -> Effect:
        """The ``matched`` effect on the next turn, with each circle of people counted once."""
        full = self.full
        return in_general(_model(full, strata(full), full.latency == 1, full.trigger), full.independence)

    def bias(self, stratum: np.ndarray) -> float:
        """The ``feedback`` to allow for, in standard errors, if only some speakers' answers are studied."""
        if not self._partners_response.any():
            return 0.0
        return feedback.largest_bias(self.full, stratum, np.zeros(len(self.full), int), self._partners_response).item()

    @cached_property
    def _partners_response(self) -> np.ndarray:
        everyones = everyones_openings(self.openings)
        if len(everyones) == len(self.openings):
            return np.zeros(1)
        others = everyones.full[~np.isin(everyones.full.prompt, self.full.prompt)]
        prompting = np.where(np.isin(others.prompter, self.full.responder), 0, -1)
        return feedback.partners_response(others, strata(others), prompting, 1)


def _model(
    openings: Openings,
    stratum: np.ndarray,
    outcome: np.ndarray,
    trigger: np.ndarray,
    one_of_many: Independence | None = None,
) -> LeastSquares:
    clusters = clusters_for(
        informative(trigger, stratum), one_of_many or openings.independence, one_of_many=bool(one_of_many)
    )
    # With one responder, no answer is another opening's prompt.
    held_fixed = _Controls(openings, with_history=clusters is None, two_sided=bool(np.ptp(openings.responder)))
    return LeastSquares(outcome, trigger, stratum, held_fixed, bound=1)


def compare(
    openings: Openings,
    stratum: np.ndarray,
    outcome: np.ndarray,
    seed: int = 0,
    *,
    trigger: np.ndarray | None = None,
    one_of_many: Independence | None = None,
    bias: float = 0.0,
) -> Estimates:
    """The effect of a trigger on each column of ``outcome``, in the full ``openings`` of a corpus or of one speaker.

    For one speaker, ``one_of_many`` is their rows of the corpus's ``Independence``.
    """
    trigger = openings.trigger if trigger is None else trigger
    useful = informative(trigger, stratum)
    found = Estimates(
        triggers=int(trigger.sum()),
        informative=int(useful.sum()),
        conversations=len(np.unique(openings.conversation[useful])),
    )
    if not found.triggers:
        return found._replace(reason=Reason.NO_TRIGGER)
    observed = outcome[trigger].mean(axis=0)
    if not found.informative:
        return found._replace(observed=observed, reason=Reason.NO_COMPARISON)

    model = _model(openings, stratum, outcome, trigger, one_of_many)
    effect = estimate(
        model, one_of_many or openings.independence, seed, one_of_many=bool(one_of_many), bias_in_errors=bias
    )

    expected = observed - effect.estimate
    possible = (np.abs(effect.estimate) <= 1 + 1e-9) & (expected >= -_STRAY) & (expected <= 1 + _STRAY)
    if not possible.any():
        return found._replace(observed=observed, reason=Reason.FEW_TURNS)
    constant = np.broadcast_to(effect.variance == 0, possible.shape)
    tested = possible & ~constant
    return found._replace(
        observed=observed,
        expected=np.where(np.abs(expected - 0.5) <= 0.5 + 1e-9, expected.clip(0, 1), np.nan),
        estimate=np.where(possible, effect.estimate, np.nan),
        ci_low=np.where(tested, effect.ci_low, np.nan),
        ci_high=np.where(tested, effect.ci_high, np.nan),
        p=np.select([constant, possible], [1, effect.p], np.nan),
        se=np.where(tested, effect.se, np.nan),
        information=effect.information,
        variance=effect.variance,
        test=effect.test,
        clusters=effect.clusters,
        reason=np.where(possible, reason_where(constant, Reason.SAME_OUTCOME), Reason.FEW_TURNS.value),
    )
