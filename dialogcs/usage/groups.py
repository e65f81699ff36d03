"""Groups of speakers, or conditions, compared by an outcome such as their share of English."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.reasons import Reason
from dialogcs.stats.across import across_people
from dialogcs.stats.grouping import combine
from dialogcs.stats.independence import Independence
from dialogcs.stats.inference import estimate
from dialogcs.turns.attributes import MAX_LEVELS, PER_UNIT, Attribute, reference_level
from dialogcs.usage.counts import MIN_WORDS, Outcome

__all__ = ["PER_UNIT", "Comparison", "Participants", "compare_levels"]

MIN_SPEAKERS = 3


class Participants(NamedTuple):
    """For each speaker in each conversation: who they are, their language ``words``, and if they are ``chosen``."""

    who: Independence
    words: np.ndarray
    chosen: np.ndarray


class Comparison(NamedTuple):
    """One row of ``usage.csv``, which ``dialogcs.usage.tables`` describes."""

    level: str | None = None
    reference: str | None = None
    mean: float = np.nan
    reference_mean: float = np.nan
    estimate: float = np.nan
    ci_low: float = np.nan
    ci_high: float = np.nan
    p: float = np.nan
    p_any: float = np.nan
    r: float = np.nan
    df: float = np.nan
    speakers: int = 0
    left_out: int = 0
    clusters: str | None = None
    reason: str | None = None


class _Sample(NamedTuple):
    """The participants who enter a comparison. The ``weight`` of one speaker at one level adds up to 1."""

    rows: np.ndarray
    value: np.ndarray
    weight: np.ndarray

    def where(self, kept: np.ndarray) -> "_Sample":
        return _Sample(self.rows[kept], self.value[kept], self.weight[kept])

    def mean(self) -> float:
        return float(np.average(self.value, weights=self.weight)) if len(self.rows) else np.nan


def compare_levels(participants: Participants, outcome: Outcome, attribute: Attribute) -> list[Comparison]:
    """A comparison of each level with the reference; or, for a number such as age, one slope."""
    values = attribute.values.where(participants.chosen)
    code, levels = pd.factorize(values, sort=True)
    sample = _sample(participants, outcome, code)
    left_out = len(np.setdiff1d(participants.who.person[participants.chosen], participants.who.person[sample.rows]))
    if len(levels) < 2:
        found = [Comparison(reason=Reason.SAME_ATTRIBUTE)]
    elif values.dtype == float:
        found = [_slope(participants, sample, values.to_numpy()[sample.rows], outcome.highest)]
    elif len(levels) > MAX_LEVELS:
        found = [Comparison(reason=Reason.MANY_LEVELS.format(most=MAX_LEVELS))]
    else:
        names = list(map(str, levels))
        base = _reference(names, participants.who.person, code, attribute.reference)
        others = (level for level in range(len(names)) if level != base)
        found = [
            _difference(participants, sample, code, level, base, outcome.highest)._replace(
                level=names[level], reference=names[base]
            )
            for level in others
        ]
    p_any = _any_difference(participants, sample, code, [one.p for one in found if np.isfinite(one.p)])
    return [one._replace(p_any=p_any, left_out=left_out) for one in found]


def _sample(participants: Participants, outcome: Outcome, level: np.ndarray) -> _Sample:
    """Each speaker counts once at each level, with all that they said there."""
    person = combine(participants.who.person, level + 1)
    enough = np.bincount(person, participants.words)[person] >= MIN_WORDS
    rows = np.flatnonzero((level >= 0) & enough & (outcome.base > 0))
    weight = outcome.base[rows] / np.bincount(person, outcome.base)[person[rows]]
    return _Sample(rows, outcome.total[rows] / outcome.base[rows], weight)


def _reference(names: list[str], speaker: np.ndarray, code: np.ndarray, wanted: str | None) -> int:
    speakers = pd.Series(speaker[code >= 0]).groupby(code[code >= 0]).nunique().set_axis(names)
    return names.index(reference_level(speakers, wanted))


def _difference(
    participants: Participants, sample: _Sample, code: np.ndarray, level: int, base: int, highest: float
) -> Comparison:
    own, others = (sample.where(code[sample.rows] == one) for one in (level, base))
    speakers = [len(np.unique(participants.who.person[side.rows])) for side in (own, others)]
    found = Comparison(mean=own.mean(), reference_mean=others.mean(), speakers=speakers[0])
    if min(speakers) < MIN_SPEAKERS:
        return found._replace(reason=Reason.SMALL_SIDE.format(least=MIN_SPEAKERS))
    both = sample.where(np.isin(code[sample.rows], [level, base]))
    return _fitted(found, participants, both, 1.0 * (code[both.rows] == level), highest)


def _any_difference(
    participants: Participants, sample: _Sample, code: np.ndarray, against_reference: list[float]
) -> float:
    """One p-value for all the levels: the smaller of two, doubled.

    Welch's analysis of variance finds many small differences, but takes the levels' means for independent, which wastes
    a design in which people have several levels. The comparisons with the reference do not.
    """
    if len(against_reference) < 2:
        return min(against_reference, default=np.nan)
    levels = []
    for level in np.unique(code[sample.rows]):
        own = sample.where(code[sample.rows] == level)
        if len(np.unique(participants.who.person[own.rows])) >= MIN_SPEAKERS and np.ptp(own.value):
            mean = across_people(own.value, {}, weights=own.weight)["intercept"]
            found = estimate(mean, participants.who[own.rows])
            levels += [] if found.reason else [(found.estimate, found.se**2, found.df)]
    welch = _welch(*np.array(levels).T) if len(levels) > 1 else 1.0
    return min(2 * min(welch, len(against_reference) * min(against_reference)), 1.0)


def _welch(means: np.ndarray, variances: np.ndarray, freedom: np.ndarray) -> float:
    """The p-value of Welch (1951), from each mean's variance and the degrees of freedom of that."""
    from statsmodels.stats.oneway import anova_generic

    sizes = freedom + 1
    return float(anova_generic(means, sizes * variances.clip(1e-24), sizes).pvalue)


def _slope(participants: Participants, sample: _Sample, values: np.ndarray, highest: float) -> Comparison:
    found = Comparison(level=PER_UNIT, speakers=len(np.unique(participants.who.person[sample.rows])))
    if found.speakers < 2 * MIN_SPEAKERS:
        return found._replace(reason=Reason.SMALL_SIDE.format(least=MIN_SPEAKERS))
    if np.ptp(values) == 0:
        return found._replace(reason=Reason.SAME_ATTRIBUTE)
    centre = np.average(values, weights=sample.weight)
    found = found._replace(reference=f"{centre:.4g}", reference_mean=sample.mean())
    if np.ptp(sample.value):
        covariance = np.cov(values, sample.value, aweights=sample.weight)
        found = found._replace(r=covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]))
    return _fitted(found, participants, sample, values - centre, highest / np.ptp(values))


def _fitted(
    found: Comparison, participants: Participants, sample: _Sample, predictor: np.ndarray, largest: float
) -> Comparison:
    """Weighted least squares. No effect can exceed ``largest``, and an interval that spans all that shows nothing."""
    fit = across_people(sample.value, {"term": predictor}, weights=sample.weight)
    if np.allclose(sample.value, fit["intercept"].estimate + fit["term"].estimate * predictor, rtol=0, atol=1e-10):
        return found._replace(estimate=round(fit["term"].estimate, 10), reason=Reason.SAME_WITHIN_LEVELS)
    effect = estimate(fit["term"]._replace(bound=largest), participants.who[sample.rows])
    found = found._replace(estimate=effect.estimate, df=effect.df)
    if effect.reason or (effect.ci_low <= -largest and effect.ci_high >= largest):
        return found._replace(reason=Reason.FEW_CLUSTERS)
    return found._replace(ci_low=effect.ci_low, ci_high=effect.ci_high, p=effect.p, clusters=effect.clusters)
