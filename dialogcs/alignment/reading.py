"""The table of alignment in sentences, for ``.reading`` and the report."""

from collections.abc import Iterator

import pandas as pd

from dialogcs.alignment.features import OF_WORDING
from dialogcs.stats.multiplicity import holm
from dialogcs.stats.randomisation import ALPHA
from dialogcs.wording import listing, number

__all__ = ["FEATURES", "read_alignment"]

FEATURES = {"bigrams": "pairs of words", "cmi": "CMI"}


def read_alignment(summary: pd.DataFrame) -> Iterator[str]:
    """What the rows of ``matched`` show, once corrected for the number of features."""
    matched = summary[summary["baseline"] == "matched"]
    clear = matched[holm(matched["p"].to_numpy(float)) < ALPHA]
    if clear.empty:
        yield "No alignment is shown." if matched["p"].notna().any() else "These data are too few to test alignment."
    for way, rows in (("more", clear[clear["estimate"] > 0]), ("less", clear[clear["estimate"] < 0])):
        if len(rows):
            features = listing(rows["aligned"].replace(FEATURES))
            yield f"In {features}, answers are {way} like the turn that they answer than like the partner’s others."
            yield from map(_figures, rows["aligned"], rows["observed"], rows["expected"])
            if way == "more":
                yield "A shared topic or script would do that too."


def _figures(feature: str, observed: float, expected: float) -> str:
    """What is observed against what is expected, in the feature's own units."""
    name = FEATURES.get(feature, feature)
    if feature in OF_WORDING:
        return f"The likeness of their {name}, from 0 to 1, is {number(observed, 3)} against {number(expected, 3)}."
    if feature == "length":
        ratio, usual = number(2**-observed, 2), number(2**-expected, 2)
        return f"The longer of the two turns is typically {ratio} times as long as the shorter, against {usual}."
    return f"Their mean gap in {name} is {number(-observed, 3)} against {number(-expected, 3)}."
