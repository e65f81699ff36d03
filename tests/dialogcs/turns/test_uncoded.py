"""A blank in a yes-or-no column is not a no, unless the column has only ticks."""

import pytest

from dialogcs import AnalysisError, DialogcsWarning, make_turns
from dialogcs.accommodation import find_openings
from dialogcs.simulate import simulate_transcripts


def coded(*codes):
    """Turns whose every utterance has the turn's code."""
    transcripts = simulate_transcripts(conversations=1, turns=len(codes))
    speaker = transcripts.utterances["speaker"]
    transcripts.utterances["laughs"] = [codes[turn - 1] for turn in (speaker != speaker.shift()).cumsum()]
    return make_turns(transcripts)


@pytest.mark.parametrize("blank", ["", None])
def test_an_uncoded_turn_is_left_out_and_its_neighbours_are_not_paired(blank):
    with pytest.warns(DialogcsWarning, match="2 of 6 turns have no value of 'laughs'"):
        openings = find_openings(coded("yes", "no", blank, blank, "no", "yes"), "laughs")
    assert openings.trigger.tolist() == [True, False]


def test_in_a_column_of_ticks_a_blank_is_no():
    assert find_openings(coded("x", "", "", "x"), "laughs").trigger.tolist() == [True, False, False]


def test_a_blank_is_refused_where_no_turn_number_could_show_the_gap():
    turns = coded("yes", "no", "no", "yes").drop(columns="turn_number").assign(laughs=["yes", "no", "", "yes"])
    with pytest.raises(AnalysisError, match="missing in row 2"):
        find_openings(turns, "laughs")
