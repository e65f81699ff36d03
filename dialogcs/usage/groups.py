"""Groups of speakers, or conditions, compared by an outcome such as their share of English."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.reasons import Reason
from dialogcs.stats.across import across_people
from dialogcs.stats.grouping import combine
from dialogcs.stats.independence import Independence, Level
from dialogcs.stats.inference import estimate
from dialogcs.stats.solver import NotEstimable
from dialogcs.turns.attributes import (
    BETWEEN,
    MAX_LEVELS,
    PER_UNIT,
    WITHIN,
    Attribute,
    control_columns,
    reference_level,
    within_and_between,
)
from dialogcs.usage.counts import MIN_WORDS, Outcome

__all__ = ["PER_UNIT", "Comparison", "Participants", "compare_levels"]

MIN_SPEAKERS = 3
_SMALL_SIDE = Reason.SMALL_SIDE.format(least=MIN_SPEAKERS)


class Participants(NamedTuple):
    """For each speaker in each conversation: who they are, their language ``words``, and if they are ``chosen``."""

    who: Independence
    words: np.ndarray
    chosen: np.ndarray


class Comparison(NamedTuple):
    """One row of ``usage.csv``, which ``dialogcs.usage.tables`` describes."""

    level: str | None = None
    reference: str | None = None
    compares: str | None = None
    control: str | None = None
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
    people: int = 0
    clusters: str | None = None
    reason: str | None = None


class _Sample(NamedTuple):
    """The participants who enter a comparison. The ``weight`` of one person at one ``level`` adds up to 1."""

    rows: np.ndarray
    who: Independence
    level: np.ndarray
    value: np.ndarray
    weight: np.ndarray

    def where(self, kept: np.ndarray) -> "_Sample":
        return _Sample._make(column[kept] for column in self)

    @property
    def people(self) -> int:
        return len(np.unique(self.who.person))

    def mean(self) -> float:
        return float(np.average(self.value, weights=self.weight)) if len(self.rows) else np.nan

    def person_means(self, values: np.ndarray) -> np.ndarray:
        person = combine(self.who.person)
        return (np.bincount(person, self.weight * values) / np.bincount(person, self.weight))[person]


def compare_levels(
    participants: Participants, outcome: Outcome, attribute: Attribute, controls: Sequence[Attribute] = ()
) -> list[Comparison]:
    """A comparison of each level with the reference; or, for a number such as age, its slopes."""
    known = np.logical_and.reduce([participants.chosen, *(control.values.notna() for control in controls)])
    code, levels = pd.factorize(attribute.values.where(known), sort=True)
    sample, person = _sample(participants, outcome, code), participants.who.person
    if len(levels) < 2:
        found = [Comparison(reason=Reason.SAME_ATTRIBUTE)]
    elif levels.dtype == float:
        found = _slopes(sample, levels.to_numpy()[sample.level], controls, outcome.highest)
    elif len(levels) > MAX_LEVELS:
        found = [Comparison(reason=Reason.MANY_LEVELS.format(most=MAX_LEVELS))]
    else:
        names = list(map(str, levels))
        people = pd.Series(person[code >= 0]).groupby(code[code >= 0]).nunique().set_axis(names)
        base = names.index(reference_level(people, attribute.reference))
        found = [
            _difference(Comparison(name, names[base]), sample, (level, base), controls, outcome.highest)
            for level, name in enumerate(names)
            if level != base
        ]
        p_any = _any_difference(sample, [one.p for one in found if np.isfinite(one.p)], bool(controls))
        found = [one._replace(p_any=p_any) for one in found]
    left_out = len(np.setdiff1d(person[participants.chosen], sample.who.person))
    return [one._replace(left_out=left_out) for one in found]


def _sample(participants: Participants, outcome: Outcome, level: np.ndarray) -> _Sample:
    """Each person counts once at each level, with all that they said there."""
    person = combine(participants.who.person, level + 1)
    enough = np.bincount(person, participants.words)[person] >= MIN_WORDS
    rows = np.flatnonzero((level >= 0) & enough & (outcome.base > 0))
    weight = outcome.base[rows] / np.bincount(person, outcome.base)[person[rows]]
    return _Sample(rows, participants.who[rows], level[rows], outcome.total[rows] / outcome.base[rows], weight)


def _difference(
    found: Comparison, sample: _Sample, levels: tuple[int, int], controls: Sequence[Attribute], highest: float
) -> Comparison:
    own, others = (sample.where(sample.level == level) for level in levels)
    found = found._replace(mean=own.mean(), reference_mean=others.mean(), speakers=own.people)
    if min(own.people, others.people) < MIN_SPEAKERS:
        return found._replace(reason=_SMALL_SIDE)
    both = sample.where(np.isin(sample.level, levels))
    found = _fitted(found, both, 1.0 * (both.level == levels[0]), control_columns(controls, both.rows), highest)
    return found._replace(r=np.nan)


def _any_difference(sample: _Sample, against_reference: list[float], controlled: bool) -> float:
    """One p-value for all the levels: the smaller of two, doubled.

    Welch's analysis of variance finds many small differences, but takes the levels' means for independent, which wastes
    a design in which people have several levels. The comparisons with the reference do not. Only they have controls.
    """
    if len(against_reference) < 2 or controlled:
        return min(len(against_reference) * min(against_reference), 1.0) if against_reference else np.nan
    levels = []
    for level in np.unique(sample.level):
        own = sample.where(sample.level == level)
        if own.people >= MIN_SPEAKERS and np.ptp(own.value):
            found = estimate(across_people(own.value, {}, weights=own.weight)["intercept"], own.who)
            levels += [] if found.reason else [(found.estimate, found.se**2, found.df)]
    welch = _welch(*np.array(levels).T) if len(levels) > 1 else 1.0
    return min(2 * min(welch, len(against_reference) * min(against_reference)), 1.0)


def _welch(means: np.ndarray, variances: np.ndarray, freedom: np.ndarray) -> float:
    """The p-value of Welch (1951), from each mean's variance and the degrees of freedom of that."""
    from statsmodels.stats.oneway import anova_generic

    sizes = freedom + 1
    return float(anova_generic(means, sizes * variances.clip(1e-24), sizes).pvalue)


def _slopes(sample: _Sample, values: np.ndarray, controls: Sequence[Attribute], highest: float) -> list[Comparison]:
    """The slope between people's means and, where people have several values, that within them."""
    between = Comparison(PER_UNIT, compares=BETWEEN, speakers=sample.people, reason=_SMALL_SIDE)
    if not sample.people:
        return [between]
    person = combine(sample.who.person)
    sample = sample._replace(weight=sample.weight / np.bincount(person, sample.weight)[person])
    terms, held = within_and_between(values, person, sample.weight), control_columns(controls, sample.rows)
    centre = np.average(values, weights=sample.weight)
    between = between._replace(reference=f"{centre:.4g}", reference_mean=sample.mean())
    if not np.ptp(terms[BETWEEN]) and sample.people > 1:
        between = between._replace(reason=Reason.SAME_ATTRIBUTE)
    elif sample.people >= 2 * MIN_SPEAKERS:
        means = sample._replace(value=sample.person_means(sample.value))
        held_means = [sample.person_means(column) for column in held]
        between = _fitted(between, means, terms[BETWEEN] - centre, held_means, highest)
    if WITHIN not in terms:
        return [between]

    changes = sample.person_means(np.abs(terms[WITHIN])) > 0
    held_changes = [(column - sample.person_means(column))[changes] for column in held]
    some = sample._replace(value=sample.value - sample.person_means(sample.value)).where(changes)
    within = Comparison(PER_UNIT, compares=WITHIN, speakers=some.people)
    if some.people >= MIN_SPEAKERS:
        return [between, _fitted(within, some, terms[WITHIN][changes], held_changes, highest)]
    # One or two people say nothing of others, but their own recordings can show that they change.
    recordings = some._replace(who=Independence.of(some.who.conversation, np.arange(len(some.rows))))
    within = _fitted(within, recordings, terms[WITHIN][changes], held_changes, highest)
    return [between, within._replace(people=some.people, clusters=within.clusters and Level.CONVERSATIONS.value)]


def _fitted(found: Comparison, sample: _Sample, term: np.ndarray, held: list[np.ndarray], highest: float) -> Comparison:
    """Weighted least squares. An interval that spans all that the outcome's range allows shows nothing."""
    held, largest = [column for column in held if np.ptp(column) > 1e-9], highest / np.ptp(term)
    try:
        fit = across_people(sample.value, {"term": term}, held, sample.weight)["term"]
    except NotEstimable as error:
        return found._replace(reason=str(error))
    root = np.sqrt(sample.weight)[:, None]
    others, both = root * np.column_stack([np.ones(len(term)), *held]), root * np.column_stack([term, sample.value])
    term_left, outcome_left = (both - others @ np.linalg.lstsq(others, both)[0]).T
    if np.abs(outcome_left).max() > 1e-10:
        found = found._replace(r=term_left @ outcome_left / np.linalg.norm(term_left) / np.linalg.norm(outcome_left))
    if np.abs(outcome_left - fit.estimate * term_left).max() < 1e-10:
        return found._replace(estimate=round(fit.estimate, 10), reason=Reason.SAME_WITHIN_LEVELS)
    effect = estimate(fit._replace(bound=largest), sample.who)
    found = found._replace(estimate=effect.estimate, df=effect.df, people=sample.people, reason=None)
    if effect.reason or (effect.ci_low <= -largest and effect.ci_high >= largest):
        return found._replace(reason=Reason.FEW_CLUSTERS)
    found = found._replace(ci_low=effect.ci_low, ci_high=effect.ci_high, clusters=effect.clusters)
    return found._replace(p=effect.p, p_any=effect.p)
