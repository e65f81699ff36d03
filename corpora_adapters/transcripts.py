"""The four tables that every reader gives and every measure starts from."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from corpora_adapters import bridge
from corpora_adapters.building.tabulation import tabulate
from corpora_adapters.errors import InputError
from corpora_adapters.options import ReadOptions
from corpora_adapters.tables import Tables

if TYPE_CHECKING:
    from convokit import Corpus, Utterance


class Transcripts(Tables):
    """A corpus as DataFrames in spoken order, one conversation after another.

    Ids are strings, unique in the corpus. Every table keeps the source's other columns too.

    Attributes:
        tokens: ``conversation``, ``utterance``, ``text``, ``language`` (ISO 639-3; missing unless exactly
            one), ``kind`` (``word``, ``mixed``, ``ambiguous``, ``name``, ``other`` or ``untagged``), ``tag``
            (as the source has it) and ``pos`` (UD). What is not a word, such as punctuation, is ``other``.
            Where the source shows it, ``after`` says that a word follows a ``repair``, ``unclear`` speech or a
            ``pause`` in its utterance, and ``retraced`` that the speaker took it back or repeated it.
        utterances: ``conversation``, ``utterance``, ``speaker``, ``text``, ``reply_to``, ``start`` and
            ``end`` (seconds). Where known, ``line`` is the place in the source, and ``withheld`` marks speech
            that was left untranscribed.
        speakers: ``speaker``, ``name``, and ``age``, ``sex`` and ``role`` where known. ``read`` adds
            ``person``, which is the same for the speakers of different files who are one person.
        conversations: ``conversation`` and ``source``.
        notes: What the readers dropped, repaired or did not understand: ``source``, ``topic``, ``message``,
            ``line``, ``times``, and the number of ``words`` that are no tokens for that reason.

    Example:
        >>> import pandas as pd
        >>> from corpora_adapters import read
        >>> talk = read(pd.DataFrame({"speaker": ["Ana", "Ben"], "text": ["hola Ben", "hello"]}))
        >>> talk.tokens["text"].tolist()
        ['hola', 'Ben', 'hello']
    """

    def __repr__(self) -> str:
        return (
            f"<Transcripts: {len(self.conversations):,} conversations, {len(self.speakers):,} speakers, "
            f"{len(self.utterances):,} utterances, {len(self.tokens):,} tokens>"
        )

    def select(self, conversations: Iterable[str]) -> "Transcripts":
        """These conversations only, with their speakers.

        Args:
            conversations: Their ids.

        Returns:
            New transcripts, in the same order and with the same notes.

        Example:
            >>> import pandas as pd
            >>> from corpora_adapters import read
            >>> rows = {"conversation": ["a", "b"], "speaker": ["Ana", "Ben"], "text": ["hola", "hello"]}
            >>> read(pd.DataFrame(rows)).select(["b"]).speakers["name"].tolist()
            ['Ben']
        """
        wanted = list(conversations)
        tables = {name: getattr(self, name) for name in ("tokens", "utterances", "conversations")}
        tables = {name: rows[rows["conversation"].isin(wanted)].reset_index(drop=True) for name, rows in tables.items()}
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
        """The same content as a ConvoKit corpus.

        Unless the utterances have timestamps of their own, an utterance's ``timestamp`` is its position, so that
        ConvoKit's chronological order is the spoken order where speech overlaps or is untimed. Its times in
        seconds are ``start`` and ``end`` in its metadata.

        Returns:
            The corpus, in memory, with its speakers, conversations and reply chains.

        Example:
            >>> import pandas as pd
            >>> from corpora_adapters import read
            >>> corpus = read(pd.DataFrame({"speaker": ["Ana"], "text": ["hola Ben"]})).to_corpus()
            >>> corpus.get_utterance("conversation:1").meta["tokens"]
            ['hola', 'Ben']
        """
        return bridge.to_corpus(self)

    @staticmethod
    def from_corpus(
        corpus: "Corpus",
        tag_field: str | None = None,
        token_field: str | None = None,
        tags: Mapping[str, str] | None = None,
        selector: "Callable[[Utterance], bool] | None" = None,
        fields: Collection[str] | None = None,
    ) -> "Transcripts":
        """The content of a ConvoKit corpus.

        Args:
            corpus: The corpus. It is not changed.
            tag_field: The utterance metadata that holds language tags, in a corpus that dialogcs did not make: a
                list of tags, a string of them, a list of (word, tag) pairs, or one tag for the whole utterance.
            token_field: The metadata that holds the words of those tags. By default they are the text's.
            tags: What the tags mean, where that is not plain: ``{"lang1": "eng"}``.
            selector: Which utterances to take.
            fields: The utterance metadata to take, beside the words and their languages. By default, all.

        Returns:
            Its utterances in spoken order, with their words, speakers and conversations.

        Example:
            >>> import pandas as pd
            >>> from corpora_adapters import load_corpus
            >>> corpus = load_corpus(pd.DataFrame({"speaker": ["Ana"], "text": ["hola Ben"], "mine": ["es name"]}))
            >>> Transcripts.from_corpus(corpus, tag_field="mine").tokens["kind"].tolist()
            ['word', 'name']
        """
        options = ReadOptions(tag_field=tag_field, token_field=token_field)
        document = bridge.corpus_document(corpus, options, selector, fields)
        return Transcripts(**vars(tabulate([(bridge.IN_MEMORY, document)], tags)))
