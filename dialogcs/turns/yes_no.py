"""Columns of yes and no, however they are spelt."""

import numpy as np
import pandas as pd

_SPELLINGS = {"true": True, "yes": True, "y": True, "x": True, "1": True, "1.0": True}
_SPELLINGS |= {"false": False, "no": False, "n": False, "0": False, "0.0": False, "": False}


def as_flags(values: pd.Series) -> np.ndarray | None:
    """The column as booleans, a blank being false; ``None`` if it holds anything but yes and no."""
    if values.dtype == bool:
        return values.to_numpy()
    try:
        codes, found = pd.factorize(values)
    except TypeError:  # Lists and dicts.
        return None
    flags = [_SPELLINGS.get(str(value).strip().lower()) for value in found[: 4 * len(_SPELLINGS)]]
    return None if None in flags or len(flags) < len(found) else np.array([*flags, False])[codes]


def uncoded(values: pd.Series) -> np.ndarray:
    """The blanks of a yes-or-no column. In a column of ticks, which never says no, a blank is the no."""
    if values.dtype == bool:
        return np.zeros(len(values), dtype=bool)
    blank = (values.isna() | values.isin([""])).to_numpy()
    flags = as_flags(values[~blank]) if blank.any() else None
    only_ticks = flags is not None and flags.any() and flags.all()
    return np.zeros_like(blank) if only_ticks else blank
