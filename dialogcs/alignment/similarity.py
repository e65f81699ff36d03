"""How alike two turns are: in their words, their pairs of words, their syntax, or a number that each has."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from corpora_adapters.interface import split_texts
from dialogcs.turns.vocabulary import bags, in_batches, word_codes

Similarity = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Given the rows of some turns and of as many others, how alike each two are."""


class Wording:
    """The words of some turns, from their ``texts``, and their parts of speech, from ``tags`` in the same order."""

    def __init__(self, texts: pd.Series, tags: pd.Series | None = None) -> None:
        self.turns = len(texts)
        self._tags = tags
        self._words = split_texts(texts.to_numpy())
        codes = word_codes(self._words.forms)[0][self._words.form]
        self._kept = codes >= 0
        self.word, self.turn = codes[self._kept], self._words.text[self._kept]

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each turn's number of words."""
        return np.bincount(self.turn, minlength=self.turns)

    @cached_property
    def tag(self) -> np.ndarray | None:
        """A code for each word's part of speech. ``None`` without tags, or if they are not one for each word."""
        if self._tags is None:
            return None
        tags = split_texts(self._tags.astype("string").to_numpy(object))
        if not np.array_equal(tags.text, self._words.text):
            return None
        return tags.form[self._kept].astype(np.int64)

    def words(self) -> Similarity:
        """The cosine of the two turns' counts of words: ALIGN's ``lexical_tok1``."""
        return _cosine_of(bags(self.turn, self.word, self.turns))

    def bigrams(self) -> Similarity:
        """The cosine of their counts of two successive words: ALIGN's ``lexical_tok2``."""
        return _cosine_of(bags(*self._successive(self.word), self.turns))

    def syntax(self) -> Similarity:
        """The cosine of their counts of two successive parts of speech: ALIGN's ``syntax_penn_tok2``.

        A pair of words counts once in a turn, and not at all if both turns have it. So repeating someone's words is
        not taken for repeating their syntax.
        """
        assert self.tag is not None
        turn, bigram = self._successive(_paired(self.word, self.tag))
        tag_pair = self._successive(self.tag)[1]
        present = bags(turn, bigram, self.turns).sign()
        to_tags = bags(bigram, tag_pair, present.shape[1]).sign()
        tag_pairs = present @ to_tags
        tag_pairs.sort_indices()  # Sorted rows are quicker to multiply.

        def cosines(one: np.ndarray, other: np.ndarray) -> np.ndarray:
            shared = (present[one] * present[other]) @ to_tags
            shared.sort_indices()
            first, second = tag_pairs[one] - shared, tag_pairs[other] - shared
            return (first * second).sum(axis=1) / (_norms(first) * _norms(second))

        return partial(in_batches, cosines)

    def _successive(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For every two successive words of one turn, that turn and a code for the pair."""
        first = np.flatnonzero(self.turn[:-1] == self.turn[1:])
        return self.turn[first], _paired(codes[first], codes[first + 1])


def closeness(values: np.ndarray) -> Similarity:
    """Minus the gap between two turns' values: Levitan and Hirschberg's proximity."""
    return lambda one, other: -np.abs(values[one] - values[other])


def _paired(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return pd.factorize(one * (other.max(initial=0) + 1) + other)[0]


def _norms(counts: csr_array) -> np.ndarray:
    """The length of each row. An empty row is given 1, so that its cosine with anything is 0."""
    return np.sqrt(counts.power(2).sum(axis=1).clip(1))


def _cosine_of(counts: csr_array) -> Similarity:
    norms = _norms(counts)

    def cosines(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        return (counts[one] * counts[other]).sum(axis=1) / (norms[one] * norms[other])

    return partial(in_batches, cosines)
