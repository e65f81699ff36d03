"""Finished ``Transcripts``, joined to one another or given more notes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from corpora_adapters.errors import InputError, Note
from corpora_adapters.speakers.names import with_sexes_alike
from corpora_adapters.tables import COLUMNS, note_table
from corpora_adapters.transcripts import Transcripts


def concatenate(parts: Sequence[tuple[str, Transcripts]]) -> Transcripts:
    """The parts, each given with the name of its source, one after another.

    A speaker who is in several has the first value that any gives for each attribute.

    Raises:
        InputError: If a conversation is in two parts.
    """
    if len(parts) == 1:
        return parts[0][1]
    tables = {name: stacked([getattr(part, name) for _, part in parts]) for name in COLUMNS}
    ids = tables["conversations"]["conversation"]
    if not ids.is_unique:
        sources = np.repeat([name for name, _ in parts], [len(part.conversations) for _, part in parts])
        twice = ids[ids.duplicated()].iloc[0]
        first, second, *_ = sources[ids == twice]
        raise InputError(f"the conversation {twice!r} is also in {first}. Give only one of them.", second)
    if not tables["speakers"]["speaker"].is_unique:
        tables["speakers"] = tables["speakers"].groupby("speaker", sort=False, as_index=False, observed=True).first()
    if not tables["utterances"]["utterance"].is_unique:
        for table, name in [("tokens", "utterance"), ("utterances", "utterance"), ("utterances", "reply_to")]:
            tables[table][name] = tables[table]["conversation"] + ":" + tables[table][name]
    return Transcripts(**tables | {"speakers": with_sexes_alike(tables["speakers"])})


def stacked(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """One table under another. Unlike in ``concat``, no column's type depends on which pieces are empty."""
    tables = [table for table in tables if len(table)] or tables[:1]
    columns = {}
    for name in dict.fromkeys(name for table in tables for name in table):
        pieces = [table[name] if name in table else pd.Series([None] * len(table)) for table in tables]
        if all(isinstance(piece.dtype, pd.CategoricalDtype) for piece in pieces):
            columns[name] = pd.api.types.union_categoricals(pieces)
        elif all(piece.dtype == pieces[0].dtype for piece in pieces) or all(p.dtype.kind in "iuf" for p in pieces):
            columns[name] = pd.concat(pieces, ignore_index=True)
        else:
            values = pd.Series(np.concatenate([piece.to_numpy(dtype=object) for piece in pieces]))
            columns[name] = values.convert_dtypes(convert_string=False, convert_floating=False)
    return pd.DataFrame(columns, copy=False)


def with_notes(transcripts: Transcripts, notes: Sequence[tuple[str, Note]]) -> Transcripts:
    """The same tables, with these notes, each given with the name of its source, added."""
    if not notes:
        return transcripts
    return replace(transcripts, notes=stacked([transcripts.notes, note_table(notes)]))
