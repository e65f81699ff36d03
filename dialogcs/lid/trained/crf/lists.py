"""What the untrained tagger and its word lists say of a word, for the languages that they have."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd

from corpora_adapters.tags import interpret
from dialogcs.lid.lexicon import lexicon, list_name, short_lexicon, supported_languages
from dialogcs.lid.romanisation import romanisation
from dialogcs.lid.tagger import Tagger
from dialogcs.lid.trained.crf.chain import softmax
from dialogcs.lid.trained.spelling import Spellings, rows_in

__all__ = ["WordLists", "choose_lists"]

_MOST_LISTS = 6
_LEAST_SHARE = 0.002
_LEAST_COVERAGE = 0.6
_SAMPLE = 300
# On the Zipf scale, log10 of occurrences in a billion words: a rare stem, and a common one.
_STEM_ZIPFS = (2.5, 3.5)
_SHORTEST_STEM = 3


def choose_lists(
    words: Sequence[str], counts: np.ndarray, labels: Sequence[str], meanings: Mapping[str, str]
) -> list[str]:
    """The languages whose lists are of use, from how often each word has each label.

    A label that names a language brings its list if that has the label's words, in their script or by a
    romanisation. A label such as ``lang1`` brings the list that fits its words best, if any fits. English is
    always there, since names and borrowings come from it everywhere.
    """
    supported, chosen = supported_languages(), []
    for label, column in zip(labels, counts.T, strict=True):
        meaning = interpret(label, meanings)
        if column.sum() < _LEAST_SHARE * counts.sum() or (meaning and meaning.language not in supported):
            continue
        common = [at for at in np.argsort(-column)[:_SAMPLE] if column[at] and words[at].isalpha()]
        sample = [words[at] for at in common]
        if meaning and meaning.language and romanisation(meaning.language):
            chosen.append(meaning.language)
        elif sample:
            candidates = [meaning.language] if meaning and meaning.language else _one_for_each_list()
            fits = {language: _fit(language, sample, column[common]) for language in candidates}
            best = max(fits, key=fits.__getitem__)
            if fits[best][1] >= _LEAST_COVERAGE:
                chosen.append(best)
    return list(dict.fromkeys([*list(dict.fromkeys(chosen))[:_MOST_LISTS], "eng"]))


def _one_for_each_list() -> list[str]:
    return list({list_name(language): language for language in supported_languages()}.values())


def _fit(language: str, words: Sequence[str], counts: np.ndarray) -> tuple[float, float]:
    """The mean logarithm of the words' frequencies in a list, and the share of them that it has."""
    known = short_lexicon(language)
    shares = known.frequency(known.spell(words))
    return float(np.average(np.log(shares + 1e-8), weights=counts)), float(np.mean(shares > 0))


@cache
def _stems(language: str) -> tuple[pd.Index, np.ndarray]:
    """The keys of a language's commoner words, and their Zipf frequencies after a 0 for all other words."""
    known = lexicon(language)
    zipf = np.log10(known.shares) + 9
    keys, first = np.unique(
        Spellings(known.words[: np.sum(zipf > min(_STEM_ZIPFS))]).keys(cased=False), return_index=True
    )
    return pd.Index(keys), np.append(0, zipf[first])


class WordLists:
    """The features that some languages' lists give."""

    def __init__(self, languages: Sequence[str]) -> None:
        self.languages = list(languages)
        self._tagger = Tagger.for_languages(self.languages, check=False) if len(self.languages) > 1 else None

    def features(self, words: Sequence[str], spellings: Spellings) -> np.ndarray:
        """For each word and language: its frequency, its longest listed stem, and the untrained tagger's score.

        A stem from one language in a word that is spelt like another's is what gives a mixed word away.
        """
        columns, lengths = [np.zeros((len(words), 0))], spellings.sizes - 2
        if self.languages:
            places = np.where(spellings.places <= np.repeat(lengths, spellings.sizes), spellings.places, 0)
            prefixes = spellings.prefix_keys()
        for language in self.languages:
            keys, zipf = _stems(language)
            found = zipf[rows_in(keys, prefixes)]
            whole = found[spellings.starts + lengths]
            columns += [whole / 4, whole > 0]
            for least in _STEM_ZIPFS:
                stem = np.maximum.reduceat(places * (found > least), spellings.starts)
                stem[stem < _SHORTEST_STEM] = 0
                columns += [stem / 8, stem / np.maximum(lengths, 1)]
        if self._tagger:
            scores = self._tagger.word_scores(words)
            behind = scores - scores.max(axis=1, keepdims=True)
            columns += [softmax(scores), np.maximum(behind, -12) / 6, np.maximum(scores, -40) / 15]
            columns.append(np.maximum(scores / spellings.sizes[:, None], -6) / 2)
        return np.column_stack(columns).astype(np.float32)
