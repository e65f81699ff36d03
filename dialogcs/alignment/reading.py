"""The table of alignment in sentences, for ``.reading`` and the report."""

from collections.abc import Iterator

import pandas as pd

from dialogcs.accommodation.verdict import Finding
from dialogcs.alignment.features import OF_WORDING
from dialogcs.social.findings import Claim
from dialogcs.social.reading import whom
from dialogcs.wording import listing, number

FEATURES = {"bigrams": "pairs of words", "cmi": "CMI"}


def read_alignment(summary: pd.DataFrame) -> Iterator[str]:
    """What the findings are, for one feature or for several."""
    said = {
        Claim.ALIKE: "answers are more like the turn that they answer than like the partner’s others.",
        Claim.UNLIKE: "answers are less like the turn that they answer than like the partner’s others.",
        Finding.ASSOCIATION: "partners’ turns are related over stretches of talk; a response to one turn is not shown.",
    }
    clear = summary[summary["finding"].isin(list(said))]
    if clear.empty:
        tested = listing(summary.dropna(subset="p_holm")["aligned"].replace(FEATURES), "or")
        yield f"No alignment is shown in {tested}." if tested else "These data are too few to test alignment."
        return
    for finding, rows in clear.groupby("finding"):
        yield f"In {listing(rows['aligned'].replace(FEATURES))}, {said[finding]}"
        yield from map(_figures, rows["aligned"], rows["observed"], rows["expected"])
        if finding == Claim.ALIKE:
            yield "A short shared topic or a script would do that too."
    yield from whom(clear)


def _figures(feature: str, observed: float, expected: float) -> str:
    """What is observed against what is expected, in the feature's own units."""
    name = FEATURES.get(feature, feature)
    if feature in OF_WORDING:
        return f"The likeness of their {name}, from 0 to 1, is {number(observed, 3)} against {number(expected, 3)}."
    if feature == "length":
        ratio, usual = number(2**-observed, 2), number(2**-expected, 2)
        return f"The longer of the two turns is typically {ratio} times as long as the shorter, against {usual}."
    return f"Their mean gap in {name} is {number(-observed, 3)} against {number(-expected, 3)}."
