import pandas as pd
import pytest

from dialogcs import AnalysisError
from dialogcs.social import simulate_power


def test_power_grows_with_the_study_and_is_the_level_without_an_effect():
    table = simulate_power([8, 40], 200, [1, 2], runs=20)
    null, small, large = table["power"][:2].mean(), *table["power"][2:]
    assert null <= 0.12 < small < large
    assert large > 0.9
    assert (table["power"] <= table["power_matched"]).all()
    assert (table["ci_low"] <= table["power"]).all()
    assert (table["power"] <= table["ci_high"]).all()


def test_more_languages_cost_power_and_single_speakers_need_more_talk():
    one, many = (simulate_power(8, 200, 2, runs=20, languages=count, by_speaker=True).iloc[0] for count in (1, 10))
    assert many["power"] < one["power"]
    assert one["speakers_found"] < one["power"]


@pytest.mark.parametrize(
    "options", [{"conversations": 0}, {"turns": 10**9}, {"odds_ratio": 0}, {"rate": 12}, {"runs": 0}, {"turns": []}]
)
def test_impossible_settings_are_refused(options):
    with pytest.raises(AnalysisError, match=r"must be|is a whole number|at least one"):
        simulate_power(**options)


def test_the_command_writes_what_the_function_gives(cli, tmp_path):
    run = cli("power", "--conversations", "8,10", "--turns", 60, "--runs", 5, "--out", tmp_path / "power.csv")
    assert run.code == 0
    pd.testing.assert_frame_equal(
        pd.read_csv(tmp_path / "power.csv"), simulate_power([8, 10], 60, runs=5), check_dtype=False
    )


def test_the_command_names_a_bad_list(cli):
    run = cli("power", "--turns", "100-400")
    assert run.code == 2
    assert "--turns takes whole numbers" in run.err
