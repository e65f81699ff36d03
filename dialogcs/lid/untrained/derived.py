"""Words with the stem of one language and the affix of another: *di-download*, *Prüfung-lar*, *ge-chill-t*.

Each rare word is cut in every way that the languages' stems and affixes allow. It is mixed if the cuts that take two
languages explain it better than all else does: the cuts within one language, the word lists, and its letters. How
much a text mixes, and with which affixes, is learnt from that text, for each word from the other words.
"""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from dialogcs.lid.batch import number
from dialogcs.lid.untrained.cuts import Cut, cutter
from dialogcs.lid.untrained.evidence import Evidence
from dialogcs.lid.untrained.letters import HABITS, Ngrams
from dialogcs.lid.untrained.pieces import Pieces
from dialogcs.lid.untrained.varieties import Variety

# A word that some list has more often than this is that language's own. What English makes of a loan, such as
# "burritos", counts as English however rare it is.
_RARE, _RARE_IN_ENGLISH = 5e-6, 5e-8
# The share of a text's words that are expected to be derived within one language, and from two. The text outweighs
# that guess at so many words.
_WITHIN, _MIXED, _PRIOR_WORDS = 0.003, 0.001, 2000
# The odds of a word's letters alone, of a prefix and a suffix together, and of two listed words with a mark between.
_LETTERS, _BOTH_ENDS, _JOINED = 3, 0.5, 0.03
# An affix shows its language if it is this many times as usual there. After a hyphen, more usual is enough.
_AFFIX_ODDS = 3
# The text can make an affix more usual only if the list shows it at least this often.
_LEAST_LEARNT = 1e-4
# A listed word is not from a loan if a native stem explains it even this well, compared with the loan.
_NATIVE = 0.05
_ROUNDS = 4


def _can_mix(stems: Variety, affixes: Variety) -> bool:
    """Chinese has no affixes to find, and Russian and Ukrainian share too many: ``surzhyk`` has rules for them."""
    if stems.language == affixes.language or {stems.language, affixes.language} == {"rus", "ukr"}:
        return False
    return bool(stems.scripts & affixes.scripts - {"Han"}) and not stems.romanisation


def derived(evidence: Evidence, counts: np.ndarray) -> np.ndarray:
    """Which forms are mixed by stem and affix. ``counts`` says how often each is in the text."""
    forms, rows = evidence.forms, np.flatnonzero(evidence.in_script.any(axis=1))
    varieties = tuple(evidence.varieties[row] for row in rows.tolist())
    pairs = [(a, b) for a, b in permutations(range(len(rows)), 2) if _can_mix(varieties[a], varieties[b])]
    found = np.zeros(len(forms), dtype=bool)
    if not pairs:
        return found
    listed = forms.combine(np.multiply, np.maximum(evidence.raw, evidence.listed)[rows])
    in_parts = np.bincount(forms.owner) > 1
    limits = np.array([[_RARE_IN_ENGLISH if variety.language == "eng" else _RARE] for variety in varieties])
    rare = np.flatnonzero((in_parts | (listed < limits).all(axis=0)) & (counts > 0)).tolist()
    cut = cutter(varieties).cuts
    if ways := {at: each for at in rare if (each := cut(forms.forms[at]))}:
        at = list(ways)
        cuts = _Cuts([forms.forms[position] for position in at], list(ways.values()), varieties, pairs)
        uncut = cuts.uncut(listed[:, at] * np.where(in_parts[at], _JOINED, 1))
        found[at] = cuts.mixed(uncut, counts.sum()) > 0.5
    return found


class _Cuts:
    """All the cuts of some words. ``pairs`` are the rows of the varieties that may give a stem and an affix.

    Attributes:
        word, stem, affix: For each cut, the number of its word, of its stem, and of its prefix with its suffix.
        by_stem, by_affix: How likely each variety (row) is to use the stem, and the affixes, of each cut (column).
        marked: For each word, whether its writer has cut it, with a hyphen or the like.
    """

    def __init__(
        self, words: list[str], ways: list[list[Cut]], varieties: Sequence[Variety], pairs: list[tuple[int, int]]
    ) -> None:
        self.words, self.varieties, self.pairs = words, varieties, pairs
        self.marked = np.array([not word.isalpha() for word in words])
        self.word = np.repeat(np.arange(len(words)), list(map(len, ways)))
        prefixes, stems, suffixes, odds = zip(*(cut for cuts in ways for cut in cuts), strict=True)
        codes, distinct = number([*prefixes, *stems, *suffixes])
        prefix, self.stem, suffix = codes.reshape(3, -1)
        self.affix, _ = number(zip(prefixes, suffixes, strict=True))
        self.pieces = pieces = Pieces(distinct, varieties)
        before = pieces.as_prefix[:, prefix] + pieces.as_compound(prefix, self.marked[self.word])
        after = pieces.as_suffix[:, suffix] + pieces.as_compound(suffix, self.marked[self.word])
        both_ends = np.array([bool(start and end) for start, end in zip(prefixes, suffixes, strict=True)])
        self.by_affix = np.where(both_ends, _BOTH_ENDS * np.minimum(before, after), before + after)
        self.by_stem = pieces.as_stem[:, self.stem] * odds

    def _by_word(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.word, values)

    def uncut(self, listed: np.ndarray) -> np.ndarray:
        """Each word's probability as a whole: by its frequency in each variety's list, and by its letters.

        The lists were counted from real text, so the German one has *gechillt*. That shows nothing if it has the
        loan *chill* more often. Nor then do the word's letters, to a model that has learnt them from the list.
        """
        from_loan = np.zeros(listed.shape, dtype=bool)
        for source, into in self.pairs:
            loan = self.pieces.as_loan(source, into)[self.stem] > listed[into, self.word]
            borrowed = self._by_word(self.by_stem[source] * self.by_affix[into] * loan)
            native = self._by_word(self.by_stem[into] * self.by_affix[into] * ~loan)
            from_loan[into] |= (listed[into] > 0) & (native < _NATIVE * borrowed) & ~self.marked
        loans = np.flatnonzero(from_loan.any(axis=0))
        grams, by_letters = Ngrams(self.words), np.zeros(len(self.words))
        for variety in self.varieties:
            spelling = variety.letters.log_probability(grams)
            spelling[loans] = variety.letters.log_probability(Ngrams([self.words[at] for at in loans]), order=HABITS)
            by_letters += variety.unlisted * np.exp(spelling)
        return (listed * ~from_loan).sum(axis=0) + np.where(self.marked, 0, _LETTERS * by_letters)

    def mixed(self, uncut: np.ndarray, size: int) -> np.ndarray:
        """The probability that each word is mixed, in a text of ``size`` words.

        Here there is a row for each pair of varieties, and then for each variety with itself. How often each of
        those makes a word, and with which affix, is fitted to the text by expectation maximisation.
        """
        source, into = np.array(self.pairs + [(row, row) for row in range(len(self.varieties))]).T
        mixing, by_affix = (source != into)[:, None], self.by_affix[into]
        telling = by_affix > np.where(self.marked[self.word], 1, _AFFIX_ODDS) * self.by_affix[source]
        by_stem = self.by_stem[source] * (telling | ~mixing)
        learnable = by_affix >= np.maximum(_LEAST_LEARNT, by_affix.max(axis=0))
        expected = np.where(mixing, _MIXED, _WITHIN)
        rate = expected * by_affix
        for _ in range(_ROUNDS):
            total = self._by_word((by_stem * rate).sum(axis=0)) + uncut
            shares = by_stem * rate / np.maximum(total, 1e-300)[self.word]
            same_word = np.array([self._by_word(row)[self.word] for row in shares])
            same_affix = np.array([np.bincount(self.affix, row)[self.affix] for row in shares])
            other_words = shares.sum(axis=1, keepdims=True) - same_word + expected * _PRIOR_WORDS
            rate = (other_words * by_affix + (same_affix - shares) * learnable) / (size + _PRIOR_WORDS)
        return self._by_word((shares * mixing).sum(axis=0))
