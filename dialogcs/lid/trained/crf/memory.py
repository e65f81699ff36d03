"""What the training words say of a word: the labels that it had, and whose spelling it resembles."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from dialogcs.lid.trained.crf.chain import highest, softmax
from dialogcs.lid.trained.spelling import ORDER, Spellings, rows_in

_ALPHABET = 100
_SMOOTHING = 3.0
# A word that occurs n times counts as n ** 0.3 words in the letter models, since new words resemble rare ones.
_DAMPING = 0.7


def tally(rows: np.ndarray, labels: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """How often each row has each label."""
    cells = np.bincount(rows * shape[1] + labels, minlength=shape[0] * shape[1])
    return cells.reshape(shape).astype(np.float32)


@dataclass(frozen=True)
class Found:
    """Some words as rows of a memory's tables: of their n-grams, as written, and in lower case."""

    spellings: Spellings
    grams: np.ndarray
    written: np.ndarray
    lower: np.ndarray

    def matrix(self, grams: int) -> sparse.csr_array:
        """How often each word has each n-gram."""
        bounds = np.append(self.spellings.starts, len(self.grams)) * ORDER
        cells = (self.grams.ravel() > 0).astype(np.float32), self.grams.ravel(), bounds
        return sparse.csr_array(cells, shape=(len(self.written), grams))


def letter_weights(words: Found, counts: np.ndarray) -> np.ndarray:
    """A character 5-gram model for each label, from how much each word counts for that label.

    ``P(c | h) = (n(hc) + s·P(c | h less its first letter)) / (n(h) + s)``, where ``s`` is three times the
    number of distinct letters seen after ``h`` (Witten-Bell). The logarithm of a word's probability is the sum
    of its n-grams' rows in the result, and of row 0 for each of its letters and for its end.
    """
    size, grams = words.grams.max() + 1, words.grams
    seen = words.matrix(size).T @ counts
    order, history, shorter = np.zeros((3, size), dtype=np.intp)
    for n in range(ORDER):
        order[grams[:, n]] = n + 1
        if n:
            history[grams[:, n]], shorter[grams[:, n]] = np.roll(grams[:, n - 1], 1), grams[:, n - 1]
    order[[0, grams[0, 0]]] = 0  # Row 0 is the empty history, and nothing predicts the start of a word.
    continues = sparse.csr_array(((order > 0).astype(np.float32), (history, np.arange(size))), (size, size))
    spare = _SMOOTHING * (continues @ np.minimum(seen, 1)) + 1e-3
    total = continues @ seen + spare
    backoff = spare / total
    probability, weights = np.full_like(seen, 1 / _ALPHABET), np.log(backoff)
    for n in range(1, ORDER + 1):
        rows = np.flatnonzero(order == n)
        unseen = backoff[history[rows]] * probability[shorter[rows]]
        probability[rows] = seen[rows] / total[history[rows]] + unseen
        weights[rows] += np.log(probability[rows] / unseen)
    weights[0] -= np.log(_ALPHABET)
    return weights


@dataclass(frozen=True)
class Memory:
    """Tables with a column for each label, and a row for each hash in ``grams`` or ``words``, after row 0."""

    grams: np.ndarray
    words: np.ndarray
    letters: np.ndarray
    counts: np.ndarray

    @classmethod
    def blank(cls, spellings: Spellings, labels: int) -> "Memory":
        """A memory with room for these words, which has learnt nothing."""
        grams = pd.unique(spellings.grams[spellings.grams != 0])
        words = pd.unique(np.append(spellings.keys(cased=True), spellings.keys(cased=False)))
        return cls(grams, words, *(np.zeros((len(keys) + 1, labels), np.float32) for keys in (grams, words)))

    def taught(self, words: Found, codes: np.ndarray, gold: np.ndarray) -> "Memory":
        """The memory of these tokens and no others. ``words`` are those that it has room for."""
        counts = tally(codes, gold, (len(words.written), self.counts.shape[1]))
        damped = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1) ** _DAMPING
        both = sum(tally(rows[codes], gold, self.counts.shape) for rows in (words.written, words.lower))
        return Memory(self.grams, self.words, letter_weights(words, damped), np.asarray(both))

    @cached_property
    def _indexes(self) -> tuple[pd.Index, pd.Index]:
        return pd.Index(self.grams), pd.Index(self.words)

    def find(self, spellings: Spellings) -> Found:
        """Look words up."""
        grams, words = self._indexes
        written, lower = (rows_in(words, spellings.keys(cased=cased)) for cased in (True, False))
        return Found(spellings, rows_in(grams, spellings.grams), written, lower)

    def features(self, words: Found) -> np.ndarray:
        """A row for each word. It begins with a first guess: a logarithm of odds for each label."""
        sizes = words.spellings.sizes[:, None].astype(np.float32)
        letters = words.matrix(len(self.letters)) @ self.letters + (sizes - 1) * self.letters[0]
        best = highest(letters)
        resemblance = softmax(letters / 2)
        columns = [resemblance, np.maximum((letters - best) / sizes, -3) / 1.5, best / sizes / 2 + 1]
        for rows in (words.written, words.lower):
            counts = self.counts.take(rows, axis=0)
            total = counts @ np.ones((counts.shape[1], 1), dtype=np.float32)
            columns += [counts / (total + 0.5), np.log1p(counts) / 3, 1 / (1 + total)]
        return np.hstack([np.log((counts + resemblance / 2) / (total + 0.5) + 0.02), *columns])
