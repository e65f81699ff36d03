"""The word lists of the wordfreq package, and words spelt as those lists spell them."""

import gzip
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from itertools import chain, repeat

import langcodes
import msgpack
import numpy as np

from corpora_adapters.interface import language_code, language_name
from dialogcs.errors import AnalysisError
from dialogcs.lid.untrained.scripts import script_of

# Languages that wordfreq files under another code.
_ALIASES = {"hrv": "sh", "srp": "sh", "bos": "sh", "nor": "nb", "tgl": "fil", "cmn": "zh", "yue": "zh"}
_ALIASES |= {"arb": "ar", "pes": "fa", "zsm": "ms"}
_WITNESSES = ("tur", "fin", "hun", "ind", "ita")
_ACCENT = re.compile("[\u0300-\u036f]")
# How often a word is typed without its accents, and how many of a list's words that is worked out for.
_UNACCENTED_SHARE = 0.1
_UNACCENTED_WORDS = 30_000


def _files(size: str) -> dict[str, str]:
    from wordfreq import available_languages  # Its import takes a tenth of a short study that needs no word list.

    return available_languages(size)


@cache
def _lists() -> dict[str, str]:
    return {language_code(name): name for name in sorted(_files("small"))}


def supported_languages() -> list[str]:
    """The ISO 639-3 codes of the languages whose word lists come with dialogcs. Others need a list or a sample.

    Returns:
        The codes, in order.

    Example:
        >>> "hin" in supported_languages()
        True
    """
    return sorted(_lists() | _ALIASES)


def list_name(language: str) -> str:
    """wordfreq's code for an ISO 639-3 code."""
    name = _ALIASES.get(language) or _lists().get(language)
    if name is None:
        raise AnalysisError(
            f"there is no word list for {language_name(language)} ({language}) in wordfreq. "
            f"It has {', '.join(supported_languages())}."
        )
    return name


def without_accents(text: str) -> str:
    """Latin letters as a keyboard without accents has them."""
    return _ACCENT.sub("", unicodedata.normalize("NFD", text)).replace("ı", "i").replace("ł", "l")


class Lexicon:
    """One language's words, the most frequent first, with the share of running text that each makes up.

    Attributes:
        script: The script of most of its common words.
        unlisted: The share of running text that it lacks.
        source: Its file, if it is not wordfreq's.
    """

    def __init__(self, name: str, words: list[str], shares: np.ndarray) -> None:
        self.name, self.words, self.shares = name, words, shares
        self.script = Counter(map(script_of, words[:200])).most_common(1)[0][0]
        self.unlisted = 0.02 if shares[-1] < 1e-7 else 0.08
        self.source: str | None = None
        self._share = dict(zip(self.words, self.shares.tolist(), strict=True))
        common = self.words[:_UNACCENTED_WORDS]
        plain = without_accents("\n".join(common)).split("\n")
        for word, typed, share in zip(common, plain, self.shares.tolist(), strict=False):
            if typed != word and typed.isascii():
                self._share[typed] = max(self._share.get(typed, 0.0), _UNACCENTED_SHARE * share)

    def spell(self, words: Sequence[str]) -> list[str]:
        """The words in the list's own case and Unicode form. They must have no line breaks."""
        from wordfreq.preprocess import preprocess_text

        return preprocess_text("\n".join(words), langcodes.get(self.name)).split("\n") if len(words) else []

    def frequency(self, spellings: Sequence[str]) -> np.ndarray:
        """The share of running text of each word, as ``spell`` gives it; 0 if it is not listed."""
        return np.fromiter(map(self._share.get, spellings, repeat(0.0)), dtype=float)


@cache
def _read(name: str, size: str) -> Lexicon:
    from wordfreq import read_cBpack

    bands = read_cBpack(_files(size)[name])
    shares = np.repeat(10 ** (-np.arange(len(bands)) / 100), list(map(len, bands)))
    return Lexicon(name, list(chain.from_iterable(bands)), shares)


def lexicon(language: str, size: str = "best") -> Lexicon:
    """The list for an ISO 639-3 code, read once in a process. The ``small`` one stops at one word in a million."""
    return _read(list_name(language), size)


def frequency_abroad(words: Sequence[str], languages: Collection[str]) -> np.ndarray:
    """Each word's median frequency in three languages that are unrelated to each other and not in ``languages``.

    It is high for names and for words that the whole world borrows, and near 0 for a language's own words.
    """
    witnesses = sorted(_WITNESSES, key=lambda language: language in languages)[:3]
    return np.median([lexicon(language, "small").frequency(words) for language in witnesses], axis=0)


@cache
def commonest_words() -> dict[str, dict[str, float]]:
    """Each word that some language has once in 10,000 or more, with its frequency in each such language.

    Only the start of each list is read.
    """
    found: dict[str, dict[str, float]] = {}
    for language, name in _lists().items():
        with gzip.open(_files("small")[name]) as file:
            bands = msgpack.Unpacker(file, read_size=2**14)
            bands.read_array_header()
            bands.skip()  # The list's own header.
            for band in range(401):
                for word in bands.unpack():
                    found.setdefault(word, {})[language] = 10 ** (-band / 100)
    return found
