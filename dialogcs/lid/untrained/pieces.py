"""Whose a stem or an affix is, and how likely each language is to build a word with it."""

from collections.abc import Sequence

import numpy as np

from dialogcs.lid.untrained.affixes import WHOLE_WORD, affixes_of
from dialogcs.lid.untrained.evidence import leak
from dialogcs.lid.untrained.letters import HABITS, Ngrams
from dialogcs.lid.untrained.lexicon import frequency_abroad
from dialogcs.lid.untrained.varieties import Variety

# A stem's chance of being inflected grows with its frequency up to this, beyond which lie the function words.
_CONTENT_WORD, _CONTENT_SHARE = 2e-4, 0.3
# The odds of a compound, as a multiple of what the list suggests, and of one with a hyphen.
_COMPOUND, _HYPHENATED = 30, 0.3
# The log odds that an English stem gains by being used worldwide, and that a stem loses for being in a user's list,
# which is seldom free of the other language.
_WORLDWIDE, _OWN_LIST = 2, 2
# The weight of a stem's letters, and the most log odds that they give.
_SPELLING, _MOST_FROM_SPELLING = 2, 3
# A loan belongs this surely to its source, and is in the other list this many times as often as leaking explains.
_LOAN_SURE, _LOAN_LEAKS = 0.9, 2


class Pieces:
    """What each variety (row) says of some stems and affixes (columns).

    Attributes:
        frequency: The piece's frequency as a word.
        own: The probability that, as a word, it is that variety's own and not borrowed.
        as_stem, as_prefix, as_suffix: How likely the variety is to use it so.
    """

    def __init__(self, pieces: list[str], varieties: Sequence[Variety]) -> None:
        self.pieces, self.varieties = pieces, varieties
        tables = list(map(affixes_of, varieties))
        self.frequency = self._looked_up([table.stems for table in tables])
        self.as_prefix = self._looked_up([table.prefixes for table in tables])
        self.as_suffix = self._looked_up([table.suffixes for table in tables])
        self.whole = np.array([len(piece) >= WHOLE_WORD for piece in pieces])
        self.own = self._owners()
        self.as_stem = np.minimum(self.frequency, _CONTENT_WORD) * self.own / _CONTENT_SHARE
        self._compounding = _COMPOUND * np.array([[table.compounding] for table in tables])

    def _looked_up(self, tables: Sequence[dict[str, float]]) -> np.ndarray:
        return np.array([[table.get(piece, 0.0) for piece in self.pieces] for table in tables])

    def _owners(self) -> np.ndarray:
        grams, languages = Ngrams(self.pieces), [variety.language for variety in self.varieties]
        frequency, scores = self.frequency, np.zeros(self.frequency.shape)
        if "eng" in languages:
            # Every language has "download", so to have it more often than English does is no claim to it.
            english = frequency[languages.index("eng")]
            abroad = frequency_abroad(self.pieces, languages)
            worldwide = (english > 0.1 * frequency.max(axis=0)) & (abroad > 0.04 * english)
            frequency = np.where(worldwide, np.minimum(frequency, english), frequency)
            scores[languages.index("eng")] = _WORLDWIDE * worldwide
        letters = np.array([variety.letters.log_probability(grams, order=HABITS) for variety in self.varieties])
        scores += np.maximum(_SPELLING * (letters - letters.max(axis=0)), -_MOST_FROM_SPELLING)
        for row, variety in enumerate(self.varieties):
            scores[row] += np.log(np.maximum(frequency[row], 0.3 * min(variety.common[1][-1], 1e-6)))
            scores[row] -= _OWN_LIST if variety.lexicon.source else 0
        odds = np.exp(scores - scores.max(axis=0))
        return odds / odds.sum(axis=0)

    def as_compound(self, at: np.ndarray, hyphenated: np.ndarray) -> np.ndarray:
        """How likely each variety is to join the pieces ``at`` to another word."""
        return self.as_stem[:, at] * self.whole[at] * np.where(hyphenated, _HYPHENATED, self._compounding)

    def as_loan(self, source: int, into: int) -> np.ndarray:
        """The frequency in one variety's list of the pieces that it has borrowed from another; 0 for the rest."""
        borrower = self.varieties[into]
        if borrower.romanisation:
            return np.zeros(len(self.pieces))
        listed = borrower.lexicon.frequency(self.pieces)
        leaked = leak(self.varieties[source], borrower) * self.frequency[source]
        return listed * ((listed > _LOAN_LEAKS * leaked) & (self.own[source] > _LOAN_SURE) & self.whole)
