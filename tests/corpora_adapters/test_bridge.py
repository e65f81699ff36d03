import json

import pandas as pd
import pytest
from convokit import Corpus, Speaker, Utterance

from corpora_adapters import InputError, Transcripts, read
from corpora_adapters.interface import with_people
from dialogcs import LanguageTagger
from dialogcs.simulate import simulate_transcripts


@pytest.fixture
def transcripts():
    found = simulate_transcripts(conversations=3, turns=12, base=0)
    found.utterances.loc[2, "start"] = None
    return found


def foreign(*rows):
    """Rows of (id, speaker, reply_to, timestamp, text, meta)."""
    people = {row[1]: Speaker(id=row[1]) for row in rows}
    utterances = [
        Utterance(id=id, speaker=people[who], conversation_id="c", reply_to=reply, timestamp=time, text=text, meta=meta)
        for id, who, reply, time, text, meta in rows
    ]
    return Corpus(utterances=utterances, backend="mem")


def assert_same(one, other):
    for name in ("tokens", "utterances", "speakers", "conversations"):
        pd.testing.assert_frame_equal(getattr(one, name), getattr(other, name))


def test_there_and_back(transcripts, capsys):
    corpus = transcripts.to_corpus()
    assert capsys.readouterr().out == ""
    conversation = corpus.get_conversation("c2")
    assert conversation.check_integrity(verbose=False)
    assert [u.id for u in conversation.get_chronological_utterance_list()][:2] == ["c2:1", "c2:2"]
    assert corpus.get_speaker("s1").meta["age"] == transcripts.speakers["age"][0]
    assert_same(Transcripts.from_corpus(corpus), transcripts)


def test_a_dump_is_strict_json_and_reads_again(transcripts, tmp_path):
    transcripts.to_corpus().dump("dumped", base_path=str(tmp_path))
    assert not list(tmp_path.rglob("*.p"))
    for line in (tmp_path / "dumped" / "utterances.jsonl").read_text().splitlines():
        json.loads(line, parse_constant=pytest.fail)
    assert_same(Transcripts.from_corpus(Corpus(str(tmp_path / "dumped"), backend="mem")), transcripts)
    again = read(tmp_path / "dumped")
    assert_same(again, with_people(transcripts))
    assert again.notes.empty


def test_pickles_in_a_dump_are_not_run(tmp_path):
    foreign(("1", "a", None, None, "hi", {"odd": {1, 2}})).dump("dumped", base_path=str(tmp_path))
    (tmp_path / "dumped" / "odd-bin.p").write_bytes(b"not a pickle")
    assert read(tmp_path).notes["topic"].tolist() == ["pickled metadata"]


def test_a_newer_layout_is_refused(transcripts):
    corpus = transcripts.to_corpus()
    corpus.meta["dialogcs"] = {"format": 99}
    with pytest.raises(InputError, match="newer dialogcs"):
        Transcripts.from_corpus(corpus)


@pytest.mark.parametrize(
    ("meta", "options", "expected"),
    [
        ({"lid": ["en", "es"]}, {}, ["eng", "spa"]),
        ({"lid": "en es univ"}, {}, ["eng", "spa", None]),
        ({"lid": "Spanish"}, {}, ["spa", "spa", None]),
        ({"lid": [["my", "en"], ["casa", "es"]]}, {}, ["eng", "spa"]),
        ({"lid": ["lang1"], "w": ["my casa"]}, {"token_field": "w", "tags": {"lang1": "eng"}}, ["eng"]),
    ],
)
def test_tags_in_a_named_field(meta, options, expected):
    corpus = foreign(("1", "a", None, None, "my casa!", meta))
    assert Transcripts.from_corpus(corpus, tag_field="lid", **options).tokens["language"].tolist() == expected


def test_tags_that_cannot_be_used():
    corpus = foreign(("1", "a", None, None, "one two three", {"lid": ["en", "es"], "raw": "lang1"}))
    with pytest.raises(InputError, match="2 tags in 'lid' for 3 words"):
        Transcripts.from_corpus(corpus, tag_field="lid")
    with pytest.raises(InputError, match="The fields are: lid, raw"):
        Transcripts.from_corpus(corpus, tag_field="tags")
    with pytest.raises(InputError, match="'lang1' is not known"):
        Transcripts.from_corpus(corpus, tag_field="raw")
    assert set(Transcripts.from_corpus(corpus).tokens["kind"]) == {"untagged"}


@pytest.mark.parametrize(("replies", "times"), [(["y", None, "x"], [None] * 3), ([None] * 3, [30, 10, 20])])
def test_spoken_order_is_by_replies_or_else_by_time(replies, times):
    corpus = foreign(*zip("zxy", "aab", replies, times, ["hi"] * 3, [{}] * 3, strict=True))
    assert Transcripts.from_corpus(corpus).utterances["utterance"].tolist() == ["x", "y", "z"]


@pytest.mark.parametrize("times", [["8", "9", "10"], ["0:00", "9:40", "10:00"], ["9/1/2024", "10/1/2024", "11/1/2024"]])
def test_timestamps_in_text_are_not_sorted_by_the_alphabet(times):
    corpus = foreign(*zip("xyz", "aba", [None] * 3, times, ["hi"] * 3, [{}] * 3, strict=True))
    assert Transcripts.from_corpus(corpus).utterances["utterance"].tolist() == ["x", "y", "z"]


@pytest.fixture
def coded(tmp_path):
    lines = ["@Begin", "@Languages:\teng, spa", "*A:\t&-uh see you mañana@s:spa [=! laughs] .", "*B:\tok ?", "@End"]
    (tmp_path / "t.cha").write_text("\n".join(lines), encoding="utf-8")
    return read(tmp_path / "t.cha")


def test_the_text_is_the_speech_and_the_codes_come_back(coded):
    corpus = coded.to_corpus()
    first = corpus.get_utterance("t:1")
    assert (first.text, first.meta["transcribed_text"]) == ("see you mañana.", coded.utterances["text"][0])
    assert Transcripts.from_corpus(corpus).utterances["text"].equals(coded.utterances["text"])


def test_rewritten_text_is_cut_and_tagged_anew(coded):
    corpus = coded.to_corpus()
    corpus.get_utterance("t:1").text = "See you manana, con los amigos"
    found = Transcripts.from_corpus(corpus)
    assert found.utterances["text"][0] == "See you manana, con los amigos"
    assert found.tokens["language"].tolist() == ["eng", "eng", "spa", None, None, None, None, "eng"]
    meta = LanguageTagger(["spa", "eng"]).transform(corpus).get_utterance("t:1").meta
    assert (meta["tokens"][-1], meta["token_language"][-1], meta["transcribed_text"]) == ("amigos", "spa", None)
    assert Transcripts.from_corpus(corpus).tokens["text"].equals(found.tokens["text"])
