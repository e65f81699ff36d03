"""The runner, which decides where work is done; and a corpus, read part by part."""

import multiprocessing
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from corpora_adapters import Transcripts
from corpora_adapters.interface import Part, PartRead, Plan, Progress, note_table, quietly, stacked
from dialogcs.errors import AnalysisError, InputError
from dialogcs.workers import CAN_FORK, Job, is_worker, on_cluster, on_cores

# By default, work is spread if it would take this many seconds, over as many workers as fit in so many gigabytes.
_WORTH_FORKING, _WORTH_STARTING, _GIGABYTES = 0.8, 4, 4
Tagging = Callable[[Transcripts], Transcripts]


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
        jobs: How many parts, analyses or figures to work on at once; -1 for one a core. By default, one a core if
            that saves time and takes little memory.
        scheduler: The address of the user's Dask cluster, whose workers see the files at the same paths.
        part_size: About how many megabytes of text make a part.
        progress: Wraps each long loop, given its items, a description and their number.

    Example:
        >>> from corpora_adapters.reading import plan, read_options
        >>> files = plan("examples/market.csv", None, read_options())
        >>> Runner(jobs=1).run(files, lambda part: len(part.utterances)).results
        [5]
    """

    jobs: int | None = None
    scheduler: str | None = None
    part_size: float = 16
    progress: Progress = quietly

    def __post_init__(self) -> None:
        if self.jobs == 0:
            raise AnalysisError("`jobs=` is a number of cores, or -1 for all of them.")

    @property
    def local(self) -> "Runner":
        """The same without the cluster, for work that writes files."""
        return replace(self, scheduler=None)

    def run(self, corpus: Plan | Transcripts, work: Callable[[Transcripts], Any], tag: Tagging | None = None) -> Worked:
        """Read each part, tag it, and keep what ``work`` makes of it. A corpus that has been read is one part.

        If the parts turn out to hold copies or split conversations, the run starts again with a revised plan.
        """
        if isinstance(corpus, Transcripts):
            corpus = tag(corpus) if tag else corpus
            return Worked([work(corpus)], corpus.notes, [])
        parts = corpus.parts(self.part_size * 2**20)
        if tag and len(parts) > 1:  # Tagging is slow, so find a bad file or a copy first.
            checked = self.map([part.check for part in parts], "Checking")
            if revised := corpus.revised(checked):
                return self.run(revised, work, tag)
        cost = {} if tag else {"seconds": corpus.whole.size / 8e6, "gigabytes": self.part_size / 16}
        done = self.map([partial(_read, part, work, tag) for part in parts], "Reading", **cost)
        if revised := corpus.revised([one.read for one in done]):
            return self.run(revised, work, tag)
        uses = Counter(name for one in done for name in one.conversations)
        if twice := [name for name, count in uses.items() if count > 1]:
            raise InputError(f"two files have different conversations called {twice[0]!r}. Rename one.")
        closing = note_table(corpus.closing_notes([one.read for one in done]))
        kept = [one for one in done if one.notes is not None]
        notes = stacked([*(one.notes for one in kept), closing])
        return Worked([one.result for one in kept], notes, [file for one in done for file in one.inputs])

    def map(
        self, jobs: Sequence[Job], description: str, *shared: Any, seconds: float = 0, gigabytes: float = 0.25
    ) -> list[Any]:
        """What ``job(*shared)`` returns for each job, in their order.

        Args:
            jobs: Functions that need none of each other's results.
            description: What the progress bar calls them.
            shared: Data in memory that they all work on.
            seconds, gigabytes: Roughly how long they take together, and how much memory one of them takes.
        """
        fork = CAN_FORK and bool(shared)  # Readers start afresh: a tagger's threads do not survive a fork.
        cores = min(len(jobs), self._cores(seconds >= (_WORTH_FORKING if fork else _WORTH_STARTING), gigabytes))
        working: AbstractContextManager[Iterable[Any]]
        if self.scheduler is not None:
            working = on_cluster(self.scheduler, jobs, shared)
        elif cores > 1:
            working = on_cores(cores, jobs, shared, fork)
        else:
            working = nullcontext(job(*shared) for job in jobs)
        # The last digits of a sum depend on how many threads add it up, so a study's jobs have one wherever they run.
        with working as results, threadpool_limits(1 if shared else None):
            return list(results if is_worker() else self.progress(results, description, len(jobs)))

    def _cores(self, worth_it: bool, gigabytes: float) -> int:
        if multiprocessing.current_process().daemon:  # Such a process may start no others.
            return 1
        if self.jobs is None:
            cores = min(cpu_count(), int(_GIGABYTES / max(gigabytes, 0.25))) if worth_it else 1
        else:
            cores = self.jobs if self.jobs > 0 else cpu_count() + 1 + self.jobs
        return cores - 1 if is_worker() else cores  # A worker leaves a core to the others.


def _read(part: Part, work: Callable[[Transcripts], Any], tag: Tagging | None) -> _Done:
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
