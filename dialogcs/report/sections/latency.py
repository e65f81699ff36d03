"""How soon a trigger is answered in kind, and how long its pull lasts."""

import re
from collections.abc import Iterator

import pandas as pd

from corpora_adapters.interface import language_name
from dialogcs.accommodation.verdict import Finding
from dialogcs.advice import as_flags
from dialogcs.latency.words import hazard_in_words
from dialogcs.report.blocks import Block, Figure, Table, Text
from dialogcs.report.plots import plot_lags, plot_latency
from dialogcs.report.plots.latency import legible_lags
from dialogcs.report.report import Report
from dialogcs.report.sections.answer import duration
from dialogcs.report.sections.columns import TESTED, in_ratios, was_run
from dialogcs.study import Study
from dialogcs.study.subjects import Subject
from dialogcs.wording import listing, term

TITLE = "How soon, and for how long"


def blocks(report: Report) -> Iterator[Block]:
    introduction = (
        "After each trigger, we count the responder’s full turns until one is in kind. The hazard ratio says how "
        "many times as fast that answer comes as after a comparable turn. Its p tests whether it is 1: no faster."
    )
    return report.by_subject("latency_effects", introduction, _summary)


def _summary(report: Report, subject: Subject) -> Iterator[Block]:
    effects = report.table("latency_effects", subject)
    yield Text(f"{hazard_in_words(effects.iloc[0])} {duration(report, subject)}".strip())
    is_refused = effects["triggers"].isna() & (effects["term"] != "trigger")
    yield from (Text(_refusal(row), "caution") for _, row in effects[is_refused].iterrows())
    if len(fitted := effects[~is_refused]) > 1:
        columns = {"Term": "term", **in_ratios("Hazard ratio", "hazard_ratio"), **TESTED}
        note = "A term with × is how many times a covariate multiplies the trigger’s ratio."
        fitted = fitted.assign(term=fitted["term"].map(term))
        caption = f"Hazard ratios for {subject.name}"
        yield Table.of(caption, fitted, columns, note=note, tests="whether the ratio is 1", most=60)
    if subject == report.lead:
        yield from _figures(report, subject)


def _refusal(formula: pd.Series) -> str:
    """Why a formula was not fitted, with its terms in words."""
    reason = re.sub(r"\[(?:T\.)?(.*?)\]", r" (\1)", formula["reason"].replace("trigger:", "the effect of "))
    return f"The covariates ({formula['term']}) could not be fitted, and were left out: {as_flags(reason).rstrip('.')}."


def _figures(report: Report, subject: Subject) -> Iterator[Figure]:
    curves, lags = report.table("latency_curves", subject), report.table("latency_lags", subject)
    if curves.loc[(curves["unit"] == "turns") & (curves["curve"] == "trigger"), "time"].max() > 0:
        caption = (
            "The share of waits that have ended by each of the responder’s full turns. The analytic baseline treats "
            "every turn as a fresh draw at the responder’s overall rate."
        )
        title = f"The wait for {subject.name}"
        yield report.figure(f"latency_{subject.slug}_turns", title, caption, plot_latency, curves)
    drawn = legible_lags(lags).dropna(subset="odds_ratio")
    if report.verdict(subject)["finding"] == Finding.ACCOMMODATION and drawn["lag"].nunique() > 1:
        caption = (
            "How many times a trigger multiplies the odds of an answer in kind at each turn, if none has come yet; 1 "
            "is no effect. Matched includes any slow drift that partners share. Local leaves it out, and can fall "
            "below 1 without any divergence. A mark is left out where the data are too few to show anything."
        )
        title = f"The pull of {subject.name}, turn by turn"
        yield report.figure(f"lags_{subject.slug}", title, caption, plot_lags, lags)


def method(study: Study) -> Iterator[str]:
    if not was_run(study, "latency_effects", "hazard_ratio"):
        return
    fitted = study.tables["latency_effects"].dropna(subset="hazard_ratio")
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
