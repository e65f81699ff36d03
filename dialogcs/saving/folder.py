"""A folder of results, replaced all at once or not at all."""

import json
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from corpora_adapters.interface import (
    PathLike,
    listed_outputs,
    move_in,
    refuse_inputs,
    replacing,
    write_output_list,
)
from dialogcs.errors import InputError

LOCK = ".dialogcs-lock"
LOCK_SECONDS = 120
"""How long a run waits for another to finish writing in the same folder."""
_SCRATCH = ".dialogcs-unfinished-"
# In a scratch folder: the new results; and, once they are complete, the earlier files that they replace.
_NEW, _REPLACED = "new", "replaced.json"


def check_folder(folder: PathLike, names: Iterable[str] = (), inputs: Collection[PathLike] = ()) -> list[Path]:
    """Refuse a place that results cannot be written to. A command does this before any long work.

    If a run was killed while its results moved in, the rest of them are moved in first.

    Args:
        folder: Where the results go.
        names: Files that will be written there.
        inputs: The files that are read. None of them may be replaced or removed.

    Returns:
        The files of an earlier run, which the results replace.
    """
    folder = Path(folder)
    if any(folder.glob(f"{_SCRATCH}*/{_REPLACED}")):
        with _turn_in(folder):
            _recover(folder)
    return _replaceable(folder, names, inputs)


def _replaceable(folder: Path, names: Iterable[str] = (), inputs: Collection[PathLike] = ()) -> list[Path]:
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
        _recover(folder)
        with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder, ignore_cleanup_errors=True) as scratch:
            Path(scratch, _NEW).mkdir()
            yield Path(scratch, _NEW)
            _swap(Path(scratch), folder, inputs)


@contextmanager
def _turn_in(folder: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    if not folder.is_dir() or not os.access(folder, os.W_OK):
        _replaceable(folder)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / LOCK, timeout=LOCK_SECONDS):
            yield
    except Timeout:
        raise InputError("another run is writing its results here. Wait, or give another folder.", folder) from None


def _swap(scratch: Path, folder: Path, inputs: Collection[PathLike]) -> None:
    try:
        old = _replaceable(folder, write_output_list(scratch / _NEW), inputs)
        lists = [folder / path.name for path in (scratch / _NEW).glob(".*")]  # The hidden list of the results.
        stamps = {path.relative_to(folder).as_posix(): _stamp(path) for path in old + lists}
        with _uninterrupted():
            with replacing(scratch / _REPLACED) as journal:
                journal.write_text(json.dumps(stamps), encoding="utf-8")
            try:
                move_in(scratch / _NEW, folder, old, aside_in=scratch)
            finally:
                (scratch / _REPLACED).unlink()
    except PermissionError as error:
        raise InputError(
            "this cannot be replaced: it may be open in another program, such as Excel. Close it and run again. "
            "The earlier results are as they were.",
            error.filename or folder,
        ) from None
    for emptied in {path.parent for path in old} - {folder}:
        with suppress(OSError):
            emptied.rmdir()


def _recover(folder: Path) -> None:
    """Clear up after a run that was killed. If its results had begun to move in, the rest of them follow."""
    for scratch in folder.glob(f"{_SCRATCH}*"):
        if (scratch / _REPLACED).is_file():
            stamps = json.loads((scratch / _REPLACED).read_text(encoding="utf-8"))
            files = {path.relative_to(folder).as_posix(): path for path in (*folder.glob("*"), *folder.glob("*/*"))}
            old = [path for name, path in files.items() if name in stamps and stamps[name] == _stamp(path)]
            for name in files:
                if files[name] not in old and (scratch / _NEW / name).is_file():  # The user has put it there since.
                    (scratch / _NEW / name).unlink()
            move_in(scratch / _NEW, folder, old, aside_in=scratch)
            (scratch / _REPLACED).unlink()
        shutil.rmtree(scratch, ignore_errors=True)


def _stamp(path: Path) -> list[int] | None:
    """What changes when a file is replaced or edited."""
    return [path.stat().st_size, path.stat().st_mtime_ns] if path.is_file() else None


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
