"""From files to a study, part by part: in this process, on several cores, or on the user's Dask cluster."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pandas as pd

from corpora_adapters import Transcripts, read
from corpora_adapters.errors import Note
from corpora_adapters.joining import with_notes
from corpora_adapters.reading import Inputs, Part, PartRead, plan, read_options
from corpora_adapters.sources import PathLike
from dialogcs.errors import AnalysisError
from dialogcs.study.digest import Digest
from dialogcs.study.settings import Settings
from dialogcs.study.study import Progress, Study, quietly

__all__ = ["PART_SIZE", "TEXT_LIMIT", "run_study"]

PART_SIZE = 16 * 2**20
TEXT_LIMIT = 128 * 2**20
"""Above about this many bytes of text, a study keeps counts alone."""

T = TypeVar("T")
Tagging = Callable[[Transcripts], Transcripts]


class _Done(NamedTuple):
    digest: Digest | None
    read: PartRead
    inputs: list[dict[str, Any]]


def run_study(
    corpus: Inputs | Transcripts | pd.DataFrame,
    settings: Settings | None = None,
    *,
    tag: Tagging | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    part_size: int = PART_SIZE,
    progress: Progress = quietly,
    format: str | None = None,
    **options: Any,
) -> Study:
    """Read a corpus and set up its study. The results are computed when they are first asked for.

    Args:
        corpus: Files, folders, zips, a DataFrame or ``Transcripts``.
        tag: Gives transcripts their language tags, such as ``partial(tag_transcripts, tagger=tagger)``.
        jobs: How many parts to work on at once; -1 for one a core. The results do not depend on it.
        scheduler: The address of the user's Dask cluster, whose workers see the files at the same paths.
        part_size: About how many bytes of text make a part.
        progress: Wraps each long loop, given its items, a description and their number.
        format, options: As in ``corpora_adapters.read``.
    """
    settings = settings or Settings()
    if isinstance(corpus, pd.DataFrame):
        corpus = read(corpus, format, **options)
    if isinstance(corpus, Transcripts):
        return Study(Digest.of(tag(corpus) if tag else corpus, settings), settings, progress=progress)

    corpus = corpus if isinstance(corpus, str | os.PathLike) else list(corpus)
    files = plan(corpus, format, read_options(**options))
    parts = files.parts(part_size)
    work = partial(_digest, settings=settings, tag=tag, keep_text=files.whole.size <= TEXT_LIMIT)
    with _workers(jobs, scheduler, len(parts)) as run:
        if tag and len(parts) > 1:  # Tagging is slow, so find a bad file first.
            list(progress(run(_check, parts), "Checking", len(parts)))
        done = list(progress(run(work, parts), "Reading", len(parts)))
    inputs = [file for one in done for file in one.inputs]
    notes = files.closing_notes([one.read for one in done]) + _copies(inputs)
    digest = Digest.merge([one.digest for one in done if one.digest])
    if "corpus" in settings.compare and not isinstance(corpus, str | os.PathLike):
        _name_corpora(digest.transcripts.conversations, corpus)
    return Study(replace(digest, transcripts=with_notes(digest.transcripts, notes)), settings, inputs, progress)


def _check(part: Part) -> None:
    part.read()


def _digest(part: Part, settings: Settings, tag: Tagging | None, keep_text: bool) -> _Done:
    found = part.read()
    skipped = {name for name, _ in found.skipped}
    inputs = [
        {"path": str(source), "format": format, "bytes": source.size, "sha256": source.checksum()}
        for source, format in part.sources
        if str(source) not in skipped
    ]
    transcripts, found.transcripts = found.transcripts, None
    if transcripts is None:
        return _Done(None, found, inputs)
    return _Done(Digest.of(tag(transcripts) if tag else transcripts, settings, keep_text), found, inputs)


def _name_corpora(conversations: pd.DataFrame, inputs: Iterable[PathLike]) -> None:
    """Where several inputs are compared, each is a corpus, unless the conversations name their own."""
    names = {Path(given).expanduser(): str(given) for given in inputs}
    if len(names) > 1 and "corpus" not in conversations:
        places = ([Path(source), *Path(source).parents] for source in conversations["source"])
        conversations["corpus"] = [next(filter(None, map(names.get, own)), None) for own in places]


def _copies(inputs: list[dict[str, Any]]) -> list[tuple[str, Note]]:
    alike = defaultdict(list)
    for file in inputs:
        alike[file["sha256"]].append(file["path"])
    return [
        (
            path,
            Note("duplicate file", f"the same as {first}. It counts twice, which overstates the evidence."),
        )
        for first, *others in alike.values()
        for path in others
    ]


@contextmanager
def _workers(
    jobs: int, scheduler: str | None, parts: int
) -> Iterator[Callable[[Callable[[Part], Any], list[Part]], Iterable[Any]]]:
    """A ``map`` that keeps the parts' order."""
    if jobs == 0:
        raise AnalysisError("--jobs is a number of cores, or -1 for all of them.")
    if scheduler is not None:
        with _client(scheduler) as client:
            yield lambda work, parts: (future.result() for future in client.map(work, parts, pure=False))
    elif jobs == 1 or parts == 1:
        yield map
    else:
        from joblib import Parallel, delayed

        yield lambda work, parts: Parallel(jobs, return_as="generator")(map(delayed(work), parts))


def _client(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise AnalysisError("--scheduler needs Dask. Install the extra: pip install '.[dask]'.") from error
    try:
        return Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise AnalysisError(f"no Dask scheduler answers at {scheduler}: {error}") from error
