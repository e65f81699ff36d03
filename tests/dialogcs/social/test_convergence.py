import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialogcs.accommodation import find_openings
from dialogcs.simulate import simulate_turns
from dialogcs.social import corrected_together
from dialogcs.social.convergence import convergence
from dialogcs.stats.grouping import circles


def closing(sign):
    """Each pair starts apart at rates of its own, and ends together; or the reverse."""
    rng, turns = np.random.default_rng(0), simulate_turns(conversations=30)
    time = np.tile(np.linspace(0, 1, 400)[::sign], 30)
    own = rng.uniform(0.05, 0.95, 60)[pd.factorize(turns["speaker"])[0]]
    shared = rng.uniform(0.05, 0.95, 30).repeat(400)
    return turns.assign(marked=rng.random(len(turns)) < (1 - time) * own + time * shared)


@pytest.mark.parametrize(("sign", "finding"), [(1, "converge"), (-1, "diverge")])
def test_convergence_and_divergence_are_found(sign, finding):
    assert convergence(find_openings(closing(sign))).summary["finding"][0] == finding


def test_a_shared_drift_is_synchrony():
    assert convergence(find_openings(simulate_turns("drift"))).summary["finding"][1] == "move together"


def test_a_trend_that_strangers_share_too_is_nothing():
    turns = simulate_turns(conversations=30)
    turns["marked"] = np.random.default_rng(1).random(len(turns)) < np.tile(np.linspace(0.05, 0.6, 400), 30)
    summary = convergence(find_openings(turns)).summary
    assert summary["observed"][1] > 0.5
    assert set(summary["finding"]) == {"no evidence"}


def test_against_a_plain_calculation_in_which_strangers_come_from_talks_that_the_speaker_missed():
    turns = simulate_turns(conversations=30, turns=101, characters=25, base=-0.5)
    _, dyads, shares = convergence(find_openings(turns))
    pairs = dict(iter(shares.groupby(["conversation", "first", "second"])))
    (_, first, second), own = next(iter(pairs.items()))
    assert own["second_share"].tolist() == pytest.approx(turns["marked"][1:101:2].values.reshape(10, 5).mean(1))
    made = [(own["first_share"], other["second_share"]) for key, other in pairs.items() if first not in key]
    made += [(other["first_share"], own["second_share"]) for key, other in pairs.items() if second not in key]
    gap = (own["first_share"] - own["second_share"]).abs()
    assert dyads["observed"][0] == pytest.approx(-np.corrcoef(gap, range(10))[0, 1])
    assert dyads["strangers"][1] == len(made) < 58
    assert dyads["expected"][1] == pytest.approx(np.mean([np.corrcoef(a, b)[0, 1] for a, b in made]))


def test_shares_are_of_words_where_the_turns_have_them():
    turns = simulate_turns(conversations=1, turns=41).assign(words=[1, 1, 3, 3] * 10 + [1])
    turns["share"] = (turns["words"] == 3) * 1.0
    assert set(convergence(find_openings(turns)).shares["second_share"]) == {0.75}


def test_short_scenes_and_lone_dyads_have_reasons():
    scenes = convergence(find_openings(simulate_turns("short-scenes", conversations=20)))
    assert scenes.dyads["reason"].str.contains("fewer than 20 times").all()
    assert set(scenes.summary["finding"]) == {"too few data"}
    alone = convergence(find_openings(simulate_turns(conversations=1))).dyads
    assert alone["observed"].notna().all()
    assert alone["reason"].str.contains("strangers").all()


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 20), st.integers(0, 20)), min_size=1, max_size=15))
def test_circles_are_connected_components(rows):
    graph = nx.Graph([(f"thread {thread}", person) for thread, *people in rows for person in people])
    found = circles(*np.transpose(rows))
    for one, row in zip(found, rows, strict=True):
        assert (found == one).tolist() == [nx.has_path(graph, row[1], other[1]) for other in rows]


def test_the_interval_allows_for_each_speakers_serving_as_a_stranger():
    # A speaker's fit to a shared trend raises their own dyad's figure and their strangers' alike, and cancels.
    rng, turns, rows = np.random.default_rng(0), simulate_turns(conversations=80, turns=200), []
    for _ in range(100):
        slopes = rng.choice([-0.4, 0.4], 160, p=[0.08, 0.92])[pd.factorize(turns["speaker"])[0]]
        marked = rng.random(len(turns)) < 0.5 + slopes * np.tile(np.linspace(-1, 1, 200), 80)
        rows.append(convergence(find_openings(turns.assign(marked=marked))).summary.iloc[1])
    found = pd.DataFrame(rows)
    assert (found["ci_high"] - found["ci_low"]).mean() / 4 == pytest.approx(found["estimate"].std(), rel=0.2)


def test_a_finding_must_survive_the_other_languages_tests():
    one = convergence(find_openings(simulate_turns("drift", conversations=8, drift=3))).summary
    assert one["finding"][1] == "move together"
    together = corrected_together({"convergence": pd.concat([one] * 4)})["convergence"]
    assert together["p_holm"].min() == pytest.approx(8 * one["p"][1])
    assert set(together["finding"]) == {"no evidence"}


def test_a_dyad_is_taken_whole_whichever_direction_is_studied():
    turns = simulate_turns("drift", conversations=12, effect=0.1, one_sided=True)
    both, one = (convergence(find_openings(turns, responder=who)) for who in (None, "follows=True"))
    pd.testing.assert_frame_equal(both.dyads, one.dyads)
