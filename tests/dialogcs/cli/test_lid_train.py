import json
from pathlib import Path

import pandas as pd

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
UNKNOWN = "hello\tlang1\nthere\tlang1\n!\tother\n\nhola\tlang2\namigo\tlang2\n2\tlang2\n"


def test_a_trained_model_is_scored_and_tags(cli, tmp_path):
    model = tmp_path / "welsh"
    run = cli("lid", "train", EXAMPLES / "welsh-train.conll", "--out", model, "--note", "invented", "--seed", 3)
    assert (run.code, run.err) == (0, "")
    card = json.loads((model / "model.json").read_text(encoding="utf-8"))
    assert (card["training"]["sources"], card["settings"]["seed"]) == (["welsh-train.conll"], 3)
    cli("lid", "evaluate", EXAMPLES / "welsh-test.conll", "--tagger", model, "--out", tmp_path / "scores.csv")
    assert pd.read_csv(tmp_path / "scores.csv", index_col=0).f1[["cym", "eng"]].min() > 0.85


def test_labels_of_unknown_meaning_are_kept(cli, tmp_path):
    (tmp_path / "a.conll").write_text(UNKNOWN, encoding="utf-8")
    run = cli("lid", "train", tmp_path / "a.conll", "--out", tmp_path / "m", "--word-lists", "none")
    assert "The meaning of lang2, lang1 is not known" in run.out
    assert "Macro F1 1.0000" in cli("lid", "evaluate", tmp_path / "a.conll", "--tagger", tmp_path / "m").out


def test_meanings_are_saved(cli, tmp_path):
    (tmp_path / "a.conll").write_text(UNKNOWN, encoding="utf-8")
    flags = "--word-lists", "none", "--tags", "lang1=eng,lang2=spa"
    cli("lid", "train", tmp_path / "a.conll", "--out", tmp_path / "m", *flags)
    card = json.loads((tmp_path / "m" / "model.json").read_text(encoding="utf-8"))
    assert card["meanings"] == {"lang1": "eng", "lang2": "spa"}


def test_untagged_text_is_refused_and_nothing_is_written(cli, tmp_path):
    run = cli("lid", "train", EXAMPLES / "welsh-talk.csv", "--out", tmp_path / "m")
    assert (run.code, "nothing to learn" in run.err) == (2, True)
    assert not (tmp_path / "m").exists()


def test_a_bad_option_or_folder_is_refused_before_reading(cli, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine", encoding="utf-8")
    assert "holds other files" in cli("lid", "train", "absent", "--out", tmp_path).err
    assert "not an option of the crf model" in cli("lid", "train", "absent", "--out", "m", "--epochs", 2).err
