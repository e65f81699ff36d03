import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora_adapters.building.assembly import assemble
from corpora_adapters.building.document import Document
from dialogcs import AnalysisError, DialogcsWarning, code_choice, make_turns, marked_code
from dialogcs.accommodation import find_openings
from dialogcs.turns.features import analysed_languages, feature_values
from dialogcs.turns.schema import chosen_rows, merge_rows
from dialogcs.turns.segmentation import segment


def corpus(*lines, **columns):
    """Lines of "conversation speaker words...". A word in capitals is Spanish, and www is withheld."""
    rows = [line.split() for line in lines]
    words = [(at, word) for at, row in enumerate(rows) for word in row[2:] if word != "www"]
    tokens = {"row": [at for at, _ in words], "text": [word for _, word in words]}
    tokens["tag"] = ["spa" if word.isupper() else "ne" if word.istitle() else "eng" for word in tokens["text"]]
    utterances = {"conversation": [row[0] for row in rows], "speaker": [row[1] for row in rows]}
    utterances |= {"text": [" ".join(row[2:]) for row in rows], "withheld": [row[2:] == ["www"] for row in rows]}
    return assemble([("invented", Document(utterances | columns, tokens))])


def test_runs_merge_across_wordless_and_withheld_utterances():
    found = corpus("c a one", "c b ?", "c a DOS Maria", "c x www", "c x www", "c x hello", "c b three", "c a four")
    turns = make_turns(found)
    assert turns[["speaker", "spoken", "words", "words_spa", "after_withheld"]].to_numpy().tolist() == [
        ["a", "one DOS Maria", 2, 1, False],
        ["b", "three", 1, 0, True],
        ["a", "four", 1, 0, False],
    ]
    assert segment(found).excluded[["speaker", "utterances"]].to_numpy().tolist() == [["x", 3]]


def test_exactly_half_withheld_is_not_withheld():
    assert make_turns(corpus("c a one", "c b www", "c b two"))["speaker"].tolist() == ["a", "b"]


def test_vocalisations_are_turns_but_no_language_words():
    found = corpus("c a mmhm", "c b um EH UM")
    assert make_turns(found)[["words_eng", "words_spa"]].to_numpy().tolist() == [[0, 0], [0, 1]]
    assert make_turns(found, vocalisations=[])["words"].tolist() == [1, 3]


def test_conversations_are_excluded_with_a_reason():
    found = corpus(
        "alone a one", "alone a two", "three a x", "three b x", "three c x", "mute a ?", "two a x", "two b x"
    )
    assert segment(found).excluded["reason"].tolist() == ["only one speaker", "no words"]
    dyads = segment(found, dyads_only=True)
    assert set(dyads.turns["conversation"]) == {"two"}
    assert dict(dyads.excluded[["conversation", "reason"]].to_numpy())["three"] == "more than two speakers"


def threaded(speakers, parents):
    ids = list(map(str, range(len(speakers))))
    return corpus(
        *(f"t {who} w" for who in speakers), utterance=ids, reply_to=[p if p is None else str(p) for p in parents]
    )


def test_siblings_are_not_prompt_and_response():
    found = segment(threaded("abcabdcd", [None, 0, 0, 1, 3, 2, 5, 0]))
    chains = found.turns.groupby("conversation")["utterance"].agg("".join).to_dict()
    assert chains == {"t#1": "0134", "t#2": "256"}
    assert set(found.turns["thread"]) == {"t"}
    assert found.excluded[["utterances", "reason"]].to_numpy().tolist() == [[1, "not in a back-and-forth reply chain"]]


@pytest.mark.parametrize("parents", [[None, 0, 1, 2], [None] * 4, [None, 0, 99, 2]])
def test_a_plain_conversation_of_three_is_not_cut(parents):
    assert make_turns(threaded("abca", parents))["conversation"].tolist() == ["t"] * 4


@pytest.mark.filterwarnings("ignore:most utterances")
def test_replies_to_a_removed_post_are_siblings():
    assert make_turns(threaded("abc", [99, 99, 99])).empty


def test_a_circle_of_replies_ends():
    assert len(make_turns(threaded("abab", [1, 0, None, 2]))) == 2


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 50)), min_size=2, max_size=14))
@pytest.mark.filterwarnings("ignore:most utterances")
def test_chains_are_the_longest_paths_that_are_left(nodes):
    speakers = ["a", "b", "c"] + [who for who, _ in nodes]
    parents = [None, 0, 0] + [pick % (at + 3) for at, (_, pick) in enumerate(nodes)]
    left, expected = set(range(len(speakers))), []
    while True:
        paths = []
        for end in sorted(left):
            path = [end]
            while parents[path[0]] in left and len({speakers[at] for at in [parents[path[0]], *path]}) <= 2:
                path.insert(0, parents[path[0]])
            paths += [path] * (len({speakers[at] for at in path}) == 2)
        if not paths:
            break
        expected.append(max(paths, key=len))
        left -= set(expected[-1])
    found = segment(threaded(speakers, parents))
    chain = found.turns["conversation"].to_numpy()[found.turn[found.order]]
    assert sorted(pd.Series(found.order).groupby(chain).agg(list)) == sorted(expected)


def test_marked_code_by_hand():
    turns = make_turns(
        corpus(
            "low a X b c d e", "low b X Y Z", "low a X Y Z d e", "low b a b c d e f g",
            "edge a X Y c", "edge b d e", "high a X Y Z", "high b d e", "none a b", "none b c",
        )
    )  # fmt: skip
    assert marked_code(turns, "spa")["conversation"].unique().tolist() == ["low", "edge"]
    low = {tau: marked_code(turns, "Spanish", tau)["marked"].tolist()[:4] for tau in (0, 0.2, 0.5)}
    assert low == {0: [1, 0, 1, 0], 0.2: [0, 0, 1, 0], 0.5: [0, 0, 1, 0]}
    assert marked_code(turns, "es")["eligible"].tolist()[:4] == [True, False, True, True]
    assert code_choice(turns, "spa")["marked"].sum() == 5


def test_languages_that_cannot_be_analysed():
    turns = make_turns(corpus("c a one", "c b two"))
    with pytest.raises(AnalysisError, match="monolingual"):
        analysed_languages(turns)
    with pytest.raises(AnalysisError, match=r"no words in French \(fra\). Its languages are eng"):
        marked_code(turns, "fr")
    with pytest.raises(ValueError, match="unknown language 'q9'"):
        marked_code(turns, "q9")
    with pytest.raises(AnalysisError, match="no word has a language tag"):
        analysed_languages(make_turns(corpus("c a Ana", "c b Ben")))


def test_other_features():
    turns = make_turns(
        corpus("c a you know", "c a so ?", "c b likely you'd", "c a I LIKE it", laughs=["", "Yes", "no", "no"])
    )
    assert feature_values(turns, ["like", "You  know", "you"]).tolist() == [True, False, True]
    assert feature_values(turns, re.compile(r"\?")).tolist() == [True, False, False]
    assert feature_values(turns, lambda text: "'" in text).tolist() == [False, True, False]
    assert feature_values(turns, "laughs").tolist() == [True, False, False]
    with pytest.raises(AnalysisError, match="must hold true and false"):
        feature_values(turns, "speaker")


def test_miami_has_the_published_turns(miami):
    turns = make_turns(miami)
    assert (turns["conversation"].nunique(), turns["speaker"].nunique(), len(turns)) == (41, 86, 19_465)


def test_the_turns_around_a_removed_utterance_are_no_opening():
    turns = make_turns(threaded("abab", [None, 0, 99, 2])).assign(marked=True)
    assert turns["after_gap"].tolist() == [False, False, True, False]
    assert find_openings(turns).prompt.tolist() == [0, 2]


def test_a_forum_of_siblings_is_left_out_aloud():
    with pytest.warns(DialogcsWarning, match="no back-and-forth"):
        assert len(make_turns(threaded("abcde", [None, 0, 0, 0, 0]))) == 2


def test_a_users_column_of_words_is_no_language():
    turns = make_turns(corpus("c a X b", "c b c d", words_tot=[2, 2]))
    assert analysed_languages(turns) == ["spa", "eng"]
    assert turns["words_tot"].tolist() == [2, 2]


def test_a_turn_has_the_first_label_that_any_of_its_utterances_has():
    rows = pd.DataFrame({"act": [None, "question", "answer", None, None, "thanks"]})
    merged = merge_rows(rows, np.array([True, False, False, True, False, True]))
    assert merged["act"].tolist() == ["question", None, "thanks"]


@given(st.lists(st.booleans(), max_size=8))
def test_rows_whose_text_is_shared_are_those_of_a_plain_selection(chosen):
    turns = pd.DataFrame({"number": range(len(chosen)), "last": 0})
    turns.insert(1, "text", turns["number"].astype("string[pyarrow]"))
    chosen = np.array(chosen, dtype=bool)
    pd.testing.assert_frame_equal(chosen_rows(turns, chosen), turns[chosen].reset_index(drop=True))
