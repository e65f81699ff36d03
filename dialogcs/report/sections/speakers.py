"""Single speakers and pairs. The sentences, figures and tables draw on the same rows, in the same order."""

from collections.abc import Iterator

import pandas as pd

from dialogcs.accommodation.verdict import Finding
from dialogcs.report.blocks import Block, Figure, Figures, Table, Text
from dialogcs.report.plots import plot_network, plot_speakers
from dialogcs.report.plots.intervals import rows_height
from dialogcs.report.plots.network import network_edges, network_height, network_size
from dialogcs.report.plots.speakers import FOREST_ROWS, all_shrunk_alike, forest_rows, next_turn, tested
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import decimals, in_points
from dialogcs.social.findings import Claim
from dialogcs.social.reading import read_differences, some_names, whom
from dialogcs.stats.randomisation import ALPHA
from dialogcs.study import Study
from dialogcs.study.subjects import Subject
from dialogcs.wording import count, listing, number, p_value, percent, points

__all__ = ["TITLE", "blocks", "method"]

TITLE = "Who follows whom"

_NAMED = {"speaker": 10, "pair": 3}
_MEASURES = {"convergence": "Their shares draw closer over time", "synchrony": "Their shares rise and fall together"}
# On this page, to diverge is to answer in kind less often than expected.
_PLAINER = {Claim.CONVERGE: "draw closer", Claim.DIVERGE: "draw apart"}


def blocks(report: Report) -> Iterator[Block]:
    if report.tested and len(report.table("speakers")):
        yield Text(
            "One person’s data are few, and some will stand out by chance. So a speaker or a pair is named only after "
            "a correction that keeps the expected share of false findings to 5%. To diverge is to answer in kind less "
            "often than expected."
        )
        yield from report.by_subject(_summary, _detail)


def _speakers(report: Report, subject: Subject) -> pd.DataFrame:
    return next_turn(report.table("speakers", subject))


def _pairs(report: Report, subject: Subject) -> pd.DataFrame:
    """The directed pairs that could be tested, the significant first."""
    pairs = network_edges(report.table("dyads", subject), None)
    pairs = pairs[tested(pairs).notna()]
    return pairs.assign(pair=[f"{row.responder} after {row.prompter}" for row in pairs.itertuples()])


def _summary(report: Report, subject: Subject) -> Iterator[Block]:
    speakers = forest_rows(_speakers(report, subject), None)
    speakers, pairs = speakers[tested(speakers).notna()], _pairs(report, subject)
    differences = read_differences(report.table("heterogeneity", subject), report.table("asymmetry", subject))
    yield Text(" ".join([_who(speakers, "speaker", "speaker"), *differences]))
    if _findings(pairs, "responder") != _findings(speakers, "speaker") or pairs["responder"].duplicated().any():
        yield Text(f"Each speaker is also tested with each partner apart. {_who(pairs, 'pair', 'such pair')}")


def _findings(rows: pd.DataFrame, column: str) -> set[tuple[object, str]]:
    """Who stands out, and what may be said of them."""
    clear = rows[rows["q"] < ALPHA]
    return set(zip(clear[column], clear["finding"], strict=True))


def _who(rows: pd.DataFrame, column: str, noun: str) -> str:
    """Which of the tested rows follow and which diverge, by name."""
    if rows.empty:
        return f"No single {noun} has enough comparable turns for a test."
    said = []
    for verb, finding in (("follow", Finding.ACCOMMODATION), ("diverge", Finding.DIVERGENCE)):
        if len(own := rows[rows["finding"] == finding]):
            ending, names = "s" if len(own) == 1 else "", some_names(own[column], _NAMED[column])
            said.append(f"{number(len(own))} {verb}{ending} ({names})")
    if not said:
        return f"Of {count(len(rows), noun)} tested, none is shown to follow or to diverge."
    return f"Of {count(len(rows), noun)} tested, {listing(said)}. Nothing is shown of any other."


def _detail(report: Report, subject: Subject) -> Iterator[Block]:
    speakers, pairs = _speakers(report, subject), _pairs(report, subject)
    if tested(speakers).count():
        if subject == report.lead:
            yield Figures([_forest(report, subject, speakers), *_network(report, subject)])
        yield _speaker_table(report, subject, speakers)
    if len(pairs):
        columns = {"Pair": "pair", "Triggers": ("informative", number), **in_points(), "Corrected p": ("q", p_value)}
        note = "The significant come first, then those with the most triggers; all are in dyads.csv."
        table = Table.of(f"Pairs’ accommodation to {subject.name}", pairs, columns, note=note)
        views = (report.episodes(subject, speaker=row.responder, after=row.prompter) for row in pairs.itertuples())
        yield table.linked(views)
    yield from _convergence(subject, report.table("convergence", subject))


def _selection(speakers: pd.DataFrame) -> str:
    """Which speakers are shown, and in what order."""
    said = ""
    if len(speakers) > FOREST_ROWS:
        said = (
            f"{FOREST_ROWS} of the {number(len(speakers))} speakers who have an estimate, tested or not: the "
            "significant, and those with the most triggers. "
        )
    if len(speakers) == 1:
        return said
    if all_shrunk_alike(speakers):
        return (
            f"{said}They are ranked by their own estimates, but differ no more than chance would make them. So the "
            f"shrunken estimate, the best guess for any one of them, is {points(speakers['shrunken'].mean())} for all. "
        )
    return f"{said}They are ranked by the shrunken estimate, which is drawn towards the average where data are few. "


def _forest(report: Report, subject: Subject, speakers: pd.DataFrame) -> Figure:
    return report.figure(
        f"speakers_{subject.slug}",
        f"Each speaker’s accommodation to {subject.name}",
        f"{_selection(speakers)}Bars are 95% intervals, uncorrected; someone who never answers in kind may have none.",
        plot_speakers,
        speakers,
        height=rows_height(min(len(speakers), FOREST_ROWS)),
    )


def _network(report: Report, subject: Subject) -> Iterator[Figure]:
    dyads = report.table("dyads", subject)
    if not tested(edges := network_edges(dyads)).count():
        return
    everyone, shown = network_size(network_edges(dyads, None)), network_size(edges)
    which = (
        f"{shown} of the {number(everyone)} speakers who give or answer a trigger: the significant pairs first, then "
        "those with the most triggers. "
    )
    yield report.figure(
        f"network_{subject.slug}",
        f"The pairs, for {subject.name}",
        f"{which if shown < everyone else ''}An arrow runs from a speaker to the partner who answers them. The wider "
        "it is, the more triggers it rests on.",
        plot_network,
        dyads,
        height=network_height(edges),
    )


def _speaker_table(report: Report, subject: Subject, speakers: pd.DataFrame) -> Table:
    rows = forest_rows(speakers)
    rows = rows.assign(q=tested(rows), shrunken=None if all_shrunk_alike(speakers) else rows["shrunken"])
    if len(leaders := report.table("leaders", subject)):
        rows = rows.merge(leaders[["speaker", "score"]], how="left")
    columns = {
        "Speaker": "speaker",
        "Triggers": ("informative", number),
        "Own rate": ("base_rate", percent),
        **in_points(),
        "Corrected p": ("q", p_value),
        "Shrunken": ("shrunken", points),
        "Lead": ("score", decimals(2)),
    }
    note = (
        f"{_selection(speakers)}The own rate is the share of their turns with it. A lead above 0 means followed more "
        "than following, and is no test. All are in speakers.csv."
    )
    table = Table.of(f"Speakers’ accommodation to {subject.name}", rows, columns, note=note, most=FOREST_ROWS)
    return table.linked(report.episodes(subject, speaker=one) for one in rows["speaker"])


def _convergence(subject: Subject, summary: pd.DataFrame) -> Iterator[Block]:
    if summary.empty or summary["estimate"].isna().all():
        return
    columns = {
        "Question": "question",
        "Partners": ("observed", decimals(2)),
        "Strangers": ("expected", decimals(2)),
        "Corrected p": ("p_holm", p_value),
        "Pairs": ("dyads", number),
        "Reading": "finding",
    }
    note = (
        "Mean correlations over the tenths of a conversation, for partners and for pairs with a stranger. A shared "
        "topic moves partners together too."
    )
    note = " ".join([note, *whom(summary.dropna(subset="p"))]) if summary["p"].count() else note
    rows = summary.assign(question=summary["measure"].map(_MEASURES), finding=summary["finding"].replace(_PLAINER))
    yield Table.of(f"Partners’ use of {subject.name} over a conversation", rows, columns, note=note)


def method(study: Study) -> Iterator[str]:
    if "speakers" in study.tables and study.tables["speakers"].query("baseline == 'matched'")["q"].count():
        yield "Tests of single speakers and pairs were corrected for false discoveries (Benjamini & Hochberg, 1995)."
