"""Accommodation in a whole corpus."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from dialogcs.accommodation.result import BASELINES
from dialogcs.errors import AnalysisError
from dialogcs.report.colours import BLUE, GREY, INK, LIGHT
from dialogcs.report.plots.intervals import dots, key, label_rows, reference, rows_height, whiskers, with_interval
from dialogcs.report.plots.lettering import literal
from dialogcs.report.plots.style import (
    SMALL,
    above,
    as_percent,
    as_points,
    axes,
    label_point,
    legend,
    nothing,
    one_subject,
    series,
)
from dialogcs.report.plots.tables import TableOrFile, wanted
from dialogcs.wording import percent, points


def _summary(table: TableOrFile, language: str | None) -> pd.DataFrame:
    """One subject's rows of ``accommodation``. They have no column ``tau`` if it does not apply, as to ``main``."""
    rows = with_interval(one_subject(wanted(table, "accommodation"), language))
    return rows.drop(columns="tau") if "tau" in rows and rows["tau"].isna().all() else rows


def plot_answer(table: TableOrFile, language: str | None = None, ax: Axes | None = None, *, called: str = "it") -> Axes:
    """How often a full answer is in kind after a trigger, and after a comparable turn without.

    The line is the 95% interval of the difference, counted from the end of the lower bar.

    Args:
        table: ``study.verdict``.
        language: Which of the table's languages, or ``overall``.
        called: What the labels call the language or feature.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import run_study
        >>> from dialogcs.simulate import simulate_transcripts
        >>> study = run_study(simulate_transcripts(conversations=8, turns=60, effect=1))
        >>> ax = plot_answer(study.verdict, "overall")
    """
    table, ax = one_subject(wanted(table, "verdict"), language).dropna(subset=["ci_low", "expected"]), axes(ax, 2.2)
    if table.empty:
        return nothing(ax)
    row = table.iloc[0]
    observed, expected = row["observed"], row["expected"]
    low, high = max(expected + row["ci_low"], 0), min(expected + row["ci_high"], 1)
    ax.barh([0, 2], [observed, expected], height=0.62, color=[BLUE, "#A5A5A5"])
    bars = [(0, observed, f"After a turn with {called}"), (2, expected, "After a comparable turn without")]
    for place, share, label in bars:
        ax.text(0, place - 0.42, "", va="bottom", size=SMALL).update(literal(label, 44))
        ax.annotate(percent(share), (share, place), (4, 0), textcoords="offset points", va="center", size="large")
    ax.plot([expected, expected], [0.31, 0.8], color=GREY, linewidth=0.8, linestyle=":")
    whiskers(ax, [0.68], [low], [high], INK)
    dots(ax, [observed], [0.68], color=INK)
    label_point(ax, f"{points(row['estimate'])} points", max(high, expected), 0.68)
    ax.set(xlim=(0, 1.4 * max(observed, expected, high, 0.01)), ylim=(2.5, -0.95), yticks=[])
    as_percent(ax.xaxis)
    ax.set_xticks([tick for tick in ax.get_xticks() if 0 <= tick <= min(1, ax.get_xlim()[1])])
    ax.spines["left"].set_visible(False)
    ax.set_xlabel("Answers that have it too")
    return ax


def plot_accommodation(
    table: TableOrFile, language: str | None = None, baseline: str = "matched", ax: Axes | None = None
) -> Axes:
    """Accommodation against n, a line with its 95% band for each τ: Figure 3 of Bawa et al.

    An estimate without an interval is left out.

    Args:
        table: ``study.accommodation``, or the ``summary`` of ``measure_accommodation``.
        language: Which of the table's languages, if it has several.
        baseline: ``matched``, ``local``, or ``analytic`` for the paper's Acm*.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import measure_accommodation
        >>> from dialogcs.simulate import simulate_turns
        >>> result = measure_accommodation(simulate_turns(conversations=8, turns=100, effect=1))
        >>> ax = plot_accommodation(result.summary)
    """
    if baseline not in BASELINES:
        raise AnalysisError(f"the baseline is one of {', '.join(BASELINES)}, not {baseline!r}.")
    table, ax = _summary(table, language), axes(ax)
    table = table[(table["measure"] == "acm") & (table["baseline"] == baseline)]
    if table["estimate"].isna().all():
        return nothing(ax)
    lines, labels = [], []
    for number, (tau, rows) in enumerate(table.groupby("tau") if "tau" in table else [(None, table)]):
        n, estimate, low, high = rows[["n", "estimate", "ci_low", "ci_high"]].to_numpy(float).T
        if np.isnan(estimate).all():
            continue
        low, high = low.clip(-1, 1), high.clip(-1, 1)
        look = series(number)
        lines += ax.plot(n, estimate, markersize=3.5, linewidth=1.4, **look)
        if len(rows) > 1:
            ax.fill_between(n, low, high, color=look["color"], alpha=0.13, linewidth=0)
        else:
            whiskers(ax, n, low, high, look["color"], vertical=True)
        labels.append(f"τ = {tau or 0:g}")
    reference(ax, vertical=False)
    ax.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    as_points(ax.yaxis)
    ax.set_xlabel("Answered within n of the responder’s turns")
    ax.set_ylabel(above(baseline))
    if "tau" in table:
        legend(ax, lines, labels)
    return ax


def plot_mrr(table: TableOrFile, language: str | None = None, ax: Axes | None = None) -> Axes:
    """The mean reciprocal rank after triggers, beside what each baseline expects.

    The bar is the 95% interval of their difference, laid on the observed value: it misses the expected value
    exactly when the difference is significant.

    Args:
        table: As for ``plot_accommodation``.
        language: Which of the table's languages, if it has several.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import measure_accommodation
        >>> from dialogcs.simulate import simulate_turns
        >>> result = measure_accommodation(simulate_turns(conversations=8, turns=100, effect=1))
        >>> ax = plot_mrr(result.summary)
    """
    table = _summary(table, language)
    table = table[table["measure"] == "mrr"].dropna(subset="estimate")
    ax = axes(ax, rows_height(len(table)))
    if table.empty:
        return nothing(ax)
    labels = table["baseline"].astype(str)
    if "tau" in table:
        labels = labels + table["tau"].map(", τ = {:g}".format)
        for edge in np.flatnonzero(np.diff(table["tau"])):
            ax.axhline(edge + 0.5, color=LIGHT, linewidth=0.8)
    rows, expected = np.arange(len(table)), table["expected"]
    whiskers(ax, rows, (expected + table["ci_low"]).clip(0, 1), (expected + table["ci_high"]).clip(0, 1), BLUE)
    dots(ax, expected.clip(0, 1), rows, False, color=GREY, marker="D")
    dots(ax, table["observed"], rows, color=BLUE)
    label_rows(ax, labels)
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.set_xlabel("Mean reciprocal rank (1 = always at once)")
    legend(ax, [key(color=BLUE), key(False, color=GREY, marker="D")], ["observed", "expected by the baseline"])
    return ax
