"""Capitals that only open a sentence.

In CHAT a capital marks a name. A model trained there would take the first word of every typed sentence for one.
"""

from dataclasses import replace

import numpy as np

from dialogcs.lid.batch import Batch, number
from dialogcs.lid.trained.crf.memory import Memory
from dialogcs.lid.trained.spelling import Spellings
from dialogcs.lid.windows import firsts

_USUAL = 0.2
_STOPS = ".!?…"


def _capitalised_openers(text: Batch) -> np.ndarray:
    """The tokens that begin with a capital, and either open a sentence or follow a stop."""
    opens = np.roll(text.where(lambda word: not word.strip(_STOPS)), 1)
    opens[firsts(text.lengths)[text.lengths > 0]] = True
    return np.flatnonzero(opens & text.where(lambda word: word[:1].isupper()))


def opens_with_capitals(text: Batch) -> bool:
    """Whether enough sentences begin with a capital for a model to learn what that is worth."""
    return bool(len(_capitalised_openers(text)) >= _USUAL * np.count_nonzero(text.lengths))


def without_opening_capitals(text: Batch, memory: Memory) -> Batch:
    """The text with opening words in lower case, if the training data had them in no other way."""
    openers = _capitalised_openers(text)
    distinct = np.unique(text.codes[openers])
    found = memory.find(Spellings([text.vocabulary[code] for code in distinct.tolist()]))
    changed = distinct[(found.written == 0) & (found.lower > 0)]
    codes, vocabulary = number([*text.vocabulary, *(text.vocabulary[code].lower() for code in changed.tolist())])
    lowered, tokens = codes[: len(text.vocabulary)].copy(), codes[text.codes]
    lowered[changed] = codes[len(text.vocabulary) :]
    tokens[openers] = lowered[text.codes[openers]]
    return replace(text, vocabulary=vocabulary, codes=tokens)
