"""The analysis that docs/architecture.md writes against an ordinary table works everywhere, unchanged."""

import re
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from sklearn.base import clone

from corpora_adapters.interface import write_parquet
from dialogcs import AnalysisError, Runner, Settings, make_turns, run_study
from dialogcs.simulate import simulate_transcripts
from dialogcs.study import analyses, tasks
from dialogcs.study.tables import SCHEMAS

PAGE = Path(__file__).parents[3] / "docs" / "architecture.md"
SETTINGS = Settings(marked="spa", only="length")


@pytest.fixture
def new(monkeypatch):
    names = {"__name__": "__main__"}
    exec(re.search(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[1], names)
    monkeypatch.setattr(analyses, "ANALYSES", [*analyses.ANALYSES, names["ANALYSIS"]])
    monkeypatch.setitem(SCHEMAS, "turn_length", names["SCHEMA"])
    return SimpleNamespace(**names)


@pytest.fixture(scope="module")
def transcripts():
    return simulate_transcripts(conversations=6, turns=30)


@pytest.fixture(scope="module")
def shards(transcripts, tmp_path_factory):
    folder, names = tmp_path_factory.mktemp("shards"), transcripts.conversations["conversation"]
    for at in (0, 2, 4):
        write_parquet(transcripts.select(names[at : at + 2]), folder / f"{at}.parquet")
    return folder


@pytest.fixture
def expected(new, transcripts):
    result = new.measure_length(make_turns(transcripts))
    assert len(result.summary) == 12 and result.summary.notna().all(axis=None) and result.reading in repr(result)
    return result.summary


def test_as_a_transformer(new, transcripts, expected):
    corpus = clone(new.TurnLength()).fit_transform(transcripts.to_corpus())
    assert corpus.meta["length"] == expected.to_dict("records")


@pytest.mark.parametrize(("jobs", "text_limit"), [(1, 10**9), (1, 0), (2, 0)])
def test_in_parts_however_large_the_corpus(shards, expected, monkeypatch, jobs, text_limit):
    monkeypatch.setattr("dialogcs.study.size.TEXT_LIMIT", text_limit)
    study = run_study(shards, SETTINGS, runner=Runner(jobs, part_size=0))
    pd.testing.assert_frame_equal(study.tables["turn_length"], expected, check_dtype=False)


def test_on_dask(shards, expected):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50
    ) as cluster:
        tables = run_study(shards, SETTINGS, runner=Runner(scheduler=cluster.scheduler_address, part_size=0)).tables
    pd.testing.assert_frame_equal(tables["turn_length"], expected)


def test_under_anonymous_with_a_report_of_only_that(cli, shards, expected, tmp_path):
    assert cli("analyze", shards, "--only", "length", "--anonymous", "--no-extras", "--out", tmp_path).code == 0
    written = pd.read_csv(tmp_path / "turn_length.csv")
    assert list(written) == ["speaker", "letters", "seconds"] and written["speaker"].str.match(r"Speaker \d+$").all()
    assert written["letters"].tolist() == pytest.approx(expected["letters"].tolist())
    assert (tmp_path / "report.html").exists() and not (tmp_path / "accommodation.csv").exists()


def test_the_verdict_computes_nothing_else(transcripts, monkeypatch):
    done, run = [], tasks._run
    monkeypatch.setattr(tasks, "_run", lambda task, *more: done.append(task) or run(task, *more))
    assert run_study(transcripts).reading
    assert set(done) == set(analyses.verdict.ANALYSIS.tasks)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"only": "latncy"}, "any of verdict"),
        ({"only": "mixing", "compare": "sex"}, "leaves out"),
        ({"only": "usage", "compare": "partner"}, "labels utterances"),
        ({"compare": "age", "control": "Age"}, "both compared and held fixed"),
    ],
)
def test_a_choice_of_analyses_that_cannot_be_meant_is_refused(transcripts, settings, said):
    with pytest.raises(AnalysisError, match=said):
        run_study(transcripts, Settings(**settings))
