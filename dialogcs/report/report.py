"""What the sections of a report draw on."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any
from urllib.parse import urlencode

import pandas as pd
from markupsafe import Markup
from matplotlib.axes import Axes

from dialogcs.accommodation.verdict import Finding
from dialogcs.report.blocks import Block, Figure, Folded, Text
from dialogcs.report.figures import Gallery
from dialogcs.study import Study
from dialogcs.study.anonymous import Anonymiser
from dialogcs.study.subjects import Subject
from dialogcs.study.tables import SCHEMAS
from dialogcs.wording import listing

EXPLORER = "explore.html"
UNTOLD = (Finding.TOO_FEW_DATA, Finding.CANNOT_TELL)
"""The findings that say nothing about an effect."""

Describe = Callable[["Report", Subject], Iterable[Block]]


def chosen_sides(verdict: pd.Series) -> str:
    """Whose answers a row of the verdict counts: "the responder has role=human". Empty if everyone's."""
    return listing(f"the {part} has {verdict[part]}" for part in ("responder", "prompter") if pd.notna(verdict[part]))


class Report:
    """A report while it is written: the study's tables, anonymous if that is asked for, and the figures so far.

    Attributes:
        lead: The subject whose result is the answer.
        distinct: The subjects, less those that have the same turns as an earlier one.
        tested: Those of them whose data allow a finding. Nothing further is claimed of the others.
    """

    def __init__(self, study: Study, gallery: Gallery, anonymous: bool, record: Mapping[str, Any]) -> None:
        self.study, self.gallery, self.record = study, gallery, record
        self.subjects, self.about_language = study.subjects, study.key == "language"
        self.anonymiser = Anonymiser(study) if anonymous else None
        self._tables = study.tables | {"sensitivity": study.sensitivity}
        self.drawings: list[Callable[..., Markup]] = []
        self.lead = self.subjects[0]
        self.distinct = [subject for subject in self.subjects if study.twin(subject) == subject]
        self.tested = [subject for subject in self.distinct if self.verdict(subject)["finding"] not in UNTOLD]

    def verdict(self, subject: Subject) -> pd.Series:
        """The subject's row of the verdict."""
        return self.table("verdict").iloc[self.subjects.index(subject)]

    def table(self, name: str, subject: Subject | None = None) -> pd.DataFrame:
        """A table, or its rows about one subject. It has no rows if the study has no such table."""
        if name not in self._tables:
            return pd.DataFrame(columns=[column.name for column in SCHEMAS[name].columns])
        table = self._tables[name]
        if subject is not None and subject.key in table:
            table = table[table[subject.key] == subject.id]
        return self.anonymiser.table(name, table) if self.anonymiser else table

    def levels(self, attribute: str, values: pd.Series) -> pd.Series:
        """Values of a speaker's attribute, as the page may show them."""
        rows = pd.DataFrame({"attribute": attribute, "level": values})
        return self.anonymiser.table("usage", rows)["level"] if self.anonymiser else values

    def whom(self, chosen: bool = True) -> Text:
        """Whose speech a section counts. ``chosen`` is whether it heeds the settings ``responder`` and ``prompter``."""
        if chosen and (sides := chosen_sides(self.verdict(self.lead))):
            return Text(f"Counted here: only answers where {sides}.", "whom")
        roles = self.levels("role", self.study.data.speakers.reindex(columns=["role"])["role"]).value_counts()
        which = f", whatever their role ({listing(roles.index[:5], 'or')})" if len(roles) > 1 else ""
        return Text(f"Counted here: all speakers together{which}.", "whom")

    def explorer(self, **filters: object) -> str:
        """The address of a view in the explorer; empty if the report has none beside it."""
        if self.anonymiser or EXPLORER not in self.record.get("files", ()):
            return ""
        return f"{EXPLORER}#{urlencode(filters, errors='replace')}"

    def episodes(self, subject: Subject, **filters: object) -> str:
        """The address of the episodes that a subject's test rests on."""
        listed = subject in self.study.detailed_subjects
        return self.explorer(view="episodes", subject=subject.id, type="tested", **filters) if listed else ""

    def by_subject(
        self, table: str, introduction: str, summary: Describe, detail: Describe | None = None
    ) -> Iterator[Block]:
        """A section on the tested subjects that have rows in a ``table``; nothing if none has.

        After the introduction comes the lead's summary, with its detail folded. Each other subject has a fold.
        """
        subjects = [subject for subject in self.tested if len(self.table(table, subject))]
        if subjects:
            yield Text(introduction)
            yield self.whom()
        for subject in subjects:
            said, more = list(summary(self, subject)), list(detail(self, subject) if detail else ())
            if subject != self.lead:
                yield Folded(subject.title, [*said, *more])
                continue
            yield from said
            if more:
                yield Folded("In detail", more)

    def figure(self, name: str, title: str, caption: str, plot: Callable[..., Axes], *data: Any, **how: Any) -> Figure:
        """The next numbered figure: ``plot(*data, **how)``. It is drawn when the page is otherwise ready."""
        draw = partial(plot, *data, **how)
        self.drawings.append(partial(Gallery.add, name=name, draw=draw, about=title))
        return Figure(Markup(f"<!--figure {len(self.drawings)}-->"), len(self.drawings), title, caption, name)
