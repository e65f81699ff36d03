"""Accommodation by each speaker."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from dialogcs.accommodation.inference import ALPHA
from dialogcs.report.colours import BLUE, GREY, ORANGE
from dialogcs.report.plots.intervals import (
    as_tested,
    dots,
    key,
    label_rows,
    ratio_rows,
    reference,
    rows_height,
    whiskers,
)
from dialogcs.report.plots.style import as_percent, as_points, axes, legend, nothing, one_subject

__all__ = ["FOREST_ROWS", "next_turn", "plot_base_rates", "plot_groups", "plot_speakers"]

FOREST_ROWS = 50
_MANY_DOTS = 300


def next_turn(table: pd.DataFrame, baseline: str = "matched") -> pd.DataFrame:
    """The rows for n = 1 under one baseline that have an estimate."""
    return as_tested(table[(table["n"] == 1) & (table["baseline"] == baseline) & table["estimate"].notna()])


def _significant(table: pd.DataFrame) -> np.ndarray:
    return (table["q"] < ALPHA).to_numpy()


def plot_speakers(
    table: pd.DataFrame,
    language: str | None = None,
    baseline: str = "matched",
    ax: Axes | None = None,
    *,
    most: int | None = FOREST_ROWS,
) -> Axes:
    """A forest plot: each speaker's accommodation at n = 1 with its 95% interval, ranked by the shrunken estimate.

    A filled dot is significant after the correction for false discoveries among all the table's speakers.

    Args:
        table: ``speakers`` of ``measure_accommodation`` or of a study.
        most: Show only this many, those with the most triggers, which is no selection by result.
    """
    table = next_turn(one_subject(table, language), baseline)
    table = table.sort_values("triggers", ascending=False, kind="stable")[:most]
    table = table.sort_values(["shrunken", "estimate"], ascending=False, kind="stable")
    ax = axes(ax, rows_height(len(table)))
    if table.empty:
        return nothing(ax)
    rows = np.arange(len(table))
    reference(ax)
    whiskers(ax, rows, table["ci_low"], table["ci_high"], BLUE)
    dots(ax, table["estimate"], rows, _significant(table), color=BLUE)
    shrunken: dict[str, Any] = {"color": ORANGE, "marker": "|", "markersize": 8, "markeredgewidth": 1.5}
    dots(ax, table["shrunken"], rows, **shrunken)
    label_rows(ax, table["speaker"])
    ax.set_xlim(*np.clip(ax.get_xlim(), -1.05, 1.05))
    as_points(ax.xaxis)
    ax.set_xlabel(f"Points above {baseline} baseline")
    handles = [key(color=BLUE), key(False, color=BLUE), key(**shrunken)]
    legend(ax, handles, ["significant", "not", "shrunken"])
    return ax


def plot_base_rates(
    table: pd.DataFrame, language: str | None = None, baseline: str = "analytic", ax: Axes | None = None
) -> Axes:
    """Each speaker's accommodation at n = 1 against their base rate: Figure 2 of Bawa et al.

    Under the paper's ``analytic`` baseline, base rate plus accommodation is a rate, so every speaker lies
    between the dashed lines; the shaded region is the paper's: a base rate below 50%, and accommodation.
    A filled dot is significant under ``matched``, since the analytic test flags speakers falsely. ``table`` is as
    for ``plot_speakers``.
    """
    table, ax = one_subject(table, language), axes(ax)
    matched, table = next_turn(table), next_turn(table, baseline)
    if table.empty:
        return nothing(ax)
    look: dict[str, Any] = {
        "color": BLUE,
        "markersize": 4.5 if len(table) < _MANY_DOTS else 2.5,
        "markeredgewidth": 0.7,
    }
    reference(ax, vertical=False)
    table = table.assign(clear=table["speaker"].isin(matched.loc[_significant(matched), "speaker"]))
    if len(table) > _MANY_DOTS:  # A dot that another would hide only makes the file larger.
        table = table[~(200 * table[["base_rate", "estimate", "clear"]]).round().duplicated()]
    dots(ax, table["base_rate"], table["estimate"], table["clear"], **look)
    ax.set(xlim=(0, min(1.02, 1.1 * table["base_rate"].max() + 0.02)), ylim=ax.get_ylim())
    if baseline == "analytic":
        ax.fill([0, 0.5, 0.5, 0], [0, 0, 0.5, 1], color=BLUE, alpha=0.07, linewidth=0)
        ax.plot([0, 1, np.nan, 0, 1], [1, 0, np.nan, 0, -1], color=GREY, linestyle="--", linewidth=0.8)
    as_percent(ax.xaxis)
    as_points(ax.yaxis)
    ax.set(xlabel="Base rate: the speaker’s marked turns", ylabel=f"Points above {baseline} baseline")
    legend(ax, [key(**look), key(False, **look)], ["significant (matched)", "not"])
    return ax


def plot_groups(table: pd.DataFrame, language: str | None = None, ax: Axes | None = None) -> Axes:
    """How much more each group follows than its reference group, with a 95% interval, from ``groups``."""
    table = one_subject(table, language)
    versus = (" vs " + table["reference"].astype(str)).where(table["reference"].notna(), "")
    level = table["level"].astype(str).str.removeprefix("'")  # As a CSV file guards +1.
    ax = ratio_rows(table, "ratio", (level + versus).where(level != "+1", table["attribute"] + " +1"), ax)
    ax.set_xlabel("Ratio of odds ratios")
    return ax
