"""The words around a switch, with those of other speakers marked."""

from itertools import pairwise

import numpy as np
import pandas as pd

from corpora_adapters.interface import run_starts
from dialogcs.mixing.arrays import joined
from dialogcs.mixing.words import Words


def quote_context(words: Words, at: np.ndarray, context: int) -> tuple[np.ndarray, np.ndarray]:
    """Up to ``context`` tokens of its conversation before each of the tokens ``at``, and after it.

    What anyone but that token's speaker says is set in brackets: ``[Teo: does it crush ice]``. So are
    repairs, pauses and unclear speech: ``so we [repair] podemos``.
    """
    context = min(context, len(words.text))
    after = words.transcripts.tokens.reindex(columns=["after"])["after"].astype(object)
    marked, shown, mark = after.notna().to_numpy(), words.text.copy(), np.full(len(after), "", dtype=object)
    mark[marked] = [f"[{what}]" for what in after[marked]]
    shown[marked] = mark[marked] + " " + shown[marked]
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
