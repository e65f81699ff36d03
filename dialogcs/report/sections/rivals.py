"""What else could explain the effect."""

from collections.abc import Iterator

from dialogcs.accommodation.words import asides, rivals_in_words
from dialogcs.report.blocks import Block, Table, Text
from dialogcs.report.report import Report
from dialogcs.study.subjects import Subject

TITLE = "Could something else explain it?"


def blocks(report: Report) -> Iterator[Block]:
    if len(rivals_in_words(report.verdict(report.lead))):
        yield Text(
            "Partners can look as if they follow each other when they only share a slow change in the talk (drift), a "
            "topic or a word. So the effect is measured again with each of these taken away, and each p tests whether "
            "anything is left. “Ruled out” means that it cannot be the whole story."
        )
    yield from rivals_of(report, report.lead)


def rivals_of(report: Report, subject: Subject) -> Iterator[Block]:
    """The table, if there is an effect to explain, and what other methods make of the same data."""
    row = report.verdict(subject)
    if len(rivals := rivals_in_words(row)):
        columns = {"Explanation": "rival", "Outcome": "status", "What the test shows": "words"}
        caption = "Rival explanations" if subject == report.lead else f"Rival explanations: {subject.title}"
        yield Table.of(caption, rivals, columns)._replace(prose=True)
    if said := asides(row):
        yield Text(" ".join(said))
