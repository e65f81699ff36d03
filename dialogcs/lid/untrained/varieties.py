"""What is known of a language in one script. Hindi has two varieties: Devanagari, and Latin letters."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from dialogcs.lid.untrained.letters import LetterModel
from dialogcs.lid.untrained.lexicon import Lexicon
from dialogcs.lid.untrained.romanisation import Romanisation, table_for

_MODEL_WORDS, _LONG_LIST = 40_000, 5_000
_DRAWN_OUT = re.compile(r"(.)\1\1+")
_DRAWN_OUT_SHARE = 0.02
# These lists have "l'homme" as "l" and "homme". The pair gets this share of the rarer one's frequency.
_ELIDING, _ELIDED_SHARE = ("fr", "it", "ca"), 0.3
_ELISION = re.compile(r"([cdjlmnst]|\w*qu|un|\w*ll|quest)'(.*)")


def shortened(words: Sequence[str], times: int) -> list[str]:
    """The words with each drawn-out letter (``holaaa``) written this many times."""
    return [_DRAWN_OUT.sub(r"\1" * times, word) if _DRAWN_OUT.search(word) else word for word in words]


class Variety:
    """A language as its word list spells it or, if ``romanised``, as its romanisation table does.

    Attributes:
        scripts: The scripts in which it is written.
        unlisted: The share of running text that its list lacks.
        long_own_list: Whether its list is a user's, and long enough to show how its words are spelt.
    """

    def __init__(self, language: str, lexicon: Lexicon, romanised: bool) -> None:
        self.language, self.lexicon = language, lexicon
        table = table_for(language) if romanised else None
        self.romanisation = Romanisation(table, lexicon.words, lexicon.shares) if table else None
        self.scripts = {"Latin" if romanised else lexicon.script}
        if lexicon.name == "sh":  # Its list is in Latin letters, into which ``spell`` puts Cyrillic.
            self.scripts.add("Cyrillic")
        self.unlisted = max(0.1 if romanised else 0, lexicon.unlisted)
        self.long_own_list = lexicon.source is not None and len(lexicon.words) >= _LONG_LIST

    @cached_property
    def common(self) -> tuple[list[str], np.ndarray]:
        """Its commoner words, with their frequencies."""
        if self.romanisation:
            return self.romanisation.sample()[:_MODEL_WORDS], self.romanisation.shares[:_MODEL_WORDS]
        return self.lexicon.words[:_MODEL_WORDS], self.lexicon.shares[:_MODEL_WORDS]

    @cached_property
    def letters(self) -> LetterModel:
        """The model of its spelling, for words that are not listed."""
        return LetterModel(self.common[0])

    def frequency(self, words: Sequence[str]) -> np.ndarray:
        """The listed frequency of each lower-case word. A drawn-out word has a little of its short forms'."""
        spellings = self.lexicon.spell(words)
        drawn = [at for at, word in enumerate(spellings) if _DRAWN_OUT.search(word)]
        short = [word for times in (1, 2) for word in shortened([spellings[at] for at in drawn], times)]
        found = (self.romanisation or self.lexicon).frequency(spellings + short)
        found[drawn] += _DRAWN_OUT_SHARE * found[len(words) :].reshape(2, -1).sum(axis=0)
        if self.lexicon.name in _ELIDING:
            for at, elision in enumerate(map(_ELISION.fullmatch, spellings)):
                if elision and not found[at]:
                    clitic, host = self.lexicon.frequency(elision.groups())
                    found[at] = _ELIDED_SHARE * min(clitic, host) if elision[2] else clitic
        return found[: len(words)]


variety = lru_cache(maxsize=64)(Variety)
