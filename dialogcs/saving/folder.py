"""A folder of results, replaced all at once or not at all."""

import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from corpora_adapters.interface import PathLike, listed_outputs, move_in, refuse_inputs, write_output_list
from dialogcs.errors import InputError

__all__ = ["check_folder", "results_folder"]

LOCK = ".dialogcs-lock"
LOCK_SECONDS = 120
"""How long a run waits for another to finish writing in the same folder."""
_SCRATCH = ".dialogcs-unfinished-"


def check_folder(folder: PathLike, names: Iterable[str] = (), inputs: Collection[PathLike] = ()) -> list[Path]:
    """Refuse a place that results cannot be written to. A command does this before any long work.

    Args:
        folder: Where the results go.
        names: Files that will be written there.
        inputs: The files that are read. None of them may be replaced or removed.

    Returns:
        The files of an earlier run, which the results replace.
    """
    folder = Path(folder)
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise InputError("this is a file. Give a folder for the results.", existing)
    if not os.access(existing, os.W_OK):
        raise InputError("there is no permission to write here. Give another folder for the results.", existing)
    old, new = [folder / name for name in listed_outputs(folder)], [folder / name for name in names]
    refuse_inputs(old + new, inputs)
    for path in new:
        if path not in old and os.path.lexists(path):
            raise InputError(
                "a result would replace this file, which dialogcs did not write, or which has been changed since. "
                "Move it, or give another folder for the results.",
                path,
            )
    return old


@contextmanager
def results_folder(folder: PathLike, inputs: Collection[PathLike] = ()) -> Iterator[Path]:
    """A scratch folder to write into. If the block ends well, its files replace the last run's in ``folder``.

    Nothing that dialogcs did not write is ever changed, nor any of the ``inputs``. Runs into one folder take turns.
    """
    folder = Path(folder)
    with _turn_in(folder):
        for abandoned in folder.glob(f"{_SCRATCH}*"):  # By a run that was killed.
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder, ignore_cleanup_errors=True) as scratch:
            yield Path(scratch)
            _swap(Path(scratch), folder, inputs)


@contextmanager
def _turn_in(folder: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    if not folder.is_dir() or not os.access(folder, os.W_OK):
        check_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / LOCK, timeout=LOCK_SECONDS):
            yield
    except Timeout:
        raise InputError("another run is writing its results here. Wait, or give another folder.", folder) from None


def _swap(scratch: Path, folder: Path, inputs: Collection[PathLike]) -> None:
    try:
        old = check_folder(folder, write_output_list(scratch), inputs)
        with _uninterrupted():
            move_in(scratch, folder, old)
    except PermissionError as error:
        raise InputError(
            "this cannot be replaced: it may be open in another program, such as Excel. Close it and run again. "
            "The earlier results are as they were.",
            error.filename or folder,
        ) from None
    for emptied in {path.parent for path in old} - {folder}:
        with suppress(OSError):
            emptied.rmdir()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Put off Ctrl-C and termination until the block has ended."""
    caught: list[int] = []
    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: signal.signal(number, lambda number, _: caught.append(number)) for number in signals}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for pending in caught[:1]:
            signal.raise_signal(pending)
