"""The tasks of some analyses, as jobs for the runner; and their results, gathered."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from corpora_adapters.interface import stacked
from dialogcs.errors import DialogcsWarning
from dialogcs.parts import NoScheduler
from dialogcs.study.analysis import Analysis, Data, Results, Tables, Task
from dialogcs.study.size import shorten_long_tables
from dialogcs.study.subjects import Subject
from dialogcs.study.summary import CorpusSummary

if TYPE_CHECKING:
    from dialogcs.study.study import Study

__all__ = ["run_tasks"]

_Found = list[tuple[Subject | None, Results]]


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
    try:
        return study.runner.map(jobs, "Analysing", (study.data, study.corpus))
    except NoScheduler as error:  # A study outlives the cluster that read its files.
        warnings.warn(f"{error}. The analyses are made on this machine.", DialogcsWarning, stacklevel=1)
        study.runner = replace(study.runner, scheduler=None)
        return _spread(study, jobs)


def _run(task: Task, subjects: Sequence[Subject], key: tuple[str, int], shared: tuple[Data, CorpusSummary]) -> Results:
    data, corpus = shared
    data = replace(data, subjects=subjects, turns=data.turns.copy(deep=False))
    if task.keep:
        data = replace(data, kept=[task.keep(corpus.transcripts, data.settings)] if corpus.whole else corpus.kept[key])
    if task.needs_words and corpus.whole:
        data = replace(data, words=corpus.transcripts)
    elif task.needs_words:
        sample = corpus.transcripts.select(corpus.sample)
        turns = data.turns[data.turns["thread"].isin(corpus.sample)].reset_index(drop=True)
        if turns.empty:
            return Results()
        data = replace(data, turns=turns, words=sample)
    found = task.run(data)
    if task.needs_words and not corpus.whole:
        found.sampled = [*found.tables, *found.quoted]
    shorten_long_tables(found)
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
