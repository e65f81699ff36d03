"""What a word's spelling says of its language, before any context.

The word lists were counted from real text, so the Spanish list has *the* and *weekend*, and the Hindi one *film*.
Transcribers call those words English. So a list's frequency is discounted where borrowing explains it, and a long
word, which two languages seldom share by chance, leans further towards the list in which it is commoner.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import permutations

import numpy as np

from dialogcs.lid.batch import number
from dialogcs.lid.untrained.forms import Forms
from dialogcs.lid.untrained.letters import HABITS, Ngrams
from dialogcs.lid.untrained.lexicon import frequency_abroad
from dialogcs.lid.untrained.romanisation import shorthand
from dialogcs.lid.untrained.varieties import Variety, shortened

# What borrowing may explain of a word's frequency: in a list, this many times the leak of the other language's
# function words; in a romanisation, these shares of the other language's frequency of a short and a long word;
# and in either, these multiples of an English word's frequency abroad.
_LEAKS, _SHORT_LOAN, _LONG_LOAN = 40, 0.01, 2.5
_WORLDWIDE, _WORLDWIDE_ROMANISED = 3, 20
# A word in a user's list is a stray if another language has it this often, and its letters give these log odds.
_STRAY_FREQUENCY, _STRAY_SPELLING = 1e-6, 2
_LEAST_KEPT = 0.01
_SHORTHAND_SHARE = 0.05
# A long word's score leans by these multiples of its log odds by frequency and by letters. A word that both
# languages have at ``_HOMOGRAPH`` or more is two words, and does not lean.
_LEAN, _LEAN_LETTERS, _MOST_FROM_LETTERS, _HOMOGRAPH = 2.5, 0.5, 8.0, 1e-4
# The weight of an unlisted word's letters. A user's list lacks more words, so there they must count for more.
_UNLISTED_ODDS, _UNLISTED_ODDS_OWN_LIST = 0.15, 0.3
_MISSED = 0.15
_RARE, _HABIT_ODDS = 1e-6, 0.5
_WRONG_SCRIPT = -30.0


@lru_cache(maxsize=256)
def leak(source: Variety, into: Variety) -> float:
    """How much of one language's text went into another's list: the median ratio for its commonest words."""
    common = list(source.romanisation.spoken) if source.romanisation else source.lexicon.words[:400]
    words = [word for word in common if len(word) > (3 if source.romanisation else 2) and word.isalpha()]
    if not words:
        return 0.0
    return float(np.median(into.lexicon.frequency(words) / np.maximum(source.frequency(words), 1e-9)))


class Evidence:
    """The varieties' evidence on some forms. Arrays have a row for each variety and a column for each part.

    Attributes:
        in_script: Whether the part is in the variety's script.
        raw: Its frequency in the variety's list.
        listed: That frequency, less what is borrowed.
        romanised: Whether any variety is.
    """

    def __init__(self, forms: Forms, varieties: Sequence[Variety]) -> None:
        self.forms, self.varieties = forms, varieties
        self.romanised = any(variety.romanisation for variety in varieties)
        codes, scripts = number(forms.scripts)
        self.in_script = np.array([[name in v.scripts for name in scripts] for v in varieties])[:, codes]
        self.raw = np.array([variety.frequency(forms.parts) for variety in varieties]) * self.in_script
        self._grams = Ngrams(shortened(forms.parts, 2))
        self._strays = self._stray_words()
        for row, source, stray in self._strays:
            self.raw[row, stray] = np.minimum(self.raw[row], _LEAST_KEPT * self.raw[source])[stray]
        self.listed = self._unborrowed()
        long_enough, runner_up = np.interp(forms.lengths, [2, 4], [0, 1]), np.sort(self.raw, axis=0)[-2]
        self._leaning = 0.02 + long_enough / (1 + runner_up / _HOMOGRAPH)

    def _unborrowed(self) -> np.ndarray:
        """``f / (1 + (borrowed / f)²)``, where ``borrowed`` is the most that other languages could explain."""
        parts, languages = self.forms.parts, [variety.language for variety in self.varieties]
        english = self.raw[np.array(languages) == "eng"].sum(axis=0)
        # English words that every language uses: "ok", "gym", "sir".
        worldwide, at = np.zeros(len(parts)), np.flatnonzero(english > 1e-7)
        abroad = frequency_abroad([parts[position] for position in at.tolist()], languages) if len(at) else 0
        worldwide[at] = np.minimum(english[at], abroad) * (abroad > 0.04 * english[at])
        # A romanisation allows loose spellings, so its rival is allowed them too.
        short = np.zeros(self.raw.shape)
        for row, language in enumerate(languages):
            if self.romanised and (table := shorthand(language)):
                short[row] = _SHORTHAND_SHARE * table.frequency(parts)
        rows = []
        for variety, own in zip(self.varieties, self.raw, strict=True):
            others = [row for row, language in enumerate(languages) if language != variety.language]
            if variety.romanisation:
                rival = (self.raw + short)[others].sum(axis=0)
                borrowed = rival * np.where(self.forms.lengths > 3, _LONG_LOAN, _SHORT_LOAN)
                borrowed += _WORLDWIDE_ROMANISED * worldwide
            else:
                leaks = np.array([leak(self.varieties[row], variety) for row in others])
                borrowed = np.minimum(_LEAKS * leaks, _LONG_LOAN) @ self.raw[others]
                if variety.lexicon.source:  # Such a list has few words of speech, and short ones are shared by chance.
                    borrowed[self.forms.lengths <= 3] = 0
                borrowed += _WORLDWIDE * worldwide * (english > own)
            kept = own * np.maximum(_LEAST_KEPT, 1 / (1 + (borrowed / np.maximum(own, 1e-30)) ** 2))
            if variety.romanisation:
                kept = np.maximum(kept, variety.romanisation.in_speech(parts))
            rows.append(kept)
        return np.array(rows) + short

    def _stray_words(self) -> list[tuple[int, int, np.ndarray]]:
        """For each user's list and other language, by their rows: the long parts that are in and spelt like the other.

        A sample is seldom free of the other language, and in a short one a single use makes a word look common.
        """
        found = []
        for (row, own), (source, other) in permutations(enumerate(self.varieties), 2):
            if own.lexicon.source and not own.romanisation and own.language != other.language:
                order = HABITS if own.long_own_list else HABITS - 1  # In a short list, three letters give a word away.
                theirs, ours = (each.letters.log_probability(self._grams, order=order) for each in (other, own))
                stray = (self.raw[source] > _STRAY_FREQUENCY) & (theirs - ours > _STRAY_SPELLING)
                found.append((row, source, stray & (self.forms.lengths > 4)))
        return found

    def scores(self, weights: np.ndarray | None = None) -> np.ndarray:
        """For each variety and form, about ``log(listed + unlisted · P(letters))``, summed over the form's parts.

        ``weights`` (variety by form) add the forms themselves to the letter models, to adapt those to the text.
        """
        own = [None] * len(self.varieties) if weights is None else list(weights[:, self.forms.owner])
        letters = np.array(
            [v.letters.log_probability(self._grams, w) for v, w in zip(self.varieties, own, strict=True)]
        )
        for row, source, stray in self._strays:  # The model of letters has learnt them too.
            letters[row, stray] = np.minimum(letters[row], letters[source] - 2)[stray]
        best, highest = letters.max(axis=0), self.listed.max(axis=0)
        own_list = any(variety.long_own_list for variety in self.varieties) and not self.romanised
        trust = _UNLISTED_ODDS_OWN_LIST if own_list else _UNLISTED_ODDS
        unlisted = best + trust * (letters - best) + np.log([[variety.unlisted] for variety in self.varieties])
        # A short list's silence says little against a word that is rare in a long one, if its letters fit.
        cutoff = np.array([[variety.lexicon.shares[-1]] for variety in self.varieties])
        missed = _MISSED * np.minimum(cutoff, highest) * np.exp(letters - best) * (self.listed < highest)
        with np.errstate(divide="ignore"):
            scores = np.logaddexp(np.log(self.listed + missed), unlisted)
        scores = np.where(self.in_script, scores, scores.min(axis=0) + _WRONG_SCRIPT)
        lean = _LEAN * (scores - scores.max(axis=0)) + _LEAN_LETTERS * np.maximum(letters - best, -_MOST_FROM_LETTERS)
        return self.forms.combine(np.add, scores + self._leaning * lean)

    @cached_property
    def plain_odds(self) -> np.ndarray:
        """For each variety and form, its log odds against the likeliest variety, with the lists taken at their word.

        Nothing is put down to borrowing, and no word leans. Lists say little of rare words, so a variety may have
        such a word as often as any other does, if the letters fit its habits.
        """
        habits = np.array([variety.letters.log_probability(self._grams, order=HABITS) for variety in self.varieties])
        listed = np.maximum(self.raw, self.listed)
        rare = np.array([[max(_RARE, variety.lexicon.shares[-1])] for variety in self.varieties])
        if_missed = np.log(np.clip(listed.max(axis=0), 1e-12, rare)) + _HABIT_ODDS * (habits - habits.max(axis=0))
        scores = np.maximum(np.log(listed + 1e-30), if_missed)
        scores = self.forms.combine(np.add, np.where(self.in_script, scores, scores.min(axis=0) + _WRONG_SCRIPT))
        return scores - scores.max(axis=0)

    def false_articles(self) -> tuple[np.ndarray, np.ndarray]:
        """Which form is "the", if a romanised language may have it too; and that language's function words."""
        romanised = self.listed[[variety.romanisation is not None for variety in self.varieties]].sum(axis=0)
        function_word = (romanised > 1e-3) & (self.listed.sum(axis=0) - romanised < 3e-5)
        article = np.array([self.romanised and form == "the" for form in self.forms.forms])
        return article, function_word[self.forms.starts]
