"""The writing system of a word."""

import unicodedata
from functools import cache

__all__ = ["script_of", "scripts_of"]

# Japanese writes one word in several of these.
_ALIKE = {"Cjk": "Han", "Hiragana": "Han", "Katakana": "Han", "Katakana-Hiragana": "Han", "Ideographic": "Han"}


@cache
def _script(letter: str) -> str | None:
    name = unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "").partition(" ")[0].title()
    if unicodedata.category(letter)[0] not in "LM" or name in ("Modifier", "Combining", "Variation", ""):
        return None
    return _ALIKE.get(name, name)


def scripts_of(word: str) -> list[str]:
    """The script of each letter of a word."""
    return [script for script in map(_script, word) if script]


def script_of(word: str) -> str:
    """The script of most of a word's letters, such as ``Latin`` or ``Devanagari``."""
    if word.isascii():
        return "Latin"
    scripts = scripts_of(word)
    return max(dict.fromkeys(scripts), key=scripts.count, default="Latin")
