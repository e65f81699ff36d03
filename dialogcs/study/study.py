"""A study's results, each computed when it is first asked for."""

import hashlib
from collections import ChainMap, defaultdict
from collections.abc import Callable, MutableMapping, Sequence
from dataclasses import replace
from functools import cached_property
from html import escape
from itertools import takewhile
from pathlib import Path
from typing import Any

import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import Progress, quietly, stacked
from dialogcs.accommodation import AccommodationResult, measure_accommodation
from dialogcs.accommodation.verdict import judge
from dialogcs.accommodation.words import in_words, rivals_in_words
from dialogcs.errors import AnalysisError
from dialogcs.mixing import count_loans_as_host
from dialogcs.mixing.borrowing import WordLists
from dialogcs.parts import release_memory
from dialogcs.social import SocialResult
from dialogcs.study import overview
from dialogcs.study.analyses import ANALYSES
from dialogcs.study.analysis import Results, Tables
from dialogcs.study.sensitivity import sensitivity
from dialogcs.study.settings import Settings
from dialogcs.study.slimming import slimmed
from dialogcs.study.subjects import Language, Subject, subjects_of
from dialogcs.study.summary import CorpusSummary
from dialogcs.wording import shortened

__all__ = ["Study"]

DETAIL_LIMIT = 1_000_000
_DEFINING = "^(conversation|turn_number|words(_[a-z]{3})?|eligible|marked)$"


class Study:
    """Every analysis of one corpus under one set of settings. ``run_study`` makes one.

    Attributes:
        subjects: What is analysed: ``overall`` and some languages, or one other feature.
        key: The column that names the subject in each table: ``language`` or ``feature``.
        turns: The corpus's turns.
        transcripts: Its transcripts; ``None`` for a corpus too large to keep its text.
        inputs: Each file's ``path``, ``format``, ``bytes`` and ``sha256``.
        files: Every file on disk that was read for it. ``save_study`` replaces none of them.
        word_lists: The user's own word lists, by language.
    """

    def __init__(
        self,
        corpus: CorpusSummary,
        settings: Settings,
        inputs: Sequence[dict[str, Any]] = (),
        progress: Progress = quietly,
        subjects: Sequence[Subject] = (),
    ) -> None:
        if corpus.turns.empty and not subjects:
            reasons = "; ".join(corpus.excluded["reason"].unique()) or "there are no utterances"
            raise AnalysisError(
                f"no conversation is left to analyse ({reasons}). `dialogcs inspect` shows what was read; "
                "`dialogcs mixing` needs no dialogue."
            )
        self.corpus, self.settings, self.inputs, self.progress = corpus, settings, list(inputs), progress
        self.turns = corpus.turns
        self.files: list[Path] = []
        self.word_lists: WordLists = None
        self.transcripts: Transcripts | None = corpus.transcripts if corpus.has_text else None
        self.subjects = list(subjects or subjects_of(self.turns, settings))
        self.key = self.subjects[0].key
        self._fingerprints: dict[Subject, bytes] = {}
        self._measured: dict[bytes, AccommodationResult] = {}
        self._social: dict[bytes, SocialResult] = {}
        self._evidence: MutableMapping[bytes, pd.Series] = {}
        self._evidence_under_others: dict[bytes, pd.Series] = {}
        self._finding_only = False

    @property
    def name(self) -> str:
        """The name of the one file that was read, or of the folder that holds them all; otherwise empty."""
        paths = [Path(file["path"]).parts for file in self.inputs]
        shared = list(takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False)))
        return shortened(Path(shared[-1][0]).name.strip("."), 60) if shared else ""

    def under(self, **change: Any) -> "Study | None":
        """The study with one of the ``varied`` settings changed, for its findings on the subjects that it bears on.

        Its ``verdict`` may lack what cannot change a finding, such as the length of topics.
        It is ``None`` if the turns would have to be made again, and the text was not kept.
        """
        settings, corpus = replace(self.settings, **change), self.corpus
        if change == {"dyads_only": True}:
            corpus = self._slim.dyads()
        elif change.keys() & {"dyads_only", "vocalisations", "loans"}:
            if not corpus.has_text:
                return None
            corpus = CorpusSummary.of(count_loans_as_host(corpus.transcripts, change.get("loans", ())), settings)
        else:
            corpus = self._slim
        subjects = [subject for subject in self.subjects if change.keys() <= set(subject.varied)]
        other = Study(corpus, settings, self.inputs, subjects=subjects)
        other._finding_only = True
        # Many changes leave a subject's turns as they were.
        other._evidence = ChainMap(self._evidence_under_others, self._evidence)
        return other

    @cached_property
    def _slim(self) -> CorpusSummary:
        """The corpus with only those columns of its turns that a finding needs, which are quicker to select from."""
        return replace(self.corpus, turns=slimmed(self.turns, self.settings)) if self.corpus.has_text else self.corpus

    def subject(self, subject: Subject | str) -> Subject:
        """The subject with this id, such as ``"spa"``."""
        for known in self.subjects:
            if subject in (known, known.id):
                return known
        raise AnalysisError(f"the study is about {', '.join(one.id for one in self.subjects)}, not {subject!r}.")

    def marked_turns(self, subject: Subject | str, tau: float | None = None) -> pd.DataFrame:
        """The turns that are analysed for a subject, with ``marked``. By default τ is the lowest."""
        tau = self.settings.taus[0] if tau is None else tau
        return self.subject(subject).marked_turns(self.turns, self.settings, tau)

    def measure(self, turns: pd.DataFrame, **options: Any) -> AccommodationResult:
        """``measure_accommodation`` with this study's settings and attributes."""
        settings, described = self.settings, self.corpus.transcripts
        own = {name: getattr(settings, name) for name in ("max_n", "seed", "responder", "prompter")}
        return measure_accommodation(
            turns, speakers=described.speakers, conversations=described.conversations, **own | options
        )

    def result(self, subject: Subject | str) -> AccommodationResult:
        """The accommodation to a subject at the lowest τ, with its ``speakers`` and ``dyads``."""
        key = self._fingerprint(self.subject(subject))
        if self.brief:
            release_memory()
        result = self._measured.get(key) or self.measure(self.marked_turns(subject))
        if not self.brief:  # Those of a very large corpus would not fit in memory together.
            self._measured[key] = result
        return result

    def _fingerprint(self, subject: Subject) -> bytes:
        """What is the same for two subjects, or under two settings, exactly if they mark the same turns."""
        if subject not in self._fingerprints:
            turns = subject.marked_turns(self.turns.filter(regex=_DEFINING), self.settings, self.settings.taus[0])
            rows = pd.util.hash_pandas_object(turns.drop(columns="share", errors="ignore"), index=False).to_numpy()
            self._fingerprints[subject] = hashlib.sha256(rows.tobytes()).digest()
        return self._fingerprints[subject]

    def twin(self, subject: Subject) -> Subject:
        """The first subject with the same turns: ``overall`` is Spanish, if that is the second language throughout."""
        return next(one for one in self.subjects if self._fingerprint(one) == self._fingerprint(subject))

    def social(self, subject: Subject | str) -> SocialResult:
        """Who accommodates to whom."""
        key, described = self._fingerprint(self.subject(subject)), self.corpus.transcripts
        social = self._social.get(key) or SocialResult(
            self.result(subject), described.speakers, described.conversations
        )
        if not self.brief:
            self._social[key] = social
        return social

    @cached_property
    def accommodation(self) -> pd.DataFrame:
        """The summary of ``measure_accommodation`` for each subject and τ."""
        lowest, *higher = self.settings.taus
        tables, summaries = [], {}
        for subject in self.progress(self.subjects, "Accommodation", len(self.subjects)):
            if (twin := self.twin(subject)) == subject:
                summaries[twin] = {lowest: self.result(subject).summary}
                for tau in higher if "taus" in subject.varied else ():
                    summaries[twin][tau] = self.measure(self.marked_turns(subject, tau)).summary
            tables += [self._about(subject, summary, tau) for tau, summary in summaries[twin].items()]
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def verdict(self) -> pd.DataFrame:
        """For each subject, the finding, the one test that it rests on, and what became of the rival explanations."""
        rows = []
        for subject in self.progress(self.subjects, "Rival explanations", len(self.subjects)):
            key = self._fingerprint(subject)
            if key not in self._evidence:
                result = self.result(subject)
                evidence = result.core_evidence if self._finding_only else result.evidence
                self._evidence[key] = evidence.drop(["language", "feature"], errors="ignore")
            row = self._about(
                subject, pd.DataFrame([self._evidence[key].to_dict()], dtype=object), self.settings.taus[0]
            )
            rows += row.to_dict("records")
        return judge(pd.DataFrame(rows))

    def _about(self, subject: Subject, table: pd.DataFrame, tau: float) -> pd.DataFrame:
        """The table with its labels, and with the reason if the subject is in no conversation."""
        if not table["triggers"].any() and not subject.is_analysed(self.conversations, self.settings).any():
            table = table.assign(reason=subject.why_absent(self.conversations, self.settings))
        return subject.labelled(table, tau)

    @property
    def reading(self) -> list[str]:
        """The verdict in plain words, a paragraph for each subject."""
        return in_words(self.verdict)

    @cached_property
    def rivals(self) -> pd.DataFrame:
        """The rival explanations of each effect that was found, in words."""
        rows = zip(self.subjects, self.verdict.iterrows(), strict=True)
        return stacked([subject.labelled(rivals_in_words(row)) for subject, (_, row) in rows])

    @cached_property
    def sensitivity(self) -> pd.DataFrame:
        """The verdict under other settings. It takes as long as a dozen verdicts, so ``tables`` leaves it out."""
        return sensitivity(self)

    @cached_property
    def conversations(self) -> pd.DataFrame:
        """Each conversation that has turns: its speakers, turns, language shares, and what is marked in it."""
        languages = [subject.id for subject in self.subjects if isinstance(subject, Language)]
        return overview.conversations(
            self.turns,
            self.corpus.transcripts.conversations,
            languages if self.key == "language" else None,
            self.settings.threshold,
        )

    @cached_property
    def excluded(self) -> pd.DataFrame:
        """The conversations and speakers that were left out, and why."""
        return overview.exclusions(
            self.corpus.excluded,
            self.conversations,
        )

    @cached_property
    def counts(self) -> dict[str, int]:
        """How much was read, and how much of it is in turns."""
        return overview.counts(self.corpus)

    @property
    def brief(self) -> bool:
        """Whether the longest tables are cut down, as they are above a million turns. ``omissions`` says how."""
        return len(self.turns) > DETAIL_LIMIT

    @cached_property
    def detailed_subjects(self) -> list[Subject]:
        """The subjects whose latency and speakers are analysed: those with any triggers."""
        triggers = self.accommodation.groupby(self.key)["triggers"].max()
        return [subject for subject in self.subjects if triggers[subject.id]]

    def for_each_subject(self, description: str, tables_of: Callable[[Subject], Tables]) -> Tables:
        """The tables that ``tables_of`` makes for the detailed subjects, labelled and one under another."""
        pieces, made = defaultdict(list), {}
        for subject in self.progress(self.detailed_subjects, description, len(self.detailed_subjects)):
            if (twin := self.twin(subject)) not in made:
                made[twin] = tables_of(subject)
            for name, table in made[twin].items():
                pieces[name].append(subject.labelled(table))
        return {name: stacked(tables) for name, tables in pieces.items()}

    @cached_property
    def results(self) -> dict[str, Results]:
        """What each analysis found, by its name."""
        found = {}
        for analysis in ANALYSES:
            release_memory()
            found[analysis.name] = analysis.run(self)
        return found

    @property
    def tables(self) -> Tables:
        """Every table that quotes no turn, by the name of its file."""
        return {name: table for found in self.results.values() for name, table in found.tables.items()}

    @property
    def quoted(self) -> Tables:
        """The long tables that point into the text, such as ``episodes`` and ``switches``."""
        return {name: table for found in self.results.values() for name, table in found.quoted.items()}

    @property
    def omissions(self) -> list[str]:
        """What this study leaves out because of the corpus's size."""
        said = []
        if not self.corpus.has_text:
            said.append("The corpus is too large to keep its text: there are no episodes, switches or seconds.")
        if self.brief:
            said.append(
                f"With over {DETAIL_LIMIT:,} turns, there is no survival.csv, and dyads.csv has only the next turn "
                "(n = 1). It, the network and the tables of asymmetry and convergence leave out the pairs that have "
                "too few turns for an estimate. Latency and the speakers' odds ratios rest on every opening, though "
                "what their controls count for may be fitted to a large sample."
            )
        return said

    def __repr__(self) -> str:
        return "\n\n".join(self.reading)

    def _repr_html_(self) -> str:
        table = self.verdict.loc[:, :"conversations"].to_html(index=False, na_rep="", float_format="{:.3g}".format)
        return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in self.reading) + str(table)
