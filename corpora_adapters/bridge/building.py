"""A ConvoKit corpus from Transcripts."""

import io
from contextlib import redirect_stdout
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from corpora_adapters.bridge.records import (
    FORMAT,
    SPARE_WORDS_FIELD,
    TOKEN_PREFIX,
    TRANSCRIBED_FIELD,
    checksums,
    rewritten,
)
from corpora_adapters.bridge.store import plain, read_fields, read_meta, write_meta
from corpora_adapters.building.collector import collector_paused
from corpora_adapters.building.edits import CHECKSUM
from corpora_adapters.building.spoken_text import spoken_texts
from corpora_adapters.errors import InputError
from corpora_adapters.tables import Tables

if TYPE_CHECKING:
    from convokit import Corpus


@collector_paused()
def to_corpus(transcripts: Tables) -> "Corpus":
    """The corpus that ``Transcripts.to_corpus`` describes."""
    from convokit import Corpus, Speaker, Utterance

    table = transcripts.utterances
    if table.empty:
        raise InputError("there are no utterances to make a corpus of.")
    own_times = "timestamp" in table and table["timestamp"].notna().all()
    timestamps = plain(table["timestamp"]) if own_times else range(len(table))
    ids = plain(table["utterance"])
    columns = [*(plain(table[name]) for name in ("speaker", "conversation", "reply_to")), spoken_texts(transcripts)]
    speakers = {one: Speaker(id=one) for one in dict.fromkeys(columns[0])}
    utterances = [
        Utterance(id=one, speaker=speakers[who], conversation_id=where, reply_to=reply, timestamp=time, text=text)
        for one, time, who, where, reply, text in zip(ids, timestamps, *columns, strict=True)
    ]
    with redirect_stdout(io.StringIO()):  # ConvoKit prints its configuration on first use.
        corpus = Corpus(utterances=utterances, backend="mem")

    fixed = ["conversation", "utterance", "speaker", "text", "reply_to", *(["timestamp"] if own_times else [])]
    write_meta(corpus, "utterance", ids, _fields(table.drop(columns=fixed)))
    for kind, rows in (("speaker", transcripts.speakers), ("conversation", transcripts.conversations)):
        rows = rows[rows[kind].isin(table[kind])]
        write_meta(corpus, kind, rows[kind].tolist(), _fields(rows.drop(columns=kind)))
    corpus.meta["dialogcs"] = {"format": FORMAT, "notes": plain(transcripts.notes)}
    write_tokens(corpus, transcripts)
    return corpus


def _fields(table: pd.DataFrame) -> dict[str, list[Any]]:
    return {str(name): plain(column) for name, column in table.items()}


@collector_paused()
def write_tokens(corpus: "Corpus", transcripts: Tables) -> None:
    """Write the tokens of ``transcripts`` on the corpus's utterances with the same ids."""
    rows = transcripts.token_rows()
    order = np.argsort(rows, kind="stable")
    spans = list(pairwise(np.searchsorted(rows[order], np.arange(len(transcripts.utterances) + 1)).tolist()))
    fields: dict[str, list[Any]] = {}
    for name, values in _fields(transcripts.tokens.drop(columns=["conversation", "utterance"]).iloc[order]).items():
        if name in ("text", "language", "kind") or values.count(None) < len(values):
            fields[TOKEN_PREFIX + name] = [values[start:stop] for start, stop in spans]
    fields = {_words_field(corpus, list(fields)): fields.pop(SPARE_WORDS_FIELD)} | fields
    ids = transcripts.utterances["utterance"].tolist()
    texts, meta = [row["text"] for row in read_fields(corpus, ids)], read_meta(corpus, "utterance", ids)
    for at in np.flatnonzero(rewritten(texts, meta)):  # What was known of the old words goes with them.
        stale = {name: [None] for name in meta[at] if name.startswith(TOKEN_PREFIX) or name == TRANSCRIBED_FIELD}
        write_meta(corpus, "utterance", [ids[at]], stale)
    transcribed = [
        own if own != text else None for own, text in zip(transcripts.utterances["text"], texts, strict=True)
    ]
    fields |= {TRANSCRIBED_FIELD: transcribed} if any(transcribed) else {}
    write_meta(corpus, "utterance", ids, fields | {CHECKSUM: checksums(texts)})
    corpus.meta["dialogcs"] = (corpus.meta.get("dialogcs") or {"notes": []}) | {"format": FORMAT}


def _words_field(corpus: "Corpus", written: list[str]) -> str:
    """The field for the words: ``tokens``, unless the corpus has its own of that name, as Friends has.

    It is an error if the corpus has its own of any of the other fields that are to be ``written``.
    """
    meta = read_meta(corpus, "utterance", list(corpus.utterances))
    untagged = [one for one in meta if "token_kind" not in one]
    if taken := [name for name in written if any(one.get(name) is not None for one in untagged)]:
        raise InputError(f"the corpus has a field {taken[0]!r} of its own, which would be replaced. Rename it first.")
    own = any(SPARE_WORDS_FIELD in one for one in meta) or any(one.get("tokens") is not None for one in untagged)
    return SPARE_WORDS_FIELD if own else "tokens"
