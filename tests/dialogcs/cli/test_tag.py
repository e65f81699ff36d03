import pickle
from pathlib import Path

import pandas as pd
import pytest

from corpora_adapters import read
from corpora_adapters.files.writing import write_table
from corpora_adapters.sheets.loading import read_sheet
from dialogcs.cli.tag_flags import TagFlags

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
CHAT, TAGGED = EXAMPLES / "hinglish-chat.csv", EXAMPLES / "tagged-sentences.conll"


@pytest.mark.parametrize("name", ["words.csv", "words.xlsx", "words.parquet", "folder"])
def test_tagged_words_are_read_again(cli, tmp_path, name):
    corrections = EXAMPLES / "corrections.csv"
    run = cli("tag", CHAT, "--languages", "hin,eng", "--overrides", corrections, "--out", tmp_path / name)
    assert "Meera: Kabir/name , kal/hin shaam/hin ko/hin tum/hin free/eng" in run.out
    assert "metro/ambiguous" in run.out
    again, expected = read(tmp_path / name), TagFlags("hin,eng", overrides=corrections).apply(read(CHAT))
    columns = ["utterance", "text", "language", "kind", "automatic"]
    assert again.tokens[columns].to_numpy().tolist() == expected.tokens[columns].to_numpy().tolist()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "--languages hin,eng"),
        (["--languages", "kan,eng"], "no word list for Kannada"),
        (["--languages", "fin,tur"], "does not look like Finnish or Turkish"),
        (["--languages", "hin,eng", "--tagger", "model"], "not both"),
        (["--languages", "hin,eng", "--out", "words.pdf"], "ends in .csv"),
        (["--languages", "hin,eng", "--out", CHAT], "never written over"),
        (["--languages", "hin,eng", "--names", "absent.txt"], "no such file"),
    ],
)
def test_bad_settings_get_a_message(cli, flags, message):
    run = cli("tag", CHAT, *flags)
    assert run.code == 2
    assert message in run.err


def test_flags_that_ask_for_nothing_do_nothing():
    corpus = read(CHAT)
    assert pickle.loads(pickle.dumps(TagFlags())).apply(corpus) is corpus


def test_evaluate(cli, tmp_path):
    run = cli(
        "lid", "evaluate", TAGGED, "--tags", "lang1=eng,lang2=spa", "--only", "es,en", "--out", tmp_path / "f1.csv"
    )
    assert "Macro F1 1.0000" in run.out
    table = pd.read_csv(tmp_path / "f1.csv", index_col="label")
    assert table.loc[["eng", "spa"], ["support", "as_eng", "as_spa"]].to_numpy().tolist() == [[9, 9, 0], [8, 0, 8]]
    assert "no word has a language tag" in cli("lid", "evaluate", CHAT, "--languages", "hin,eng").err


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(("flag", "column"), [("--out", "language"), ("--uncertain", "correction")])
def test_edits_are_not_overwritten(cli, tmp_path, flag, column, suffix):
    command = "tag", CHAT, "--languages", "hin,eng", flag, (path := tmp_path / f"table{suffix}")
    assert [cli(*command).code, cli(*command).code] == [0, 0]
    write_table(read_sheet(path, ["word"]).assign(**{column: "name"}), path)
    edited, run = path.read_bytes(), cli(*command)
    assert (run.code, path.read_bytes()) == (2, edited)
    assert "--overwrite" in run.err
    assert cli(*command, "--overwrite").code == 0
    assert path.read_bytes() != edited


def test_scores_do_not_replace_another_table(cli, tmp_path):
    (path := tmp_path / "mine.csv").write_text("mine\n")
    command = "lid", "evaluate", TAGGED, "--tags", "lang1=eng,lang2=spa", "--out", path
    assert (cli(*command).code, path.read_text()) == (2, "mine\n")
    assert [cli(*command, "--overwrite").code, cli(*command).code] == [0, 0]


def test_a_corrected_row_is_the_users_own(cli, tmp_path):
    cli("tag", CHAT, "--languages", "hin,eng", "--out", path := tmp_path / "words.csv")
    assert "all the tags are a tagger's" in cli("lid", "evaluate", path).err
    table = read_sheet(path, ["word"]).reset_index(drop=True)
    assert table["word"][2:4].tolist() == ["kal", "shaam"]
    table.loc[2:3, "language"] = ["English", "Hindi"]  # Only the first is a change.
    write_table(table, path)
    tokens = read(path).tokens
    assert tokens["automatic"][2:4].tolist() == tokens["confidence"][2:4].notna().tolist() == [False, True]
    (tmp_path / "o.csv").write_text("word,correction\nkal,name\nshaam,name\n")
    run = cli("tag", path, "--languages", "hin,eng", "--overrides", tmp_path / "o.csv")
    assert "kal/name shaam/name" in run.out
    assert "replaced 1 tag that a person gave" in run.err
    assert "only the 1 that people gave" in cli("lid", "evaluate", path).err


def test_tags_explain_a_trained_taggers_labels(cli, tmp_path):
    cli("lid", "train", TAGGED, "--word-lists", "none", "--out", tmp_path / "model")
    command = "lid", "evaluate", TAGGED, "--tagger", tmp_path / "model"
    run = cli(*command, "--tags", "lang1=eng,lang2=spa")
    assert " eng " in run.out
    assert "lang1" not in run.out
    assert "trained on" in run.out + run.err
    assert "as they are spelt" in cli(*command).out


def test_corrections_need_no_tagger(cli, tmp_path):
    (tmp_path / "talk.cha").write_text("@Begin\n@Languages:\teng, spa\n*ANA:\tno way gracias@s .\n@End\n")
    (tmp_path / "fixed.csv").write_text("word,correction\nno,spa\n")
    run = cli("tag", tmp_path / "talk.cha", "--overrides", tmp_path / "fixed.csv", "--out", tmp_path / "words.csv")
    assert run.code == 0
    assert "no/spa way/eng gracias/spa" in run.out
