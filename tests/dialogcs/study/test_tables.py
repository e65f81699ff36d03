import pandas as pd
import pytest

from dialogcs import Settings, run_study
from dialogcs.simulate import simulate_transcripts
from dialogcs.study.tables import SCHEMAS
from experiments import table_docs

KINDS = {
    "integer": {"integer", "floating", "mixed-integer-float"},
    "number": {"integer", "floating", "mixed-integer-float"},
    "boolean": {"boolean"},
    "string": {"string"},
}


@pytest.mark.parametrize("subject", [{"marked": "spa", "compare": ("sex", "age")}, {"words": ("she", "he")}])
def test_every_column_that_is_written_is_declared(subject):
    corpus = simulate_transcripts(conversations=9, turns=60, base=-1, effect=1)
    study = run_study(corpus, Settings(max_n=2, taus=0, **subject))
    attributes = {*corpus.speakers, *corpus.conversations, "person"}
    for name, table in (study.tables | study.quoted | {"sensitivity": study.sensitivity}).items():
        for column, values in table.items():
            declared = SCHEMAS[name].column(column)
            if declared is None:
                assert {column, column.partition("_")[2]} & attributes, (name, column)
            elif declared.type != "any" and values.notna().any():
                assert pd.api.types.infer_dtype(values.dropna().tolist()) in KINDS[declared.type], (name, column)


def test_the_manuals_lists_of_columns_are_current():
    assert table_docs.PAGE.read_text(encoding="utf-8") == table_docs.page(), "run python -m experiments.table_docs"
