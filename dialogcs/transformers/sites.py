"""SwitchSites."""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass

from convokit import Corpus

from dialogcs.sites import SitesResult, measure_sites
from dialogcs.transformers.base import AnalysisTransformer, ReadsTags, Selector
from dialogcs.turns.direction import Who
from dialogcs.turns.words import VOCALISATIONS


@dataclass(repr=False, eq=False)
class SwitchSites(ReadsTags, AnalysisTransformer):
    """The rate of switching at each kind of boundary. It writes those rows on the corpus, under ``output_field``.

    Args:
        by, control, responder, prompter, formula, before, cognates, vocalisations, seed: As in ``measure_sites``.
        tag_field, token_field, tags: Where the tags are, in a corpus that dialogcs did not make or tag.

    Example:
        >>> from corpora_adapters import read
        >>> SwitchSites().summarize(read("examples/kitchen.csv").to_corpus())["direction"].nunique()
        2
    """

    by: str | Sequence[str] = ()
    _: KW_ONLY
    control: str | Sequence[str] = ()
    responder: Who = None
    prompter: Who = None
    formula: str | None = None
    before: str | None = None
    cognates: Collection[str] = ()
    vocalisations: Collection[str] = VOCALISATIONS
    seed: int = 0
    output_field: str = "switch_sites"

    def result(self, corpus: Corpus, selector: Selector = None) -> SitesResult:
        """What ``measure_sites`` gives for the corpus."""
        return measure_sites(self.transcripts(corpus, selector), **self.options())
