import pytest

from corpora_adapters import InputError, read
from experiments.readers import tsv_agreement

ROWS = """word_id\tutterance_id\tlocation\tsurface\tauto\tspeaker\tlangid\tfilename
1\t1\t1\tna\tna.IM\tANA\tspa\tkitchen
2\t1\t2\t"house\thouse.N.SG\tANA\teng\tkitchen
3\t1\t3\t.\t\tANA\t999\tkitchen
4\t2\t1\twww\t\tBEN\teng\tkitchen
5\t3\t1\tok\tunk\tANA\teng&spa\tkitchen
(5 rows)"""


@pytest.mark.parametrize(
    "text", [ROWS, "Export\n\n" + ROWS.replace("surface", "Surface").replace("ANA", "ana.", 1).replace("\n", "\r\n")]
)
def test_a_word_table(tmp_path, text):
    (tmp_path / "kitchen_cgwords.tsv").write_text(text, newline="")
    found = read(tmp_path)
    assert found.tokens["text"].tolist() == ["na", '"house', ".", "www", "ok"]
    assert found.tokens["language"].fillna(found.tokens["kind"]).tolist() == [
        "spa",
        "eng",
        "other",
        "other",
        "ambiguous",
    ]
    assert found.tokens["pos"][1] == "NOUN"
    assert found.utterances["speaker"].tolist() == ["kitchen:ANA", "kitchen:BEN", "kitchen:ANA"]
    assert found.utterances["withheld"].tolist() == [False, True, False]
    assert found.notes.empty


def test_a_change_of_speaker_starts_an_utterance_even_under_one_number(tmp_path):
    (tmp_path / "a.tsv").write_text(ROWS.replace("4\t2\t", "4\t1\t").replace("5\t3\t", "5\t1\t"))
    assert read(tmp_path).utterances[["speaker", "text"]].to_numpy().tolist() == [
        ["a:ANA", 'na "house .'],
        ["a:BEN", "www"],
        ["a:ANA", "ok"],
    ]


def test_a_row_without_a_speaker_is_named(tmp_path):
    (tmp_path / "a.tsv").write_text(ROWS.replace("BEN", ""))
    with pytest.raises(InputError, match=r"line 5: .*no speaker"):
        read(tmp_path)


def test_the_tables_agree_with_the_chat_files(data, miami):
    agreeing, compared = tsv_agreement(miami, read(data / "bangor" / "miami-tsv"))
    assert compared > 12_600
    assert agreeing / compared >= 0.999
