"""Figures as SVG and PDF. The same figure gives the same bytes."""

import io
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from markupsafe import Markup, escape
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from dialogcs.errors import AnalysisError, DialogcsWarning
from dialogcs.report.colours import GREY, INK
from dialogcs.report.plots.style import SIZE, FittedFigure

FORMATS = ("svg", "pdf")
_STYLE: dict[Any, Any] = {
    "font.size": 11,
    "font.sans-serif": ["DejaVu Sans", "Arial"],
    "axes.labelsize": "small",
    "axes.edgecolor": GREY,
    "xtick.labelsize": "small",
    "ytick.labelsize": "small",
    **dict.fromkeys(("xtick.color", "ytick.color"), GREY),
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), INK),
    # Text stays text: it can be searched and edited, and the reader's program shapes its script.
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
}
_NO_GLYPH = r"Glyph \d+ .*missing from|Matplotlib currently does not support"


class Gallery:
    """Draws figures, saves each as ``folder/NAME.svg`` or ``.pdf``, and gives it as markup for a page."""

    def __init__(self, folder: Path, format: str = "svg") -> None:
        if format not in FORMATS:
            raise AnalysisError(f"figures are saved as {' or '.join(FORMATS)}, not {format!r}.")
        self.folder, self.format = folder, format

    def add(self, name: str, draw: Callable[..., Axes], about: str = "") -> Markup:
        """``draw(ax=ax)`` makes the figure, and ``about`` describes it to those who cannot see it."""
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / f"{name}.{self.format}"
        with style.context(["default", _STYLE | {"svg.hashsalt": name}]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", _NO_GLYPH)
            figure = FittedFigure(SIZE)
            ax = draw(ax=figure.add_subplot())
            ConstrainedLayoutEngine().execute(figure)  # A figure that keeps its engine is drawn twice on each save.
            if ax.xaxis.label.get_window_extent().x1 > figure.bbox.x1:  # Long names have pushed the axes aside.
                ax.set_xlabel(ax.get_xlabel(), loc="right")
            text = io.StringIO()
            figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
            if self.format == "svg":
                path.write_bytes(text.getvalue().encode())
            else:
                _write_pdf(figure, path)
        return _inline(text.getvalue(), about)


def _write_pdf(figure: Figure, path: Path) -> None:
    """Write the file, with one warning if it lacks a letter."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", _NO_GLYPH)
        figure.savefig(path, metadata=dict.fromkeys(("Creator", "Producer", "CreationDate")))
    if any(re.match(_NO_GLYPH, str(warning.message)) for warning in caught):
        message = "no installed font has some letters of the figures, so the PDFs show boxes. Use SVG."
        warnings.warn(message, DialogcsWarning, stacklevel=1)


def _inline(svg: str, about: str) -> Markup:
    """Without the file's preamble, or the ids that would come again in the next figure."""
    box = re.findall(r'viewBox="([^"]+)"', svg)[0]
    body = svg[svg.index("</defs>") + len("</defs>") :]
    body = re.sub(r'<g id="[^"]*"', "<g", body)
    return Markup(
        f'<svg class="plot" viewBox="{box}" stroke-linejoin="round" role="img" aria-label="{escape(about)}">{body}'
    )
