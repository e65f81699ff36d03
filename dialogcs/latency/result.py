"""``fit_latency`` and what it returns."""

import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from dialogcs.accommodation.matched import Comparison
from dialogcs.accommodation.result import AccommodationResult, whole_number
from dialogcs.accommodation.verdict import Finding
from dialogcs.errors import AnalysisError, DialogcsWarning
from dialogcs.latency import libraries
from dialogcs.latency.covariates import Covariates
from dialogcs.latency.cox import CoxRegression, cox_design
from dialogcs.latency.curves import Curves, survival_curves
from dialogcs.latency.distributions import CURVES, DISTRIBUTIONS, compare_distributions, intervals
from dialogcs.latency.formula import Terms, make_terms
from dialogcs.latency.lags import BASELINES, MAX_LAG, lag_design, lag_profile
from dialogcs.latency.persistence import persistence
from dialogcs.latency.spells import CENSORS, UNITS, Spells
from dialogcs.latency.table import survival_table
from dialogcs.latency.words import duration_in_words, hazard_in_words
from dialogcs.result import Result
from dialogcs.stats.solver import NotEstimable
from dialogcs.turns.direction import Who
from dialogcs.turns.features import Feature
from dialogcs.turns.openings import Openings, find_openings

_MOST_LAGS = 30


@dataclass(repr=False, eq=False)
class LatencyResult(Result):
    """How long an answer in kind takes. Each table is computed when it is first asked for.

    The arguments are ``fit_latency``'s.
    """

    shown = ("term", "finding", "hazard_ratio", "ci_low", "ci_high", "p_holm", "reason")
    figure = "plot_latency"

    openings: Openings
    formula: str | None = None
    _: KW_ONLY
    speakers: pd.DataFrame | None = None
    conversations: pd.DataFrame | None = None
    censor: str = "end"
    unit: str = "turns"
    horizon: float | None = None
    max_lag: int = MAX_LAG
    seed: int = 0

    def __post_init__(self) -> None:
        _require("censor", self.censor, CENSORS)
        _require("unit", self.unit, UNITS)
        self.max_lag, self.seed = whole_number("max_lag", self.max_lag, 1, _MOST_LAGS), whole_number("seed", self.seed)
        if self.horizon is not None and not (isinstance(self.horizon, Real) and self.horizon > 0):
            raise AnalysisError(f"`horizon=` is a number of {self.unit} above 0, not {self.horizon!r}.")
        self.spells = Spells(self.openings.full, self.censor, Comparison(self.openings))
        if self.unit == "seconds" and len(self.spells) and np.isnan(self.spells.seconds).all():
            raise AnalysisError('`unit="seconds"` needs times, in the turns\' columns start and end.')
        self._covariates = Covariates(self.spells.openings, self.speakers, self.conversations)
        self._accommodation = AccommodationResult(self.openings, seed=self.seed)

    @cached_property
    def _terms(self) -> Terms:
        return make_terms(self.formula, self._covariates, self.spells.stratum)

    @cached_property
    def _cox(self) -> CoxRegression:
        return CoxRegression(self.spells, self._terms, self.unit, self.seed)

    @cached_property
    def effects(self) -> pd.DataFrame:
        """The Cox model: for ``trigger`` and each other term, its ``hazard_ratio``, 95% interval and ``p``.

        ``finding`` is what may be said of it. A response is claimed only where the verdict finds one.

        ``triggers``, distinct ``answers`` and ``conversations`` are counted in the strata that have both kinds
        of prompt, and ``dropped`` counts the openings that lack a covariate or a time.
        """
        return self._accommodation.limited(self._cox.effects)

    @property
    def summary(self) -> pd.DataFrame:
        """The ``effects``."""
        return self.effects

    @property
    def reading(self) -> str:
        """The trigger's hazard ratio, and how long its pull lasts."""
        lasting = duration_in_words(self.persistence, self._accommodation.finding)
        return f"{hazard_in_words(self.effects.loc['trigger'])} {lasting}".strip()

    @property
    def plotted(self) -> pd.DataFrame:
        """The ``curves``."""
        return self.curves

    @property
    def proportionality(self) -> pd.DataFrame:
        """For each term, the factor (``change``) by which its hazard ratio changes when the time doubles.

        A small ``p`` says that hazards are not proportional, so that ``effects`` is an average over time.
        """
        return self._cox.proportionality

    @cached_property
    def table(self) -> pd.DataFrame:
        """The survival table: a row for each opening with a full prompt and a full answer."""
        return survival_table(self.spells, self._covariates, self._terms.variables)

    @cached_property
    def _curves(self) -> Curves:
        units = ["turns"] if np.isnan(self.spells.seconds).all() else UNITS
        each = [survival_curves(self.spells, u, self.horizon if u == self.unit else None) for u in units]
        return Curves(*(pd.concat(tables, ignore_index=True) for tables in zip(*each, strict=True)))

    @property
    def curves(self) -> pd.DataFrame:
        """For each ``unit`` and ``curve``, the share still unanswered (``survival``) from each ``time`` on."""
        return self._curves.steps

    @property
    def times(self) -> pd.DataFrame:
        """Each curve's ``median``, and its mean with waits cut at ``horizon`` (``restricted_mean``)."""
        return self._curves.times

    @cached_property
    def lags(self) -> pd.DataFrame:
        """The trigger's ``odds_ratio`` for an answer at each ``lag``, given none sooner, under two baselines."""
        return lag_profile(self.spells, self.max_lag, self.seed)

    @cached_property
    def persistence(self) -> pd.Series:
        """For how many of the responder's turns the pull ``lasts``, and its ``half_life``."""
        return persistence(self.lags)

    @cached_property
    def distributions(self) -> pd.DataFrame:
        """Exponential, Weibull and log-normal fits to the ``trigger`` and ``matched`` curves, with their AIC."""
        return compare_distributions(self.spells, self.unit)

    def parametric_model(self, distribution: str = "weibull", curve: str = "trigger") -> Any:
        """A row of ``distributions`` as a fitter of lifelines'."""
        _require("distribution", distribution, DISTRIBUTIONS)
        _require("curve", curve, CURVES)
        row = self.distributions.query("curve == @curve and distribution == @distribution").iloc[0]
        _require_fit(row["reason"])
        return libraries.parametric_fitter(intervals(self.spells, curve, self.unit), row)

    def kaplan_meier(self, curve: str = "trigger") -> Any:
        """One curve as lifelines' ``KaplanMeierFitter``. Take the bands from ``curves``."""
        return libraries.kaplan_meier_fitter(self.spells, curve, self.unit)

    def cox_model(self) -> Any:
        """The Cox model as lifelines' ``CoxPHFitter``. Take intervals and p-values from ``effects``."""
        _require_fit(self._cox.reason)
        return libraries.cox_fitter(cox_design(self.spells, self._terms, self.unit), list(self._terms.columns))

    def lag_model(self, lag: int = 1, baseline: str = "matched") -> Any:
        """One row of ``lags`` as a fitted statsmodels ``GLM``. Take intervals and p-values from ``lags``."""
        _require("lag", lag, tuple(range(1, self.max_lag + 1)))
        _require("baseline", baseline, BASELINES)
        _require_fit(self.lags.set_index(["baseline", "lag"])["reason"][baseline, lag])
        return libraries.lag_glm(lag_design(self.spells, int(lag), baseline))

    def tables(self, full: bool = False, *, limited: bool = True) -> dict[str, pd.DataFrame]:
        """Every table, by the name of its file. ``full`` adds ``latency_distributions``.

        If these data cannot support the formula, the effects are the trigger's alone, with a row for the formula
        that has the ``reason``. A study, which has the verdict already, asks for findings not yet ``limited`` by it.
        """
        try:
            refusal = self._cox.reason if len(self._terms.columns) > 1 else None
        except NotEstimable as error:
            refusal = str(error)
        terms = Terms.trigger_alone(self.spells.openings.trigger) if refusal else self._terms
        cox = CoxRegression(self.spells, terms, self.unit, self.seed) if refusal else self._cox
        effects = (self._accommodation.limited(cox.effects) if limited else cox.effects).reset_index()
        if refusal:
            effects = effects.reindex([0, 1])
            effects.loc[1, ["term", "finding", "reason"]] = self.formula, Finding.TOO_FEW_DATA.value, refusal
        tables = {
            "latency_effects": effects,
            "latency_proportionality": cox.proportionality.reset_index(),
            "latency_curves": self.curves,
            "latency_times": self.times,
            "latency_lags": self.lags,
            "latency_persistence": pd.DataFrame([self.persistence.to_dict()]),
            "survival": survival_table(self.spells, self._covariates, terms.variables),
        }
        return tables | ({"latency_distributions": self.distributions} if full else {})


def _require(name: str, value: object, allowed: tuple[object, ...]) -> None:
    if value not in allowed:
        raise AnalysisError(f"`{name}=` is one of {', '.join(map(repr, allowed))}, not {value!r}.")


def _require_fit(reason: str | None) -> None:
    if reason:
        raise AnalysisError(f"there is no fitted model: {reason}.")


def fit_latency(
    turns: pd.DataFrame,
    feature: Feature = "marked",
    formula: str | None = None,
    *,
    speakers: pd.DataFrame | None = None,
    conversations: pd.DataFrame | None = None,
    censor: str = "end",
    unit: str = "turns",
    horizon: float | None = None,
    max_lag: int = MAX_LAG,
    seed: int = 0,
    merge: bool = True,
    responder: Who = None,
    prompter: Who = None,
    within: Sequence[str] = (),
) -> LatencyResult:
    """How much sooner a turn with a feature comes after a partner's turn that has it.

    Where the data allow no estimate, as with too few events or separation, ``effects`` has NaN and a
    ``reason``, and a ``DialogcsWarning`` says the same.

    Args:
        turns, feature, seed, merge, responder, prompter, within: As in ``measure_accommodation``. The turns'
            ``start`` and ``end`` give times in seconds.
        formula: Covariates, such as ``"share + length + position + responder_age + prompter_sex"``.
        speakers, conversations: Tables of attributes, with a column ``speaker`` or ``conversation``.
        censor: Stop waiting at the conversation's ``end``, or also at the responder's next ``trigger``.
        unit: The clock of the Cox and parametric models: the responder's full ``turns``, or ``seconds``.
        horizon: Where the restricted mean stops, in that unit. By default 10 turns and 60 seconds.
        max_lag: How many lags the lag model has.

    Returns:
        The hazard ratios as ``effects``; also ``curves``, ``times``, ``lags``, ``persistence``, the survival
        ``table``, and all of them from ``tables()``.

    Raises:
        AnalysisError: If a covariate is misspelt or constant, or a table of attributes matches nothing.

    Example:
        >>> from dialogcs.simulate import simulate_turns
        >>> trigger = fit_latency(simulate_turns(conversations=12, effect=1.5)).effects.loc["trigger"]
        >>> print(f"{trigger['hazard_ratio']:.1f}", trigger["p"] < 0.05)
        1.4 True
    """
    options: dict[str, Any] = {"censor": censor, "unit": unit, "horizon": horizon, "max_lag": max_lag, "seed": seed}
    described: dict[str, Any] = {"speakers": speakers, "conversations": conversations}
    openings = find_openings(turns, feature, merge, responder=responder, prompter=prompter, within=within, **described)
    result = LatencyResult(openings, formula, **described, **options)
    if dropped := result.effects["dropped"].iloc[0]:
        message = f"{dropped:,} of {len(result.spells):,} openings lack a covariate or a time, and are left out."
        warnings.warn(message, DialogcsWarning, stacklevel=2)
    for reason in result.effects["reason"].dropna().unique():
        warnings.warn(f"{reason}.", DialogcsWarning, stacklevel=2)
    return result
