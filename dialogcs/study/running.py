"""From files to a study."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from corpora_adapters import Transcripts, draft_speaker_table
from corpora_adapters.interface import Inputs, PathLike, Plan
from dialogcs.errors import AnalysisError, PeopleInDoubt
from dialogcs.explore.codes import add_codes, read_codes, report_unmatched
from dialogcs.mixing.borrowing import WordLists
from dialogcs.mixing.rereading import opened, read_settled
from dialogcs.parts import Runner, Tagging
from dialogcs.study.analyses import chosen_analyses
from dialogcs.study.settings import Settings
from dialogcs.study.size import share_kept
from dialogcs.study.study import Study
from dialogcs.study.summary import CorpusSummary


def run_study(
    corpus: Inputs | Transcripts | pd.DataFrame,
    settings: Settings | None = None,
    *,
    tag: Tagging | None = None,
    word_lists: WordLists = None,
    codes: PathLike | None = None,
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
        codes: The explorer's ``codes.csv``, whose categories become columns of the utterances.
        runner: Spreads the files and the analyses over cores or a cluster, and shows progress.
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
    analyses = chosen_analyses(settings)
    given: Any = list(corpus) if isinstance(corpus, Iterator) else corpus
    source = opened(given, format, **options)
    share = share_kept(source.whole.size) if isinstance(source, Plan) else 1
    coded = None if codes is None else read_codes(codes)
    worked, _ = read_settled(
        source,
        partial(_with_codes, partial(CorpusSummary.of, settings=settings, share=share, analyses=analyses), coded),
        runner,
        tag=tag,
        loans=settings.loans,
        leave_untagged=settings.leave_untagged or bool(settings.feature_name),
        word_lists=word_lists,
    )
    summary = CorpusSummary.merge([part for part, _ in worked.results], worked.notes)
    if coded is not None:
        report_unmatched(coded, [line for _, lines in worked.results for line in lines])
    if summary.transcripts.speakers["person"].isna().any():
        raise PeopleInDoubt(draft_speaker_table(summary.transcripts))
    if isinstance(source, Plan) and "corpus" in settings.compare:
        _name_corpora(summary.transcripts.conversations, [given] if isinstance(given, str | os.PathLike) else given)
    study = Study(summary, settings, worked.inputs, runner, word_lists)
    study.files += [*(source.files if isinstance(source, Plan) else ()), *map(Path, (word_lists or {}).values())]
    return study


def _with_codes(work: Callable[[Transcripts], Any], codes: pd.DataFrame | None, part: Transcripts) -> tuple[Any, Any]:
    """What ``work`` makes of a part with its codes, and the lines of those that it has."""
    part, lines = (part, []) if codes is None else add_codes(part, codes)
    return work(part), lines


def _name_corpora(conversations: pd.DataFrame, inputs: Iterable[PathLike]) -> None:
    """Where several inputs are compared, each is a corpus; so is each subfolder of a single one."""
    names = {Path(given).expanduser(): str(given) for given in inputs}
    if len(names) == 1 and (folder := next(iter(names))).is_dir():
        names = {path: path.name for path in folder.iterdir() if path.is_dir()}
    if len(names) > 1 and "corpus" not in conversations:
        places = ([Path(source), *Path(source).parents] for source in conversations["source"])
        conversations["corpus"] = [next(filter(None, map(names.get, own)), None) for own in places]
