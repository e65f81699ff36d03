"""A corpus, worked through part by part: in this process, on several cores, or on the user's Dask cluster."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from corpora_adapters import Transcripts
from corpora_adapters.interface import Part, PartRead, Plan, Progress, note_table, quietly, stacked
from dialogcs.errors import AnalysisError, InputError

__all__ = ["Progress", "Runner", "Tagging", "Worked", "quietly", "release_memory"]

Tagging = Callable[[Transcripts], Transcripts]
_Map = Callable[[Callable[[Part], Any], list[Part]], Iterable[Any]]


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
    """Where and how the parts are worked on. The results do not depend on ``jobs`` or ``scheduler``.

    Attributes:
        jobs: How many parts to work on at once; -1 for one a core.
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

    def run(self, files: Plan, work: Callable[[Transcripts], Any], tag: Tagging | None = None) -> Worked:
        """Read each part, tag it, and keep what ``work`` makes of it.

        If the parts turn out to hold copies or split conversations, the run starts again with a revised plan.
        """
        parts = files.parts(self.part_size * 2**20)
        with self._workers(len(parts)) as each:
            revised = None
            if tag and len(parts) > 1:  # Tagging is slow, so find a bad file or a copy first.
                revised = files.revised(list(self.progress(each(Part.check, parts), "Checking", len(parts))))
            if revised is None:
                done = list(self.progress(each(partial(_work, work, tag), parts), "Reading", len(parts)))
        if revised is None:
            revised = files.revised([one.read for one in done])
        if revised is not None:
            return self.run(revised, work, tag)
        uses = Counter(name for one in done for name in one.conversations)
        if twice := [name for name, count in uses.items() if count > 1]:
            raise InputError(f"two files have different conversations called {twice[0]!r}. Rename one.")
        closing = note_table(files.closing_notes([one.read for one in done]))
        kept = [one for one in done if one.notes is not None]
        notes = stacked([*(one.notes for one in kept), closing])
        return Worked([one.result for one in kept], notes, [file for one in done for file in one.inputs])

    @contextmanager
    def _workers(self, parts: int) -> Iterator[_Map]:
        """A ``map`` that keeps the parts' order."""
        if self.jobs == 0:
            raise AnalysisError("`jobs=` is a number of cores, or -1 for all of them.")
        if self.scheduler is not None:
            with _client(self.scheduler) as client:
                yield lambda work, parts: _collected(deque(client.map(work, parts, pure=False)))
                client.run(release_memory, on_error="ignore")
        elif self.jobs == 1 or parts == 1:
            yield map
        else:
            from joblib import Parallel, delayed
            from joblib.externals.loky import get_reusable_executor

            yield lambda work, parts: Parallel(self.jobs, return_as="generator")(map(delayed(work), parts))
            get_reusable_executor(reuse=True).shutdown()  # Idle workers would keep their memory for minutes.


def release_memory() -> None:
    """Hand freed memory back to the system. What one step leaves in the allocators would add to the next one's peak."""
    pa.default_memory_pool().release_unused()
    pa.system_memory_pool().release_unused()  # This is also NumPy's.


def _collected(futures: deque[Any]) -> Iterator[Any]:
    """The results in order. A cluster keeps each one for as long as its future is held."""
    while futures:
        yield futures.popleft().result()


def _work(work: Callable[[Transcripts], Any], tag: Tagging | None, part: Part) -> _Done:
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
    return _Done(
        found, inputs, work(transcripts), transcripts.notes, transcripts.conversations["conversation"].tolist()
    )


def _client(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise AnalysisError("`scheduler=` needs Dask. Install the extra: pip install '.[dask]'.") from error
    try:
        return Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise AnalysisError(f"no Dask scheduler answers at {scheduler}: {error}") from error
