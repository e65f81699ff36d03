"""Metadata of many ConvoKit objects at once.

ConvoKit copies each list that is read and checks the type of each value that is written, which takes longer
than any of our measures. For a corpus in memory, these functions go to its dictionaries directly.
"""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from convokit import Corpus


def plain(value: Any) -> Any:
    """A value as plain JSON: a column becomes a list, a table a list of rows, and NaN ``None``."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, pd.DataFrame):
        names, columns = list(map(str, value.columns)), [plain(column) for _, column in value.items()]
        return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
    if isinstance(value, pd.Series | np.ndarray) and value.ndim:
        if value.dtype == float:
            return np.where(np.isfinite(value), value, np.array(None)).tolist()
        items: list[Any] = value.tolist()
        already_plain = set(map(type, items)) <= {str, int, bool, type(None)}
        return items if already_plain else list(map(plain, items))
    if isinstance(value, np.generic | np.ndarray):
        value = value.item()
    if isinstance(value, int | float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [plain(item) for item in (value if isinstance(value, Sequence) else sorted(value, key=str))]
    return None if value is pd.NA or value is pd.NaT else str(value)


def read_meta(corpus: "Corpus", kind: str, ids: Sequence[str]) -> list[dict[str, Any]]:
    """The metadata of each utterance, speaker or conversation (``kind``), uncopied: do not change it."""
    if corpus.backend != "mem":
        return [corpus.get_object(kind, one).meta.to_dict() for one in ids]
    metas = corpus.backend_mapper.get_collection("meta")
    return [metas[f"{kind}_{one}"] for one in ids]


def read_fields(corpus: "Corpus", ids: Sequence[str]) -> list[dict[str, Any]]:
    """Each utterance's ``speaker_id``, ``conversation_id``, ``reply_to``, ``timestamp`` and ``text``."""
    if corpus.backend != "mem":
        return [corpus.backend_mapper.get_data("utterance", one) for one in ids]
    utterances = corpus.backend_mapper.get_collection("utterance")
    return [utterances[one] for one in ids]


def write_meta(corpus: "Corpus", kind: str, ids: Sequence[str], fields: Mapping[str, Sequence[Any]]) -> None:
    """Set metadata fields on the objects with these ids. The values must be plain JSON (see ``plain``)."""
    stores = (
        read_meta(corpus, kind, ids) if corpus.backend == "mem" else [corpus.get_object(kind, one).meta for one in ids]
    )
    for name, values in fields.items():
        for store, value in zip(stores, values, strict=True):
            store[name] = value
        # One value of each type goes the long way, so that ConvoKit's index knows the field.
        types = list(map(type, values))
        for at in map(types.index, dict.fromkeys(types)):
            corpus.get_object(kind, ids[at]).meta[name] = values[at]
