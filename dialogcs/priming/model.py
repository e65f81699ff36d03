"""A logistic model of the priming table, with an intercept for each speaker in each conversation."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.priming.shortfall import NEEDED, with_shortfall
from dialogcs.reasons import Reason
from dialogcs.stats.formula import Formula, FormulaColumn
from dialogcs.stats.grouping import circles, combine, group_means
from dialogcs.stats.likelihoods import Logistic, has_both
from dialogcs.stats.scores import Effect, term_effect
from dialogcs.stats.solver import Fit, NotEstimable, maximise

__all__ = ["CAUTION", "Model", "fit_model"]

MIN_EVENTS = 10
CAUTION = (
    "That mixing is likelier after a prime does not show that the prime caused it: a shared topic, or a slow drift "
    "that partners share, would give the same."
)


class Model(NamedTuple):
    """A yes-or-no ``outcome``, the ``terms`` whose effects are reported, and the ``controls`` that are held fixed."""

    outcome: str
    terms: Formula
    controls: Formula

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys([self.outcome, *self.terms.variables, *self.controls.variables, *NEEDED]))

    def for_lme4(self) -> str:
        """The same model as ``glmer`` takes it."""
        controls = self.controls.text.replace("C(", "factor(").replace("**", "^")
        return f"{self.outcome} ~ {self.terms.text} + {controls} + (1 | conversation:speaker)"


class _Rows(NamedTuple):
    """For each row of a fit, its outcome and the codes of its groups."""

    event: np.ndarray
    seat: np.ndarray
    speaker: np.ndarray
    thread: np.ndarray
    circle: np.ndarray


def fit_model(table: pd.DataFrame, model: Model, attributes: Collection[str], seed: int) -> pd.DataFrame:
    """A row for each term. A term that cannot be estimated has a reason, and the others are fitted without it.

    Terms that name one of the speakers' ``attributes`` are tested across speakers as well.
    """
    wanted = (table["analysed"] == 1) & table[model.outcome].notna()
    complete = wanted & table[model.variables].notna().all(axis=1)
    data, rows = _informative(table, complete.to_numpy(), model)
    counts = {"utterances": len(data), "events": int(rows.event.sum()), "dropped": int((wanted & ~complete).sum())}
    if min(counts["events"], len(data) - counts["events"]) < MIN_EVENTS:
        effects = {name: Effect(reason=Reason.FEW_OUTCOMES.format(least=MIN_EVENTS)) for name in model.terms.variables}
    else:
        effects = _effects(with_shortfall(data, rows.event, rows.seat), rows, model, attributes, seed)
    described = [
        {"term": name, "outcome": model.outcome, **effect.as_ratio("odds_ratio"), **counts}
        | {"test": effect.test and str(effect.test), "reason": effect.reason and str(effect.reason)}
        for name, effect in effects.items()
    ]
    return pd.DataFrame(described).set_index("term")


def _informative(table: pd.DataFrame, complete: np.ndarray, model: Model) -> tuple[pd.DataFrame, _Rows]:
    """The complete rows of those speakers who have both outcomes in a conversation. No others tell anything.

    Each speaker's rows stand together.
    """
    conversation, thread, speaker = (
        pd.factorize(table[name], sort=True, use_na_sentinel=False)[0] for name in ("conversation", "thread", "speaker")
    )
    seat, event = combine(conversation, speaker), table[model.outcome].eq(1).to_numpy(bool, na_value=False)
    kept = np.flatnonzero(complete)
    kept = kept[has_both(event[kept], seat[kept])]
    kept = kept[np.argsort(seat[kept], kind="stable")]
    data = table[model.variables].iloc[kept]
    levels = {name: data[name].cat.remove_unused_categories() for name in data.select_dtypes("category")}
    groups = (combine(codes[kept]) for codes in (seat, speaker, thread, circles(thread, speaker)))
    return data.assign(**levels), _Rows(event[kept], *groups)


def _effects(
    data: pd.DataFrame, rows: _Rows, model: Model, attributes: Collection[str], seed: int
) -> dict[str, Effect]:
    columns = model.terms.columns(data)
    failed = {column.name: reason for column in columns if (reason := _without_variation(column.values, rows.seat))}
    terms = [column for column in columns if column.name not in failed]
    fit = _fit(terms, model.controls.columns(data), rows, failed)

    effects, clusters = {}, {"circles": rows.circle, "conversations": rows.thread}
    for column in columns:
        if fit is None or column.name in failed:
            effects[column.name] = Effect(reason=failed.get(column.name, Reason.NO_FIT))
            continue
        holders = [rows.speaker] if column.variables & set(attributes) else []
        effects[column.name] = term_effect(fit, fit.terms.index(column.name), clusters, seed, holders).unless_too_wide()
    # A category with a single level makes no column at all.
    absent = [name for name in model.terms.variables if not any(name in column.variables for column in columns)]
    return effects | dict.fromkeys(absent, Effect(reason=Reason.CONSTANT_TERM))


def _without_variation(values: np.ndarray, seat: np.ndarray) -> Reason | None:
    if np.ptp(values) == 0:
        return Reason.CONSTANT_TERM
    return Reason.STEADY_TERM if np.allclose(values, group_means(values, seat), rtol=1e-12, atol=0) else None


def _fit(
    terms: list[FormulaColumn], controls: list[FormulaColumn], rows: _Rows, failed: dict[str, Reason]
) -> Fit | None:
    """Fit as many of the terms as possible, and enter the others in ``failed``."""
    while terms:
        likelihood = Logistic([column.values for column in terms + controls], rows.event, rows.seat)
        try:
            return maximise(likelihood, [column.name for column in terms])
        except NotEstimable as error:
            if error.term is None:
                return None
            faulty = terms.pop(error.term)
            failed[faulty.name] = Reason.SEPARATION if error.separated else Reason.REDUNDANT
            if error.separated:  # It is still held fixed.
                controls = [*controls, faulty]
    return None
