"""Tags in Poplack's sense: fillers, interjections and set phrases that stand outside a sentence's grammar."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from corpora_adapters.interface import language_code

LONGEST_TAG = 6

_FILLERS = r"m+h*m+|h+m+|u+[hm]+|uh-?h?uh|huh|a+h+|e+h+m*|o+h+|ä+h+m*|euh|erm|ok|okay|wow|lol|(?:[hj][aei]){2,}h?"
_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=256)
def _pattern(language: str, set_off: bool, own: tuple[str, ...]) -> re.Pattern[str]:
    kinds = ["anywhere", "set_off"] if set_off else ["anywhere"]
    listed = [item for kind in kinds for item in _LISTS.get(language, {}).get(kind, "").split(",")]
    phrase = "|".join([_FILLERS, *(re.escape(plain_spelling(item)) for item in (*listed, *own) if item)])
    return re.compile(rf"(?:{phrase})(?: (?:{phrase}))*")


def plain_spelling(text: str) -> str:
    """The spelling under which words are looked up in lists."""
    text = unicodedata.normalize("NFC", text)
    return " ".join(text.casefold().replace("’", "'").replace("_", " ").replace("\u0307", "").split())


def is_interjection(word: str, language: str) -> bool:
    """Whether a word, in its plain spelling, is a filler, or a tag wherever it stands."""
    return _pattern(language, False, ()).fullmatch(word) is not None


class TagPhrases:
    """The built-in tags, and the user's own for each language, which count wherever they stand."""

    def __init__(self, own: Mapping[str, Iterable[str]] | None = None) -> None:
        self.own = {
            language_code(language): (phrases,) if isinstance(phrases, str) else tuple(phrases)
            for language, phrases in (own or {}).items()
        }

    def match(self, text: str, language: str, set_off: bool) -> bool:
        """Whether ``text`` is nothing but tags. It is ``set_off`` at a sentence's edge or by punctuation."""
        pattern = _pattern(language, set_off, self.own.get(language, ()))
        return pattern.fullmatch(plain_spelling(text)) is not None
