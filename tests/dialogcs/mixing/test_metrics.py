import math
import warnings

import numpy as np
import pandas as pd
import pytest

from dialogcs import AnalysisError, DialogcsWarning, mixing_metrics
from dialogcs.mixing import mixing_totals, span_lengths
from dialogcs.mixing.units import UNITS
from dialogcs.turns.words import VOCALISATIONS

BULLOCK = ["m_index", "i_index", "burstiness", "memory"]


def corpus(transcripts, **options):
    return mixing_metrics(transcripts, **options).iloc[0]


@pytest.mark.parametrize(
    ("text", "index", "value"),
    [
        ("e e e e e s s s s s", "cmi", 50),
        ("eng spa hin ita fra deu tur cym ukr rus", "cmi", 90),
        ("e e s s", "c_u", 37.5),
        ("e s e s", "c_u", 62.5),
        ("e e e + & N .", "cmi", 25),
        ("e + + +", "cmi", 75),
        ("e + e", "switch_points", 0),
        ("e N & s", "switch_points", 1),
        ("e e s s", "language_entropy", 1),
        ("e s s e s s s s", "span_entropy", 1.5),
    ],
)
def test_worked_utterances(build, text, index, value):
    for by in ("utterance", "corpus"):
        assert corpus(build(text), by=by)[index] == pytest.approx(value)


def test_check_sequence_to_six_decimals(build):
    found = corpus(build("e e h h h h e e e h h"))[BULLOCK]
    assert found.tolist() == pytest.approx([0.983607, 0.3, -0.483509, -0.5], abs=5e-7)


@pytest.mark.parametrize(
    ("file", "values"),
    [
        ("killer-cronicas/KillerCronicasGoldStandard", [0.985141, 0.186318, -0.034400, 0.042363]),
        ("s7/SolorioGoldStandard", [0.597121, 0.075062, 0.329902, -0.111114]),
    ],
)
def test_gold_standards_to_six_decimals(build, data, file, values):
    lines = (data / "tagged" / file).read_text(encoding="utf-8").splitlines()
    tags = [tag for line in lines if (tag := line.split("\t")[-1].strip()) in ("Eng", "Spn", "Span")]
    assert corpus(build(" ".join(tags)))[BULLOCK].tolist() == pytest.approx(values, abs=5e-7)


def test_both_forms_of_cc_by_hand(build):
    # C_u: 0, 25 (δ), 0 (δ), 37.5 (a tie keeps English), 0.
    found = corpus(build("e e | s s s e | e | s s e e | ."))
    assert found[["utterances", "mixed_utterances", "switch_points"]].tolist() == [5, 2, 2]
    assert found["c_u"] == pytest.approx(62.5 / 5)
    assert found["c_avg"] == pytest.approx((62.5 + 50) / 5)
    assert found["c_avg_mixed"] == pytest.approx((62.5 + 50) / 2)
    assert found["delta"] == pytest.approx(2 / 5)
    assert found["cc"] == pytest.approx(found["c_avg"] + 5 / 6 * 40)
    assert found["cc_all_switches"] == pytest.approx((62.5 + 100) / 5 + 5 / 6 * 40)
    assert found[["cmi", "cmi_mixed", "cmi_pooled"]].tolist() == pytest.approx([15, 37.5, 500 / 11])


def test_a_tie_keeps_the_matrix_language_within_a_conversation_only(build):
    table = mixing_metrics(build("s | e s | . | e", "e s | s | e"), "utterance")
    assert table["matrix_language"].tolist() == ["spa", "spa", None, "eng", None, "spa", "eng"]
    assert table["delta"].tolist() == [0, 0, 0, 1, 0, 0, 1]


def test_weights(build):
    text = build("e s e s")
    assert corpus(text, w_m=1)["c_u"] == 50
    assert corpus(text, w_p=1)["c_u"] == 75
    assert corpus(text, w_m=0.25, w_p=0.75, w_s=0)["cc"] == 68.75
    for bad in ({"w_m": 0.5, "w_p": 0.7}, {"w_m": -1}, {"w_s": -1}, {"w_m": math.nan}):
        with pytest.raises(AnalysisError, match="weight"):
            mixing_metrics(text, **bad)


def test_no_span_crosses_conversations(build):
    found = corpus(build("e e", "e s", "s"))
    assert found[["spans", "switches", "i_index"]].tolist() == [4, 1, 0.5]
    assert span_lengths(build("e | e", "e s", "s")).to_numpy().tolist() == [
        ["eng", 1, 1],
        ["eng", 2, 1],
        ["spa", 1, 2],
    ]


def test_k_is_the_corpus_s_and_rare_languages_are_left_out(build):
    three = mixing_metrics(build("e s | h h"), "utterance")["m_index"]
    assert three.tolist() == [0.5, 0]
    rare = mixing_metrics(build("e s i | i | " + "e s " * 200), "utterance")["m_index"]
    np.testing.assert_array_equal(rare, [1, np.nan, 1])


@pytest.mark.parametrize("by", UNITS)
@pytest.mark.parametrize("text", ["A: | B:", "A: . | B: N", "A: e | B: .", "A: e | B: e", "A: e e e | B: e e"])
def test_empty_short_and_monolingual_units_give_no_numpy_warnings(build, text, by):
    with np.errstate(all="raise"), warnings.catch_warnings(action="ignore", category=DialogcsWarning):
        table = mixing_metrics(build(text), by)
    assert (table[["cmi", "cmi_pooled", "c_u", "c_avg", "cc", "cc_all_switches", "delta"]] == 0).all(axis=None)
    assert table[["cmi_mixed", "burstiness", "memory"]].isna().all(axis=None)
    for index, fewest in (("m_index", 1), ("language_entropy", 1), ("span_entropy", 1), ("i_index", 2)):
        np.testing.assert_array_equal(table[index], np.where(table["language_words"] >= fewest, 0, np.nan))


@pytest.mark.parametrize("by", UNITS)
def test_a_corpus_without_utterances(build, by):
    table = mixing_metrics(build("A: e s | B: e").select([]), by)
    assert len(table) == (by == "corpus")
    assert table["cc"].isna().all()


def test_turns_and_dyads(build):
    text = build("A: e | A: s | B: e e | C: s | B: . | C: s | B: e")
    turns = mixing_metrics(text, "turn")
    assert turns[["speaker", "utterances", "switches"]].to_numpy().tolist() == [
        ["A", 2, 1],
        ["B", 1, 0],
        ["C", 2, 0],
        ["B", 1, 0],
    ]
    dyads = mixing_metrics(text, "dyad")
    assert dyads[["speaker_a", "speaker_b", "words"]].to_numpy().tolist() == [["A", "B", 4], ["B", "C", 3]]
    with pytest.warns(DialogcsWarning, match="only one speaker"):
        assert mixing_metrics(build("e | s"), "turn").empty


def test_untranscribed_and_untagged_speech_does_not_dilute(build):
    text = build("e s | | | ? N", "? ? | ?")
    text.utterances["withheld"] = [False, True, False, False, False, False]
    with pytest.warns(DialogcsWarning, match="3 utterance.* no language tags"):
        assert corpus(text)[["utterances", "cmi"]].tolist() == [2, 25]
    with pytest.raises(AnalysisError, match="`languages="):
        mixing_metrics(build("? ? ."))


def test_ambiguous_words_are_no_evidence_of_mixing_but_by_the_published_definition(build):
    text = build("e e e & | & | e e e Ana's/eng&spa+eng | s s s parqueó/eng+spa")
    assert mixing_metrics(text, "utterance")["cmi"].tolist() == [0, 0, 0, 25]
    assert mixing_metrics(text, "utterance", ambiguous=True)["cmi"].tolist() == [25, 100, 25, 25]


def test_vocalisations_can_be_left_out(build):
    text = build("e e e & | s Um/e s | s Ah/& um/s")
    assert mixing_metrics(text, "utterance")["cmi"].tolist() == pytest.approx([0, 100 / 3, 0])
    quiet = mixing_metrics(text, "utterance", ambiguous=True, vocalisations=VOCALISATIONS)
    assert quiet[["cmi", "language_words"]].to_numpy().tolist() == [[25, 3], [0, 2], [0, 2]]


def test_removed_and_reordered_utterances(build):
    text = build("A: e e | B: h | A: s e")
    text.utterances = text.utterances.iloc[[2, 0]]
    pd.testing.assert_frame_equal(mixing_metrics(text), mixing_metrics(build("s e | e e")))


def test_an_unknown_unit_is_named(build):
    with pytest.raises(
        AnalysisError, match=r"utterance, turn, speaker, dyad, conversation, corpus, or an attribute.*'film'"
    ):
        mixing_metrics(build("e"), "film")


def test_the_totals_of_speakers_give_their_mixed_share_and_cmi(build):
    text = build("A: e s | B: e e | A: . | A: e", "A: s s e | B: s +")
    totals = mixing_totals(text).groupby("speaker").sum(numeric_only=True)
    speakers = mixing_metrics(text, "speaker").set_index("speaker")
    assert (totals["mixed_utterances"] / totals["utterances"]).to_dict() == speakers["mixed_share"].to_dict()
    assert (totals["cmi_total"] / totals["utterances"]).to_dict() == pytest.approx(speakers["cmi"].to_dict())
