"""From files to a study."""

import os
from collections.abc import Iterable
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from corpora_adapters import Transcripts, read
from corpora_adapters.interface import Inputs, PathLike, Plan, plan, read_options
from dialogcs.errors import AnalysisError
from dialogcs.mixing.borrowing import WordLists
from dialogcs.parts import Runner, Tagging
from dialogcs.study.analyses import ANALYSES
from dialogcs.study.loans import WIDESPREAD, tagged_with_loans, widespread_loans
from dialogcs.study.settings import Settings
from dialogcs.study.study import Study
from dialogcs.study.summary import CorpusSummary
from dialogcs.study.untagged import tagging_needed

__all__ = ["TEXT_LIMIT", "run_study"]

TEXT_LIMIT = 128 * 2**20
"""Above about this many bytes of text, a study keeps counts alone."""

_Summarised = tuple[CorpusSummary, list[dict[str, Any]]]


def run_study(
    corpus: Inputs | Transcripts | pd.DataFrame,
    settings: Settings | None = None,
    *,
    tag: Tagging | None = None,
    word_lists: WordLists = None,
    runner: Runner | None = None,
    format: str | None = None,
    **options: Any,
) -> Study:
    """Read a corpus and set up its study. The results are computed when they are first asked for.

    Args:
        corpus: Files, folders, zips, a DataFrame, ``Transcripts`` or a ConvoKit corpus.
        settings: The analyst's choices; by default, ``Settings()``.
        tag: Gives transcripts their language tags, such as ``partial(tag_transcripts, tagger=tagger)``. Without it,
            a corpus that is only partly tagged has the rest tagged in its own languages.
        word_lists: Your own lists, as in ``lone_words``: for the evidence on borrowing, and for tagging that rest.
        runner: Spreads the files over cores or a cluster, and shows progress.
        format, options: As in ``corpora_adapters.read``.

    Returns:
        The study, with its ``reading``, ``verdict``, ``tables`` and ``quoted``.

    Example:
        >>> from dialogcs.simulate import simulate_transcripts
        >>> invented = simulate_transcripts(conversations=10, turns=200, effect=1.5)
        >>> study = run_study(invented, Settings(marked="spa", taus=0, max_n=1))
        >>> print(study.verdict["finding"].iloc[0])
        accommodation
    """
    settings, runner = settings or Settings(), runner or Runner()
    if misplaced := [field.name for field in fields(Settings) if field.name in options]:
        raise AnalysisError(f"{misplaced[0]} is a setting of the study: give Settings({misplaced[0]}=...).")
    if isinstance(corpus, pd.DataFrame):
        corpus, options = read(corpus, format, **options), {}
    if isinstance(corpus, Transcripts) or hasattr(corpus, "iter_utterances"):
        if options:
            raise AnalysisError(f"`{next(iter(options))}=` is for reading files, and this corpus has been read.")
        summarise = partial(_of_transcripts, Transcripts.of(corpus))
        files = []
    else:
        paths = [corpus] if isinstance(corpus, str | os.PathLike) else list(corpus)
        planned = plan(paths, format, read_options(**options))
        summarise, files = partial(_of_files, planned, paths, runner), planned.files

    listed = () if settings.loans == WIDESPREAD else settings.loans
    summary, inputs = summarise(settings, _with_loans(tag, listed))
    # Only the whole corpus shows which its languages are, and its widespread words: each takes another reading.
    if not (tag or settings.leave_untagged or settings.feature_name) and (tag := tagging_needed(summary, word_lists)):
        summary, inputs = summarise(settings, _with_loans(tag, listed))
    if settings.loans == WIDESPREAD:
        summary, inputs = summarise(settings, _with_loans(tag, widespread_loans(summary, word_lists)))
    study = Study(summary, settings, inputs, runner.progress)
    study.word_lists = word_lists
    study.files += [*files, *map(Path, (word_lists or {}).values())]
    return study


def _with_loans(tag: Tagging | None, loans: tuple[str, ...]) -> Tagging | None:
    return partial(tagged_with_loans, tag=tag, loans=loans) if loans else tag


def _of_transcripts(transcripts: Transcripts, settings: Settings, tag: Tagging | None) -> _Summarised:
    return CorpusSummary.of(tag(transcripts) if tag else transcripts, settings, analyses=ANALYSES), []


def _of_files(
    files: Plan, paths: list[PathLike], runner: Runner, settings: Settings, tag: Tagging | None
) -> _Summarised:
    size = files.whole.size
    work = partial(
        CorpusSummary.of, settings=settings, keep_text=size <= TEXT_LIMIT, analyses=ANALYSES, corpus_size=size
    )
    worked = runner.run(files, work, tag)
    summary = CorpusSummary.merge(worked.results)
    summary.transcripts.notes = worked.notes
    if "corpus" in settings.compare:
        _name_corpora(summary.transcripts.conversations, paths)
    return summary, worked.inputs


def _name_corpora(conversations: pd.DataFrame, inputs: Iterable[PathLike]) -> None:
    """Where several inputs are compared, each is a corpus; so is each subfolder of a single one."""
    names = {Path(given).expanduser(): str(given) for given in inputs}
    if len(names) == 1 and (folder := next(iter(names))).is_dir():
        names = {path: path.name for path in folder.iterdir() if path.is_dir()}
    if len(names) > 1 and "corpus" not in conversations:
        places = ([Path(source), *Path(source).parents] for source in conversations["source"])
        conversations["corpus"] = [next(filter(None, map(names.get, own)), None) for own in places]
