"""What the sections of a report draw on."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any
from urllib.parse import urlencode

import pandas as pd
from markupsafe import Markup
from matplotlib.axes import Axes

from dialogcs.accommodation.verdict import Finding
from dialogcs.report.blocks import Block, Figure, Folded
from dialogcs.report.figures import Gallery
from dialogcs.report.phrases import PHRASES
from dialogcs.report.plots.style import SIZE
from dialogcs.study import Study
from dialogcs.study.anonymous import Anonymiser
from dialogcs.study.subjects import Subject

__all__ = ["EXPLORER", "Report"]

EXPLORER = "explore.html"

Describe = Callable[["Report", Subject], Iterable[Block]]


class Report:
    """A report while it is written: the study's tables, anonymous if that is asked for, and the figures so far.

    Attributes:
        lead: The subject whose result is the answer.
        distinct: The subjects, less those that have the same turns as an earlier one.
        tested: Those of them whose data allow a finding. Nothing further is claimed of the others.
    """

    def __init__(self, study: Study, gallery: Gallery, anonymous: bool, record: Mapping[str, Any]) -> None:
        self.study, self.gallery, self.record = study, gallery, record
        self.subjects, self.phrases = study.subjects, PHRASES[study.key]
        self.about_language = study.key == "language"
        self.anonymiser = Anonymiser(study) if anonymous else None
        self._tables = study.tables | {"sensitivity": study.sensitivity}
        self.drawings: list[Callable[..., Markup]] = []
        self.lead = self.subjects[0]
        self.distinct = [subject for subject in self.subjects if study.twin(subject) == subject]
        untold = (Finding.TOO_FEW_DATA, Finding.CANNOT_TELL)
        self.tested = [subject for subject in self.distinct if self.verdict(subject)["finding"] not in untold]

    def verdict(self, subject: Subject) -> pd.Series:
        """The subject's row of the verdict."""
        return self.table("verdict").iloc[self.subjects.index(subject)]

    def table(self, name: str, subject: Subject | None = None) -> pd.DataFrame:
        """A table, or its rows about one subject. It is empty if the study has no such table."""
        table = self._tables.get(name, pd.DataFrame())
        if subject is not None and subject.key in table:
            table = table[table[subject.key] == subject.id]
        return self.shown(name, table)

    def shown(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        """Rows of the table ``name``, as the page may show them."""
        return self.anonymiser.table(name, table) if self.anonymiser and name in self._tables else table

    def explorer(self, **filters: object) -> str:
        """The address of a view in the explorer; empty if the report has none beside it."""
        if self.anonymiser or EXPLORER not in self.record.get("files", ()):
            return ""
        return f"{EXPLORER}#{urlencode(filters, errors='replace')}"

    def episodes(self, subject: Subject, **filters: object) -> str:
        """The address of the episodes that a subject's test rests on."""
        listed = subject in self.study.detailed_subjects
        return self.explorer(view="episodes", subject=subject.id, type="tested", **filters) if listed else ""

    def by_subject(self, summary: Describe, detail: Describe) -> Iterator[Block]:
        """The lead's summary with its detail folded, and then all about each other subject in a fold of its own."""
        for subject in self.tested:
            said, more = list(summary(self, subject)), list(detail(self, subject))
            if subject != self.lead:
                said, more = [], [*said, *more]
            yield from said
            if more:
                yield Folded("In detail" if subject == self.lead else subject.title, more)

    def figure(
        self,
        name: str,
        title: str,
        caption: str,
        plot: Callable[..., Axes],
        *arguments: Any,
        height: float = SIZE[1],
        **options: Any,
    ) -> Figure:
        """The next numbered figure: ``plot(*arguments, **options)``. It is drawn when the page is otherwise ready."""
        draw = partial(plot, *arguments, **options)
        self.drawings.append(partial(Gallery.add, name=name, draw=draw, height=height, about=title))
        return Figure(Markup(f"<!--figure {len(self.drawings)}-->"), len(self.drawings), title, caption, name)
