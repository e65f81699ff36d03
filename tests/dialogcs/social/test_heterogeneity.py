import numpy as np
import pytest

from dialogcs import measure_accommodation
from dialogcs.simulate import simulate_turns
from dialogcs.social import compare_speakers


def verdict(**world):
    return compare_speakers(measure_accommodation(simulate_turns("sticky", **world))).heterogeneity.iloc[0]


def test_followers_and_non_followers_differ():
    row = verdict(effect=1.5, one_sided=True, conversations=100)
    assert row["p"] < 0.001
    assert row["sd"] == pytest.approx(0.75, abs=0.15)


def test_one_pull_at_different_base_rates_is_no_difference():
    p = [verdict(effect=1.5, speaker_sd=1, conversations=12, turns=200, seed=seed)["p"] for seed in range(60)]
    assert np.mean(np.less(p, 0.05)) <= 0.12
    assert 0.35 < np.mean(p) < 0.65


def test_too_little_talk_gives_a_reason():
    row = verdict(conversations=30, turns=20)
    assert np.isnan(row["p"])
    assert "too few speakers" in row["reason"]
