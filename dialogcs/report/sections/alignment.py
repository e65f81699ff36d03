"""Whether answers take up their prompts' words, syntax and length."""

from collections.abc import Iterator

import pandas as pd

from dialogcs.alignment.reading import FEATURES, read_alignment
from dialogcs.report.blocks import Block, Folded, Table, Text
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import bounds, decimals
from dialogcs.study import Study
from dialogcs.wording import p_value

__all__ = ["TITLE", "blocks", "method"]

TITLE = "Taking up each other’s words"

_FIGURES = {
    "Observed": ("observed", decimals(3)),
    "Expected": ("expected", decimals(3)),
    "Estimate": ("estimate", decimals(3)),
    "95% interval": bounds(decimals(3)),
}


def blocks(report: Report) -> Iterator[Block]:
    summary = report.table("alignment")
    if summary.empty or summary["estimate"].isna().all():
        return
    said = " ".join(read_alignment(summary))
    summary = summary.assign(aligned=summary["aligned"].replace(FEATURES))
    matched = summary[summary["baseline"] == "matched"]
    yield Text(
        "Does an answer take up the wording or the length of the turn that it answers? To tell, it is also compared "
        "with the same partner’s other turns of like language and length."
    )
    yield Text(said)
    yield Folded("In detail", list(_detail(summary, matched, report.table("alignment_dynamics"))))


def _detail(summary: pd.DataFrame, matched: pd.DataFrame, dynamics: pd.DataFrame) -> Iterator[Table]:
    note = (
        "The likeness of words and syntax is a cosine, from 0 to 1. That of a number is minus the gap between the two "
        "turns: for length, −2 means that one is about four times as long. An estimate above 0 is alignment."
    )
    columns = {"Likeness in": "aligned", **_FIGURES, "Corrected p": ("p_holm", p_value)}
    yield Table.of("Alignment", matched, columns, note=note)

    others = summary[(summary["baseline"] != "matched") & summary["observed"].notna()]
    note = (
        "Local compares with nearby turns only. Surrogate compares with strangers’ turns, as ALIGN does, and takes a "
        "shared language for alignment."
    )
    columns = {"Likeness in": "aligned", "Baseline": "baseline", **_FIGURES, "p": ("p", p_value)}
    yield Table.of("Alignment by the other baselines", others, columns, note=note)

    if dynamics["observed"].notna().any():
        note = (
            "Correlations over the tenths of a conversation, against those of strangers. Convergence is the closing "
            "of the gap between two partners’ means, and synchrony is their rising and falling together."
        )
        columns = {"Likeness in": "aligned", "Measure": "measure", **_FIGURES, "Corrected p": ("p_holm", p_value)}
        yield Table.of("Convergence and synchrony", dynamics, columns, note=note)


def method(study: Study) -> Iterator[str]:
    if study.tables["alignment"]["p"].notna().any():
        yield (
            "Alignment was the similarity of adjacent turns (for words and syntax, the cosines of Duran et al., 2019), "
            "less the answer’s similarity to other turns of the same partner that were matched on language and length."
        )
