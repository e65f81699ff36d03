"""Groups of speakers, or conditions, compared by an outcome such as their share of English."""

from collections.abc import Sequence
from typing import Any, NamedTuple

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

MIN_SPEAKERS = 3
_FEW_FOR_SLOPE = Reason.FEW_FOR_SLOPE.format(least=2 * MIN_SPEAKERS)
Row = dict[str, Any]
"""Some columns of a row of ``usage.csv``."""


class Participants(NamedTuple):
    """For each speaker in each conversation: who they are, their language ``words``, and if they are ``chosen``."""

    who: Independence
    words: np.ndarray
    chosen: np.ndarray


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
) -> list[Row]:
    """A comparison of each level with the reference; or, for a number such as age, its slopes."""
    known = np.logical_and.reduce([participants.chosen, *(control.values.notna() for control in controls)])
    code, levels = pd.factorize(attribute.values.where(known), sort=True)
    sample, person = _sample(participants, outcome, code), participants.who.person
    if len(levels) < 2:
        found: list[Row] = [{"reason": Reason.SAME_ATTRIBUTE}]
    elif levels.dtype == float:
        found = _slopes(sample, levels.to_numpy()[sample.level], controls, outcome.highest)
    elif len(levels) > MAX_LEVELS:
        found = [{"reason": Reason.MANY_LEVELS.format(most=MAX_LEVELS)}]
    else:
        names = list(map(str, levels))
        people = pd.Series(person[code >= 0]).groupby(code[code >= 0]).nunique().set_axis(names)
        base = names.index(reference_level(people, attribute.reference))
        found = [
            {"level": name, "reference": names[base]} | _difference(sample, level, base, controls, outcome.highest)
            for level, name in enumerate(names)
            if level != base
        ]
        p_any = _any_difference(sample, [row["p"] for row in found if "p" in row], bool(controls))
        found = [row | {"p_any": p_any, "r": np.nan} for row in found]
    left_out = len(np.setdiff1d(person[participants.chosen], sample.who.person))
    return [row | {"left_out": left_out} for row in found]


def _sample(participants: Participants, outcome: Outcome, level: np.ndarray) -> _Sample:
    """Each person counts once at each level, with all that they said there."""
    person = combine(participants.who.person, level + 1)
    enough = np.bincount(person, participants.words)[person] >= MIN_WORDS
    rows = np.flatnonzero((level >= 0) & enough & (outcome.base > 0))
    weight = outcome.base[rows] / np.bincount(person, outcome.base)[person[rows]]
    return _Sample(rows, participants.who[rows], level[rows], outcome.total[rows] / outcome.base[rows], weight)


def _difference(sample: _Sample, level: int, base: int, controls: Sequence[Attribute], highest: float) -> Row:
    own, others = sample.where(sample.level == level), sample.where(sample.level == base)
    found = {"mean": own.mean(), "reference_mean": others.mean(), "speakers": own.people}
    if min(own.people, others.people) < MIN_SPEAKERS:
        return found | {"reason": Reason.SMALL_SIDE.format(least=MIN_SPEAKERS)}
    both = sample.where(np.isin(sample.level, [level, base]))
    return found | _fitted(both, 1.0 * (both.level == level), control_columns(controls, both.rows), highest)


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


def _slopes(sample: _Sample, values: np.ndarray, controls: Sequence[Attribute], highest: float) -> list[Row]:
    """The slope between people's means and, where people have several values, that within them."""
    between = {"level": PER_UNIT, "compares": BETWEEN, "speakers": sample.people, "reason": _FEW_FOR_SLOPE}
    if not sample.people:
        return [between]
    person = combine(sample.who.person)
    sample = sample._replace(weight=sample.weight / np.bincount(person, sample.weight)[person])
    terms, held = within_and_between(values, person, sample.weight), control_columns(controls, sample.rows)
    centre = np.average(values, weights=sample.weight)
    between |= {"reference": f"{centre:.4g}", "reference_mean": sample.mean()}
    if not np.ptp(terms[BETWEEN]) and sample.people > 1:
        between["reason"] = Reason.SAME_ATTRIBUTE
    elif sample.people >= 2 * MIN_SPEAKERS:
        means = sample._replace(value=sample.person_means(sample.value))
        between |= _fitted(means, terms[BETWEEN] - centre, list(map(sample.person_means, held)), highest)
    if WITHIN not in terms:
        return [between]

    changes = sample.person_means(np.abs(terms[WITHIN])) > 0
    held_changes = [(column - sample.person_means(column))[changes] for column in held]
    some = sample._replace(value=sample.value - sample.person_means(sample.value)).where(changes)
    within = {"level": PER_UNIT, "compares": WITHIN, "speakers": some.people}
    if some.people >= MIN_SPEAKERS:
        return [between, within | _fitted(some, terms[WITHIN][changes], held_changes, highest)]
    # One or two people say nothing of others, but their own recordings can show that they change.
    recordings = some._replace(who=Independence.of(some.who.conversation, np.arange(len(some.rows))))
    within |= _fitted(recordings, terms[WITHIN][changes], held_changes, highest)
    return [between, within | {"people": some.people, "clusters": Level.CONVERSATIONS}]


def _fitted(sample: _Sample, term: np.ndarray, held: list[np.ndarray], highest: float) -> Row:
    """Weighted least squares. An interval that spans all that the outcome's range allows shows nothing."""
    held, largest = [column for column in held if np.ptp(column) > 1e-9], highest / np.ptp(term)
    try:
        fit = across_people(sample.value, {"term": term}, held, sample.weight)["term"]
    except NotEstimable as error:
        return {"reason": error}
    root = np.sqrt(sample.weight)[:, None]
    others, both = root * np.column_stack([np.ones(len(term)), *held]), root * np.column_stack([term, sample.value])
    term_left, outcome_left = (both - others @ np.linalg.lstsq(others, both)[0]).T
    if np.abs(outcome_left - fit.estimate * term_left).max() < 1e-10:
        return {"estimate": round(fit.estimate, 10), "reason": Reason.SAME_WITHIN_LEVELS}
    effect = estimate(fit._replace(bound=largest), sample.who)
    r = term_left @ outcome_left / np.linalg.norm(term_left) / np.linalg.norm(outcome_left)
    found = {"estimate": effect.estimate, "r": r, "df": effect.df, "people": sample.people}
    if effect.reason or (effect.ci_low <= -largest and effect.ci_high >= largest):
        return found | {"reason": Reason.FEW_CLUSTERS}
    return found | effect._asdict() | {"p_any": effect.p}
