"""The same people over time."""

from collections.abc import Iterator

from corpora_adapters.interface import language_name
from dialogcs.development.result import read_development
from dialogcs.development.tables import ENOUGH_UTTERANCES
from dialogcs.development.trends import with_reliable_mlu
from dialogcs.report.blocks import Block, Table, Text
from dialogcs.report.plots.development import MOST_PEOPLE, plot_development
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import decimals
from dialogcs.study import Study

TITLE = "The same people over time"

_INPUT = "The input is what the others in the recording say, less children and those whom --responder chooses."
_FIGURES = {
    "share": ("Use of a language, beside the input", _INPUT),
    "mixed_share": ("Mixing, beside the input", f"The share of utterances that are mixed. {_INPUT}"),
    "mlu": ("Mean length of utterance", f"In words, in recordings with {ENOUGH_UTTERANCES} utterances or more."),
}


def blocks(report: Report) -> Iterator[Block]:
    recordings, tests, dominance = map(report.table, ("development", "development_tests", "dominance"))
    if recordings.empty:
        return
    yield Text(next(read_development(tests, dominance)))
    rows = with_reliable_mlu(recordings)
    for measure, (title, caption) in _FIGURES.items():
        if people := rows.dropna(subset=measure)["person"].nunique():
            caption += " Recordings at one age are averaged."
            caption += f" The first {MOST_PEOPLE} of {people} people." if people > MOST_PEOPLE else ""
            yield report.figure(f"development_{measure}", title, caption, plot_development, recordings, measure)
    if len(dominance):
        columns = {"Person": "person", "Language": "language", "MLU": ("mlu", decimals(2)), "Other": "other"}
        columns |= {"Its MLU": ("other_mlu", decimals(2)), "Differential": ("differential", decimals(2))}
        named = dominance.assign(**dominance[["language", "other"]].map(language_name))
        note = "Languages differ in how many words they need, so compare people with each other, and not with 0."
        yield Table.of("Dominance", named, columns | {"At the same ages": ("at_same_ages", decimals(2))}, note=note)


def method(study: Study) -> Iterator[str]:
    if "development" in study.tables:
        yield (
            "MLU was counted in words, in intelligible utterances wholly in one language, without retraced words. "
            "Change with age was estimated as the mean of each person’s own slope, and tested with "
            "jackknife errors across people (for one or two, across stretches of their recordings)."
        )
