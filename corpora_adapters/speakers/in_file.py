"""Speakers who are known by a name within one file."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from corpora_adapters.files.sources import Source


def file_speakers(names: Sequence[str] | np.ndarray, source: Source) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The id for each name, and the speakers' table. Among several files, an id is ``LABEL:NAME``."""
    codes, found = pd.factorize(np.array(names, dtype=object))
    ids = found if source.alone else f"{source.label}:" + found
    return ids[codes], {"speaker": ids, "name": found}
