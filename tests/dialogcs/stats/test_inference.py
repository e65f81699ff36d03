"""The one routine, on models of each kind."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dialogcs.stats.across import across_people
from dialogcs.stats.independence import Independence
from dialogcs.stats.inference import estimate
from dialogcs.stats.least_squares import LeastSquares
from dialogcs.stats.means import Mean
from dialogcs.stats.scores import logistic
from dialogcs.stats.shrinkage import shrunken


def models(seed, conversations):
    rng, conversation = np.random.default_rng(seed), np.repeat(np.arange(conversations), 40)
    x = rng.random(len(conversation)) < 0.5
    y = x * rng.normal() > rng.logistic(size=len(x))
    each = [LeastSquares(y, x, conversation, bound=1), logistic(y, {"x": x}, conversation)["x"]]
    each += [Mean(y - 0.5, in_time=True), across_people(y, {"x": x})["x"]]
    return each, Independence.of(conversation, conversation)


@given(st.integers(0, 999), st.integers(1, 12), st.floats(0, 0.2))
def test_an_interval_excludes_0_exactly_if_the_test_rejects_and_a_bias_only_widens_it(seed, conversations, bias):
    each, independence = models(seed, conversations)
    for model in each:
        plain, allowing = estimate(model, independence), estimate(model, independence, bias=bias)
        if plain.reason is None:
            assert allowing.p >= plain.p and allowing.ci_low <= plain.ci_low and allowing.ci_high >= plain.ci_high
            for effect in (plain, allowing):
                assert effect.ci_low <= effect.estimate <= effect.ci_high
                assert (effect.p < 0.05) == (effect.ci_low > 0 or effect.ci_high < 0)


def test_a_mean_is_tested_alike_in_any_unit():
    values, people = np.random.default_rng(0).normal(0.5, size=12), Independence.of(np.arange(12), np.arange(12))
    plain, tiny = estimate(Mean(values), people), estimate(Mean(values * 1e-12), people)
    assert (tiny.p, tiny.ci_high * 1e12) == pytest.approx((plain.p, plain.ci_high))


def test_the_same_people_in_many_conversations_are_no_circles():
    conversation = np.arange(40)
    assert estimate(Mean(np.ones(40)), Independence.of(conversation, conversation // 10)).clusters == "conversations"
    few = estimate(Mean(np.ones(40)), Independence.of(conversation // 10, conversation // 10))
    assert (few.estimate, few.reason) == (1, "no test: 8 conversations are needed")


def test_a_mean_across_people_has_the_jackknifes_t():
    values = np.random.default_rng(0).normal(0.5, size=10)
    found = estimate(across_people(values, {})["intercept"], Independence.of(np.arange(10), np.arange(10)))
    assert (found.df, found.p) == pytest.approx((9, 2 * stats.t.sf(abs(values.mean()) / values.std(ddof=1) * 3, 9)))


def test_shrinking_weighs_by_both_variances():
    # The mean that Cochran's Q is about, weighted by 1 / variance, is 2.1.
    q = np.array([1, 1, 0.5]) @ (np.array([0, 3, 4.5]) - 2.1) ** 2
    between = (q - 2) / (2.5 - 2.25 / 2.5)
    weights = 1 / (np.array([1, 1, 2]) + between)
    mean = weights @ [0, 3, 4.5] / weights.sum()
    expected = mean + between * weights * (np.array([0, 3, 4.5]) - mean)
    assert shrunken(np.array([0, 3, 4.5]), np.array([1.0, 1, 2])) == pytest.approx(expected)
