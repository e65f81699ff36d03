"""How often answers follow a prompt's language, and what changes with a label."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from corpora_adapters.interface import language_name
from dialogcs.choice.reading import most_telling, outcome_name
from dialogcs.choice.tables import EVERYONE
from dialogcs.report.plots.intervals import dots, key, label_rows, reference, rows_height, whiskers
from dialogcs.report.plots.style import as_percent, as_points, axes, legend, nothing, series
from dialogcs.report.plots.tables import TableOrFile, wanted


def plot_choice(table: TableOrFile, ax: Axes | None = None) -> Axes:
    """For each group, the share of answers in the prompt's language, where responders must switch to follow.

    Args:
        table: ``measure_choice(...).summary``, or ``choice.csv``. Its first attribute is drawn. If next to nobody must
            switch, the first turns are.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from corpora_adapters import read
        >>> from dialogcs import make_turns, measure_choice
        >>> ax = plot_choice(measure_choice(make_turns(read("examples/mia.csv")), "role").summary)
    """
    rows = most_telling(wanted(table, "choice"))
    rows = _first_attribute(rows[(rows["attribute"] != EVERYONE) | (rows["attribute"] == EVERYONE).all()])
    ax = _rows_of_series(rows, "followed", "Prompt in " + rows["prompt_language"].map(language_name).astype(str), ax)
    ax.set(xlim=(-0.03, 1.03), xlabel="Answered in the prompt’s language")
    as_percent(ax.xaxis)
    return ax


def plot_labels(table: TableOrFile, ax: Axes | None = None) -> Axes:
    """Each label's difference from the reference, within speakers.

    Args:
        table: ``compare_labels(...).summary``, or ``labels.csv``. Its first attribute is drawn.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from corpora_adapters import read
        >>> from dialogcs import compare_labels
        >>> ax = plot_labels(compare_labels(read("examples/mia.csv")).summary)
    """
    rows = _first_attribute(wanted(table, "labels").dropna(subset="ci_low"))
    ax = _rows_of_series(rows, "estimate", rows["outcome"].map(outcome_name), ax)
    if len(rows):
        reference(ax)
        as_points(ax.xaxis)
        ax.set_xlabel(f"Points, against {rows['reference'].iloc[0][:24]}", parse_math=False)
    return ax


def _first_attribute(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["attribute"].isin(rows["attribute"].head(1))]


def _rows_of_series(rows: pd.DataFrame, value: str, names: pd.Series, ax: Axes | None) -> Axes:
    """A row for each level, in the order of the first series, with a marker and an interval for each series."""
    levels = pd.Index(rows.assign(name=names).sort_values(["name", value], ascending=[True, False])["level"].unique())
    ax, groups = axes(ax, rows_height(2 * len(levels))), dict(list(rows.groupby(names)))
    if rows.empty:
        return nothing(ax)
    looks = [series(place) for place in range(len(groups))]
    for own, look, offset in zip(groups.values(), looks, np.linspace(-0.4, 0.4, len(groups) + 2)[1:-1], strict=True):
        places = levels.get_indexer(own["level"]) + offset
        whiskers(ax, places, own["ci_low"], own["ci_high"], look["color"])
        dots(ax, own[value], places, **look)
    label_rows(ax, levels)
    legend(ax, [key(**look) for look in looks], list(groups))
    return ax
