"""The four tables that every reader gives and every measure starts from."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from corpora_adapters.errors import InputError

if TYPE_CHECKING:
    from convokit import Corpus

__all__ = ["COLUMNS", "Transcripts", "run_starts"]

COLUMNS = {
    "tokens": ["conversation", "utterance", "text", "language", "kind", "tag", "pos"],
    "utterances": ["conversation", "utterance", "speaker", "text", "reply_to", "start", "end"],
    "speakers": ["speaker", "name"],
    "conversations": ["conversation", "source"],
    "notes": ["source", "topic", "message", "line", "times"],
}


def run_starts(*columns: np.ndarray) -> np.ndarray:
    """Which rows differ from the row before them in any of the columns. The first row does."""
    starts = np.zeros(len(columns[0]), dtype=bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


@dataclass(repr=False, eq=False)
class Transcripts:
    """A corpus as DataFrames in spoken order, one conversation after another.

    Ids are strings, unique in the corpus. Every table keeps the source's other columns too.

    Attributes:
        tokens: ``conversation``, ``utterance``, ``text``, ``language`` (ISO 639-3; missing unless exactly
            one), ``kind`` (``word``, ``mixed``, ``ambiguous``, ``name``, ``other`` or ``untagged``), ``tag``
            (as the source has it) and ``pos`` (UD). What is not a word, such as punctuation, is ``other``.
        utterances: ``conversation``, ``utterance``, ``speaker``, ``text``, ``reply_to``, ``start`` and
            ``end`` (seconds). Where known, ``line`` is the place in the source, and ``withheld`` marks speech
            that was left untranscribed.
        speakers: ``speaker``, ``name``, and ``age``, ``sex`` and ``role`` where known.
        conversations: ``conversation`` and ``source``.
        notes: What the readers dropped, repaired or did not understand: ``source``, ``topic``, ``message``,
            ``line`` and ``times``.
    """

    tokens: pd.DataFrame
    utterances: pd.DataFrame
    speakers: pd.DataFrame
    conversations: pd.DataFrame
    notes: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=COLUMNS["notes"]))

    def __repr__(self) -> str:
        return (
            f"<Transcripts: {len(self.conversations):,} conversations, {len(self.speakers):,} speakers, "
            f"{len(self.utterances):,} utterances, {len(self.tokens):,} tokens>"
        )

    def token_rows(self) -> np.ndarray:
        """For each token, the position of its utterance in ``utterances``; -1 if that has been removed."""
        ids = self.tokens["utterance"].to_numpy()
        starts = run_starts(ids)
        known = pd.Index(self.utterances["utterance"])
        if not known.is_unique:
            raise InputError(f"the utterance id {known[known.duplicated()][0]!r} is used twice.")
        return known.get_indexer(ids[starts])[np.cumsum(starts) - 1]

    def select(self, conversations: Iterable[str]) -> "Transcripts":
        """These conversations only, with their speakers."""
        wanted = list(conversations)
        tables = {
            name: table[table["conversation"].isin(wanted)].reset_index(drop=True)
            for name in ("tokens", "utterances", "conversations")
            for table in [getattr(self, name)]
        }
        present = self.speakers["speaker"].isin(tables["utterances"]["speaker"])
        return replace(self, speakers=self.speakers[present].reset_index(drop=True), **tables)

    @staticmethod
    def of(given: "Transcripts | Corpus") -> "Transcripts":
        """Transcripts as they are, or those of a ConvoKit corpus."""
        if isinstance(given, Transcripts):
            return given
        if not hasattr(given, "iter_utterances"):
            raise InputError(f"Transcripts are needed, not a {type(given).__name__}. corpora_adapters.read gives them.")
        return Transcripts.from_corpus(given)

    def to_corpus(self) -> "Corpus":
        """The same content as a ConvoKit corpus."""
        from corpora_adapters.bridge import to_corpus

        return to_corpus(self)

    @staticmethod
    def from_corpus(corpus: "Corpus", **options: Any) -> "Transcripts":
        """The content of a ConvoKit corpus. See ``corpora_adapters.bridge.from_corpus`` for the options."""
        from corpora_adapters.bridge import from_corpus

        return from_corpus(corpus, **options)
