"""Which of an utterance's words each item of its gloss belongs to."""

import re
from itertools import pairwise

Cell = tuple[int, int, str]
"""The tokens from a first up to a stop, and their gloss. A cell without tokens has a remark, such as ``[laugh]``."""

_UNCLEAR = re.compile("xxx?|yyy|www")
_NO_WORD = re.compile(rf"{_UNCLEAR.pattern}|\W+")


def _starts(words: list[str], gaps: list[str], glosses: int) -> list[int] | None:
    """The tokens at which the glossed units start, by the first way of counting that gives a unit to each gloss."""
    spaced = [at for at, gap in enumerate(gaps) if gap or at == 0]
    lettered = [at for at, word in enumerate(words) if any(map(str.isalnum, word))]
    opening = set(spaced).difference(lettered)
    # Punctuation that opens a word, as ¿ does, stays with it.
    worded = [at - 1 if at - 1 in opening and not gaps[at] else at for at in lettered]
    for starts in (worded, spaced, list(range(len(words)))):
        if len(starts) == glosses:
            return [0, *starts[1:]]
    return None


def interlinear(words: list[str], gaps: list[str], ending: str, gloss: str) -> list[Cell] | None:
    """The cells, which count tokens from the utterance's first; ``None`` unless the gloss matches word for word.

    Equal numbers of words and glosses are not enough, since one missing gloss can hide one too many. So where the
    gloss has ``xxx``, the utterance must have its unclear speech.
    """
    glosses: list[str] = []
    unclear = []
    for item in gloss.split():
        if item in words or not _NO_WORD.fullmatch(item):
            glosses.append(item)
        elif _UNCLEAR.fullmatch(item):
            unclear.append(len(glosses))
    if not glosses:
        return None if words else []
    starts = _starts(words, gaps, len(glosses))
    if starts is None:
        return None
    remarks = [*(gaps[first].strip() for first in starts), ending]
    if not all("[" in remarks[place] for place in unclear):
        return None
    cells = []
    for (first, stop), remark, item in zip(pairwise([*starts, len(words)]), remarks, glosses, strict=False):
        cells += [(first, first, ""), (first, stop, item)] if remark else [(first, stop, item)]
    return cells
