"""The words around a switch, with those of other speakers marked."""

from itertools import groupby

import numpy as np

from corpora_adapters.interface import run_starts
from dialogcs.mixing.arrays import named
from dialogcs.mixing.words import Words


def quote_context(words: Words, at: np.ndarray, context: int) -> tuple[np.ndarray, np.ndarray]:
    """Up to ``context`` tokens of its conversation before each of the tokens ``at``, and after it.

    What anyone but that token's speaker says is set in brackets: ``[Teo: does it crush ice]``. So are
    repairs, pauses and unclear speech: ``so we [repair] podemos``.
    """
    context = min(context, len(words.text))
    breaks = words.transcripts.tokens.reindex(columns=["after"])["after"].reset_index(drop=True).dropna()
    signs = {token: f"[{what}]" for token, what in breaks.items()}
    shown = words.text.tolist()
    for token, sign in signs.items():
        shown[token] = f"{sign} {shown[token]}"
    speaker = named(words.token_row, words.transcripts.utterances["speaker"]).tolist()

    def quoted(start: int, stop: int, own: str) -> str:
        pieces = []
        for who, run in groupby(speaker[start:stop]):
            begin, start = start, start + len(list(run))
            said = " ".join(shown[begin:start])
            pieces.append(said if who == own else f"[{who}: {said}]")
        return " ".join(pieces)

    conversation = np.append(words.conversation, -1)[words.token_row]
    edges = np.append(np.flatnonzero(run_starts(conversation)), len(conversation))
    next_edge = np.searchsorted(edges, at, side="right")
    starts, stops = np.maximum(at - context, edges[next_edge - 1]), np.minimum(at + 1 + context, edges[next_edge])
    before, after = [], []
    for start, token, stop in zip(starts.tolist(), at.tolist(), stops.tolist(), strict=True):
        before.append(f"{quoted(start, token, speaker[token])} {signs.get(token, '')}".strip())
        after.append(quoted(token + 1, stop, speaker[token]))
    return np.array(before, dtype=object), np.array(after, dtype=object)
