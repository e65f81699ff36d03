"""How soon a trigger is answered in kind, and how long its pull lasts."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from dialogcs.report.colours import BLUE, GREY, ORANGE
from dialogcs.report.plots.intervals import dots, key, ratio_limits, ratio_rows, reference, whiskers
from dialogcs.report.plots.style import as_percent, as_ratio, axes, legend, nothing, one_subject, series
from dialogcs.report.plots.tables import TableOrFile, wanted
from dialogcs.wording import term

_CURVES = {
    "trigger": ("after a trigger", BLUE, "-"),
    "matched": ("after a comparable turn", ORANGE, "--"),
    "geometric": ("analytic baseline", GREY, ":"),
}
_HORIZONS = {"turns": 20, "seconds": 120}
_STEPS = 240
# An interval that holds 1 and whose ends are more times apart than this says nothing, and would crowd the others.
VAGUE = 1000


def plot_latency(
    table: TableOrFile,
    language: str | None = None,
    unit: str = "turns",
    ax: Axes | None = None,
    *,
    horizon: float | None = None,
) -> Axes:
    """The share of openings answered in kind by each time: one minus the Kaplan-Meier curve, with 95% bands.

    Args:
        table: ``latency_curves``.
        unit: ``turns``, or ``seconds`` where the corpus has times.
        horizon: Where the axis ends; by default at 20 turns or 120 seconds.
        language: Which of the table's languages, if it has several.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import fit_latency
        >>> from dialogcs.simulate import simulate_turns
        >>> result = fit_latency(simulate_turns(conversations=8, turns=100, effect=1))
        >>> ax = plot_latency(result.curves)
    """
    table, ax = one_subject(wanted(table, "latency_curves"), language), axes(ax)
    table = table[(table["unit"] == unit) & table["curve"].isin(list(_CURVES)) & table["survival"].notna()]
    if table.empty or not table["time"].max() > 0:
        return nothing(ax)
    last = table.loc[table["curve"] != "geometric", "time"].max() + (unit == "turns")
    horizon = horizon or np.fmin(_HORIZONS[unit], max(last, 1))
    lines, labels = [], []
    for curve, (label, colour, style) in _CURVES.items():
        rows = table.loc[table["curve"] == curve, ["time", "survival", "ci_low", "ci_high"]].to_numpy(float)
        if not len(rows):
            continue
        end = min(horizon, rows[-1, 0] + (unit == "turns"))
        time = rows[rows[:, 0] <= end, 0]
        time = np.append(time, end) if len(time) <= _STEPS else np.linspace(time[0], end, _STEPS + 1)
        answered, high, low = 1 - rows[np.searchsorted(rows[:, 0], time, side="right") - 1, 1:].T
        lines += ax.step(time, answered, where="post", color=colour, linestyle=style, linewidth=1.4)
        if not np.isnan(low).all():
            ax.fill_between(time, low, high, step="post", color=colour, alpha=0.15, linewidth=0)
        labels.append(label)
    ax.set(xlim=(0, horizon), ylabel="Answered in kind")
    ax.set_ylim(0, min(1.02, ax.get_ylim()[1]), auto=None)
    ax.set_xlabel("The responder’s full turns" if unit == "turns" else "Seconds")
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 3, 5, 10]))
    as_percent(ax.yaxis)
    legend(ax, lines, labels, columns=2)
    return ax


def legible_lags(table: pd.DataFrame) -> pd.DataFrame:
    """The same rows, with no figures where the interval is too vague to draw."""
    vague = (table["ci_high"] > VAGUE * table["ci_low"]) & (table["ci_low"] < 1) & (table["ci_high"] > 1)
    return table.assign(**{name: table[name].mask(vague) for name in ("odds_ratio", "ci_low", "ci_high")})


def plot_lags(table: TableOrFile, language: str | None = None, ax: Axes | None = None) -> Axes:
    """A trigger's odds ratio, with its 95% interval, at each later turn of the responder's.

    A ratio is left out if its interval holds 1 and is over a thousandfold wide.

    Args:
        table: ``latency_lags``.
        language: Which of the table's languages, if it has several.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import fit_latency
        >>> from dialogcs.simulate import simulate_turns
        >>> result = fit_latency(simulate_turns(conversations=8, turns=100, effect=1))
        >>> ax = plot_lags(result.lags)
    """
    table, ax = legible_lags(one_subject(wanted(table, "latency_lags"), language)), axes(ax)
    if table["odds_ratio"].isna().all():
        return nothing(ax)
    shared = ax.get_ylim() if ax.get_yscale() == "log" else ()
    limits = ratio_limits(table["odds_ratio"], table["ci_low"], table["ci_high"], shared)
    baselines = table.groupby("baseline", sort=False)
    ax.set(yscale="log", ylim=limits, xlim=(0.5, table["lag"].max() + 0.5))
    reference(ax, 1, vertical=False)
    for number, (_, rows) in enumerate(baselines):
        x = rows["lag"] + 0.26 * (number - (len(baselines) - 1) / 2)
        whiskers(ax, x, rows["ci_low"].clip(*limits), rows["ci_high"].clip(*limits), series(number)["color"], True)
        dots(ax, x, rows["odds_ratio"].clip(*limits), **series(number))
    as_ratio(ax.yaxis, *limits)
    ax.xaxis.set_major_locator(MaxNLocator(9, integer=True, min_n_ticks=1))
    ax.set(xlabel="The responder’s turn after the trigger", ylabel="Odds ratio")
    legend(ax, [key(**series(number)) for number in range(len(baselines))], [name for name, _ in baselines])
    return ax


def plot_hazard_ratios(table: TableOrFile, language: str | None = None, ax: Axes | None = None) -> Axes:
    """Each term's hazard ratio with its 95% interval.

    Args:
        table: ``latency_effects``, or ``fit_latency(...).effects``.
        language: Which of the table's languages, if it has several.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import fit_latency
        >>> from dialogcs.simulate import simulate_turns
        >>> result = fit_latency(simulate_turns(conversations=8, turns=100, effect=1))
        >>> ax = plot_hazard_ratios(result.effects)
    """
    table = wanted(table, "latency_effects")
    table = one_subject(table if "term" in table else table.rename_axis("term").reset_index(), language)
    ax = ratio_rows(table, "hazard_ratio", table["term"].map(term), ax)
    ax.set_xlabel("Hazard ratio (above 1 is sooner)")
    return ax
