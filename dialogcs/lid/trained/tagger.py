"""The tagger that any trained model sits in."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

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

if TYPE_CHECKING:
    from dialogcs.lid.trained.crf.model import CrfModel
    from dialogcs.lid.trained.neural.model import NeuralModel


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
        fitted: The model itself. Its ``facts`` are whatever it found in training that is not an array.
    """

    model: str
    labels: tuple[str, ...]
    settings: Settings
    training: dict[str, Any]
    fitted: "CrfModel | NeuralModel"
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
