"""Accommodation by each speaker."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from dialogcs.accommodation.verdict import Finding
from dialogcs.report.colours import BLUE, GREY, INK
from dialogcs.report.plots.intervals import (
    LOOKS,
    by_finding,
    dots,
    key,
    label_rows,
    ratio_rows,
    reference,
    rows_height,
    whiskers,
)
from dialogcs.report.plots.style import above, as_percent, as_points, axes, legend, nothing, one_subject
from dialogcs.report.plots.tables import TableOrFile, wanted
from dialogcs.turns.attributes import WITHIN

FOREST_ROWS = 50
_MANY_DOTS = 300


def next_turn(table: pd.DataFrame, baseline: str = "matched") -> pd.DataFrame:
    """The rows for n = 1 under one baseline that have an estimate."""
    return table[(table["n"] == 1) & (table["baseline"] == baseline) & table["estimate"].notna()]


def all_shrunk_alike(table: pd.DataFrame) -> bool:
    """Whether the shrunken estimates are all one value, as they are when speakers differ no more than by chance."""
    return table["shrunken"].round(9).nunique() <= 1


def _marks(ax: Axes, x: pd.Series, y: pd.Series | np.ndarray, findings: pd.Series, **size: float) -> dict[str, Line2D]:
    """A mark for each row by its finding, filled where a response is shown; and their legend."""
    keys = {}
    for finding, (colour, marker, _) in LOOKS.items():
        if (own := (findings == finding).to_numpy()).any():
            is_filled = finding in (Finding.ACCOMMODATION, Finding.DIVERGENCE)
            dots(ax, np.asarray(x)[own], np.asarray(y)[own], is_filled, color=colour, marker=marker, **size)
            keys[finding] = key(is_filled, color=colour, marker=marker)
    return keys


def plot_speakers(
    table: TableOrFile,
    language: str | None = None,
    baseline: str = "matched",
    ax: Axes | None = None,
    *,
    most: int | None = FOREST_ROWS,
) -> Axes:
    """A forest plot: each speaker's accommodation at n = 1 with its 95% interval, ranked by the shrunken estimate.

    The mark shows the speaker's ``finding``. It is filled only for accommodation and divergence.

    Args:
        table: ``speakers`` of ``measure_accommodation`` or of a study.
        most: Show only this many, any with an effect, and then those with the most triggers.
        language: Which of the table's languages, if it has several.
        baseline: ``matched`` or ``analytic``.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import measure_accommodation
        >>> from dialogcs.simulate import simulate_turns
        >>> result = measure_accommodation(simulate_turns(conversations=8, turns=100, effect=1))
        >>> ax = plot_speakers(result.speakers)
    """
    table = next_turn(one_subject(wanted(table, "speakers"), language), baseline)
    alike, table = all_shrunk_alike(table), by_finding(table)[:most].round({"shrunken": 9})
    table = table.sort_values(["shrunken", "estimate"], ascending=False, kind="stable")
    ax = axes(ax, rows_height(len(table) + 1))
    if table.empty:
        return nothing(ax)
    rows = np.arange(len(table))
    reference(ax)
    whiskers(ax, rows, table["ci_low"].clip(-1, 1), table["ci_high"].clip(-1, 1), GREY)
    keys = _marks(ax, table["estimate"], rows, table["finding"])
    shrunken: dict[str, Any] = {"color": INK, "marker": "|", "markersize": 8, "markeredgewidth": 1.5}
    if not alike:
        dots(ax, table["shrunken"], rows, **shrunken)
        keys["shrunken"] = key(**shrunken)
    label_rows(ax, table["speaker"])
    as_points(ax.xaxis)
    ax.set_xlabel(above(baseline))
    legend(ax, list(keys.values()), list(keys), columns=2)
    return ax


def plot_base_rates(
    table: TableOrFile, language: str | None = None, baseline: str = "analytic", ax: Axes | None = None
) -> Axes:
    """Each speaker's accommodation at n = 1 against their base rate: Figure 2 of Bawa et al.

    Under the paper's ``analytic`` baseline, base rate plus accommodation is a rate, so every speaker lies
    between the dashed lines; the shaded region is the paper's: a base rate below 50%, and accommodation.
    The marks show the findings under ``matched``, since the analytic test flags speakers falsely.

    Args:
        table: As for ``plot_speakers``.
        language: Which of the table's languages, if it has several.
        baseline: ``matched`` or ``analytic``.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import measure_accommodation
        >>> from dialogcs.simulate import simulate_turns
        >>> result = measure_accommodation(simulate_turns(conversations=8, turns=100, effect=1))
        >>> ax = plot_base_rates(result.speakers)
    """
    table, ax = one_subject(wanted(table, "speakers"), language), axes(ax)
    matched, table = next_turn(table), next_turn(table, baseline)
    if table.empty:
        return nothing(ax)
    reference(ax, vertical=False)
    found = by_finding(matched).set_index("speaker")["finding"].reindex(table["speaker"]).fillna(Finding.TOO_FEW_DATA)
    size = 4.5 if len(table) < _MANY_DOTS else 2.5
    keys = _marks(ax, table["base_rate"], table["estimate"], found, markersize=size, markeredgewidth=0.7)
    widest = min(1.02, 1.1 * table["base_rate"].max() + 0.02)
    ax.set_xlim(0, widest)
    if baseline == "analytic":
        ax.fill([0, 0.5, 0.5, 0], [0, 0, 0.5, 1], color=BLUE, alpha=0.07, linewidth=0)
        ax.plot([0, 1, np.nan, 0, 1], [1, 0, np.nan, 0, -1], color=INK, linestyle="--", linewidth=1)
        ax.set_ylim(-widest - 0.03, 1.03)
    as_percent(ax.xaxis)
    as_points(ax.yaxis)
    ax.set(xlabel="Base rate: the speaker’s marked turns", ylabel=above(baseline))
    legend(ax, list(keys.values()), list(keys), columns=2)
    return ax


def plot_groups(table: TableOrFile, language: str | None = None, ax: Axes | None = None) -> Axes:
    """How much more each group follows than its reference group, with a 95% interval.

    Args:
        table: A study's ``groups``.
        language: Which of the table's languages, if it has several.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import run_study
        >>> from dialogcs.simulate import simulate_transcripts
        >>> study = run_study(simulate_transcripts(conversations=8, turns=60, effect=1))
        >>> ax = plot_groups(study.social("spa").groups("sex"))
    """
    table = one_subject(wanted(table, "groups"), language)
    versus = (" vs " + table["reference"].astype(str)).where(table["reference"].notna(), "")
    level, attribute = table["level"].astype(str), table["attribute"].astype(str)
    labels = (level + versus).mask(level == "per unit", attribute + ", per unit")
    labels = labels.mask(table.get("compares", level) == WITHIN, attribute + ", within people")
    # Anonymous groups have the same numbers in every attribute.
    labels = labels.mask(level.str.fullmatch(r"Group \d+"), attribute + ": " + labels.str.replace("vs Group", "vs"))
    ax = ratio_rows(table, "ratio", labels, ax)
    ax.set_xlabel("Ratio of odds ratios")
    return ax
