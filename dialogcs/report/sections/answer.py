"""What a reader takes away: the first screen."""

from collections.abc import Iterator

import pandas as pd

from corpora_adapters.interface import language_name
from dialogcs.accommodation.words import asides, sentences, subject_name
from dialogcs.advice import as_flags
from dialogcs.latency.words import duration_in_words
from dialogcs.report.blocks import Answer, Block, Link, Text
from dialogcs.report.plots import plot_answer
from dialogcs.report.report import Report
from dialogcs.report.sections.choices import fragility
from dialogcs.report.sections.compared import comparisons
from dialogcs.report.sections.methods import automatic_share
from dialogcs.study.sensitivity import UNCERTAIN_WORDS
from dialogcs.study.subjects import Language, Subject
from dialogcs.turns.features import MAIN
from dialogcs.wording import count, listing, number

TITLE = "The answer"


def blocks(report: Report) -> Iterator[Block]:
    """The comparisons that were asked for stand under the verdict, or above one that has nothing to say."""
    lead = report.lead
    if lead not in report.tested:
        yield from comparisons(report)
    yield Text(_question(report), "question")
    answer = finding(report, lead)
    paragraphs = [*answer.paragraphs, " ".join([duration(report, lead), *_each_language(report)]).strip()]
    figure, rows = None, report.table("verdict", lead).dropna(subset="expected")
    if lead in report.tested and len(rows):
        title, caption = "Answers in kind", "The line is the difference’s 95% interval. Rounded numbers may not add up."
        figure = report.figure("answer", title, caption, plot_answer, rows, called=_name(report))
    yield answer._replace(paragraphs=paragraphs, figure=figure)
    yield from _cautions(report)
    if lead in report.tested:
        yield from comparisons(report)
    yield Text(_terms(report), "aside")
    if lead in report.tested:
        yield Link("Read the talk behind this answer", report.episodes(lead))


def finding(report: Report, subject: Subject) -> Answer:
    """The subject's verdict in words, less its asides, which stand with the rival explanations."""
    row = report.verdict(subject)
    headline, *rest = sentences(row)
    text = as_flags(" ".join(sentence for sentence in rest if sentence not in asides(row)))
    warning = fragility(report.table("sensitivity", subject)) if subject in report.tested else ""
    return Answer(row["finding"], f"{subject_name(row)}: {headline.removesuffix('.')}", [text], warning=warning)


def duration(report: Report, subject: Subject) -> str:
    """How long the pull lasts, where the verdict finds one."""
    lasting = report.table("latency_persistence", subject)
    return duration_in_words(lasting.iloc[0], report.verdict(subject)["finding"]) if len(lasting) else ""


def _each_language(report: Report) -> Iterator[str]:
    for subject in report.tested:
        if subject != report.lead and isinstance(subject, Language):
            answer = finding(report, subject)
            fragile = " (this changes under most other settings)" if answer.warning else ""
            yield f"{answer.headline.replace(':', ' alone:', 1)}{fragile}."


def _question(report: Report) -> str:
    which = _name(report)
    if report.about_language and pd.isna(report.verdict(report.lead)["marked_language"]):
        sizes = report.study.conversations.reindex(columns=["second_language"])["second_language"].value_counts()
        named = [f"{language_name(code)} in {count(size, 'conversation')}" for code, size in sizes[:3].items()]
        named += [f"another in {number(sizes[3:].sum())}"] if len(sizes) > 3 else []
        which += f" ({listing(named)})" if named and not isinstance(report.lead, Language) else ""
    return f"When one speaker uses {which}, does the other follow?"


def _name(report: Report) -> str:
    """What the answer is about. A second language that is the same in every conversation is named."""
    code = report.verdict(report.lead)["marked_language"]
    if not report.about_language or pd.isna(code):
        return report.lead.name
    return f"mainly {language_name(code)}" if report.lead.id == MAIN else language_name(code)


def _terms(report: Report) -> str:
    terms = ["A turn is all that one speaker says until another speaks."]
    if report.about_language and not isinstance(report.lead, Language):
        terms.append("A conversation’s second language is its second most used.")
    if report.lead.id == MAIN:
        terms.append("A turn’s main language has more than half of its words. Here any turn that has one is full.")
    elif report.about_language:
        least = count(report.study.settings.min_words, "word")
        terms.append(f"A full turn has {least} or more; shorter ones, such as “mmhm”, show no choice of language.")
    terms.append(
        "Comparable turns are of like length and pass between the same two people in the same conversation. Points are "
        "percentage points. The 95% interval is the range of effects that fit the data, and p is how often chance "
        "alone would give so large a difference. Finding no evidence does not show that there is no effect."
    )
    return " ".join(terms)


def _cautions(report: Report) -> Iterator[Text]:
    if report.about_language and automatic_share(report.study.corpus.tokens) > 0:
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


def _without_uncertain_words(report: Report) -> str:
    """Whether the finding rests on the tagger's uncertain lone words, if that was tried."""
    rows = report.table("sensitivity", report.lead)
    tried = rows[(rows["choice"] == UNCERTAIN_WORDS) & rows["finding"].notna()]
    if tried.empty or report.lead not in report.tested:
        return ""
    row = tried.iloc[0]
    outcome = f"the finding changes to “{row['finding']}”" if row["changed"] else "the conclusion is the same"
    return f"If single words that the tagger was unsure of count for no language, {outcome}. "
