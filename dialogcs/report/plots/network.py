"""Who follows whom."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from dialogcs.report.colours import INK
from dialogcs.report.plots.intervals import LOOKS, by_finding, triggers_tested
from dialogcs.report.plots.lettering import literal
from dialogcs.report.plots.style import SMALL, axes, legend, nothing, one_subject
from dialogcs.report.plots.tables import TableOrFile, wanted

NETWORK_NODES = 24


def network_edges(table: pd.DataFrame, most: int | None = NETWORK_NODES) -> pd.DataFrame:
    """The directed pairs, in the order of ``by_finding``, as far as ``most`` speakers allow."""
    edges = table[(table["n"] == 1) & (table["baseline"] == "matched")] if "baseline" in table else table
    edges = by_finding(edges[edges["triggers"] > 0].assign(triggers=triggers_tested))
    if most is None:
        return edges
    people: set[object] = set()
    for pair in zip(edges["prompter"], edges["responder"], strict=True):
        if len(people.union(pair)) <= most:
            people.update(pair)
        if len(people) == most:
            break
    return edges[edges["prompter"].isin(people) & edges["responder"].isin(people)]


def network_size(edges: pd.DataFrame) -> int:
    return pd.concat([edges["prompter"], edges["responder"]]).nunique()


def plot_network(
    table: TableOrFile, language: str | None = None, ax: Axes | None = None, *, most: int = NETWORK_NODES
) -> Axes:
    """The speakers in a column, with an arrow from each prompter to the responder who may follow them.

    An arrow's colour and line show the pair's ``finding`` at n = 1. It is the wider, the more triggers it rests on.

    Args:
        table: ``dyads`` of ``measure_accommodation`` or of a study, or ``edges`` of ``compare_speakers``.
        most: How many speakers to show at most: those of pairs with an effect, then of those with the most triggers.
        language: Which of the table's languages, if it has several.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes.

    Example:
        >>> from dialogcs import measure_accommodation
        >>> from dialogcs.simulate import simulate_turns
        >>> result = measure_accommodation(simulate_turns(conversations=8, turns=100, effect=1))
        >>> ax = plot_network(result.dyads)
    """
    import networkx as nx

    edges = network_edges(one_subject(wanted(table, "dyads"), language), most)
    ax = axes(ax, 0.7 + 0.21 * max(network_size(edges), 6))
    if edges.empty:
        return nothing(ax)
    partners_together = nx.dfs_preorder_nodes(nx.from_pandas_edgelist(edges, "prompter", "responder"))
    row = {speaker: number for number, speaker in enumerate(partners_together)}
    start, end = (edges[role].map(row).to_numpy(int) for role in ("prompter", "responder"))
    widths = 0.7 + 1.5 * np.sqrt(edges["triggers"] / max(edges["triggers"].max(), 1)).to_numpy()
    reach = (np.abs(end - start) / max(np.abs(end - start).max(), 6)) ** 0.6
    gap = min(0.25 + 0.045 * max(len(str(speaker)) for speaker in row), 1.05)
    turn = np.linspace(0, np.pi, 25)
    for at in reversed(range(len(edges))):
        # Arrows down run on the right of the names, and arrows up on the left.
        side, (colour, _, style) = np.sign(end[at] - start[at]), LOOKS[edges["finding"].iloc[at]]
        x = side * (gap + (1.95 - gap) * reach[at] * np.sin(turn))
        y = start[at] + 0.14 * side + (end[at] - start[at] - 0.28 * side) * (1 - np.cos(turn)) / 2
        ax.add_line(Line2D(x, y, color=colour, linestyle=style, linewidth=widths[at]))
        head = ((side * (gap + 0.02), y[-1]), (side * (gap - 0.08), y[-1]))
        arrow = FancyArrowPatch(*head, arrowstyle="-|>", mutation_scale=9, color=colour, shrinkA=0, shrinkB=0)
        ax.add_artist(arrow)
    for speaker, number in row.items():
        ax.text(0, number, "", ha="center", va="center", size=SMALL, color=INK).update(literal(speaker, 18))
    ax.set(xlim=(-2, 2), ylim=(max(len(row) + 4, 2 * len(row)) / 2 - 0.4, min(len(row) - 4, 0) / 2 - 0.6))
    ax.set_axis_off()
    used = [finding for finding in LOOKS if finding in set(edges["finding"])]
    legend(ax, [Line2D([], [], color=LOOKS[one][0], linestyle=LOOKS[one][2]) for one in used], used, columns=2)
    return ax
