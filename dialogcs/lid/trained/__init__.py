"""Taggers that learn from labelled text."""

from dialogcs.lid.trained.settings import MODELS, Settings
from dialogcs.lid.trained.tagger import TrainedTagger
from dialogcs.lid.trained.training import evaluate_own_labels, train_on_transcripts

__all__ = ["MODELS", "Settings", "TrainedTagger", "evaluate_own_labels", "train_on_transcripts"]
