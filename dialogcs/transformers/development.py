"""``measure_development`` on a ConvoKit corpus."""

from dataclasses import dataclass

from convokit import Corpus

from dialogcs.development import DevelopmentResult, measure_development
from dialogcs.transformers.base import AnalysisTransformer, ReadsTags, Selector
from dialogcs.turns.direction import Who


@dataclass(repr=False, eq=False, kw_only=True)
class Development(ReadsTags, AnalysisTransformer):
    """Each speaker's share, mixing, MLU and vocabulary in each recording. It writes the table's rows on the corpus.

    Args:
        responder, leave_untagged: As in ``measure_development``.
        tag_field, token_field, tags: Where the tags are, in a corpus that dialogcs did not make or tag.

    Example:
        >>> from corpora_adapters import read
        >>> len(Development().summarize(read("examples/mia.csv").to_corpus()))
        30
    """

    responder: Who = None
    leave_untagged: bool = False
    output_field: str = "development"

    def result(self, corpus: Corpus, selector: Selector = None) -> DevelopmentResult:
        """What ``measure_development`` gives for the corpus."""
        return measure_development(self.transcripts(corpus, selector), **self.options())
