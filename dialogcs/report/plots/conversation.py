"""One conversation, turn by turn."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from corpora_adapters.interface import language_code, language_name
from dialogcs.errors import AnalysisError
from dialogcs.report.colours import GREEN, PURPLE
from dialogcs.report.plots.intervals import reference
from dialogcs.report.plots.style import axes, legend
from dialogcs.report.plots.tables import TableOrFile, wanted
from dialogcs.turns.features import feature_values

BARS = 300


def plot_conversation(
    turns: TableOrFile, language: str | None = None, conversation: object = None, ax: Axes | None = None
) -> Axes:
    """A language's share of each turn, one speaker above the line and one below: Figure 1 of Bawa et al.

    Two bars in line are successive turns. Of more than two speakers, the two with the most turns are shown,
    and in a conversation of over 600 turns a bar covers several.

    Args:
        turns: As ``make_turns`` gives them.
        language: Without one, a bar shows that the column ``marked`` is true.
        conversation: Which, if the table has several.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import run_study
        >>> from dialogcs.simulate import simulate_transcripts
        >>> study = run_study(simulate_transcripts(conversations=8, turns=60, effect=1))
        >>> ax = plot_conversation(study.turns, "spa", "c1")
    """
    turns = wanted(turns, "turns")
    if conversation is not None:
        turns = turns[turns["conversation"] == conversation]
        if turns.empty:
            raise AnalysisError(f"the turns have no conversation {conversation!r}.")
    elif "conversation" in turns and turns["conversation"].nunique() > 1:
        raise AnalysisError(f"give conversation=, such as {turns['conversation'].iloc[0]!r}.")
    (first, second), edges, shares = _shares(turns, language)
    ax = axes(ax, height=1.9)
    bars = [ax.stairs(shares[0], edges, fill=True, color=GREEN), ax.stairs(-shares[1], edges, fill=True, color=PURPLE)]
    ax.set(xlim=(0, len(turns)), ylim=(-1.05, 1.05), xlabel="Turn")
    reference(ax, vertical=False)
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    ax.set_yticks([-1, 0, 1], ["100%", "0", "100%"])
    ax.set_ylabel(language_name(language_code(language)) if language else "The feature")
    legend(ax, bars, [f"↑ {first}", f"↓ {second}"], columns=2, most=20)
    return ax


def _shares(turns: pd.DataFrame, language: str | None) -> tuple[pd.Index, np.ndarray, np.ndarray]:
    """The two main speakers, the bounds of the bars in turns, and each speaker's share in each bar."""
    speaker, names = pd.factorize(turns["speaker"])
    if len(names) < 2:
        raise AnalysisError("the figure of a conversation needs two speakers.")
    if language is None:
        part, whole = feature_values(turns, "marked"), np.ones(len(turns))
    elif (column := f"words_{language_code(language)}") in turns:
        part, whole = turns[column].to_numpy(), turns["words"].to_numpy()
    else:
        raise AnalysisError(f"the turns have no column {column!r}: no word of theirs is in that language.")
    busiest = np.sort(np.argsort(-np.bincount(speaker), kind="stable")[:2])
    turns_per_bar = 2 * math.ceil(len(turns) / (2 * BARS))
    bar = np.arange(len(turns)) // turns_per_bar
    edges = np.append(np.arange(0, len(turns), turns_per_bar), len(turns))
    theirs = [speaker == one for one in busiest]
    shares = [np.bincount(bar, part * own) / np.maximum(np.bincount(bar, whole * own), 1) for own in theirs]
    return names[busiest], edges, np.array(shares)
