"""A network with one hidden layer that corrects a first guess at each token's label, and how it is fitted."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import numpy as np

from corpora_adapters.interface import Progress
from dialogcs.lid.trained.crf.chain import marginals, softmax
from dialogcs.lid.trained.crf.memory import tally
from dialogcs.lid.windows import windows

_STEP = 0.005
_DECAY = 0.02
_HIDDEN_DROPOUT = 0.3
_INPUT_DROPOUT = 0.1
_CHAIN = 32
_MASKS = 2048
_IMPOSSIBLE = -30


class Network(NamedTuple):
    """``scores = guess + x·D + relu(x·H + b)·output + c``, where ``inputs = [H D]`` and ``bias = [b c]``.

    The guess is the first columns of the features, one for each label, and ``x`` is all of them.
    """

    inputs: np.ndarray
    bias: np.ndarray
    output: np.ndarray
    transitions: np.ndarray

    def project(self, features: np.ndarray) -> np.ndarray:
        """The first layer's sums over the leading features, which may be worked out once for each word."""
        sums = features @ self.inputs[: features.shape[1]]
        sums += self.bias
        sums[:, len(self.output) :] += features[:, : len(self.transitions)]
        return sums

    def scores(self, sums: np.ndarray) -> np.ndarray:
        """Each label's score, from the first layer's sums."""
        return np.maximum(sums[:, : len(self.output)], 0) @ self.output + sums[:, len(self.output) :]


def gradients(
    network: Network, x: np.ndarray, gold: np.ndarray, real: np.ndarray | None, keep: tuple[np.ndarray, ...]
) -> Network:
    """The gradient of minus the log-likelihood of ``gold``, in which -1 stands for any label.

    With ``real`` (places by sequences) the rows of ``x`` are the tokens of chains, and else they stand alone.
    ``keep`` are dropout's factors for the inputs and the hidden units.
    """
    width, labels = network.output.shape
    dropped = x * keep[0]
    sums = dropped @ network.inputs + network.bias
    slopes = keep[1] * (sums[:, :width] > 0)
    hidden = sums[:, :width] * slopes
    scores = hidden @ network.output + sums[:, width:] + x[:, :labels]
    allowed = (gold[:, None] == np.arange(labels)) | (gold[:, None] < 0)
    if real is None:
        errors, pairs = (softmax(scores) - allowed) * (gold[:, None] >= 0), np.zeros_like(network.transitions)
    else:
        found, pairs = _expected(scores, real, network.transitions)
        if gold.min() < 0:
            clamped = np.where(allowed, scores * (gold[:, None] < 0), _IMPOSSIBLE)
            wanted, wanted_pairs = _expected(clamped, real, network.transitions)
        else:
            path = np.zeros(real.shape, dtype=np.intp)
            path[real] = gold
            wanted, wanted_pairs = allowed, tally(path[:-1][real[1:]], path[1:][real[1:]], pairs.shape)
        errors, pairs = found - wanted, pairs - wanted_pairs
    back = np.hstack([errors @ network.output.T * slopes, errors])
    return Network(dropped.T @ back, back.sum(axis=0), hidden.T @ errors, pairs)


def _expected(scores: np.ndarray, real: np.ndarray, transitions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    padded = np.zeros((*real.shape, len(transitions)), dtype=scores.dtype)
    padded[real] = scores
    probabilities, pairs = marginals(padded, real, transitions)
    return probabilities[real], pairs


def _steps(
    tokens: int, lengths: np.ndarray | None, size: int, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray | None]]:
    """One pass in a random order: the tokens of each step and, for chains, their places."""
    if lengths is None:
        yield from ((rows, None) for rows in np.array_split(rng.permutation(tokens), ceil(tokens / size)))
        return
    for batch in windows(lengths, _CHAIN, 0).batches(size, rng):
        rows, real, _ = batch.padded()
        yield rows.T[real.T], real.T


def fit_network(
    x: np.ndarray,
    gold: np.ndarray,
    lengths: np.ndarray | None,
    shape: tuple[int, int],
    epochs: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Network:
    """Fit by AdamW with dropout and a step that shrinks to nothing. ``shape`` is hidden units by labels.

    With the sentences' ``lengths`` it is a conditional random field, and else a classifier of single tokens.
    """
    (width, labels), features = shape, x.shape[1]
    sizes = [(features, width + labels), (width + labels,), shape, (labels, labels)]
    network, means, squares = (Network(*(np.zeros(s, dtype=np.float32) for s in sizes)) for _ in range(3))
    network.inputs[:, :width] = rng.normal(0, features**-0.5, (features, width))
    size = int(np.clip(len(x) // 100, 64, 512))
    # Random numbers cost as much as the rest of a step, so each step takes a slice of one draw.
    masks = [
        (rng.random((_MASKS + size + _CHAIN, columns), dtype=np.float32) > share) / np.float32(1 - share)
        for columns, share in ((features, _INPUT_DROPOUT), (width, _HIDDEN_DROPOUT))
    ]
    step = done = 0
    for _ in progress(range(epochs), "Words" if lengths is None else "Context", epochs):
        for rows, real in _steps(len(x), lengths, size, rng):
            at, step = rng.integers(_MASKS), step + 1
            keep = tuple(mask[at : at + len(rows)] for mask in masks)
            slopes = gradients(network, x[rows], gold[rows], real, keep)
            rate = _STEP * (1 - done / (epochs * len(x))) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            done += len(rows)
            for weights, mean, square, slope in zip(network, means, squares, slopes, strict=True):
                slope += 1e-9  # Keeps the running means of unused weights from becoming slow subnormal numbers.
                mean += 0.1 * (slope - mean)
                square += 0.01 * (slope * slope - square)
                weights -= rate * (mean / (np.sqrt(square) + 1e-6 * size) + _DECAY * weights)
    return network
