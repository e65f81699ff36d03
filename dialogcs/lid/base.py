"""What every word-level language tagger can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from corpora_adapters.interface import Meaning, interpret
from dialogcs.errors import AnalysisError
from dialogcs.lid.batch import Batch

if TYPE_CHECKING:
    from corpora_adapters import Transcripts

__all__ = ["BaseTagger", "Prediction"]


class Prediction(NamedTuple):
    """For each token of a batch, its label's position in ``Tagger.labels``, and that label's probability."""

    label: np.ndarray
    confidence: np.ndarray


class BaseTagger(ABC):
    """Gives each word a label. A kind of tagger sets ``labels`` and writes ``predict``.

    Attributes:
        labels: The labels that it can give.
        meanings: The language or kind of each label whose spelling does not tell: ``{"lang1": "eng"}``.
        like_numerals: Tokens, in lower case, that are read as numbers but that it may find to be words.
    """

    labels: tuple[str, ...]
    meanings: Mapping[str, str] = MappingProxyType({})
    like_numerals: tuple[str, ...] = ()

    def save(self, path: str | PathLike[str]) -> None:
        """Write a trained tagger as a folder that ``load`` reads."""
        raise AnalysisError(
            f"only a tagger from Tagger.train can be saved. {self!r} keeps nothing from one text to the next, "
            "so make it again in the same way."
        )

    def trained_on(self, transcripts: "Transcripts") -> list[str]:
        """The conversations that were in its training data; none, for a tagger that had none."""
        return []

    @abstractmethod
    def predict(self, batch: Batch) -> Prediction:
        """The label and confidence of every token of ``batch``."""

    def meaning(self, label: str) -> Meaning | None:
        """The language and kind that a label stands for, or ``None`` if that is not known."""
        return interpret(label, self.meanings)

    def tag(self, sentences: Iterable[Sequence[str]]) -> list[list[str | None]]:
        """For each list of words, their ISO 639-3 codes, with ``None`` for a token that has no one language.

        A label whose meaning is not known, such as ``lang1``, is given as it is.
        """
        codes = [(self.meaning(label) or Meaning(label, "word")).language for label in self.labels]
        return self._spelt(sentences, codes)

    def label(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """For each list of words, the tagger's own labels, which also tell names, mixed words and the rest."""
        return self._spelt(sentences, self.labels)

    def label_with_confidence(self, sentences: Iterable[Sequence[str]]) -> list[list[tuple[str, float]]]:
        """As ``label``, with each label's probability beside it."""
        batch = Batch.of(sentences)
        label, confidence = self.predict(batch)
        labels = batch.split(np.array(self.labels, dtype=object)[label])
        return [list(zip(*pair, strict=True)) for pair in zip(labels, batch.split(confidence), strict=True)]

    def _spelt(self, sentences: Iterable[Sequence[str]], spellings: Sequence[str | None]) -> list[list[Any]]:
        batch = Batch.of(sentences)
        return batch.split(np.array(spellings, dtype=object)[self.predict(batch).label])
