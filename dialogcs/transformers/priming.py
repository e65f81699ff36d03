"""Priming: ``fit_priming`` on a ConvoKit corpus."""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass

from convokit import Corpus

from dialogcs.priming import PrimingResult, fit_priming
from dialogcs.priming.tables import UTTERANCES
from dialogcs.transformers.base import AnalysisTransformer, ReadsTags, Selector, annotate_rows
from dialogcs.turns.direction import Who
from dialogcs.turns.words import VOCALISATIONS


@dataclass(repr=False, eq=False)
class Priming(ReadsTags, AnalysisTransformer):
    """Whether a mixed utterance makes the next ones likelier to be mixed.

    It writes, under ``output_field``: on the corpus, the rows of the effects; and on each utterance that has words,
    its row of the priming table.

    Args:
        formula, cognates, responder, prompter, within, vocalisations, seed: As in ``fit_priming``. The metadata of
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
    within: Sequence[str] = ()
    vocalisations: Collection[str] = VOCALISATIONS
    seed: int = 0
    output_field: str = "priming"

    def result(self, corpus: Corpus, selector: Selector = None) -> PrimingResult:
        """What ``fit_priming`` gives for the corpus, with its ``.table``."""
        return fit_priming(self.transcripts(corpus, selector), **self.options())

    def write(self, corpus: Corpus, result: PrimingResult) -> None:
        super().write(corpus, result)
        figures = [column.name for column in UTTERANCES.columns if column.holds == "figure"]
        annotate_rows(corpus, "utterance", self.output_field, result.table["utterance"], result.table[figures])
