"""Every table that a study can write, as it is written."""

from dataclasses import replace

from dialogcs.accommodation.tables import VERDICT
from dialogcs.schema import Column, Schema
from dialogcs.study.analyses import ANALYSES
from dialogcs.study.sensitivity import COLUMNS

__all__ = ["SCHEMAS", "SUBJECT_COLUMNS"]

SUBJECT_COLUMNS = (
    Column("language", "string", "The language that the row is about, as its ISO 639-3 code; or `overall`", "figure"),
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

SCHEMAS = {
    schema.name: replace(schema, columns=SUBJECT_COLUMNS + schema.columns) if analysis.per_subject else schema
    for analysis in ANALYSES
    for schema in analysis.schemas
} | {"sensitivity": _SENSITIVITY}
"""By the table's name."""
