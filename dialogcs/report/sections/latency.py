"""How soon a trigger is answered in kind, and how long its pull lasts."""

import re
from collections.abc import Iterator

import pandas as pd

from corpora_adapters.interface import language_name
from dialogcs.accommodation.verdict import Finding
from dialogcs.advice import as_flags
from dialogcs.latency.words import hazard_in_words
from dialogcs.report.blocks import Block, Figure, Figures, Table, Text
from dialogcs.report.plots import plot_lags, plot_latency
from dialogcs.report.plots.latency import VAGUE, legible_lags
from dialogcs.report.report import Report
from dialogcs.report.sections.answer import duration
from dialogcs.report.sections.columns import FEWER_TRIGGERS, in_ratios
from dialogcs.study import Study
from dialogcs.study.subjects import Subject
from dialogcs.wording import listing, number, p_value, term

__all__ = ["TITLE", "blocks", "method"]

TITLE = "How soon, and for how long"

_TESTS = "whether the ratio in its row is 1"


def blocks(report: Report) -> Iterator[Block]:
    if report.tested and len(report.table("latency_effects")):
        yield Text(
            "After each trigger, we count the responder’s full turns until one is in kind. The hazard ratio says how "
            "many times as fast that answer comes as after a comparable turn. Its p tests whether it is 1, or no effect."
        )
        yield report.whom()
        yield from report.by_subject(_summary, _detail)


def _summary(report: Report, subject: Subject) -> Iterator[Block]:
    effects = report.table("latency_effects", subject)
    yield Text(f"{hazard_in_words(effects.iloc[0])} {duration(report, subject)}".strip())
    yield from (Text(_refusal(row), "caution") for _, row in effects[_is_refused(effects)].iterrows())
    if len(fitted := effects[~_is_refused(effects)]) > 1:
        columns = {"Term": "term", **in_ratios("Hazard ratio", "hazard_ratio"), "Corrected p": ("p_holm", p_value)}
        columns["Finding"] = "finding"
        note = "A term with × is how many times a covariate multiplies the trigger’s ratio."
        fitted = fitted.assign(term=fitted["term"].map(term))
        yield Table.of(f"Hazard ratios for {subject.name}", fitted, columns, note=note, tests=_TESTS, most=60)
    if subject == report.lead and (figures := list(_figures(report, subject))):
        yield Figures(figures)


def _lags(report: Report, subject: Subject) -> pd.DataFrame:
    """The pull turn by turn; no rows unless the verdict finds a pull, as in ``duration``."""
    lags = report.table("latency_lags", subject)
    return lags if report.verdict(subject)["finding"] == Finding.ACCOMMODATION else lags[:0]


def _detail(report: Report, subject: Subject) -> Iterator[Block]:
    lags = _lags(report, subject)
    if len(lags) and lags["odds_ratio"].count():
        columns = {
            "Turn after the trigger": ("lag", number),
            "Baseline": "baseline",
            **in_ratios(),
            "p": ("p", p_value),
            "Triggers": ("triggers", number),
        }
        note = (
            "How many times a trigger multiplies the odds of a first answer in kind in that turn. The pull lasts for "
            f"as long as every turn is significantly above 1 by both baselines. {FEWER_TRIGGERS}"
        )
        rows = lags.dropna(subset="odds_ratio").sort_values("lag", kind="stable")
        if len(rows) < len(lags):
            note += " Turns without an estimate are left out; latency_lags.csv says why."
        yield Table.of(f"How long it lasts, for {subject.name}", rows, columns, note=note, tests=_TESTS, most=40)


def _is_refused(effects: pd.DataFrame) -> pd.Series:
    return effects["triggers"].isna() & (effects["term"] != "trigger")


def _refusal(formula: pd.Series) -> str:
    """Why a formula was not fitted, with its terms in words."""
    reason = re.sub(r"\[(?:T\.)?(.*?)\]", r" (\1)", formula["reason"].replace("trigger:", "the effect of "))
    return f"The covariates ({formula['term']}) could not be fitted, and were left out: {as_flags(reason).rstrip('.')}."


def _figures(report: Report, subject: Subject) -> Iterator[Figure]:
    curves, lags = report.table("latency_curves", subject), _lags(report, subject)
    if len(curves) and curves.loc[(curves["unit"] == "turns") & (curves["curve"] == "trigger"), "time"].max() > 0:
        caption = (
            "The share of waits that have ended by each of the responder’s full turns. The analytic baseline treats "
            "every turn as a fresh draw at the responder’s overall rate."
        )
        title = f"The wait for {subject.name}"
        yield report.figure(f"latency_{subject.slug}_turns", title, caption, plot_latency, curves)
    drawn = legible_lags(lags).dropna(subset="odds_ratio") if len(lags) else lags
    if len(drawn) and drawn["lag"].nunique() > 1:
        caption = (
            "How many times a trigger multiplies the odds of an answer in kind at each turn, if none has come yet; 1 "
            "is no effect. Matched includes any slow drift that partners share. Local leaves it out, and below 1 is "
            "not divergence."
        )
        if len(drawn) < len(lags):
            caption += f" A mark is left out where the data give no interval, or one over {VAGUE:,}-fold wide around 1."
        title = f"The pull of {subject.name}, turn by turn"
        yield report.figure(f"lags_{subject.slug}", title, caption, plot_lags, lags)


def method(study: Study) -> Iterator[str]:
    effects = study.tables.get("latency_effects")
    if effects is None or (fitted := effects.dropna(subset="hazard_ratio")).empty:
        return
    end = "the next trigger or the end" if study.settings.censor_at_trigger else "the end"
    adjusted, covariates = fitted.loc[fitted["term"] != "trigger", study.key].unique(), ""
    if len(adjusted):
        only = len(adjusted) < fitted[study.key].nunique()
        whose = f", for {listing(map(language_name, adjusted))} only," if only else ""
        covariates = f" and{whose} further covariates (see the table of hazard ratios)"
    yield (
        f"The wait for a marked answer, counted in the responder's full turns and censored at {end} of the "
        "conversation, was described by Kaplan and Meier's (1958) curves, by a Cox (1972) model with the same "
        f"strata and controls{covariates}, and by a discrete-time hazard model with an effect for each lag."
    )
