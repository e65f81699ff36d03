"""Priming, alignment and usage as analyses of a study."""

import pandas as pd
import pytest

from corpora_adapters import read
from corpora_adapters.formats import native
from corpora_adapters.reading import plan, read_options
from dialogcs import Runner, Settings, compare_usage, fit_priming, make_turns, measure_alignment, run_study, save_study
from dialogcs.simulate import simulate_transcripts
from dialogcs.study import running
from dialogcs.study.analyses import alignment, priming, usage

SETTINGS = Settings(compare=("age",), align=("cmi",), responder="sex=female", priming_formula=". + partner_prime:age")


@pytest.fixture(scope="module")
def transcripts():
    return simulate_transcripts(conversations=16, turns=80, effect=1)


@pytest.fixture(scope="module")
def shards(transcripts, tmp_path_factory):
    folder, names = tmp_path_factory.mktemp("shards"), transcripts.conversations["conversation"]
    for at in (0, 8):
        native.write_parquet(transcripts.select(names[at : at + 8]), folder / f"{at}.parquet")
    return folder


def tables_of(study):
    return {name: table for module in (usage, priming, alignment) for name, table in module.run(study).tables.items()}


def test_a_study_gives_the_figures_of_the_functions(transcripts):
    tables, direction = tables_of(run_study(transcripts, SETTINGS)), {"responder": "sex=female"}
    expected = fit_priming(transcripts, SETTINGS.priming_formula, **direction).tables()
    expected |= compare_usage(transcripts, "age", **direction).tables()
    expected |= measure_alignment(make_turns(transcripts), speakers=transcripts.speakers, **direction).tables()
    for name in ("priming", "usage", "proximity", "alignment"):
        pd.testing.assert_frame_equal(tables[name][: len(expected[name])], expected[name], check_dtype=False)
    assert tables["alignment_dynamics"]["aligned"].unique().tolist() == ["length", "cmi"]


def test_priming_of_a_very_large_corpus_is_that_of_a_sample_however_it_is_parted(transcripts, shards, monkeypatch):
    monkeypatch.setattr(running, "TEXT_LIMIT", 0)
    monkeypatch.setattr(priming, "FIT_LIMIT", plan([shards], None, read_options()).whole.size / 2)
    samples = []
    for part_size in (0.001, 16):
        study = run_study(shards, SETTINGS, runner=Runner(part_size=part_size))
        drawn = {name for sample in study.corpus.kept["priming"] for name in sample.table["thread"]}
        found = priming.run(study)
        expected = fit_priming(transcripts.select(drawn), SETTINGS.priming_formula, responder="sex=female").tables()
        pd.testing.assert_frame_equal(found.tables["priming"], expected["priming"], check_dtype=False, rtol=1e-4)
        assert "a random 50%" in found.notes[0]
        samples.append(drawn)
    assert samples[0] == samples[1] and 4 <= len(samples[0]) <= 12


def test_awkward_columns_and_a_part_that_changes_between_conversations(tmp_path):
    rows = [(chat, name, "leads" if (name == "a") == chat % 2 else "follows") for chat in range(4) for name in "abab"]
    table = pd.DataFrame(rows, columns=["conversation", "speaker", "part"]).assign(text="la milk", tags="spa eng")
    table["extra"] = [[1], {"a": 1}, "x", 2] * 4
    study = run_study(
        read(table, local_speakers=False, keep_copies=True), Settings(prompter="part=leads", extra_models=False)
    )
    save_study(study, tmp_path, report=False, workbook=False)
    utterances = pd.read_parquet(tmp_path / "priming_utterances.parquet")
    assert set(utterances.loc[utterances["analysed"] == 1, "part"]) == {"follows"}
