"""How common some words are in a language. Readers check their guesses about a text against this."""

import re
from collections.abc import Iterable
from functools import cache
from math import log10
from statistics import fmean

_RARE = 2.0
RUNNING_TEXT = 4.3
"""The commonness from which words pass for speech in a language."""


def words_of(text: str) -> list[str]:
    """The runs of letters in a text, in lower case."""
    return re.findall(r"[^\W\d_]+", text.casefold())


def commonness(words: Iterable[str], language: str) -> float:
    """The words' mean Zipf frequency: 5 or more for running text in the language, under 4 for text in another.

    A word that is not among the language's common ones counts 2. So does every word if wordfreq lacks the language.

    Example:
        >>> commonness(["the", "meeting"], "eng") > 5 > commonness(["voz", "baja"], "eng")
        True
    """
    frequencies = _frequencies(language)
    return fmean([log10(frequencies[word]) + 9 if word in frequencies else _RARE for word in words] or [_RARE])


def translates(above: list[str], below: list[str], language: str) -> bool:
    """Whether the lines are about as long, and the words that are new below are the language's, unlike those gone."""
    new, gone = commonness(set(below) - set(above), language), commonness(set(above) - set(below), language)
    return len(above) <= 2 * len(below) + 1 and len(below) <= 3 * len(above) + 1 and new >= max(RUNNING_TEXT, gone + 1)


@cache
def _frequencies(language: str) -> dict[str, float]:
    import langcodes
    import wordfreq

    code = langcodes.standardize_tag(language, macro=True)
    return wordfreq.get_frequency_dict(code, "small") if code in wordfreq.available_languages("small") else {}
