"""What every analysis returns."""

from abc import ABC, abstractmethod
from html import escape
from textwrap import fill
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from dialogcs.errors import AnalysisError
from dialogcs.wording import table_as_text, with_reasons_below

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_PRINTED_ROWS = 30


class Result(ABC):
    """A main table, what it shows in words, every table by the name of its file, and perhaps a figure.

    An undefined figure is NaN, and the column ``reason`` says why.

    Attributes:
        shown: The columns of ``summary`` that are printed; by default, all.
        figure: The function of ``dialogcs.report.plots`` that draws ``plotted``, if there is one.
    """

    shown: ClassVar[tuple[str, ...]] = ()
    figure: ClassVar[str | None] = None

    @property
    @abstractmethod
    def summary(self) -> pd.DataFrame:
        """The main table."""

    @property
    @abstractmethod
    def reading(self) -> str:
        """What was found, in plain words that can be quoted."""

    @abstractmethod
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table, by the name of its file."""

    @property
    def plotted(self) -> pd.DataFrame:
        """The table that ``plot`` draws."""
        return self.summary

    def plot(self, **options: Any) -> "Axes":
        """Draw the main figure, on ``ax=`` or on a new figure, and return its axes."""
        from dialogcs.report import plots

        if self.figure is None:
            raise AnalysisError(f"a {type(self).__name__} has no figure. Its main table is .summary.")
        return getattr(plots, self.figure)(self.plotted, **options)

    def _printed(self) -> tuple[pd.DataFrame, str]:
        """The first rows of the summary, and a line on where the rest is."""
        table = self.summary.reset_index(drop=not any(self.summary.index.names))
        table = table.filter(self.shown) if self.shown else table
        cut = f"The first {_PRINTED_ROWS} of {len(table):,} rows. " if len(table) > _PRINTED_ROWS else ""
        return table.head(_PRINTED_ROWS), f"{cut}All of this table is in .summary, and the others in .tables()."

    def __repr__(self) -> str:
        table, rest = self._printed()
        words = [fill(paragraph, 100) for paragraph in self.reading.split("\n\n")]
        return "\n\n".join([*words, with_reasons_below(table) if "reason" in table else table_as_text(table), rest])

    def _repr_html_(self) -> str:
        table, rest = self._printed()
        words = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in self.reading.split("\n\n"))
        cells = table.dropna(axis=1, how="all").to_html(index=False, na_rep="", float_format="{:.3g}".format)
        return f"{words}{cells}<p>{rest}</p>"
