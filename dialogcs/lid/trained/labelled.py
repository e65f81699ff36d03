"""Training data, from lists or from transcripts, checked."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import interpret
from dialogcs.errors import AnalysisError
from dialogcs.lid.batch import Batch, has_letter
from dialogcs.lid.tagging import automatic, token_labels

MAX_LABELS = 100


def checked_meanings(meanings: Mapping[str, str]) -> dict[str, str]:
    """The meanings of labels, if each is a language or a kind."""
    for label in meanings:
        interpret(str(label), meanings)
    return {str(label): meaning for label, meaning in meanings.items()}


def label_key(label: str, meanings: Mapping[str, str]) -> str:
    """What the spellings of one label share: ``EN``, ``en`` and ``English`` all give ``eng``."""
    folded = unicodedata.normalize("NFKC", label).strip().casefold()
    folded = folded.rstrip(".") or folded
    meaning = interpret(folded, meanings)
    named = folded in (given.strip().casefold() for given in meanings)
    return meaning.language if meaning and meaning.language and not named else folded


def checksums(transcripts: Transcripts) -> pd.Series:
    """A short checksum of each conversation's words, by which it is known again under any name."""
    texts = transcripts.tokens.groupby("conversation", sort=False)["text"]
    return texts.agg(lambda words: hashlib.sha256(json.dumps(list(words)).encode()).hexdigest()[:16])


def own_labels(transcripts: Transcripts, meanings: Mapping[str, str]) -> np.ndarray:
    """Each token's tag in its source, or else its language or kind. A tagger's tags are ``untagged``.

    A label that is spelt in several ways, as in files from different sources, takes its commonest spelling.
    """
    tokens = transcripts.tokens
    labels = tokens["tag"].where(tokens["tag"].notna(), token_labels(tokens)).mask(automatic(transcripts), "untagged")
    spellings: dict[str, str] = {}
    usual = {
        label: spellings.setdefault(label_key(str(label), meanings), str(label).strip())
        for label in labels.value_counts().index
    }
    return labels.map(usual).to_numpy(dtype=object)


def read_meanings(transcripts: Transcripts, labels: np.ndarray) -> dict[str, str]:
    """What the reader knew of the tokens' labels, from its options or a file's header, that their spelling hides."""
    meanings = {}
    for label, read_as in token_labels(transcripts.tokens).groupby(labels):
        words = read_as[read_as != "other"]  # Punctuation and figures are "other" under any label.
        usual, spelt = words.mode()[0] if len(words) else "other", interpret(label)
        if label != "untagged" and usual not in ((*spelt, "other") if spelt else ("untagged",)):
            meanings[label] = usual
    return meanings


class Labelled(NamedTuple):
    """A text, and each token's position in ``labels`` (the commonest first), or -1 if it has no label."""

    text: Batch
    gold: np.ndarray
    labels: tuple[str, ...]
    meanings: dict[str, str]

    @classmethod
    def of(
        cls, sentences: Iterable[Sequence[str]], labels: Iterable[Sequence[Any]], meanings: Mapping[str, str]
    ) -> "Labelled":
        """From a list of labels for each list of words."""
        text, rows = Batch.of(sentences), list(labels)
        if any(isinstance(row, str) or not hasattr(row, "__len__") for row in rows):
            raise AnalysisError("give a list of labels for each sentence: [['spa', 'eng']].")
        if len(rows) != len(text.lengths):
            raise AnalysisError(
                f"words and labels do not line up: there are {len(text.lengths):,} sentences and {len(rows):,} "
                "lists of labels. Give one list for each sentence."
            )
        for number, (words, row) in enumerate(zip(text.lengths, rows, strict=True), 1):
            if words != len(row):
                raise AnalysisError(
                    f"words and labels do not line up: sentence {number} has {words} words and {len(row)} "
                    "labels. Give one label for each word."
                )
        return cls.flat(text, np.fromiter(chain.from_iterable(rows), dtype=object), meanings)

    @classmethod
    def flat(cls, text: Batch, labels: np.ndarray, meanings: Mapping[str, str]) -> "Labelled":
        """From a label for each token. ``None`` is ``other``; ``untagged``, ``_`` and ``""`` are no label."""
        meanings = checked_meanings(meanings)
        spelt = pd.Series(labels, dtype=object).where(pd.notna(labels), "other").astype(str)
        counts = spelt.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        if len(counts) > MAX_LABELS:
            raise AnalysisError(
                f"there are {len(counts):,} different labels, such as {counts.index[-1]!r}, and the limit is "
                f"{MAX_LABELS}. Have words and labels changed places?"
            )
        names = [name for name in counts.index if getattr(interpret(name, meanings), "kind", "") != "untagged"]
        gold = pd.Index(names, dtype=object).get_indexer(spelt)
        wordy = text.where(has_letter)
        found = [names[at] for at in np.unique(gold[wordy & (gold >= 0)])]
        if not found:
            raise AnalysisError("no word has a label, so there is nothing to learn. Give tagged text.")
        if len(found) == 1:
            raise AnalysisError(
                f"the words have only one label, {found[0]!r}. A tagger needs examples of at least two."
            )
        return cls(text, gold, tuple(names), meanings)

    def note(self) -> dict[str, Any]:
        """What a saved model says of its training data: its size, its labels and a checksum."""
        checksum = hashlib.sha256(json.dumps([self.text.vocabulary, self.labels]).encode())
        for numbers in (self.text.codes, self.text.lengths, self.gold):
            checksum.update(numbers.astype("<i8").tobytes())
        counts = np.bincount(self.gold + 1).tolist()
        return {
            "sentences": int(np.count_nonzero(self.text.lengths)),
            "tokens": len(self.text),
            "tokens_without_label": counts[0],
            "tokens_by_label": dict(zip(self.labels, counts[1:], strict=True)),
            "sha256": checksum.hexdigest(),
        }
