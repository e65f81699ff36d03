"""The words around a switch, with those of other speakers marked."""

from itertools import pairwise

import numpy as np
import pandas as pd

from corpora_adapters.interface import run_starts
from dialogcs.mixing.arrays import joined
from dialogcs.mixing.words import Words

__all__ = ["BREAKS", "quote_context"]

BREAKS = {"repair": "[repair]", "unclear": "[unclear]", "pause": "[pause]"}
"""How each value of the tokens' column ``after`` is shown, before its token."""


def quote_context(words: Words, at: np.ndarray, context: int) -> tuple[np.ndarray, np.ndarray]:
    """Up to ``context`` tokens of its conversation before each of the tokens ``at``, and after it.

    What anyone but that token's speaker says is set in brackets: ``[Teo: does it crush ice]``. Repairs, unclear
    speech and pauses are shown by their ``BREAKS``.
    """
    context = min(context, len(words.text))
    tokens, shown, mark = words.transcripts.tokens, words.text.copy(), np.full(len(words.text), "", dtype=object)
    for what, sign in BREAKS.items() if "after" in tokens else ():
        marked = tokens["after"].isin([what]).to_numpy()
        shown[marked], mark[marked] = f"{sign} " + shown[marked], sign
    conversation = np.append(words.conversation, -1)[words.token_row]
    edges = np.append(np.flatnonzero(run_starts(conversation)), len(conversation))
    next_edge = np.searchsorted(edges, at, side="right")
    codes, names = pd.factorize(words.transcripts.utterances["speaker"].to_numpy(), use_na_sentinel=False)
    speaker = np.append(codes, -1)[words.token_row]
    changes = np.flatnonzero(run_starts(speaker))

    def quoted(start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        texts = joined(shown, start, stop)
        first, last = np.searchsorted(changes, start, side="right"), np.searchsorted(changes, stop)
        others = (start < stop) & ((first < last) | (speaker.take(start, mode="clip") != speaker[at]))
        for one in np.flatnonzero(others).tolist():
            pieces = []
            for begin, end in pairwise([start[one], *changes[first[one] : last[one]], stop[one]]):
                said = " ".join(shown[begin:end])
                pieces.append(said if speaker[begin] == speaker[at[one]] else f"[{names[speaker[begin]]}: {said}]")
            texts[one] = " ".join(pieces)
        return texts

    before = quoted(np.maximum(at - context, edges[next_edge - 1]), at)
    before = np.array([f"{said} {sign}".strip() for said, sign in zip(before, mark[at], strict=True)], dtype=object)
    return before, quoted(at + 1, np.minimum(at + 1 + context, edges[next_edge]))
