"""The baseline for trained taggers: python-crfsuite with character n-grams and the neighbouring words."""

import tempfile
from pathlib import Path

import pycrfsuite


def features(words: list[str]) -> list[list[str]]:
    lower = ["<s>", *map(str.lower, words), "</s>"]
    rows = []
    for at, word in enumerate(words):
        marked = f"^{lower[at + 1]}$"
        row = [marked[start : start + n] for n in (1, 2, 3, 4) for start in range(len(marked) - n + 1)]
        row += [f"w={marked}", f"-1={lower[at]}", f"+1={lower[at + 2]}", f"case={word.istitle()}{word.isupper()}"]
        rows.append(row)
    return rows


class PlainCrf:
    def __init__(self, sentences: list[list[str]], labels: list[list[str]]) -> None:
        trainer = pycrfsuite.Trainer(params={"c1": 0.1, "c2": 0.1, "max_iterations": 100}, verbose=False)
        for words, tags in zip(sentences, labels, strict=True):
            trainer.append(features(words), tags)
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(f"{folder}/model")
            self.weights = Path(folder, "model").read_bytes()  # The tagger reads them in place.
        self.tagger = pycrfsuite.Tagger()
        self.tagger.open_inmemory(self.weights)

    def label(self, sentences: list[list[str]]) -> list[list[str]]:
        return [self.tagger.tag(features(words)) for words in sentences]
