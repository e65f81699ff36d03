"""Which tokens are names. A name is nobody's choice of language.

Capitals alone mislead: German capitalises nouns, and chats capitalise nothing or everything. The word lists tell
more. A name such as *Maria* or *Miami* is about as frequent in unrelated languages as in its own, and an ordinary
word such as *waiter* or *Monday* is not.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from corpora_adapters.tokeniser import tokenise_all
from dialogcs.lid.batch import Batch, number
from dialogcs.lid.lexicon import short_lexicon, supported_languages
from dialogcs.lid.varieties import varieties_of

__all__ = ["guessed_names", "listed_names"]

_WITNESSES = ("tur", "fin", "hun", "ind", "ita")
_TRAVELS = 0.12
_RARE = 2e-6
_COMMON = 2e-4
_POSSESSIVE = re.compile(r"['’]s$")


def _bare(token: str) -> str:
    return _POSSESSIVE.sub("", token.lower()).replace("\n", " ")


def _frequencies(words: Sequence[str], languages: Iterable[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each word's highest frequency in these languages, and whether it looks like a name.

    It does if it is rare, or frequent in unrelated languages too, or known only as a less than common word of a
    romanised language, where most names are words as well.
    """
    known = [language for language in languages if language in supported_languages()] or ["eng"]
    listed, romanised = np.zeros((2, len(words)))
    for variety in (variety for language in known for variety in varieties_of(language)):
        highest = romanised if variety.romanisation else listed
        np.maximum(highest, variety.frequency(variety.lexicon.spell(words)), out=highest)
    witnesses = [short_lexicon(language) for language in _WITNESSES if language not in known][:3]
    abroad = np.median([witness.frequency(words) for witness in witnesses], axis=0) if witnesses else 0
    frequency = np.maximum(listed, romanised)
    return frequency, ((listed < _RARE) | (abroad > _TRAVELS * listed)) & (frequency < _COMMON)


def _capitals(batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    """Which tokens start with a capital, and which come straight after a word or a comma, with no cause for one."""
    facts = [(token[:1].isupper(), token[-1:].isalpha() or token == ",") for token in batch.vocabulary]
    capital, continues = np.array(facts, dtype=bool).reshape(-1, 2).T
    inside = np.roll(continues[batch.codes], 1)
    inside[(np.cumsum(batch.lengths) - batch.lengths)[batch.lengths > 0]] = False
    return capital[batch.codes], inside


def guessed_names(batch: Batch, wordy: np.ndarray, languages: Sequence[str]) -> np.ndarray:
    """The tokens that the text itself shows to be names. ``wordy`` says which of its vocabulary are words.

    A word is one if it looks like a name, has a capital inside a sentence that is otherwise in lower case, and
    seldom goes without it. In German that tells nothing unless the word is known abroad.
    """
    titled = np.array([len(token) > 2 and token[0].isupper() and token[1].islower() for token in batch.vocabulary], dtype=bool)
    if not (titled := titled & wordy).any():
        return np.zeros(len(batch), dtype=bool)
    capital, inside = _capitals(batch)
    sentence = batch.sentence
    telling = inside & wordy[batch.codes]
    plain = np.bincount(sentence, telling & ~capital) >= np.bincount(sentence, telling & capital) - 2
    form, forms = number(list(map(_bare, batch.vocabulary)))
    shown = np.bincount(form[batch.codes[inside & titled[batch.codes] & plain[sentence]]], minlength=len(forms))
    lower = np.bincount(form[batch.codes[~capital]], minlength=len(forms))
    candidates = np.flatnonzero((shown > 0) & (shown >= 2 * lower))
    words = [forms[at] for at in candidates]
    frequency, namelike = _frequencies(words, languages)
    namelike &= np.array([word.replace("_", "").isalpha() for word in words], dtype=bool)
    if "deu" in languages:
        namelike &= (frequency >= _RARE) & (shown[candidates] > 0)
    is_name = np.zeros(len(forms), dtype=bool)
    is_name[candidates[namelike]] = True
    return (is_name[form] & wordy)[batch.codes] & capital


def _parts(names: Sequence[str]) -> list[list[str]]:
    cut = tokenise_all(names)
    parts: list[list[str]] = [[] for _ in names]
    for row, text in zip(cut["row"][cut["kind"] == "untagged"], cut["text"][cut["kind"] == "untagged"], strict=True):
        parts[row].append(text)
    return parts


def listed_names(batch: Batch, names: Sequence[str], speakers: Sequence[str], languages: Sequence[str]) -> np.ndarray:
    """The tokens that are one of the user's ``names``, or part of the name of one of the ``speakers``.

    The user's names match in any letter case, except that a common word (*Will*) needs its capital. A speaker
    may be called WAITER or Rose, so a part of their name that does not look like a name counts only where it
    has a capital inside a sentence, or if it nearly always has.
    """
    form, forms = number(list(map(_bare, batch.vocabulary)))
    position = {word: at for at, word in enumerate(forms)}
    token_form = form[batch.codes]
    capital, inside = _capitals(batch)
    entries = _parts(names)
    own = {_bare(parts[0]): parts[0].islower() for parts in entries if len(parts) == 1}
    cast = {_bare(part) for parts in _parts(speakers) for part in parts if len(part) > 1}
    words = sorted((cast | set(own)) & set(position))
    found = np.zeros(len(batch), dtype=bool)
    if words:
        frequency, namelike = _frequencies(words, languages)
        shouted = np.array([token.isupper() for token in batch.vocabulary], dtype=bool)[batch.codes]
        telling = capital & inside & ~shouted
        shown, lower = (np.bincount(token_form[which], minlength=len(forms)) for which in (telling, ~capital))
        always, with_capital, where_shown = np.zeros((3, len(forms)), dtype=bool)
        for word, rate, looks in zip(words, frequency, namelike, strict=True):
            at = position[word]
            always[at] = (own[word] or rate < _COMMON) if word in own else looks and len(word) > 2
            with_capital[at] = word in own or shown[at] > 4 * lower[at]
            where_shown[at] = rate < 10 * _COMMON or shown[at] > lower[at]
        found = always[token_form] | (with_capital[token_form] & capital) | (where_shown[token_form] & telling)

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
