"""Estimates with their intervals, and figures that have a labelled row for each."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from dialogcs.accommodation.verdict import Finding, limited_by, own_findings
from dialogcs.report.colours import BLUE, GREEN, GREY, ORANGE, PURPLE
from dialogcs.report.plots.lettering import literal
from dialogcs.report.plots.style import SMALL, as_ratio, axes, nothing

LOOKS: dict[str, tuple[str, str, Any]] = {
    Finding.ACCOMMODATION: (BLUE, "o", "-"),
    Finding.DIVERGENCE: (ORANGE, "v", "--"),
    Finding.REPETITION: (PURPLE, "D", (0, (3, 1, 1, 1, 1, 1))),
    Finding.ASSOCIATION: (GREEN, "s", "-."),
    Finding.NO_EVIDENCE: (GREY, "o", "-"),
    Finding.TOO_FEW_DATA: (GREY, "x", ":"),
}
"""The colour, marker and line of each finding about a speaker or a pair."""
_WIDEST_RATIO = 50


def by_finding(table: pd.DataFrame) -> pd.DataFrame:
    """Speakers or pairs with their ``finding``: first those with any effect, then those with the most triggers.

    A table that was saved without findings had no test of the rival explanations, so it shows associations at most.
    """
    own = pd.Series(own_findings(table["q"], table["estimate"]), table.index)
    found = table["finding"] if "finding" in table else limited_by(own, Finding.ASSOCIATION)
    is_tested = table.filter(["q", "ci_low"]).notna().all(axis=1)
    table = table.assign(finding=found.where(is_tested, Finding.TOO_FEW_DATA.value))
    has_none = table["finding"].isin([Finding.NO_EVIDENCE, Finding.TOO_FEW_DATA])
    return table.iloc[np.lexsort((-triggers_tested(table).fillna(0), has_none))]


def triggers_tested(summary: pd.DataFrame) -> pd.Series:
    """The triggers that each row's test rests on: those with a comparable turn, where the baseline needs one."""
    return summary["informative"].fillna(summary["triggers"]) if "informative" in summary else summary["triggers"]


def with_interval(summary: pd.DataFrame) -> pd.DataFrame:
    """The summary less the estimates that have no interval: drawn alone, they would look exact."""
    return summary.assign(estimate=summary["estimate"].where(summary["ci_low"].notna()))


def rows_height(rows: float) -> float:
    """The inches that a figure of so many labelled rows needs."""
    return 1.05 + 0.17 * max(rows, 3)


def label_rows(ax: Axes, labels: Iterable[object], bold: Collection[int] = (), most: int = 24) -> None:
    """Name the rows 0, 1, ... from the top. Plain texts are several times quicker to make than ticks."""
    row, place = -1, ax.get_yaxis_transform()
    for row, label in enumerate(labels):
        weight = "bold" if row in bold else "normal"
        text = ax.text(-0.02, row, "", transform=place, ha="right", va="center", size=SMALL, weight=weight)
        text.update(literal(label, most))
    ax.set_ylim(row + 0.6, -0.6)
    ax.set_yticks([])
    ax.spines["left"].set_visible(False)


def reference(ax: Axes, value: float = 0, vertical: bool = True) -> None:
    """The line of no effect."""
    (ax.axvline if vertical else ax.axhline)(value, color=GREY, linewidth=0.8, zorder=1)


def whiskers(ax: Axes, at: ArrayLike, low: ArrayLike, high: ArrayLike, color: str, vertical: bool = False) -> None:
    """All the intervals as one line with gaps. A missing interval is not drawn."""
    along = np.column_stack([low, high, np.full(np.shape(at), np.nan)]).astype(float).ravel()
    across = np.repeat(np.asarray(at, dtype=float), 3)
    ax.plot(*((across, along) if vertical else (along, across)), color=color, linewidth=1.2)


def dots(ax: Axes, x: ArrayLike, y: ArrayLike, filled: ArrayLike = True, **look: Any) -> None:
    """Markers, filled or hollow."""
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    solid = np.broadcast_to(np.asarray(filled, dtype=bool), x.shape)
    for chosen, full in ((~solid, False), (solid, True)):
        if chosen.any():
            ax.plot(x[chosen], y[chosen], zorder=3, **_look(full, **look))


def key(filled: bool = True, **look: Any) -> Line2D:
    """The legend's handle for ``dots``."""
    return Line2D([], [], **_look(filled, **look))


def _look(filled: bool, **look: Any) -> dict[str, Any]:
    face = look["color"] if filled else "white"
    return {"marker": "o", "markersize": 4.5, "markerfacecolor": face} | look | {"linestyle": "none"}


def ratio_limits(*values: ArrayLike) -> tuple[float, float]:
    """Limits for a logarithmic axis that holds 1 and the ratios. An unbounded interval runs off its edge."""
    ratios = np.concatenate([[0.9, 1.1], *(np.asarray(one, dtype=float) for one in values)])
    ratios = ratios[np.isfinite(ratios) & (ratios > 0)].clip(1 / _WIDEST_RATIO, _WIDEST_RATIO)
    margin = (ratios.max() / ratios.min()) ** 0.06
    return ratios.min() / margin, ratios.max() * margin


def interval_rows(
    table: pd.DataFrame, value: str, labels: Iterable[object], ax: Axes | None, filled: ArrayLike = True, **naming: Any
) -> Axes:
    """A row for each ``value``, with its ``ci_low`` and ``ci_high``. The ``naming`` is for ``label_rows``."""
    ax, rows = axes(ax, rows_height(len(table))), np.arange(len(table))
    if table.empty:
        return nothing(ax)
    whiskers(ax, rows, table["ci_low"], table["ci_high"], BLUE)
    dots(ax, table[value], rows, filled, color=BLUE)
    label_rows(ax, labels, **naming)
    return ax


def ratio_rows(table: pd.DataFrame, ratio: str, labels: pd.Series, ax: Axes | None = None) -> Axes:
    """The same for the known values of the column ``ratio``, on a logarithmic axis."""
    known = table[ratio].notna().to_numpy()
    ratios = table.loc[known, [ratio, "ci_low", "ci_high"]].astype(float)
    limits = ratio_limits(ratios.to_numpy().ravel())
    ax = interval_rows(ratios.clip(*limits), ratio, labels[known], ax, most=28)
    ax.set(xscale="log", xlim=limits)
    as_ratio(ax.xaxis, *limits)
    if known.any():
        reference(ax, 1)
    return ax
