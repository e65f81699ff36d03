"""What the untrained tagger and its word lists say of a word, for the languages that they have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from corpora_adapters.interface import interpret
from dialogcs.lid.trained.crf.chain import highest, softmax
from dialogcs.lid.trained.spelling import Spellings, clipped, rows_in
from dialogcs.lid.untrained.evidence import Evidence
from dialogcs.lid.untrained.forms import Forms
from dialogcs.lid.untrained.letters import Ngrams
from dialogcs.lid.untrained.lexicon import lexicon, list_name, supported_languages
from dialogcs.lid.untrained.varieties import Variety, variety

_MOST_LISTS = 6
_LEAST_SHARE = 0.002
_MAIN_SHARE = 0.15
_LEAST_COVERAGE = 0.6
_SAMPLE = 300
# On the Zipf scale, log10 of occurrences in a billion words: a rare stem, and a common one.
_STEM_ZIPFS = (2.5, 3.5)
_SHORTEST_STEM = 3
# A saved model's weights are for these romanisations and no others. To add one is to change the folder's format.
_ROMANISED = ("hin", "tam")


@dataclass(frozen=True)
class WordLists:
    """The ``languages`` whose lists give features, and those of them that the untrained tagger has ``scored``."""

    languages: list[str]
    scored: list[str]

    @classmethod
    def of(cls, languages: Sequence[str], unscored: Sequence[str] = ()) -> "WordLists":
        """The lists of these languages, each once."""
        distinct = _one_for_each_list(languages)
        scored = [language for language in distinct if language not in unscored]
        return cls(distinct, scored if len(scored) > 1 else [])

    @classmethod
    def choose(
        cls, words: Sequence[str], counts: np.ndarray, labels: Sequence[str], meanings: Mapping[str, str]
    ) -> "WordLists":
        """The lists that are of use, from how often each word has each label.

        A label that names a language brings its list if that has the label's words, in their script or by a
        romanisation. A label such as ``lang1`` brings the list that fits its words best, if any fits. English is
        always there, since names and borrowings come from it everywhere. Searching all romanised spellings is
        slow, so the untrained tagger does that only for a main language of the text.
        """
        supported, shares = supported_languages(), dict[str, float]()
        for label, column in zip(labels, counts.T, strict=True):
            meaning, share = interpret(label, meanings), column.sum() / counts.sum()
            language = meaning.language if meaning else None
            if share < _LEAST_SHARE or (meaning and language not in supported):
                continue
            if language is None or language not in _ROMANISED:
                common = [at for at in np.argsort(-column)[:_SAMPLE] if column[at] and words[at].isalpha()]
                candidates = [language] if language else _one_for_each_list(supported)
                language = _best_fit(candidates, [words[at] for at in common], column[common])
            if language:
                shares[language] = shares.get(language, 0) + share
        minor = [language for language, share in shares.items() if share < _MAIN_SHARE and language in _ROMANISED]
        return cls.of([*list(shares)[:_MOST_LISTS], "eng"], minor)

    def features(self, words: Sequence[str]) -> np.ndarray:
        """For each word and language: its frequency, its longest listed stem, and how well its letters fit.

        A stem from one language in a word that is spelt like another's is what gives a mixed word away.
        """
        if not self.languages:
            return np.zeros((len(words), 0), dtype=np.float32)
        spellings = Spellings(words)
        columns, lengths, prefixes = [], spellings.sizes - 2, spellings.prefix_keys()
        places = np.where(spellings.places <= np.repeat(lengths, spellings.sizes), spellings.places, 0)
        for language in self.languages:
            keys, zipf = _stems(language)
            found = zipf[rows_in(keys, prefixes)]
            whole = found[spellings.starts + lengths]
            columns += [whole / 4, whole > 0]
            for least in _STEM_ZIPFS:
                stem = np.maximum.reduceat(places * (found > least), spellings.starts)
                stem[stem < _SHORTEST_STEM] = 0
                columns += [stem / 8, stem / np.maximum(lengths, 1)]
        if unscored := [language for language in self.languages if language not in self.scored]:
            grams = Ngrams([clipped(word).lower() for word in words])
            scores = [_varieties(language)[-1].letters.log_probability(grams) for language in unscored]
            columns += _from_scores(np.column_stack(scores), spellings.sizes)
        if self.scored:
            columns += _from_scores(word_scores(words, self.scored), spellings.sizes)
        return np.column_stack(columns).astype(np.float32)


def _varieties(language: str) -> list[Variety]:
    scripts = (False, True) if language in _ROMANISED else (False,)
    return [variety(language, lexicon(language), romanised=romanised) for romanised in scripts]


def word_scores(tokens: Sequence[str], languages: Sequence[str]) -> np.ndarray:
    """About ``log P(token | language)``, without context: a row for each token, of zeros for a non-word."""
    forms, scores = Forms(tokens), np.zeros((len(tokens), len(languages)))
    if len(forms):
        varieties = [each for language in languages for each in _varieties(language)]
        found, wordy = Evidence(forms, varieties).scores(), forms.of_token >= 0
        best = [found[[each.language == language for each in varieties]].max(axis=0) for language in languages]
        scores[wordy] = np.array(best).T[forms.of_token[wordy]]
    return scores


def _from_scores(scores: np.ndarray, sizes: np.ndarray) -> list[np.ndarray]:
    """Logarithms of a word's probability in each language: compared, as they are, and for each letter."""
    compared = [softmax(scores), np.maximum(scores - highest(scores), -12) / 6]
    return [*compared, np.maximum(scores, -40) / 15, np.maximum(scores / sizes[:, None], -6) / 2]


def _one_for_each_list(languages: Sequence[str]) -> list[str]:
    first: dict[str, str] = {}
    for language in languages:
        first.setdefault(list_name(language), language)
    return list(first.values())


def _best_fit(languages: Sequence[str], words: Sequence[str], counts: np.ndarray) -> str | None:
    """The language in whose list the words are most frequent, if that has most of them."""
    if not words:
        return None
    lists = [lexicon(language, "small") for language in languages]
    shares = [known.frequency(known.spell(words)) for known in lists]
    best = int(np.argmax(np.log(np.array(shares) + 1e-8) @ counts))
    return languages[best] if np.mean(shares[best] > 0) >= _LEAST_COVERAGE else None


@cache
def _stems(language: str) -> tuple[pd.Index, np.ndarray]:
    """The keys of a language's commoner words in all its scripts, and their Zipf frequencies after a 0."""
    keys, zipfs = [], []
    for words, shares in (each.common for each in _varieties(language)):
        keys.append(Spellings(words).keys(cased=False))
        zipfs.append(np.log10(shares) + 9)
    distinct, first = np.unique(np.concatenate(keys), return_index=True)
    return pd.Index(distinct), np.append(0, np.concatenate(zipfs)[first])
