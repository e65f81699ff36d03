import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialogcs import measure_accommodation
from dialogcs.accommodation import matched
from dialogcs.simulate import simulate_turns
from dialogcs.stats.multiplicity import false_discovery
from dialogcs.stats.shrinkage import between_variance
from experiments.social_worlds import regulars

FIRST = "baseline == 'matched' and n == 1"


def test_a_speakers_estimate_is_their_own_least_squares_fit():
    turns = simulate_turns("sticky", conversations=12, turns=60, characters=4, effect=1, base=-1)
    result = measure_accommodation(turns.assign(words=np.random.default_rng(0).integers(30, size=len(turns))))
    openings = result.openings
    for name, estimate in result.speakers.query("baseline == 'matched' and n == 3")[["speaker", "estimate"]].values:
        own = openings[openings.sequence.speaker.names[openings.responder] == name]
        design = np.column_stack([own.trigger, pd.get_dummies(matched.strata(own)), matched.controls(own)])
        design = np.column_stack([design, matched.own_history(own)])
        assert estimate == pytest.approx(np.linalg.lstsq(design, own.latency <= 3.0)[0][0])


def test_the_speakers_analytic_values_average_to_the_papers_measure():
    result = measure_accommodation(simulate_turns(conversations=5, turns=100, effect=1))
    by_speaker = result.speakers.query("baseline == 'analytic' and n == 2")["estimate"]
    assert by_speaker.mean() == pytest.approx(
        result.summary.query("baseline == 'analytic' and n == 2")["estimate"].item()
    )


def test_speakers_and_pairs_agree_in_a_corpus_of_dyads_and_share_the_work(monkeypatch):
    calls, compare = [], matched.compare
    monkeypatch.setattr(matched, "compare", lambda *given, **more: calls.append(more) or compare(*given, **more))
    result = measure_accommodation(simulate_turns("sticky", conversations=4, effect=1))
    pairs = result.dyads.drop(columns="prompter").rename(columns={"responder": "speaker"})
    pd.testing.assert_frame_equal(pairs.sort_values("speaker", kind="stable", ignore_index=True), result.speakers)
    assert sum("one_of_many" in call for call in calls) == 8


def test_followers_are_found_and_their_sticky_partners_are_not():
    turns = simulate_turns("sticky", conversations=200, effect=1.5, one_sided=True)
    table = measure_accommodation(turns, max_n=1).speakers.query(FIRST)
    found = (table["p"] < 0.05).groupby(table["speaker"].map(turns.groupby("speaker")["follows"].first())).mean()
    assert found[True] > 0.75
    assert found[False] < 0.08
    assert table["q"].to_numpy() == pytest.approx(false_discovery(table["p"].to_numpy()), nan_ok=True)


@pytest.mark.parametrize("effect", [1.5, -1.5])
def test_being_followed_in_short_scenes_is_not_taken_for_a_response(effect):
    table = measure_accommodation(regulars(0, 50, 200, effect=effect, one_sided=True), max_n=1).speakers.query(FIRST)
    followed = table[table["speaker"] % 2 == 0]
    assert np.sign(effect) * followed["estimate"].mean() < -0.02
    assert (followed["p"] < 0.05).mean() <= 0.06
    assert (((table["ci_low"] > 0) | (table["ci_high"] < 0)) == (table["p"] < 0.05)).all()


def test_someone_with_three_lucky_triggers_does_not_top_the_list():
    turns = simulate_turns(conversations=20, effect=2, one_sided=True)
    marked = np.isin(np.arange(400), [100, 101, 200, 201, 300, 301, 51, 151, 251])
    lucky = pd.DataFrame({"conversation": "x", "speaker": ["other", "lucky"] * 200, "marked": marked})
    table = measure_accommodation(pd.concat([turns, lucky]), max_n=1).speakers.query(FIRST).set_index("speaker")
    assert table.loc["lucky", "triggers"] == 3
    assert table["estimate"].idxmax() == "lucky"
    assert table["shrunken"].rank(ascending=False)["lucky"] > 1


def test_a_short_exchange_has_counts_and_a_reason():
    turns = pd.DataFrame({"conversation": 1, "speaker": list("ababab"), "marked": [0, 0, 1, 1, 1, 0]})
    row = measure_accommodation(turns).speakers.query(f"{FIRST} and speaker == 'b'").iloc[0]
    assert (row["triggers"], row["informative"], row["observed"]) == (2, 1, 0.5)
    assert np.isnan(row["p"])
    assert "fewer than 17 openings" in row["reason"]


def test_between_variance_by_hand():
    assert between_variance(np.array([0.0, 2, 4]), np.ones(3)) == pytest.approx(3)
    assert between_variance(np.array([0.0, 0.1]), np.ones(2)) == 0


@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(2, 60), st.integers(2, 5))
def test_every_figure_is_in_range_or_has_a_reason(seed, conversations, turns, characters):
    world = {"conversations": conversations, "turns": turns, "characters": characters}
    result = measure_accommodation(simulate_turns("sticky", seed=seed, base=-1, effect=1, **world), max_n=2)
    for table in (result.speakers, result.dyads):
        assert table["reason"][table["p"].isna()].notna().all()
        known = table.dropna(subset="ci_low").query("baseline == 'matched'")
        assert (known["ci_low"] <= known["estimate"] + 1e-8).all()
        assert (known["estimate"] <= known["ci_high"] + 1e-8).all()
        assert (((known["ci_low"] > 0) | (known["ci_high"] < 0)) == (known["p"] < 0.05)).all()
        assert (known["q"] >= known["p"] - 1e-12).all()
