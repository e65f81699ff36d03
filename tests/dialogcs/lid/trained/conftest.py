import numpy as np
import pytest

from dialogcs.lid import Tagger

SYLLABLES = {"lang1": ["ka", "nu", "ma", "ti", "ro", "pa", "lu"], "lang2": ["sch", "wex", "ost", "yd", "egg", "zof"]}


def invent(sentences, seed):
    """Two invented languages that differ in spelling, and share the word "a", which only context can settle."""
    rng, words, labels = np.random.default_rng(seed), [], []
    for _ in range(sentences):
        row = []
        for label in rng.choice(list(SYLLABLES), rng.integers(1, 3)).tolist():
            span = ["".join(rng.choice(SYLLABLES[label], rng.integers(2, 4))) for _ in range(rng.integers(2, 5))]
            row += [(word, label) for word in [span[0], "a", *span[1:]]]
        words.append([word for word, _ in row] + ["."])
        labels.append([label for _, label in row] + ["sym"])
    return words, labels


@pytest.fixture(scope="session")
def invented():
    return invent(120, seed=0)


@pytest.fixture(scope="session")
def unseen():
    return invent(40, seed=1)


@pytest.fixture(scope="session")
def tagger(invented):
    return Tagger.train(*invented, word_lists=[], note="invented")
