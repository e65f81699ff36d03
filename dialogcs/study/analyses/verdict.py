"""The verdict: one test for each subject, and what became of the rival explanations."""

from typing import TYPE_CHECKING

import pandas as pd

from corpora_adapters.interface import stacked
from dialogcs.accommodation.tables import VERDICT
from dialogcs.accommodation.verdict import judge
from dialogcs.accommodation.words import rivals_in_words
from dialogcs.schema import Column, Schema
from dialogcs.study.analysis import Analysis, Data, Results, Task
from dialogcs.study.overview import with_absences

if TYPE_CHECKING:
    from dialogcs.study.study import Study


_RIVALS = Schema(
    "rivals",
    "a rival explanation of an effect that was found, in words; `verdict` has the figures",
    (
        Column("rival", "string", "The explanation", "figure"),
        Column("status", "string", "`ruled out`, `can account for it` or `cannot be told`", "figure"),
        Column("words", "string", "What its test shows", "figure"),
    ),
)


def evidence_row(evidence: pd.Series, data: Data) -> pd.DataFrame:
    """A subject's evidence as a table of one row, without the subject's name."""
    figures = evidence.drop(["language", "feature"], errors="ignore").to_dict()
    return data.subject.with_tau(pd.DataFrame([figures], dtype=object), data.settings.taus[0])


def run(data: Data) -> Results:
    return Results({"verdict": evidence_row(data.accommodation().evidence, data)})


def finish(found: Results, study: "Study") -> None:
    verdict = judge(with_absences(found.tables["verdict"], study.data, study.conversations))
    rivals = [subject.labelled(rivals_in_words(verdict.iloc[at])) for at, subject in enumerate(study.subjects)]
    found.tables = {"verdict": verdict, "rivals": stacked(rivals)}


ANALYSIS = Analysis("verdict", (VERDICT, _RIVALS), [Task(run, per_subject=True)], finish)
