"""How much speakers follow each other, and the verdict on it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from dialogcs.accommodation.tables import ACCOMMODATION, VERDICT
from dialogcs.schema import Column, Schema
from dialogcs.study.analysis import Analysis, Results

if TYPE_CHECKING:
    from dialogcs.study.study import Study

__all__ = ["ANALYSIS"]

_FIGURES = ("observed", "expected", "estimate", "ci_low", "ci_high", "p", "p_one_tailed", "triggers", "test")
_ANY_WORD = Schema(
    "any_word",
    "a measure of the paper's Table 2: any word in the language, over all conversations",
    (
        Column(
            "measure", "string", "`Acm`, pooled over speakers; or `Acm*`, against each speaker's own rate", "figure"
        ),
        *(column for column in ACCOMMODATION.columns if column.name in _FIGURES),
    ),
)
_RIVALS = Schema(
    "rivals",
    "a rival explanation of an effect that was found, in words; `verdict` has the figures",
    (
        Column("rival", "string", "The explanation", "figure"),
        Column("status", "string", "`ruled out`, `can account for it` or `cannot be told`", "figure"),
        Column("words", "string", "What its test shows", "figure"),
    ),
)


def run(study: "Study") -> Results:
    tables = {"verdict": study.verdict, "rivals": study.rivals, "accommodation": study.accommodation}
    if any_word := list(_any_word(study)):
        tables["any_word"] = pd.concat(any_word, ignore_index=True)
    return Results(tables)


def _any_word(study: "Study") -> Iterator[pd.DataFrame]:
    """The paper's Table 2: pooled Acm and Acm* for any use of each subject, over all conversations."""
    for subject in study.subjects:
        if (turns := subject.any_use(study.turns)) is not None:
            result = study.measure(turns, max_n=1, baselines="analytic")
            pooled, own = dict(result.pooled, test="Fisher's exact"), dict(result.summary.iloc[0])
            rows = [pooled | {"measure": "Acm"}, own | {"measure": "Acm*"}]
            yield subject.labelled(pd.DataFrame(rows, columns=["measure", *_FIGURES]))


ANALYSIS = Analysis("accommodation", (VERDICT, _RIVALS, ACCOMMODATION, _ANY_WORD), run, per_subject=True)
