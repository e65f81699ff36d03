"""The verdict under other settings."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from dialogcs.accommodation.verdict import Finding
from dialogcs.report.colours import GREY
from dialogcs.report.plots.intervals import dots, key, label_rows, reference, rows_height, whiskers, with_interval
from dialogcs.report.plots.style import SMALL, above, as_points, axes, legend, nothing, series, subject_names
from dialogcs.report.plots.tables import TableOrFile, wanted
from dialogcs.study.sensitivity import FEW_CONVERSATIONS

CHOICES = {
    "threshold": "Marked language",
    "minimum length": "Shortest turn",
    "uncertain lone words": "Uncertain lone words",
    "tau": "Share of turn (τ)",
    "vocalisations": "Vocalisations",
    "loans": "Loanwords",
    "conversations": "Conversations",
}


def estimated(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the subjects that have an estimate under some setting, as ``with_interval`` gives them."""
    table = with_interval(table)
    return table[table["estimate"].groupby(subject_names(table)).transform("count") > 0]


def _height(table: pd.DataFrame) -> float:
    rows = len(table.drop_duplicates(["choice", "setting"])) + table["choice"].nunique() - 1
    subjects = subject_names(table).nunique()
    return rows_height(rows * max(1, 0.55 * subjects)) + 0.17 * ((subjects - 1) // 2)


def plot_sensitivity(table: TableOrFile, ax: Axes | None = None) -> Axes:
    """The verdict's estimate and 95% interval under each change of one setting.

    A filled dot is one whose verdict would be accommodation or divergence. Dotted lines carry the study's own
    estimates down the figure. A dagger marks the test for fewer than eight conversations.

    Args:
        table: ``study.sensitivity``.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import Settings, run_study
        >>> from dialogcs.simulate import simulate_transcripts
        >>> study = run_study(simulate_transcripts(conversations=8, turns=60, effect=1), Settings(words=["she"]))
        >>> ax = plot_sensitivity(study.sensitivity)
    """
    table = estimated(wanted(table, "sensitivity"))
    ax = axes(ax, _height(table))
    if table.empty:
        return nothing(ax)
    labels: list[str] = []
    bold, row_of = {0}, {}
    for choice, rows in table.groupby("choice", sort=False):
        if choice in CHOICES:
            bold.add(len(labels))
            labels.append(CHOICES[choice])
        for setting in rows["setting"].unique():
            row_of[choice, setting] = len(labels)
            labels.append(setting if choice in CHOICES else setting.capitalize())
    table = table.assign(row=[row_of[pair] for pair in zip(table["choice"], table["setting"], strict=True)])
    subjects = table.groupby(subject_names(table), sort=False)
    handles = []
    reference(ax)
    for number, (_, rows) in enumerate(subjects):
        look = series(number)
        y = rows["row"] + 0.8 * ((number + 0.5) / len(subjects) - 0.5)
        if not np.isnan(own := rows["estimate"].iloc[0]):
            ax.axvline(own, color=look["color"], linestyle=":", linewidth=0.7, zorder=1)
        whiskers(ax, y, rows["ci_low"], rows["ci_high"], look["color"])
        dots(ax, rows["estimate"], y, rows["finding"].isin([Finding.ACCOMMODATION, Finding.DIVERGENCE]), **look)
        few = (rows["test"] == FEW_CONVERSATIONS) & rows["estimate"].notna()
        for place in zip(rows["ci_high"][few], y[few], strict=True):
            ax.text(*place, " †", va="center", size=SMALL, color=look["color"])
        handles.append(key(**look))
    blank = {"ha": "center", "va": "center", "size": SMALL, "color": GREY, "bbox": {"color": "white", "pad": 0}}
    for row in set(table["row"]) - set(table.loc[table["estimate"].notna(), "row"]):
        ax.text(0.5, row, "no estimate", blank, transform=ax.get_yaxis_transform())
    label_rows(ax, labels, bold, most=26)
    as_points(ax.xaxis)
    ax.set_xlabel(above("matched"))
    legend(ax, handles, [name for name, _ in subjects], columns=2, most=20)
    return ax
