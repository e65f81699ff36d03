"""Alignment: ``measure_alignment`` on a ConvoKit corpus."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass

import pandas as pd
from convokit import Corpus

from corpora_adapters.interface import collector_paused, plain
from dialogcs.alignment import AlignmentResult, measure_alignment
from dialogcs.alignment.baselines import BASELINES
from dialogcs.alignment.features import AlignmentFeature
from dialogcs.mixing import MIXING_COVARIATES, add_mixing
from dialogcs.transformers.base import Selector, TableTransformer, annotate_rows
from dialogcs.turns.direction import Who
from dialogcs.turns.segmentation import make_turns

__all__ = ["Alignment"]


@dataclass(repr=False, eq=False)
class Alignment(TableTransformer):
    """Whether an answer is more like its prompt than like the partner's other turns.

    It writes, under ``output_field``: on the corpus, the rows of the summary; on the first utterance of each answer,
    its ``similarity`` to the prompt, and to the stand-ins of ``matched``, ``local`` and ``surrogate``; and on each
    speaker and conversation, the number of such ``answers``, their mean ``similarity``, and its mean ``lead`` over
    ``matched``.

    Args:
        feature: As in ``measure_alignment``. A column is a field of the utterances' metadata, or an index of mixing
            such as ``"cmi"``.
        responder, prompter, seed: As in ``measure_alignment``.
        tag_field, token_field, tags: Where the tags are, in a corpus that dialogcs did not make or tag.

    Example:
        >>> from corpora_adapters import read
        >>> Alignment("words").summarize(read("examples/kitchen.csv").to_corpus())["baseline"].tolist()
        ['matched', 'local', 'surrogate']
    """

    feature: AlignmentFeature = "words"
    _: KW_ONLY
    responder: Who = None
    prompter: Who = None
    seed: int = 0
    tag_field: str | None = None
    token_field: str | None = None
    tags: Mapping[str, str] | None = None
    output_field: str = "alignment"

    needs_dialogue = True

    def result(self, corpus: Corpus, selector: Selector = None) -> AlignmentResult:
        """What ``measure_alignment`` gives for the corpus, with its ``.dynamics`` and ``.table``."""
        transcripts = self._transcripts(corpus, selector)
        turns = make_turns(transcripts)
        if self.feature in MIXING_COVARIATES and self.feature not in turns:
            turns = add_mixing(turns, transcripts)
        return measure_alignment(
            turns,
            self.feature,
            responder=self.responder,
            prompter=self.prompter,
            speakers=transcripts.speakers,
            conversations=transcripts.conversations,
            seed=self.seed,
        )

    def summarize(self, corpus: Corpus, selector: Selector = None) -> pd.DataFrame:
        """A row for each baseline."""
        return self.result(corpus, selector).summary

    @collector_paused()
    def transform(self, corpus: Corpus, selector: Selector = None) -> Corpus:
        result, field = self.result(corpus, selector), self.output_field
        corpus.meta[field] = plain(result.summary)
        table = result.table.assign(lead=result.table["similarity"] - result.table["matched"])
        annotate_rows(corpus, "utterance", field, table["utterance"], table[["similarity", *BASELINES]])
        for kind, key in (("speaker", "responder"), ("conversation", "thread")):
            means = table.groupby(key).agg(
                answers=("similarity", "size"), similarity=("similarity", "mean"), lead=("lead", "mean")
            )
            annotate_rows(corpus, kind, field, means.index, means)
        return corpus
