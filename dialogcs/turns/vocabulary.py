"""Words as numbers, so that what two stretches of talk share can be counted for many pairs at once."""

import unicodedata
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

_BATCH = 2**16


def plain_spelling(word: str) -> str:
    """The word in lower case and without punctuation: ``She's`` is ``shes``. Accents and vowel signs stay."""
    word = unicodedata.normalize("NFC", word.lower())
    if word.isalnum():
        return word
    return "".join(c for c in word if c == "_" or unicodedata.category(c)[0] in "LMN")


def word_codes(words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A code for each word, and the plain spelling that each code stands for. Mere punctuation is -1."""
    written, forms = pd.factorize(words)
    plain, spellings = pd.factorize(np.array([plain_spelling(str(form)) or None for form in forms], dtype=object))
    return np.append(plain, -1)[written], spellings


def bags(row: np.ndarray, item: np.ndarray, rows: int) -> csr_array:
    """How often each ``item`` occurs in each ``row``, as a sparse table of so many ``rows``."""
    places = (row.astype(np.int32), item.astype(np.int32))
    return csr_array((np.ones(len(row)), places), shape=(rows, item.max(initial=0) + 1))


def in_batches(
    measure: Callable[[np.ndarray, np.ndarray], np.ndarray], one: np.ndarray, other: np.ndarray
) -> np.ndarray:
    """``measure(one, other)``, for a limited number of pairs at a time, so that their words fit in memory."""
    batches = (slice(start, start + _BATCH) for start in range(0, len(one), _BATCH))
    return np.concatenate([np.zeros(0), *(measure(one[batch], other[batch]) for batch in batches)])
