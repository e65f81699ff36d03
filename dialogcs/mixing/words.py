"""A corpus's words as integer codes, made once for all the measures of mixing."""

import warnings
from collections.abc import Iterable
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import interpret, places_in_runs, run_starts
from dialogcs.errors import AnalysisError, DialogcsWarning
from dialogcs.mixing.arrays import Histogram, is_true, majority, mapped
from dialogcs.turns.words import language_words

_PLACE = ("conversation", "utterance", "speaker")


def check_tags(untagged: int, language_words: int) -> None:
    """Refuse a corpus without language tags, and warn of ``untagged`` utterances in one that has some."""
    way = 'Have them tagged first: `languages="hin,eng"` in the command, or dialogcs.lid.tag_transcripts in Python.'
    if untagged and not language_words:
        raise AnalysisError(f"no word has a language tag, so mixing cannot be measured. {way}")
    if untagged:
        message = f"{untagged:,} utterance(s) have no language tags, and their mixing is not measured. {way}"
        warnings.warn(message, DialogcsWarning, stacklevel=4)


def _parts(tag: str) -> list[str | None]:
    """The language of each part of a tag such as ``eng+spa``; ``None`` where it names no one language."""
    meanings = [interpret(part) for part in tag.split("+")] if "+" in tag else [None]
    return [meaning.language if meaning else None for meaning in meanings]


def undetermined(tokens: pd.DataFrame, mixed: np.ndarray) -> np.ndarray:
    """Which of these "mixed" words are only an ambiguous stem with an ending, as *Ana's* is with ``eng&spa+eng``."""
    return mapped(lambda tag: "&" in tag and len(set(_parts(tag)) - {None}) < 2, tokens["tag"].to_numpy()[mixed], bool)


class Runs(NamedTuple):
    """The stretches of one language within an utterance."""

    row: np.ndarray
    language: np.ndarray
    length: np.ndarray


class Words:
    """The words of ``transcripts``, coded. A row is a position in its ``utterances``.

    Args:
        ambiguous: Whether ambiguous words count in Gambäck and Das's N, as in their paper.
        vocalisations: Words to treat as belonging to no language, as in ``make_turns``.

    Attributes:
        languages: The languages' codes, sorted. Elsewhere a language is its position here.
        token_row: Each token's row, or -1.
        token, row, language: For each language word, its position in ``tokens``, its row and its language.
        text, token_language: Each token's text, and its language or -1.
        mixed_token: The positions of the words that mix two languages.
        words, shared: For each row, how many words it has, and how many count in N but for no one language.
        conversation: For each row, the position of its conversation in ``conversations``.
        untagged: For each row, whether it has words but no tags.
        measured: For each row, whether its mixing is known: it is neither untranscribed nor untagged.
    """

    def __init__(self, transcripts: Transcripts, ambiguous: bool = False, vocalisations: Iterable[str] = ()) -> None:
        self.transcripts = transcripts = Transcripts.of(transcripts)
        tokens, utterances = transcripts.tokens, transcripts.utterances
        self.size, self.text = len(utterances), tokens["text"].to_numpy()
        self.token_row = transcripts.token_rows()
        sounds = [vocalisations] if isinstance(vocalisations, str) else list(vocalisations)
        codes, languages = language_words(tokens, sounds)
        kept = self.token_row >= 0

        rank, self.languages = pd.factorize(np.asarray(languages, dtype=object), sort=True)
        self.token_language = np.append(rank, -1).astype(np.int16)[codes]
        token = np.flatnonzero((codes >= 0) & kept)
        self.token = token[np.argsort(self.token_row[token], kind="stable")]  # The utterances may have been sorted.
        self.row, self.language = self.token_row[self.token], rank[codes[self.token]]

        rest = np.flatnonzero((codes < 0) & kept)
        kinds = tokens["kind"].iloc[rest].astype("category")

        def of_kind(*wanted: str) -> np.ndarray:
            return rest[kinds.isin(wanted)]

        mixed = of_kind("mixed")
        open_stem = undetermined(tokens, mixed)
        self.mixed_token, either = mixed[~open_stem], np.append(of_kind("ambiguous"), mixed[open_stem])
        if sounds:
            as_words = pd.DataFrame({"text": self.text[either], "kind": "word", "language": "und"})
            either = either[language_words(as_words, sounds)[0] >= 0]
        self._shared_or_either = self._by_row(np.append(self.mixed_token, either))
        self.shared = self._shared_or_either if ambiguous else self._by_row(self.mixed_token)
        spoken = self._by_row(of_kind("word", "mixed", "ambiguous", "name", "untagged"))
        self.words = self.language_words + spoken

        self.conversation, self.conversations = pd.factorize(utterances["conversation"].to_numpy())
        untagged = self._by_row(of_kind("untagged"))
        self.untagged = (untagged > 0) & (self.words == untagged + self._by_row(of_kind("name")))
        has_tags = np.bincount(self.conversation, self.words - self._by_row(of_kind("untagged", "name"))) > 0
        wholly_untagged = ~has_tags & (np.bincount(self.conversation, untagged) > 0)
        self.measured = ~self.untagged & ~wholly_untagged[self.conversation]
        self.measured &= ~is_true(utterances, "withheld") | (self.words > 0)

    def _by_row(self, tokens: np.ndarray) -> np.ndarray:
        return np.bincount(self.token_row[tokens], minlength=self.size)

    def counting_ambiguous(self) -> "Words":
        """The same words, as ``ambiguous=True`` gives them."""
        published = copy(self)
        published.shared = self._shared_or_either
        return published

    def require_tags(self) -> "Words":
        check_tags(int(self.untagged.sum()), len(self.token))
        return self

    def morpheme_languages(self, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The languages of mixed words' first and last parts, where their tags name them, as ``eng+spa`` does."""
        tags = self.transcripts.tokens["tag"].to_numpy()[tokens]
        return mapped(lambda tag: _parts(tag)[0], tags), mapped(lambda tag: _parts(tag)[-1], tags)

    def follows(self, what: str, start: np.ndarray, token: np.ndarray) -> np.ndarray:
        """Whether a ``repair``, ``pause`` or ``unclear`` speech lies between each token ``start`` and ``token``."""
        tokens = self.transcripts.tokens
        breaks = np.flatnonzero(tokens["after"].isin([what])) if "after" in tokens else np.zeros(0, dtype=int)
        return np.searchsorted(breaks, token, side="right") > np.searchsorted(breaks, start, side="right")

    def positions(self, tokens: np.ndarray) -> np.ndarray:
        """The place of each of these tokens in its utterance, from 0."""
        return places_in_runs(run_starts(self.token_row))[tokens]

    @property
    def mixed_rows(self) -> np.ndarray:
        """Which rows have words of two languages, or a mixed word."""
        return (self.switch_points > 0) | (self._by_row(self.mixed_token) > 0)

    def places(self, rows: np.ndarray) -> pd.DataFrame:
        """The conversation, utterance and speaker of these rows."""
        utterances = self.transcripts.utterances
        return pd.DataFrame({name: utterances[name].to_numpy()[rows] for name in _PLACE})

    @cached_property
    def runs(self) -> Runs:
        first = np.flatnonzero(run_starts(self.row, self.language))
        return Runs(self.row[first], self.language[first], np.diff(first, append=len(self.row)))

    @cached_property
    def by_language(self) -> Histogram:
        """Each row's number of words in each language."""
        return Histogram.of(self.runs.row, self.runs.language, self.runs.length)

    @cached_property
    def language_words(self) -> np.ndarray:
        return self.by_language.totals(self.size).astype(np.int64)

    @cached_property
    def majority(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's most frequent language (-1 for a tie or none), and its number of words."""
        return majority(self.by_language, self.size)

    @cached_property
    def switch_points(self) -> np.ndarray:
        """For each row, how often a language word follows one of another language."""
        return np.maximum(np.bincount(self.runs.row, minlength=self.size) - 1, 0)

    def language_totals(self) -> pd.Series:
        """The number of words in each language."""
        return pd.Series(np.bincount(self.language, minlength=len(self.languages)), index=self.languages)
