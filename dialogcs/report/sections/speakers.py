"""Single speakers and pairs. The sentences, figures and tables all follow from their ``finding``."""

from collections.abc import Iterator

import pandas as pd

from dialogcs.accommodation.verdict import Finding
from dialogcs.report.blocks import Block, Figure, Table, Text
from dialogcs.report.plots import plot_network, plot_speakers
from dialogcs.report.plots.intervals import by_finding
from dialogcs.report.plots.network import network_edges, network_size
from dialogcs.report.plots.speakers import FOREST_ROWS, all_shrunk_alike, next_turn
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import ONE_PERSON, ONE_PERSON_TESTS, was_run
from dialogcs.social.reading import read_convergence, read_differences, some_names
from dialogcs.study import Study
from dialogcs.study.subjects import Subject
from dialogcs.wording import count, listing, number

TITLE = "Who follows whom"

_CLAIMS = {
    Finding.ACCOMMODATION: "Following is shown for {}.",
    Finding.DIVERGENCE: "Divergence, or answering in kind less often than expected, is shown for {}.",
    Finding.REPETITION: "For {}, there is a link that repeating the partner’s words could explain.",
    Finding.ASSOCIATION: "For {}, there is a link that a slow drift or a shared topic could explain.",
}


def blocks(report: Report) -> Iterator[Block]:
    introduction = (
        "One person’s data are few, and some will stand out by chance. So a speaker or a pair is named only after "
        "a correction that keeps the expected share of false findings to 5%."
    )
    return report.by_subject("speakers", introduction, _summary, _detail)


def _pairs(report: Report, subject: Subject) -> pd.DataFrame:
    """The directed pairs that could be tested."""
    pairs = network_edges(report.table("dyads", subject), None)
    pairs = pairs[pairs["finding"] != Finding.TOO_FEW_DATA]
    return pairs.assign(pair=[f"{row.responder} after {row.prompter}" for row in pairs.itertuples()])


def _summary(report: Report, subject: Subject) -> Iterator[Block]:
    speakers, pairs = by_finding(next_turn(report.table("speakers", subject))), _pairs(report, subject)
    speakers = speakers[speakers["finding"] != Finding.TOO_FEW_DATA]
    differences = read_differences(report.table("heterogeneity", subject), report.table("asymmetry", subject))
    yield Text(" ".join([_who(speakers, "speaker", 10), *differences]))
    if pairs["responder"].duplicated().any():
        yield Text(f"Each speaker is also tested with each partner apart. {_who(pairs, 'pair', 3)}")
    if (movements := report.table("convergence", subject))["p"].count():
        said = " ".join(read_convergence(movements, f"shares of {subject.name}"))
        yield Text(said or "Over a conversation, partners are not shown to draw closer or to rise and fall together.")


def _who(rows: pd.DataFrame, noun: str, most: int) -> str:
    """The tested rows with each kind of effect, by name."""
    if rows.empty:
        return f"No single {noun} has enough comparable turns for a test."
    said = []
    for finding, claim in _CLAIMS.items():
        if len(names := rows.loc[rows["finding"] == finding, noun]):
            said.append(claim.format(f"{number(len(names))} ({some_names(names, most, 'the tables')})"))
    if (rows["finding"] == Finding.NO_EVIDENCE).any():
        said.append("For the rest, the data do not tell." if said else "No effect is shown for any one alone.")
    return " ".join([f"{count(len(rows), noun)} could be tested.", *said])


def _detail(report: Report, subject: Subject) -> Iterator[Block]:
    speakers, pairs = next_turn(report.table("speakers", subject)), _pairs(report, subject)
    if pairs.empty:
        return
    if subject == report.lead:
        yield _forest(report, subject, speakers)
        yield _network(report, subject)
    caption, columns = f"Pairs’ accommodation to {subject.name}", {"Pair": "pair", **ONE_PERSON}
    note = "Those with an effect come first, then those with the most triggers; all are in dyads.csv."
    table = Table.of(caption, pairs, columns, note=note, tests=ONE_PERSON_TESTS, most=200)
    views = (report.episodes(subject, speaker=row.responder, after=row.prompter) for row in pairs.itertuples())
    yield table.linked(views)


def _forest(report: Report, subject: Subject, speakers: pd.DataFrame) -> Figure:
    caption = "Bars are 95% intervals, uncorrected; someone who never answers in kind may have none."
    if len(speakers) > FOREST_ROWS:
        caption += f" {FOREST_ROWS} of {number(len(speakers))} speakers: those with an effect or the most triggers."
    if not all_shrunk_alike(speakers):
        caption += " They are ranked by the upright stroke: the estimate, shrunken towards the average if data are few."
    elif len(speakers) > 1:
        caption += " They differ no more than chance would make them, so the order means little."
    title = f"Each speaker’s accommodation to {subject.name}"
    return report.figure(f"speakers_{subject.slug}", title, caption, plot_speakers, speakers)


def _network(report: Report, subject: Subject) -> Figure:
    dyads = report.table("dyads", subject)
    shown, everyone = network_size(network_edges(dyads)), network_size(network_edges(dyads, None))
    caption = "An arrow runs from a speaker to the partner who answers. The wider it is, the more triggers it rests on."
    if shown < everyone:
        caption += f" {shown} of {number(everyone)} speakers: the pairs with an effect or the most triggers."
    return report.figure(f"network_{subject.slug}", f"The pairs, for {subject.name}", caption, plot_network, dyads)


def method(study: Study) -> Iterator[str]:
    if "speakers" in study.tables and study.tables["speakers"].query("baseline == 'matched'")["q"].count():
        yield (
            "Tests of single speakers and pairs were corrected for false discoveries (Benjamini & Hochberg, 1995), and "
            "were taken to show no more than the corpus as a whole did."
        )
    tests = {
        "heterogeneity": "speakers’ odds ratios differed",
        "asymmetry": "one of two partners followed more",
        "convergence": "partners converged or moved together over a conversation more than strangers did",
    }
    if made := [f"whether {asked}" for name, asked in tests.items() if was_run(study, name)]:
        yield f"We also tested {listing(made)}."
