"""What can be aligned: the wording of turns, or a number that each has."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.alignment.baselines import language_class, length_class
from dialogcs.alignment.similarity import Similarity, Wording, closeness
from dialogcs.errors import AnalysisError
from dialogcs.reasons import Reason

AlignmentFeature = str | Callable[[str], float | None]
OF_WORDING = ("words", "bigrams", "syntax")
BUILT_IN = (*OF_WORDING, "length")

# A number whose ranks follow the turns' lengths this closely is itself a measure of length.
_LIKE_LENGTH = 0.9


class Measure(NamedTuple):
    """How to compare two turns.

    Attributes:
        similarity: How alike they are.
        classes: Codes for each turn. A prompt's stand-ins have the same.
        known: Whether each turn can be measured.
        values: For a number, each turn's.
    """

    similarity: Similarity
    classes: tuple[np.ndarray, ...]
    known: np.ndarray
    values: np.ndarray | None = None


def feature_name(feature: AlignmentFeature) -> str:
    return feature if isinstance(feature, str) else getattr(feature, "__name__", "function").strip("<>")


class Measures:
    """The measures of one table of turns, whose words are read only once."""

    def __init__(self, turns: pd.DataFrame) -> None:
        self.turns = turns

    def of(self, feature: AlignmentFeature) -> Measure | Reason:
        """The measure of a feature, as ``measure_alignment`` takes it, or the reason for none."""
        if not (isinstance(feature, str) or callable(feature)):
            raise AnalysisError(
                f"the feature is one of {', '.join(BUILT_IN)}, the name of a column of numbers, or a function of a "
                f"turn's text, not a {type(feature).__name__}."
            )
        known = self._has_tags() if feature == "syntax" else np.ones(len(self.turns), dtype=bool)
        if feature == "syntax" and not (known.any() and self._wording.tag is not None):
            return Reason.NO_POS
        if feature in OF_WORDING:
            classes = language_class(self.turns, by_mixing=True), length_class(self._wording.lengths)
            return Measure(getattr(self._wording, str(feature))(), classes, known)
        return self._of_number(self._numbers(feature))

    def _of_number(self, values: np.ndarray) -> Measure | Reason:
        both = pd.DataFrame({"value": values, "length": self._lengths}).dropna()
        if both["value"].nunique() < 2:
            return Reason.SAME_VALUE if len(both) else Reason.NO_VALUES
        classes = [language_class(self.turns, by_mixing=False), length_class(self._lengths)]
        if abs(both.corr("spearman").iloc[0, 1]) > _LIKE_LENGTH:
            classes.pop()
        return Measure(closeness(values), tuple(classes), np.isfinite(values), values)

    def _has_tags(self) -> np.ndarray:
        """Whether each turn's conversation has parts of speech. A word without one is tagged ``X``."""
        if "pos" not in self.turns:
            return np.zeros(len(self.turns), dtype=bool)
        tagged = [bool(str(tags).strip("X_ ")) for tags in self.turns["pos"].to_numpy(object, na_value="")]
        conversation = pd.factorize(self.turns["conversation"])[0]
        return np.bincount(conversation, tagged)[conversation] > 0

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self._text("spoken"), self.turns.get("pos"))

    @cached_property
    def _lengths(self) -> np.ndarray:
        if "spoken" in self.turns or "text" in self.turns:
            return self._wording.lengths
        return self.turns["words"].to_numpy(float) if "words" in self.turns else np.ones(len(self.turns))

    def _text(self, preferred: str) -> pd.Series:
        for name in (preferred, "text", "spoken"):
            if name in self.turns:
                return self.turns[name].astype(object).where(self.turns[name].notna(), "").astype(str)
        raise AnalysisError("words, bigrams, syntax and a function need a column 'text', as make_turns gives.")

    def _numbers(self, feature: AlignmentFeature) -> np.ndarray:
        if not isinstance(feature, str):
            return _as_numbers(self._text("text").map(feature), "the function must give")
        if feature in self.turns:
            return _as_numbers(self.turns[feature], f"the column {feature!r} must hold")
        if feature == "length":
            return np.log2(np.maximum(self._lengths, 1))
        numeric = ", ".join(map(str, self.turns.select_dtypes("number"))) or "none"
        raise AnalysisError(
            f"the turns have no column {feature!r}. Give one of {', '.join(BUILT_IN)}, or a column of numbers (they "
            f"have {numeric}). dialogcs.mixing.add_mixing adds cmi and other indices."
        )


def _as_numbers(given: pd.Series, rule: str) -> np.ndarray:
    """Floats, even if typed as text. An empty cell is NaN."""
    if given.dtype.kind not in "biuf":
        given = given.astype(object).mask(given.astype(str).str.strip() == "")
    values = pd.to_numeric(given, errors="coerce").to_numpy(float, na_value=np.nan)
    wrong = given.notna().to_numpy() & ~np.isfinite(values)
    if wrong.any():
        raise AnalysisError(f"{rule} a number for each turn, or nothing, not {given[wrong].tolist()[0]!r}.")
    return values
