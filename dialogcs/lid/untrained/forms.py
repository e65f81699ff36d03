"""Tokens, reduced to the forms that are looked up: in lower case, and with compounds in parts."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from corpora_adapters.interface import is_word
from dialogcs.lid.batch import number
from dialogcs.lid.untrained.scripts import script_of, scripts_of
from dialogcs.lid.windows import firsts

_LONGEST = 60
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LETTER = r"[^\x00-&(-@\[-`{-\xb6‐-—“”…\U0001f000-\U0001ffff]"
_ORDINAL = re.compile(r"\d+(st|nd|rd|th)")
# Apostrophes as the lists have them, and without soft hyphens, joiners or the dot left of a capital İ.
_PLAIN = str.maketrans(dict.fromkeys("’‘ʼ`´", "'") | dict.fromkeys("\xad\u0307\u200c\u200d"))
# Latin letters that look the same slip into Cyrillic words.
_LATIN_AND_CYRILLIC = re.compile(r"[a-zï][а-ї]|[а-ї][a-zï\u0301]")
_CYRILLIC_TWINS = str.maketrans("aceiopxyï", "асеіорхуї", "\u0301")


def folded(word: str) -> str:
    """A word in lower case, and alike however its accents and apostrophes were typed."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFC", word).lower().translate(_PLAIN)


def _form(token: str) -> str:
    form = folded((_HUMP.sub("_", token) if token[0] == "#" else token)[:_LONGEST])
    if form.isascii():
        return form.replace("`", "'")
    if _LATIN_AND_CYRILLIC.search(form):
        twin = form.translate(_CYRILLIC_TWINS)
        return twin if set(scripts_of(twin)) == {"Cyrillic"} else form
    return form


def _parts(form: str, part: re.Pattern[str]) -> list[str]:
    return ["4th"] if _ORDINAL.fullmatch(form) else part.findall(form) or ["?"]


class Forms:
    """The distinct words among some tokens. ``digits`` are those that stand for letters, as in *ta3ban*.

    Attributes:
        of_token: For each token, the position of its form in ``forms``, or -1 if it is not a word.
        parts: The parts of all forms, in order. ``check-karo`` has two, and most forms have one.
        owner: For each part, its form. ``starts`` is each form's first part.
        scripts: The script of each part. ``lengths`` has its number of characters.
    """

    def __init__(self, tokens: Sequence[str], digits: str = "") -> None:
        part = re.compile(rf"[{digits}]?(?:{_LETTER}[{digits}]{{0,2}})+" if digits else f"{_LETTER}+")
        wordy = list(map(is_word, tokens))
        codes, self.forms = number([_form(token) for token, word in zip(tokens, wordy, strict=True) if word])
        self.of_token = np.full(len(tokens), -1, dtype=np.int32)
        self.of_token[np.array(wordy, dtype=bool)] = codes
        split = [[form] if form.isalpha() else _parts(form, part) for form in self.forms]
        sizes = np.array([len(parts) for parts in split], dtype=int)
        self.parts = [part for parts in split for part in parts]
        self.owner = np.repeat(np.arange(len(split)), sizes)
        self.starts = firsts(sizes)
        self.lengths = np.array([len(part) for part in self.parts], dtype=int)
        self.scripts = list(map(script_of, self.parts))

    def __len__(self) -> int:
        return len(self.forms)

    def combine(self, how: np.ufunc, values: np.ndarray) -> np.ndarray:
        """Values for parts (the last axis), as one value for each form."""
        return how.reduceat(values, self.starts, axis=-1)
