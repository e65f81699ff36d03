"""Small, seeded runs of the worlds of ``experiments.claims_about_people``, and what the words make of them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora_adapters import Transcripts
from dialogcs import compare_speakers, compare_usage, make_turns, marked_code, measure_accommodation, measure_alignment
from dialogcs.errors import PeopleInDoubt
from dialogcs.simulate import simulate_transcripts, simulate_turns
from dialogcs.social.convergence import convergence
from dialogcs.social.reading import read_groups
from dialogcs.turns.openings import find_openings
from experiments import claims_about_people as worlds


def social(turns):
    return compare_speakers(measure_accommodation(turns, max_n=1))


@pytest.mark.parametrize(
    ("name", "runs", "most"),
    [
        ("groups: one drifts more", 6, 1),
        ("usage: six families", 10, 1),
        ("usage: six families, one investigator", 10, 1),
        ("usage: age, generation held fixed", 20, 2),
    ],
)
def test_false_claims_are_rare(name, runs, most):
    assert sum(map(worlds.NULL[name], range(runs))) <= most


@pytest.mark.parametrize("name", list(worlds.REAL))
def test_true_claims_are_made(name):
    assert any(map(worlds.REAL[name], range(4)))


def test_a_group_that_keeps_to_its_language_does_not_follow_more():
    turns = pd.concat(
        worlds.dyads(seed, pull=(1, 1), sticky=(2.5, 0)).eval(f"conversation = conversation + {100 * seed}")
        for seed in range(4)
    )
    groups = social(turns.assign(speaker=turns["speaker"] + 100 * turns["conversation"])).groups("group")
    assert groups["p"].item() < 0.05 and groups["finding"].item() == "association"
    assert "could explain that" in read_groups(groups)


def test_speakers_whose_talk_drifts_more_do_not_follow_more():
    found = social(worlds.dyads(0, drift=(2, 0)))
    assert found.heterogeneity["finding"].item() == "association"
    assert "signs" not in found.reading


def test_repeating_words_makes_no_leader_and_no_difference():
    turns = simulate_turns("repetition", conversations=12, turns=800, repeating=0.6)
    quiet = simulate_turns("repetition", conversations=12, turns=800, repeating=1e-9, seed=1)
    quiet = quiet.assign(**{name: "q" + quiet[name].astype(str) for name in ("conversation", "thread", "speaker")})
    both = pd.concat([turns.assign(group="a"), quiet.assign(group="b")], ignore_index=True)
    found = social(both.drop(columns="person", errors="ignore"))
    assert found.groups("group")["finding"].item() == found.heterogeneity["finding"].item() == "repetition"


def test_a_gap_that_narrows_less_than_strangers_is_no_divergence():
    row = convergence(find_openings(worlds.dyads(3, rise=-1.5, alike=0.8))).summary.iloc[0]
    assert row["estimate"] < 0 < row["observed"] and row["p_holm"] < 0.05
    assert row["finding"] == "no evidence"


def people_of_ages(ages, shares):
    """Each row of ``ages`` is one person's recordings."""
    person = np.repeat(range(len(ages)), len(ages[0]))
    speakers = pd.DataFrame({"conversation": range(len(person)), "speaker": range(len(person)), "age": np.ravel(ages)})
    tests, [outcome] = worlds.usage(speakers.assign(person=person.astype(str)), 0 * person, np.random.default_rng(0))
    return tests.groups([outcome._replace(total=500 * np.ravel(shares))], "age").set_index("compares")


def test_an_age_has_one_slope_between_people_and_another_within_them():
    first, years = np.arange(20, 60, 5)[:, None], np.arange(4)
    noise = np.random.default_rng(0).normal(0, 0.002, (8, 4))
    rows = people_of_ages(first + years, 0.8 - 0.01 * first + 0.02 * years + noise)
    assert rows["estimate"].to_dict() == pytest.approx({"between people": -0.01, "within people": 0.02}, abs=0.001)
    assert set(rows["finding"]) == {"differ"} and set(rows["people"]) == {8}


def test_one_childs_recordings_speak_for_that_child():
    ages = np.linspace(2, 3, 12)[None]
    rows = people_of_ages(ages, 0.3 * ages - 0.4 + np.random.default_rng(0).normal(0, 0.02, 12))
    assert rows["finding"].tolist() == ["too few data", "differ"]
    assert rows.loc["within people", ["people", "clusters"]].tolist() == [1, "conversations"]


def test_a_control_gives_the_coefficient_of_the_larger_model():
    transcripts = simulate_transcripts(conversations=20, turns=30)
    found = compare_usage(transcripts, ["age", "sex"], control="sex")
    each = found.speakers
    design = np.column_stack([each["age"], each["sex"] == "male", np.ones(len(each))]).astype(float)
    assert found.groups["estimate"][0] == pytest.approx(np.linalg.lstsq(design, each["share_eng"])[0][0])
    assert found.groups.groupby("attribute")["control"].first().to_dict() == {"age": "sex", "sex": None}
    assert "with sex held fixed" in found.reading


def test_no_test_runs_while_it_is_open_who_is_one_person():
    transcripts = simulate_transcripts(conversations=4, turns=20)
    transcripts.speakers["person"] = [None, *transcripts.speakers["speaker"][1:]]
    for analyse in (compare_usage, lambda given: measure_alignment(make_turns(given))):
        with pytest.raises(PeopleInDoubt, match="draft_speaker_table"):
            analyse(transcripts)


def test_the_command_stops_with_a_draft_and_runs_once_that_is_given(cli, tmp_path):
    (talk := tmp_path / "talk").mkdir()
    for month in (1, 3, 5, 7):
        (talk / f"m{month}.cha").write_text(
            "@Begin\n@Languages:\teng, spa\n@Participants:\tCHI Ana Target_Child, MOT Mother\n"
            f"@ID:\teng|c|CHI|2;0{month}.11||||Target_Child|||\n@Date:\t12-MAR-2001\n"
            f"*CHI:\tI see {'my ' * month}perro@s .\n*MOT:\tyes that is a dog .\n@End\n"
        )
    arguments = ["analyze", talk, "--out", tmp_path / "out", "--only", "accommodation", "--anonymous"]
    run = cli(*arguments)
    assert run.code == 2 and "speakers-draft-1.csv" in run.err and not (tmp_path / "out").exists()
    assert cli(*arguments, "--speakers", tmp_path / "speakers-draft-1.csv").code == 0


def figures(transcripts):
    turns, by = make_turns(transcripts), ["sex", "age", "prompter_sex"]
    found = compare_speakers(measure_accommodation(marked_code(turns, "spa"), max_n=1), transcripts.speakers)
    tables = {"groups": found.groups(by), "heterogeneity": found.heterogeneity, "leaders": found.leaders}
    tables |= {"convergence": found.convergence.summary, "dyads": found.convergence.dyads}
    tables |= compare_usage(transcripts, by).tables() | measure_alignment(turns, "length").tables()
    return {name: np.sort(table.select_dtypes(float), axis=0) for name, table in tables.items()}


@pytest.fixture(scope="module")
def named():
    transcripts = simulate_transcripts(conversations=16, turns=100, effect=1, base=-1)
    return transcripts, figures(transcripts)


@settings(max_examples=2)
@given(seed=st.integers(0, 1000))
def test_no_figure_depends_on_names_or_order(named, seed):
    transcripts, expected = named
    rng, tables = np.random.default_rng(seed), dict(vars(transcripts))
    for key, ids in (("speaker", "speakers"), ("conversation", "conversations")):
        names = dict(zip(tables[ids][key], (f"x{one}" for one in rng.permutation(len(tables[ids]))), strict=True))
        tables = {name: one.assign(**{key: one[key].map(names)}) if key in one else one for name, one in tables.items()}
    for name in ("tokens", "utterances", "conversations"):
        tables[name] = tables[name].sort_values("conversation", kind="stable", ignore_index=True)
    for name, table in figures(Transcripts(**tables)).items():
        np.testing.assert_allclose(table, expected[name], atol=1e-7, err_msg=name)


@pytest.mark.parametrize(
    ("of", "said"),
    [("prompter", "teacher is followed more than pupil"), ("responder", "following is stronger for teacher")],
)
def test_the_sentence_says_who_follows_and_who_is_followed(of, said):
    row = {"attribute": "role", "of": of, "level": "teacher", "reference": "pupil", "finding": "differ"}
    row |= {"ratio": 3, "ci_low": 2, "ci_high": 4, "p_holm": 0.01, "speakers": 20, "reference_speakers": 20}
    assert said in read_groups(pd.DataFrame([row | {"clusters": "circles", "control": None, "compares": None}]))
