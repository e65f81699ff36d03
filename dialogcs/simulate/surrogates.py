"""Real turns with any accommodation taken out, and their speakers' rates and habits left in."""

import numpy as np
import pandas as pd

__all__ = ["rotated", "shuffled"]


def _members(turns: pd.DataFrame) -> np.ndarray:
    return turns.groupby(["conversation", "speaker"], sort=False, observed=True).ngroup().to_numpy()


def rotated(turns: pd.DataFrame, *, seed: int = 0) -> pd.DataFrame:
    """Each speaker's turns in each conversation, shifted circularly by a random number of places."""
    member = _members(turns)
    own, sizes = np.argsort(member, kind="stable"), np.bincount(member)
    starts, shifts = np.cumsum(sizes) - sizes, np.random.default_rng(seed).integers(sizes)
    whose, source = member[own], np.empty_like(own)
    source[own] = own[starts[whose] + (np.arange(len(own)) - starts[whose] + shifts[whose]) % sizes[whose]]
    return turns.iloc[source].reset_index(drop=True)


def shuffled(turns: pd.DataFrame, feature: str = "marked", *, seed: int = 0) -> pd.DataFrame:
    """Each speaker's marks in each conversation, dealt anew among their eligible turns."""
    member = _members(turns) * 2 + (turns["eligible"].to_numpy(bool) if "eligible" in turns else 0)
    marked = turns[feature].to_numpy().copy()
    dealt = np.lexsort((np.random.default_rng(seed).random(len(turns)), member))
    marked[np.argsort(member, kind="stable")] = marked[dealt]
    return turns.assign(**{feature: marked})
