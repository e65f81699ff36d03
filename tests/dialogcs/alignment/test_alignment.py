import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialogcs import Alignment, AnalysisError, make_turns, measure_alignment
from dialogcs.alignment import result
from dialogcs.alignment.estimates import lead_over
from dialogcs.reasons import Reason
from dialogcs.simulate import simulate_transcripts
from dialogcs.stats.comparisons import within_strata


def dialogue(texts, **columns):
    return pd.DataFrame(
        {"conversation": "c", "speaker": np.resize(["Ana", "Ben"], len(texts)), "text": texts, **columns}
    )


def world(seed=0, conversations=12, turns=120, repeat=0.0, follows=(0, 1)):
    """Partners keep to one language, and one length of turn, for a while. Their words are drawn at random."""
    rng, rows = np.random.default_rng(seed), []
    for conversation in range(conversations):
        words, language, length = [], "eng", 3
        for turn in range(turns):
            language = rng.choice(["eng", "spa"]) if rng.random() < 0.2 else language
            length = rng.choice([2, 16]) if rng.random() < 0.2 else length
            before, words = words, [f"{language}{n}" for n in rng.integers(30, size=length)]
            if before and turn % 2 in follows and rng.random() < repeat:
                words[0] = rng.choice(before)
            counts = (length, 0) if language == "eng" else (0, length)
            rows.append((conversation, f"{conversation}-{turn % 2}", " ".join(words), *counts))
    return pd.DataFrame(rows, columns=["conversation", "speaker", "text", "words_eng", "words_spa"])


def numbers(seed=0, pull=0.0, converge=0.0, settle=0.0):
    """Each speaker has a pitch of their own. It can follow the last turn, near the partner's, or near everyone's."""
    rng, turns = (
        np.random.default_rng(seed),
        pd.DataFrame({"conversation": np.repeat(range(30), 80), "speaker": np.resize([0, 1], 2400)}),
    )
    turns["speaker"] += 2 * turns["conversation"]
    own, noise = rng.normal(0, 2, (30, 2)), rng.normal(size=(30, 80))
    for turn in range(1, 80):
        noise[:, turn] += pull * noise[:, turn - 1]
    time, level = np.linspace(0, 1, 80), np.tile(own, 40)
    level = level + converge * time * (own.mean(axis=1, keepdims=True) - level)
    return turns.assign(pitch=(level + noise * (1 + settle * (1 - time))).ravel())


def by_baseline(turns, feature="words", **options):
    return measure_alignment(turns, feature, **options).summary.set_index("baseline")


def cosine(one, other):
    norms = math.sqrt(sum(n * n for n in one.values()) * sum(n * n for n in other.values()))
    return sum(one[key] * other[key] for key in one) / norms if norms else 0


@settings(max_examples=15)
@given(
    st.lists(
        st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("NV")), max_size=7), min_size=2, max_size=6
    ).filter(any)
)
def test_the_cosines_are_those_of_a_plain_count(tagged):
    words = [[word for word, _ in turn] for turn in tagged]
    turns = dialogue(list(map(" ".join, words)), pos=[" ".join(tag for _, tag in turn) for turn in tagged])

    def syntax(own, other):
        return Counter((first[1], second[1]) for first, second in set(pairwise(own)) - set(pairwise(other)))

    expected = {
        "words": [cosine(Counter(one), Counter(other)) for one, other in pairwise(words)],
        "bigrams": [cosine(Counter(pairwise(one)), Counter(pairwise(other))) for one, other in pairwise(words)],
        "syntax": [cosine(syntax(one, other), syntax(other, one)) for one, other in pairwise(tagged)],
    }
    for feature, cosines in expected.items():
        assert measure_alignment(turns, feature).table["similarity"].tolist() == pytest.approx(cosines)


def test_case_and_punctuation_make_no_difference_but_vowel_signs_do():
    table = measure_alignment(dialogue(["¿Qué? She's !", "qué shes", "काम", "कम"])).table
    assert table["similarity"].tolist() == pytest.approx([1, 0, 0])


@given(st.lists(st.integers(0, 3), max_size=40), st.integers(1, 6))
def test_every_row_stands_in_as_often_as_it_is_stood_in_for(codes, most):
    stratum = np.array(codes, dtype=int)
    pairs = within_strata(stratum, most)
    assert (stratum[pairs.row] == stratum[pairs.other]).all()
    assert len(set(zip(pairs.row, pairs.other, strict=True)) - {(row, row) for row in pairs.row}) == len(pairs.row)
    assert sorted(pairs.row) == sorted(pairs.other)
    assert pairs.total(1, len(codes)).tolist() == pytest.approx([int(codes.count(code) > 1) for code in codes])


def test_a_shared_language_or_length_is_alignment_for_the_surrogate_alone():
    turns = world()
    summary = by_baseline(turns)
    assert (summary["p"] < 0.05).to_dict() == {"matched": False, "local": False, "surrogate": True}
    assert abs(summary.loc["matched", "estimate"]) < 0.01
    assert by_baseline(turns.drop(columns=["words_eng", "words_spa"])).loc["matched", "p"] < 0.05


def test_planted_repetition_is_found():
    assert (by_baseline(world(repeat=0.2))["ci_low"] > 0).all()
    assert by_baseline(world(conversations=1, turns=600, repeat=0.4)).loc["matched", "ci_low"] > 0


def test_being_repeated_is_not_divergence():
    turns = world(repeat=1, follows=[1]).assign(role=lambda table: np.resize(["leads", "follows"], len(table)))
    assert by_baseline(turns, responder="role=follows").loc["local", "ci_low"] > 0
    assert by_baseline(turns, responder="role=leads").loc["local", "estimate"] == pytest.approx(0, abs=0.025)


def test_a_handful_of_shared_bigrams_is_no_evidence(monkeypatch):
    texts = [f"c{c}t{turn} x{c}t{turn}" for c in range(8) for turn in range(12)]
    for start in range(0, 96, 12):
        texts[start] = texts[start + 7] = "by chance"
    turns = dialogue(texts, conversation=np.repeat(range(8), 12))
    turns["speaker"] += turns["conversation"].astype(str)
    assert by_baseline(turns, "bigrams").loc["matched", "p"] > 0.1
    monkeypatch.setattr(result, "lead_over", lambda *given: lead_over(*given)._replace(chance_error=0))
    assert by_baseline(turns, "bigrams").loc["matched", "p"] < 0.01


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, set()),
        ({"pull": 0.4}, {"alike", "move together"}),
        ({"converge": 1}, {"converge", "move oppositely"}),
        ({"settle": 2}, set()),
    ],
)
def test_each_way_of_moving_together_is_told_from_the_others(changes, expected):
    found = measure_alignment(numbers(**changes), "pitch")
    # If both grow steadier, or nearer, turns of the same stretch are truly more alike: that is an association.
    claims = {found.summary["finding"][0], *found.dynamics["finding"]} - {"no evidence", "association"}
    assert claims == expected


def test_the_unit_of_a_number_makes_no_difference():
    turns = numbers(pull=0.1)
    small, large = (by_baseline(turns.assign(pitch=turns["pitch"] * unit), "pitch") for unit in (1e-9, 1e3))
    assert small["p"].tolist() == pytest.approx(large["p"].tolist())
    assert (small["ci_high"] * 1e12).tolist() == pytest.approx(large["ci_high"].tolist())


def test_length_is_not_matched_on_length():
    for feature in ("length", lambda text: len(text.split())):
        assert by_baseline(world(), feature).loc["matched", "ci_low"] > 0


def test_turns_without_a_value_are_left_out():
    found = measure_alignment(dialogue(["a"] * 5, pitch=["100", "110", "", None, "90"]), "pitch")
    assert found.table["similarity"].tolist() == [-10]


@pytest.mark.parametrize(
    ("turns", "feature", "reason"),
    [
        (world(conversations=2), "syntax", Reason.NO_POS),
        (dialogue(["a b", "c d"], pos=["N", "N V"]), "syntax", Reason.NO_POS),
        (dialogue(["a b", "c d"], pos=["X X", "X X"]), "syntax", Reason.NO_POS),
        (world(conversations=2).assign(pitch=3), "pitch", Reason.SAME_VALUE),
        (world(conversations=2).assign(pitch=np.nan), "pitch", Reason.NO_VALUES),
        (dialogue(["a", "a b"]), "words", Reason.NO_STAND_IN),
    ],
)
def test_what_cannot_be_measured_has_a_reason(turns, feature, reason):
    matched = by_baseline(turns, feature).loc["matched"]
    assert matched["reason"] == reason
    assert matched[["estimate", "ci_low", "p"]].isna().all()


@pytest.mark.parametrize(
    ("feature", "message"),
    [
        ("pich", "no column 'pich'"),
        ("text", "must hold a number"),
        (str.upper, "must give a number"),
        (["a"], "a list"),
    ],
)
def test_a_faulty_feature_is_refused(feature, message):
    with pytest.raises(AnalysisError, match=message):
        measure_alignment(dialogue(["a", "b"]), feature)


def test_the_transformer_gives_the_same_figures():
    transcripts = simulate_transcripts(conversations=8, turns=40)
    expected, corpus = measure_alignment(make_turns(transcripts), "syntax"), transcripts.to_corpus()
    Alignment("syntax").transform(corpus)
    assert corpus.meta["alignment"][0]["estimate"] == pytest.approx(expected.summary["estimate"][0])
    first = expected.table.iloc[0]
    assert corpus.get_utterance(first["utterance"]).meta["alignment"]["similarity"] == first["similarity"]
    assert corpus.get_speaker(first["responder"]).meta["alignment"]["answers"] == 20
    assert Alignment("cmi").summarize(corpus)["p"].notna().all()


def test_strangers_have_the_partners_part():
    turns = numbers().assign(pitch=lambda table: table["pitch"] + np.resize([0, 100], len(table)))
    assert abs(by_baseline(turns, "pitch").loc["surrogate", "estimate"]) < 1


def test_a_little_repetition_at_a_distance_is_not_avoidance():
    texts = [f"c{c}t{turn}" for c in range(10) for turn in range(14)]
    for start in range(0, 140, 14):
        for turn in (0, 2, 4, 6):
            texts[start + turn + 7] = texts[start + turn]
    turns = dialogue(texts, conversation=np.repeat(range(10), 14))
    turns["speaker"] += turns["conversation"].astype(str)
    matched = by_baseline(turns).loc["matched"]
    assert matched["ci_low"] < matched["estimate"] < 0 < matched["ci_high"]
