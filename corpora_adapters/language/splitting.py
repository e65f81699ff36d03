"""Many texts, split at their spaces all at once, with each distinct word held once."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corpora_adapters.files.parquet import distinct


class SplitTexts(NamedTuple):
    """For each word of some texts, the position of its ``text``, and its own among the distinct ``forms``."""

    text: np.ndarray
    form: np.ndarray
    forms: np.ndarray


def split_texts(texts: list[str] | np.ndarray) -> SplitTexts:
    """Split each text at its spaces. A missing text has no words.

    >>> split_texts(np.array(["la casa", None, " la"]))
    SplitTexts(text=array([0, 0, 2]), form=array([0, 1, 0], dtype=int32), forms=array(['la', 'casa'], dtype=object))
    """
    pieces = pc.utf8_split_whitespace(pa.array(texts, pa.large_string(), from_pandas=True))
    words, text = pc.list_flatten(pieces), pc.list_parent_indices(pieces).to_numpy()
    is_word = pc.not_equal(words, "").to_numpy(zero_copy_only=False)
    form, forms = distinct(words.filter(is_word))
    return SplitTexts(text[is_word], form, forms.to_numpy(zero_copy_only=False))
