"""The stratified Cox model: the trigger's hazard ratio, its covariates', and whether they hold over time."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dialogcs.accommodation.openings import find_openings
from dialogcs.latency.controls import control_columns
from dialogcs.latency.formula import Terms
from dialogcs.latency.inference import Effect, randomised, require_answers
from dialogcs.latency.likelihoods import Columns, Cox, has_both
from dialogcs.latency.solver import Fit, NotEstimable, maximise
from dialogcs.latency.spells import Spells
from dialogcs.simulate.surrogates import rotated

__all__ = ["CoxDesign", "CoxRegression", "cox_design"]

ROTATIONS = 16


class CoxDesign(NamedTuple):
    """``x`` has the terms, each divided by its ``scale``, and then the controls.

    ``rows`` are the places in the spells of those that have every covariate and a time.
    """

    x: Columns
    duration: np.ndarray
    event: np.ndarray
    stratum: np.ndarray
    rows: np.ndarray
    scale: np.ndarray


def cox_design(spells: Spells, terms: Terms, unit: str = "turns") -> CoxDesign:
    """The regression of the spells on the terms and on the ``matched`` baseline's controls."""
    duration = spells.time(unit)[terms.rows]
    timed = ~np.isnan(duration)
    rows = terms.rows[timed]
    columns = np.array([column[timed] for column in terms.columns.values()])
    scale = np.ptp(columns, axis=1) if len(rows) else np.ones(len(columns))
    scale[scale == 0] = 1
    x = [*(columns / scale[:, None]), *control_columns(spells.openings[rows], not terms.has_length)]
    return CoxDesign(x, duration[timed], spells.event[rows], spells.stratum[rows], rows, scale)


class CoxRegression:
    """The fit, or the ``reason`` why there is none."""

    def __init__(self, spells: Spells, terms: Terms, unit: str = "turns", seed: int = 0) -> None:
        self.spells, self.terms, self.unit, self.seed = spells, terms, unit, seed
        x, duration, event, stratum, self.rows, self.scale = cox_design(spells, terms, unit)
        openings, names = spells.openings, list(terms.columns)
        trigger = x[0] > 0
        useful = has_both(trigger, stratum)
        self.counts = {
            "triggers": int((trigger & useful).sum()),
            "answers": len(pd.unique(openings.last[self.rows[useful & event]])),
            "conversations": len(pd.unique(openings.conversation[self.rows[useful]])),
            "dropped": len(spells) - len(self.rows),
        }
        self.fit: Fit | None = None
        self.reason: str | None = None
        try:
            if not trigger.any():
                raise NotEstimable("no prompt has the feature" if len(trigger) else "there are no openings")
            require_answers(self.counts["triggers"], self.counts["answers"])
            self.fit = maximise(Cox(x, duration, event, stratum), names)
        except NotEstimable as error:
            self.reason = str(error)

    @cached_property
    def effects(self) -> pd.DataFrame:
        """A row for each term."""
        rows: list[dict[str, Any]] = []
        for term, name in enumerate(self.terms.columns):
            effect, raw = Effect(reason=self.reason), np.nan
            if self.fit:
                raw = self.fit.coefficients[term]
                bias = self._bias() if self.spells.censor == "trigger" and name == "trigger" else 0
                holders = [getattr(self.spells.openings, who)[self.rows] for who in self.terms.holders[name]]
                effect = Effect(reason="too few events to correct for censoring at the next trigger")
                if not np.isnan(bias):
                    effect = randomised(self.fit, term, self._thread, self.seed, holders, bias=bias)
            row = {"term": name} | effect.as_ratio("hazard_ratio", self.scale[term])
            if self.spells.censor == "trigger":
                row["uncorrected"] = Effect(raw).as_ratio("ratio", self.scale[term])["ratio"]
            rows.append(row | self.counts | {"test": effect.test, "reason": effect.reason})
        return pd.DataFrame(rows).set_index("term")

    @cached_property
    def proportionality(self) -> pd.DataFrame:
        """For each term, a score test of its product with log(1 + time), after Grambsch and Therneau."""
        rows = []
        for term, name in enumerate(self.terms.columns):
            effect = self._trend(self.fit, term) if self.fit else Effect(reason=self.reason)
            row = {"term": name} | effect.as_ratio("change", self.scale[term])
            rows.append(row | {"test": effect.test, "reason": effect.reason})
        return pd.DataFrame(rows).set_index("term")

    @property
    def _thread(self) -> np.ndarray:
        return self.spells.openings.thread[self.rows]

    def _trend(self, fit: Fit, term: int) -> Effect:
        model: Any = fit.model
        column, predictor = fit.adjusted(term), fit.coefficients @ model.x
        doublings = np.log2(model.times + (self.unit == "seconds"))
        doublings -= doublings.min()
        total = fit.state.by_stratum(column).sum()
        mean = model.at(predictor, np.sqrt(doublings)).by_stratum(column).sum() / total
        state = model.at(predictor, doublings - mean)
        if state.by_stratum(column).sum() < 1e-7 * total:
            return Effect(reason="the answers all come at the same time")
        return randomised(fit, term, self._thread, self.seed, state=state)

    def _bias(self) -> float:
        """The trigger's log hazard ratio when each speaker's turns are rotated, so that nobody follows.

        Censoring at the next trigger lets one row's trigger end another row, which lowers the estimate.
        """
        sequence = self.spells.openings.sequence
        turns = pd.DataFrame({"conversation": sequence.conversation.codes, "speaker": sequence.speaker.codes})
        turns = turns.assign(marked=sequence.marked, eligible=sequence.eligible)
        if sequence.words is not None:
            turns["words"] = sequence.words
        times = {name: sequence.turns[name].array for name in ("start", "end") if self.unit == "seconds"}
        estimates, weights = [], []
        for rotation in range(ROTATIONS):
            surrogate = rotated(turns, seed=self.seed * ROTATIONS + rotation).assign(**times)
            spells = Spells(find_openings(surrogate, merge=False), "trigger")
            if fit := CoxRegression(spells, Terms.trigger_alone(spells.openings.trigger), self.unit).fit:
                estimates.append(fit.coefficients[0])
                weights.append(1 / fit.covariance[0, 0])
        return float(np.average(estimates, weights=weights)) if 2 * len(estimates) >= ROTATIONS else np.nan
