import numpy as np

from dialogcs.stats.independence import Independence, Level
from dialogcs.stats.inference import estimate
from dialogcs.stats.scores import logistic


def effect(x, event, stratum, cluster, person=None, partner=None, **options):
    independence = Independence(cluster, cluster if person is None else person, partner, cluster)
    return estimate(logistic(event, {"x": x}, stratum)["x"], independence, **options)


def test_slow_runs_that_strata_share_are_no_effect():
    # Shifting each stratum by itself would take ten looks at the same runs for ten pieces of evidence.
    rng, stratum, found = np.random.default_rng(0), np.arange(600) % 10, 0
    for _ in range(20):
        x, event = rng.normal(size=(2, 12)).repeat(50, axis=1) > rng.logistic(size=(2, 600)) / 4
        found += effect(x, event, stratum, np.zeros(600, int)).p < 0.05
    assert found <= 2


def test_eight_clusters_that_agree_on_next_to_nothing_are_no_effect():
    x, event = np.tile([1, 1, 0, 0, 0], 8), np.tile([True, False, True, False, False], 8)
    cluster = np.repeat(np.arange(8), 5)
    found = effect(x, event, cluster, cluster)
    assert found.p > 0.3 and found.ci_low < -0.5


def test_an_attribute_is_tested_across_its_people_too():
    rng, thread = np.random.default_rng(0), np.repeat(np.arange(80), 50)
    person, x = thread // 10, rng.random(4000) < 0.5
    event = x * np.array([2, 2, 2, 2, 1, -1, -1, -1])[person] > rng.logistic(size=4000)
    assert effect(x, event, thread, thread).p < 0.01
    assert effect(x, event, thread, thread, person, about=[Level.PEOPLE]).p > 0.1


def test_two_peoples_spells_that_coincide_once_are_no_effect():
    # Both happen to keep to a language through the same half of their talk. That is one coincidence, not twelve.
    rng, row = np.random.default_rng(0), np.arange(600)
    spell = np.r_[np.zeros(150), np.ones(301), np.zeros(150)]
    marked = 4 * spell - 2 > rng.logistic(size=601)
    fitted = (marked[:-1], marked[1:], row % 10, np.zeros(600, int))
    assert effect(*fitted).p < 0.01
    assert effect(*fitted, person=1 - row % 2, partner=row % 2).p > 0.05


def test_a_pairs_second_direction_is_shifted_backwards():
    rows = np.arange(6)
    term = logistic(np.isin(rows, [0, 1, 4]), {"x": rows}, np.zeros(6, int))["x"]
    order, sizes = term._in_series(Independence.of(np.zeros(6, int), rows % 2, 1 - rows % 2))
    assert (term.maximum.model.rows[order].tolist(), sizes.tolist()) == ([0, 2, 4, 5, 3, 1], [6])
