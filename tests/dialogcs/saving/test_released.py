"""``version-1`` and ``version-2`` are results folders as 0.1.0 and 0.2.0 wrote them, from the invented example."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

from corpora_adapters.files.outputs import listed_outputs
from dialogcs import InputError, Settings, run_study, save_study
from dialogcs.simulate import simulate_transcripts

RELEASED = Path(__file__).parent / "version-1"


def first_release(tmp_path):
    """A copy of the folder, as if written a minute ago. Git keeps no times."""
    folder, then = shutil.copytree(RELEASED, tmp_path / "results"), time.time() - 60
    for path in folder.iterdir():
        os.utime(path, (then, then))
    return folder


def test_a_released_folder_is_replaced_whole_and_its_settings_still_run(tmp_path):
    folder = first_release(tmp_path)
    (folder / "mine.txt").write_text("mine")
    before = json.loads((folder / "run.json").read_text())
    study = run_study(
        simulate_transcripts(conversations=2, turns=30), Settings(**before["settings"] | {"marked": (), "words": "she"})
    )
    written = save_study(study, folder, report=False, workbook=False)
    assert {path.name for path in folder.glob("[!.]*")} == {*written, "mine.txt"}
    assert "network_spa.graphml" not in written

    after = json.loads((folder / "run.json").read_text())
    assert after["format"] == before["format"] and set(before) - set(after) == {"read", "tagging"}
    for part in ("settings", "counts", "versions"):
        assert set(before[part]) <= set(after[part])


def test_a_users_table_in_a_released_folder_is_told_from_ours(tmp_path):
    folder = first_release(tmp_path)
    assert set(listed_outputs(folder)) == {path.name for path in folder.iterdir()} - {".dialogcs-outputs"}
    (folder / "speakers.csv").write_text('"speaker","language","age"\n"Ana","spa",30\n')
    assert "speakers.csv" not in listed_outputs(folder)


def test_a_folder_of_the_second_release_is_replaced_whole_and_its_settings_still_run(tmp_path):
    folder = shutil.copytree(RELEASED.with_name("version-2"), tmp_path / "results")
    assert set(listed_outputs(folder)) == {path.name for path in folder.glob("[!.]*")}
    settings = Settings(**json.loads((folder / "run.json").read_text())["settings"], only="accommodation")
    study = run_study(simulate_transcripts(conversations=2, turns=30), settings)
    written = save_study(study, folder, report=False, workbook=False)
    assert {path.name for path in folder.glob("[!.]*")} == set(written) and "speakers.csv" not in written


@pytest.mark.parametrize("name", ["verdict.csv", "run.json"])
def test_a_file_of_the_first_release_that_has_been_edited_is_not_replaced(tmp_path, name):
    folder = first_release(tmp_path)
    edited = (folder / name).read_bytes() + b"my remark\n"
    (folder / name).write_bytes(edited)
    study = run_study(simulate_transcripts(conversations=2, turns=30), Settings(only="verdict"))
    with pytest.raises(InputError, match="changed since"):
        save_study(study, folder, report=False, workbook=False)
    assert (folder / name).read_bytes() == edited
