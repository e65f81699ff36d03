"""Priming: ``fit_priming`` on a ConvoKit corpus."""

from collections.abc import Collection, Mapping
from dataclasses import KW_ONLY, dataclass

import pandas as pd
from convokit import Corpus

from corpora_adapters.interface import collector_paused, plain
from dialogcs.priming import PrimingResult, fit_priming
from dialogcs.priming.tables import UTTERANCES
from dialogcs.transformers.base import Selector, TableTransformer, annotate_rows
from dialogcs.turns.direction import Who
from dialogcs.turns.words import VOCALISATIONS

__all__ = ["Priming"]


@dataclass(repr=False, eq=False)
class Priming(TableTransformer):
    """Whether a mixed utterance makes the next ones likelier to be mixed.

    It writes, under ``output_field``: on the corpus, the rows of the effects; and on each utterance that has words,
    its row of the priming table.

    Args:
        formula, cognates, responder, prompter, vocalisations, seed: As in ``fit_priming``. The metadata of
            utterances, speakers and conversations are columns of the table.
        tag_field, token_field, tags: Where the tags are, in a corpus that dialogcs did not make or tag.

    Example:
        >>> from dialogcs.simulate import simulate_transcripts
        >>> corpus = simulate_transcripts(conversations=8, turns=100).to_corpus()
        >>> Priming("own_prime + partner_prime").summarize(corpus).index.tolist()
        ['own_prime', 'partner_prime']
    """

    formula: str | None = None
    _: KW_ONLY
    cognates: Collection[str] = ()
    responder: Who = None
    prompter: Who = None
    vocalisations: Collection[str] = VOCALISATIONS
    seed: int = 0
    tag_field: str | None = None
    token_field: str | None = None
    tags: Mapping[str, str] | None = None
    output_field: str = "priming"

    needs_dialogue = True

    def result(self, corpus: Corpus, selector: Selector = None) -> PrimingResult:
        """What ``fit_priming`` gives for the corpus, with its ``.table``."""
        options = {name: getattr(self, name) for name in ("cognates", "responder", "prompter", "vocalisations", "seed")}
        return fit_priming(self._transcripts(corpus, selector), self.formula, **options)

    def summarize(self, corpus: Corpus, selector: Selector = None) -> pd.DataFrame:
        """The odds ratios, indexed by term."""
        return self.result(corpus, selector).effects

    @collector_paused()
    def transform(self, corpus: Corpus, selector: Selector = None) -> Corpus:
        result = self.result(corpus, selector)
        corpus.meta[self.output_field] = plain(result.effects.reset_index())
        figures = [column.name for column in UTTERANCES.columns if column.holds == "figure"]
        annotate_rows(corpus, "utterance", self.output_field, result.table["utterance"], result.table[figures])
        return corpus
