"""A ConvoKit corpus in memory, as a document."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from corpora_adapters.bridge.records import Records, to_document
from corpora_adapters.bridge.store import read_fields, read_meta
from corpora_adapters.building.collector import collector_paused
from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError
from corpora_adapters.options import ReadOptions

if TYPE_CHECKING:
    from convokit import Corpus, Utterance


IN_MEMORY = "ConvoKit corpus"
_STORED_AS = {"conversation": "conversation_id", "speaker": "speaker_id"}
_STORED_AS |= {name: name for name in ("text", "reply_to", "timestamp")}


def selected_ids(corpus: "Corpus", selector: "Callable[[Utterance], bool] | None") -> list[str]:
    """The ids of the utterances that ``selector`` accepts; of all, without one."""
    if not hasattr(corpus, "iter_utterances"):
        raise InputError(f"a ConvoKit corpus is needed, not a {type(corpus).__name__}. Transcripts have .to_corpus().")
    return list(corpus.utterances) if selector is None else [one.id for one in corpus.iter_utterances(selector)]


@collector_paused()
def corpus_document(
    corpus: "Corpus",
    options: ReadOptions,
    selector: "Callable[[Utterance], bool] | None",
    fields: Collection[str] | None,
) -> Document:
    """The selected utterances. The arguments are those of ``Transcripts.from_corpus``."""
    ids = selected_ids(corpus, selector)
    rows = read_fields(corpus, ids)
    utterances = {name: [row[stored] for row in rows] for name, stored in _STORED_AS.items()}
    utterances |= {"utterance": ids, "meta": read_meta(corpus, "utterance", ids)}
    speakers, conversations = (
        dict(zip(known, read_meta(corpus, kind, known), strict=True))
        for kind, known in (("speaker", corpus.get_speaker_ids()), ("conversation", corpus.get_conversation_ids()))
    )
    return to_document(Records(utterances, speakers, conversations, corpus.meta.to_dict()), options, IN_MEMORY, fields)
