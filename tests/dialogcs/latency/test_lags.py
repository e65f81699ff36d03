import numpy as np
import pandas as pd
import pytest

from dialogcs import fit_latency
from dialogcs.latency import persistence_in_words
from dialogcs.latency.persistence import persistence
from dialogcs.simulate import simulate_turns
from dialogcs.stats.likelihoods import Logistic
from dialogcs.stats.solver import maximise


def log_odds(fit):
    return np.log(fit.lags.query("baseline == 'matched'")["odds_ratio"]).tolist()


def test_matched_pairs_give_the_ratio_of_discordant_pairs():
    exposed = np.array([1, 0] * 30 + [0, 1] * 10 + [1, 1] * 7)
    model = Logistic([exposed], np.tile([True, False], 47), np.repeat(np.arange(47), 2))
    fit = maximise(model, ["x"])
    assert np.exp(fit.coefficients[0]) == pytest.approx(3, rel=1e-3)
    assert fit.covariance[0, 0] == pytest.approx(1 / 30 + 1 / 10, rel=0.01)


def test_small_strata_come_close_to_the_exact_conditional_likelihood():
    from statsmodels.discrete.conditional_models import ConditionalLogit

    rng = np.random.default_rng(0)
    stratum, x = np.repeat(np.arange(150), 4), (rng.random(600) < 0.4).astype(float)
    event = rng.normal(-1, 1, 150)[stratum] + x > rng.logistic(size=600)
    model = Logistic([x], event, stratum)
    exact = ConditionalLogit(event[model.rows], x[model.rows, None], groups=stratum[model.rows]).fit(disp=False)
    assert maximise(model, ["x"]).coefficients[0] == pytest.approx(exact.params[0], rel=0.04)


def test_statsmodels_gets_the_same_odds_ratios():
    fit = fit_latency(simulate_turns("sticky", conversations=10, turns=150, effect=1, decay=0.5), max_lag=3)
    assert log_odds(fit) == pytest.approx([fit.lag_model(lag).params["trigger"] for lag in (1, 2, 3)], abs=2e-3)


def test_a_fading_effect_is_recovered_with_its_half_life():
    fit = fit_latency(simulate_turns("sticky", conversations=150, effect=1, decay=0.5), max_lag=4)
    assert log_odds(fit) == pytest.approx([1, 0.5, 0.25, 0.125], abs=0.15)
    assert fit.persistence["lasts"] >= 2
    assert fit.persistence["half_life"] == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize("size", [{"conversations": 60}, {"conversations": 4000, "turns": 16}])
def test_an_immediate_effect_among_sticky_speakers_does_not_last(size):
    fit = fit_latency(simulate_turns("sticky", effect=1.5, **size), max_lag=2)
    assert log_odds(fit) == pytest.approx([1.5, 0], abs=0.2)
    assert fit.persistence[["lasts", "lasts_with_drift"]].tolist() == [1, 1]
    assert np.isnan(fit.persistence["half_life"])


def test_drift_is_not_called_a_lasting_pull():
    found = fit_latency(simulate_turns("drift", effect=1), max_lag=3).persistence
    assert found[["lasts", "lasts_with_drift"]].tolist() == [1, 3]
    assert "may be a slow drift" in persistence_in_words(found)


def profile(logs, margin=0.1):
    logs = np.array(logs, dtype=float)
    one = {"lag": np.arange(len(logs)) + 1, "odds_ratio": np.exp(logs), "reason": "too few events"}
    one |= {"ci_low": np.exp(logs - margin), "ci_high": np.exp(logs + margin)}
    one["p"] = np.where(np.isnan(logs), np.nan, np.where(np.abs(logs) > margin, 0.01, 0.5))
    return persistence(pd.concat(pd.DataFrame(one).assign(baseline=name) for name in ("matched", "local")))


@pytest.mark.parametrize(
    ("logs", "lasts", "words"),
    [
        (0.5 ** (np.arange(8) / 2), 7, "half-life is 2.0 turns"),
        ([0.5] * 4, 4, "at least 4 of the responder's own turns. No half-life can be estimated: the pull is not shown"),
        ([1, 0, 0.5, 0.5], 1, "not shown to last longer"),
        ([1, np.nan], 1, "cannot tell whether it lasts"),
        ([1, 0.5, np.nan], 2, "fewer than 3 lags"),
        ([-1, -0.5, -0.2], 0, "no pull is found at the first turn"),
        ([np.nan], 0, "cannot be told: too few events"),
    ],
)
def test_persistence_of_known_profiles(logs, lasts, words):
    found = profile(logs)
    assert found["lasts"] == lasts
    assert words in persistence_in_words(found)


def test_a_prompt_that_grows_longer_with_the_trigger_is_no_lasting_pull():
    # Long turns have the feature more, and a responder's second turn after a trigger is long.
    rng, turns = np.random.default_rng(0), simulate_turns(conversations=60)
    marked, long = rng.logistic(size=(2, len(turns)))
    for turn in range(len(turns)):
        long[turn] = long[turn] + 3 * (turn > 2 and marked[turn - 3]) > 1
        marked[turn] = marked[turn] + 2 * long[turn] > 2.5
    fit = fit_latency(turns.assign(marked=marked > 0, words=8 + 7 * long), max_lag=2)
    assert log_odds(fit)[1] == pytest.approx(0, abs=0.2)


def test_a_profile_that_is_no_decay_gets_a_wider_half_life():
    smooth = 0.5 ** (np.arange(6) / 2)
    plain, bumpy = profile(smooth), profile(smooth + 0.15 * np.array([0, 1, -1, 1, -1, 1]))
    assert bumpy["ci_high"] / bumpy["ci_low"] > 1.5 * plain["ci_high"] / plain["ci_low"]
