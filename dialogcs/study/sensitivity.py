"""How far the verdict depends on the analyst's choices: the study again, with one choice changed at a time.

The choices are the ``threshold`` of markedness, the ``minimum length`` of a marked turn, ``tau``, ``vocalisations``,
``loans``, the ``conversations`` (dyads only, or all) and, with automatic tags, the ``uncertain lone words``. The first
does not apply to ``overall``, and only the ``conversations`` to another feature. ``tables.py`` describes the columns.
"""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters.interface import stacked
from dialogcs.accommodation.verdict import Finding, judge
from dialogcs.errors import DialogcsWarning
from dialogcs.lid.review import without_uncertain_lone_words
from dialogcs.mixing import count_loans_as_host, lone_words
from dialogcs.mixing.borrowing import widespread
from dialogcs.mixing.rereading import WIDESPREAD
from dialogcs.stats.inference import Method
from dialogcs.study.analyses import verdict
from dialogcs.study.analysis import Analysis, Data, Results, Task
from dialogcs.study.overview import study_conversations, with_absences
from dialogcs.study.settings import Settings
from dialogcs.study.subjects import Subject
from dialogcs.study.summary import CorpusSummary
from dialogcs.turns.features import MIN_WORDS, TAUS, THRESHOLD
from dialogcs.turns.words import VOCALISATIONS
from dialogcs.wording import count

if TYPE_CHECKING:
    from dialogcs.study.study import Study


AS_ANALYSED, UNCERTAIN_WORDS = "as analysed", "uncertain lone words"
EFFECTS = (Finding.ACCOMMODATION, Finding.REPETITION, Finding.ASSOCIATION, Finding.DIVERGENCE)
COLUMNS = (
    *("finding", "tau", "observed", "expected", "estimate", "ci_low", "ci_high", "p", "p_holm"),
    *("triggers", "informative", "conversations", "test", "reason", "local_estimate", "local_p"),
    *("masked_local_estimate", "masked_local_p", "analytic_estimate", "analytic_p"),
)
"""Those of the verdict that are given for each setting."""
# The ``test`` where too few conversations are informative for one across them.
FEW_CONVERSATIONS = Method.SHIFTS
THRESHOLDS = (0.3, 0.35, THRESHOLD, 0.45, 0.5)
LENGTHS = (1, 3, MIN_WORDS, 8)
_NEEDS_TEXT = (
    "the corpus is too large for all its words to be kept; run the study again with this setting, or on a part"
)


class _Change(NamedTuple):
    """A ``choice`` and its ``setting`` in words, and the field of ``Settings`` (or ``tags``) with its value."""

    choice: str
    setting: str
    field: str
    value: Any

    @property
    def needs_words(self) -> bool:
        """Whether the turns must be made again."""
        return self.field in ("vocalisations", "loans", "tags") or (self.field == "dyads_only" and not self.value)


def sensitivity_analysis(study: "Study") -> Analysis:
    """The sensitivity analysis of this study: a task for each field of the settings that is changed."""
    own = replace(study.settings, taus=study.settings.taus[:1])
    varied = {field for subject in study.subjects for field in subject.varied}
    changes = [one for one in _changes(own, study.settings.taus) if one.field in varied]
    changes = [one for one in changes if one.value != getattr(own, one.field)]
    if "tags" in varied and study.corpus.tokens["automatic"].any():
        changes.append(_Change(UNCERTAIN_WORDS, "undetermined", "tags", None))
    tasks = []
    for field in dict.fromkeys(change.field for change in changes):
        alike = [change for change in changes if change.field == field]
        if study.corpus.whole or not alike[0].needs_words:
            tasks.append(Task(partial(_run, alike), needs_words=alike[0].needs_words))
    return Analysis("sensitivity", (), tasks, partial(_finish, changes))


def _changes(settings: Settings, taus: Sequence[float]) -> list[_Change]:
    loans = [] if settings.loans else [_Change("loans", "widespread words as loans", "loans", WIDESPREAD)]
    return [
        *(_Change("threshold", f"at most {share:.0%}", "threshold", share) for share in THRESHOLDS),
        *(_Change("minimum length", count(length, "word"), "min_words", length) for length in LENGTHS),
        *(_Change("tau", f"above {100 * tau:g}%", "taus", (tau,)) for tau in sorted({*TAUS, *taus})),
        _Change("vocalisations", "default list", "vocalisations", VOCALISATIONS),
        _Change("vocalisations", "counted as words", "vocalisations", ()),
        *loans,
        _Change("conversations", "any size", "dyads_only", False),
        _Change("conversations", "dyads only", "dyads_only", True),
    ]


def _run(changes: Sequence[_Change], data: Data) -> Results:
    """Its ``extras`` are the verdict under each change, with how many conversations each subject gains and loses."""
    own_conversations, evidence, verdicts = study_conversations(data), {}, {}
    for change in changes:
        other, rows = _changed(data, change), []
        conversations = study_conversations(other) if other.subjects else own_conversations
        for subject in other.subjects:
            one, same_turns = replace(other, subjects=[subject]), subject.fingerprint(other.turns, other.settings)
            if same_turns not in evidence:
                evidence[same_turns] = one.accommodation().core_evidence
            before = _analysed(subject, own_conversations, data.settings)
            after = _analysed(subject, conversations, other.settings)
            row = subject.labelled(verdict.evidence_row(evidence[same_turns], one))
            rows.append(row.assign(added=len(after - before), removed=len(before - after)))
        verdicts[change] = judge(with_absences(stacked(rows), other, conversations)) if rows else None
    return Results(extras=verdicts)


def _changed(data: Data, change: _Change) -> Data:
    """The data under the change, for the subjects that it bears on. If there are no loans to try, that is none."""
    settings = data.settings if change.field == "tags" else replace(data.settings, **{change.field: change.value})
    turns = data.turns
    if change.field == "tags":
        turns = CorpusSummary.of(without_uncertain_lone_words(data.transcripts), settings).turns
    elif change.field == "loans":
        with warnings.catch_warnings(action="ignore", category=DialogcsWarning):  # Mixing warns of untagged utterances.
            loans = widespread(lone_words(data.transcripts, word_lists=data.word_lists))
        if not loans:
            return replace(data, subjects=[])
        turns = CorpusSummary.of(count_loans_as_host(data.transcripts, loans), settings).turns
    elif change.needs_words:
        turns = CorpusSummary.of(data.transcripts, settings).turns
    elif change.field == "dyads_only":
        turns = turns[turns.groupby("conversation")["speaker"].transform("nunique") == 2].reset_index(drop=True)
    subjects = [subject for subject in data.subjects if change.field in subject.varied]
    return replace(data, turns=turns, settings=settings, subjects=subjects)


def _finish(changes: Sequence[_Change], found: Results, study: "Study") -> None:
    rows = [_labelled(study.verdict.assign(added=0, removed=0), study.key, AS_ANALYSED, AS_ANALYSED)]
    for change in changes:
        if change not in found.extras:
            ids = [subject.id for subject in study.subjects if change.field in subject.varied]
            rows.append(_labelled(pd.DataFrame({study.key: ids, "reason": _NEEDS_TEXT}), study.key, *change[:2]))
        elif found.extras[change] is not None:
            rows.append(_labelled(found.extras[change], study.key, *change[:2]))
    table = pd.concat([row.dropna(axis=1, how="all") for row in rows], ignore_index=True).reindex(columns=list(rows[0]))

    subject, after_finding = table[study.key], list(table).index("finding") + 1
    effect = table["finding"].where(table["finding"].isin(EFFECTS), "none")
    figures = table[["informative", "estimate"]].astype(float)
    own_figures = figures.groupby(subject).transform("first", skipna=False)
    same = np.isclose(figures, own_figures, rtol=0, atol=1e-10, equal_nan=True).all(axis=1)
    table.insert(after_finding, "same_data", same)
    changed = (effect != effect.groupby(subject).transform("first")) & table["finding"].notna()
    table.insert(after_finding, "changed", changed)
    found.tables["sensitivity"] = table.astype({"added": "Int64", "removed": "Int64"})


def _analysed(subject: Subject, conversations: pd.DataFrame, settings: Settings) -> set[str]:
    return set(conversations.loc[subject.is_analysed(conversations, settings), "conversation"])


def _labelled(rows: pd.DataFrame, key: str, choice: str, setting: str) -> pd.DataFrame:
    return rows.assign(choice=choice, setting=setting).filter([key, "choice", "setting", *COLUMNS, "added", "removed"])
