"""Long sentences cut into overlapping windows, and windows grouped into batches."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.lid.batch import Batch


def firsts(lengths: np.ndarray) -> np.ndarray:
    """Where each run starts, if runs of these lengths lie end to end."""
    return np.cumsum(lengths) - lengths


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """``start, start + 1, ...`` for each start and length, one run after another."""
    return np.arange(lengths.sum()) + np.repeat(starts - firsts(lengths), lengths)


class Windows(NamedTuple):
    """Stretches of tokens, each read as one input. It answers for ``kept`` tokens from ``kept_from`` on."""

    starts: np.ndarray
    lengths: np.ndarray
    kept_from: np.ndarray
    kept: np.ndarray

    def take(self, rows: np.ndarray) -> "Windows":
        """Some of the windows."""
        return Windows(*(column[rows] for column in self))

    def batches(self, tokens: int, rng: np.random.Generator | None = None) -> Iterator["Windows"]:
        """Groups of windows of like length, of about ``tokens`` tokens; with ``rng``, in a random order."""
        noise = 0 if rng is None else rng.uniform(0, 3, len(self.lengths))
        order = np.argsort(self.lengths + noise, kind="stable")
        ends = np.flatnonzero(np.diff(np.cumsum(self.lengths[order]) // tokens)) + 1
        groups = np.split(order, ends) if len(order) else []
        for number in range(len(groups)) if rng is None else rng.permutation(len(groups)):
            yield self.take(groups[number])

    def tokens(self) -> np.ndarray:
        """The tokens of one window after another."""
        return spans(self.starts, self.lengths)

    def cut(self, text: Batch) -> Batch:
        """The text that has these windows for its sentences."""
        codes, used = pd.factorize(text.codes[self.tokens()])
        return Batch([text.vocabulary[code] for code in used.tolist()], codes, self.lengths)

    def padded(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """With a row for each window: its tokens, which places hold one, and which are answered for."""
        places = np.arange(self.lengths.max())
        tokens, real = self.starts[:, None] + places, places < self.lengths[:, None]
        kept = (tokens >= self.kept_from[:, None]) & (tokens < (self.kept_from + self.kept)[:, None])
        return np.where(real, tokens, self.starts[:, None]), real, kept


def windows(lengths: np.ndarray, size: int, margin: int) -> Windows:
    """Cut sequences of these lengths into windows of at most ``size`` tokens.

    Every token is answered for by exactly one window, in which it has ``margin`` tokens on each side, or
    all that its sequence has. A sequence that fits is one window.
    """
    step = np.where(lengths <= size, size, size - 2 * margin)
    counts = np.ceil(lengths / step).astype(int)
    first, length, step = (np.repeat(column, counts) for column in (firsts(lengths), lengths, step))
    begin = spans(np.zeros_like(counts), counts) * step
    end = np.minimum(begin + step, length)
    start, stop = np.maximum(begin - margin, 0), np.minimum(end + margin, length)
    return Windows(first + start, stop - start, first + begin, end - begin)
