import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora. Tests that need it are skipped where it is absent."""
    folder = Path(os.environ.get("DIALOGCS_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the real corpora are absent; set DIALOGCS_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def miami(data):
    """Bangor Miami as Transcripts. Shared between tests: do not change it."""
    from corpora_adapters import read

    return read(data / "bangor" / "miami")


class Run(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run the dialogcs command in this process: cli("inspect", path) gives (code, out, err)."""
    from dialogcs.cli import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """A working folder that holds the manual's example files."""
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("dialogcs.pos.tagger.user_cache_path", lambda *_, **__: tmp_path.parent / "cache")
    monkeypatch.setenv("MPLBACKEND", "agg")
