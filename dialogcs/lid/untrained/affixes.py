"""A language's prefixes and suffixes, learnt from its word list."""

from collections import Counter
from functools import lru_cache

from dialogcs.lid.untrained.varieties import Variety

LONGEST_PREFIX, _LONGEST_SUFFIX = 4, 9
# So many letters seldom spell a word by chance.
WHOLE_WORD = 4
# An affix makes at least this many words, and this share of all that are made with one.
_FEWEST_WORDS, _LEAST_SHARE = 2, 1e-4
_CHAINED = 40
_TABLE_SHARE = 0.01


class Affixes:
    """What a variety adds to its words: *-nya* is a suffix if many listed words are another with *nya* added.

    A romanised variety's spellings are too loose to learn from, so it has just the endings of its table.

    Attributes:
        stems: The frequency of each of its commoner words.
        prefixes, suffixes: For each affix, its share of the words that are made from another.
        compounding: The share of those that are two words joined.
    """

    def __init__(self, variety: Variety) -> None:
        words, shares = variety.common
        self.stems = dict(zip(reversed(words), reversed(shares.tolist()), strict=True))
        self.prefixes: dict[str, float] = {}
        self.compounding = 0.0
        if variety.romanisation:
            self.suffixes = dict.fromkeys(variety.romanisation.endings, _TABLE_SHARE)
            return
        stems = self.stems
        words = [word.replace("'", "") if word.partition("'")[0] in stems else word for word in words]
        ends = Counter([w[at:] for w in words for at in range(WHOLE_WORD, len(w)) if w[:at] in stems])
        starts = Counter([w[:at] for w in words for at in range(1, len(w) - WHOLE_WORD + 1) if w[at:] in stems])
        total = max(ends.total() + starts.total(), 1)
        least = max(_FEWEST_WORDS, _LEAST_SHARE * total)
        self.prefixes = {start: n / total for start, n in starts.items() if n >= least and len(start) <= LONGEST_PREFIX}
        self.suffixes = {end: n / total for end, n in ends.items() if n >= least and len(end) <= _LONGEST_SUFFIX}
        self.compounding = sum(n for end, n in ends.items() if len(end) >= WHOLE_WORD and end in stems) / total
        if variety.lexicon.source:
            self.suffixes = self._chains() | self.suffixes

    def _chains(self) -> dict[str, float]:
        """Pairs of the commonest suffixes, as in Kichwa *-kuna-pak*. A short list shows only some of them."""
        usual = sorted((end for end in self.suffixes if len(end) > 1), key=self.suffixes.__getitem__)[-_CHAINED:]
        return {one + two: self.suffixes[one] * self.suffixes[two] for one in usual for two in usual}


affixes_of = lru_cache(maxsize=16)(Affixes)
