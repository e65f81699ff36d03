"""Checks that the rows of a user's table really follow each other, since every figure rests on that."""

import warnings

import numpy as np
import pandas as pd

from corpora_adapters.interface import run_starts
from dialogcs.errors import AnalysisError, DialogcsWarning


def removed_before(turns: pd.DataFrame, rows: np.ndarray, conversation: np.ndarray) -> np.ndarray:
    """For each of ``rows``, whether turns are missing between it and the row before it in its ``conversation``.

    The column ``turn_number`` tells, and without it the holes that a filter leaves in the index.

    Raises:
        AnalysisError: If ``turn_number``, or failing that ``start`` or the index, shows that the rows are out of order.
    """
    continues = ~run_starts(conversation)
    if "turn_number" in turns and turns["turn_number"].dtype.kind in "iuf":
        step = np.diff(turns["turn_number"].to_numpy(float, na_value=np.nan)[rows], prepend=0)
        _refuse(continues & (step < 0), turns, rows, "turn_number")
        return continues & (step > 1)
    if "start" in turns and turns["start"].dtype.kind in "iufmM":
        _refuse(_far_from_sorted(turns["start"].iloc[rows], conversation), turns, rows, "start")
    elif turns.index.dtype.kind in "iu" and turns.index.name is None:
        _refuse_if_scrambled(turns, rows, continues)
    return continues & _after_a_hole(turns.index, rows, continues)


def _far_from_sorted(start: pd.Series, conversation: np.ndarray) -> np.ndarray:
    """Overlapping speech puts a turn a place or two from its rank in time. A sort by something else moves most."""
    timed = start.notna().to_numpy()
    by_conversation = start[timed].groupby(conversation[timed])
    moved = (by_conversation.rank(method="first") - 1 - by_conversation.cumcount()).abs().groupby(conversation[timed])
    far = np.zeros(len(start), dtype=bool)
    far[timed] = moved.transform("mean") > np.clip(moved.transform("size") / 10, 0.5, 2)
    return far


def _refuse(disordered: np.ndarray, turns: pd.DataFrame, rows: np.ndarray, column: str) -> None:
    if disordered.any():
        name = turns["conversation"].iloc[rows[disordered.argmax()]]
        raise AnalysisError(
            f"the turns of {str(name)!r} are not in the order of their {column!r}, so the wrong turns would be paired. "
            f"Sort them, with turns.sort_values(['conversation', {column!r}], ignore_index=True), or drop that column "
            "if the order is meant."
        )


def _refuse_if_scrambled(turns: pd.DataFrame, rows: np.ndarray, continues: np.ndarray) -> None:
    """A sort leaves an index that runs backwards. That is fine if it was by a column that counts up, like time."""
    backwards = continues & (np.diff(turns.index.to_numpy(np.int64)[rows], prepend=0) < 0)
    if not backwards.any():
        return
    for _, column in turns.select_dtypes(["number", "datetime", "timedelta"]).items():
        step = np.diff(column.rank(method="dense").to_numpy(float, na_value=np.nan)[rows], prepend=0)[continues]
        if (step >= 0).all() and (step > 0).mean() > 0.5:
            return
    name = turns["conversation"].iloc[rows[backwards.argmax()]]
    raise AnalysisError(
        f"the turns of {str(name)!r} are not in the order of their index, as after a sort, a shuffle or joining "
        "a table to itself. Put them in spoken order; if they are in it, call turns.reset_index(drop=True) first."
    )


def _after_a_hole(index: pd.Index, rows: np.ndarray, continues: np.ndarray) -> np.ndarray:
    """Between two rows' numbers lie only those of other conversations' rows, unless some were filtered out."""
    if index.dtype.kind not in "iu" or index.name is not None or not index.is_unique:
        return np.zeros(len(rows), dtype=bool)
    numbers = index.to_numpy(np.int64)
    if (continues & (np.diff(numbers[rows], prepend=0) < 0)).any():  # Sorted since: the numbers tell nothing.
        return np.zeros(len(rows), dtype=bool)
    missing_below = numbers - np.searchsorted(np.sort(numbers), numbers)
    holes = continues & (np.diff(missing_below[rows], prepend=0) > 0)
    if holes.any():
        warnings.warn(
            f"the index skips rows in {holes.sum():,} place(s), as after a filter, and the turns on the two sides are "
            "not paired. If they do follow each other, call turns.reset_index(drop=True) first.",
            DialogcsWarning,
            stacklevel=6,
        )
    return holes
