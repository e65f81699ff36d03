"""How well predicted labels agree with gold ones."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from dialogcs.errors import AnalysisError


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A tagger's scores.

    Attributes:
        scores: ``precision``, ``recall``, ``f1`` and ``support`` (gold tokens), indexed by gold ``label``.
            F1 is ``2·right / (gold + predicted)``. The precision of a label that was never predicted is NaN.
        confusion: Counts, with a row for each gold label and a column for each label, gold or predicted.
        macro_f1: The mean F1 of the gold labels.
        weighted_f1: That mean, weighted by support.
        accuracy: The share of tokens that are right.
    """

    scores: pd.DataFrame
    confusion: pd.DataFrame
    macro_f1: float
    weighted_f1: float
    accuracy: float

    def table(self) -> pd.DataFrame:
        """Everything in one table: the scores, the confusion matrix as columns ``as_LABEL``, and the two means."""
        means = pd.DataFrame({"label": ["macro", "weighted"], "f1": [self.macro_f1, self.weighted_f1]})
        rows = self.scores.join(self.confusion.add_prefix("as_")).convert_dtypes(convert_floating=False)
        return pd.concat([rows.rename_axis("label").reset_index(), means], ignore_index=True)


def _flat(labels: Iterable[Any]) -> tuple[list[str], list[int] | None]:
    items, lengths = list(labels), None
    if items and isinstance(items[0], list | tuple | np.ndarray):
        items, lengths = list(chain.from_iterable(items)), list(map(len, items))
    return ["none" if pd.isna(label) else str(label) for label in items], lengths


def evaluate(gold: Iterable[Any], predicted: Iterable[Any], only: Iterable[str] | None = None) -> Evaluation:
    """Score predicted labels against gold ones.

    Args:
        gold, predicted: Each a flat list of labels, or a list for each sentence. ``None`` is the label ``none``.
        only: Keep the tokens whose gold label is one of these. Any other label predicted for them is an error.

    Returns:
        The scores.

    Example:
        >>> evaluate(["spa", "spa", "eng", "eng"], ["spa", "spa", "eng", "spa"]).accuracy
        0.75
    """
    (truth, lengths), (guess, guessed_lengths) = _flat(gold), _flat(predicted)
    if len(truth) != len(guess) or (lengths and guessed_lengths and lengths != guessed_lengths):
        raise AnalysisError(
            f"the {len(truth):,} gold labels and the {len(guess):,} predicted ones do not line up. "
            "Give one of each for every token."
        )
    counts = Counter(truth)
    labels = sorted(counts if only is None else set(only) & set(counts), key=lambda label: (-counts[label], label))
    if not labels:
        raise AnalysisError(f"there is no token to score. The gold labels are: {', '.join(sorted(counts)) or 'none'}.")
    confusion = pd.crosstab(pd.Series(truth, name="gold"), pd.Series(guess, name="predicted")).loc[labels]
    other_labels = sorted(set(confusion.columns[confusion.any()]) - set(labels))
    confusion = confusion.reindex(columns=labels + other_labels, fill_value=0)
    right, support, given = np.diag(confusion), confusion.sum(axis=1), confusion.sum()[labels]
    f1 = 2 * right / (support + given)
    scores = pd.DataFrame({"precision": right / given, "recall": right / support, "f1": f1, "support": support})
    weighted_f1, accuracy = float(np.average(f1, weights=support)), float(right.sum() / support.sum())
    return Evaluation(scores.rename_axis("label"), confusion, float(f1.mean()), weighted_f1, accuracy)
