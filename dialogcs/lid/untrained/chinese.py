"""Chinese as people write it: in either set of characters, a character to a token, and in Cantonese too."""

import gzip
from collections import Counter
from collections.abc import Sequence
from functools import cache

import msgpack
import numpy as np

from dialogcs.lid.untrained.lexicon import Lexicon, lexicon

# The characters of everyday Cantonese that Mandarin seldom uses, and the frequency that each is given.
_CANTONESE = (
    "係喺嘅咗唔冇佢哋啲嘢咁噉嗰呢嚟咩乜啦喇囖囉喎㗎嘞啫咋吖嘛噃啩嗮晒睇諗講畀俾攞搵揾瞓攰嘥靚啱仲噏掂搞郁嬲餸"
    "咪嗱哩嚿吓噚琴聽尋朝幾點邊樣齊添屋企返飲食"
)
_FIRST_CHARACTER = "\u3400"
_CANTONESE_SHARE = 1e-3
# A word that is not listed has this share of its rarest character's frequency.
_COMPOUND_SHARE = 0.05


@cache
def _simplifications() -> dict[int, str]:
    from wordfreq.util import data_path

    # ``wordfreq.chinese`` has this table too, but cannot be imported without a word segmenter.
    with gzip.open(data_path("_chinese_mapping.msgpack.gz")) as file:
        return msgpack.load(file, strict_map_key=False)


def simplified(words: Sequence[str]) -> list[str]:
    """The words in simplified characters."""
    return [word.translate(_simplifications()) if word >= _FIRST_CHARACTER else word for word in words]


class ChineseLexicon(Lexicon):
    """wordfreq's list of Mandarin words, in which a character also counts for each word that holds it."""

    def __init__(self) -> None:
        words = lexicon("zho", "small")
        super().__init__(words.name, words.words, words.shares)
        characters = Counter(dict.fromkeys(simplified(list(_CANTONESE)), _CANTONESE_SHARE))
        for word, share in zip(self.words, self.shares.tolist(), strict=True):
            if not word.isascii():
                characters.update(dict.fromkeys(word, share))
        self._share.update(characters)

    def spell(self, words: Sequence[str]) -> list[str]:
        return simplified(super().spell(words))

    def frequency(self, spellings: Sequence[str]) -> np.ndarray:
        found = super().frequency(spellings)
        for at in np.flatnonzero(found == 0).tolist():
            if not spellings[at].isascii():
                found[at] = _COMPOUND_SHARE * super().frequency(spellings[at]).min()
        return found
