"""Untagged text, cut into tokens."""

from collections.abc import Sequence

import numpy as np
import regex

__all__ = ["tokenise_all"]

_TOKEN = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’-][\p{L}\p{M}]+)*|\d+|\S")


def tokenise_all(texts: Sequence[str]) -> dict[str, np.ndarray]:
    """The token columns ``row`` (which text), ``text`` and ``kind`` (``untagged`` for a word, else ``other``)."""
    found = [_TOKEN.findall(text) for text in texts]
    tokens = [token for tokens in found for token in tokens]
    return {
        "row": np.repeat(np.arange(len(found)), [len(tokens) for tokens in found]),
        "text": np.array(tokens, dtype=object),
        "kind": np.array(["untagged" if token[0].isalpha() else "other" for token in tokens], dtype=object),
    }
