"""A corpus that is treated as a very large one gives the figures of an ordinary one, or of a stated sample."""

import weakref
from dataclasses import replace

import networkx as nx
import pandas as pd
import pytest

from corpora_adapters.formats import native
from corpora_adapters.reading import plan, read, read_options
from dialogcs import Runner, Settings, fit_priming, measure_accommodation, run_study, save_study
from dialogcs.simulate import simulate_turns, speak

SETTINGS = Settings(marked="spa", taus=0, max_n=1, extra_models=False, compare=["source"])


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
        patch.setattr("dialogcs.study.size.TEXT_LIMIT", plan([shards], None, read_options()).whole.size / 2)
        patch.setattr("dialogcs.study.size.ROW_LIMIT", 300)
        patch.setattr("dialogcs.study.size.ROW_LIMIT_WITHOUT_TESTS", 1000)
        study = run_study(shards, SETTINGS, runner=Runner(part_size=0))
        assert study.tables
        return study


def test_what_does_not_need_single_words_rests_on_the_whole_corpus(ordinary, large):
    assert set(ordinary) - set(large.tables) >= {"survival"} and large.transcripts is None
    sampled = ("priming", "alignment", "alignment_dynamics")
    for name, table in large.tables.items():
        if name not in sampled and len(ordinary[name]) <= 300:
            pd.testing.assert_frame_equal(table, ordinary[name], obj=name)
    assert all(name in large.omissions[-1] for name in sampled) and "latency" not in large.omissions[-1]


def test_the_rest_is_that_of_a_sample_however_the_corpus_is_parted(large, shards, monkeypatch):
    sample = large.corpus.sample
    assert 14 <= len(sample) <= 34
    expected = fit_priming(read(shards).select(sample)).tables()["priming"]
    pd.testing.assert_frame_equal(large.tables["priming"], expected)
    monkeypatch.setattr("dialogcs.study.size.TEXT_LIMIT", plan([shards], None, read_options()).whole.size / 2)
    assert run_study(shards, SETTINGS).corpus.sample == sample


def test_speakers_and_pairs_are_listed_for_the_next_turn_only(ordinary, shards, monkeypatch):
    monkeypatch.setattr("dialogcs.study.size.TEXT_LIMIT", 0)
    study = run_study(shards, replace(SETTINGS, max_n=3))
    pd.testing.assert_frame_equal(study.tables["speakers"], ordinary["speakers"])
    assert study.accommodation["n"].max() == 3 and any("max_n = 1: speakers" in said for said in study.omissions)


def test_a_long_table_keeps_the_rows_that_have_a_test(ordinary, large):
    tested = ordinary["dyads"].dropna(subset="p", ignore_index=True)
    assert len(tested) < len(ordinary["dyads"])
    pd.testing.assert_frame_equal(large.tables["dyads"], tested)


@pytest.mark.filterwarnings("ignore:the corpus is too large for explore")
def test_the_report_and_the_network_are_written_and_say_what_is_left_out(large, tmp_path):
    assert "survival.csv" not in save_study(large, tmp_path, workbook=False)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("survival.csv would have", "A random", "speakers could be tested"))
    assert nx.read_graphml(tmp_path / "network_spa.graphml").number_of_edges()


def test_openings_leave_memory_as_soon_as_they_are_done_with():
    result = measure_accommodation(simulate_turns(conversations=8, turns=20)[["conversation", "speaker", "marked"]])
    assert result.openings.full is result.openings and len(result.summary)
    openings = weakref.ref(result.openings)
    del result
    assert openings() is None
