"""The writing system of a word."""

import unicodedata
from functools import cache

# Japanese writes one word in several of these.
_ALIKE = dict.fromkeys(["Cjk", "Hiragana", "Katakana", "Katakana-Hiragana", "Ideographic"], "Han")


@cache
def _script(letter: str) -> str | None:
    name = unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "").partition(" ")[0].title()
    if unicodedata.category(letter)[0] not in "LM" or name in ("Modifier", "Combining", "Variation", ""):
        return None
    return _ALIKE.get(name, name)


def scripts_of(word: str) -> list[str]:
    """The script of each letter of a word."""
    return list(filter(None, map(_script, word)))


def script_of(word: str) -> str:
    """The script in which a word begins, such as ``Latin`` or ``Devanagari``."""
    return "Latin" if word.isascii() else _script(word[0]) or next(iter(scripts_of(word)), "Latin")
