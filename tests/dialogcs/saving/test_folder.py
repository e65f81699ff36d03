import itertools
import multiprocessing
import os
import sys
import threading
from pathlib import Path

import pytest

from corpora_adapters.files.outputs import listed_outputs
from dialogcs import InputError
from dialogcs.saving import folder as folder_module
from dialogcs.saving.folder import check_folder, results_folder

NAMES = ("a.csv", "figures/b.svg", "tables.xlsx", "z.csv")


def write(folder, text, names=NAMES, inputs=(), meanwhile=lambda: None):
    with results_folder(folder, inputs) as scratch:
        for name in names:
            (scratch / name).parent.mkdir(exist_ok=True)
            (scratch / name).write_text(text)
            meanwhile()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith(".dialogcs"))
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_result_that_the_user_has_replaced_is_theirs(tmp_path):
    write(tmp_path, "old")
    (tmp_path / "z.csv").write_text("mine")
    with pytest.raises(InputError, match="changed since"):
        write(tmp_path, "new")
    assert contents(tmp_path) == dict.fromkeys(NAMES, "old") | {"z.csv": "mine"}
    write(tmp_path, "new", ["a.csv"])
    assert contents(tmp_path) == {"a.csv": "new", "z.csv": "mine"}
    assert listed_outputs(tmp_path) == ["a.csv"] and not (tmp_path / "figures").exists()


@pytest.mark.parametrize("names", [NAMES, ["a.csv"]], ids=["replaced", "removed"])
def test_a_result_that_is_an_input_stays(tmp_path, names):
    write(tmp_path, "old")
    with pytest.raises(InputError, match="one of the inputs"):
        write(tmp_path, "new", names, [tmp_path / "figures" / ".." / "z.csv"])
    assert contents(tmp_path) == dict.fromkeys(NAMES, "old")


def test_a_locked_file_leaves_all_the_old_results(tmp_path, monkeypatch):
    write(tmp_path, "old")
    replace = Path.replace

    def unless_locked(path, target):
        if tmp_path / "tables.xlsx" in (path, target):
            raise PermissionError(13, "in use", str(path))
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", unless_locked)
    with pytest.raises(InputError, match=r"tables\.xlsx.*Excel"):
        write(tmp_path, "new")
    assert contents(tmp_path) == dict.fromkeys(NAMES, "old")
    assert listed_outputs(tmp_path) == list(NAMES)


def test_two_runs_take_turns(tmp_path):
    second = threading.Thread(target=write, args=(tmp_path, "second", NAMES[1:]))

    def start_the_second():
        if second.ident is None:
            second.start()
        second.join(0.05)

    write(tmp_path, "first", meanwhile=start_the_second)
    second.join()
    assert contents(tmp_path) == dict.fromkeys(NAMES[1:], "second")


def test_a_run_does_not_wait_for_ever(tmp_path, monkeypatch):
    monkeypatch.setattr(folder_module, "LOCK_SECONDS", 0)
    refusals = []

    def other_run():
        with pytest.raises(InputError, match="another run") as refusal:
            write(tmp_path, "second")
        refusals.append(refusal)

    other = threading.Thread(target=other_run)
    write(tmp_path, "first", ["a.csv"], meanwhile=lambda: (other.start(), other.join()))
    assert refusals and contents(tmp_path) == {"a.csv": "first"}


def killed_in_the_swap(folder, after):
    """Run in another process, which dies without warning once it has moved so many files."""

    def run():
        moves, replace = itertools.count(), Path.replace
        Path.replace = lambda path, target: os._exit(9) if next(moves) == after else replace(path, target)
        write(folder, "new", ["a.csv", "figures/b.svg", "y.csv"])

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    process.join()
    return process.exitcode == 9


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_after_a_kill_at_any_moment_of_the_swap_the_next_run_finds_one_whole_set(tmp_path):
    old, new = dict.fromkeys(NAMES, "old"), dict.fromkeys(["a.csv", "figures/b.svg", "y.csv"], "new")
    for after in itertools.count():
        folder = tmp_path / str(after)
        write(folder, "old")
        if not killed_in_the_swap(folder, after):
            break
        check_folder(folder, NAMES)
        assert (new if after else old).items() <= contents(folder).items()
        assert set(listed_outputs(folder)) == set(new if after else old)
        write(folder, "third", ["a.csv"])
        assert {path.name for path in folder.rglob("*.csv")} == {"a.csv"} and contents(folder) == {"a.csv": "third"}
    assert after > 8


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_a_file_that_the_user_wrote_after_the_kill_stays(tmp_path):
    write(tmp_path, "old")
    assert killed_in_the_swap(tmp_path, 3)
    for name in ("a.csv", "z.csv"):
        (tmp_path / name).write_text("my own")
    with pytest.raises(InputError, match="changed since"):
        write(tmp_path, "third")
    assert contents(tmp_path) == {"a.csv": "my own", "z.csv": "my own", "figures/b.svg": "new", "y.csv": "new"}
