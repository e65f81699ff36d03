import pandas as pd
import pytest

from dialogcs import AnalysisError, mixing_metrics
from dialogcs.mixing import MixingResult, MixingSummary, measure_mixing


@pytest.fixture
def talk(build):
    talk = build("A: e s | B: e e", "A: e e | C: s s s e", "D: s | B: e s")
    who = talk.utterances["speaker"].str[-1]
    talk.utterances["speaker"] = who
    talk.utterances["part"] = ["asks", "answers"] * 3
    talk.speakers = pd.DataFrame({"speaker": [*"ABCD"], "Sex": ["f", "m", "F ", None], "words": [1, 2, 3, 4]})
    talk.conversations["condition"] = ["home", "home", "work"]
    return talk


def test_tables_carry_the_attributes(talk):
    speakers = mixing_metrics(talk, "speaker")
    assert speakers["Sex"].tolist() == ["f", "m", "F ", None]
    assert speakers["condition"].fillna("several").tolist() == ["home", "several", "home", "work"]
    assert speakers[["words", "speaker_words"]].to_numpy().tolist() == [[4, 1], [4, 2], [4, 3], [1, 4]]
    assert mixing_metrics(talk, "conversation")["condition"].tolist() == ["home", "home", "work"]


def test_by_an_attribute_of_speakers_nobody_is_dropped(talk):
    table = mixing_metrics(talk, "sex")
    assert table["sex"].fillna("unknown").tolist() == ["f", "m", "unknown"]
    assert table[["speakers", "conversations", "utterances"]].to_numpy().tolist() == [[2, 2, 3], [1, 2, 2], [1, 1, 1]]
    assert table["cmi"].tolist() == [25, 25, 0]


def test_by_an_attribute_of_conversations_each_is_the_corpus_of_those(talk):
    home = mixing_metrics(talk, "condition").iloc[:1]
    expected = mixing_metrics(talk.select(["c0", "c1"]))
    pd.testing.assert_frame_equal(home[expected.columns], expected)


def test_by_several_attributes_and_by_a_part_played(talk):
    table = mixing_metrics(talk, ["part", "condition"])
    assert table[["part", "condition", "cmi"]].to_numpy().tolist() == [
        ["answers", "home", 12.5],
        ["answers", "work", 50],
        ["asks", "home", 25],
        ["asks", "work", 0],
    ]
    pd.testing.assert_frame_equal(
        measure_mixing(talk, ["part", "condition"]).tables()["mixing_groups"].iloc[:, 1:], table
    )


def test_what_changes_while_someone_speaks_is_refused(build):
    talk = build("A: e | B: s | A: e")
    talk.utterances["mood"] = ["glad", "glad", "sad"]
    with pytest.raises(AnalysisError, match="'mood' changes"):
        mixing_metrics(talk, "mood")


def test_parts_give_the_attributes_of_the_whole(talk):
    parts = [MixingSummary.of(talk.select([name])) for name in talk.conversations["conversation"]]
    found = MixingResult.of(MixingSummary.merge(parts)).tables()["mixing_speakers"]
    pd.testing.assert_frame_equal(found.drop(columns="Sex"), mixing_metrics(talk, "speaker").drop(columns="Sex"))
    assert found["Sex"].tolist() == ["f", "m", "f", None]


def test_by_speaker_and_conversation_each_is_that_speaker_in_that_conversation_alone(talk):
    table = mixing_metrics(talk, ["speaker", "conversation"])
    assert table["speaker"].str.cat(table["conversation"]).tolist() == ["Ac0", "Ac1", "Bc0", "Bc2", "Cc1", "Dc2"]
    assert table["condition"].tolist() == ["home"] * 3 + ["work", "home", "work"]
    for name, rows in table.groupby("conversation"):
        alone = mixing_metrics(talk.select([name]), "speaker").sort_values("speaker")
        assert rows[["cmi", "switches"]].to_numpy().tolist() == alone[["cmi", "switches"]].to_numpy().tolist()
    with pytest.raises(AnalysisError, match="'turn' stands alone"):
        mixing_metrics(talk, ["speaker", "turn"])
