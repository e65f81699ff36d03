"""Accommodation in later turns, at other values of τ, and under the other baselines."""

from collections.abc import Iterator

import pandas as pd

from dialogcs.report.blocks import Block, Table, Text
from dialogcs.report.plots import plot_accommodation
from dialogcs.report.plots.intervals import triggers_tested, with_interval
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import IN_POINTS, with_possible_rates
from dialogcs.study.subjects import Subject
from dialogcs.wording import number, p_value, percent, points

TITLE = "Other baselines"


def blocks(report: Report) -> Iterator[Block]:
    introduction = (
        "A trigger is a turn with the language or feature, and a baseline is what it is compared with. The answer "
        "above uses the matched baseline: comparable turns. The local one uses neighbouring turns only. The "
        "analytic one, of Bawa et al. (2018), uses the responder’s overall rate, and counts short answers too. "
        "These figures only describe the data: among so many tests, some will be significant by chance."
    )
    return report.by_subject("accommodation", introduction, _summary, _detail)


def _summary(report: Report, subject: Subject) -> Iterator[Block]:
    row = report.verdict(subject)
    yield Text(
        f"In the next turn, the difference is {points(row['estimate'])} points by the matched baseline, "
        f"{points(row['local_estimate'])} by the local and {points(row['analytic_estimate'])} by the analytic."
    )


def _detail(report: Report, subject: Subject) -> Iterator[Block]:
    table = report.table("accommodation", subject)
    if with_interval(table).query("measure == 'acm' and baseline == 'analytic'")["estimate"].count():
        caption = (
            "The measure of Bawa et al. (Acm*, their Figure 3), with 95% bands. An answer counts if it comes within n "
            "of the responder’s turns. It can stray from zero when nobody accommodates, most of all at large n."
        )
        if "taus" in subject.varied:
            caption += " A turn counts when more than the share τ (tau) of its words are in the language."
        name, title = f"accommodation_{subject.slug}_analytic", f"The analytic baseline, for {subject.name}"
        yield report.figure(name, title, caption, plot_accommodation, table, baseline="analytic")
    yield _numbers(subject, table)


def _numbers(subject: Subject, table: pd.DataFrame) -> Table:
    rows = table[(table["n"] == 1) | (table["measure"] == "mrr")].sort_values("measure", kind="stable")
    what = rows["measure"].map({"acm": "next turn", "mrr": "MRR"})
    rows = with_possible_rates(rows).assign(what=what, counted=triggers_tested)
    note = (
        "The mean reciprocal rank (MRR) scores an answer in kind 100% in the next turn, 50% in the one after, and so "
        "on. Matched and local compare different sets of turns, so each rests on its own triggers. Every n is in "
        "accommodation.csv."
    )
    columns = {
        "Measure": "what",
        "τ": ("tau", "{:g}".format),
        "Baseline": "baseline",
        "Observed": ("observed", percent),
        "Expected": ("expected", percent),
        **IN_POINTS,
        "p": ("p", p_value),
        "Triggers": ("counted", number),
    }
    tests = "whether observed and expected differ, with no correction for the number of tests"
    return Table.of(f"Accommodation to {subject.name}, by baseline", rows, columns, note=note, tests=tests, most=60)
