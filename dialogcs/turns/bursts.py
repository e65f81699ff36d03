"""A chat comes in bursts, each with its own occasion and often its own language. Turns are compared within them."""

import numpy as np
import pandas as pd

from corpora_adapters.interface import run_starts

SILENCE = 600
"""A burst ends in a silence of more seconds than this, and of more than ten times the conversation's median wait."""


def in_seconds(times: pd.Series) -> np.ndarray:
    """Numbers, durations or dates as seconds. Anything else is NaN."""
    if times.dtype.kind in "mM":
        zero = pd.Timedelta(0) if times.dtype.kind == "m" else pd.Timestamp(0, tz=times.dt.tz)
        return (times - zero).dt.total_seconds().to_numpy()
    return pd.to_numeric(times, errors="coerce").to_numpy(float, na_value=np.nan)


def after_silence(rows: pd.DataFrame, conversation: np.ndarray) -> np.ndarray:
    """Which rows begin a new burst, by their ``start`` and ``end``. Each ``conversation``'s rows stand together.

    >>> after_silence(pd.DataFrame({"start": [0, 20, 50, 7200, 7230]}), np.zeros(5)).tolist()
    [False, False, False, True, False]
    """
    if "start" not in rows:
        return np.zeros(len(rows), dtype=bool)
    start = in_seconds(rows["start"])
    end = np.fmax(start, in_seconds(rows["end"])) if "end" in rows else start
    wait = np.where(run_starts(conversation), np.nan, start - np.roll(end, 1))
    silent = wait > SILENCE
    if "after_withheld" in rows:  # Then someone was talking all along.
        silent &= rows["after_withheld"].ne(True).to_numpy(bool, na_value=True)
    if not silent.any():
        return silent
    return silent & (wait > 10 * pd.Series(wait).groupby(conversation).transform("median").to_numpy())
