"""Circles: sets of speakers who are linked by their conversations, and independent of everyone else."""

import numpy as np

__all__ = ["circles"]


def circles(thread: np.ndarray, *speakers: np.ndarray) -> np.ndarray:
    """For each row, a code from 0 that it shares with all rows that a chain of people and threads leads to."""
    first_person = thread.max(initial=-1) + 1
    one, other = np.tile(thread, len(speakers)), first_person + np.concatenate(speakers)
    root = np.arange(other.max(initial=-1) + 1)
    while (root[one] != root[other]).any():
        np.minimum.at(root, np.maximum(root[one], root[other]), np.minimum(root[one], root[other]))
        while (root != root[root]).any():
            root = root[root]
    return np.unique(root[thread], return_inverse=True)[1]
