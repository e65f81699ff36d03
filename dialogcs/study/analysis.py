"""What every analysis of a study is: its declared tables, and the independent tasks that make them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from corpora_adapters import Transcripts
from dialogcs.accommodation import AccommodationResult, measure_accommodation
from dialogcs.mixing.borrowing import WordLists
from dialogcs.schema import Schema
from dialogcs.study.settings import Settings
from dialogcs.study.subjects import Subject

if TYPE_CHECKING:
    from dialogcs.study.study import Study


Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Data:
    """What a task works on.

    Attributes:
        turns: The table of ``make_turns``, with ``marked`` if the study is about a feature that is no language.
        speakers, conversations: Their tables of attributes.
        subjects: All those of the study; or, for a task that runs for each subject, just its own.
        word_lists: The user's own word lists, by language.
        labels: Those of ``settings.compare`` that label utterances. The others are the ``groups``.
        words: See ``transcripts``.
        kept: For a task that has a ``keep``, what that made of each part, in the corpus's order.
    """

    turns: pd.DataFrame
    speakers: pd.DataFrame
    conversations: pd.DataFrame
    settings: Settings
    subjects: Sequence[Subject]
    word_lists: WordLists = None
    labels: Sequence[str] = ()
    words: Transcripts | None = None
    kept: Sequence[Any] = ()

    @property
    def groups(self) -> tuple[list[str], Sequence[str]]:
        """The attributes by which groups of speakers are compared, and those that are then held fixed."""
        compared = [name for name in self.settings.compare if name not in self.labels]
        return compared, self.settings.control if compared else ()

    @property
    def subject(self) -> Subject:
        """The subject of a task that runs for each subject."""
        [subject] = self.subjects
        return subject

    @property
    def transcripts(self) -> Transcripts:
        """The utterances and words of the turns' conversations."""
        if self.words is None:
            raise AttributeError("a task has the transcripts only if it is declared with needs_words=True")
        return self.words

    @property
    def direction(self) -> dict[str, Any]:
        """The arguments ``responder``, ``prompter`` and ``seed``, which most measures take."""
        return {"responder": self.settings.responder, "prompter": self.settings.prompter, "seed": self.settings.seed}

    @property
    def attributes(self) -> dict[str, Any]:
        """The arguments ``speakers`` and ``conversations``, which the measures of turns take."""
        return {"speakers": self.speakers, "conversations": self.conversations}

    def marked_turns(self, tau: float | None = None) -> pd.DataFrame:
        """The turns that are analysed for the subject, with ``marked``. By default τ is the lowest."""
        return self.subject.marked_turns(self.turns, self.settings, self.settings.taus[0] if tau is None else tau)

    def accommodation(self, turns: pd.DataFrame | None = None, **options: Any) -> AccommodationResult:
        """``measure_accommodation`` with the study's settings, by default of ``marked_turns()``."""
        turns = self.marked_turns() if turns is None else turns
        own = {"max_n": self.settings.max_n, "within": self.settings.within, **self.direction, **self.attributes}
        return measure_accommodation(turns, **own | options)


@dataclass
class Results:
    """What a task or a whole analysis found. One that has nothing to work on gives ``Results()``.

    Attributes:
        tables: Its tables, by the names of their CSV files. Those that several tasks give are stacked.
        quoted: Long tables that point into the text. They are saved as Parquet, and never anonymously.
        printed: The small tables that the command prints, by their titles.
        notes: A sentence on each thing that could not be done, for the command to print.
        extras: Whatever else its last step or its section of the report needs, under any keys.
        omissions: What the runner left out because of the corpus's size, in sentences.
        sampled: The tables that, for the same reason, rest on a sample.
    """

    tables: Tables = field(default_factory=dict)
    quoted: Tables = field(default_factory=dict)
    printed: Tables = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    extras: dict[Any, Any] = field(default_factory=dict)
    omissions: list[str] = field(default_factory=list)
    sampled: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Task:
    """A piece of work that needs no other's results, and so can be done in any process.

    Attributes:
        run: Makes its results.
        per_subject: Run it for each subject. Its tables then get a first column that names the subject.
        needs_words: It reads ``data.transcripts``, or every word of the turns' text. Of a very large corpus it is
            then given a random sample of the conversations.
        keep: For counts that must cover every word: a function of the ``Transcripts`` of some whole conversations and
            the ``Settings``. ``run`` finds what it returned for each part of the corpus in ``data.kept``.
        lighter: Settings that make its tables shorter, such as ``{"max_n": 1}``. A very large corpus is given them.
    """

    run: Callable[[Data], Results]
    per_subject: bool = False
    needs_words: bool = False
    keep: Callable[[Transcripts, Settings], Any] | None = None
    lighter: Mapping[str, Any] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Analysis:
    """One analysis. ``dialogcs.study.analyses.ANALYSES`` lists them all.

    Attributes:
        name: Its key in ``study.results`` and ``only=``, and the name of its section of the report, if it has one.
        schemas: Every table that it can write, without the column that names the subject.
        tasks: What makes them.
        finish: A cheap last step, which changes the gathered results in place. It may look at ``study.verdict``.
        settings: The fields of ``Settings`` that are for it and few others. ``only=`` may not leave them unused.
    """

    name: str
    schemas: Sequence[Schema]
    tasks: Sequence[Task]
    finish: Callable[[Results, "Study"], None] | None = None
    settings: Sequence[str] = ()
