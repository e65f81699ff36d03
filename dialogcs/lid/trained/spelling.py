"""What a model sees of a word's spelling: its character n-grams and its shape. All words are done at once."""

import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
import pandas as pd

from dialogcs.lid.untrained.letters import MULTIPLIER
from dialogcs.lid.windows import firsts, spans

ORDER = 5
_LONGEST = 40
_START, _END = "\x02", "\x03"
_CLASSES = ("Lu", "Ll", "L", "N", "@", "#", "'", "-", "./:", "P", "")
# The columns of a shape that bear on its neighbours: a capital, mention or hashtag first; an apostrophe or a stop
# last; the share of capitals.
CUES = [0, 4, 5, len(_CLASSES) + 6, len(_CLASSES) + 8, 3 * len(_CLASSES)]


def clipped(word: str) -> str:
    """The word in composed form. Of a very long one, the two ends, which say all that the middle does."""
    if len(word) > _LONGEST:
        word = word[: _LONGEST // 2] + word[-_LONGEST // 2 :]
    return word if word.isascii() else unicodedata.normalize("NFC", word).replace("’", "'")


def rows_in(index: pd.Index, hashes: np.ndarray) -> np.ndarray:
    """Each hash's place in ``index``, counted from 1, or 0 if it is not there."""
    return index.get_indexer(hashes.ravel()).reshape(hashes.shape) + 1


def _mixed(hashes: np.ndarray) -> np.ndarray:
    hashes = hashes * MULTIPLIER
    return hashes ^ (hashes >> np.uint64(29))


def _placed(characters: np.ndarray, places: np.ndarray) -> np.ndarray:
    return _mixed(_mixed(characters << np.uint64(8) | places.astype(np.uint64)))


@cache
def _class(character: str) -> int:
    category = unicodedata.category(character).replace("M", "L")
    fits = [category.startswith(name) if name.isalpha() else character in name for name in _CLASSES[:-1]]
    return [*fits, True].index(True)


class Spellings:
    """The characters of some words, end to end, with a mark before and after each word.

    Attributes:
        sizes: The number of places that each word has, with its two marks.
        starts: The first place of each word.
        places: For each place, how far into its word it is.
    """

    def __init__(self, words: Sequence[str]) -> None:
        words = [clipped(word) for word in words]
        self.sizes = np.fromiter(map(len, words), dtype=np.int64, count=len(words)) + 2
        self.starts = firsts(self.sizes)
        self.places = spans(np.zeros_like(self.sizes), self.sizes)
        joined = "".join([f"{_START}{word}{_END}" for word in words]).encode("utf-32-le", "replace")
        self._written = np.frombuffer(joined, dtype="<u4")
        present = np.flatnonzero(np.bincount(self._written))
        lower, classes = np.zeros((2, present.max(initial=0) + 1), dtype=np.uint32)
        lower[present] = [ord(chr(point).lower()[0]) for point in present]
        classes[present] = [_class(chr(point)) for point in present]
        self._lower, self._classes = lower[self._written].astype(np.uint64), classes[self._written]

    @cached_property
    def grams(self) -> np.ndarray:
        """Column ``n`` has a hash of the ``n + 1`` lower-case characters that end at each place, or 0."""
        grams = np.empty((len(self.places), ORDER), dtype=np.uint64)
        hashes = np.ones(len(self.places), dtype=np.uint64)
        for n in range(ORDER):
            hashes = _mixed(np.roll(hashes, 1) + self._lower)
            grams[:, n] = hashes * (self.places >= n)
        return grams

    def keys(self, *, cased: bool) -> np.ndarray:
        """A hash of each whole word, as written or in lower case."""
        characters = self._written.astype(np.uint64) + np.uint64(2**22) if cased else self._lower
        return np.add.reduceat(_placed(characters, self.places), self.starts)

    def prefix_keys(self) -> np.ndarray:
        """For each place, the lower-case key that its word would have if it ended there."""
        terms = _placed(self._lower, self.places)
        sums = np.cumsum(terms)
        sums -= np.repeat((sums - terms)[self.starts], self.sizes)
        return sums + _placed(np.full(len(sums), ord(_END), dtype=np.uint64), self.places + 1)

    def shapes(self) -> np.ndarray:
        """For each word: the class of its first and last character, the classes in it, and its length.

        The classes are capitals, small letters, letters without case, digits and kinds of punctuation.
        """
        kinds, length = len(_CLASSES), self.sizes - 2
        owner = np.repeat(np.arange(len(length)), self.sizes)
        counts = np.bincount(owner * kinds + self._classes, minlength=len(length) * kinds).reshape(-1, kinds)
        counts[:, -1] -= 2
        one_hot = np.eye(kinds, dtype=np.float32)
        columns = [
            one_hot[self._classes[self.starts + 1]],
            one_hot[self._classes[self.starts + length]],
            counts > 0,
            counts[:, :4] / np.maximum(length, 1)[:, None],
            length[:, None] <= np.array([1, 2, 3, 5]),
            np.log1p(length) / 2,
        ]
        return np.column_stack(columns).astype(np.float32)
