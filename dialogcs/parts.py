"""Work that is spread out: in this process, over several cores, or on the user's Dask cluster.

It is of two kinds: the parts of a corpus, to be read, and the tasks of a study, which all see the same data.
"""

import pickle
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple
from uuid import uuid4

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import Part, PartRead, Plan, Progress, note_table, quietly, stacked
from dialogcs.errors import AnalysisError, InputError

__all__ = ["NoScheduler", "Progress", "Runner", "Tagging", "Worked", "quietly"]

CONNECTION_SECONDS = 10
Tagging = Callable[[Transcripts], Transcripts]
Job = Callable[[Any], Any]


class NoScheduler(AnalysisError):
    """The Dask cluster cannot be reached."""


class Worked(NamedTuple):
    """Each part's result in the corpus's order; all the readers' notes; each file's path, format and checksum."""

    results: list[Any]
    notes: pd.DataFrame
    inputs: list[dict[str, Any]]


class _Done(NamedTuple):
    read: PartRead
    inputs: list[dict[str, Any]]
    result: Any = None
    notes: pd.DataFrame | None = None
    conversations: Iterable[str] = ()


@dataclass(frozen=True)
class Runner:
    """Where and how the work is done. The results do not depend on ``jobs`` or ``scheduler``.

    Attributes:
        jobs: How many parts or tasks to work on at once; -1 for one a core.
        scheduler: The address of the user's Dask cluster, whose workers see the files at the same paths.
        part_size: About how many megabytes of text make a part.
        progress: Wraps each long loop, given its items, a description and their number.

    Example:
        >>> from corpora_adapters.reading import plan, read_options
        >>> files = plan("examples/market.csv", None, read_options())
        >>> Runner(jobs=1).run(files, lambda part: len(part.utterances)).results
        [5]
    """

    jobs: int = 1
    scheduler: str | None = None
    part_size: float = 16
    progress: Progress = quietly

    def __post_init__(self) -> None:
        if self.jobs == 0:
            raise AnalysisError("`jobs=` is a number of cores, or -1 for all of them.")

    def run(self, corpus: Plan | Transcripts, work: Callable[[Transcripts], Any], tag: Tagging | None = None) -> Worked:
        """Read each part, tag it, and keep what ``work`` makes of it. A corpus that has been read is one part.

        If the parts turn out to hold copies or split conversations, the run starts again with a revised plan.
        """
        if isinstance(corpus, Transcripts):
            corpus = tag(corpus) if tag else corpus
            return Worked([work(corpus)], corpus.notes, [])
        parts = corpus.parts(self.part_size * 2**20)
        if tag and len(parts) > 1:  # Tagging is slow, so find a bad file or a copy first.
            checked = self.map([partial(_check, part) for part in parts], "Checking")
            if revised := corpus.revised(checked):
                return self.run(revised, work, tag)
        done = self.map([partial(_read, part, work, tag) for part in parts], "Reading")
        if revised := corpus.revised([one.read for one in done]):
            return self.run(revised, work, tag)
        uses = Counter(name for one in done for name in one.conversations)
        if twice := [name for name, count in uses.items() if count > 1]:
            raise InputError(f"two files have different conversations called {twice[0]!r}. Rename one.")
        closing = note_table(corpus.closing_notes([one.read for one in done]))
        kept = [one for one in done if one.notes is not None]
        notes = stacked([*(one.notes for one in kept), closing])
        return Worked([one.result for one in kept], notes, [file for one in done for file in one.inputs])

    def map(self, jobs: Sequence[Job], description: str, shared: Any = None) -> list[Any]:
        """What each job returns when it is called with ``shared``, in their order."""
        if self.scheduler is not None:
            results = _warning_here(_on_cluster(self.scheduler, jobs, shared))
        elif self.jobs != 1 and len(jobs) > 1:
            results = _warning_here(_on_cores(self.jobs, jobs, shared))
        else:
            results = (job(shared) for job in jobs)
        return list(self.progress(results, description, len(jobs)))


def _check(part: Part, _: None) -> PartRead:
    return part.check()


def _read(part: Part, work: Callable[[Transcripts], Any], tag: Tagging | None, _: None) -> _Done:
    found = part.read()
    skipped = {name for name, _ in found.skipped}
    inputs = [
        {"path": str(source), "format": format, "bytes": source.size, "sha256": source.checksum()}
        for source, format in part.sources
        if str(source) not in skipped
    ]
    transcripts, found.transcripts = found.transcripts, None
    if transcripts is None:
        return _Done(found, inputs)
    transcripts = tag(transcripts) if tag else transcripts
    names = transcripts.conversations["conversation"].tolist()
    return _Done(found, inputs, work(transcripts), transcripts.notes, names)


class _Parcel:
    """A value as arrays of bytes, which joblib shares between its processes instead of sending them with each job."""

    _last_opened: ClassVar[dict[str, Any]] = {}

    def __init__(self, value: Any) -> None:
        buffers: list[pickle.PickleBuffer] = []
        outline = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
        self.key = uuid4().hex
        views = [memoryview(outline), *(buffer.raw() for buffer in buffers)]
        self.pieces: list[Any] = [np.frombuffer(view, np.uint8) for view in views]

    def opened(self) -> Any:
        """The value. A worker unpacks it once for all its jobs."""
        if self.key not in self._last_opened:
            self._last_opened.clear()
            self._last_opened[self.key] = pickle.loads(self.pieces[0], buffers=self.pieces[1:])
        return self._last_opened[self.key]


def _in_worker(job: Job, shared: Any) -> tuple[Any, list[Warning | str]]:
    """The job's result, and the warnings that nobody would see in a worker."""
    with warnings.catch_warnings(record=True) as caught:
        result = job(shared.opened() if isinstance(shared, _Parcel) else shared)
    return result, [warning.message for warning in caught]


def _warning_here(outcomes: Iterable[tuple[Any, list[Warning | str]]]) -> Iterator[Any]:
    for result, messages in outcomes:
        for message in messages:
            warnings.warn(message, stacklevel=2)
        yield result


def _on_cores(cores: int, jobs: Sequence[Job], shared: Any) -> Iterable[Any]:
    from joblib import Parallel, delayed

    parcel = _Parcel(shared)
    parallel = Parallel(cores, return_as="generator", batch_size=1, mmap_mode="c")
    return parallel(delayed(_in_worker)(job, parcel) for job in jobs)


def _on_cluster(scheduler: str, jobs: Sequence[Job], shared: Any) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError as error:
        raise AnalysisError("`scheduler=` needs Dask. Install the extra: pip install '.[dask]'.") from error
    try:
        client = Client(scheduler, timeout=CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NoScheduler(f"no Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        if shared is not None:
            [shared] = client.scatter([shared], broadcast=True, hash=False)
        futures = deque(client.submit(_in_worker, job, shared, pure=False) for job in jobs)
        while futures:  # The cluster keeps each result for as long as its future is held.
            yield futures.popleft().result()
