import numpy as np
import pandas as pd
import pytest

from corpora_adapters import read
from dialogcs import Accommodation, MarkedCode, Settings, make_turns, marked_code, measure_accommodation, run_study
from dialogcs.accommodation.masks import masked
from dialogcs.simulate import simulate_transcripts
from dialogcs.social.fourfold import Fourfold
from dialogcs.turns.openings import find_openings


def talk(length, follow=0.0, copy=0.0, seed=0):
    """Turns of one language, which may take up the prompt's language, or end in a copy of its last word."""
    rng, rows = np.random.default_rng(seed), []
    for conversation in range(10):
        said = [("w0", "eng")]
        for turn in range(60):
            language = said[-1][1] if rng.random() < follow else rng.choice(["eng", "spa"], p=[0.65, 0.35])
            own = [(f"w{word}", language) for word in rng.integers(500, size=length)]
            said = own[:-1] + said[-1:] if rng.random() < copy else own
            rows.append((conversation, f"{conversation}{'AB'[turn % 2]}", *map(" ".join, zip(*said, strict=True))))
    return read(pd.DataFrame(rows, columns=["conversation", "speaker", "text", "tags"]))


def test_a_tie_or_no_word_is_no_choice_and_one_word_is():
    turns = pd.DataFrame({"conversation": 1, "words_eng": [9, 0, 2, 0, 2], "words_spa": [1, 1, 2, 0, 3]})
    marked = marked_code(turns.assign(words=turns["words_eng"] + turns["words_spa"]), "main")
    assert marked["eligible"].tolist() == [True, True, False, False, True]
    assert marked["marked"].tolist() == [False, True, False, False, True]
    assert "by_main_language" not in marked_code(marked, "spa")


@pytest.mark.parametrize(("world", "finding"), [({"follow": 0.4}, "accommodation"), ({"copy": 0.4}, "repetition")])
def test_imitation_is_told_from_following_in_turns_of_one_word(world, finding):
    verdict = measure_accommodation(marked_code(make_turns(talk(1, **world)), "main")).verdict
    assert (verdict["language"], verdict["finding"]) == ("main", finding)


def test_a_copied_word_of_either_language_does_not_tip_the_balance():
    said = [
        "big/eng dog/eng",
        "big/eng dog/eng grande/spa",
        "el/spa gato/spa",
        "el/spa gato/spa sí/spa is/eng nice/eng",
    ]
    turns = pd.DataFrame({"conversation": 1, "speaker": list("ABAB"), "tagged": said, "marked_language": "spa"})
    openings = find_openings(turns.assign(marked=[False, False, True, True], by_main_language=True), responder="B")
    assert masked(openings).answer_without_repeats.tolist() == [True, False]


@pytest.mark.parametrize(("length", "unsuited"), [(2, "short"), (8, None), (60, "long")])
def test_the_lengths_alone_choose_the_lead(length, unsuited):
    verdict = run_study(talk(length, follow=0.4), Settings(only="choice")).verdict.set_index("language")
    assert verdict.index.get_loc("main") == (0 if unsuited else 3)
    assert verdict.loc["main", "finding"] == "accommodation"
    overall = verdict.loc["overall"]
    assert (overall["turn_lengths"], overall["finding"]) == (unsuited, "cannot tell" if unsuited else "accommodation")


@pytest.mark.parametrize(("length", "options"), [(2, {"min_words": 1}), (60, {"tau": 0.5})])
def test_settings_that_suit_the_lengths_are_tested(length, options):
    turns = make_turns(talk(length, follow=0.4))
    turns.loc[0, ["words_eng", "words_spa"]] = length - 1, 1
    assert measure_accommodation(marked_code(turns, "overall", **options)).verdict["finding"] == "accommodation"


def test_the_transformers_give_the_functions_verdict():
    transcripts = talk(3, follow=0.3, copy=0.3)
    expected = measure_accommodation(marked_code(make_turns(transcripts), "main")).verdict
    found = Accommodation().result(MarkedCode("main").transform(transcripts.to_corpus())).verdict
    names = ["language", "finding", "estimate", "masked_local_estimate", "edges_estimate"]
    assert found[names].tolist() == pytest.approx(expected[names].tolist())


def test_speakers_are_compared_under_the_main_languages_own_mask():
    openings = find_openings(marked_code(make_turns(simulate_transcripts(conversations=4, turns=60)), "main"))
    without_repeats = dict(Fourfold(openings).without_rivals())["repetition"]
    assert without_repeats.answered.tolist() == masked(openings.full).answer_without_repeats.tolist()
    assert set(without_repeats.answered) == {0, 1}
