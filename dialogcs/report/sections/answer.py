"""What a reader takes away: the answer, and the methods to cite."""

import re
from collections.abc import Iterator

import pandas as pd

from dialogcs.accommodation.verdict import is_turn_by_turn
from dialogcs.latency import persistence_in_words
from dialogcs.report.blocks import Answer, Block, Heading, Text
from dialogcs.report.material import Material
from dialogcs.report.methods import automatic_share, methods, references
from dialogcs.report.sections.choices import robustness

__all__ = ["answer", "citation"]

_HEADLINE_END = re.compile(r"\. | \(")


def answer(material: Material) -> Iterator[Block]:
    thing = "the language that is the less usual in their conversation" if material.about_language else "the feature"
    yield Text(f"When one speaker uses {thing}, is the other likelier to use it too?", "question")
    for subject, reading in zip(material.subjects, material.study.reading, strict=True):
        headline, rest = _parted(reading, 0 if material.about_language else len(f"The feature ({subject.id})"))
        paragraphs = [rest, _duration(subject.verdict, material.table("latency_persistence", subject))]
        paragraphs.append(robustness(material.table("sensitivity", subject)))
        yield Answer(subject.verdict["finding"], headline, [text for text in paragraphs if text])
    if material.about_language and automatic_share(material.study.digest.tokens) > 0:
        yield Text(
            "These results rest on automatic language tags, and the intervals do not allow for their errors. A name "
            "or a shared word that is tagged wrongly and then repeated looks like accommodation. Check a sample of "
            "the tags before you publish.",
            "caution",
        )
    if (material.table("notes")["topic"] == "duplicate file").any():
        yield Text("Some files are copies of each other. They count twice, which overstates the evidence.", "caution")
    yield Text(
        "A trigger is a turn "
        f"{'of some length that uses the language' if material.about_language else 'with the feature'}. Points are "
        "percentage points. The 95% interval is the range of effects that the data are compatible with, and p is how "
        "often chance alone would give so large a difference. Finding no evidence does not show that there is no "
        "effect. Only the tests above are findings: the rest of this page describes the data, and some of its many "
        "tests will pass by chance.",
        "aside",
    )


def _duration(verdict: pd.Series, lasting: pd.DataFrame) -> str:
    """How long the pull lasts. That is another model's result, so it is told only where the verdict finds a pull:
    accommodation that the local baseline confirms turn by turn."""
    if not is_turn_by_turn(verdict) or lasting.empty:
        return ""
    row = lasting.iloc[0]
    return persistence_in_words(row) if row["lasts"] else "These data cannot tell how long the pull lasts."


def _parted(reading: str, name_length: int) -> tuple[str, str]:
    """A reading's headline and the rest. A feature's name may hold any punctuation, so the search starts after it."""
    end = _HEADLINE_END.search(reading, reading.index(": ", name_length))
    if end is None:
        return reading, ""
    rest = reading[end.end() :]
    return reading[: end.start()], rest if end[0] != " (" else f"This is because {rest.removesuffix(').')}."


def citation(material: Material) -> Iterator[Block]:
    paragraph = methods(material.study, material.record)
    yield Text("A paragraph to adapt for a paper, with the settings of this run. Cite the corpus as its makers ask.")
    yield Text(paragraph, "methods")
    yield Heading("References")
    yield from (Text(work, "reference") for work in references(paragraph))
