"""A ConvoKit corpus in memory, as a document."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from corpora_adapters.bridge.records import Record, Records, to_document
from corpora_adapters.bridge.store import read_fields, read_meta
from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError
from corpora_adapters.options import ReadOptions

if TYPE_CHECKING:
    from convokit import Corpus, Utterance

__all__ = ["IN_MEMORY", "corpus_document", "selected_ids"]

IN_MEMORY = "ConvoKit corpus"


def selected_ids(corpus: "Corpus", selector: "Callable[[Utterance], bool] | None") -> list[str]:
    """The ids of the utterances that ``selector`` accepts; of all, without one."""
    if not hasattr(corpus, "iter_utterances"):
        raise InputError(f"a ConvoKit corpus is needed, not a {type(corpus).__name__}. Transcripts have .to_corpus().")
    return list(corpus.utterances) if selector is None else [one.id for one in corpus.iter_utterances(selector)]


def corpus_document(
    corpus: "Corpus",
    options: ReadOptions,
    selector: "Callable[[Utterance], bool] | None",
    fields: Collection[str] | None,
) -> Document:
    """The selected utterances. The arguments are those of ``Transcripts.from_corpus``."""
    ids = selected_ids(corpus, selector)
    utterances = [
        Record(id, row["conversation_id"], row["speaker_id"], row["text"], row["reply_to"], row["timestamp"], meta)
        for id, row, meta in zip(ids, read_fields(corpus, ids), read_meta(corpus, "utterance", ids), strict=True)
    ]
    speakers, conversations = (
        dict(zip(known, read_meta(corpus, kind, known), strict=True))
        for kind, known in (("speaker", corpus.get_speaker_ids()), ("conversation", corpus.get_conversation_ids()))
    )
    return to_document(Records(utterances, speakers, conversations, corpus.meta.to_dict()), options, IN_MEMORY, fields)
