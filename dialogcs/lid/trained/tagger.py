"""The tagger that any trained model sits in."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np

from corpora_adapters import Transcripts
from corpora_adapters.interface import PathLike
from dialogcs import __version__
from dialogcs.lid.batch import Batch, number
from dialogcs.lid.tagger import Prediction, Tagger
from dialogcs.lid.trained.folder import write_folder
from dialogcs.lid.trained.labelled import checksums
from dialogcs.lid.trained.numbers import spell_numbers
from dialogcs.lid.trained.settings import MODELS, Settings

__all__ = ["Model", "TrainedTagger", "as_read"]


class Model(Protocol):
    """What the four models have in common. ``facts`` is whatever they found in training that is not an array."""

    facts: dict[str, Any]

    def probabilities(self, text: Batch) -> np.ndarray: ...

    def arrays(self) -> dict[str, np.ndarray]: ...


def as_read(text: Batch, settings: Settings) -> Batch:
    """The text as a model reads it, in training and in tagging alike."""
    if not settings.spell_numbers:
        return text
    codes, vocabulary = number(list(map(spell_numbers, text.vocabulary)))
    return replace(text, vocabulary=vocabulary, codes=codes[text.codes])


@dataclass(eq=False, repr=False)
class TrainedTagger(Tagger):
    """A tagger from ``Tagger.train`` or ``Tagger.load``.

    Attributes:
        model: ``crf``, ``cnn``, ``tnn`` or ``seq2seq``.
        labels: The training data's labels, the commonest first.
        meanings: The language or kind of each label whose spelling does not tell.
        settings: The options that it was trained with.
        training: A note of the training data: its sources, size, labels and checksum.
        fitted: The model itself.
    """

    model: str
    labels: tuple[str, ...]
    settings: Settings
    training: dict[str, Any]
    fitted: Model
    meanings: Mapping[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<TrainedTagger: {self.model}; {', '.join(self.labels)}>"

    def probabilities(self, sentences: Iterable[Sequence[str]] | Batch) -> np.ndarray:
        """A row for each token, one sentence after another, with its probability of each of ``labels``."""
        batch = Batch.of(sentences)
        if not len(batch):
            return np.zeros((0, len(self.labels)), dtype=np.float32)
        return self.fitted.probabilities(as_read(batch, self.settings))

    def predict(self, batch: Batch) -> Prediction:
        """Each token's likeliest label. A sentence's labels do not depend on the other sentences."""
        probabilities = self.probabilities(batch)
        label = probabilities.argmax(axis=1)
        return Prediction(label, np.minimum(probabilities[np.arange(len(label)), label], 1))

    def tag(self, sentences: Iterable[Sequence[str]]) -> list[list[str | None]]:
        """As ``Tagger.tag``. A token without a letter has no language, whatever the training data gave it."""
        batch = Batch.of(sentences)
        meanings = list(map(self.meaning, self.labels))
        unknown = [None if meaning else label for label, meaning in zip(self.labels, meanings, strict=True)]
        codes = [meaning.language if meaning else own for own, meaning in zip(unknown, meanings, strict=True)]
        wordy = np.array([any(map(str.isalpha, word)) for word in batch.vocabulary], dtype=np.intp)
        table = np.array([unknown, codes], dtype=object)
        return batch.split(table[wordy[batch.codes], self.predict(batch).label])

    def trained_on(self, transcripts: Transcripts) -> list[str]:
        """The conversations that were, word for word, in the transcripts that it was trained on."""
        found = checksums(transcripts)
        return found.index[found.isin(self.training.get("conversation_checksums", []))].tolist()

    def save(self, path: PathLike) -> None:
        """Write the folder that ``Tagger.load`` reads. It may replace an earlier model."""
        card = {
            "dialogcs": __version__,
            "model": self.model,
            "labels": self.labels,
            "meanings": dict(self.meanings),
            "training": self.training,
            "settings": {name: getattr(self.settings, name) for name in MODELS[self.model] if name != "device"},
            "fitted": self.fitted.facts,
        }
        write_folder(path, card, self.fitted.arrays())
