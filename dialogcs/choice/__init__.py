"""The language of a whole turn: whether answers follow it, and how it depends on whom one speaks to."""

from dialogcs.choice.labels import LabelResult, compare_labels
from dialogcs.choice.result import ChoiceResult, measure_choice

__all__ = ["ChoiceResult", "LabelResult", "compare_labels", "measure_choice"]
