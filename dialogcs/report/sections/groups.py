"""Whether some groups follow more than others."""

from collections.abc import Iterator

from dialogcs.advice import as_flags
from dialogcs.report.blocks import Block, Columns, Table, Text
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import TESTED, compared_by, decimals, in_ratios, was_run
from dialogcs.social.reading import read_groups
from dialogcs.study import Study
from dialogcs.study.subjects import Subject
from dialogcs.wording import listing, number, term

TITLE = "Do groups follow differently?"


def blocks(report: Report) -> Iterator[Block]:
    introduction = (
        "A group’s odds ratio is how many times a trigger multiplies its odds of an answer in kind, among "
        "neighbouring turns. Two groups are compared by dividing one odds ratio by the other, so 1 is no difference."
    )
    if said := list(report.by_subject("groups", introduction, _summary, _detail)):
        yield from said
    elif len(report.table("groups")):
        yield Text("The groups are not compared: these data cannot show whether anyone follows.")


def _summary(report: Report, subject: Subject) -> Iterator[Block]:
    for attribute, rows in report.table("groups", subject).groupby("attribute", sort=False):
        if rows["p_holm"].count():
            yield Text(read_groups(rows))
        else:
            reason = as_flags(str(rows["reason"].iloc[0])).rstrip(".")
            yield Text(f"No comparison by {term(str(attribute))} can be tested: {reason}.")


def _detail(report: Report, subject: Subject) -> Iterator[Block]:
    groups = report.table("groups", subject)
    if not groups["level"].count():
        return
    columns: Columns = {"Attribute": "name", "Whose": "of", "Group": "level", "Compared": "compares"}
    columns |= {"Speakers": ("speakers", number), "Odds ratio": ("odds_ratio", decimals(2)), "Against": "reference"}
    columns |= {"Its speakers": ("reference_speakers", number), "Its odds ratio": ("reference_odds_ratio", decimals(2))}
    columns |= {**in_ratios("Ratio", "ratio"), **TESTED}
    note = "“Per unit” is a step of one from the mean, such as a year of age." if groups["compares"].count() else ""
    caption, rows = f"Groups compared, for {subject.name}", groups.assign(name=groups["attribute"].map(term))
    yield Table.of(caption, rows, columns, note=note, tests="whether the ratio is 1", most=60)


def method(study: Study) -> Iterator[str]:
    if was_run(study, "groups"):
        tested = study.tables["groups"].dropna(subset="p")
        yield (
            f"Accommodation was compared by {compared_by(tested)}, as ratios of the groups’ odds ratios within the "
            "local strata (Mantel & Haenszel, 1959), with errors clustered by "
            f"{listing(tested['clusters'].dropna().unique(), 'or')}, and Holm’s (1979) correction."
        )
