"""The tasks of some analyses, as jobs for the runner; and their results, gathered."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from corpora_adapters.interface import stacked
from dialogcs.errors import DialogcsWarning
from dialogcs.study.analysis import Analysis, Data, Results, Tables, Task
from dialogcs.study.size import shorten_long_tables
from dialogcs.study.subjects import Subject
from dialogcs.study.summary import CorpusSummary
from dialogcs.workers import NoScheduler

if TYPE_CHECKING:
    from dialogcs.study.study import Study


_Found = list[tuple[Subject | None, Results]]


@dataclass
class _Shared:
    """What every task is given. It is one object, so that Dask sends the turns once."""

    data: Data
    corpus: CorpusSummary

    @cached_property
    def with_words(self) -> Data:
        """The data of the conversations whose words are kept: all, or a very large corpus's sample."""
        turns, transcripts = self.data.turns, self.corpus.transcripts
        if self.corpus.whole:
            return replace(self.data, words=transcripts)
        turns = turns[turns["thread"].isin(self.corpus.sample)].reset_index(drop=True)
        described = replace(transcripts, tokens=transcripts.tokens[:0]).select(self.corpus.sample)
        words = replace(described, tokens=transcripts.tokens)  # They are the sample's already.
        return replace(self.data, turns=turns, words=words)


def run_tasks(study: "Study", analyses: Sequence[Analysis]) -> list[Results]:
    """What each analysis finds, before its last step. Subjects that have the same turns share one run of a task."""
    jobs = {}
    for analysis in analyses:
        for task in analysis.tasks:
            for subject in map(study.twin, study.subjects) if task.per_subject else [None]:
                subjects = [subject] if subject else study.subjects
                jobs[task, subject] = partial(_run, task, subjects, (analysis.name, analysis.tasks.index(task)))
    done = dict(zip(jobs, _spread(study, list(jobs.values())), strict=True))

    gathered = []
    for analysis in analyses:
        found: _Found = []
        for task in analysis.tasks:
            if task.per_subject:
                found += [(subject, done[task, study.twin(subject)]) for subject in study.subjects]
            else:
                found.append((None, done[task, None]))
        gathered.append(_together(found))
    return gathered


def _spread(study: "Study", jobs: list[Any]) -> list[Results]:
    millions = len(study.turns) / 1e6
    cost = {"seconds": len(jobs) * (0.04 + 3 * millions), "gigabytes": 0.25 + 2 * millions}
    try:
        return study.runner.map(jobs, "Analysing", _Shared(study.data, study.corpus), **cost)
    except NoScheduler as error:  # A study outlives the cluster that read its files.
        warnings.warn(f"{error}. The analyses are made on this machine.", DialogcsWarning, stacklevel=1)
        study.runner = study.runner.local
        return _spread(study, jobs)


def _run(task: Task, subjects: Sequence[Subject], key: tuple[str, int], shared: _Shared) -> Results:
    data, corpus = shared.with_words if task.needs_words else shared.data, shared.corpus
    data = replace(data, subjects=subjects, turns=data.turns.copy(deep=False))
    if task.keep:
        data = replace(data, kept=[task.keep(corpus.transcripts, data.settings)] if corpus.whole else corpus.kept[key])
    found = task.run(data) if corpus.whole else _of_large_corpus(task, data)
    shorten_long_tables(found)
    return found


def _of_large_corpus(task: Task, data: Data) -> Results:
    lighter = {name: value for name, value in task.lighter.items() if getattr(data.settings, name) != value}
    found = task.run(replace(data, settings=replace(data.settings, **lighter))) if len(data.turns) else Results()
    found.sampled = [*found.tables, *found.quoted] if task.needs_words else []
    if lighter and found.tables:
        changes = ", ".join(f"{name} = {value}" for name, value in lighter.items())
        found.omissions.append(f"for the corpus's size, these are made with {changes}: {', '.join(found.tables)}.")
    return found


def _together(found: _Found) -> Results:
    whole = Results(_stacked(found, "tables"), _stacked(found, "quoted"))
    for subject, results in found:
        whole.printed |= results.printed
        whole.notes += [note for note in results.notes if note not in whole.notes]
        whole.omissions += [f"{subject.title}: {text}" if subject else text for text in results.omissions]
        whole.sampled += [name for name in results.sampled if name not in whole.sampled]
        whole.extras |= results.extras
    return whole


def _stacked(found: _Found, kind: str) -> Tables:
    pieces = defaultdict(list)
    for subject, results in found:
        for name, table in getattr(results, kind).items():
            pieces[name].append(subject.labelled(table) if subject else table)
    return {name: tables[0] if len(tables) == 1 else stacked(tables) for name, tables in pieces.items()}
