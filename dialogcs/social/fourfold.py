"""The pull of a trigger as an odds ratio, from a fourfold table for each stratum.

Speakers are compared on this scale because one and the same pull moves a speaker who seldom uses a language by
fewer percentage points than one who often does.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from dialogcs.accommodation import matched
from dialogcs.accommodation.masks import masked
from dialogcs.accommodation.verdict import Finding
from dialogcs.stats.grouping import combine, group_means
from dialogcs.stats.least_squares import centred, whole_strata
from dialogcs.turns.openings import Openings

# The precision of a normal prior on each control's coefficient, which a handful of turns would overfit.
_RIDGE = 4.0


class Fourfold:
    """Full openings, counted by whether the prompt has the feature and whether the next turn has it.

    ``answered`` is for answers that count only in part, as they do once repeated words are masked.
    """

    def __init__(self, openings: Openings, baseline: str = "matched", answered: np.ndarray | None = None) -> None:
        self.openings, self.baseline = openings.full, baseline
        self.stratum = matched.strata(self.openings, baseline)
        self.answered = 1.0 * (self.openings.latency == 1) if answered is None else answered
        self.weight = np.exp(-_control_effects(self.openings, self.stratum, self.answered))

    @cached_property
    def other_baseline(self) -> "Fourfold":
        """``local`` for ``matched``, and the reverse."""
        return Fourfold(self.openings, "local" if self.baseline == "matched" else "matched")

    @cached_property
    def _masked(self) -> "Fourfold":
        return Fourfold(self.openings, "local", 1.0 * masked(self.openings).answer_without_repeats)

    def without_rivals(self) -> Iterator[tuple[Finding, "Fourfold"]]:
        """The tables that must show a difference too, each with the finding if it does not.

        ``local`` is free of drift, and ``matched`` of how long people keep to a language of their own accord.
        """
        yield Finding.ASSOCIATION, self.other_baseline
        if self.openings.sequence.by_language:
            yield Finding.REPETITION, self._masked

    def tables(self, stretch: np.ndarray | None = None) -> pd.DataFrame:
        """A row for each stratum that has both triggers and other prompts, or for each ``stretch`` of one.

        ``a`` and ``b`` count the triggers with and without an answer in kind, ``c`` and ``d`` the other prompts.
        Answers are weighted so as to undo the controls' effects. ``R`` is ad/N and ``S`` is bc/N, and ΣR/ΣS is
        Mantel and Haenszel's odds ratio. ``row`` is the position of one of the stratum's openings.
        """
        openings, trigger = self.openings, self.openings.trigger
        stratum = self.stratum if stretch is None else combine(self.stratum, stretch)
        in_kind, otherwise = self.answered * self.weight, 1 - self.answered
        counted = {
            "size": None,
            "triggers": trigger,
            "answers": self.answered,
            "a": trigger * in_kind,
            "b": trigger * otherwise,
            "c": ~trigger * in_kind,
            "d": ~trigger * otherwise,
        }
        tables = pd.DataFrame({name: np.bincount(stratum, values) for name, values in counted.items()})
        tables["R"] = tables["a"] * tables["d"] / tables["size"]
        tables["S"] = tables["b"] * tables["c"] / tables["size"]
        tables["row"] = row = np.unique(stratum, return_index=True)[1]
        for name in ("thread", "conversation", "prompter", "responder"):
            tables[name] = getattr(openings, name)[row]
        return tables.query("0 < triggers < size").reset_index(drop=True)


def _control_effects(openings: Openings, stratum: np.ndarray, answered: np.ndarray) -> np.ndarray:
    """What ``matched``'s controls add to the log odds of an answer in kind, within its stratum.

    The coefficients are one Newton step of the logistic model with the trigger, the controls and the strata.
    """
    if not len(openings):
        return np.zeros(0)

    def design_of(rows: np.ndarray) -> np.ndarray:
        some = openings[rows]
        return centred([matched.by_side(some, matched.controls(some)), some.trigger], combine(stratum[rows]))

    batches, rate = whole_strata(stratum), group_means(answered, stratum)  # All rows at once can take gigabytes.
    variance = rate * (1 - rate)
    information, score = np.zeros((1, 1)), np.zeros(1)
    for rows in batches:
        design = design_of(rows)
        information = information + design.T @ (design * variance[rows, None])
        score = score + answered[rows] @ design
    slopes = np.linalg.solve(information + _RIDGE * np.eye(len(score)), score)
    effects = np.zeros(len(openings))
    for rows in batches:
        effects[rows] = design_of(rows)[:, :-1] @ slopes[:-1]
    return effects


def log_odds_ratio(tables: pd.DataFrame, group: np.ndarray, groups: int) -> tuple[np.ndarray, np.ndarray]:
    """Mantel and Haenszel's log odds ratio in each group of tables, and Robins, Breslow and Greenland's variance.

    Half a count is added to each of a group's four cells, spread over its tables, so that an empty cell leaves
    both finite. They are NaN for a group with no table.
    """

    def total(values: pd.Series) -> np.ndarray:
        return values.groupby(group).sum().reindex(range(groups)).to_numpy()

    half = 0.5 * tables["size"] / total(tables["size"])[group]
    a, b, c, d = (tables[cell] + half for cell in "abcd")
    size = tables["size"] + 4 * half
    r, s = a * d / size, b * c / size
    concordant, discordant = (a + d) / size, (b + c) / size
    twice_the_variance = (
        total(concordant * r) / total(r) ** 2
        + total(concordant * s + discordant * r) / (total(r) * total(s))
        + total(discordant * s) / total(s) ** 2
    )
    return np.log(total(r) / total(s)), twice_the_variance / 2
