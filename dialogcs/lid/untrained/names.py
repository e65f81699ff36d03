"""Which tokens are names. A name is nobody's choice of language.

Capitals alone mislead: German capitalises nouns, and chats capitalise nothing or everything. The word lists tell
more. A name such as *Maria* or *Miami* is about as frequent in unrelated languages as in its own, and an ordinary
word such as *waiter* or *Monday* is not.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters.interface import tokenise_all
from dialogcs.lid.batch import Batch, number
from dialogcs.lid.untrained.forms import folded
from dialogcs.lid.untrained.letters import Ngrams
from dialogcs.lid.untrained.lexicon import frequency_abroad, lexicon
from dialogcs.lid.untrained.varieties import Variety
from dialogcs.lid.windows import firsts, spans

# A word's frequency abroad, as a share of that at home, at which it may be, is likely to be, or is a name.
_MAYBE, _LIKELY, _SURE = 0.04, 0.12, 0.22
_CAPITALISED = 1e-5
_CAREFUL = 0.25
# Each word of a famous name is at least this frequent abroad, as a share of that at home.
_FAMOUS = 0.03
_LINK = 3
# All the world uses these too, but "Hi Kevin" is no title.
_GREETINGS = ("hi", "hey", "hello", "bye", "ok", "okay", "oh", "wow", "yes", "yeah", "no", "sorry", "thanks", "please")
_RARE, _VERY_RARE = 2e-6, 3e-7
_NOUN, _COMMON = 3e-6, 2e-4
_POSSESSIVE = re.compile(r"['’]s$")


def _bare(token: str) -> str:
    lower = folded(token)
    return lower if lower.isalpha() else _POSSESSIVE.sub("", lower).replace("\n", " ")


class _Looks(NamedTuple):
    """For each word: its highest frequency in any variety, that in a language's own script, and that abroad."""

    frequency: np.ndarray
    listed: np.ndarray
    abroad: np.ndarray

    @classmethod
    def of(cls, words: Sequence[str], varieties: Sequence[Variety]) -> "_Looks":
        listed, romanised = np.zeros((2, len(words)))
        for variety in varieties:
            highest = romanised if variety.romanisation else listed
            np.maximum(highest, variety.frequency(words), out=highest)
        abroad = frequency_abroad(words, [variety.language for variety in varieties])
        return cls(np.maximum(listed, romanised), listed, abroad)

    def travels(self, ratio: float) -> np.ndarray:
        """Whether the word is nearly as frequent in unrelated languages."""
        return (self.abroad > ratio * self.listed) & (self.frequency < _COMMON)

    def rare(self, limit: float) -> np.ndarray:
        """Whether the word is rare, or only a less than common word of a romanised language, as its names are."""
        return (self.listed < limit) & (self.frequency < _COMMON)


def _continues(token: str) -> bool:
    """Whether a sentence goes on after the token. A new one often starts after a mention, a hashtag or an address."""
    return token.isalpha() or token == "," or (token[-1:].isalpha() and token[0] not in "@#" and "/" not in token)


def _capitals(batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    """Which tokens start with a capital, and which come straight after a word or a comma, with no cause for one."""
    inside = np.roll(batch.where(_continues), 1)
    inside[firsts(batch.lengths)[batch.lengths > 0]] = False
    return batch.where(lambda token: token[:1].isupper()), inside


def guessed_names(batch: Batch, wordy: np.ndarray, varieties: Sequence[Variety]) -> tuple[np.ndarray, np.ndarray]:
    """The tokens that the text itself shows to be names, and those that may be. ``wordy`` marks its vocabulary's words.

    A word must have a capital inside a sentence that is not all in capitals, and seldom go without one. It must
    also be frequent abroad, or else be rare and capitalised twice or in text that is careful with capitals. In
    German a rare word with a capital is just a noun. Every part of a compound must pass.
    """
    titled = [len(token) > 2 and token[0].isupper() and token[1].islower() for token in batch.vocabulary]
    titled_word = wordy & np.array(titled, dtype=bool)
    capital, inside = _capitals(batch)
    sentence = batch.sentence
    counted = inside & wordy[batch.codes]
    large, small = (np.bincount(sentence[counted & case], minlength=len(batch.lengths)) for case in (capital, ~capital))
    plain = large <= small + 1
    form, forms = number(list(map(_bare, batch.vocabulary)))
    token_form = form[batch.codes]
    shown = np.bincount(token_form[inside & titled_word[batch.codes] & plain[sentence]], minlength=len(forms))
    lower = np.bincount(token_form[~capital], minlength=len(forms))
    candidates = np.flatnonzero((shown > 0) & (shown >= 2 * lower))
    parts = [(at, part) for at in candidates.tolist() for part in re.split("[_-]", forms[at])]
    if not parts:
        return np.zeros(len(batch), dtype=bool), np.zeros(len(batch), dtype=bool)
    owner, words = np.array([at for at, _ in parts]), [part for _, part in parts]
    looks = _Looks.of(words, varieties)
    languages = {variety.language for variety in varieties}
    if "deu" in languages:
        sure = maybe = looks.travels(2 * _SURE)
    else:
        careful = (shown[lower > shown].sum() <= _CAREFUL * shown.sum()) & (looks.frequency == looks.listed)
        rare = looks.rare(_RARE) & ((shown[owner] > 1) | careful)
        sure, maybe = looks.travels(_SURE) | (rare & looks.rare(_VERY_RARE)), looks.travels(_MAYBE)
        # Where capitals are used with care, they mark names, apart from English "Monday", "Spanish" and the like.
        english = lexicon("eng").frequency(words) if "eng" in languages else np.zeros(len(words))
        compound = np.bincount(owner)[owner] > 1
        maybe = maybe | (careful & (lower[owner] == 0) & ((english < _CAPITALISED) | compound))
        # Transcribers join the words of a name: "New_York".
        joined = np.array(["_" in forms[at] for at in owner.tolist()])
        sure = sure | (maybe & careful & (lower[owner] == 0) & (looks.travels(_LIKELY) | looks.rare(_NOUN) | joined))
        # A user's list lacks many ordinary words, so one use of a word that is spelt like its language settles nothing.
        if (own_list := np.array([variety.long_own_list for variety in varieties])).any():
            spelling = [variety.letters.log_probability(Ngrams(words)) for variety in varieties]
            sure &= (looks.abroad > 0) | (shown[owner] > 1) | joined | ~own_list[np.argmax(spelling, axis=0)]

    def tokens(passing: np.ndarray) -> np.ndarray:
        found = np.zeros(len(forms), dtype=bool)
        found[candidates] = True
        found[owner[~(passing & np.array(list(map(str.isalpha, words))))]] = False
        return (found[form] & wordy)[batch.codes] & capital

    return tokens(sure), tokens(maybe)


class Capitals(NamedTuple):
    """Tokens whose capitals may mark a name.

    Attributes:
        word: Words that have a capital with no cause for one.
        title: Runs of words with capitals, and the short words between them: *Bank of America*.
        famous: Such runs of words that all the world uses: *New York Times*, *Wall Street*.
    """

    word: np.ndarray
    title: np.ndarray
    famous: np.ndarray

    @classmethod
    def of(cls, batch: Batch, eligible: np.ndarray, opens: np.ndarray, varieties: Sequence[Variety]) -> "Capitals":
        """Among the ``eligible`` words of the vocabulary. ``opens`` marks the tokens that begin a sentence.

        A capital shows nothing unless two words of its utterance go without one. At the start of a sentence it counts
        only on a word that looks like a name or, in a run, on *The* or a word that is used worldwide.
        """
        small = np.array([token.islower() for token in batch.vocabulary])
        capital = eligible & ~small & [token != token.lower() for token in batch.vocabulary]
        small_words = np.bincount(batch.sentence[small[batch.codes]], minlength=len(batch.lengths))
        at = np.flatnonzero(capital[batch.codes] & (small_words > 1)[batch.sentence])
        link = small & [len(token) <= _LINK for token in batch.vocabulary]

        def runs(at: np.ndarray) -> np.ndarray:
            first, last, found = at[:-1], at[1:], np.zeros(len(batch), dtype=bool)
            between = last - first - 1
            linked = (between <= 2) & ~opens[first] & link[batch.codes[first + 1]] & link[batch.codes[last - 1]]
            joined = ((between == 0) | linked) & ~opens[last]
            found[spans(first[joined], between[joined] + 2)] = True
            return found

        token, codes = pd.factorize(batch.codes[at])
        written = [batch.vocabulary[code] for code in codes.tolist()]
        words = list(map(_bare, written))
        looks, greeting = _Looks.of(words, varieties), np.isin(words, _GREETINGS)
        namelike = (looks.travels(_LIKELY) & ~greeting) | looks.rare(_RARE)
        worldwide = (looks.abroad >= _FAMOUS * looks.listed) & ~greeting
        titled = np.array([len(word) > 1 and word.istitle() for word in written], dtype=bool)
        famous = worldwide & titled & (looks.abroad > 0)
        begins_title = namelike | worldwide | np.isin(words, ["the"])
        word = np.zeros(len(batch), dtype=bool)
        word[at] = namelike[token] | ~opens[at]
        return cls(word, runs(at[begins_title[token] | ~opens[at]]), runs(at[famous[token]]))


def _parts(names: Sequence[str]) -> list[list[str]]:
    cut = tokenise_all(names)
    parts: list[list[str]] = [[] for _ in names]
    for row, text in zip(cut["row"][cut["kind"] == "untagged"], cut["text"][cut["kind"] == "untagged"], strict=True):
        parts[row].append(text)
    return parts


def listed_names(
    batch: Batch, names: Sequence[str], speakers: Sequence[str], varieties: Sequence[Variety]
) -> np.ndarray:
    """The tokens that are one of the user's ``names``, or part of the name of one of the ``speakers``.

    A name that the user lists in lower case matches in any case. One listed with a capital needs it if it is a
    common word (*Will*), or if it is a word at all (*Rosa*) and the text uses capitals. A speaker may be called
    WAITER or Rose, so a part of their name that does not look like a name counts only where it has a capital
    inside a sentence, or if the text nearly always gives it one. A whole name that is not a common word (*Sol*)
    counts at the start of a sentence too.
    """
    form, forms = number(list(map(_bare, batch.vocabulary)))
    position = {word: at for at, word in enumerate(forms)}
    token_form = form[batch.codes]
    capital, inside = _capitals(batch)
    entries = _parts(names)
    own = {_bare(parts[0]) for parts in entries if len(parts) == 1}
    any_case = {_bare(parts[0]) for parts in entries if len(parts) == 1 and parts[0].islower()}
    speaker_parts = _parts(speakers)
    cast = {_bare(part) for parts in speaker_parts for part in parts if len(part) > 1}
    whole = {_bare(parts[0]) for parts in speaker_parts if len(parts) == 1}
    words = sorted((cast | own) & set(position))
    found = np.zeros(len(batch), dtype=bool)
    if words:
        found_as = _Looks.of(words, varieties)
        frequency, namelike = found_as.frequency, found_as.travels(_LIKELY) | found_as.rare(_NOUN)
        shouted = batch.where(str.isupper)
        telling = capital & inside & ~shouted
        shown, lower = (np.bincount(token_form[which], minlength=len(forms)) for which in (telling, ~capital))
        uses, cased = np.bincount(token_form, minlength=len(forms)), telling.mean() > 0.005
        always, with_capital, titled, where_shown = np.zeros((4, len(forms)), dtype=bool)
        for word, rate, looks, rare in zip(words, frequency, namelike, found_as.rare(_NOUN), strict=True):
            at = position[word]
            plain_noun = cased and rate > _NOUN and lower[at] > uses[at] / 2
            if word in own:
                always[at] = word in any_case or rare or (rate < _COMMON and not cased and lower[at] == uses[at])
            else:
                always[at] = looks and len(word) > 2 and not plain_noun
            titled[at] = word in whole and rate < _COMMON
            with_capital[at] = word in own or shown[at] > 4 * lower[at] or (rate < _COMMON and not lower[at])
            where_shown[at] = word in whole or rate < 10 * _COMMON or shown[at] > lower[at]
        found = always[token_form] | (with_capital[token_form] & capital) | (where_shown[token_form] & telling)
        found |= titled[token_form] & capital & ~shouted

    phrases = defaultdict(set)
    for parts in entries:
        if len(parts) > 1:
            phrases[len(parts)].add(tuple(position.get(_bare(part), -1) for part in parts))
    sentence = batch.sentence
    for size, wanted in phrases.items():
        for at in np.flatnonzero(np.isin(token_form, [phrase[0] for phrase in wanted])).tolist():
            if tuple(token_form[at : at + size].tolist()) in wanted and sentence[at] == sentence[at + size - 1]:
                found[at : at + size] = True
    return found
