"""The stratified Cox model: the trigger's hazard ratio, its covariates', and whether they hold over time."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dialogcs.accommodation.verdict import Finding, limited_by, own_findings
from dialogcs.latency.controls import control_columns
from dialogcs.latency.formula import Terms
from dialogcs.latency.spells import Spells, require_answers
from dialogcs.latency.tables import EFFECTS, PROPORTIONALITY
from dialogcs.reasons import Reason
from dialogcs.schema import Schema
from dialogcs.stats.condensing import maximise_condensed
from dialogcs.stats.inference import Effect, estimate
from dialogcs.stats.least_squares import informative
from dialogcs.stats.likelihoods import Columns, Cox, has_both
from dialogcs.stats.multiplicity import holm
from dialogcs.stats.scores import Score
from dialogcs.stats.solver import Fit, NotEstimable

ROTATIONS = 16
# A term's correlation with its place in the conversation, within strata, above which it counts as a trend.
_TRENDING = 0.5
_LONG_WAITS = 10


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
    openings = spells.openings if len(rows) == len(spells) else spells.openings[rows]
    x = [*(columns / scale[:, None]), *control_columns(openings, spells.few, terms.replaces)]
    return CoxDesign(x, duration[timed], spells.event[rows], spells.stratum[rows], rows, scale)


def _by_term(rows: list[dict[str, Any]], schema: Schema) -> pd.DataFrame:
    table = pd.DataFrame(rows)
    return schema.arranged(table.assign(p_holm=holm(table["p"].to_numpy()))).set_index("term")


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
                raise NotEstimable(Reason.NO_TRIGGER if len(trigger) else Reason.NO_OPENINGS)
            require_answers(self.counts["triggers"], self.counts["answers"])
            self.fit = maximise_condensed(Cox, x, [duration, event], stratum, names)
        except NotEstimable as error:
            self.reason = str(error)

    @cached_property
    def effects(self) -> pd.DataFrame:
        """A row for each term. If any is corrected for bias, ``uncorrected`` has the plain Cox estimates."""
        rows: list[dict[str, Any]] = []
        for term, name in enumerate(self.terms.columns):
            effect = self._effect(self.fit, term, name) if self.fit else Effect(reason=self.reason)
            row = {"term": name} | effect.as_ratio("hazard_ratio", self.scale[term])
            if self.fit and self._biased.any():
                with np.errstate(over="ignore"):
                    row["uncorrected"] = np.exp(self.fit.coefficients[term] / self.scale[term])
            rows.append(row | self.counts)
        table = _by_term(rows, EFFECTS)
        finding = pd.Series(own_findings(table["p_holm"], table["hazard_ratio"] - 1), table.index)
        # A group whose talk drifts more seems to follow more, and no test here tells the two apart.
        table.insert(0, "finding", finding.where(table.index == "trigger", limited_by(finding, Finding.ASSOCIATION)))
        return table

    @cached_property
    def proportionality(self) -> pd.DataFrame:
        """For each term, a score test of its product with log(1 + time), after Grambsch and Therneau."""
        rows = []
        for term, name in enumerate(self.terms.columns):
            effect = self._trend(self.fit, term, name) if self.fit else Effect(reason=self.reason)
            rows.append({"term": name} | effect.as_ratio("change", self.scale[term]))
        return _by_term(rows, PROPORTIONALITY)

    def _tested(self, score: Score, name: str, bias_in_errors: float = 0.0) -> Effect:
        independence, about = self.spells.openings.independence[self.rows], sorted(self.terms.about[name])
        return estimate(score, independence, self.seed, about=about, bias_in_errors=bias_in_errors)

    def _effect(self, fit: Fit, term: int, name: str) -> Effect:
        bias = self._bias[term] if self._biased[term] else 0.0
        if np.isnan(bias):
            return Effect(reason=Reason.BIAS_UNKNOWN.format(term=name))
        return self._tested(Score(fit, term, less=bias), name, self.spells.bias if name == "trigger" else 0.0)

    def _trend(self, fit: Fit, term: int, name: str) -> Effect:
        if self._biased[term]:
            return Effect(reason=Reason.BIASED)
        model: Any = fit.model
        if (lasting := self._triggers_in_long_waits(model)) < _LONG_WAITS:
            return Effect(reason=Reason.FEW_LONG_WAITS.format(triggers=lasting, least=_LONG_WAITS))
        column, predictor = fit.adjusted(term), fit.coefficients @ model.x
        doublings = np.log2(model.times + (self.unit == "seconds"))
        doublings -= doublings.min()
        total = fit.state.by_stratum(column).sum()
        mean = model.at(predictor, np.sqrt(doublings)).by_stratum(column).sum() / total
        state = model.at(predictor, doublings - mean)
        if state.by_stratum(column).sum() < 1e-7 * total:
            return Effect(reason=Reason.ONE_TIME)
        return self._tested(Score(fit, term, state=state), name)

    def _triggers_in_long_waits(self, model: Cox) -> int:
        """How many triggers outwait the median answer, in a stratum that then still has a comparison and an answer."""
        rows = self.rows[model.rows]
        time = self.spells.time(self.unit)[rows]
        rows = rows[time > np.median(time[model.event])]
        trigger, stratum = self.spells.openings.trigger[rows], self.spells.stratum[rows]
        answered = np.bincount(stratum, self.spells.event[rows])[stratum] > 0
        return int((informative(trigger, stratum) & answered).sum())

    @cached_property
    def _biased(self) -> np.ndarray:
        """Which terms the overlap of rows biases.

        Of the rows that wait for one answer, the latest waits least, which biases a term that rises or falls
        through a conversation. And censoring at the next trigger lets one row's trigger end another row.
        """
        count = len(self.terms.columns)
        if self.spells.censor == "trigger" or count == 1 or not self.fit:
            return np.full(count, self.spells.censor == "trigger")
        model = self.fit.model
        place = self.spells.openings.before[self.rows[model.rows]].astype(float)
        place -= model.spread(model.sums(place) / model.sizes)
        place /= model.spread(np.sqrt(model.sums(place**2) / model.sizes).clip(1e-9))
        x = model.x[:count]
        biased = (x @ place) ** 2 > _TRENDING**2 * (x**2).sum(axis=1) * (place @ place)
        return biased & (np.arange(count) > 0)

    @cached_property
    def _bias(self) -> np.ndarray:
        """The terms' mean coefficients when each responder's turns are rotated, so that nothing has any effect."""
        fits = []
        for rotation in range(ROTATIONS):
            if fit := CoxRegression(self.spells.rotated(self.seed * ROTATIONS + rotation), self.terms, self.unit).fit:
                fits.append(fit)
        count = len(self.terms.columns)
        if 2 * len(fits) < ROTATIONS:
            return np.full(count, np.nan)
        estimates = [fit.coefficients[:count] for fit in fits]
        weights = [1 / np.diag(fit.covariance)[:count] for fit in fits]
        return np.average(estimates, axis=0, weights=weights)
