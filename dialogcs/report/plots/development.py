"""Each child's trajectory, beside the input that they hear."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from corpora_adapters.interface import language_name
from dialogcs.development.trends import with_reliable_mlu
from dialogcs.errors import AnalysisError
from dialogcs.report.plots.style import SIZE, SMALL, as_percent, axes, legend, nothing, series
from dialogcs.report.plots.tables import TableOrFile, wanted
from dialogcs.wording import shortened

MOST_PEOPLE = 10
_MEASURES = {"share": "Share of words", "mixed_share": "Mixed utterances", "mlu": "MLU", "diversity": "Diversity"}


def plot_development(table: TableOrFile, measure: str = "share", ax: Axes | None = None) -> Axes:
    """A panel for each of the first ten people who are tracked. Recordings at one age are averaged.

    Args:
        table: ``measure_development(...).summary``, or ``development.csv``.
        measure: ``share`` or ``mixed_share``, which are drawn beside the input's; or ``mlu`` or ``diversity``.
        ax: Where to draw. By default, in a new figure.

    Returns:
        The axes that hold the panels.

    Example:
        >>> from corpora_adapters import read
        >>> from dialogcs import measure_development
        >>> ax = plot_development(measure_development(read("examples/mia.csv")).summary)
    """
    if measure not in _MEASURES:
        raise AnalysisError(f"`measure=` is one of {', '.join(_MEASURES)}, not {measure!r}.")
    rows = with_reliable_mlu(wanted(table, "development")).dropna(subset=measure)
    people, languages = rows["person"].unique()[:MOST_PEOPLE], sorted(rows["language"].unique())
    ax = axes(ax, max(SIZE[1], 1 + 0.85 * len(people)))
    if rows.empty:
        return nothing(ax)
    lines = {language_name(code): (code, measure) for code in languages}
    if measure.endswith("share"):
        of = f": {language_name(languages[0])}" if measure == "share" else ""
        lines = {f"Own{of}": (languages[0], measure), f"Input{of}": (languages[0], f"input_{measure}")}
    looks: list[dict[str, Any]] = [
        series(place) | {"markersize": 2.5, "linewidth": 1, "zorder": 9 - place} for place in range(len(lines))
    ]

    first = None
    for place, person in enumerate(people):
        panel = ax.inset_axes((0, 1 - (place + 1) / len(people), 1, 0.74 / len(people)), sharex=first, sharey=first)
        panel.spines[["top", "right"]].set_visible(False)
        first = first or panel
        for (language, column), look in zip(lines.values(), looks, strict=True):
            own = rows[(rows["person"] == person) & (rows["language"] == language)]
            panel.plot(own.groupby("years")[column].mean().dropna(), **look)
        panel.set_title(shortened(person, 40), loc="left", size=SMALL, pad=2, parse_math=False)
        panel.tick_params(labelbottom=place == len(people) - 1)
        if measure != "mlu":
            as_percent(panel.yaxis)
        panel.locator_params(axis="y", nbins=2)
    panel.set_xlabel("Age in years" if rows["years"].equals(rows["age"]) else "Age, or years since the first recording")
    ax.set(frame_on=False, xticks=[], yticks=[])
    ax.set_ylabel(_MEASURES[measure], labelpad=36)
    legend(ax, [Line2D([], [], **look) for look in looks], list(lines))
    return ax
