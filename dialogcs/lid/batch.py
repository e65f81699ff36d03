"""Sentences, laid flat so that a tagger can work once for each distinct token."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, pairwise
from typing import Any

import numpy as np

from corpora_adapters.interface import collector_paused
from dialogcs.errors import AnalysisError


def number(items: Iterable[Any]) -> tuple[np.ndarray, list[Any]]:
    """Each item's position among the distinct items, and those in order of first appearance."""
    positions: dict[Any, int] = defaultdict(count().__next__)
    return np.fromiter(map(positions.__getitem__, items), dtype=np.intp), list(positions)


def has_letter(token: str) -> bool:
    """Whether a token has any letter, and so might be a word."""
    return any(map(str.isalpha, token))


@dataclass(frozen=True, eq=False)
class Batch:
    """Tokens in order, one sentence after another.

    Attributes:
        vocabulary: The distinct tokens, as written.
        codes: For each token, its position in ``vocabulary``.
        lengths: The number of tokens in each sentence; it may be 0.
        voices: For each sentence, a number from 0 for its speaker in its conversation, where those are known.
        given: For each token, the position in the tagger's ``labels`` of a label that is already settled, or
            -1. A tagger may use these as context.
        source: Where the text comes from, for messages.
    """

    vocabulary: list[str]
    codes: np.ndarray
    lengths: np.ndarray
    voices: np.ndarray | None = None
    given: np.ndarray | None = None
    source: str | None = None

    @classmethod
    def of(cls, sentences: "Iterable[Sequence[str]] | Batch") -> "Batch":
        """The batch for lists of words."""
        if isinstance(sentences, Batch):
            return sentences
        sentences = list(sentences)
        advice = "give a list of sentences, each a list of words as strings: [['hola', 'friend']]."
        if any(issubclass(kind, str | bytes) for kind in set(map(type, sentences))):
            raise AnalysisError(f"{advice} corpora_adapters.language.tokeniser.tokenise cuts a text into words.")
        try:
            codes, vocabulary = number(chain.from_iterable(sentences))
            lengths = np.fromiter(map(len, sentences), dtype=np.intp, count=len(sentences))
        except TypeError as error:
            raise AnalysisError(advice) from error
        if bad := [word for word in vocabulary if not isinstance(word, str)]:
            raise AnalysisError(f"{bad[0]!r} is not a word: {advice}")
        return cls(vocabulary, codes, lengths)

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def sentence(self) -> np.ndarray:
        """For each token, the number of its sentence."""
        return np.repeat(np.arange(len(self.lengths), dtype=np.int32), self.lengths)

    def where(self, test: Callable[[str], object]) -> np.ndarray:
        """Which tokens pass a test of their spelling."""
        return np.fromiter(map(test, self.vocabulary), dtype=bool)[self.codes]

    @collector_paused()
    def split(self, values: np.ndarray | list[Any]) -> list[list[Any]]:
        """One value for each token, as a list for each sentence."""
        flat = values if isinstance(values, list) else values.tolist()
        return [flat[start:end] for start, end in pairwise([0, *np.cumsum(self.lengths).tolist()])]
