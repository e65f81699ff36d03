"""Results that can be edited without changing what they were made from."""

from dataclasses import replace

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts

__all__ = ["with_own_tokens"]


def with_own_tokens(result: Transcripts, source: Transcripts) -> Transcripts:
    """The ``result``, with a copy of each column of tokens that it may share with its ``source``.

    Call it last, when working arrays have been freed. ``DataFrame.copy`` would copy the new columns too, and then
    all of them again to join them.
    """
    columns = {
        name: column.copy() if name in source.tokens and _may_share(column, source.tokens[name]) else column
        for name, column in result.tokens.items()
    }
    return replace(result, tokens=pd.DataFrame(columns, copy=False))


def _may_share(first: pd.Series, second: pd.Series) -> bool:
    plain = isinstance(first.dtype, np.dtype) and isinstance(second.dtype, np.dtype)
    return not plain or np.may_share_memory(first.to_numpy(), second.to_numpy())
