"""Strangers: whom a speaker is compared with in place of their partner, for convergence, proximity and alignment."""

import numpy as np
import pandas as pd

from dialogcs.stats.comparisons import Comparisons, within_strata

__all__ = ["strangers"]


def strangers(
    person: np.ndarray, thread: np.ndarray, part: np.ndarray, present: pd.DataFrame, most: int, seed: int
) -> Comparisons:
    """For each row about a person and their partner, other rows whose partner can stand in for that one.

    A stranger has the partner's part, in a conversation at which the person was not present. Rows are drawn at random,
    but so that each serves about as often as it is served.

    Args:
        person, thread: For each row, who it is about, and in which conversation.
        part: A code for each row. Only rows with the same code exchange their partners.
        present: Who spoke in which conversation, as the columns ``person`` and ``thread``.
        most: The largest number of strangers for one row.
    """
    order = np.random.default_rng(seed).permutation(len(person))
    drawn = within_strata(part[order], most)
    row, other = order[drawn.row], order[drawn.other]
    threads = np.int64(present["thread"].to_numpy().max(initial=0)) + 1
    was_there = pd.Index(person[row] * threads + thread[other]).isin(present["person"] * threads + present["thread"])
    return Comparisons(row, other, drawn.weight).where(~was_there)
