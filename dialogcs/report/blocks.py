"""What a page is made of. The template has a macro for each kind of block, and escapes all their text."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import pandas as pd
from markupsafe import Markup

from dialogcs.accommodation.verdict import Finding
from dialogcs.social.findings import Claim
from dialogcs.wording import UNDEFINED, number, printable

ROWS = 25
Columns = dict[str, Any]

_FINDINGS = {
    Finding.ACCOMMODATION: "answers follow the turn before them, beyond slow drift",
    Finding.PRIMING: "mixing follows the partner’s, beyond slow drift",
    Finding.REPETITION: "there is a link, but repeating the partner’s words could explain it",
    Finding.ASSOCIATION: "there is a link, but a slow drift or a shared topic could explain it",
    Finding.DIVERGENCE: "answers go against the turn before them",
    Finding.NO_EVIDENCE: "no effect is shown, though there may be one",
    Finding.CANNOT_TELL: "the test does not suit these conversations, for the reason given in the text",
    Claim.SOME_DIFFER: "the groups are not all alike, but this one is not shown to differ from the reference",
}


class Text(NamedTuple):
    """A paragraph. Its ``style`` may be ``caution``, ``aside``, ``whom``, ``methods``, ``heading`` or ``reference``."""

    text: str
    style: str = ""


class Link(NamedTuple):
    """A line that leads to the explorer. It is left out if it has no ``address``."""

    text: str
    address: str


class Figure(NamedTuple):
    """Figures that follow each other stand side by side, where the screen has room."""

    svg: Markup
    number: int
    title: str
    caption: str
    name: str


class Answer(NamedTuple):
    """A finding in words, with its picture if it has one. A ``warning`` stands beside the headline."""

    finding: str
    headline: str
    paragraphs: list[str]
    figure: Figure | None = None
    warning: str = ""


class Column(NamedTuple):
    title: str
    cells: list[str]
    numeric: bool
    links: Sequence[str] = ()


class Table(NamedTuple):
    """A numbered table. One of ``prose`` has sentences for cells, which a phone sets one under another."""

    caption: str
    columns: list[Column]
    note: str = ""
    prose: bool = False

    @classmethod
    def of(
        cls,
        caption: str,
        table: pd.DataFrame,
        columns: Columns,
        *,
        note: str = "",
        tests: str = "",
        most: int = ROWS,
    ) -> "Table":
        """Each title goes with the name of a column of text, a column of numbers and its format, or a function
        of a row. A column that is absent or empty is left out, and any ``reason`` becomes a footnote.

        The note also says what each p ``tests``, and what the findings in the table mean.
        """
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
        notes = [f"The first {number(most)} of {number(len(table))} rows."] if len(table) > most else []
        if "reason" in shown and shown["reason"].notna().any():
            codes, reasons = pd.factorize(shown["reason"])
            made.append(Column("Note", [str(code + 1) if code >= 0 else "" for code in codes], True))
            notes += [f"Note {at}: {_text(one).rstrip('.')}." for at, one in enumerate(reasons, 1)]
        titled = {column.title: column.cells for column in made}
        notes += [note, f"Each p tests {tests}." if titled.keys() & {"p", "Corrected p"} and tests else ""]
        notes += ["It is corrected for the number of tests; intervals are not."] if "Corrected p" in titled else []
        found = titled.get("Finding", ())
        notes += [f"“{one.capitalize()}”: {meaning}." for one, meaning in _FINDINGS.items() if one in found]
        return cls(caption, made, " ".join(filter(None, notes)))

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


Block = Text | Link | Answer | Figure | Table | Folded
