"""Alignment: ``measure_alignment`` on a ConvoKit corpus."""

from dataclasses import KW_ONLY, dataclass

from convokit import Corpus

from dialogcs.alignment import AlignmentResult, measure_alignment
from dialogcs.alignment.baselines import BASELINES
from dialogcs.alignment.features import AlignmentFeature
from dialogcs.mixing import MIXING_COVARIATES, add_mixing
from dialogcs.transformers.base import AnalysisTransformer, ReadsTags, Selector, annotate_rows
from dialogcs.turns.direction import Who
from dialogcs.turns.segmentation import make_turns


@dataclass(repr=False, eq=False)
class Alignment(ReadsTags, AnalysisTransformer):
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
    output_field: str = "alignment"

    def result(self, corpus: Corpus, selector: Selector = None) -> AlignmentResult:
        """What ``measure_alignment`` gives for the corpus, with its ``.dynamics`` and ``.table``."""
        transcripts = self.transcripts(corpus, selector)
        turns = make_turns(transcripts)
        if self.feature in MIXING_COVARIATES and self.feature not in turns:
            turns = add_mixing(turns, transcripts)
        described = {"speakers": transcripts.speakers, "conversations": transcripts.conversations}
        return measure_alignment(turns, **described, **self.options())

    def write(self, corpus: Corpus, result: AlignmentResult) -> None:
        super().write(corpus, result)
        field = self.output_field
        table = result.table.assign(lead=result.table["similarity"] - result.table["matched"])
        annotate_rows(corpus, "utterance", field, table["utterance"], table[["similarity", *BASELINES]])
        for kind, key in (("speaker", "responder"), ("conversation", "thread")):
            means = table.groupby(key).agg(
                answers=("similarity", "size"), similarity=("similarity", "mean"), lead=("lead", "mean")
            )
            annotate_rows(corpus, kind, field, means.index, means)
