"""Words that are spelt like a time or an amount: Arabic *3am* in *shu 3am ta3mel*, but not in *at 3am*."""

from collections.abc import Sequence

import numpy as np

from dialogcs.lid.batch import Batch

LIKE_NUMERALS = {"ara": ("3am", "3m")}
_BEFORE_A_NUMERAL = (
    *("at", "by", "till", "until", "from", "to", "since", "before", "after", "around", "about"),
    *("se3a", "sa3a", "sa3ah", "essa3a", "elsa3a"),  # "Hour".
)


def spelt_as(batch: Batch, words: Sequence[str]) -> np.ndarray:
    """Which tokens are one of these words, in any letter case."""
    return batch.where(lambda token: token.lower() in words)


def used_as_words(batch: Batch, language: str, in_language: np.ndarray) -> np.ndarray:
    """Which tokens are such words of the language: those right beside another of its words in Latin letters."""
    host = in_language & batch.where(str.isascii)
    adjoining = batch.sentence[1:] == batch.sentence[:-1]

    def follows(tokens: np.ndarray) -> np.ndarray:
        return np.append(False, tokens[:-1] & adjoining)

    beside = follows(host) | np.append(host[1:] & adjoining, False)
    return spelt_as(batch, LIKE_NUMERALS[language]) & beside & ~follows(spelt_as(batch, _BEFORE_A_NUMERAL))
