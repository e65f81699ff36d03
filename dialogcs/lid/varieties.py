"""How likely each word is in each language, before any context: ``P(word | variety)``.

A variety is a language in one script. Hindi has two: Devanagari, and Latin letters.
"""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from dialogcs.lid.batch import number
from dialogcs.lid.letters import LetterModel, Ngrams
from dialogcs.lid.lexicon import lexicon
from dialogcs.lid.romanisation import romanisation
from dialogcs.lid.scripts import script_of
from dialogcs.lid.tune import P

__all__ = ["Evidence", "Variety", "varieties_of", "weigh"]

_LETTER_MODEL_WORDS = 40_000
_DRAWN_OUT = re.compile(r"(.)\1\1+")


class Variety:
    """A language as its word list spells it or, if ``romanised``, as its romanisation table does."""

    def __init__(self, language: str, romanised: bool) -> None:
        self.language = language
        self.lexicon = lexicon(language)
        self.romanisation = romanisation(language) if romanised else None
        own = {script_of(word) for word in self.lexicon.words[:60] if word.isalpha() and not word.isascii()}
        self.scripts = {"Latin"} if romanised or not own else own | ({"Latin"} if self.lexicon.name == "sh" else set())
        if self.lexicon.name == "sh":
            self.scripts.add("Cyrillic")
        # The share of running text that is not in the list. The longer the list, the less.
        self.unlisted = P["unl_r"] if romanised else P["unl_l"] if self.lexicon.shares[-1] < 1e-7 else P["unl_s"]

    @cached_property
    def letters(self) -> LetterModel:
        if self.romanisation:
            return LetterModel(self.romanisation.sample())
        words = self.lexicon.words[:_LETTER_MODEL_WORDS]
        return LetterModel(words if "Latin" in self.scripts else [word for word in words if not word.isascii()])

    def frequency(self, spellings: Sequence[str]) -> np.ndarray:
        """The listed frequency of each spelling. A drawn-out word (``holaaa``) has some of its short form's."""
        drawn = [at for at, word in enumerate(spellings) if _DRAWN_OUT.search(word)]
        forms = [*spellings, *(_DRAWN_OUT.sub(short, spellings[at]) for short in (r"\1", r"\1\1") for at in drawn)]
        found = (self.romanisation or self.lexicon).frequency(forms)
        found[drawn] += P["drawn"] * found[len(spellings) :].reshape(2, -1).sum(axis=0)
        return found[: len(spellings)]


@cache
def varieties_of(language: str) -> tuple[Variety, ...]:
    """The varieties of a language, built once in a process."""
    native = Variety(language, romanised=False)
    return (native, Variety(language, romanised=True)) if romanisation(language) else (native,)


@cache
def _leak(source: Variety, into: Variety) -> float:
    """How much of one language's text went into another's list: the usual ratio for its commonest words."""
    if source.romanisation:
        words = [word for word in source.romanisation.spoken if len(word) > 3]
        return float(np.quantile(into.lexicon.frequency(words) / source.frequency(words), 0.5))
    words = [word for word in source.lexicon.words[:400] if len(word) > 2 and word.isalpha()]
    return float(np.quantile(into.lexicon.frequency(words) / source.lexicon.frequency(words), P["leakq"]))


class Evidence(NamedTuple):
    """For each variety (row) and word (column): its listed frequency, and whether it is in the right script."""

    varieties: Sequence[Variety]
    listed: np.ndarray
    in_script: np.ndarray
    grams: Ngrams

    def log_probability(self, weights: np.ndarray | None = None) -> np.ndarray:
        """``log(listed + unlisted · P(letters))``. ``weights`` adapt the letter models to these words."""
        rows = []
        for at, variety in enumerate(self.varieties):
            letters = variety.letters.log_probability(self.grams, None if weights is None else weights[at])
            rows.append(letters)
        letters = np.array(rows)
        top = letters.max(axis=0)
        letters = top + P["temper"] * (letters - top) + np.log([[v.unlisted] for v in self.varieties])
        with np.errstate(divide="ignore"):
            both = np.logaddexp(np.log(self.listed), letters)
        return np.where(self.in_script, both, both.min(axis=0) - 30)


def weigh(words: Sequence[str], scripts: Sequence[str], varieties: Sequence[Variety]) -> Evidence:
    """What the lists say of each word."""
    codes, names = number(scripts)
    in_script = np.array([[name in variety.scripts for name in names] for variety in varieties], dtype=bool)[:, codes]
    raw = np.array([variety.frequency(variety.lexicon.spell(words)) for variety in varieties]) * in_script
    listed = raw.copy()
    lengths = np.fromiter(map(len, words), dtype=np.intp, count=len(words))
    for at, variety in enumerate(varieties):
        others = [(row, other) for row, other in zip(raw, varieties, strict=True) if other.language != variety.language]
        if variety.romanisation:
            rival = sum((row for row, other in others), np.zeros(len(words)))
            leaked = rival * np.where(lengths >= P["loanlen"], P["loan"], P["loan_s"])
        else:
            leaked = P["leak"] * sum((_leak(other, variety) * row for row, other in others), np.zeros(len(words)))
        listed[at] *= np.maximum(P["leakmin"], 1 / (1 + (leaked / np.maximum(raw[at], 1e-30)) ** 2))
    return Evidence(varieties, listed, in_script, Ngrams([_DRAWN_OUT.sub(r"\1\1", word.casefold()) for word in words]))
