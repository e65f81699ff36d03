"""What a page is made of. The template has a macro for each kind of block, and escapes all their text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd
from markupsafe import Markup

from dialogcs.wording import UNDEFINED, number, printable

__all__ = ["Answer", "Block", "Figure", "Figures", "Folded", "Heading", "Link", "Section", "Table", "Text"]

ROWS = 25


class Text(NamedTuple):
    """A paragraph. Its ``style`` may be ``caution``, ``aside``, ``methods`` or ``reference``."""

    text: str
    style: str = ""


class Heading(NamedTuple):
    text: str


class Link(NamedTuple):
    """A line that leads to the explorer. It is left out if it has no ``address``."""

    text: str
    address: str


class Figure(NamedTuple):
    svg: Markup
    number: int
    title: str
    caption: str
    name: str


class Answer(NamedTuple):
    """A finding in words, with its picture if it has one."""

    finding: str
    headline: str
    paragraphs: list[str]
    figure: Figure | None = None


class Figures(NamedTuple):
    """Figures side by side, where the screen has room."""

    figures: Sequence[Figure]


class Column(NamedTuple):
    title: str
    cells: list[str]
    numeric: bool
    links: Sequence[str] = ()


class Table(NamedTuple):
    """A numbered table. One of ``prose`` has sentences for cells, which a phone sets one under another."""

    caption: str
    columns: list[Column]
    folded: bool = False
    note: str = ""
    prose: bool = False

    @classmethod
    def of(
        cls,
        caption: str,
        table: pd.DataFrame,
        columns: Mapping[str, Any],
        *,
        folded: bool = False,
        note: str = "",
        most: int = ROWS,
    ) -> "Table":
        """Each title goes with the name of a column of text, a column of numbers and its format, or a function
        of a row. A column that is absent or empty is left out, and any ``reason`` becomes a footnote."""
        shown, made = table[:most], []
        for title, source in columns.items():
            if callable(source):
                cells = [source(row) for _, row in shown.iterrows()]
                if set(cells) != {UNDEFINED}:
                    made.append(Column(title, cells, True))
                continue
            name, format = (source, _text) if isinstance(source, str) else source
            if name in shown and shown[name].notna().any():
                made.append(Column(title, list(map(format, shown[name])), not isinstance(source, str)))
        if "reason" in shown and shown["reason"].notna().any():
            codes, reasons = pd.factorize(shown["reason"])
            made.append(Column("Note", [str(code + 1) if code >= 0 else "" for code in codes], True))
            note = " ".join([*(f"Note {at}: {_text(one).rstrip('.')}." for at, one in enumerate(reasons, 1)), note])
        if len(table) > most:
            note = f"The first {most} of {number(len(table))} rows. {note}"
        return cls(caption, made, folded, note)

    def linked(self, addresses: Iterable[str]) -> "Table":
        """With a link from the first cell of each row."""
        first, *rest = self.columns
        return self._replace(columns=[first._replace(links=list(addresses)), *rest])


def _text(value: Any) -> str:
    return "" if pd.isna(value) else printable(value)


class Folded(NamedTuple):
    """Blocks that show when their title is clicked, and in print."""

    title: str
    blocks: Sequence["Block"]


Block = Text | Heading | Link | Answer | Figures | Table | Folded


class Section(NamedTuple):
    id: str
    title: str
    blocks: list[Block]
