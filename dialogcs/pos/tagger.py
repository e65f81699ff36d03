"""The tagger of parts of speech: the ``crf`` of the language taggers, with other labels."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from platformdirs import user_cache_path

from corpora_adapters import Transcripts
from corpora_adapters.interface import (
    UD_TAGS,
    PathLike,
    Progress,
    Source,
    fetched_treebank,
    is_punctuation,
    language_code,
    language_name,
    quietly,
)
from dialogcs.errors import AnalysisError, InputError
from dialogcs.lid.batch import Batch
from dialogcs.lid.completing import MOST_UNTAGGED, count_without_tags
from dialogcs.lid.tagging import batch_of, token_labels
from dialogcs.lid.trained.crf.model import CrfModel
from dialogcs.lid.trained.labelled import Labelled
from dialogcs.lid.trained.settings import Settings
from dialogcs.lid.trained.tagger import TrainedTagger
from dialogcs.lid.trained.training import load
from dialogcs.mixing.arrays import is_true
from dialogcs.mixing.indices import main_languages
from dialogcs.mixing.tag_phrases import is_interjection, plain_spelling
from dialogcs.pos.rules import checked_rules
from dialogcs.pos.treebanks import CONVENTIONS, read_treebanks, vocabulary_facts

Treebanks = Mapping[str, PathLike | Iterable[PathLike]]

# Raised whenever the labels or the preparation of treebanks change, so that the cache is trained anew.
_VERSION = 2
_FACTS = "parts_of_speech"
_WITH_GENDER = ("ADJ", "DET", "NOUN")
_RAREST_LABEL = 0.0002
_WORDS_SEEN = 1_000_000  # In all passes together. Twice as many are no more accurate.
_FINITE = {"True": True, "False": False}
# A treebank does not fit so many words of its language if its commonest words make up less than this share of them.
_ENOUGH_WORDS, _LEAST_FIT = 200, 0.05


@dataclass(repr=False, eq=False)
class PosTagger:
    """Gives words their universal part of speech, gender and finiteness. ``PosTagger.train`` makes one.

    Attributes:
        model: The one model of all the languages. Its labels join the three, as in ``DET|Fem|False``.
        overrides: The tag of particular words.

    Example:
        >>> tagger = PosTagger.train({"spa": "examples/spanish.conllu", "eng": "examples/english.conllu"})
        >>> tagger.tag([["compré", "un", "blender", "."]])
        [['VERB', 'DET', 'NOUN', 'PUNCT']]
    """

    model: TrainedTagger
    overrides: dict[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<PosTagger: {', '.join(self._facts['common_words'])}>"

    @property
    def _facts(self) -> dict[str, Any]:
        return self.model.training[_FACTS]

    @classmethod
    def train(
        cls,
        treebanks: Treebanks,
        *,
        overrides: Mapping[str, str] | None = None,
        remap: Mapping[str, str] | None = None,
        cache: bool = False,
        progress: Progress = quietly,
    ) -> "PosTagger":
        """Learn from one or more CoNLL-U files for each language.

        Args:
            treebanks: The files, by language: ``{"spa": [paths], "eng": [paths]}``.
            overrides: The tag of particular words, in any language or in one: ``{"like@eng": "INTJ"}``.
            remap: Other tags for the treebanks' words. A key lists what such a word must have, out of its spelling,
                language, tag and features: ``{"PRON Poss=Yes": "DET", "da@tur CCONJ": "ADV"}``.
                The first that fits wins.
            cache: Keep the model in the user's cache, and use it again for the same files and ``remap``.
            progress: Wraps each long loop.

        Returns:
            The tagger.
        """
        overrides, remap = checked_rules(overrides), checked_rules(remap)
        files = {language_code(name): _paths(paths) for name, paths in treebanks.items()}
        if not files or not all(files.values()):
            raise AnalysisError('give one or more CoNLL-U files for each language: `treebanks={"spa": "FILE"}`.')
        files = dict(sorted(files.items()))
        checksums = {language: [Source.of(path).checksum() for path in paths] for language, paths in files.items()}
        recipe = json.dumps([_VERSION, checksums, remap, CONVENTIONS]).encode()
        folder = user_cache_path("dialogcs", appauthor=False) / _FACTS / hashlib.sha256(recipe).hexdigest()[:16]
        if cache:
            with suppress(InputError):  # It is missing, damaged or of another version.
                return cls(cls.load(folder).model, overrides)

        facts = {"version": _VERSION, "treebanks": checksums, "remap": remap}
        tagger = cls(_fit(read_treebanks(files, remap), facts, progress))
        if cache:
            with suppress(OSError, InputError):  # Without a cache it is only slower.
                tagger.save(folder)
        return cls(tagger.model, overrides)

    def save(self, path: PathLike) -> None:
        """Write a folder that ``PosTagger.load`` reads."""
        facts = self._facts | {"overrides": self.overrides}
        replace(self.model, training=self.model.training | {_FACTS: facts}).save(path)

    @classmethod
    def load(cls, path: PathLike) -> "PosTagger":
        """The tagger saved in a folder."""
        model = load(path)
        if model.training.get(_FACTS, {}).get("version") != _VERSION:
            raise InputError(f"this is no tagger of parts of speech in format {_VERSION}. Train it again.", path)
        return cls(model, model.training[_FACTS]["overrides"])

    def tag(self, sentences: Iterable[Sequence[str]]) -> list[list[str]]:
        """A list of tags for each list of words. Punctuation is ``PUNCT``."""
        text = Batch.of(sentences)
        label, meanings = self._labels(text, np.zeros(len(text), dtype=int), [""])
        return text.split(meanings["pos"].to_numpy()[label])

    def tag_transcripts(self, transcripts: Transcripts) -> Transcripts:
        """The transcripts with ``pos``, ``gender`` and ``finite`` for each word that has no part of speech.

        The corpus's own tags stay. The tagger's are marked in ``pos_automatic``, and replace an earlier run's. Words
        of a language without a treebank get none, and names are ``PROPN``.
        """
        transcripts = Transcripts.of(transcripts)
        tokens, text = transcripts.tokens, batch_of(transcripts)
        self._check_fit(tokens)
        label, meanings = self._labels(text, *pd.factorize(token_labels(tokens), use_na_sentinel=False))
        found = meanings.iloc[label].set_axis(tokens.index)
        earlier = is_true(tokens, "pos_automatic")
        learnt = tokens["language"].isna() | tokens["language"].isin(self._facts["common_words"])
        is_word = (tokens["kind"] != "other") | (found["pos"] == "NUM")
        wanted = (tokens["pos"].isna() | earlier) & learnt & is_word & (found["pos"] != "PUNCT")
        columns = {}
        for name, guessed in found.items():
            own = tokens[name].to_numpy(dtype=object, na_value=None) if name in tokens else np.full(len(tokens), None)
            columns[name] = np.where(wanted & (pd.isna(own) | earlier), guessed, own)
        return replace(transcripts, tokens=tokens.assign(**columns, pos_automatic=wanted | earlier))

    def _check_fit(self, tokens: pd.DataFrame) -> None:
        for language, common in self._facts["common_words"].items():
            uses = tokens["text"][tokens["language"] == language].value_counts()
            known = uses[uses.index.map(plain_spelling).isin(common)].sum()
            if uses.sum() >= _ENOUGH_WORDS and known < _LEAST_FIT * uses.sum():
                raise AnalysisError(
                    f"the {language_name(language)} words are unlike their treebank's, like {', '.join(common[:3])}. "
                    f'Is it of another language or script? Give one that fits: `treebanks={{"{language}": "FILE"}}`.'
                )

    def _allowed(self, text: str, language: str) -> Sequence[str]:
        """The only tags that a word can have; none if it can have any. A name's ``language`` is "name"."""
        word = plain_spelling(text)
        if tag := self.overrides.get(f"{word}@{language}") or self.overrides.get(word):
            return [tag]
        if language == "name":
            return ["PROPN"]
        if is_interjection(word, "") and word not in self._facts["no_fillers"]:  # Written treebanks have few.
            return ["INTJ"]
        return self._facts["homographs"].get(f"{word}@{language}", [])

    def _labels(self, text: Batch, language: np.ndarray, languages: Sequence[str]) -> tuple[np.ndarray, pd.DataFrame]:
        """Each token's row in a table of ``pos``, ``gender`` and ``finite``: the likeliest with its likeliest ``pos``.

        ``language`` is each token's place in ``languages``.
        """
        spoken = ~np.array([is_punctuation(word) for word in text.vocabulary], dtype=bool)[text.codes]
        lengths = np.bincount(text.sentence[spoken], minlength=len(text.lengths))
        chances = self.model.probabilities(Batch(text.vocabulary, text.codes[spoken], lengths))
        learnt = pd.DataFrame([label.split("|") for label in self.model.labels], columns=["pos", "gender", "finite"])
        learnt = learnt.assign(gender=learnt["gender"].replace({"": None}), finite=learnt["finite"].map(_FINITE.get))
        tags = sorted(UD_TAGS)
        has_tag = learnt["pos"].to_numpy()[:, None] == np.array(tags)

        kind, kinds = pd.factorize(text.codes[spoken] * np.int64(len(languages)) + language[spoken])
        possible = np.ones((len(kinds), len(tags)), dtype=bool)
        for row, one in enumerate(kinds.tolist()):
            word, own = divmod(one, len(languages))
            if allowed := self._allowed(text.vocabulary[word], languages[own]):
                possible[row] = [tag in allowed for tag in tags]
        tag = np.where(possible[kind], chances @ has_tag.astype(np.float32), -1).argmax(axis=1)
        likeliest = np.where(has_tag.T[tag], chances, -1).argmax(axis=1)

        # After the learnt labels come the bare tags, for punctuation and for a tag that no treebank has.
        label = np.full(len(text), len(learnt) + tags.index("PUNCT"))
        label[spoken] = np.where(has_tag.any(axis=0)[tag], likeliest, len(learnt) + tag)
        return label, pd.concat([learnt.astype(object), pd.DataFrame({"pos": tags, "gender": None, "finite": None})])


def _fit(words: pd.DataFrame, facts: dict[str, Any], progress: Progress) -> TrainedTagger:
    gender = words["gender"].where(words["pos"].isin(_WITH_GENDER)).fillna("")
    labels = words["pos"].str.cat([gender.astype(str), words["finite"].astype(str)], sep="|")
    # Every label slows the tagging, so words with the rarest serve only as context.
    labels = labels.mask(labels.map(labels.value_counts(normalize=True)) < _RAREST_LABEL, "untagged")
    codes, vocabulary = pd.factorize(words["text"])
    data = Labelled.flat(Batch(vocabulary.tolist(), codes, np.bincount(words["sentence"])[1:]), labels.to_numpy(), {})
    settings = Settings(word_lists=[], epochs=max(_WORDS_SEEN // len(words), 1))
    fitted = CrfModel.fit("crf", data, settings, progress)
    return TrainedTagger("crf", data.labels, settings, data.note() | {_FACTS: facts | vocabulary_facts(words)}, fitted)


def _paths(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]


def add_parts_of_speech(
    transcripts: Transcripts,
    treebanks: Treebanks | None = None,
    *,
    languages: Sequence[str] = (),
    overrides: Mapping[str, str] | None = None,
    remap: Mapping[str, str] | None = None,
    progress: Progress = quietly,
) -> Transcripts:
    """What ``--pos`` does: tag the transcripts with a model of their languages, trained once and kept in the cache.

    Args:
        transcripts: Transcripts whose words have their languages.
        treebanks: CoNLL-U files by language, in place of those that ``dialogcs fetch LANGUAGE --treebank`` got.
        languages: The languages to learn. By default, those that have 1% of the words.
        overrides, remap, progress: As in ``PosTagger.train``.

    Returns:
        What ``PosTagger.tag_transcripts`` gives.

    Example:
        >>> from corpora_adapters import read
        >>> treebanks = {"spa": "examples/spanish.conllu", "eng": "examples/english.conllu"}
        >>> add_parts_of_speech(read("examples/kitchen.csv"), treebanks).tokens["pos_automatic"].any().item()
        False
    """
    transcripts = Transcripts.of(transcripts)
    files = {language_code(name): paths for name, paths in (treebanks or {}).items()}
    spoken = list(map(language_code, languages)) or main_languages(transcripts.tokens["language"].value_counts())
    untagged = count_without_tags(transcripts.tokens) > MOST_UNTAGGED * (transcripts.tokens["kind"] != "other").sum()
    if not spoken or (untagged and not languages):
        raise AnalysisError("parts of speech need all the words' languages first. Name them with `languages=`.")
    files |= {language: fetched_treebank(language) for language in spoken if language not in files}
    tagger = PosTagger.train(files, overrides=overrides, remap=remap, cache=True, progress=progress)
    return tagger.tag_transcripts(transcripts)
