"""``measure_choice`` and ``compare_labels`` on a ConvoKit corpus."""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass

from convokit import Corpus

from dialogcs.choice import ChoiceResult, LabelResult, compare_labels, measure_choice
from dialogcs.transformers.base import AnalysisTransformer, ReadsTags, Selector
from dialogcs.turns.direction import Who
from dialogcs.turns.segmentation import make_turns
from dialogcs.turns.words import VOCALISATIONS


@dataclass(repr=False, eq=False)
class LanguageChoice(ReadsTags, AnalysisTransformer):
    """How often an answer is in its prompt's main language. It writes the table's rows on the corpus.

    Args:
        by, responder, prompter, seed: As in ``measure_choice``. Attributes and labels are metadata.
        vocalisations: Words that count for no language.
        tag_field, token_field, tags: Where the tags are, in a corpus that dialogcs did not make or tag.

    Example:
        >>> from corpora_adapters import read
        >>> LanguageChoice("role").summarize(read("examples/mia.csv").to_corpus())["level"].unique().tolist()
        ['all', 'child', 'father', 'mother']
    """

    by: str | Sequence[str] | None = None
    _: KW_ONLY
    responder: Who = None
    prompter: Who = None
    vocalisations: Collection[str] = VOCALISATIONS
    seed: int = 0
    output_field: str = "choice"

    def result(self, corpus: Corpus, selector: Selector = None) -> ChoiceResult:
        """What ``measure_choice`` gives for the corpus."""
        transcripts = self.transcripts(corpus, selector)
        known = {"speakers": transcripts.speakers, "conversations": transcripts.conversations}
        turns = make_turns(transcripts, vocalisations=self.vocalisations)
        return measure_choice(turns, **known, **self.options(without=["vocalisations"]))


@dataclass(repr=False, eq=False)
class LabelComparison(ReadsTags, AnalysisTransformer):
    """Each speaker against themselves, by a label of their utterances. It writes the table's rows on the corpus.

    Args:
        by, control, responder, prompter, vocalisations, seed: As in ``compare_labels``. Labels are metadata.
        tag_field, token_field, tags: Where the tags are, in a corpus that dialogcs did not make or tag.

    Example:
        >>> from corpora_adapters import read
        >>> len(LabelComparison(responder="role=child").summarize(read("examples/mia.csv").to_corpus()))
        3
    """

    by: str | Sequence[str] = "partner"
    _: KW_ONLY
    control: str | Sequence[str] = ()
    responder: Who = None
    prompter: Who = None
    vocalisations: Collection[str] = VOCALISATIONS
    seed: int = 0
    output_field: str = "labels"

    def result(self, corpus: Corpus, selector: Selector = None) -> LabelResult:
        """What ``compare_labels`` gives for the corpus."""
        return compare_labels(self.transcripts(corpus, selector), **self.options())
