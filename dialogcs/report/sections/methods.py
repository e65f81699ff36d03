"""The methods to cite."""

from collections.abc import Iterator

from dialogcs.report.blocks import Block, Folded, Text
from dialogcs.report.methods import methods, references
from dialogcs.report.report import Report

TITLE = "Methods"


def blocks(report: Report) -> Iterator[Block]:
    text = methods(report.study, report.record, report.anonymiser)
    yield Text("A text to adapt for a paper, with the settings of this run. Cite the corpus as its makers ask.")
    works = [Text(work, "reference") for work in references(text)]
    paragraphs = [Text(paragraph, "methods") for paragraph in text.split("\n\n")]
    yield Folded("The text and its references", [*paragraphs, Text("References", "heading"), *works])
