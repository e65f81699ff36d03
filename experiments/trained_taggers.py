"""Accuracy, training time and speed of the four trainable taggers, beside a plain CRF.

    python -m experiments.trained_taggers --models crf,tnn --sets fire,sagt
    python -m experiments.trained_taggers --coli kannada_train.csv kannada_test.csv

Times are CPU seconds. With ``--develop`` no test file is read: the last quarter of the training data is scored.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from corpora_adapters import Transcripts, read
from dialogcs.lid import Tagger, evaluate
from dialogcs.lid.tagging import batch_of
from dialogcs.lid.trained.labelled import own_labels
from dialogcs.lid.trained.settings import MODELS, MURIL
from experiments import DATA
from experiments.fire2015 import fire2015
from experiments.markdown import show

Lists = list[list[str]]
SETS = {
    "fire": ("Training", "Testing"),
    "lince": ("lince-spa-eng/train.conll", "lince-spa-eng/dev.conll"),
    "sagt": ("sagt-tur-deu/qtd_sagt-ud-train.conllu", "sagt-tur-deu/qtd_sagt-ud-dev.conllu"),
}
LINCE_LABELS = ["lang1", "lang2", "other"]


def as_lists(transcripts: Transcripts) -> tuple[Lists, Lists]:
    batch = batch_of(transcripts)
    return batch.split(transcripts.tokens["text"].to_numpy()), batch.split(own_labels(transcripts, {}))


def load(name: str, part: str | Path) -> tuple[Lists, Lists]:
    if name == "fire":
        return fire2015(str(part))
    words, labels = as_lists(read(part if name == "coli" else DATA / "tagged" / part, keep_unknown_tags=True))
    if name == "sagt":  # The reader names each third language. The treebank's own label for them all is LANG3.
        labels = [[label if label in ("TR", "DE", "MIXED", "OTHER") else "LANG3" for label in row] for row in labels]
    return words, labels


def measures(name: str, gold: Lists, predicted: Lists) -> dict[str, float]:
    result = evaluate(gold, predicted)
    found = {"Accuracy": result.accuracy, "Macro F1": result.macro_f1, "Weighted F1": result.weighted_f1}
    if name == "fire":
        found |= {f"F1 {label}": result.scores.f1[label] for label in ("kn", "ml", "ta")}
    if name == "lince":
        three = result.scores.loc[LINCE_LABELS]
        found["Three labels, their tokens"] = evaluate(gold, predicted, LINCE_LABELS).weighted_f1
        found["Three labels, all tokens"] = np.average(three.f1, weights=three.support)
    return found


def rows(name: str, parts: tuple[str | Path, str | Path], arguments: argparse.Namespace) -> Iterator[dict[str, str]]:
    words, labels = load(name, parts[0])
    if arguments.develop:
        cut = 3 * len(words) // 4
        words, labels, test, gold = words[:cut], labels[:cut], words[cut:], labels[cut:]
    else:
        test, gold = load(name, parts[1])
    if arguments.sentences and arguments.sentences < len(words):
        drawn = np.sort(np.random.default_rng(0).choice(len(words), arguments.sentences, replace=False))
        words, labels = [words[at] for at in drawn], [labels[at] for at in drawn]
    for model in arguments.models.split(","):
        start = time.process_time()
        if model == "plain":
            from experiments.plain_crf import PlainCrf

            tagger = PlainCrf(words, labels)
        else:
            options = {key: value for key, value in vars(arguments).items() if key in MODELS[model]}
            tagger = Tagger.train(words, labels, model=model, **options)
        trained = time.process_time()
        predicted = tagger.label(test)
        speed = sum(map(len, test)) / (time.process_time() - trained)
        scores = {measure: f"{value:.4f}" for measure, value in measures(name, gold, predicted).items()}
        yield {"Model": model, **scores, "Training": f"{trained - start:.0f} s", "Words a second": f"{speed:,.0f}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--models", default="plain,crf,cnn,tnn,seq2seq")
    parser.add_argument("--sets", default=",".join(SETS))
    parser.add_argument("--coli", nargs=2, type=Path, metavar=("TRAIN", "TEST"), help="Word,Tag files, for the sets")
    parser.add_argument("--encoder", default=MURIL)
    parser.add_argument("--word-lists", help="for crf, in place of those that it chooses")
    parser.add_argument("--whole-words", action="store_true")
    parser.add_argument("--spell-numbers", action="store_true")
    parser.add_argument("--sentences", type=int, help="train on a random sample of this size")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--develop", action="store_true")
    arguments = parser.parse_args()
    chosen = {"coli": arguments.coli} if arguments.coli else {name: SETS[name] for name in arguments.sets.split(",")}
    for name, parts in chosen.items():
        show(f"## {name}", rows(name, parts, arguments))


if __name__ == "__main__":
    main()
