"""CHAT transcripts, with the language of every word.

A file is one conversation, or one for each ``@New Episode``. Its speakers belong to it alone: ``MAR`` in two
files is two people.
"""

import re
from typing import Any

import numpy as np

from corpora_adapters.building.document import Document
from corpora_adapters.errors import Note
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.chat.glosses import grammar
from corpora_adapters.formats.chat.headers import episode_table, speaker_table
from corpora_adapters.formats.chat.languages import Languages
from corpora_adapters.formats.chat.tiers import Tiers, split_tiers
from corpora_adapters.formats.chat.words import find_words
from corpora_adapters.options import ReadOptions

__all__ = ["chat_tiers_document", "read", "recognises"]

_COLUMN_OF = {"eng": "translation", "aut": "gloss", "gls": "gloss"}


def recognises(source: Source, options: ReadOptions) -> bool:
    head = source.head(options.encoding)
    return bool(re.search(r"^@(Begin\s*$|Participants:|Languages:)", head, re.MULTILINE | re.IGNORECASE))


def read(source: Source, options: ReadOptions) -> Document:
    notes: list[Note] = []
    return chat_tiers_document(split_tiers(source, options.encoding, notes), source, options, notes)


def chat_tiers_document(tiers: Tiers, source: Source, options: ReadOptions, notes: list[Note]) -> Document:
    """Each dependent tier is a column of the utterances, but for ``%mor``, which gives the parts of speech."""
    words = find_words(tiers, source, notes)
    codes, speakers = speaker_table(tiers, source.label, notes)
    tokens = {"row": words.row, "text": words.text, "after": words.after, "retraced": words.retraced}
    tokens |= Languages(tiers.headers, options, source).of(words, tiers.line, notes)
    tokens |= grammar(tiers, words, notes)
    episode, conversations = episode_table(tiers, source.label)
    if not len(codes):
        notes.append(Note("empty file", "it has no utterances."))
    utterances: dict[str, Any] = {
        "conversation": np.array(conversations["conversation"], dtype=object)[episode],
        "speaker": np.array(speakers["speaker"], dtype=object)[codes],
        "text": tiers.text,
        "start": tiers.start,
        "end": tiers.end,
        "line": tiers.line,
        "withheld": words.withheld,
    }
    own = set(utterances) | {"utterance", "reply_to"}
    for name, texts in sorted((tiers.dependent | {"postcode": words.postcodes}).items()):
        if texts and name != "mor":
            column = f"tier_{name}" if name in own else _COLUMN_OF.get(name, name)
            values = utterances.setdefault(column, np.full(len(codes), None))
            values[list(texts)] = [text.strip() or None for text in texts.values()]
    return Document(utterances, tokens, speakers, conversations, notes)
