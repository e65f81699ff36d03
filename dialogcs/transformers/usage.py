"""Usage: ``compare_usage`` on a ConvoKit corpus."""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass

import pandas as pd
from convokit import Corpus

from corpora_adapters.interface import plain
from dialogcs.transformers.base import AnalysisTransformer, ReadsTags, Selector
from dialogcs.turns.direction import Who
from dialogcs.turns.words import VOCALISATIONS
from dialogcs.usage import UsageResult, compare_usage


@dataclass(repr=False, eq=False)
class Usage(ReadsTags, AnalysisTransformer):
    """Who uses and mixes the languages more, and whether partners are alike in that.

    It writes on the corpus, under ``output_field``, the rows of the ``groups`` and of ``proximity``. For each
    speaker's own figures, use ``MixingMetrics``.

    Args:
        by, control, responder, prompter, vocalisations, seed: As in ``compare_usage``. Attributes are metadata.
        tag_field, token_field, tags: Where the tags are, in a corpus that dialogcs did not make or tag.

    Example:
        >>> from dialogcs.simulate import simulate_transcripts
        >>> corpus = simulate_transcripts(conversations=8, turns=40).to_corpus()
        >>> Usage("age").summarize(corpus)["outcome"].tolist()[:3]
        ['share_eng', 'share_spa', 'mixed_share']
    """

    by: str | Sequence[str] = ()
    _: KW_ONLY
    control: str | Sequence[str] = ()
    responder: Who = None
    prompter: Who = None
    vocalisations: Collection[str] = VOCALISATIONS
    seed: int = 0
    output_field: str = "usage"

    def result(self, corpus: Corpus, selector: Selector = None) -> UsageResult:
        """What ``compare_usage`` gives for the corpus."""
        return compare_usage(self.transcripts(corpus, selector), **self.options())

    def summarize(self, corpus: Corpus, selector: Selector = None) -> pd.DataFrame:
        """The groups' differences; or, without ``by``, the partners' proximity."""
        result = self.result(corpus, selector)
        return result.groups if self.by else result.proximity

    def write(self, corpus: Corpus, result: UsageResult) -> None:
        corpus.meta[self.output_field] = {"groups": plain(result.groups), "proximity": plain(result.proximity)}
