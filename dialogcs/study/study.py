"""A study's results, each computed when it is first asked for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from html import escape
from itertools import takewhile
from pathlib import Path
from typing import Any

import pandas as pd

from corpora_adapters import Transcripts
from dialogcs.accommodation import AccommodationResult
from dialogcs.accommodation.verdict import limited_by
from dialogcs.accommodation.words import in_words
from dialogcs.choice.labels import labels_among
from dialogcs.errors import AnalysisError
from dialogcs.mixing.borrowing import WordLists
from dialogcs.parts import Runner
from dialogcs.social import SocialResult, compare_speakers
from dialogcs.study import overview
from dialogcs.study.analyses import accommodation, choice, chosen_analyses, verdict
from dialogcs.study.analysis import Analysis, Data, Results, Tables
from dialogcs.study.sensitivity import sensitivity_analysis
from dialogcs.study.settings import Settings
from dialogcs.study.subjects import Subject, subjects_of
from dialogcs.study.summary import CorpusSummary
from dialogcs.study.tasks import run_tasks
from dialogcs.turns.attributes import Attributes
from dialogcs.wording import shortened


class Study:
    """The analyses of one corpus under one set of settings. ``run_study`` makes one.

    Attributes:
        analyses: Those that the settings ask for.
        subjects: What is analysed: ``overall`` and some languages, or one other feature.
        key: The column that names the subject in each table: ``language`` or ``feature``.
        turns: The corpus's turns.
        transcripts: Its transcripts; ``None`` for a corpus too large to keep all its words.
        data: What its tasks work on.
        inputs: Each file's ``path``, ``format``, ``bytes`` and ``sha256``.
        files: Every file on disk that was read for it. ``save_study`` replaces none of them.
    """

    def __init__(
        self,
        corpus: CorpusSummary,
        settings: Settings,
        inputs: Sequence[dict[str, Any]] = (),
        runner: Runner | None = None,
        word_lists: WordLists = None,
    ) -> None:
        if corpus.turns.empty:
            reasons = "; ".join(corpus.excluded["reason"].unique()) or "there are no utterances"
            raise AnalysisError(
                f"no conversation is left to analyse ({reasons}). `dialogcs inspect` shows what was read; "
                "`dialogcs mixing` needs no dialogue."
            )
        self.corpus, self.settings, self.inputs, self.runner = corpus, settings, list(inputs), runner or Runner()
        self.turns, described = corpus.turns, corpus.transcripts
        self.files: list[Path] = []
        self.transcripts: Transcripts | None = described if corpus.whole else None
        self.analyses = chosen_analyses(settings)
        self.subjects = subjects_of(self.turns, settings)
        self.key = self.subjects[0].key
        tables, labels = (described.speakers, described.conversations), labels_among(settings.compare, described)
        self.data = Data(self.turns, *tables, settings, self.subjects, word_lists, labels)
        self._found: dict[str, Results] = {}
        if labels and choice.ANALYSIS not in self.analyses:
            raise AnalysisError(
                f"{labels[0]!r} labels utterances, and is compared by choice, which `only=` leaves out."
            )
        for name in settings.keep_labels:
            if not Attributes(self.turns, described.speakers, described.conversations).locate(name):
                raise AnalysisError(f"`keep_labels=` names {name!r}, which is no attribute in this corpus.")

    def results_of(self, *analyses: Analysis) -> list[Results]:
        """What these analyses find. The tasks of those that have not been made yet are given to the runner together."""
        wanted = {analysis.name: analysis for analysis in (verdict.ANALYSIS, *analyses)}
        if missing := [analysis for name, analysis in wanted.items() if name not in self._found]:
            for analysis, found in zip(missing, run_tasks(self, missing), strict=True):
                if analysis.finish:
                    analysis.finish(found, self)
                self._found[analysis.name] = found
        return [self._found[analysis.name] for analysis in analyses]

    @property
    def results(self) -> dict[str, Results]:
        """What each analysis found, by its name."""
        return {one.name: found for one, found in zip(self.analyses, self.results_of(*self.analyses), strict=True)}

    @property
    def tables(self) -> Tables:
        """Every table that quotes no turn, by the name of its file."""
        return {name: table for found in self.results.values() for name, table in found.tables.items()}

    @property
    def quoted(self) -> Tables:
        """The long tables that point into the text, such as ``episodes`` and ``switches``."""
        return {name: table for found in self.results.values() for name, table in found.quoted.items()}

    @property
    def verdict(self) -> pd.DataFrame:
        """For each subject, the finding, the one test that it rests on, and what became of the rival explanations."""
        return self.results_of(verdict.ANALYSIS)[0].tables["verdict"]

    @property
    def rivals(self) -> pd.DataFrame:
        """The rival explanations of each effect that was found, in words."""
        return self.results_of(verdict.ANALYSIS)[0].tables["rivals"]

    @property
    def reading(self) -> list[str]:
        """The verdict in plain words, a paragraph for each subject."""
        return in_words(self.verdict)

    @property
    def accommodation(self) -> pd.DataFrame:
        """The summary of ``measure_accommodation`` for each subject and τ."""
        return self.results_of(accommodation.ANALYSIS)[0].tables["accommodation"]

    @property
    def sensitivity(self) -> pd.DataFrame:
        """The verdict under other settings. It takes as long as a dozen verdicts, so ``tables`` leaves it out."""
        return self.results_of(sensitivity_analysis(self))[0].tables["sensitivity"]

    def limited(self, tables: Tables, *names: str) -> Tables:
        """The tables, with the findings of those named claiming no more than the verdict on their subject."""
        verdict = self.verdict.set_index(self.key)["finding"]
        return tables | {
            name: table.assign(finding=limited_by(table["finding"], table[self.key].map(verdict)))
            for name, table in tables.items()
            if name in names
        }

    @property
    def name(self) -> str:
        """The name of the one file that was read, or of the folder that holds them all; otherwise empty."""
        paths = [Path(file["path"]).parts for file in self.inputs]
        shared = list(takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False)))
        return shortened(Path(shared[-1][0]).name.strip("."), 60) if shared else ""

    def subject(self, subject: Subject | str) -> Subject:
        """The subject with this id, such as ``"spa"``."""
        for known in self.subjects:
            if subject in (known, known.id):
                return known
        raise AnalysisError(f"the study is about {', '.join(one.id for one in self.subjects)}, not {subject!r}.")

    def marked_turns(self, subject: Subject | str, tau: float | None = None) -> pd.DataFrame:
        """The turns that are analysed for a subject, with ``marked``. By default τ is the lowest."""
        return replace(self.data, subjects=[self.subject(subject)]).marked_turns(tau)

    def result(self, subject: Subject | str) -> AccommodationResult:
        """The accommodation to a subject at the lowest τ, with its ``speakers`` and ``dyads``."""
        return self.data.accommodation(self.marked_turns(subject))

    def social(self, subject: Subject | str) -> SocialResult:
        """Who accommodates to whom."""
        return compare_speakers(self.result(subject), **self.data.attributes)

    @cached_property
    def fingerprints(self) -> dict[Subject, bytes]:
        """Each subject's ``fingerprint``."""
        return {subject: subject.fingerprint(self.turns, self.settings) for subject in self.subjects}

    def twin(self, subject: Subject) -> Subject:
        """The first subject with the same turns: ``overall`` is Spanish, if that is the second language throughout."""
        return next(one for one in self.subjects if self.fingerprints[one] == self.fingerprints[subject])

    @property
    def detailed_subjects(self) -> list[Subject]:
        """The subjects that have episodes and a network: those with any triggers, if speakers are analysed."""
        return list(self.results["speakers"].extras) if "speakers" in self.results else []

    @cached_property
    def conversations(self) -> pd.DataFrame:
        """Each conversation that has turns: its speakers, turns, language shares, and what is marked in it."""
        return overview.study_conversations(self.data)

    @cached_property
    def excluded(self) -> pd.DataFrame:
        """The conversations and speakers that were left out, and why."""
        return overview.exclusions(self.corpus.excluded, self.conversations)

    @cached_property
    def counts(self) -> dict[str, int]:
        """How much was read, and how much of it is in turns."""
        return overview.counts(self.corpus)

    @property
    def omissions(self) -> list[str]:
        """What this study leaves out because of the corpus's size."""
        said = [omission for found in self.results.values() for omission in found.omissions]
        sampled = [name for found in self.results.values() for name in found.sampled]
        if not self.corpus.whole and any(task.needs_words for one in self.analyses for task in one.tasks):
            said.append(
                f"The corpus is too large to keep every word. A random {len(self.corpus.sample):,} of its "
                f"{len(self.data.conversations):,} conversations were taken for: {', '.join(sampled) or 'no table'}."
            )
        return said

    def __repr__(self) -> str:
        return "\n\n".join(self.reading)

    def _repr_html_(self) -> str:
        table = self.verdict.loc[:, :"conversations"].to_html(index=False, na_rep="", float_format="{:.3g}".format)
        return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in self.reading) + str(table)
