"""``Transcripts`` written out in forms that ``read`` opens again."""

import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from corpora_adapters.building.edits import CHECKSUM, text_checksums
from corpora_adapters.files.sources import PathLike
from corpora_adapters.files.writing import write_table, write_workbook
from corpora_adapters.tables import COLUMNS
from corpora_adapters.transcripts import Transcripts


def shards(transcripts: Transcripts, utterances: int) -> Iterator[Transcripts]:
    """Whole conversations, about that many utterances at a time. The first shard has the notes."""
    sizes = transcripts.utterances.groupby("conversation", sort=False).size()
    shard = (sizes.cumsum() - sizes) // utterances
    tables = (transcripts.tokens, transcripts.utterances, transcripts.conversations)
    rows = [table.groupby(table["conversation"].map(shard)).indices for table in tables]
    for number in shard.unique():
        tokens, said, conversations = (table.iloc[own.get(number, [])] for table, own in zip(tables, rows, strict=True))
        speakers = transcripts.speakers[transcripts.speakers["speaker"].isin(said["speaker"])]
        notes = transcripts.notes if number == 0 else transcripts.notes[:0]
        yield Transcripts(*(table.reset_index(drop=True) for table in (tokens, said, speakers, conversations, notes)))


def write_tables(transcripts: Transcripts, path: PathLike) -> None:
    """Write the five tables: as the sheets of a workbook if ``path`` ends in .xlsx, or else as CSV in a folder."""
    tables = {name: getattr(transcripts, name) for name in ("utterances", *COLUMNS)}
    tables["utterances"] = tables["utterances"].assign(**{CHECKSUM: text_checksums(transcripts.utterances["text"])})
    # By these numbers, the rows find their places again after a table has been sorted.
    tables["utterances"]["order"] = np.arange(1, len(transcripts.utterances) + 1)
    tables["tokens"] = tables["tokens"].assign(position=tables["tokens"].groupby("utterance", sort=False).cumcount())
    if Path(path).suffix.lower() == ".xlsx":
        write_workbook(tables, path)
    else:
        for name, table in tables.items():
            write_table(table, Path(path, f"{name}.csv"))


def write_convokit(transcripts: Transcripts, folder: PathLike) -> None:
    """Write a corpus that ``convokit.Corpus(folder)`` loads. It holds only JSON."""
    folder = Path(folder).absolute()
    transcripts.to_corpus().dump(folder.name, base_path=str(folder.parent))


def flat_table(transcripts: Transcripts) -> pd.DataFrame:
    """One table with an utterance a row: ``tokens``, ``tags`` and ``pos`` between spaces, and every attribute.

    A tag is the word's language, or else its kind. Attributes are called ``speaker_age``, ``conversation_topic``.
    """
    tokens, table = transcripts.tokens, transcripts.utterances.copy(deep=False)
    offsets = np.searchsorted(transcripts.token_rows(), np.arange(len(table) + 1))
    table["order"] = np.arange(1, len(table) + 1)  # Where speech overlaps, the times alone give another.
    lists = {"tokens": tokens["text"], "tags": tokens["language"].where(tokens["language"].notna(), tokens["kind"])}
    if tokens["pos"].notna().any():
        lists["pos"] = tokens["pos"].where(tokens["pos"].notna(), "_")
    for name, values in lists.items():
        cells = (values.to_numpy()[start:end].tolist() for start, end in pairwise(offsets.tolist()))
        spaced = any(len(value.split()) != 1 for value in values.unique())
        table[name] = [json.dumps(cell, ensure_ascii=False) if spaced else " ".join(cell) for cell in cells]
    for key, described in (("speaker", transcripts.speakers), ("conversation", transcripts.conversations)):
        attributes = described.set_index(key).reindex(table[key]).set_axis(table.index).dropna(axis=1, how="all")
        table = table.assign(**{f"{key}_{name}": column for name, column in attributes.items()})
    return table.assign(**{CHECKSUM: text_checksums(table["text"])})
