"""What the figures share: their axes, their number formats and their legends."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from corpora_adapters.interface import language_code, language_name
from dialogcs.errors import AnalysisError
from dialogcs.report.colours import GREY, INK, PALETTE
from dialogcs.report.plots.lettering import literal
from dialogcs.turns.features import MAIN, OVERALL

SIZE = (4.1, 2.9)
SMALL = "small"
_LEGEND_WIDTH = 50
# Round ratios for an axis whose ends are at most so many times apart.
_LADDERS = {
    1.7: (0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.4, 1.6),
    3.5: (0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.2, 1.5, 2, 3),
    10: (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10),
    100: (0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50),
    float("inf"): (0.01, 0.1, 1, 10, 100),
}
_OF_ALL_LANGUAGES = {OVERALL: "Overall", MAIN: "Main language"}
_MARKERS = "os^DvPX"
_LINES = ("-", "--", ":", "-.")


class FittedFigure(Figure):
    """One of the report's figures. It takes the height that its plot asks for."""


def axes(ax: Axes | None, height: float = SIZE[1]) -> Axes:
    """``ax``, or the axes of a new pyplot figure, without the top and right of its frame. The height is in inches."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=(1.25 * SIZE[0], 1.15 * height), layout="constrained")[1]
    elif isinstance(ax.figure, FittedFigure):
        ax.figure.set_figheight(height)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def series(number: int) -> dict[str, Any]:
    """A colour, a marker and a line, so that series differ in greyscale too."""
    return {
        "color": PALETTE[number % len(PALETTE)],
        "marker": _MARKERS[number % len(_MARKERS)],
        "linestyle": _LINES[number % len(_LINES)],
    }


def nothing(ax: Axes, message: str = "Too few data to draw") -> Axes:
    """Say, in place of a figure, why there is none."""
    ax.text(0.5, 0.5, message, ha="center", va="center", color=GREY, transform=ax.transAxes)
    ax.set_axis_off()
    return ax


def label_point(ax: Axes, text: str, x: float, y: float, color: str = INK) -> None:
    """Write just to the right of a point."""
    ax.annotate(text, (x, y), (4, 0), textcoords="offset points", va="center", size=SMALL, color=color)


def above(baseline: str) -> str:
    """The label of an axis of estimates."""
    compared = {"matched": "comparable turns", "local": "neighbouring turns", "analytic": "the analytic baseline"}
    return f"Points above {compared[baseline]}"


def as_points(axis: Axis) -> None:
    """Label a difference of shares in percentage points."""
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda value, _: f"{100 * value:+g}".replace("-", "−") if round(value, 8) else "0")


def as_percent(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(lambda value, _: f"{round(100 * value, 6):g}%")


def as_ratio(axis: Axis, low: float, high: float) -> None:
    """Label a logarithmic axis from ``low`` to ``high`` with a few round ratios."""
    ladder = next(steps for span, steps in _LADDERS.items() if high / low <= span)
    ticks = [step for step in ladder if low <= step <= high]
    axis.set_ticks(ticks, [f"{step:g}" for step in ticks])
    axis.set_minor_locator(NullLocator())


def legend(
    ax: Axes, handles: Sequence[Artist | tuple[Artist, ...]], labels: Sequence[str], columns: int = 3, most: int = 40
) -> None:
    """A legend above the axes, where it hides no data."""
    widths = sorted((min(len(str(label)), most) + 5 for label in labels), reverse=True)
    while columns > 1 and sum(widths[:columns]) > _LEGEND_WIDTH:
        columns -= 1
    # Set afterwards, since matplotlib leaves out a label that starts with an underscore.
    box = ax.legend(
        handles,
        ["label"] * len(handles),
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=columns,
        frameon=False,
        fontsize=SMALL,
        labelcolor=INK,
        borderaxespad=0.2,
        columnspacing=1.2,
        handletextpad=0.5,
        handlelength=1.6,
    )
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.update(literal(label, most))


def subject_names(table: pd.DataFrame) -> pd.Series:
    """For each row, the name of its language or feature; empty if the table has neither."""
    if "language" in table:
        return table["language"].map(lambda code: _OF_ALL_LANGUAGES.get(code) or language_name(code))
    return table["feature"] if "feature" in table else pd.Series("", index=table.index)


def one_subject(table: pd.DataFrame, language: str | None) -> pd.DataFrame:
    """The rows about one language. It need not be named if the table has no other but ``overall``."""
    if "language" not in table or table.empty:
        return table
    present = list(table["language"].unique())
    named = [code for code in present if code not in _OF_ALL_LANGUAGES] or present[:1]
    if language is None and len(named) == 1:
        language = named[0]
    if language in present:
        return table[table["language"] == language]
    if language is None or language_code(language) not in present:
        raise AnalysisError(f"give language= as one of the table's languages: {', '.join(present)}.")
    return table[table["language"] == language_code(language)]
