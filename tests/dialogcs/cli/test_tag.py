import pickle
from pathlib import Path

import pandas as pd
import pytest

from corpora_adapters import read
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
        (["--languages", "hin,eng", "--out", CHAT], "would overwrite"),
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
