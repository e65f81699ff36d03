"""The estimates, against cases worked by hand, a plain slow implementation, and statsmodels."""

import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dialogcs import AnalysisError, DialogcsWarning, make_turns, marked_code, measure_accommodation
from dialogcs.accommodation import expected_mrr, find_openings, mrr
from dialogcs.simulate import simulate_turns


def talk(text, conversation="c"):
    """A letter is a speaker's turn, and a capital is a marked one."""
    return pd.DataFrame(
        {"conversation": conversation, "speaker": list(text.lower()), "marked": list(map(str.isupper, text))}
    )


def cell(table, baseline, n=1):
    return table[(table["baseline"] == baseline) & (table["n"].fillna(0) == n)].iloc[0]


def slow_openings(turns):
    """Short turns are passed over, if the table tells them apart."""
    rows = []
    for name, group in turns.groupby("conversation", sort=False):
        said = group.to_dict("records")
        full = [turn.get("eligible", True) for turn in said]
        for at in [at for at in range(1, len(said)) if full[at - 1] and full[at]]:
            prompt, who = said[at - 1], said[at]["speaker"]
            own = [place for place, turn in enumerate(said) if turn["speaker"] == who and full[place]]
            earlier = [said[place]["marked"] for place in own if place < at]
            later = [said[place]["marked"] for place in own if place >= at]
            rows.append(
                {
                    "pair": f"{name} {prompt['speaker']} {who}",
                    "responder": who,
                    "trigger": int(prompt["marked"]),
                    "k": later.index(True) + 1 if True in later else math.inf,
                    "previous": bool(earlier and earlier[-1]),
                    "before": len(earlier),
                    "after": len(later) - 1,
                    "words": prompt.get("words"),
                    "answer_words": said[at].get("words"),
                    "position": at / (len(said) - 1),
                    "odd": at % 2,
                }
            )
    return pd.DataFrame(rows)


def parties(seed, conversations=3, size=90):
    """Conversations of three, with lengths and ineligible turns."""
    rng = np.random.default_rng(seed)
    total = conversations * size
    words = rng.integers(1, 20, total)
    return pd.DataFrame(
        {
            "conversation": np.repeat(np.arange(conversations), size),
            "speaker": np.cumsum(rng.integers(1, 3, total)) % 3,
            "words": words,
            "eligible": words > 4,
            "marked": (words > 4) & (rng.random(total) < 0.35),
        }
    )


def test_by_hand():
    # b meets triggers with latencies 1, 2 and never (rate 2/5); a with 1 and 1 (rate 3/5).
    result = measure_accommodation(talk("ABAbaBAbab"), max_n=2)
    one, two, mrr = (cell(result.summary, "analytic", n) for n in (1, 2, 0))
    assert (one.observed, one.expected) == pytest.approx(((1 / 3 + 1) / 2, 0.5))
    assert (two.observed, two.expected) == pytest.approx(((2 / 3 + 1) / 2, (0.64 + 0.84) / 2))
    assert mrr.observed == pytest.approx((0.5 + 1) / 2)
    assert mrr.expected == pytest.approx((-0.4 * math.log(0.4) / 0.6 - 0.6 * math.log(0.6) / 0.4) / 2)
    assert result.pooled["estimate"] == pytest.approx(3 / 5 - 0.5)
    assert cell(result.speakers.query("speaker == 'b'"), "analytic").estimate == pytest.approx(1 / 3 - 0.4)


def test_the_mrr_has_a_function_of_its_own():
    found = mrr(find_openings(talk("ABAbaBAbab")))
    assert found.observed == pytest.approx([(0.5 + 1) / 2])
    assert expected_mrr(np.array([0.2])) == pytest.approx([sum(0.8 ** (k - 1) * 0.2 / k for k in range(1, 200))])


def test_the_mrr_baseline_at_rates_of_zero_and_one():
    speakers = measure_accommodation(talk("AbAbAbA")).speakers
    assert cell(speakers.query("speaker == 'b'"), "analytic", 0).expected == 0
    assert cell(measure_accommodation(talk("ABAB")).summary, "analytic", 0).expected == 1


@given(st.lists(st.lists(st.tuples(st.integers(1, 2), st.booleans()), min_size=2, max_size=12), min_size=1, max_size=3))
def test_openings_equal_a_plain_loop(conversations):
    turns = pd.DataFrame(
        [
            (name, sum(step for step, _ in said[: at + 1]) % 3, mark)
            for name, said in enumerate(conversations)
            for at, (_, mark) in enumerate(said)
        ],
        columns=["conversation", "speaker", "marked"],
    )
    found, slow = find_openings(turns), slow_openings(turns)
    for name in ("trigger", "previous", "before", "after"):
        assert getattr(found, name).tolist() == slow[name].tolist()
    assert found.latency.tolist() == slow["k"].tolist()


def test_the_papers_tests_equal_scipys():
    turns = simulate_turns(conversations=6, turns=60, base=-1, effect=0.5)
    result, slow = measure_accommodation(turns), slow_openings(turns)
    observed = slow[slow["trigger"] == 1].groupby("responder")["k"].agg(lambda k: (k <= 3).mean())
    expected = 1 - (1 - turns.groupby("speaker")["marked"].mean()[observed.index]) ** 3
    ours, test = cell(result.summary, "analytic", 3), stats.ttest_rel(observed, expected)
    assert (ours.p, ours.ci_low, ours.ci_high) == pytest.approx((test.pvalue, *test.confidence_interval()))
    assert ours.p_one_tailed == pytest.approx(stats.ttest_rel(observed, expected, alternative="greater").pvalue)
    assert result.pooled["p"] == pytest.approx(stats.fisher_exact(pd.crosstab(slow["trigger"], slow["k"] == 1)).pvalue)


@pytest.mark.parametrize(("baseline", "last"), [("matched", "previous"), ("local", "block")])
@pytest.mark.parametrize("n", [1, 5, 0])
@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")  # Early blocks repeat the position dummies.
def test_matched_and_local_equal_statsmodels(baseline, last, n):
    turns = parties(n, conversations=9)
    rows = slow_openings(turns).assign(block=lambda t: t["before"] // 5)
    rows["previous"] = rows["previous"].astype(str) + np.floor(np.log2(rows["words"])).astype(str)
    rows = rows.assign(y=(rows["k"] <= n) * 1.0 if n else 1 / rows["k"], stratum=rows["pair"] + rows[last].astype(str))
    dummies = [f"I(1 * ({name} == {count}))" for name in ("before", "after") for count in range(8)]
    controls = " + ".join([*dummies, "np.log1p(words)", "np.log1p(answer_words)", "position"])
    terms = f"y ~ trigger + C(stratum) + C(odd):({controls})"
    ours = cell(measure_accommodation(turns).summary, baseline, n)
    assert ours.estimate == pytest.approx(smf.ols(terms, rows).fit().params["trigger"], abs=1e-8)
    assert ours.observed == pytest.approx(rows.query("trigger == 1")["y"].mean())
    assert ours.informative == rows.groupby("stratum")["trigger"].agg(lambda x: x.sum() * (x.min() == 0)).sum()


def test_chunks_and_the_order_of_conversations_change_nothing(monkeypatch):
    turns = parties(1, conversations=16)
    whole = measure_accommodation(turns).summary
    interleaved = turns.iloc[np.lexsort((-turns["conversation"], turns.index % 90))]
    pd.testing.assert_frame_equal(measure_accommodation(interleaved).summary, whole)
    monkeypatch.setattr("dialogcs.stats.least_squares._BATCH", 100)
    pd.testing.assert_frame_equal(measure_accommodation(turns).summary, whole)


def test_successive_rows_by_one_speaker_are_one_turn():
    pd.testing.assert_frame_equal(
        measure_accommodation(talk("aABbbaBAab")).summary, measure_accommodation(talk("ABaBAb")).summary
    )


@pytest.mark.parametrize(
    ("text", "reason"), [("abab", "no prompt has"), ("AbAb", "no trigger has a comparable"), ("Abab", "told apart")]
)
def test_an_undefined_estimate_is_nan_with_a_reason(text, reason):
    row = cell(measure_accommodation(talk(text)).summary, "matched")
    assert np.isnan([row.estimate, row.ci_low, row.p]).all()
    assert reason in row.reason


def test_a_conversation_with_one_speaker_is_left_out_aloud():
    with pytest.warns(DialogcsWarning, match="'solo'"):
        both = measure_accommodation(pd.concat([talk("AAa", "solo"), talk("ABaBAb")]))
    pd.testing.assert_frame_equal(both.summary, measure_accommodation(talk("ABaBAb")).summary)


def test_no_turns_at_all():
    result = measure_accommodation(talk("ab")[:0])
    assert result.summary["estimate"].isna().all()
    assert result.speakers.empty


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        ({}, {"feature": "mraked"}, "no column 'mraked'"),
        ({"marked": [True, None]}, {}, "missing in row 1"),
        ({"marked": [0.5, 1]}, {}, "must hold true and false"),
        ({"speaker": ["a", None]}, {}, "'speaker' is missing"),
        ({"words": [1, None]}, {}, "a count for every turn"),
        ({}, {"max_n": 0}, "max_n"),
        ({}, {"baselines": ["paper"]}, "baselines are any of"),
    ],
)
def test_bad_tables_and_options(change, options, cause):
    with pytest.raises(AnalysisError, match=cause):
        measure_accommodation(talk("Ab").assign(**change), **options)


def test_the_papers_figures_on_miami_equal_the_reference(data, miami):
    turns, reference = make_turns(miami), pd.read_csv(data / "reference" / "miami_accommodation.csv")
    for (language, tau), expected in reference.groupby(["language", "tau"]):
        summary = measure_accommodation(marked_code(turns, language, tau)).summary
        summary, expected = summary.query("baseline == 'analytic'"), expected.query("baseline == 'analytic'")
        for name in ("observed", "expected", "estimate", "triggers"):
            assert summary[name].to_numpy() == pytest.approx(expected[name].to_numpy(), abs=1e-4)
