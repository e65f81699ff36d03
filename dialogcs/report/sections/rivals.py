"""What else could explain the effect."""

from collections.abc import Iterator

from dialogcs.accommodation.words import rivals_in_words
from dialogcs.report.blocks import Block, Table, Text
from dialogcs.report.report import Report
from dialogcs.study.subjects import Subject

__all__ = ["TITLE", "blocks", "rivals_table"]

TITLE = "Could something else explain it?"


def blocks(report: Report) -> Iterator[Block]:
    if tables := rivals_table(report, report.lead):
        yield Text(
            "Partners can look as if they follow each other when they only share a slow change in the talk (drift), a "
            "topic or a word. So the effect is measured again with each of these taken away, and each p tests whether "
            "anything is left. “Ruled out” means that it cannot be the whole story."
        )
        yield from tables


def rivals_table(report: Report, subject: Subject) -> list[Table]:
    """The table, or none if there is no effect to explain."""
    rivals = rivals_in_words(report.verdict(subject))
    if rivals.empty:
        return []
    columns = {"Explanation": "rival", "Outcome": "status", "What the test shows": "words"}
    caption = "Rival explanations" if subject == report.lead else f"Rival explanations: {subject.title}"
    return [Table.of(caption, rivals, columns)._replace(prose=True)]
