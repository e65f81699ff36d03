"""The tests and intervals, against enumeration and against simulations with a known answer."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from statsmodels.stats.multitest import multipletests

from dialogcs import measure_accommodation
from dialogcs.simulate import simulate_turns
from dialogcs.stats.multiplicity import false_discovery, holm
from dialogcs.stats.randomisation import Series, Sums, flip_test, shift_test


def test_sign_flips_equal_enumeration_and_the_interval_inverts_them():
    rng = np.random.default_rng(0)
    xy, xx = rng.normal(1, 1, 9), rng.uniform(5, 15, 9)

    def p(b):
        sums = xy - b * xx
        return np.mean([abs(sums @ signs) >= abs(sums.sum()) - 1e-12 for signs in product([1, -1], repeat=9)])

    test = flip_test(Sums(xy[:, None], xx))
    assert test.p[0] == p(0)
    assert flip_test(Sums(xy[:, None], xx), null=0.03).p[0] == p(0.03)
    for edge, outwards in ((test.ci_low[0], -1e-6), (test.ci_high[0], 1e-6)):
        assert p(edge + outwards) < 0.05 <= p(edge - outwards)


def test_flipped_triggers_are_residualised_again():
    rng = np.random.default_rng(2)
    controls, cluster = np.linalg.qr(rng.normal(size=(24, 10)))[0], np.arange(24) // 3
    residual = np.eye(24) - controls @ controls.T
    x, y = residual @ rng.normal(size=24), residual @ rng.normal(size=24)
    flipped = [residual @ (x * np.array(signs)[cluster]) for signs in product([1, -1], repeat=8)]
    sizes = np.array([abs(one @ y) / np.linalg.norm(one) for one in flipped])
    sums = (x[:, None] * np.column_stack([y, x, controls])).reshape(8, 3, -1).sum(axis=1)
    assert flip_test(Sums(sums[:, :1], sums[:, 1], sums[:, 2:])).p[0] == np.mean(sizes >= sizes[0] - 1e-12)


def test_shifts_equal_enumeration():
    rng = np.random.default_rng(1)
    block = rng.normal(size=(16, 3))
    control = block[:, 2] / np.linalg.norm(block[:, 2])
    y, x = (column - control * (control @ column) for column in block.T[:2])

    def statistic(one, other):
        moved = np.r_[np.roll(x[:7], one), np.roll(x[7:], other)]
        moved -= control * (control @ moved)
        return abs(moved @ y) / np.linalg.norm(moved)

    expected = np.mean([statistic(*shifts) >= statistic(0, 0) - 1e-12 for shifts in product(range(7), range(9))])
    assert shift_test([Series(np.column_stack([y, x, control]), np.array([7, 9]))], 1).p[0] == pytest.approx(expected)


@given(st.integers(1, 12), st.integers(8, 80), st.integers(0, 999))
def test_intervals_agree_with_tests(conversations, turns, seed):
    summary = measure_accommodation(
        simulate_turns(conversations=conversations, turns=turns, base=-1, effect=1, seed=seed), max_n=2
    ).summary
    rows = summary.dropna(subset="ci_low")
    assert ((rows["p"] < 0.05) == ((rows["ci_low"] > 0) | (rows["ci_high"] < 0))).all()
    assert rows["estimate"].between(rows["ci_low"], rows["ci_high"]).all()
    assert summary.loc[summary["p"].isna(), "reason"].notna().all()


def rejections(world, runs, **changes):
    summaries = [
        measure_accommodation(simulate_turns(world, seed=seed, **changes), max_n=1).summary for seed in range(runs)
    ]
    return (pd.concat(summaries).query("n == 1").set_index("baseline")["p"] < 0.05).groupby(level=0).mean()


def test_varied_scenes_fool_the_papers_test_alone():
    share = rejections("varied-scenes", 60)
    assert share["analytic"] > 0.9
    assert share[["matched", "local"]].max() < 0.14


def test_drift_fools_matched_and_not_local():
    share = rejections("drift", 30, conversations=20)
    assert share["matched"] > 0.8
    assert share["local"] < 0.17


def test_a_single_dyad_has_a_valid_test_with_power():
    assert rejections("sticky", 100, conversations=1, turns=200)["matched"] < 0.11
    assert rejections("sticky", 20, conversations=1, effect=1.5)["matched"] > 0.7


def test_a_short_dyad_is_not_called_divergent():
    runs = [simulate_turns(conversations=1, turns=80, base=-1, seed=seed) for seed in range(100)]
    rows = pd.concat(measure_accommodation(turns, max_n=1, baselines="matched").summary[:1] for turns in runs)
    assert abs(rows["estimate"].mean()) < 0.05  # With controls that odd and even turns share, it is below -0.1.
    assert (rows["p"] < 0.05).mean() < 0.1


def test_the_interval_on_a_few_triggers_covers_a_large_effect():
    """Shifts alone measure the noise at the low base rate, and would cover it far less often."""
    runs = [simulate_turns(conversations=1, base=-3.5, speaker_sd=0, effect=3, seed=seed) for seed in range(40)]
    rows = pd.concat(
        measure_accommodation(turns, max_n=1).speakers.query("baseline == 'matched' and n == 1") for turns in runs
    )
    truth = expit(-0.5) - expit(-3.5)
    rows = rows.dropna(subset="ci_low")
    assert ((rows["ci_low"] <= truth) & (truth <= rows["ci_high"])).mean() > 0.88


def test_a_very_long_dyad_is_shifted_in_pieces():
    assert rejections("sticky", 1, conversations=1, turns=30_000, effect=0.4)["matched"] == 1
    assert rejections("sticky", 3, conversations=1, turns=12_000)["matched"] == 0


def test_chains_of_one_thread_are_not_independent():
    turns = simulate_turns(conversations=10, turns=60, base=-1)
    tests = [
        measure_accommodation(t, baselines="matched").summary["test"][0] for t in (turns, turns.assign(thread="one"))
    ]
    assert tests == ["sign flips", "circular shifts"]


@settings(max_examples=8)  # statsmodels collects garbage on every call.
@given(st.lists(st.floats(0, 1), min_size=3))
def test_corrections_equal_statsmodels(p):
    assert holm(np.array([np.nan, *p]))[1:] == pytest.approx(multipletests(p, method="holm")[1])
    assert false_discovery(np.array([np.nan, *p]))[1:] == pytest.approx(multipletests(p, method="fdr_bh")[1])


def test_one_stretch_of_agreement_in_a_dyad_is_not_enough():
    """Shifts alone give p = 0.002. The flips of stretches of time count it as the one occasion that it is."""
    turns = simulate_turns(conversations=1, turns=600, base=-1.5, speaker_sd=0)
    turns.loc[300:399, "marked"] = np.repeat(np.random.default_rng(0).random(50) < 0.5, 2)
    assert measure_accommodation(turns, max_n=1, baselines="matched").summary["p"][0] > 0.05
