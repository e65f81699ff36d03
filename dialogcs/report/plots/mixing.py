"""How the languages are mixed."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from corpora_adapters.interface import language_name
from dialogcs.mixing.switches import count_kinds
from dialogcs.report.colours import BLUE, GREY
from dialogcs.report.plots.intervals import dots, label_rows, rows_height
from dialogcs.report.plots.style import as_percent, axes, label_point, legend, nothing, series
from dialogcs.report.plots.tables import TableOrFile, wanted
from dialogcs.wording import number, percent

_AGREEMENTS = {
    "agreement": "all three agree",
    "words_verbs": "words, verbs",
    "words_function_words": "words, function words",
    "verbs_function_words": "verbs, function words",
}
_LANGUAGES = 4
MIXING_DOTS = 1000


def plot_mixing(table: TableOrFile, ax: Axes | None = None, *, most: int | None = MIXING_DOTS) -> Axes:
    """The I-index against the M-index, a dot for each row, or for the ``most`` longest.

    Args:
        table: As ``mixing_metrics`` gives it.
        ax: Where to draw. By default, in a new figure.
        most: How many to show at most.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import mixing_metrics
        >>> from dialogcs.simulate import simulate_transcripts
        >>> table = mixing_metrics(simulate_transcripts(conversations=3, turns=40), by="speaker")
        >>> ax = plot_mixing(table)
    """
    table, ax = wanted(table, "mixing_conversations").dropna(subset=["m_index", "i_index"]), axes(ax)
    if table.empty:
        return nothing(ax)
    table = table.sort_values("language_words", ascending=False, kind="stable")[:most]
    look = {"markersize": 5 if len(table) < 200 else 3, "alpha": 0.65, "markeredgewidth": 0, "clip_on": False}
    dots(ax, table["m_index"], table["i_index"], color=BLUE, **look)
    ax.set(xlim=(-0.02, 1.02), ylim=(0, 1.08 * table["i_index"].max() + 0.005))
    ax.set(xlabel="M-index: how evenly the languages are used", ylabel="I-index: switches per word")
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    return ax


def plot_spans(table: TableOrFile, ax: Axes | None = None) -> Axes:
    """The share of spans that are at least so long.

    It shows the four languages with the most words, of those that have at least 1% of them.

    Args:
        table: ``span_lengths``.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import measure_mixing
        >>> from dialogcs.simulate import simulate_transcripts
        >>> tables = measure_mixing(simulate_transcripts(conversations=3, turns=40)).tables()
        >>> ax = plot_spans(tables["span_lengths"])
    """
    table, ax = wanted(table, "span_lengths"), axes(ax)
    if table.empty:
        return nothing(ax)
    words = (table["length"] * table["spans"]).groupby(table["language"]).sum().nlargest(_LANGUAGES)
    shown, lines = words.index[words >= 0.01 * words.sum()], []
    for at, language in enumerate(shown):
        spans = table[table["language"] == language].groupby("length")["spans"].sum()
        longer = spans[::-1].cumsum()[::-1] / spans.sum()
        look = series(at)
        del look["marker"]
        lines += ax.step(np.r_[1, longer.index], np.r_[1, longer], where="pre", linewidth=1.4, **look)
    longest = max(table.loc[table["language"].isin(shown), "length"].max(), 5)
    ax.set(xscale="log", xlim=(1, longest), ylim=(0, 1.02))
    ticks = [1, 2, 5, 10, 20, 50] if longest < 100 else [1, 10, 100, 1000, 10_000, 1_000_000]
    ticks = [tick for tick in ticks if tick <= longest]
    ax.set_xticks(ticks, map(number, ticks))
    ax.xaxis.set_minor_locator(NullLocator())
    as_percent(ax.yaxis)
    ax.set(xlabel="Length in words", ylabel="Spans at least so long")
    legend(ax, lines, [language_name(code) for code in shown], columns=2, most=20)
    return ax


def _bars(ax: Axes | None, labels: Sequence[str], shares: Sequence[float], bold: Sequence[int] = ()) -> Axes:
    """A bar for each share, with its value. A row without one is a heading."""
    ax, values = axes(ax, rows_height(1.4 * len(labels))), np.asarray(shares, dtype=float)
    rows = np.flatnonzero(~np.isnan(values))
    if not len(rows):
        return nothing(ax)
    ax.barh(rows, values[rows], height=0.65, color=BLUE)
    for row in rows.tolist():
        label_point(ax, percent(values[row]), values[row], row, GREY)
    label_rows(ax, labels, bold)
    ax.set_xlim(0, 1.3 * max(values[rows].max(), 0.01))
    ax.set_xticks([])
    ax.spines["bottom"].set_visible(False)
    return ax


def plot_switch_types(table: TableOrFile, ax: Axes | None = None) -> Axes:
    """The share of switches between sentences and of each pattern within them.

    Args:
        table: ``switch_types``.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import measure_mixing
        >>> from dialogcs.simulate import simulate_transcripts
        >>> tables = measure_mixing(simulate_transcripts(conversations=3, turns=40)).tables()
        >>> ax = plot_switch_types(tables["switch_types"])
    """
    table = wanted(table, "switch_types")
    # The tables of version 0.1 have types, and no patterns.
    switches = count_kinds(table) if "pattern" in table else table.groupby("type")["switches"].sum()
    ax = _bars(ax, list(switches.index), switches / (switches.sum() or np.nan))
    ax.set_xlabel(f"Share of {number(switches.sum())} switches")
    return ax


def plot_matrix_language(table: TableOrFile, ax: Axes | None = None) -> Axes:
    """The matrix language of mixed sentences by word count, and how often the three methods agree.

    Without parts of speech there is no agreement to show.

    Args:
        table: The one row of ``matrix_agreement``.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import measure_mixing
        >>> from dialogcs.simulate import simulate_transcripts
        >>> tables = measure_mixing(simulate_transcripts(conversations=3, turns=40)).tables()
        >>> ax = plot_matrix_language(tables["matrix_language"])
    """
    table = wanted(table, "matrix_language")
    if table.empty:
        return nothing(axes(ax))
    row = table.iloc[0]
    leads = row.filter(regex="^matrix_(?!tie$)").astype(float).sort_values(ascending=False, kind="stable")
    bars = {"Most words are": np.nan}
    bars |= {language_name(name.removeprefix("matrix_")): share for name, share in leads[:_LANGUAGES].items()}
    if len(leads) > _LANGUAGES:
        bars["another language"] = leads[_LANGUAGES:].sum()
    bars["tied"] = row["matrix_tie"]
    bold = [0, len(bars)]
    if row["with_pos"]:
        bars |= {"Methods that agree": np.nan} | {label: row[name] for name, label in _AGREEMENTS.items()}
    ax = _bars(ax, list(bars), list(bars.values()), bold)
    ax.set_xlabel("Share of mixed sentences")
    return ax
