"""Accommodation by each speaker, and by each directed pair. Either is a "unit"."""

from typing import Any

import numpy as np
import pandas as pd

from dialogcs.accommodation import analytic, feedback, matched
from dialogcs.accommodation.estimates import Estimates
from dialogcs.accommodation.tables import SPEAKERS
from dialogcs.accommodation.verdict import Finding, own_findings
from dialogcs.reasons import Reason
from dialogcs.stats.grouping import combine
from dialogcs.stats.least_squares import informative
from dialogcs.stats.multiplicity import false_discovery
from dialogcs.stats.shrinkage import shrunken
from dialogcs.turns.openings import Openings, everyones_openings, outcome_labels, outcomes

# With no more openings than dummies for their position, a unit's regression has next to nothing left to go on.
MIN_OPENINGS = 2 * matched.POSITIONS + 1
# Nor has it, unless this many openings are left over from its strata and position dummies.
MIN_SPARE = 8


class ResponderTables:
    """The tables of speakers and of directed pairs. A speaker with one partner is worked out once for both."""

    def __init__(self, openings: Openings, max_n: int, seed: int) -> None:
        self.openings, self.max_n, self.seed = openings, max_n, seed
        self.pair = combine(openings.prompter, openings.responder)
        self.pairs = openings[np.unique(self.pair, return_index=True)[1]]
        self.full = openings.full
        self.everyones = everyones_openings(openings).full  # Even if only some speakers' answers are studied.
        self.stratum = matched.strata(self.full)
        self._fits: dict[tuple[int, float], Estimates] = {}

    def speakers(self) -> pd.DataFrame:
        responder, first_pair, partners = np.unique(self.pairs.responder, return_index=True, return_counts=True)
        return self._table(
            {"speaker": responder},
            unit=np.searchsorted(responder, self.openings.responder),
            prompting=pd.Index(responder).get_indexer(self.everyones.prompter),
            identity=np.where(partners == 1, first_pair, len(self.pairs) + responder),
        )

    def dyads(self) -> pd.DataFrame:
        known = pd.MultiIndex.from_arrays([self.pairs.prompter, self.pairs.responder])
        return self._table(
            {"prompter": self.pairs.prompter, "responder": self.pairs.responder},
            unit=self.pair,
            prompting=known.get_indexer(pd.MultiIndex.from_arrays([self.everyones.responder, self.everyones.prompter])),
            identity=np.arange(len(self.pairs)),
        )

    def _table(
        self,
        people: dict[str, np.ndarray],
        unit: np.ndarray,
        prompting: np.ndarray,
        identity: np.ndarray,
    ) -> pd.DataFrame:
        """A row for each unit, baseline and outcome.

        Args:
            people: The columns that name the units, as speakers' codes. The last is the responder.
            unit: The unit that answers in each opening.
            prompting: The unit that gives the prompt of each of ``everyones`` openings, or -1 if it never answers.
            identity: A number for each unit, which a speaker with one partner shares with that pair.
        """
        openings, sequence, responder = self.openings, self.openings.sequence, list(people.values())[-1]
        one_in_each_conversation = np.unique(combine(unit, openings.conversation), return_index=True)[1]
        of_unit = {name: sequence.speaker.names[codes] for name, codes in people.items()} | {
            "openings": np.bincount(unit),
            "conversations": np.bincount(unit[one_in_each_conversation]),
            "turns": np.bincount(sequence.speaker.codes)[responder],
            "base_rate": analytic.base_rates(openings)[responder],
        }
        baselines = {
            "analytic": analytic.by_unit(openings, unit, responder, self.max_n),
            "matched": self._matched(unit[np.searchsorted(openings.prompt, self.full.prompt)], prompting, identity),
        }
        parts = [
            found._asdict()
            | _among_units(found)
            | outcome_labels(self.max_n)
            | {name: values[:, None] for name, values in of_unit.items()}
            | {"baseline": np.array(baseline, dtype=object)}
            for baseline, found in baselines.items()
        ]
        # Only the next turn under `matched` is a sound test. Any other row can claim no more than it does.
        first = own_findings(parts[1]["q"][:, :1], parts[1]["estimate"][:, :1])
        for part in parts:
            own = own_findings(part["q"], part["estimate"])
            claims = (own == Finding.ACCOMMODATION) | (own == Finding.DIVERGENCE)
            part["finding"] = np.where(claims & (own != first), Finding.NO_EVIDENCE.value, own)
        shape, names = (len(responder), self.max_n + 1), [*people, *(column.name for column in SPEAKERS.columns[1:])]
        by_name = np.lexsort([sequence.speaker.names[codes].astype(str) for codes in reversed(people.values())])
        columns = {name: np.stack([np.broadcast_to(one[name], shape) for one in parts], axis=1) for name in names}
        return pd.DataFrame({name: values[by_name].ravel() for name, values in columns.items()}, copy=False)

    def _matched(self, unit: np.ndarray, prompting: np.ndarray, identity: np.ndarray) -> Estimates:
        """Each unit's own regression. Its seed is its own too, so that units' simulation errors are independent."""
        openings, stratum, units = self.full, self.stratum, len(identity)
        size = np.bincount(unit, minlength=units)
        useful = np.bincount(unit[informative(openings.trigger, stratum)], minlength=units)
        triggers, observed = analytic.mean_outcomes(
            openings[openings.trigger], unit[openings.trigger], units, self.max_n
        )
        lacking = {
            Reason.NO_TRIGGER: triggers == 0,
            Reason.NO_COMPARISON: useful == 0,
            Reason.FEW_OPENINGS: size < MIN_OPENINGS,
            Reason.FEW_TURNS: size - _count_terms(openings, stratum, unit, units) < MIN_SPARE,
        }
        reason = np.select(list(lacking.values()), [reason.value for reason in lacking], np.array(None))

        numbers = ("expected", "estimate", "ci_low", "ci_high", "p", "se", "information", "variance")
        columns: dict[str, Any] = {name: np.full(observed.shape, np.nan) for name in numbers}
        columns |= {"test": np.full((units, 1), None), "reason": reason[:, None].repeat(self.max_n + 1, axis=1)}
        by_unit, ends = np.argsort(unit, kind="stable"), np.cumsum(size)
        unit_by_unit = combine(unit, stratum)  # Each unit's strata get numbers that follow each other.
        response = feedback.partners_response(self.everyones, matched.strata(self.everyones), prompting, units)
        bias = feedback.largest_bias(openings, stratum, unit, response)
        for one in np.flatnonzero(pd.isna(reason)).tolist():
            key, rows = (int(identity[one]), bias[one]), by_unit[ends[one] - size[one] : ends[one]]
            if key not in self._fits:
                own, own_strata = openings[rows], unit_by_unit[rows] - unit_by_unit[rows].min()
                scores = outcomes(own.latency, self.max_n)
                self._fits[key] = matched.compare(
                    own, own_strata, scores, self.seed + key[0], one_of_many=openings.independence[rows], bias=bias[one]
                )
            for name, values in columns.items():
                values[one] = self._fits[key].column(name)
        return Estimates(observed=observed, triggers=triggers[:, None], informative=useful[:, None], **columns)


def _count_terms(openings: Openings, stratum: np.ndarray, unit: np.ndarray, units: int) -> np.ndarray:
    """How many strata and position dummies each unit's regression has."""
    owner = np.zeros(stratum.max(initial=-1) + 1, dtype=np.int64)
    owner[stratum] = unit
    present = np.zeros((units, 2, matched.POSITIONS + 1), dtype=bool)
    for side, count in enumerate((openings.before, openings.after)):
        present[unit, side, count.clip(max=matched.POSITIONS)] = True
    return np.bincount(owner, minlength=units) + present[:, :, :-1].sum(axis=(1, 2))


def _among_units(found: Estimates) -> dict[str, np.ndarray]:
    """The columns ``q``, ``se`` and ``shrunken``, which set each unit among the others.

    A unit's own standard error is too small when it has few triggers and a low base rate, so ``se`` is never
    less than what the units' pooled variance gives, nor than Agresti and Coull's for the observed rate.
    """
    estimate = np.asarray(found.estimate)
    q, se, drawn_in = np.empty_like(estimate), np.array(found.se), np.full_like(estimate, np.nan)
    for outcome in range(estimate.shape[1]):
        q[:, outcome] = false_discovery(np.asarray(found.p)[:, outcome])
        known = np.flatnonzero(~np.isnan(estimate[:, outcome])), outcome
        information, observed = np.asarray(found.information)[known], np.asarray(found.observed)[known]
        pooled = np.asarray(found.variance)[known] @ information
        if pooled > 0:
            rate = (observed * information + 2) / (information + 4)
            variance = np.fmax(se[known] ** 2, np.maximum(pooled / information.sum(), rate * (1 - rate)) / information)
            se[known], drawn_in[known] = np.sqrt(variance), shrunken(estimate[known], variance)
    return {"q": q, "se": se, "shrunken": drawn_in}
