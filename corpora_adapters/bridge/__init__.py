"""Transcripts to a ConvoKit corpus, and back.

An utterance's metadata holds its words as the list ``tokens``, and each other token column as a list of the
same length: ``token_language``, ``token_kind``, ``token_tag``, ``token_pos`` and so on. ``text_checksum`` shows
whether the text has changed since. The corpus's metadata ``dialogcs`` has the version of this layout and the readers'
notes. All values are plain JSON.
"""

from corpora_adapters.bridge.building import to_corpus, write_tokens
from corpora_adapters.bridge.extracting import IN_MEMORY, corpus_document
from corpora_adapters.bridge.store import plain, read_meta, write_meta

__all__ = ["IN_MEMORY", "corpus_document", "plain", "read_meta", "to_corpus", "write_meta", "write_tokens"]
