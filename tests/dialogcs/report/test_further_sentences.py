"""What is said of usage, priming and alignment is true to their figures."""

from types import SimpleNamespace

import pandas as pd
import pytest

from dialogcs import compare_usage, fit_priming, make_turns, measure_alignment
from dialogcs.report.blocks import Text
from dialogcs.report.plots import plot_usage
from dialogcs.report.sections import alignment, priming
from dialogcs.simulate import simulate_transcripts
from dialogcs.usage.reading import read_groups, read_proximity, without_mirror


@pytest.fixture(scope="module")
def transcripts():
    made = simulate_transcripts(conversations=10, turns=80, effect=1)
    made.conversations["site"] = "Miami"
    return made


MANY = {"people": 40, "clusters": "circles", "control": None, "compares": None, "finding": "differ"}


def said(section, tables, formula=None):
    study = SimpleNamespace(tables=tables, settings=SimpleNamespace(priming_formula=formula, align=["pitch"]))
    blocks = section.blocks(SimpleNamespace(study=study, table=tables.get, whom=lambda: Text("")))
    return " ".join([*(block[0] for block in blocks if isinstance(block[0], str)), *section.method(study)])


def test_groups_are_told_with_their_means_and_two_languages_once():
    rows = pd.DataFrame(
        [("share_eng", "b", 0.6, 0.3), ("share_eng", "c", 0.1, 0.3), ("share_spa", "b", 0.4, 0.7)],
        columns=["outcome", "level", "mean", "reference_mean"],
    ).assign(attribute="condition", reference="a", p=0.001, p_any_holm=0.02, **MANY)
    assert read_groups(rows) == (
        "Speakers differ by condition. Their share of English runs from 10.0% for c to 60.0% for b "
        "(corrected p = 0.020). Whatever goes with condition could be the cause, for nothing else is held fixed."
    )
    three = pd.DataFrame({"outcome": ["share_eng", "share_spa", "share_fra", "mixed_share"]})
    assert len(without_mirror(three)) == 4


def test_a_slope_is_told_with_its_direction():
    row = {"outcome": "cmi", "attribute": "age", "level": "per unit", "estimate": -0.1, "r": -0.56}
    rows = pd.DataFrame([row | MANY]).assign(p=0.0, p_any_holm=0.0, compares="between people")
    assert read_groups(rows).startswith(
        "From person to person, as age rises, speakers’ code-mixing index falls (r = −0.56; corr"
    )
    few = read_groups(rows.assign(compares="within people", people=1, clusters="conversations"))
    assert (
        "As the same person’s age rises, their code-mixing index falls" in few and "holds for the 1 person whom" in few
    )


@pytest.mark.parametrize(
    ("estimate", "ci_high", "p", "ending"),
    [
        (0.0, 0.01, 1.0, "no such likeness is shown. So condition may account for it."),
        (0.07, 0.15, 0.2, "no such likeness is shown."),
        (0.07, 0.10, 0.01, "that still holds for their share of English."),
    ],
)
def test_proximity_is_put_down_to_a_condition_only_if_it_shrinks_within_it(estimate, ci_high, p, ending):
    rows = pd.DataFrame(
        [("all", 0.08, 0.1, 0.001), ("condition", estimate, ci_high, p)],
        columns=["within", "estimate", "ci_high", "p_holm"],
    ).assign(outcome="share_eng", partners=0.25, strangers=0.33, p=0.5, **MANY)
    rows["finding"] = ["alike", "alike" if p < 0.05 else "no evidence"]
    assert "25.0 points apart on average, and strangers 33.0 points" in read_proximity(rows)
    assert read_proximity(rows).endswith(ending)


def test_usage_prints_its_estimates_and_tests_nothing_within_a_constant(transcripts):
    usage = compare_usage(transcripts, ["sex", "site"])
    assert set(usage.proximity["within"]) == {"all", "sex"}
    assert f"{usage.groups['estimate'][0]:.3f}" in str(usage) and "..." not in str(usage)
    assert plot_usage(usage.groups.query("attribute == 'sex'"), "cmi").get_xlabel().startswith("CMI, against")


def test_a_small_slope_is_not_printed_as_zero(transcripts):
    usage = compare_usage(transcripts, "age")
    usage.groups["estimate"] = -0.000234
    assert "-0.000234" in str(usage)


def test_a_reason_is_printed_whole(transcripts):
    assert "such as partner_prime:age" in str(fit_priming(transcripts, "own_prime + age"))


def test_no_p_value_is_printed_as_zero(transcripts):
    result = measure_alignment(make_turns(transcripts))
    result.summary["p"] = 1e-6
    assert str(result).count("< 0.001") >= 3


def effects(outcome, fading="priming"):
    rows = [("partner_prime", 2.0, 1.5, 2.5, "priming"), ("partner_decay", 0.8, 0.7, 0.9, fading)]
    table = pd.DataFrame(rows, columns=["term", "odds_ratio", "ci_low", "ci_high", "finding"])
    return {"priming": table.assign(outcome=outcome, p_holm=0.001, reason=None, clusters="circles")}


def test_a_decay_is_told_as_the_odds_ratio_that_is_left():
    assert "fades, to 1.28 times when the prime is four utterances back." in said(priming, effects("mixed"))
    steep = effects("mixed")
    steep["priming"].loc[1, "odds_ratio"] = 0.7
    assert "fades, and the model leaves none of it when" in said(priming, steep)
    assert "fades" not in said(priming, effects("mixed", fading="association"))


def test_a_prime_is_what_the_formula_makes_it():
    text = said(priming, effects("has_insertion"), "has_insertion ~ .")
    assert text.count("an utterance with an insertion") == 2 and "a mixed utterance" not in text


def test_alignment_is_told_in_each_features_own_units():
    rows = [("syntax", 0.3, 0.2, 0.1), ("length", -2.0, -1.0, -1.0), ("pitch", -20.0, -25.0, 5.0)]
    summary = pd.DataFrame(rows, columns=["aligned", "observed", "expected", "estimate"])
    summary = summary.assign(
        baseline="matched", ci_low=0.0, ci_high=0.0, p=0.001, p_holm=0.003, **MANY | {"finding": "alike"}
    )
    text = said(alignment, {"alignment": summary, "alignment_dynamics": summary[:0]})
    assert "syntax, from 0 to 1, is 0.300 against 0.200" in text
    assert "4.00 times as long as the shorter, against 2.00" in text
    assert "gap in pitch is 20.000 against 25.000" in text
