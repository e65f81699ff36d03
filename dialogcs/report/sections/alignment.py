"""Whether answers take up their prompts' words, syntax and length."""

from collections.abc import Iterator

import pandas as pd

from dialogcs.alignment.features import OF_WORDING
from dialogcs.report.blocks import Block, Folded, Table, Text
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import bounds, decimals
from dialogcs.stats.multiplicity import holm
from dialogcs.stats.randomisation import ALPHA
from dialogcs.study import Study
from dialogcs.wording import listing, number, p_value

__all__ = ["TITLE", "blocks", "method"]

TITLE = "Taking up each other’s words"

_FEATURES = {"bigrams": "pairs of words", "cmi": "CMI"}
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
    summary = summary.assign(feature=summary["aligned"], aligned=summary["aligned"].replace(_FEATURES))
    matched = summary[summary["baseline"] == "matched"]
    matched = matched.assign(p_holm=holm(matched["p"].to_numpy(float)))
    yield Text(
        "Does an answer take up the wording or the length of the turn that it answers? To tell, it is also compared "
        "with the same partner’s other turns of like language and length."
    )
    yield Text(" ".join(_reading(matched)))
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
            "Convergence is how much more the gap between partners narrows, from start to end, than that between "
            "strangers. Synchrony is the correlation of a prompt’s value with its answer’s."
        )
        columns = {"Likeness in": "aligned", "Measure": "measure", **_FIGURES, "p": ("p", p_value)}
        yield Table.of("Convergence and synchrony", dynamics, columns, note=note)


def _reading(matched: pd.DataFrame) -> Iterator[str]:
    clear = matched[matched["p_holm"] < ALPHA]
    alike, unlike = clear[clear["estimate"] > 0], clear[clear["estimate"] < 0]
    if clear.empty:
        yield "No alignment is shown." if matched["p"].notna().any() else "These data are too few to test that."
    if len(alike):
        yield f"Answers are more like the turn that they answer than like those others in {listing(alike['aligned'])}."
        yield from (_figures(row) for _, row in alike.iterrows())
        yield "A shared topic or script would do that too."
    if len(unlike):
        yield f"In {listing(unlike['aligned'])}, answers are less like the turn that they answer than like the others."
        yield from (_figures(row) for _, row in unlike.iterrows())


def _figures(row: pd.Series) -> str:
    """What is observed against what is expected, in the feature's own units."""
    both = row[["observed", "expected"]].to_numpy(float)
    if row["feature"] in OF_WORDING:
        observed, expected = (number(one, 3) for one in both)
        return f"The likeness of their {row['aligned']}, from 0 to 1, is {observed} against {expected}."
    if row["feature"] == "length":
        observed, expected = (number(one, 2) for one in 2**-both)
        return f"The longer of the two turns is typically {observed} times as long as the shorter, against {expected}."
    observed, expected = (number(one, 3) for one in -both)
    return f"Their mean gap in {row['aligned']} is {observed} against {expected}."


def method(study: Study) -> Iterator[str]:
    if study.tables["alignment"]["p"].notna().any():
        yield (
            "Alignment was the similarity of adjacent turns (for words and syntax, the cosines of Duran et al., 2019), "
            "less the answer’s similarity to other turns of the same partner that were matched on language and length."
        )
