"""The findings and their rivals, by hand and in worlds where the truth is known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora_adapters import read
from dialogcs import make_turns, marked_code, measure_accommodation
from dialogcs.accommodation import find_openings
from dialogcs.accommodation.masks import masked
from dialogcs.accommodation.topics import topics_ruled_out
from dialogcs.accommodation.verdict import Finding, judge
from dialogcs.simulate import WORLDS, simulate_transcripts, simulate_turns


def verdicts(world, runs, responder=None, **changes):
    turns = (simulate_turns(world, seed=seed, **changes) for seed in range(runs))
    return pd.DataFrame([measure_accommodation(one, responder=responder).verdict for one in turns]).infer_objects()


@pytest.mark.parametrize(
    ("world", "changes", "finding", "words"),
    [
        ("independent", {"effect": 1}, "accommodation", "from one turn to the next"),
        ("independent", {"effect": -1}, "divergence", "speakers diverge"),
        ("drift", {}, "association", "a response is not shown"),
        ("repetition", {}, "repetition", "repeat each other's words"),
        ("repetition", {"effect": 1}, "accommodation", "nor just repeating"),
        ("wrong-speaker", {"misassigned": 0.15}, "association", "wrong speaker"),
        ("varied-scenes", {}, "no evidence", "analytic baseline disagrees: it finds accommodation"),
        ("independent", {"effect": 1, "interviewer": True}, "accommodation", "these speakers only"),
        ("independent", {"effect": 2, "conversations": 1}, "accommodation", "this recording only"),
        ("independent", {"conversations": 1, "turns": 60}, "too few data", "too few to tell"),
        ("independent", {"base": -20}, "too few data", "no prompt has the feature"),
    ],
)
def test_findings(world, changes, finding, words):
    result = measure_accommodation(simulate_turns(world, **changes))
    assert result.verdict["finding"] == finding
    assert words in result.reading


def test_the_verdict_has_the_summarys_figures():
    result = measure_accommodation(simulate_turns("fuller-answers", effect=0.5))
    matched, local = (result.summary.query(f"baseline == '{name}'").iloc[0] for name in ("matched", "local"))
    for name in ("estimate", "ci_low", "ci_high", "p"):
        assert (result.verdict[name], result.verdict[f"local_{name}"]) == pytest.approx((matched[name], local[name]))
    assert f"{int(matched['informative']):,} turns" in result.reading


def test_languages_are_corrected_together_and_overall_is_not():
    evidence = measure_accommodation(simulate_turns(effect=1)).evidence.drop("feature").to_dict()
    p = {"overall": 0.03, "spa": 0.03, "eng": 0.5}
    verdict = judge(pd.DataFrame([{"language": name} | evidence | {"p": p[name]} for name in p]))
    assert verdict["p_holm"].tolist() == [0.03, 0.06, 0.5]
    assert verdict["finding"].tolist() == ["accommodation", "no evidence", "no evidence"]


def tagged(*said):
    """Alternating turns, in which a word in capitals is Spanish."""
    words = [" ".join(f"{word.lower()}/{'spa' if word.isupper() else 'eng'}" for word in one.split()) for one in said]
    turns = {"conversation": 1, "speaker": np.arange(len(said)) % 2, "tagged": words, "marked_language": "spa"}
    return masked(find_openings(pd.DataFrame(turns | {"marked": [one != one.lower() for one in said]})))


def test_repeats_are_masked_by_hand():
    # The first speaker's triggers have the masks {A, B} and {C}; the second's have {A} and {C, D}.
    words = tagged("A B", "A", "C", "C D", "x", "A")
    assert words.answer_without_repeats.tolist() == [0, 1, 1, 0, 0.5]


def test_edges_are_masked_by_hand():
    words = tagged("a b c D e f", "a b C d e f", "a b C d e f g H")
    assert words.prompt_without_end.tolist() == words.answer_without_start.tolist() == [False, True]
    assert (words.prompt_without_start.tolist(), words.answer_without_end.tolist()) == ([True, False], [True, True])


@pytest.mark.parametrize(
    ("world", "changes"),
    [
        ("warm-up", {"warm_up": 3}),
        ("script", {"script": 1.2}),
        ("fuller-answers", {"fuller": 0.4}),
        ("narrator", {}),
        ("wordy-spells", {}),
        ("recurring-pairs", {"effect_sd": 0.7, "turns": 200}),
        ("moods", {"conversations": 1, "turns": 2000, "mood": 5}),
    ],
)
def test_matched_is_not_fooled(world, changes):
    assert (verdicts(world, 16, **changes)["p"] < 0.05).sum() <= 3


def test_a_responders_own_spells_are_controlled_for_in_few_conversations():
    """Without that, two speakers' spells that happen to coincide move the estimate half as far again."""
    assert verdicts("moods", 40, conversations=1, turns=600)["estimate"].std() < 0.055


def test_what_leaks_through_local_is_no_accommodation():
    found = verdicts("arrival", 12, conversations=300)
    assert (found["local_p"] < 0.05).mean() > 0.6
    assert (found["finding"] == "accommodation").mean() < 0.2


def test_topics_are_not_ruled_out_where_they_are_there():
    assert (verdicts("long-topics", 20, topic_length=10)["topics_ruled_out"] <= 10).sum() <= 2
    assert (verdicts("long-topics", 10, topic=0, effect=0.7)["topics_ruled_out"] <= 10).sum() >= 8


def test_partners_who_are_more_alike_three_turns_apart_rule_out_no_topic():
    """The test is one-sided: only a quick fall of the likeness counts."""
    turns = simulate_turns(conversations=20, base=-1)
    turns["marked"] = turns["marked"].where(turns.index % 2 == 0, turns["marked"].shift(3, fill_value=False))
    assert np.isnan(topics_ruled_out(find_openings(turns)))


def test_one_side_can_be_chosen_and_being_followed_is_no_divergence():
    def sides(seed):
        turns = simulate_turns("sticky", conversations=300, turns=16, base=-1, effect=2, one_sided=True, seed=seed)
        return turns.assign(role=np.where(turns["follows"], "bot", "human"))

    assert measure_accommodation(sides(0), responder={"Role": "Bot"}).verdict["finding"] == "accommodation"
    found = pd.DataFrame([measure_accommodation(sides(seed), prompter="role=bot").verdict for seed in range(12)])
    assert found["estimate"].mean() < -0.02
    assert (found["finding"] == "divergence").sum() <= 1


def test_a_partner_who_never_varies():
    turns = simulate_turns(conversations=20, turns=30, base=0)
    is_bot = turns.index % 2 == 0
    turns.loc[is_bot, "marked"] = turns["conversation"] < "c10"
    result = measure_accommodation(turns.assign(role=np.where(is_bot, "bot", "human")))
    assert result.verdict["finding"] == "cannot tell"
    assert "role=bot" in result.reading


def test_a_side_that_gives_nearly_all_the_evidence_is_named():
    turns = simulate_turns(conversations=20, base=-1, effect=1).assign(role=["bot", "human"] * 4000)
    turns["after_gap"] = (turns["role"] == "human") & (turns.index % 400 > 30)
    assert "role=bot give 9" in measure_accommodation(turns).reading


def test_overall_takes_an_evenly_mixed_dyad():
    transcripts = simulate_transcripts(conversations=1, base=0, speaker_sd=0, effect=2)
    turns = make_turns(transcripts).eval("words_eng = words_spa").eval("words = 2 * words_spa")
    assert marked_code(turns, "spa").empty
    assert len(marked_code(turns, "overall")) == len(turns)


@given(st.sampled_from(sorted(WORLDS)), st.integers(1, 10), st.integers(2, 60), st.integers(0, 99))
def test_any_small_corpus_has_a_finding_in_words(world, conversations, turns, seed):
    given = simulate_turns(world, conversations=conversations, turns=turns, base=-0.5, effect=2, seed=seed)
    if "tagged" not in given or given["marked"].any():
        result = measure_accommodation(given)
        assert result.verdict["finding"] in list(Finding)
        assert "–" not in result.reading + " ".join(result.rivals["words"])


@pytest.mark.parametrize(
    ("corpus", "language", "finding", "triggers", "points"),
    [
        ("miami", "overall", "accommodation", 2062, [19.5, 13.7, 17.5, 11.5]),
        ("miami", "spa", "accommodation", 859, [16.6, 10.1, 14.8, 7.6]),
        ("miami", "eng", "association", 363, [17.9, 15.2, 14.4, 12.8]),
        ("siarad", "eng", "repetition", 2366, [8.7, 3.6, 4.6, -0.4]),
    ],
)
def test_the_bangor_corpora(data, miami, corpus, language, finding, triggers, points):
    turns = make_turns(miami if corpus == "miami" else read(data / "bangor" / corpus))
    verdict = measure_accommodation(marked_code(turns, language)).verdict
    assert (verdict["finding"], verdict["triggers"]) == (finding, triggers)
    found = verdict[["estimate", "local_estimate", "masked_estimate", "masked_local_estimate"]]
    assert (100 * found).tolist() == pytest.approx(points, abs=1)


def test_an_effect_that_is_only_extrapolated_from_lengths_is_no_finding():
    rng = np.random.default_rng(0)
    turns = simulate_turns(conversations=20).assign(role=["asks", "answers"] * 4000)
    asks = turns["role"] == "asks"
    turns["words"] = np.where(asks, np.where(turns["marked"], 7, rng.choice([5, 6], len(turns))), 6)
    turns["marked"] = turns["marked"].where(
        asks, rng.random(len(turns)) < np.where(turns["words"].shift() == 5, 0.5, 0.1)
    )
    assert measure_accommodation(turns, responder="role=answers").verdict["finding"] == "too few data"
