"""The whole study on null worlds. ``experiments.claims_study`` has the shares; here, no gross fault gets through."""

import pytest

from dialogcs.study.tables import SCHEMAS
from experiments.claims_study import WORLDS, claims, false_claims, study_of

# Their p-values are the paper's, or details of a model whose finding stands in another table.
WITHOUT_FINDING = {"accommodation", "any_word", "latency_lags", "latency_proportionality", "matrix_model"}


@pytest.mark.parametrize("world", WORLDS)
def test_no_kind_of_claim_is_often_false(world):
    assert max(false_claims(world, runs=4).values(), default=0) <= 0.5


def test_a_table_with_a_test_says_what_may_be_claimed():
    tested = {name for name, schema in SCHEMAS.items() if schema.column("p") and not schema.column("finding")}
    assert tested <= WITHOUT_FINDING


def test_claims_are_counted_in_tables_and_in_sentences():
    assert {"verdict: association", "says: After a turn"} <= claims(study_of("drift", 0))
