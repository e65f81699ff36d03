import pandas as pd
import pytest

from corpora_adapters import read

TALK = """conversation,speaker,sex,text,tags,start,question
lunch,Ana,F,=sum NA,eng eng,0.5,1
lunch,Ben,M,@ana ¿qué?,other spa,2,0
lunch,Ana,F,,,3,0
tea,Ben,M,Madrid -ito,name mixed,1,1
"""


@pytest.fixture
def talk(tmp_path):
    (tmp_path / "talk.csv").write_text(TALK, encoding="utf-8")
    return tmp_path / "talk.csv"


@pytest.mark.parametrize(
    "how",
    ["a.parquet", "a.xlsx", "a.csv", "a.tsv", "a --to tables", "a --to convokit", "a --to parquet", "a --shard-size 1"],
)
def test_what_is_written_is_read_again(cli, talk, how):
    name, *flags = how.split()
    assert cli("convert", talk, "--out", talk.parent / name, *flags).code == 0
    found, expected = read(talk.parent / name), read(talk)
    for table, columns in {
        "utterances": ["conversation", "utterance", "speaker", "text", "reply_to", "start", "question"],
        "tokens": ["utterance", "text", "language", "kind"],
        "speakers": ["speaker", "name", "sex"],
    }.items():
        pd.testing.assert_frame_equal(getattr(found, table)[columns], getattr(expected, table)[columns])
    assert "ignored file" not in set(found.notes["topic"])


def test_csv_is_guarded_and_a_corrected_language_is_read(cli, talk):
    cli("convert", talk, "--out", out := talk.parent / "out", "--to", "tables")
    tokens = (out / "tokens.csv").read_text(encoding="utf-8")
    assert "'=sum" in tokens
    (out / "tokens.csv").write_text(tokens.replace('"', "").replace("NA,eng", "NA,Hindi"), encoding="utf-8")
    assert read(out).tokens["language"][1] == "hin"


def test_untagged_text_can_be_tagged_on_the_way(cli, tmp_path):
    (tmp_path / "t.txt").write_text("A: quiero comer something\n", encoding="utf-8")
    assert cli("convert", tmp_path / "t.txt", "--out", tmp_path / "t.parquet", "--languages", "spa,eng").code == 0
    assert list(read(tmp_path / "t.parquet").tokens["language"]) == ["spa", "spa", "eng"]


def test_only_an_earlier_conversion_is_replaced_and_only_when_asked(cli, talk):
    (out := talk.parent / "out").mkdir()
    (out / "mine.txt").write_text("keep")
    assert cli("convert", talk, "--out", out, "--shard-size", 1).code == 0
    assert "--overwrite" in cli("convert", talk, "--out", out, "--to", "parquet").err
    assert len(list(out.iterdir())) == 3
    assert cli("convert", talk, "--out", out, "--to", "parquet", "--overwrite").code == 0
    assert sorted(path.name for path in out.iterdir()) == ["mine.txt", "part-00001.parquet"]
    assert "one of the inputs" in cli("convert", talk, "--out", talk, "--overwrite").err
    assert talk.read_text(encoding="utf-8") == TALK


@pytest.mark.parametrize("how", ["a", "a.json --to tables", "a.csv --to parquet", "a.csv --shard-size 5"])
def test_an_unclear_target_is_refused(cli, talk, how):
    name, *flags = how.split()
    assert cli("convert", talk, "--out", talk.parent / name, *flags).code == 2
    assert list(talk.parent.iterdir()) == [talk]


@pytest.mark.parametrize("how", ["a.csv", "a --to tables"])
@pytest.mark.parametrize("checksum", [True, False])
def test_an_edited_text_is_cut_anew_and_keeps_its_other_tags(cli, talk, how, checksum):
    name, *flags = how.split()
    cli("convert", talk, "--out", out := talk.parent / name, *flags)
    path = out / "utterances.csv" if flags else out
    rows = pd.read_csv(path, dtype=str, keep_default_na=False)
    rows.loc[[0, 1], "text"] = "", "pero qué [laughs]"
    rows.drop(columns=[] if checksum else "text_checksum").to_csv(path, index=False)
    found = read(out)
    assert found.tokens[["text", "language", "kind"]].to_numpy().tolist() == [
        ["pero", None, "untagged"],
        ["qué", "spa", "word"],
        ["Madrid", None, "name"],
        ["-ito", None, "mixed"],
    ]
    assert found.notes.set_index("topic").loc["edited text", ["line", "times"]].tolist() == [2, 2]
    assert "text_checksum" not in found.utterances


def test_edited_tokens_are_kept_beside_an_unchanged_text(cli, talk):
    cli("convert", talk, "--out", out := talk.parent / "a.csv")
    out.write_text(out.read_text(encoding="utf-8").replace('ito","name', 'illo","name'), encoding="utf-8")
    assert read(out).tokens["text"].iloc[-1] == "-illo"
