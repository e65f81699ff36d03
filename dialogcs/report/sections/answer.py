"""What a reader takes away: the first screen."""

from collections.abc import Iterator

from corpora_adapters.interface import language_name
from dialogcs.accommodation.verdict import Finding
from dialogcs.accommodation.words import readings
from dialogcs.advice import as_flags
from dialogcs.report.blocks import Answer, Block, Figure, Link, Text
from dialogcs.report.methods import automatic_share
from dialogcs.report.plots import plot_answer
from dialogcs.report.report import Report
from dialogcs.study.sensitivity import UNCERTAIN_WORDS
from dialogcs.study.subjects import Overall, Subject
from dialogcs.wording import count, listing, number

__all__ = ["TITLE", "blocks", "finding", "second_languages"]

TITLE = "The answer"


def blocks(report: Report) -> Iterator[Block]:
    lead, study = report.lead, report.study
    yield Text(report.phrases.question, "question")
    yield finding(report, lead)._replace(figure=_picture(report))
    if report.about_language and automatic_share(study.corpus.tokens) > 0:
        yield Text(
            "These results rest on automatic language tags, and the intervals do not allow for their errors. "
            f"{_without_uncertain_words(report)}Check a sample of the tags before you publish.",
            "caution",
        )
    if (report.table("notes")["topic"] == "automatic transcription").any():
        yield Text(
            "These transcripts look automatic. A program can drop or translate a switch, or give words to the wrong "
            "speaker, and either misjudges accommodation. Check a sample against the recording.",
            "caution",
        )
    terms = [
        "A turn is all that one speaker says until another speaks.",
        second_languages(report) if isinstance(lead, Overall) else "",
        report.phrases.full.format(words=count(study.settings.min_words, "word")),
        "Comparable turns are of like length and pass between the same two people in the same conversation.",
        "Points are percentage points. The 95% interval is the range of effects that fit the data, and p is how often "
        "chance alone would give so large a difference.",
    ]
    if report.verdict(lead)["finding"] == Finding.NO_EVIDENCE:
        terms.append("Finding no evidence does not show that there is no effect.")
    yield Text(" ".join(filter(None, terms)), "aside")
    if lead in report.tested:
        yield Link("Read the talk behind this answer", report.episodes(lead))


def finding(report: Report, subject: Subject) -> Answer:
    """The subject's verdict in words."""
    reading = readings(report.table("verdict"))[report.subjects.index(subject)]
    return Answer(report.verdict(subject)["finding"], reading.headline.removesuffix("."), [as_flags(reading.text)])


def _without_uncertain_words(report: Report) -> str:
    """Whether the finding rests on the tagger's uncertain lone words, if that was tried."""
    rows = report.table("sensitivity", report.lead)
    tried = rows[(rows["choice"] == UNCERTAIN_WORDS) & rows["finding"].notna()] if len(rows) else rows
    if tried.empty or report.lead not in report.tested:
        return ""
    row = tried.iloc[0]
    outcome = f"the finding changes to “{row['finding']}”" if row["changed"] else "the conclusion is the same"
    return f"If single words that the tagger was unsure of count for no language, {outcome}. "


def second_languages(report: Report) -> str:
    """A sentence on what the subject ``overall`` is."""
    sizes = report.study.conversations.reindex(columns=["second_language"])["second_language"].value_counts()
    said = "A conversation’s second language is its second most used"
    if len(sizes) == 1:
        return f"{said}: here, {language_name(sizes.index[0])}."
    named = [f"{language_name(code)} in {count(size, 'conversation')}" for code, size in sizes[:3].items()]
    named += [f"another in {number(sizes[3:].sum())}"] if len(sizes) > 3 else []
    return f"{said}: {listing(named)}." if named else f"{said}."


def _picture(report: Report) -> Figure | None:
    lead = report.lead
    if lead not in report.tested:
        return None
    caption = "The line is the difference’s 95% interval. Rounded numbers may not add up."
    rows = report.table("verdict", lead)
    return report.figure("answer", "Answers in kind", caption, plot_answer, rows, called=lead.name, height=2.2)
