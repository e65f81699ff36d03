"""How likely a run of letters is in a language: a character n-gram model, for words that no list has."""

from collections.abc import Sequence

import numpy as np

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_ORDER = 5
# A model of this order knows a language's habits of spelling, but is too short to remember a word.
HABITS = 3
_BITS = 20
_SMOOTHING = (1.0, 10.0, 8.0, 6.0, 6.0)
_ALPHABET = 5_000
_START, _END = "\x02", "\x03"


def code_points(text: str) -> np.ndarray:
    """The characters of a text as numbers."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32).astype(np.uint64)


def slots(hashes: np.ndarray, bits: int) -> np.ndarray:
    """The places of 64-bit hashes in a table of ``2**bits`` cells."""
    return ((hashes * MULTIPLIER) >> np.uint64(64 - bits)).view(np.int64)


class Ngrams:
    """For each character of some words, and each n, the table cell of the n-gram that ends there."""

    def __init__(self, words: Sequence[str]) -> None:
        points = code_points(_START + (_END + _START).join(words) + _END if words else "")
        self.size = len(words)
        self.word = np.repeat(np.arange(len(words)), [len(word) + 2 for word in words])
        self.first = np.flatnonzero(np.diff(self.word, prepend=-1))
        hashes, self.cells = points, [slots(points, _BITS)]
        for _ in range(_ORDER - 1):
            hashes = np.roll(hashes, 1) * MULTIPLIER + points
            hashes[self.first] = ord(_START)
            self.cells.append(slots(hashes, _BITS))


class LetterModel:
    """``P(c | h) = (count(hc) + β·P(c | h less its first letter)) / (count(h) + β)``, over distinct words."""

    def __init__(self, words: Sequence[str]) -> None:
        grams = Ngrams(words)
        self._total = len(grams.word)
        self._counts = [np.bincount(cells, minlength=2**_BITS).astype(np.float32) for cells in grams.cells]

    def log_probability(self, grams: Ngrams, weights: np.ndarray | None = None, order: int = _ORDER) -> np.ndarray:
        """The natural logarithm of each word's probability.

        With ``weights`` the words themselves join the training words, each for all the others but not itself.
        """
        if not grams.size:
            return np.zeros(0)
        own = None if weights is None else weights[grams.word].astype(np.float32)
        probability = np.full(len(grams.word), 1 / _ALPHABET, dtype=np.float32)
        context = np.full(len(grams.word), self._total + (0 if own is None else own.sum()), dtype=np.float32)
        for cells, counts, smoothing in zip(grams.cells, self._counts, _SMOOTHING[:order], strict=False):
            seen = counts[cells]
            if own is not None:
                seen += np.bincount(cells, own).astype(np.float32)[cells] - own
            # Two n-grams may share a cell, but none is commoner than its context.
            seen = np.clip(seen, 0, context)
            seen[grams.first] = counts[cells[0]] + (0 if own is None else own[grams.first].sum())
            probability = (seen + smoothing * probability) / (context + smoothing)
            context = np.roll(seen, 1)
        probability[grams.first] = 1
        return np.add.reduceat(np.log(probability, dtype=float), grams.first)
