"""What Reddit leaves of deleted accounts and removed texts."""

from dataclasses import replace

import numpy as np
import pandas as pd

from corpora_adapters.building.document import Document, as_array, rows_of
from corpora_adapters.errors import Note

_ACCOUNT = "[deleted]"
_TEXTS = ("[deleted]", "[removed]")


def without_deleted(document: Document) -> Document:
    """The document with a new, unknown speaker for each post of a deleted account, and removed texts withheld."""
    utterances, tokens, notes = dict(document.utterances), document.tokens, list(document.notes)
    unknown = pd.Index(as_array(utterances["speaker"]), dtype=object).isin([_ACCOUNT])
    removed = pd.Index(as_array(utterances["text"]), dtype=object).isin(_TEXTS)
    if not unknown.any() and not removed.any():
        return document
    if unknown.any():
        speaker = np.array(utterances["speaker"], dtype=object)
        for row in np.flatnonzero(unknown):
            speaker[row] = f"{_ACCOUNT} {utterances['conversation'][row]}:{row + 1}"
        utterances["speaker"] = speaker
        message = "each post of a deleted account has an unknown speaker of its own."
        notes.append(Note("deleted account", message, times=int(unknown.sum())))
    if removed.any():
        utterances["text"] = np.where(removed, "", np.array(utterances["text"], dtype=object))
        utterances["withheld"] = removed | np.array(utterances.get("withheld", False), dtype=bool)
        if tokens is not None:
            tokens = rows_of(tokens, ~removed[np.asarray(tokens["row"], dtype=int)])
        notes.append(Note("removed text", "a removed text has no words.", times=int(removed.sum())))
    return replace(document, utterances=utterances, tokens=tokens, notes=notes)
