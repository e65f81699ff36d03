"""Whether some groups follow more than others."""

from collections.abc import Iterator

import pandas as pd

from dialogcs.advice import as_flags
from dialogcs.report.blocks import Block, Figures, Table, Text
from dialogcs.report.plots import plot_groups
from dialogcs.report.plots.intervals import rows_height
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import FEWER_TRIGGERS, decimals, in_ratios
from dialogcs.social.reading import read_groups
from dialogcs.study import Study
from dialogcs.study.subjects import Subject
from dialogcs.wording import count, listing, p_value, printable, term

__all__ = ["TITLE", "blocks", "method"]

TITLE = "Do groups follow differently?"

_PER_UNIT = "per unit"


def blocks(report: Report) -> Iterator[Block]:
    if report.table("groups").empty:
        return
    if not report.tested:
        yield Text("The groups are not compared: these data cannot show whether anyone follows.")
        return
    yield Text(
        "A group’s odds ratio is how many times a trigger multiplies its odds of an answer in kind, among "
        "neighbouring turns. Two groups are compared by the ratio of their odds ratios, and 1 is no difference."
    )
    yield from report.by_subject(_summary, _detail)


def _summary(report: Report, subject: Subject) -> Iterator[Block]:
    groups = report.table("groups", subject)
    for attribute, rows in groups.groupby("attribute", sort=False):
        yield Text(_reading(term(str(attribute)), rows))
    columns = {
        "Attribute": "name",
        "Group": "group",
        "Its odds ratio": ("odds_ratio", decimals(2)),
        "Against": "other",
        "Their odds ratio": ("reference_odds_ratio", decimals(2)),
        **in_ratios("Ratio", "ratio"),
        "Corrected p": ("p_holm", p_value),
    }
    rows = groups.assign(
        name=[
            term(str(row.attribute)) if pd.isna(row.of) else f"{term(str(row.attribute))} ({row.of})"
            for row in groups.itertuples()
        ],
        group=[_sized(row, "level", "") for _, row in groups.iterrows()],
        other=[_sized(row, "reference", "reference_") for _, row in groups.iterrows()],
    )
    if groups["level"].notna().any():
        note = FEWER_TRIGGERS
        if (groups["level"] == _PER_UNIT).any():
            note += " “Per unit” is for a step of one in a number, such as a year of age, from its mean."
        yield Table.of(f"Groups compared, for {subject.name}", rows, columns, note=note, most=60)


def _sized(row: pd.Series, column: str, prefix: str) -> str | None:
    """A group with its size: female (34 speakers, 512 triggers)."""
    sizes = [count(size, noun) for noun in ("speaker", "trigger") if pd.notna(size := row[f"{prefix}{noun}s"])]
    if pd.isna(row[column]):
        return None
    name = printable(row[column]) + (f", {row['compares']}" if column == "level" and pd.notna(row["compares"]) else "")
    return f"{name} ({', '.join(sizes)})" if sizes else name


def _reading(attribute: str, rows: pd.DataFrame) -> str:
    if rows["p_holm"].isna().all():
        return f"No comparison by {attribute} can be tested: {as_flags(str(rows['reason'].iloc[0])).rstrip('.')}."
    return read_groups(rows)


def _detail(report: Report, subject: Subject) -> Iterator[Block]:
    groups = report.table("groups", subject)
    if subject == report.lead and (known := groups["ratio"].count()):
        caption = "How many times as strong the following is in one group as in another, with 95% intervals."
        title, height = f"Groups compared, for {subject.name}", rows_height(known)
        yield Figures([report.figure(f"groups_{subject.slug}", title, caption, plot_groups, groups, height=height)])


def method(study: Study) -> Iterator[str]:
    if "groups" in study.tables and len(tested := study.tables["groups"].dropna(subset="p")):
        yield (
            f"Accommodation was compared by {listing(map(term, tested['attribute'].unique()))}, as ratios of the "
            "groups' odds ratios within the local strata (Mantel & Haenszel, 1959), with errors clustered by "
            f"{listing(tested['clusters'].dropna().unique(), 'or')}, and Holm's (1979) correction."
        )
