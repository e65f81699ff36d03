"""For the first screen: an answer on each attribute that speakers were compared by."""

from collections.abc import Iterator

import pandas as pd

from dialogcs.choice.reading import read_labels
from dialogcs.report.blocks import Answer, Block, Figure, Text
from dialogcs.report.plots.choice import plot_labels
from dialogcs.report.plots.intervals import rows_height
from dialogcs.report.plots.speakers import plot_groups
from dialogcs.report.plots.usage import plot_people
from dialogcs.report.report import Report
from dialogcs.social import reading as following
from dialogcs.social.findings import Claim
from dialogcs.usage.counts import MIN_WORDS
from dialogcs.usage.groups import PER_UNIT
from dialogcs.usage.reading import outcome_in_words, read_groups, without_mirror
from dialogcs.wording import listing, term

__all__ = ["comparisons"]


def comparisons(report: Report) -> Iterator[Block]:
    """Use of the languages is compared in the tables ``usage`` and ``labels``, and following in ``groups``."""
    usage, labels, groups = report.table("usage"), report.table("labels"), report.table("groups", report.lead)
    attributes = dict.fromkeys(name for table in (usage, groups, labels) for name in table.get("attribute", ()))
    if not attributes:
        return
    yield Text(f"Do speakers differ by {listing(map(term, attributes), 'or')}?", "question")
    yield report.whom()
    side = report.verdict(report.lead)["steady_side"]
    if "=" in str(side) and not report.study.settings.responder:
        yield Text(f"This includes the speakers with {side}, who hardly vary. --responder chooses a side.", "caution")
    for place, attribute in enumerate(attributes, 1):
        if attribute in set(labels.get("attribute", ())):
            yield _by_label(report, f"compared_{place}", labels[labels["attribute"] == attribute])
            continue
        use = _tested(without_mirror(usage) if report.about_language and len(usage) else usage[:0], attribute)
        follow = _tested(groups if report.lead in report.tested else groups[:0], attribute)
        yield _answer(report, f"compared_{place}", attribute, use, follow)


def _tested(table: pd.DataFrame, attribute: str) -> pd.DataFrame:
    if table.empty:
        return table.reindex(columns=["outcome", "finding"])
    return table[table["attribute"] == attribute].dropna(subset="p_holm")


def _answer(report: Report, file: str, attribute: str, use: pd.DataFrame, follow: pd.DataFrame) -> Answer:
    """The headline is the clearest difference in use; or else one in following."""
    name, differing = term(attribute), use[use["finding"].isin([Claim.DIFFER, Claim.SOME_DIFFER])]
    said = [following.read_groups(follow)] if len(follow) else []
    if len(differing):
        row = differing.loc[differing["p"].idxmin()]
        rows, outcome = use[use["outcome"] == row["outcome"]], outcome_in_words(row["outcome"])
        headline = f"By {name}, speakers differ in their {outcome}"
        if row["level"] == PER_UNIT:
            headline = f"Speakers’ {outcome} {'rises' if row['estimate'] > 0 else 'falls'} with {name}"
        return Answer(Claim.DIFFER, headline, [read_groups(rows), *said], _people(report, file, rows))
    figure, found = None, (follow["finding"] == Claim.DIFFER).any()
    if len(use) and not found:
        figure = _people(report, file, use[use["outcome"] == use["outcome"].iloc[0]])
    elif len(follow):
        caption = "How many times as strong the following is in one group as in another, with 95% intervals."
        height = rows_height(len(follow))
        figure = report.figure(file, f"Following, by {name}", caption, plot_groups, follow, height=height)
    if found:
        return Answer(Claim.DIFFER, f"By {name}, speakers differ in how much they follow", said, figure)
    said = [read_groups(use), *said] if len(use) else said
    headline = "no difference is shown" if said else "no comparison can be tested"
    return Answer("no evidence", f"By {name}, {headline}", said or ["The tables below say why."], figure)


def _by_label(report: Report, file: str, rows: pd.DataFrame) -> Answer:
    """A label of single utterances, such as the addressee: each speaker is compared with themselves."""
    name, figure = term(rows["attribute"].iloc[0]), None
    if len(known := rows.dropna(subset="ci_low")):
        caption, height = (
            "Each speaker against themselves, with 95% intervals.",
            rows_height(2 * known["level"].nunique()),
        )
        figure = report.figure(file, f"Utterances, by {name}", caption, plot_labels, known, height=height)
    if (rows["p_holm"] < 0.05).any():
        return Answer(Claim.DIFFER, f"Speakers change their language use with {name}", [*read_labels(rows)], figure)
    return Answer("no evidence", f"By {name}, no difference is shown", [*read_labels(rows)], figure)


def _people(report: Report, file: str, rows: pd.DataFrame) -> Figure | None:
    attribute, outcome, is_number = rows["attribute"].iloc[0], rows["outcome"].iloc[0], PER_UNIT in set(rows["level"])
    speakers = report.study.results["usage"].extras["speakers"].dropna(subset=[attribute, outcome])
    speakers = speakers[speakers["language_words"] >= MIN_WORDS]
    values = report.levels(attribute, speakers[attribute])
    if is_number and (values := pd.to_numeric(values, errors="coerce")).isna().any():
        return None  # An anonymous page withholds these numbers.
    means = None
    if not is_number:
        means = pd.Series([rows["reference_mean"].iloc[0], *rows["mean"]], [rows["reference"].iloc[0], *rows["level"]])
    caption = "A dot is one speaker in one conversation." + ("" if is_number else " A bar is the mean of the people.")
    height = 2.4 if means is None else rows_height(max(1.3 * len(means), 5))
    title = f"The {outcome_in_words(outcome)}, by {term(attribute)}"
    arguments = speakers[outcome], values.rename(attribute), means
    return report.figure(file, title, caption, plot_people, *arguments, height=height)
