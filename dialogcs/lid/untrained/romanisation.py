"""How a language with its own script is typed in Latin letters, from a table of rules.

A table is ``romanisations/CODE.toml``, named by the ISO 639-3 code. It has

- ``letters``: a pattern for the words of the language's own script;
- ``rules``: ``[pattern, replacement]`` pairs, applied in order to a text of one word a line. They leave one
  character for each sound. ``{NAME}`` in a pattern stands for an item of ``classes``;
- ``spellings``: for each such character, its Latin spellings with their odds (``-`` is no letter at all);
- ``spoken``: for forms of speech that the rules or a list of written words miss, the Latin spellings by their
  frequency in a million words;
- ``endings``: the suffixes and postpositions that people join to a foreign word with a hyphen.

It may also have

- ``based_on``: the table from which it takes whatever it leaves out, and the spellings that it does not change;
- ``block``: the start of an Indian script in Unicode. Its letters are then written in the table as Devanagari's;
- ``digits``: the digits that stand for letters;
- ``most_words``: how many of the list's words to spell out.

The frequency of a Latin spelling is the sum, over the listed words, of the word's frequency times the product of
the probabilities of its sounds' spellings.
"""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np
import regex

from corpora_adapters.interface import language_name
from dialogcs.errors import AnalysisError
from dialogcs.lid.untrained.letters import MULTIPLIER, code_points, slots
from dialogcs.lid.untrained.lexicon import lexicon
from dialogcs.lid.windows import firsts, spans

_TABLES = Path(__file__).parent / "romanisations"
_SAME_TABLE = {"arb": "ara"}
_DEVANAGARI = 0x0900
_RAREST = 3e-11
_LONGEST = 30
_SHORTENED = 10_000


def _hash(text: str) -> tuple[int, int]:
    """What appending ``text`` multiplies a hash by, and what it then adds."""
    value = 0
    for letter in text:
        value = (value * int(MULTIPLIER) + ord(letter)) % 2**64
    return pow(int(MULTIPLIER), len(text), 2**64), value


def _prefix_hashes(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The hashes of all beginnings of the words, and of the whole words."""
    lengths = np.array([len(word) for word in words], dtype=int)
    points, starts = code_points("".join(words)), firsts(lengths)
    whole, found = np.zeros(len(words), dtype=np.uint64), [np.zeros(1, dtype=np.uint64)]
    for at in range(lengths.max(initial=0)):
        live = np.flatnonzero(lengths > at)
        whole[live] = whole[live] * MULTIPLIER + points[starts[live] + at]
        found.append(whole[live])
    return np.concatenate(found), whole


def _settings(table: Path) -> dict[str, Any]:
    own = tomllib.loads(table.read_text(encoding="utf-8"))
    if "based_on" not in own:
        return own
    base = _settings(table.with_stem(own["based_on"]))
    return base | own | {"spellings": base["spellings"] | own["spellings"], "spoken": own.get("spoken", {})}


class Romanisation:
    """The Latin spellings of ``words``, which have the frequencies ``shares``, by one table."""

    def __init__(self, table: Path, words: Sequence[str], shares: np.ndarray) -> None:
        settings = _settings(table)
        words = words[: settings.get("most_words")]
        if block := settings.get("block"):
            words = "\n".join(words).translate({block + at: _DEVANAGARI + at for at in range(128)}).split("\n")
        self.digits = settings.get("digits", "")
        self.letters = regex.compile(settings["letters"])
        self.endings = frozenset(settings.get("endings", "").split())
        self.spoken = {
            word: int(rate) / 1e6 for rate, forms in settings.get("spoken", {}).items() for word in forms.split()
        }
        kept = [at for at, word in enumerate(words) if self.letters.fullmatch(word)]
        if not kept:
            raise AnalysisError(f"the word list for {language_name(table.stem)} is not in that language's script.")
        text = "".join([f"{words[at]}\n" for at in kept])
        for pattern, replacement in settings["rules"]:
            for name, members in settings.get("classes", {}).items():
                pattern = pattern.replace(f"{{{name}}}", members)
            text = regex.sub(pattern, replacement, text, flags=regex.MULTILINE)

        spellings = {sound: odds for sounds, odds in settings["spellings"].items() for sound in sounds}
        spellings = {letter: {letter: 1} for letter in ascii_lowercase} | spellings
        options = [{"-": 1}, *spellings.values()]  # Sound 0 is any character that the table does not spell.
        self._texts = np.array([text.strip("-") for odds in options for text in odds], dtype=object)
        self._odds = np.array([value / sum(odds.values()) for odds in options for value in odds.values()])
        self._times, self._plus = np.array(list(map(_hash, self._texts)), dtype=np.uint64).T.copy()
        self._counts = np.array(list(map(len, options)))
        self._firsts = firsts(self._counts)

        points = code_points(text).astype(np.intp)
        numbers = np.zeros(max(points.max(initial=0), *map(ord, spellings)) + 1, dtype=np.intp)
        numbers[list(map(ord, spellings))] = np.arange(1, len(options))
        numbers[ord("\n")] = -1
        self._sounds = numbers[points]
        self._starts = np.flatnonzero(np.roll(self._sounds, 1) < 0)
        self.shares = shares[kept]

    def in_speech(self, spellings: Sequence[str]) -> np.ndarray:
        """The frequency of each spelling among the table's spoken forms."""
        return np.array([self.spoken.get(word, 0.0) for word in spellings])

    def frequency(self, spellings: Sequence[str]) -> np.ndarray:
        """The share of romanised running text of each of these distinct lower-case spellings.

        All listed words are spelt out together, a sound at a time, and a spelling is given up as soon as none
        of those asked for begins that way.
        """
        total = self.in_speech(spellings)
        asked = [at for at, word in enumerate(spellings) if word.isascii() and 0 < len(word) <= _LONGEST]
        if not asked:
            return total
        prefixes, whole = _prefix_hashes([spellings[at] for at in asked])
        bits = min(24, len(prefixes).bit_length() + 6)
        begins = np.zeros(2**bits, dtype=bool)
        begins[slots(prefixes, bits)] = True

        place, share, hashes = self._starts, self.shares, np.zeros(len(self._starts), dtype=np.uint64)
        finished, finished_shares = [], []
        while len(place):
            sound = self._sounds[place]
            ended = sound < 0
            finished.append(hashes[ended])
            finished_shares.append(share[ended])
            counts = np.where(ended, 0, self._counts[sound])
            parent = np.repeat(np.arange(len(place)), counts)
            option = spans(self._firsts[sound], counts)
            hashes = hashes[parent] * self._times[option] + self._plus[option]
            share = share[parent] * self._odds[option]
            live = np.flatnonzero(begins[slots(hashes, bits)] & (share > _RAREST))
            place, share, hashes = place[parent[live]] + 1, share[live], hashes[live]

        distinct, inverse = np.unique(whole, return_inverse=True)
        found, weights = np.concatenate(finished), np.concatenate(finished_shares)
        at = np.searchsorted(distinct, found).clip(max=len(distinct) - 1)
        total[asked] += np.bincount(at, weights * (distinct[at] == found), len(distinct))[inverse]
        return total

    def sample(self) -> list[str]:
        """One spelling of each listed word, drawn by the table's odds with a fixed seed."""
        draws = np.random.default_rng(0).random(len(self._sounds))
        option = np.searchsorted(np.cumsum(self._odds), self._sounds + draws).clip(max=len(self._odds) - 1)
        texts = self._texts[option]
        texts[self._sounds < 0] = "\n"
        return "".join(texts.tolist()).split("\n")[:-1]


@cache
def shorthand(language: str) -> Romanisation | None:
    """The shortened spellings of a language's commoner words, or ``None`` if it has no table of them."""
    table = _TABLES.with_name("shorthand") / f"{language}.toml"
    if not table.is_file():
        return None
    return Romanisation(table, lexicon(language).words[:_SHORTENED], lexicon(language).shares)


def table_for(language: str) -> Path | None:
    """The table by which a language is recognised in Latin letters too, if it has one."""
    table = _TABLES / f"{_SAME_TABLE.get(language, language)}.toml"
    return table if table.is_file() else None
