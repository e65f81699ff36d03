"""How much speakers follow each other, under each baseline and at each τ."""

from typing import TYPE_CHECKING

import pandas as pd

from dialogcs.accommodation.tables import ACCOMMODATION
from dialogcs.schema import Column, Schema
from dialogcs.study.analysis import Analysis, Data, Results, Task
from dialogcs.study.overview import with_absences

if TYPE_CHECKING:
    from dialogcs.study.study import Study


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


def run(data: Data) -> Results:
    subject, taus = data.subject, data.settings.taus
    summaries = [
        subject.with_tau(data.accommodation(data.marked_turns(tau)).summary, tau)
        for tau in (taus if "taus" in subject.varied else taus[:1])
    ]
    return Results({"accommodation": pd.concat(summaries, ignore_index=True)})


def any_word(data: Data) -> Results:
    """The paper's Table 2: pooled Acm and Acm* for any use of each subject, over all conversations."""
    tables = []
    for subject in data.subjects:
        if (turns := subject.any_use(data.turns)) is not None:
            result = data.accommodation(turns, max_n=1, baselines="analytic")
            pooled, own = dict(result.pooled, test="Fisher's exact"), dict(result.summary.iloc[0])
            rows = [pooled | {"measure": "Acm"}, own | {"measure": "Acm*"}]
            tables.append(subject.labelled(pd.DataFrame(rows, columns=["measure", *_FIGURES])))
    return Results({"any_word": pd.concat(tables, ignore_index=True)} if tables else {})


def finish(found: Results, study: "Study") -> None:
    found.tables["accommodation"] = with_absences(found.tables["accommodation"], study.data, study.conversations)


ANALYSIS = Analysis("accommodation", (ACCOMMODATION, _ANY_WORD), [Task(run, per_subject=True), Task(any_word)], finish)
