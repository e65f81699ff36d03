"""What is said around the verdict claims no more than the verdict's tests show."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora_adapters import read
from dialogcs import AnalysisError, fit_latency, fit_priming, make_turns, marked_code, measure_accommodation
from dialogcs.accommodation import find_openings
from dialogcs.accommodation.topic_length import topic_length
from dialogcs.accommodation.verdict import judge
from dialogcs.simulate import simulate_transcripts, simulate_turns, speak
from experiments import claim_worlds as worlds


def reordered(turns, seed):
    """The conversations in another order, and everything under other names."""
    rng = np.random.default_rng(seed)
    names = {
        key: dict(zip(turns[key].unique(), rng.permutation(999), strict=False)) for key in ("conversation", "speaker")
    }
    renamed = turns.assign(**{key: turns[key].map(new) for key, new in names.items()})
    return renamed.sort_values("conversation", kind="stable", ignore_index=True), names["speaker"]


@settings(max_examples=8)
@given(st.sampled_from([1, 3, 7, 20]), st.sampled_from([None, 5]), st.integers(0, 999))
def test_no_figure_depends_on_names_or_order(conversations, characters, seed):
    turns = simulate_turns(
        "sticky", conversations=conversations, characters=characters, turns=90, base=-1, effect=1, seed=seed
    )
    other, new_names = reordered(turns, seed)
    one, two = measure_accommodation(turns, max_n=2), measure_accommodation(other, max_n=2)
    pd.testing.assert_series_equal(one.verdict, two.verdict, atol=1e-9)
    pd.testing.assert_frame_equal(one.summary, two.summary, atol=1e-9)
    speakers = one.speakers.assign(speaker=one.speakers["speaker"].map(new_names))
    each = [table.sort_values("speaker", kind="stable", ignore_index=True) for table in (speakers, two.speakers)]
    pd.testing.assert_frame_equal(*each, atol=1e-9)
    for table in ("lags", "times"):
        pd.testing.assert_frame_equal(*(getattr(fit_latency(t, max_lag=1), table) for t in (turns, other)), atol=1e-6)


def test_three_of_miamis_conversations_give_one_finding_under_any_names(miami):
    turns = marked_code(make_turns(miami.select(["herring7", "zeledon13", "zeledon14"])), "overall")
    turns = turns.drop(columns=["thread", "person"], errors="ignore")
    verdicts = [measure_accommodation(reordered(turns, seed)[0]).verdict for seed in range(3)]
    assert len({(one["finding"], one["p"], one["masked_local_p"]) for one in verdicts}) == 1


def test_under_drift_nobody_is_named_and_the_hazard_ratio_is_an_association():
    turns = worlds.drift(0, shape=(900, 12))
    result, latency = measure_accommodation(turns, max_n=1), fit_latency(turns)
    assert (result.speakers.query("baseline == 'matched'")["q"] < 0.05).any()
    assert {*result.speakers["finding"], *result.dyads["finding"]} <= {"association", "no evidence", "too few data"}
    assert latency.effects["finding"].item() == "association"
    assert "does not show a response" in latency.reading


def test_a_real_pull_is_claimed_of_speakers_of_the_hazard_ratio_and_of_the_partners_prime():
    turns = worlds.plain(0, pull=1.5, shape=(300, 20))
    assert "accommodation" in set(measure_accommodation(turns, max_n=1).speakers["finding"])
    assert fit_latency(turns).effects["finding"].item() == "accommodation"
    findings = fit_priming(speak(turns)).effects["finding"]
    assert (findings["partner_prime"], findings["own_prime"]) == ("priming", "association")


def test_a_drift_is_no_priming():
    result = fit_priming(speak(worlds.drift(0)))
    assert result.effects.loc["partner_prime", "p_holm"] < 0.05
    assert "priming" not in set(result.effects["finding"])
    assert "fades" not in result.reading


def test_repeated_words_are_no_response_of_any_kind():
    assert fit_latency(simulate_turns("repetition", repeating=0.3)).effects["finding"].item() == "repetition"


def test_opposite_drifts_are_no_divergence():
    turns = worlds.drift(0)
    turns["marked"] ^= turns["speaker"] % 2 == 1
    result = measure_accommodation(turns)
    assert (result.verdict["p"] < 0.05, result.verdict["estimate"] < 0, result.finding) == (True, True, "association")
    assert "diverge" not in result.reading.split(".")[0]


@pytest.mark.parametrize(
    ("world", "column", "fooled"),
    [(worlds.addressees, "Addressee", "accommodation"), (worlds.opposite_answers, "kind", "divergence")],
)
def test_within_compares_answers_of_one_kind(world, column, fooled):
    turns = world(1)
    assert measure_accommodation(turns).finding == fooled
    assert measure_accommodation(turns, within=column).finding == "no evidence"
    assert f"the same {column.lower()}" in measure_accommodation(turns, within=[column]).reading
    assert fit_latency(turns, within=[column], max_lag=1).lags["p"].min() > 0.01
    with pytest.raises(AnalysisError, match="`within=` names 'activity'"):
        measure_accommodation(turns, within="activity")


def test_a_chat_is_compared_within_its_bursts():
    turns = worlds.bursts(1)
    assert measure_accommodation(turns.drop(columns="start")).finding == "accommodation"
    assert measure_accommodation(turns).finding == "no evidence"
    assert measure_accommodation(turns.assign(start=pd.to_datetime(turns["start"], unit="s"))).finding == "no evidence"


def test_a_slow_correspondence_is_not_cut_at_every_letter():
    turns = simulate_turns(conversations=2, turns=50)
    assert len(find_openings(turns.assign(start=86_400.0 * turns.index))) == 98


def test_one_speakers_messages_on_two_days_are_two_turns():
    transcripts = simulate_transcripts(conversations=1, turns=40)
    utterances = transcripts.utterances
    in_a_turn = np.flatnonzero(utterances["speaker"] == utterances["speaker"].shift())[0]
    utterances.loc[in_a_turn:, ["start", "end"]] += 86_400
    assert len(make_turns(transcripts)) == 41


def test_with_few_pairs_the_claim_is_about_them_unless_each_pair_bears_it_out():
    turns = worlds.recurring(0, shape=(300, 24), pull_sd=0)
    one_pair = worlds.recurring(0, pull=2, shape=(300, 24), pull_sd=0)
    turns["marked"] = turns["marked"].mask(turns["speaker"] < 2, one_pair["marked"])
    reading = measure_accommodation(turns).reading
    assert "in these recordings" in reading and "only 4 separate" in reading and "is not shown to extend" in reading
    borne_out = measure_accommodation(one_pair).reading
    assert "does extend" in borne_out and "these speakers only" not in borne_out


def test_a_column_that_settles_the_language_is_named_as_the_reason():
    turns = simulate_turns(conversations=10, base=-1)
    reading = measure_accommodation(turns.assign(addressee=turns["marked"]), within="addressee").reading
    assert "Among answers with the same addressee" in reading and "scripted" not in reading


def test_answers_without_a_value_to_compare_within_are_counted():
    turns = simulate_turns(conversations=10)
    turns["activity"] = np.resize(["play", "play", "meal", None], len(turns))
    result = measure_accommodation(turns, within="activity")
    assert result.verdict["uncoded_share"] == pytest.approx(0.25, abs=0.01) and "have no value" in result.reading


def test_talk_among_three_is_said_to_have_one_more_rival():
    turns = simulate_turns(conversations=10, party=3, effect=1.5)
    assert "shared addressee" in measure_accommodation(turns).reading
    assert "shared addressee" not in measure_accommodation(turns.assign(addressee=1), within="addressee").reading


def test_the_main_language_is_corrected_as_a_second_test_unless_it_leads():
    evidence = measure_accommodation(simulate_turns(conversations=10)).evidence.to_dict()
    rows = pd.DataFrame([evidence | {"language": "overall", "p": 0.5}, evidence | {"language": "main", "p": 0.03}])
    assert judge(rows)["p_holm"].tolist() == [0.5, 0.06]
    assert judge(rows.assign(turn_lengths=["short", None]))["p_holm"].tolist() == [0.5, 0.03]


def test_the_lack_of_a_rare_answer_is_no_proof_of_avoidance():
    """Each conversation has one trigger and one marked answer in 100, which meet by chance in one of 100."""
    marked = np.zeros((12, 200), dtype=bool)
    marked[:, [60, 121]] = True
    turns = simulate_turns(conversations=12, turns=200)
    turns["marked"] = np.concatenate([np.roll(one, 2 * at) for at, one in enumerate(marked)])
    assert measure_accommodation(turns).verdict["p"] > 0.3


def test_a_corrected_p_is_called_so():
    turns = simulate_turns(conversations=10)
    assert "corrected" not in fit_latency(turns, max_lag=1).reading
    assert "corrected p" in fit_latency(turns.assign(noise=turns.index % 7), formula="noise", max_lag=1).reading


def test_primings_verdict_is_compared_within_the_same_columns():
    rng = np.random.default_rng(0)
    asks = rng.random((600, 12)) < 0.08
    answers = np.roll(asks, 1, axis=0)
    turns = worlds.play(rng, 5.0 * (asks | answers) - 1, kind=2 * asks + answers)
    transcripts = speak(turns)
    utterances = transcripts.utterances
    turn = (utterances["speaker"] != utterances["speaker"].shift()).cumsum() - 1
    utterances["act"] = turns["kind"].to_numpy()[turn]
    plain, within = (fit_priming(transcripts, within=names).effects["finding"] for names in ((), ["act"]))
    assert (plain["partner_prime"], within["partner_prime"]) == ("priming", "association")


def test_linked_speakers_are_one_person_but_not_for_the_papers_baseline():
    people = worlds.recurring(0, pull=1, shape=(100, 16))
    turns = people.assign(person=people["speaker"], speaker=2 * people["conversation"] + people["speaker"] % 2)
    linked, apart = measure_accommodation(turns, max_n=1), measure_accommodation(turns.drop(columns="person"), max_n=1)
    assert (linked.verdict["clusters"], apart.verdict["clusters"]) == ("conversations", "circles")
    assert linked.speakers["speaker"].nunique() == 8
    assert linked.verdict["analytic_p"] == pytest.approx(apart.verdict["analytic_p"])


def with_topics(length, **world):
    """Each turn has three of its topic's twenty words, and a marked one a Spanish word of its own too."""
    turns, rng = simulate_turns(conversations=20, base=-1, **world), np.random.default_rng(0)
    topic = (rng.random(len(turns)) < 1 / length).cumsum()
    content = [" ".join(f"w{one}_{word}/eng" for word in rng.integers(20, size=3)) for one in topic]
    spanish = np.where(turns["marked"], [f"p{row}/spa" for row in turns.index], "it/eng")
    tagged = [f"the/eng a/eng of/eng {one} {other} of/eng a/eng" for one, other in zip(spanish, content, strict=True)]
    return turns.assign(tagged=tagged, marked_language="spa")


@pytest.mark.parametrize("length", [3, 10])
def test_the_length_of_topics_is_measured_from_content_words(length):
    found = topic_length(find_openings(with_topics(length)).sequence)
    assert found.topic_length_low < found.topic_length == pytest.approx(length, rel=0.25)


def test_topics_are_ruled_out_only_if_those_as_short_as_the_corpuss_own_are():
    short, long = (measure_accommodation(with_topics(length, effect=1)) for length in (2, 30))
    assert (short.verdict["topics"], long.verdict["topics"]) == ("cannot be told", "ruled out")
    assert "answers tend to match" in short.reading and "speakers accommodate" in long.reading


def test_miamis_e_value_topics_and_plain_model(miami):
    verdict = measure_accommodation(marked_code(make_turns(miami), "overall")).verdict
    assert (verdict["e_value"], verdict["logistic_odds_ratio"]) == pytest.approx((2.5, 3.41), abs=0.1)
    assert (verdict["topics"], verdict["estimate"]) == ("cannot be told", pytest.approx(0.197, abs=0.01))


def test_one_word_turns_are_not_explained_away_by_erasing_them():
    turns = simulate_turns(conversations=12, base=-1, effect=1.5)
    tagged = np.where(turns["marked"], [f"p{row}/spa" for row in turns.index], "it/eng")
    assert measure_accommodation(turns.assign(tagged=tagged, marked_language="spa")).finding == "accommodation"


@given(st.integers(1, 9), st.integers(20, 60), st.integers(0, 999))
def test_no_rate_is_impossible_and_few_cases_are_counted(conversations, turns, seed):
    result = measure_accommodation(
        simulate_turns(conversations=conversations, turns=turns, base=-2, effect=6, seed=seed), max_n=1
    )
    assert result.summary["expected"].dropna().between(0, 1).all()
    verdict = result.verdict
    if verdict["finding"] == "accommodation":
        assert ("% of full answers" in result.reading) == pd.notna(verdict["expected"])
        assert verdict["in_kind"] >= 30 or f"{verdict['in_kind']} of them were answered in kind" in result.reading


def test_runs_of_long_turns_are_no_accommodation_to_a_word_in_untagged_talk():
    rng, rows = np.random.default_rng(0), []
    for conversation in range(48):
        is_long = False
        for turn in range(150):
            is_long = rng.random() < (0.8 if is_long else 0.2)
            words = rng.choice(["always", "this", "that"], 30 if is_long else 3, p=[0.04, 0.48, 0.48])
            rows.append((f"c{conversation}", f"s{conversation}_{turn % 2}", " ".join(words)))
    table = pd.DataFrame(rows, columns=["conversation", "speaker", "text"])
    untagged, tagged = (
        measure_accommodation(make_turns(read(table, **options)), ["always"]).verdict
        for options in ({}, {"unmarked": "eng"})
    )
    assert abs(untagged["estimate"]) < 0.04  # Three standard errors. If lengths are not held fixed, it is 0.18.
    assert untagged[["estimate", "p"]].tolist() == tagged[["estimate", "p"]].tolist()
