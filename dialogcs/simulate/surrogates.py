"""Real turns with any accommodation taken out, and their speakers' rates and habits left in."""

import numpy as np
import pandas as pd

# These describe a place in the conversation, and stay there when the turns move.
_OF_THE_PLACE = ("turn_number", "start", "end", "after_gap", "after_withheld")


def _participants(turns: pd.DataFrame) -> np.ndarray:
    return turns.groupby(["conversation", "speaker"], sort=False, observed=True).ngroup().to_numpy()


def rotated(turns: pd.DataFrame, *, seed: int = 0) -> pd.DataFrame:
    """Each speaker's turns in each conversation, shifted circularly by a random number of places.

    Args:
        turns: Any turn table.
        seed: For the shifts.

    Returns:
        A table of the same shape, in which the same people speak in the same order.

    Example:
        >>> turns = pd.DataFrame({"conversation": 1, "speaker": list("abab"), "text": ["a1", "b1", "a2", "b2"]})
        >>> rotated(turns, seed=1)["text"].tolist()
        ['a1', 'b2', 'a2', 'b1']
    """
    participant = _participants(turns)
    own, sizes = np.argsort(participant, kind="stable"), np.bincount(participant)
    starts, shifts = np.cumsum(sizes) - sizes, np.random.default_rng(seed).integers(sizes)
    whose, source = participant[own], np.empty_like(own)
    source[own] = own[starts[whose] + (np.arange(len(own)) - starts[whose] + shifts[whose]) % sizes[whose]]
    places = {name: turns[name].to_numpy() for name in _OF_THE_PLACE if name in turns}
    return turns.iloc[source].reset_index(drop=True).assign(**places)


def shuffled(turns: pd.DataFrame, feature: str = "marked", *, seed: int = 0) -> pd.DataFrame:
    """Each speaker's marks in each conversation, dealt anew among their eligible turns.

    Args:
        turns: Any turn table.
        feature: Its column of marks. The words that make a turn marked, in ``tagged``, move with them.
        seed: For the deal.

    Returns:
        The table with the new marks.

    Example:
        >>> turns = pd.DataFrame({"conversation": 1, "speaker": list("abab"), "marked": [True, False, False, False]})
        >>> shuffled(turns)["marked"].tolist()
        [False, False, True, False]
    """
    hand = _participants(turns) * 2 + (turns["eligible"].to_numpy(bool) if "eligible" in turns else 0)
    source = np.empty(len(turns), dtype=int)
    source[np.argsort(hand, kind="stable")] = np.lexsort((np.random.default_rng(seed).random(len(turns)), hand))
    return turns.assign(**{name: turns[name].to_numpy()[source] for name in (feature, "tagged") if name in turns})
