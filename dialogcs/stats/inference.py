"""The one routine that fits a model, tests its term and gives the interval.

Rows of talk are not independent, so a model's own standard errors are too small. The tests are these:

- With eight or more clusters, the signs of their contributions are flipped.
- With fewer, the term is shifted in time against the outcome, and the signs of stretches of time are flipped too.
- A term that differs only between people has Student's test, with errors from leaving out one cluster at a time.
- Randomisation is too bold where events are rare, so the model's own test is a floor.

An effect is found only if every test that applies finds it, and the interval covers all of theirs. It excludes
"no effect" exactly when p < 0.05.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from dialogcs.reasons import Reason
from dialogcs.stats.across import Contrast
from dialogcs.stats.independence import MIN_CLUSTERS, WIDEST_FIRST, Clusters, Independence, Level
from dialogcs.stats.model import Model
from dialogcs.stats.randomisation import ALPHA, DRAWS, FEWER_DRAWS, TIE, Test, flip_test, shift_test, t_test
from dialogcs.stats.solver import NotEstimable

# Flips of fewer conversations cannot give the small p that one speaker among many needs.
_CLUSTERS_OF_ONE_AMONG_MANY = 20
_FEWEST_CIRCLES = 3
_WIDEST_RATIO = 1_000


class Method(StrEnum):
    """Which test was made, as the column ``test`` has it."""

    FLIPS = "sign flips"
    SHIFTS = "circular shifts"
    STRETCHES = "sign flips of stretches of time"
    JACKKNIFE = "jackknife t"


class Effect(NamedTuple):
    """An estimate with its 95% interval and two-sided p-value, or the ``reason`` why something is missing.

    A model of several outcomes gives arrays. ``clusters`` is what was taken for independent, ``se`` the estimate's
    spread in that test, and ``df`` the degrees of freedom of Student's. The last two are those of ``Fitted``.
    """

    estimate: Any = np.nan
    ci_low: Any = np.nan
    ci_high: Any = np.nan
    p: Any = np.nan
    test: str | None = None
    reason: str | None = None
    clusters: str | None = None
    se: Any = np.nan
    df: float = np.nan
    information: float = np.nan
    variance: Any = np.nan

    def as_ratio(self, name: str, unit: float = 1.0) -> dict[str, Any]:
        """A log ratio as a table's columns: the ratio, under ``name``, for a change of 1 / ``unit`` in the term.

        If the interval shows neither direction nor size, only the test is given. Its p still counts in its family.
        """
        logs, reason = np.array([self.estimate, self.ci_low, self.ci_high]), self.reason
        if self.ci_low <= 0 <= self.ci_high and self.ci_high - self.ci_low > np.log(_WIDEST_RATIO):
            logs, reason = np.full(3, np.nan), Reason.TOO_WIDE.format(times=_WIDEST_RATIO)
        with np.errstate(over="ignore"):
            ratio, low, high = np.exp(logs / unit)
        how = {"test": self.test, "clusters": self.clusters, "reason": reason}
        return {name: ratio, "ci_low": low, "ci_high": high, "p": self.p} | how


def estimate(
    model: Model | Contrast | NotEstimable,
    independence: Independence,
    seed: int = 0,
    *,
    among: Sequence[Level] = WIDEST_FIRST,
    about: Sequence[Level] = (),
    one_of_many: bool = False,
    bias: float = 0.0,
    bias_in_errors: float = 0.0,
) -> Effect:
    """Fit the model, test its term, and give the interval.

    Args:
        model: A ``LeastSquares`` or a ``Mean``; or one term of ``logistic`` or of ``across_people``.
        independence: Who is independent among the model's rows.
        seed: For the randomisation tests.
        among: The levels that may be taken for clusters, the widest first.
        about: Whose attribute the term is, if anyone's. It is tested across these too, and needs enough of them: a
            difference between two people says nothing about their sex or age.
        one_of_many: Whether this is one speaker's effect among many, whose p will be corrected for their number.
        bias: A bias of up to this size, either way, that the estimate may have. The test allows for it.
        bias_in_errors: The same for a bias of known sign, in standard errors.

    Example:
        >>> from dialogcs.stats.means import Mean
        >>> eight_people = Independence.of(conversation=np.arange(8), person=np.arange(8))
        >>> effect = estimate(Mean(np.arange(1.0, 9)), eight_people)
        >>> print(effect.estimate, effect.p, effect.clusters)
        4.5 0.0078125 circles
    """
    if isinstance(model, NotEstimable):
        return Effect(reason=str(model))
    if isinstance(model, Contrast):
        return _across_people(model, independence, bias)
    try:
        informative = model.informative
        clusters = clusters_for(informative, independence, among, one_of_many)
        if clusters:
            fit = model.fit(clusters.codes, few=False)
        else:
            stretch = np.zeros(len(informative), int) if one_of_many else independence.stretches(informative)
            fit = model.fit(stretch, few=True)
    except NotEstimable as error:
        return Effect(error.estimate, reason=str(error))

    attribute_clusters = [independence.clusters(informative, [level]) for level in about]
    if about and not (clusters and all(attribute_clusters)):
        return _single(Effect(fit.estimate, reason=Reason.FEW_WITH_ATTRIBUTE.format(least=MIN_CLUSTERS)))
    signed = bias_in_errors * np.sqrt(fit.variance / fit.information) if bias_in_errors else 0.0
    biases = np.minimum(signed, 0) - bias, np.maximum(signed, 0) + bias
    null = np.clip(fit.estimate, *biases)  # Of the values that bias alone could give, the hardest to reject.

    tests, method = [], Method.FLIPS if clusters else Method.STRETCHES
    if not clusters and fit.series:
        tests, method = [shift_test(fit.series(independence), len(null), seed, null)], Method.SHIFTS
    if clusters or not one_of_many:  # Shifts alone miss the slow runs that the strata of one dyad share.
        tests.append(flip_test(fit.sums, seed, null, FEWER_DRAWS if one_of_many else DRAWS))
    tests += [flip_test(model.fit(one.codes, few=False).sums, seed, null) for one in attribute_clusters if one]
    tests += [fit.floor(null)] if fit.floor else []
    effect = _together(fit.estimate, tests, biases, model.bound)
    effect = effect._replace(test=method.value, clusters=clusters.level.value if clusters else None)
    return _single(effect._replace(information=fit.information, variance=fit.variance))


def in_general(model: Model, independence: Independence) -> Effect:
    """The effect among people like these, where circles are too few for ``estimate`` to speak for them.

    Each circle's own estimate counts once, however much they talk, and the test is Student's. It takes three.
    """
    sums = model.fit(independence.circle, few=False).sums
    each = sums.xy[:, 0] / sums.xx
    if len(each) < _FEWEST_CIRCLES or not np.ptp(each):
        return Effect(reason=Reason.FEW_CLUSTERS.value)
    mean, freedom = each.mean(keepdims=True), len(each) - 1
    test = t_test(mean, each.std(ddof=1) / np.sqrt(len(each)), freedom=freedom)
    return _single(_together(mean, [test], (0, 0), model.bound)._replace(df=freedom))


def clusters_for(
    informative: np.ndarray,
    independence: Independence,
    among: Sequence[Level] = WIDEST_FIRST,
    one_of_many: bool = False,
) -> Clusters | None:
    """The clusters whose signs ``estimate`` flips; ``None`` if they are too few, and it tests within them."""
    if one_of_many:
        return independence.clusters(informative, [Level.CONVERSATIONS], _CLUSTERS_OF_ONE_AMONG_MANY)
    return independence.clusters(informative, among)


def _across_people(term: Contrast, independence: Independence, bias: float) -> Effect:
    error, freedom, clusters = term.spread(independence)
    if not (freedom >= 1 and error > 1e-10 * abs(term.estimate) and error):
        return Effect(term.estimate, df=freedom, reason=Reason.FEW_CLUSTERS.value)
    value = np.array([term.estimate])
    null = value.clip(-bias, bias)
    tests = [
        t_test(value, error, null, freedom),
        *([t_test(value, term.least_error, null)] if term.least_error else []),
    ]
    effect = _together(value, tests, (-bias, bias), term.bound)
    return _single(effect._replace(test=Method.JACKKNIFE.value, clusters=clusters, df=freedom))


def _together(value: np.ndarray, tests: list[Test], biases: tuple[Any, Any], bound: float) -> Effect:
    """The test that rejects only where all do. It is valid if any of them is."""
    p = np.max([test.p for test in tests], axis=0)
    low = np.min([test.ci_low for test in tests], axis=0) - biases[1]
    high = np.max([test.ci_high for test in tests], axis=0) - biases[0]
    low, high = np.maximum(low, np.minimum(value, -bound)), np.minimum(high, np.maximum(value, bound))
    found = p < ALPHA
    low = np.where(found & (value > 0), np.maximum(low, TIE), np.minimum(low, 0))
    high = np.where(found & (value < 0), np.minimum(high, -TIE), np.maximum(high, 0))
    return Effect(value, low, high, p, se=tests[0].se)


def _single(effect: Effect) -> Effect:
    """With plain numbers, if there is one outcome."""
    return Effect._make(one.item() if isinstance(one, np.ndarray) and one.size == 1 else one for one in effect)
