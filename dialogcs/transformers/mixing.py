"""MixingMetrics and MatrixLanguage: the measures of mixing on a ConvoKit corpus."""

from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass

import pandas as pd
from convokit import Corpus

from corpora_adapters.interface import plain
from dialogcs.mixing import Weights, matrix_agreement, matrix_clauses, matrix_languages, mixing_metrics
from dialogcs.mixing.arrays import key_codes, named
from dialogcs.mixing.counts import count_words
from dialogcs.mixing.features import mixing_by_turn
from dialogcs.mixing.units import turns_of
from dialogcs.mixing.words import Words
from dialogcs.transformers.base import ReadsTags, Selector, TableTransformer, annotate, annotate_rows
from dialogcs.turns.words import VOCALISATIONS

_READ = ("withheld", "token_tag", "token_pos", "token_finite")
_OF_UTTERANCE = ["language_words", "matrix_language", "cmi", "c_u", "switch_points", "delta", "m_index", "i_index"]
_OF_UTTERANCE += ["burstiness", "memory", "language_entropy", "span_entropy"]


@dataclass(repr=False, eq=False)
class MixingMetrics(ReadsTags, TableTransformer):
    """Measure how mixed each utterance, speaker and conversation is, and the corpus.

    Each gets a dictionary of indices under ``output_field``, with ``None`` for what is undefined. For the
    accommodation transformers, an utterance also gets the columns of ``add_mixing`` for its turn, as
    ``mixing_turn_mixed``, ``mixing_turn_has_insertion``, ``mixing_turn_cmi`` and so on.

    Args:
        by: The unit of ``summarize``'s rows: utterance, turn, speaker, dyad, conversation or corpus; or an attribute
            of speakers or conversations.
        w_m, w_p, w_s, ambiguous, vocalisations: As in ``mixing_metrics``.
        tag_field, token_field, tags: Where the tags are, in a corpus that dialogcs did not make or tag.

    Example:
        >>> from corpora_adapters import read
        >>> corpus = MixingMetrics().transform(read("examples/kitchen.csv").to_corpus())
        >>> round(corpus.meta["mixing"]["cmi"])
        22
    """

    by: str = "corpus"
    _: KW_ONLY
    w_m: float | None = None
    w_p: float | None = None
    w_s: float = 5 / 6
    ambiguous: bool = False
    vocalisations: Collection[str] = ()
    output_field: str = "mixing"

    def transform(self, corpus: Corpus, selector: Selector = None) -> Corpus:
        field, weights = self.output_field, Weights.given(self.w_m, self.w_p, self.w_s)
        transcripts = self.transcripts(corpus, selector, _READ)
        words = Words(transcripts, self.ambiguous, self.vocalisations).require_tags()
        # Most utterances have the same indices as many others.
        codes, distinct = key_codes(count_words(words, ["utterance"]).metrics("utterance", weights)[_OF_UTTERANCE])
        rows = plain(distinct)
        fields = {field: [dict(rows[code]) for code in codes.tolist()]}
        turns = turns_of(words)
        measures = mixing_by_turn(Words(transcripts, vocalisations=self.vocalisations or VOCALISATIONS), turns)
        for name, column in measures.drop(columns="eligible").items():
            values = column.to_numpy(dtype=object, na_value=None)
            fields[f"{field}_turn_{name}"] = named(turns.turn, values).tolist()
        annotate(corpus, "utterance", transcripts.utterances["utterance"].tolist(), fields)
        counts = count_words(words, ["speaker"])
        for kind in ("speaker", "conversation"):
            table = counts.metrics(kind, weights)
            annotate_rows(corpus, kind, field, table.pop(kind), table)
        corpus.add_meta(field, plain(counts.metrics("corpus", weights))[0])
        return corpus

    def summarize(self, corpus: Corpus, selector: Selector = None, by: str | None = None) -> pd.DataFrame:
        """The table of ``mixing_metrics``."""
        return mixing_metrics(self.transcripts(corpus, selector, _READ), by or self.by, **self.options(without=["by"]))


@dataclass(repr=False, eq=False)
class MatrixLanguage(ReadsTags, TableTransformer):
    """Find each utterance's matrix language by its words, its verbs and its function words.

    Under ``output_field``, an utterance with a language word gets ``by_words``, ``by_verbs``,
    ``by_function_words``, ``agree`` and ``mixed``. Speakers and conversations with a mixed sentence, and the
    corpus, get their rows of ``matrix_agreement``.

    Args:
        by: The unit of ``summarize``'s rows: speaker, conversation or corpus, or utterance for the mixed
            sentences themselves, or clause for the mixed clauses and their finite verbs.
        vocalisations: Words to treat as belonging to no language.
        tag_field, token_field, tags: Where the tags are, in a corpus that dialogcs did not make or tag.

    Example:
        >>> from corpora_adapters import read
        >>> corpus = MatrixLanguage().transform(read("examples/kitchen.csv").to_corpus())
        >>> corpus.meta["matrix_language"]["sentences"]
        4
    """

    by: str = "corpus"
    _: KW_ONLY
    vocalisations: Collection[str] = ()
    output_field: str = "matrix_language"

    def _sentences(self, corpus: Corpus, selector: Selector, mixed_only: bool) -> pd.DataFrame:
        transcripts = self.transcripts(corpus, selector, _READ)
        return matrix_languages(transcripts, mixed_only=mixed_only, vocalisations=self.vocalisations)

    def transform(self, corpus: Corpus, selector: Selector = None) -> Corpus:
        field, sentences = self.output_field, self._sentences(corpus, selector, False)
        spoken = sentences[sentences["by_words"].notna()]
        verdicts = spoken[["by_words", "by_verbs", "by_function_words", "agree", "mixed"]]
        annotate_rows(corpus, "utterance", field, spoken["utterance"], verdicts)
        for kind in ("speaker", "conversation"):
            table = matrix_agreement(sentences, kind)
            annotate_rows(corpus, kind, field, table.pop(kind), table)
        corpus.add_meta(field, plain(matrix_agreement(sentences))[0])
        return corpus

    def summarize(self, corpus: Corpus, selector: Selector = None, by: str | None = None) -> pd.DataFrame:
        """The table of ``matrix_agreement``, or that of ``matrix_languages`` or ``matrix_clauses``."""
        if (by or self.by) == "clause":
            transcripts = self.transcripts(corpus, selector, _READ)
            return matrix_clauses(transcripts, vocalisations=self.vocalisations)
        sentences, by = self._sentences(corpus, selector, True), by or self.by
        return sentences if by == "utterance" else matrix_agreement(sentences, by)
