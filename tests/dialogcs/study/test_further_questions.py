"""Priming, alignment and usage as analyses of a study."""

import pandas as pd
import pytest

from corpora_adapters import read
from dialogcs import Settings, compare_usage, fit_priming, make_turns, measure_alignment, run_study, save_study
from dialogcs.simulate import simulate_transcripts

SETTINGS = Settings(
    compare="age",
    align="cmi",
    responder="sex=female",
    priming_formula=". + partner_prime:age",
    only=("usage", "priming", "alignment"),
)


@pytest.fixture(scope="module")
def transcripts():
    return simulate_transcripts(conversations=16, turns=80, effect=1)


def test_a_study_gives_the_figures_of_the_functions(transcripts):
    tables, direction = run_study(transcripts, SETTINGS).tables, {"responder": "sex=female"}
    expected = fit_priming(transcripts, SETTINGS.priming_formula, **direction).tables()
    expected |= compare_usage(transcripts, "age", **direction).tables()
    expected |= measure_alignment(make_turns(transcripts), speakers=transcripts.speakers, **direction).tables()
    expected["alignment"]["p_holm"] = tables["alignment"]["p_holm"]  # A study corrects for its other features.
    for name in ("priming", "usage", "proximity", "alignment"):
        pd.testing.assert_frame_equal(tables[name][: len(expected[name])], expected[name], check_dtype=False)
    assert tables["alignment_dynamics"]["aligned"].unique().tolist() == ["length", "cmi"]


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
