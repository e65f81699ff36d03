"""The verdict on each language."""

from collections.abc import Iterator

from dialogcs.report.blocks import Block, Folded, Link, Table, Text
from dialogcs.report.report import Report
from dialogcs.report.sections.answer import finding
from dialogcs.report.sections.columns import IN_POINTS, with_possible_rates
from dialogcs.report.sections.rivals import rivals_of
from dialogcs.wording import number, p_value, percent

TITLE = "Each language"


def blocks(report: Report) -> Iterator[Block]:
    if len(report.distinct) == 1:
        return
    yield Text(
        "A language is studied alone in the conversations where it is marked: used, but for at most "
        f"{100 * report.study.settings.threshold:g}% of the words. The overall result takes in every bilingual "
        "conversation, each with its second most used language."
    )
    yield report.whom()
    rows = with_possible_rates(report.table("verdict")).assign(title=[subject.title for subject in report.subjects])
    figures = ["observed", "expected", "estimate", "ci_low", "ci_high", "p_holm"]
    rows.loc[[report.study.twin(subject) not in report.tested for subject in report.subjects], figures] = None
    columns = {
        "Language": "title",
        "Finding": "finding",
        "After a trigger": ("observed", percent),
        "After a comparable turn": ("expected", percent),
        **IN_POINTS,
        "p": ("p_holm", p_value),
        "Triggers": ("informative", number),
        "Conversations": ("conversations", number),
    }
    note = "A trigger is a turn with the language; those counted are the ones that the test rests on."
    tests = "whether the two rates differ, with the corrections that the methods describe"
    yield Table.of("Answers in kind, by language", rows.drop(columns="reason"), columns, note=note, tests=tests)
    for subject in [one for one in report.subjects if one != report.lead]:
        answer = finding(report, subject)
        if not any(answer.paragraphs):
            yield Text(f"{answer.headline}.", "aside")
        elif subject in report.distinct:
            detail: list[Block] = [*map(Text, answer.paragraphs), *rivals_of(report, subject)]
            if subject in report.tested:
                detail.append(Link("Read the talk behind it", report.episodes(subject)))
            yield Folded(f"{answer.headline}. {answer.warning}".strip(), detail)
