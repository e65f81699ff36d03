"""What the rest of its sentence says of a word."""

import numpy as np

from dialogcs.lid.trained.crf.chain import softmax
from dialogcs.lid.windows import firsts

REACH = 40
_NEAR = 5


def context_features(guesses: np.ndarray, cues: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """A row for each token, from all tokens' probabilities of each label and cues such as capitals.

    It has the probabilities of the two words on each side, and the cues of one. It has their means over five
    words on each side, and over the sentence up to ``REACH`` words away, where they are also multiplied: a few
    doubtful words that lean the same way settle which of two close languages a sentence is in.
    """
    labels, at = guesses.shape[1], np.arange(len(guesses))
    first = np.repeat(firsts(lengths), lengths)
    end = first + np.repeat(lengths, lengths)
    both = np.hstack([guesses, cues])
    padded = np.vstack([both, np.zeros_like(both[:1])])
    columns = []
    for step in (-2, -1, 1, 2):
        neighbours = padded.take(np.where((at + step >= first) & (at + step < end), at + step, -1), axis=0)
        columns.append(neighbours if abs(step) == 1 else neighbours[:, :labels])

    summed = np.hstack([both, np.log(guesses + 0.02)])
    running = np.zeros((len(at) + 1, summed.shape[1]))
    np.cumsum(summed, axis=0, dtype=float, out=running[1:])

    def total(start: np.ndarray, stop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        start, stop = np.maximum(start, first), np.minimum(stop, end)
        sums = running.take(stop, axis=0) - running.take(start, axis=0)
        return sums.astype(np.float32), (stop - start)[:, None].astype(np.float32)

    for sums, count in (total(at - _NEAR, at), total(at + 1, at + 1 + _NEAR)):
        columns.append(sums[:, :-labels] / (count + 0.5))
    sums, count = total(at - REACH, at + 1 + REACH)
    sums -= summed
    others = np.maximum(sums[:, :-labels], 0)
    return np.hstack([*columns, others / (count - 0.5), np.log1p(others) / 2, softmax(sums[:, -labels:] / 2)])
