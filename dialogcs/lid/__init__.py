"""Word-level language identification."""

from typing import TYPE_CHECKING

from corpora_adapters.lazy import lazy_exports
from dialogcs.lid.batch import Batch
from dialogcs.lid.tagger import Prediction, Tagger

if TYPE_CHECKING:
    from dialogcs.lid.evaluation import Evaluation, evaluate
    from dialogcs.lid.lexicon import supported_languages
    from dialogcs.lid.review import read_names, read_overrides, tag_counts, uncertain_words, word_table
    from dialogcs.lid.tagging import evaluate_tagger, tag_transcripts

__all__ = [
    "Batch",
    "Evaluation",
    "Prediction",
    "Tagger",
    "evaluate",
    "evaluate_tagger",
    "read_names",
    "read_overrides",
    "supported_languages",
    "tag_counts",
    "tag_transcripts",
    "uncertain_words",
    "word_table",
]

# Imported on first use, so that tagging lists of words does not wait for pandas.
_EXPORTS = {
    "evaluation": ["Evaluation", "evaluate"],
    "lexicon": ["supported_languages"],
    "review": ["read_names", "read_overrides", "tag_counts", "uncertain_words", "word_table"],
    "tagging": ["evaluate_tagger", "tag_transcripts"],
}
__getattr__ = lazy_exports(__name__, _EXPORTS)
