"""Every table that a study can write, as it is written."""

from dataclasses import replace

from dialogcs.accommodation.tables import VERDICT
from dialogcs.schema import Column, Schema
from dialogcs.study.analyses import ANALYSES
from dialogcs.study.analysis import Analysis
from dialogcs.study.sensitivity import COLUMNS

SUBJECT_COLUMNS = (
    Column("language", "string", "The ISO 639-3 code of the row's language; `overall` or `main`", "figure"),
    Column("feature", "string", "In place of `language`, the word list, pattern or column that is studied", "figure"),
    Column("tau", "number", "The share of a turn that the language must exceed", "figure"),
)

_SENSITIVITY = Schema(
    "sensitivity",
    "the verdict with one setting changed",
    (
        *SUBJECT_COLUMNS,
        Column("choice", "string", "What is changed", "figure"),
        Column("setting", "string", "What it is changed to", "figure"),
        Column("changed", "boolean", "Whether the finding differs, not counting the ways of finding nothing", "figure"),
        Column("same_data", "boolean", "Whether the test compares the same turns as the study's", "figure"),
        Column("added", "integer", "Conversations that enter the analysis", "figure"),
        Column("removed", "integer", "Conversations that leave it", "figure"),
        *(column for column in VERDICT.columns if column.name in COLUMNS),
    ),
)


def with_subject(schema: Schema, analysis: Analysis) -> Schema:
    """One of an analysis's schemas, with the columns that name the subject if it has any task for each."""
    per_subject = any(task.per_subject for task in analysis.tasks)
    return replace(schema, columns=SUBJECT_COLUMNS + schema.columns) if per_subject else schema


SCHEMAS = {schema.name: with_subject(schema, analysis) for analysis in ANALYSES for schema in analysis.schemas} | {
    "sensitivity": _SENSITIVITY
}
"""By the table's name."""
