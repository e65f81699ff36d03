"""Jobs give the same results, errors and warnings wherever they are done."""

import os
import warnings

import pytest

from dialogcs import AnalysisError, DialogcsWarning, Runner, Settings, run_study, save_study
from dialogcs.simulate import simulate_transcripts


@pytest.mark.parametrize("fork", [True, False])
def test_every_file_is_the_same_on_one_core_and_on_three(tmp_path, monkeypatch, fork):
    if not fork:
        monkeypatch.setattr("dialogcs.parts.CAN_FORK", False)
    corpus, files = simulate_transcripts(conversations=9, turns=60, base=-1, effect=1), []
    for jobs in (1, 3 if fork else 2):
        study = run_study(corpus, Settings(marked="spa", only="speakers"), runner=Runner(jobs))
        save_study(study, tmp_path / str(jobs), workbook=False)
        files.append({path.name: path.read_bytes() for path in (tmp_path / str(jobs)).rglob("[!.]*.*")})
    assert files[0] == files[1] and b"<svg" in files[0]["report.html"]


def test_a_workers_warning_and_error_reach_the_caller():
    def warn(text):
        warnings.warn(text, DialogcsWarning, stacklevel=1)
        return os.getpid()

    def refuse(text):
        raise AnalysisError(text)

    with pytest.warns(DialogcsWarning, match="shared"):
        assert os.getpid() not in Runner(2).map([warn, warn], "", "shared")
    with pytest.raises(AnalysisError, match="shared"):
        Runner(2).map([refuse, refuse], "", "shared")
    with pytest.raises(AnalysisError, match="lack of memory"):
        Runner(2).map([os._exit, os._exit], "", 9)


@pytest.mark.parametrize("cost", [{"seconds": 0.1}, {"seconds": 600, "gigabytes": 6}])
def test_by_default_little_work_and_large_work_stay_in_this_process(cost):
    assert Runner().map([lambda _: os.getpid()] * 2, "", None, **cost) == [os.getpid()] * 2
