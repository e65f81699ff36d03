import pandas as pd
import pytest
from scipy.special import expit

from dialogcs import AnalysisError, code_choice, make_turns
from dialogcs.simulate import rotated, shuffled, simulate_transcripts, simulate_turns


def test_the_terms_are_on_the_logit_scale():
    turns = simulate_turns(conversations=200, speaker_sd=0, base=-1, sticky=2, effect=0.7, one_sided=True)
    earlier = turns.groupby("conversation")["marked"]
    cells = turns.assign(partner=earlier.shift(1), own=earlier.shift(2)).groupby(["follows", "partner", "own"])[
        "marked"
    ]
    for (follows, partner, own), rate in cells.mean().items():
        assert rate == pytest.approx(expit(-1 + 2 * own + 0.7 * partner * follows), abs=0.02)


def test_scenes_draw_two_different_characters():
    turns = simulate_turns("greeting-scenes")
    assert (len(turns), turns["speaker"].nunique()) == (6000, 30)
    assert set(turns.groupby("conversation")["speaker"].nunique()) == {2}
    assert turns["marked"][::10].mean() > turns["marked"][1::10].mean() + 0.1


def test_transcripts_have_exactly_the_simulated_turns():
    options = {"conversations": 3, "turns": 50, "seed": 4}
    spoken = code_choice(make_turns(simulate_transcripts("sticky", **options)), "spa", min_words=5)
    columns = ["conversation", "speaker", "marked"]
    pd.testing.assert_frame_equal(spoken[columns], simulate_turns("sticky", **options)[columns])


@pytest.mark.parametrize("surrogate", [rotated, shuffled])
def test_surrogates_keep_the_seats_and_the_rates(surrogate):
    turns = simulate_turns(conversations=4, turns=50, base=0).assign(eligible=lambda t: t["marked"] | (t.index % 3 > 0))
    other = surrogate(turns, seed=1)
    assert other["speaker"].equals(turns["speaker"])
    assert not other["marked"].equals(turns["marked"])
    assert other.groupby("speaker")["marked"].sum().equals(turns.groupby("speaker")["marked"].sum())
    assert not (other["marked"] & ~other["eligible"]).any()


def test_an_unknown_world():
    with pytest.raises(AnalysisError, match="The worlds are independent"):
        simulate_turns("mars")
