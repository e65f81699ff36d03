"""The linear chain of a conditional random field: marginals by the forward-backward algorithm."""

import numpy as np


def softmax(scores: np.ndarray) -> np.ndarray:
    """Probabilities in proportion to ``exp(scores)`` along the last axis."""
    odds = _odds(scores)
    return odds / (odds @ np.ones((odds.shape[-1], 1), dtype=odds.dtype))


def highest(scores: np.ndarray) -> np.ndarray:
    """The maximum along the last axis, which is kept. On a short axis this is much faster than ``max``."""
    return np.take_along_axis(scores, scores.argmax(axis=-1, keepdims=True), axis=-1)


def _odds(scores: np.ndarray) -> np.ndarray:
    return np.exp(np.maximum(scores - highest(scores), -30))


def marginals(scores: np.ndarray, real: np.ndarray, transitions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each place's probability of each label, and the expected count of each pair of successive labels.

    A path of labels ``y`` has a probability in proportion to
    ``exp(Σ scores[t, y[t]] + Σ transitions[y[t - 1], y[t]])``. ``scores`` is places by sequences by labels,
    and ``real`` says which places of each sequence hold a token; they come first.
    """
    odds, steps = _odds(scores), np.exp(transitions)
    ones = np.ones((len(steps), 1), dtype=steps.dtype)
    forward, backward = odds.copy(), np.ones_like(odds)
    forward[0] /= forward[0] @ ones
    for place in range(1, len(odds)):
        forward[place] *= forward[place - 1] @ steps
        totals = forward[place] @ ones
        forward[place] /= totals
        odds[place] /= totals
    for place in range(len(odds) - 1, 0, -1):
        odds[place] *= backward[place] * real[place, :, None]
        backward[place - 1] = odds[place] @ steps.T + ~real[place, :, None]
    pairs = forward[:-1].reshape(-1, len(steps)).T @ odds[1:].reshape(-1, len(steps))
    return forward * backward, pairs * steps
