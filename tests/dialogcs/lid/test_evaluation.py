import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from dialogcs import AnalysisError
from dialogcs.lid import evaluate


def test_a_worked_case():
    result = evaluate([["a", "a", "a"], ["b", "c"]], [["a", "a", None], ["a", "a"]], only=["a", "b"])
    np.testing.assert_allclose(result.scores, [[2 / 3, 2 / 3, 2 / 3, 3], [np.nan, 0, 0, 1]])
    assert result.confusion.to_dict("list") == {"a": [2, 1], "b": [0, 0], "none": [1, 0]}
    assert (result.macro_f1, result.weighted_f1, result.accuracy) == pytest.approx((1 / 3, 0.5, 0.5))


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abd")), min_size=1))
def test_agrees_with_scikit_learn(pairs):
    gold, predicted = zip(*pairs, strict=True)
    result = evaluate(gold, predicted)
    for mean, found in (("macro", result.macro_f1), ("weighted", result.weighted_f1)):
        assert found == pytest.approx(f1_score(gold, predicted, labels=sorted(set(gold)), average=mean))


def test_labels_must_line_up_and_exist():
    with pytest.raises(AnalysisError, match="line up"):
        evaluate([["a"], ["a", "b"]], [["a", "a"], ["b"]])
    with pytest.raises(AnalysisError, match="gold labels are: a"):
        evaluate(["a"], ["a"], only=["b"])
