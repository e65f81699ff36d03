"""Differences in usage between groups, and how much more alike partners are than others."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from dialogcs.errors import AnalysisError
from dialogcs.report.colours import BLUE, INK
from dialogcs.report.plots.intervals import dots, interval_rows, label_rows, reference, rows_height
from dialogcs.report.plots.lettering import literal
from dialogcs.report.plots.style import as_percent, as_points, axes
from dialogcs.report.plots.tables import TableOrFile, wanted
from dialogcs.social.findings import Claim
from dialogcs.usage.groups import PER_UNIT
from dialogcs.usage.proximity import ANY_STRANGERS
from dialogcs.usage.reading import outcome_in_words, without_mirror
from dialogcs.wording import term


def plot_usage(table: TableOrFile, outcome: str | None = None, ax: Axes | None = None) -> Axes:
    """Each group's difference from the reference in one outcome. A dot is filled where the groups differ.

    Args:
        table: The rows of ``compare_usage(...).groups`` about one attribute that has levels, or their CSV file.
        outcome: One of its outcomes. By default ``mixed_share``, or the first, if that could not be tested.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import compare_usage
        >>> from dialogcs.simulate import simulate_transcripts
        >>> ax = plot_usage(compare_usage(simulate_transcripts(conversations=12, turns=40), "sex").groups)
    """
    usage = wanted(table, "usage")
    if outcome is None:
        tested = usage.dropna(subset="ci_low")["outcome"].tolist()
        outcome = tested[0] if tested and "mixed_share" not in tested else "mixed_share"
    if outcome not in set(usage["outcome"]):
        raise AnalysisError(f"`outcome=` is one of {', '.join(usage['outcome'].unique())}, not {outcome!r}.")
    rows = usage[(usage["outcome"] == outcome) & (usage["level"] != PER_UNIT)].dropna(subset="ci_low")
    if rows["attribute"].nunique() > 1:
        raise AnalysisError(f"give the rows of one attribute, not of {', '.join(rows['attribute'].unique())}.")
    rows = rows.sort_values("estimate", ascending=False)
    ax = _differences(_as_shares(rows), rows["level"], ax)
    if len(rows):
        as_points(ax.xaxis)
        unit = "CMI" if outcome == "cmi" else "Points"
        ax.xaxis.label.update(literal(f"{unit}, against {rows['reference'].iloc[0]}", 44))
    return ax


def plot_proximity(table: TableOrFile, ax: Axes | None = None) -> Axes:
    """How much nearer partners are than strangers, in each outcome. A dot is filled where that is a finding.

    Args:
        table: ``compare_usage(...).proximity``, or its CSV file.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import compare_usage
        >>> from dialogcs.simulate import simulate_transcripts
        >>> ax = plot_proximity(compare_usage(simulate_transcripts(conversations=12, turns=40)).proximity)
    """
    rows = without_mirror(wanted(table, "proximity")).dropna(subset="ci_low")
    rows = rows[rows["within"] == ANY_STRANGERS]
    ax = _differences(_as_shares(rows), rows["outcome"].map(outcome_in_words), ax)
    as_points(ax.xaxis)
    ax.set_xlabel("Points nearer than strangers")
    return ax


def plot_alignment(table: TableOrFile, ax: Axes | None = None) -> Axes:
    """How much more an answer is like its prompt than like each baseline's stand-ins. A filled dot is a finding.

    Args:
        table: ``measure_alignment(...).summary``, or the rows of ``alignment.csv`` about one feature.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import make_turns, measure_alignment
        >>> from dialogcs.simulate import simulate_transcripts
        >>> ax = plot_alignment(measure_alignment(make_turns(simulate_transcripts(conversations=8, turns=40))).summary)
    """
    rows = wanted(table, "alignment").dropna(subset="ci_low")
    if rows["baseline"].duplicated().any():
        raise AnalysisError("give the rows of one feature: each has units of its own.")
    ax = _differences(rows, rows["baseline"], ax)
    ax.set_xlabel("Likeness beyond the baseline")
    return ax


def plot_people(outcome: pd.Series, attribute: pd.Series, means: pd.Series | None, ax: Axes | None = None) -> Axes:
    """A dot for each speaker's ``outcome``: in a row for each group, with its mean; or against a number such as age."""
    ax = axes(ax, 2.4 if means is None else rows_height(max(1.3 * len(means), 5)))
    look: dict[str, Any] = {"color": BLUE, "markersize": 3.5, "alpha": 0.5, "markeredgewidth": 0}
    if means is None:
        dots(ax, attribute, outcome, **look)
        ax.xaxis.label.update(literal(term(str(attribute.name)).capitalize(), 44))
    else:
        means = means.sort_values(ascending=False)
        row = means.index.get_indexer(attribute.astype(str))
        spread = np.random.default_rng(0).uniform(-0.25, 0.25, len(row))
        dots(ax, outcome[row >= 0], (row + spread)[row >= 0], **look)
        dots(ax, means, range(len(means)), color=INK, marker="|", markersize=13, markeredgewidth=2)
        label_rows(ax, means.index)
    axis, name = ax.yaxis if means is None else ax.xaxis, outcome_in_words(str(outcome.name))
    axis.set_label_text(name[0].upper() + name[1:])
    if outcome.name != "cmi":
        as_percent(axis)
    return ax


def _as_shares(rows: pd.DataFrame) -> pd.DataFrame:
    scale = np.where(rows["outcome"] == "cmi", 100, 1)
    return rows.assign(**rows[["estimate", "ci_low", "ci_high"]].div(scale, axis=0))


def _differences(rows: pd.DataFrame, labels: pd.Series, ax: Axes | None) -> Axes:
    is_found = rows.filter(["finding"]).isin([Claim.DIFFER, Claim.ALIKE, Claim.UNLIKE]).any(axis=1)
    ax = interval_rows(rows, "estimate", labels, ax, is_found, most=26)
    if len(rows):
        reference(ax)
    return ax
