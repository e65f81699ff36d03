"""What every word-level language tagger can do, and the three ways to get one."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from corpora_adapters import Transcripts
from corpora_adapters.interface import Meaning, Progress, interpret, quietly
from dialogcs.errors import AnalysisError, DialogcsWarning
from dialogcs.lid.batch import Batch, has_letter

if TYPE_CHECKING:
    from dialogcs.lid.trained import TrainedTagger
    from dialogcs.lid.untrained.tagger import UntrainedTagger


Files = Mapping[str, str | PathLike[str]]
"""A file for each of some languages, by code or name."""


def warn(message: str, source: str | None = None) -> None:
    """Warn of something, in the text that ``source`` names if it is given."""
    warnings.warn(f"{source}: {message}" if source else message, DialogcsWarning, stacklevel=4)


class Prediction(NamedTuple):
    """For each token of a batch, its label's position in ``Tagger.labels``, and that label's probability."""

    label: np.ndarray
    confidence: np.ndarray


class Tagger(ABC):
    """Gives each word a label. Make one with ``for_languages``, ``train`` or ``load``.

    Attributes:
        labels: The labels that it can give.
        meanings: The language or kind of each label whose spelling does not tell: ``{"lang1": "eng"}``.
        like_numerals: Tokens, in lower case, that are read as numbers but that it may find to be words.
    """

    labels: tuple[str, ...]
    meanings: Mapping[str, str] = MappingProxyType({})
    like_numerals: tuple[str, ...] = ()

    @staticmethod
    def for_languages(
        languages: Iterable[str] | str,
        *,
        word_lists: Files | None = None,
        samples: Files | None = None,
        guess_names: bool = True,
        check: bool = True,
    ) -> "UntrainedTagger":
        """A tagger that needs no training data.

        Args:
            languages: Two or more codes or names. One that is not in ``supported_languages()`` needs a word list
                or a sample, unless ``dialogcs fetch`` has got its list.
            word_lists: For any of the languages, a file with a word and its count on each line: ``{"cym": path}``.
                It replaces the usual list.
            samples: For any of the languages, some text in it alone: ``{"que": path}``. It adds to the list, if
                there is one.
            guess_names: Find names by their capitals and their frequency abroad.
            check: Refuse a text that is mostly in none of the languages, or that a list does not fit, and leave
                sentences of other languages untagged.

        Returns:
            The tagger. It adapts to each text and keeps nothing of it, so give it a whole corpus at once.

        Example:
            >>> Tagger.for_languages(["spa", "eng"]).tag([["tengo", "un", "meeting", "!"]])
            [['spa', 'spa', 'eng', None]]
        """
        from dialogcs.lid.untrained.tagger import UntrainedTagger

        return UntrainedTagger(languages, word_lists or {}, samples or {}, guess_names, check)

    @staticmethod
    def train(
        sentences: Iterable[Sequence[str]],
        labels: Iterable[Sequence[str | None]],
        model: str = "crf",
        *,
        meanings: Mapping[str, str] | None = None,
        note: str = "",
        progress: Progress = quietly,
        **options: Any,
    ) -> "TrainedTagger":
        """A tagger fitted to labelled sentences.

        Args:
            sentences: Lists of words.
            labels: A list of labels for each sentence. All are kept, as strings. ``None`` (no language) is the label
                ``other``. A word labelled ``untagged``, ``_`` or ``""`` is context only.
            model: ``crf``, or with the ``neural`` extra ``cnn`` (CoLi_CNN), ``tnn`` (CoLi_TNN) or ``seq2seq``.
            meanings: The language or kind of labels whose spelling does not tell: ``{"lang1": "eng"}``.
            note: Your own words on the training data, which are saved with the model.
            progress: Wraps each long loop, to show how far it has got. See ``corpora_adapters.progress``.
            options: See ``dialogcs.lid.trained.Settings``.

        Returns:
            The tagger, which ``save`` writes to a folder.

        Example:
            >>> tagger = Tagger.train([["naanu", "office", "ge"]], [["kn", "en", "kn"]], word_lists=[])
            >>> tagger.tag([["office", "ge"]])
            [['eng', 'kan']]
        """
        from dialogcs.lid.trained.training import Labelled, fit

        return fit(Labelled.of(sentences, labels, meanings or {}), model, {"note": note}, progress, options)

    @staticmethod
    def load(path: str | PathLike[str], **options: Any) -> "TrainedTagger":
        """A trained tagger that was saved.

        Args:
            path: Its folder.
            options: For a neural model, ``device``; for ``cnn``, also a new place for its ``encoder``.

        Returns:
            The tagger.

        Example:
            >>> from tempfile import TemporaryDirectory
            >>> with TemporaryDirectory() as folder:
            ...     Tagger.train([["naanu", "office", "ge"]], [["kn", "en", "kn"]], word_lists=[]).save(folder)
            ...     Tagger.load(folder)
            <TrainedTagger: crf; kn, en>
        """
        from dialogcs.lid.trained.training import load

        return load(path, **options)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a trained tagger as a folder that ``load`` reads."""
        raise AnalysisError(
            f"only a tagger from Tagger.train can be saved. {self!r} keeps nothing from one text to the next, "
            "so make it again in the same way."
        )

    def trained_on(self, transcripts: Transcripts) -> list[str]:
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

        A token without a letter has no language. A label whose meaning is not known, such as ``lang1``, stays as it is.
        """
        batch, meanings = Batch.of(sentences), list(map(self.meaning, self.labels))
        unknown = [None if meaning else label for label, meaning in zip(self.labels, meanings, strict=True)]
        codes = [meaning.language if meaning else own for own, meaning in zip(unknown, meanings, strict=True)]
        table = np.array([unknown, codes], dtype=object)
        return batch.split(table[batch.where(has_letter).astype(int), self.predict(batch).label])

    def label(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """For each list of words, the tagger's own labels, which also tell names, mixed words and the rest."""
        batch = Batch.of(sentences)
        return batch.split(np.array(self.labels, dtype=object)[self.predict(batch).label])

    def label_with_confidence(self, sentences: Iterable[Sequence[str]]) -> list[list[tuple[str, float]]]:
        """As ``label``, with each label's probability beside it."""
        batch = Batch.of(sentences)
        label, confidence = self.predict(batch)
        return batch.split(list(zip([self.labels[at] for at in label], confidence.tolist(), strict=True)))
