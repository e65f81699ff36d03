"""A corpus that is treated as a very large one gives the figures of an ordinary one, in fewer rows."""

import weakref

import networkx as nx
import pandas as pd
import pytest

from corpora_adapters.formats import native
from dialogcs import Runner, Settings, measure_accommodation, run_study, save_study
from dialogcs.simulate import simulate_turns, speak

SETTINGS = Settings(marked="spa", taus=0, max_n=2, extra_models=False, compare=["source"])


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    """Some long conversations, and many that are too short for a pair's test."""
    folder = tmp_path_factory.mktemp("shards")
    for name, conversations, length in (("long", 8, 150), ("short", 40, 12)):
        turns = simulate_turns(conversations=conversations, turns=length, base=-1, effect=1)
        turns[["conversation", "speaker"]] = name + turns[["conversation", "speaker"]]
        native.write_parquet(speak(turns), folder / f"{name}.parquet")
    return folder


@pytest.fixture(scope="module")
def ordinary(shards):
    return run_study(shards, SETTINGS).tables


@pytest.fixture(scope="module")
def large(ordinary, shards):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dialogcs.study.running.TEXT_LIMIT", 0)
        patch.setattr("dialogcs.study.study.DETAIL_LIMIT", 0)
        yield run_study(shards, SETTINGS, runner=Runner(part_size=0))


def test_every_estimate_is_made(ordinary, large):
    assert set(ordinary) - set(large.tables) == {"survival"}
    whole = [name for name in ordinary if name.startswith("latency")]
    for name in (*whole, "verdict", "accommodation", "speakers", "heterogeneity", "groups", "leaders", "convergence"):
        in_turns = ordinary[name].query("unit == 'turns'") if "unit" in ordinary[name] else ordinary[name]
        pd.testing.assert_frame_equal(large.tables[name], in_turns.reset_index(drop=True), obj=name)


def test_the_report_and_the_network_are_written_and_say_what_is_left_out(large, tmp_path):
    assert "survival.csv" not in save_study(large, tmp_path, workbook=False)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("there is no survival.csv", "speakers tested"))
    edges = large.tables["dyads"].query("language == 'spa' and baseline == 'matched' and n == 1")
    assert nx.read_graphml(tmp_path / "network_spa.graphml").number_of_edges() == len(edges)


def test_a_cluster_gives_the_same_tables(shards, large):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None, silence_logs=50
    ) as cluster:
        spread = run_study(shards, SETTINGS, runner=Runner(scheduler=cluster.scheduler_address, part_size=0))
    assert spread.brief and spread.tables.keys() == large.tables.keys()
    for name, table in large.tables.items():
        pd.testing.assert_frame_equal(spread.tables[name], table, check_exact=True, obj=name)


def test_openings_leave_memory_as_soon_as_they_are_done_with():
    result = measure_accommodation(simulate_turns(conversations=8, turns=20)[["conversation", "speaker", "marked"]])
    assert result.openings.full is result.openings and len(result.summary)
    openings = weakref.ref(result.openings)
    del result
    assert openings() is None
