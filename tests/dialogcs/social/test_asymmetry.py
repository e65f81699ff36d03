import numpy as np
import pytest

from dialogcs import measure_accommodation
from dialogcs.simulate import simulate_turns
from dialogcs.social import compare_speakers


def social(turns):
    return compare_speakers(measure_accommodation(turns, max_n=1))


def test_the_leader_is_the_one_who_is_followed():
    found = social(simulate_turns("sticky", conversations=1, turns=4000, effect=1.5, one_sided=True))
    row = found.asymmetry.iloc[0]
    assert (row["first"], row["leader"]) == ("s1", "s1")
    assert row["ci_low"] < 1.5 < row["ci_high"]
    assert row["second_follows"] == found.edges.query("responder == 's2'")["estimate"].item()
    assert 0 < row["difference_low"] < row["second_follows"] - row["first_follows"] < row["difference_high"]
    assert found.leaders["lead"].tolist() == pytest.approx([row["asymmetry"], -row["asymmetry"]])
    assert 0 < found.leaders["score"][0] < row["asymmetry"]


def test_swapping_the_names_changes_nothing():
    turns = simulate_turns(conversations=1, turns=1000, effect=1.5, one_sided=True)
    one, other = (social(t).asymmetry.iloc[0] for t in (turns, turns.replace({"speaker": {"s1": "z"}})))
    assert other[["asymmetry", "ci_low", "difference"]].tolist() == pytest.approx(
        one[["asymmetry", "ci_low", "difference"]].tolist()
    )


def test_one_pull_at_different_base_rates_is_no_asymmetry():
    table = social(simulate_turns(conversations=150, turns=1500, effect=1.5, speaker_sd=1)).asymmetry
    assert (table["p"] < 0.05).mean() < 0.09
    assert ((table["difference_low"] > 0) | (table["difference_high"] < 0)).mean() > 0.3


def test_a_dyad_with_few_triggers_has_a_reason():
    row = social(simulate_turns(conversations=1, turns=20)).asymmetry.iloc[0]
    assert np.isnan(row["asymmetry"])
    assert row["leader"] is None
    assert "5 informative triggers" in row["reason"]
