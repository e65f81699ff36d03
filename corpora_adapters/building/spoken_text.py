"""Utterances without the codes that CHAT and SALT put among the words."""

import re

import numpy as np

from corpora_adapters.tables import Tables

_TERMINATOR = re.compile(r"([.?!])\s*(?:\[[^\[\]]*\]\s*)*$")


def spoken_texts(tables: Tables) -> np.ndarray:
    """Each utterance's words and its final ``.``, ``?`` or ``!``. That of another format is its text as it stands."""
    conversations, texts = tables.conversations, tables.utterances["text"].to_numpy(object, copy=True)
    coded = conversations["source"].astype(str).str.lower().str.endswith((".cha", ".cex", ".slt"))
    if "retraced" in tables.tokens:  # Only those formats have this column, whatever their files are called.
        coded |= conversations["conversation"].isin(tables.tokens["conversation"][tables.tokens["retraced"].notna()])
    if not coded.any():
        return texts
    said: list[list[str]] = [[] for _ in range(len(texts) + 1)]  # The last is for tokens without an utterance.
    for row, word in zip(tables.token_rows().tolist(), tables.tokens["text"].tolist(), strict=True):
        said[row].append(word)
    for row in np.flatnonzero(tables.utterances["conversation"].isin(conversations["conversation"][coded])).tolist():
        end = _TERMINATOR.search(texts[row][-200:]) if said[row] else None
        texts[row] = " ".join(said[row]) + (end[1] if end else "")
    return texts
