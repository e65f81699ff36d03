"""Where switches fall."""

import numpy as np
from matplotlib.axes import Axes

from dialogcs.mixing.reading import site_in_words
from dialogcs.mixing.sites import ANY
from dialogcs.report.plots.intervals import interval_rows
from dialogcs.report.plots.style import as_percent
from dialogcs.report.plots.tables import TableOrFile, wanted
from dialogcs.wording import number


def plot_switch_sites(table: TableOrFile, ax: Axes | None = None, *, most: int = 14) -> Axes:
    """The rate of switching, with its denominator and interval, at the sites that have the ``most`` switches.

    Args:
        table: The table ``switch_sites`` of one corpus, or its CSV file.
        ax: Where to draw. By default, in a new figure.
        most: How many sites to show.

    Returns:
        The axes.

    Example:
        >>> from corpora_adapters import read
        >>> from dialogcs import measure_mixing
        >>> ax = plot_switch_sites(measure_mixing(read("examples/kitchen.csv")).tables()["switch_sites"])
    """
    table = wanted(table, "switch_sites")
    # A glosser leaves a word unclassified (X) because it is foreign, so such a site's rate is high by construction.
    rows = table.query("switches > 0 and pos_before != 'X' and pos != 'X'").nlargest(most, "switches")
    rows = rows.assign(overall=rows["pos"] == ANY).sort_values(["language_before", "overall", "rate"], ascending=False)
    labels = [f"{site_in_words(row)} ({number(row['boundaries'])})" for _, row in rows.iterrows()]
    ax = interval_rows(rows, "rate", labels, ax, bold=np.flatnonzero(rows["overall"]), most=48)
    ax.set(xlim=(0, None), xlabel="Boundaries switched")
    as_percent(ax.xaxis)
    return ax
