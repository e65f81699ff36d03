"""Jobs, done by other processes: on this machine's cores, or on the user's Dask cluster."""

import ctypes
import multiprocessing
import os
import platform
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from threadpoolctl import threadpool_limits

from dialogcs.errors import AnalysisError

CAN_FORK = sys.platform == "linux"
"""Whether a worker can start as a copy of this process: at once, and with the data that are in memory."""
CONNECTION_SECONDS = 10

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # From glibc's malloc.h.

Job = Callable[..., Any]
_Outcome = tuple[Any, list[Warning | str]]

# In a worker, the jobs and their arguments. It is given them once, and then only told which job to do.
_given: tuple[Sequence[Job], Sequence[Any]] = ((), ())


class NoScheduler(AnalysisError):
    """The Dask cluster cannot be reached."""


def is_worker() -> bool:
    """Whether this process is one of ``on_cores``."""
    return bool(_given[0])


@contextmanager
def on_cores(cores: int, jobs: Sequence[Job], shared: Sequence[Any], fork: bool) -> Iterator[Iterator[Any]]:
    """The results of ``job(*shared)``, in order. Without ``fork``, the workers are joblib's, which start afresh."""
    if fork:
        pool = ProcessPoolExecutor(cores, multiprocessing.get_context("fork"), _start_copy, (jobs, shared))
    else:
        from joblib.externals import loky

        pool = loky.ProcessPoolExecutor(cores, initializer=_start, initargs=(jobs, shared))
    futures = deque(pool.submit(_do_given, number) for number in range(len(jobs)))
    try:
        yield _results(futures)
    except BrokenExecutor as error:
        raise AnalysisError("a worker was stopped, perhaps for lack of memory. Try `jobs=1`.") from error
    finally:
        for future in futures:
            future.cancel()
        pool.shutdown()


@contextmanager
def on_cluster(scheduler: str, jobs: Sequence[Job], shared: Sequence[Any]) -> Iterator[Iterator[Any]]:
    """The same on a Dask cluster, each of whose workers is sent ``shared`` once."""
    try:
        from distributed import Client
    except ImportError as error:
        raise AnalysisError("`scheduler=` needs Dask. Install the extra: pip install '.[dask]'.") from error
    try:
        client = Client(scheduler, timeout=CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NoScheduler(f"no Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        sent = client.scatter(list(shared), broadcast=True, hash=False) if shared else []
        yield _results(deque(client.submit(_do_on_cluster, job, sent, pure=False) for job in jobs))


def _results(futures: deque[Future[_Outcome]]) -> Iterator[Any]:
    while futures:  # A cluster keeps each result for as long as its future is held.
        result, messages = futures.popleft().result()
        for message in messages:
            warnings.warn(message, stacklevel=2)
        yield result


def _start(jobs: Sequence[Job], shared: Sequence[Any]) -> None:
    global _given
    _given = jobs, shared
    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.


def _start_copy(jobs: Sequence[Job], shared: Sequence[Any]) -> None:
    _start(jobs, shared)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A copy that outlived a killed run would keep its lock on the results folder."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do_given(number: int) -> _Outcome:
    jobs, shared = _given
    return _do(jobs[number], shared)


def _do_on_cluster(job: Job, shared: Sequence[Any]) -> _Outcome:
    """Dask makes glibc hand back each array's memory at once. A job takes 1.8 times as long unless that is paused."""
    trim = os.environ.get("MALLOC_TRIM_THRESHOLD_", "")
    if not trim.isdecimal() or platform.libc_ver()[0] != "glibc":
        return _do(job, shared)
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(_M_MMAP_THRESHOLD, 2**25)
    mallopt(_M_TRIM_THRESHOLD, 2**26)
    try:
        return _do(job, shared)
    finally:
        mallopt(_M_MMAP_THRESHOLD, 2**17)
        mallopt(_M_TRIM_THRESHOLD, int(trim))


def _do(job: Job, shared: Sequence[Any]) -> _Outcome:
    """The job's result, and its warnings, which nobody would see in a worker."""
    with warnings.catch_warnings(record=True) as caught:
        result = job(*shared)
    return result, [warning.message for warning in caught]
