import numpy as np
import pandas as pd
import pytest

from dialogcs import AnalysisError, Settings, measure_accommodation, run_study
from dialogcs.reasons import Reason
from dialogcs.simulate import simulate_transcripts, simulate_turns
from dialogcs.social import compare_corpora, compare_speakers
from dialogcs.social.fourfold import Fourfold
from experiments.social_worlds import society

TURNS, PEOPLE = society(0, "40 dyads", difference=1.2)
RESULT = measure_accommodation(TURNS)


def groups(by, people=PEOPLE, **options):
    return compare_speakers(RESULT, people).groups(by, **options)


def test_a_planted_difference_is_found_and_age_is_not():
    sex, age = (row for _, row in groups(["sex", "age"]).iterrows())
    planted = np.exp(1.2 if sex["level"] == "female" else -1.2)
    assert np.log(sex["ratio"]) == pytest.approx(np.log(planted), abs=0.5) and sex["finding"] == "differ"
    assert sex["p_holm"] == pytest.approx(2 * sex["p"])
    assert sex["p"] < 0.001
    assert sex["clusters"] == "circles"
    assert age["level"] == "per unit"
    assert age["ci_low"] < 1 < age["ci_high"]


def test_a_groups_odds_ratio_is_mantel_and_haenszels():
    tables = Fourfold(RESULT.openings, "local").tables()
    prompter = RESULT.openings.sequence.speaker.names[tables["prompter"]]
    sums = tables.groupby(PEOPLE["sex"].to_numpy()[prompter])[["R", "S"]].sum()
    row = groups("prompter_sex", reference="male").iloc[0]
    assert row[["odds_ratio", "reference_odds_ratio"]].tolist() == pytest.approx((sums["R"] / sums["S"]).tolist())


def test_a_film_is_clustered_by_speaker_and_holds_its_level():
    rows = []
    for seed in range(25):
        turns, people = society(seed, "1 film")
        rows.append(compare_speakers(measure_accommodation(turns), people).groups("sex").iloc[0])
    assert {row["clusters"] for row in rows} == {"people and conversations"}
    assert sum(row["p"] < 0.05 for row in rows) <= 3


def test_a_control_takes_away_what_it_explains():
    people = PEOPLE.assign(height=np.random.default_rng(0).normal(170, 4, 80) - 14 * (PEOPLE["sex"] == "female"))
    assert groups("height", people)["p"].item() < 0.02
    assert groups("height", people, control="sex")["p"].item() > 0.05


def test_spelling_and_order_make_no_difference():
    messy = PEOPLE.assign(sex=PEOPLE["sex"].where(PEOPLE.index < 40, " " + PEOPLE["sex"].str.upper()))
    messy = messy.assign(age=messy["age"].astype(str)).rename(columns={"sex": "Sex"})[::-1]
    assert groups(["sex", "AGE"], messy)["p"].tolist() == pytest.approx(groups(["sex", "age"])["p"].tolist())


def test_unknown_values_are_counted_and_tiny_groups_get_a_reason():
    people = PEOPLE.copy()
    people.loc[:9, "sex"], people.loc[20, "sex"] = None, "other"
    table = groups("sex", people)
    assert (table["missing"] > 0).all()
    assert table["p"].notna().tolist() == [True, False]
    assert "other has fewer than 3 speakers" in table["reason"][1]


def test_attributes_of_pairs_conversations_and_turns():
    conversations = pd.DataFrame({"conversation": range(40), "corpus": ["home", "work"] * 20})
    table = compare_speakers(RESULT, PEOPLE, conversations).groups(["same_sex", "corpus"])
    assert table["of"].tolist() == ["pair", "conversation"]
    assert table["p"].notna().all()
    planted = measure_accommodation(simulate_turns(effect=1, one_sided=True))
    assert compare_speakers(planted).groups("follows", reference="False")["ci_low"].item() > 2


@pytest.mark.parametrize(
    ("by", "people", "options", "message"),
    [
        ("sexe", PEOPLE, {}, "Did you mean 'sex'"),
        ("role", PEOPLE.assign(role="adult"), {}, "role is adult wherever"),
        ("role", PEOPLE.assign(role=None), {}, "no speaker whose role is known"),
        ("name", PEOPLE.assign(name="n" + PEOPLE["speaker"].astype(str)), {}, "at most 20 groups"),
        ("sex", PEOPLE.assign(gender=PEOPLE["sex"]), {"controls": "gender"}, "cannot be told apart"),
        ("sex", PEOPLE, {"reference": "F"}, "no data for the reference 'F'"),
        ("sex", PEOPLE.assign(speaker=PEOPLE["speaker"] + 100), {}, "matches no speaker"),
        ("sex", pd.concat([PEOPLE, PEOPLE]), {}, "two rows for '0'"),
        ("sex", PEOPLE.drop(columns="speaker"), {}, "a column 'speaker'"),
        ("marked", PEOPLE, {}, "changes from one of a speaker's turns"),
    ],
)
def test_what_cannot_be_compared_is_named(by, people, options, message):
    with pytest.raises(AnalysisError, match=message):
        groups(by, people, **options)


def test_separation_is_no_result():
    turns = simulate_turns(conversations=20, effect=1)
    echo = turns["speaker"].isin(turns["speaker"].unique()[1:10:2])
    turns = turns.assign(marked=turns["marked"].mask(echo, turns["marked"].shift(fill_value=False)), echo=echo)
    row = compare_speakers(measure_accommodation(turns)).groups("echo").iloc[0]
    assert np.isnan(row["p"])
    assert "0 or infinity" in row["reason"]


def test_corpora_differ_by_their_pull_and_not_by_their_scenes_length():
    talks, strong = (measure_accommodation(simulate_turns("sticky", effect=e, seed=e)) for e in (1, 2))
    scenes = measure_accommodation(simulate_turns("sticky-scenes", effect=1, conversations=6000, characters=300))
    table = compare_corpora({"talks": talks, "scenes": scenes, "strong": strong}).set_index("level")
    assert table.loc["strong", "ci_low"] < np.e < table.loc["strong", "ci_high"]
    assert table.loc["strong", "p"] < 0.001
    assert table.loc["scenes", "allowance"] > 1.15
    assert table.loc["scenes", "p"] > 0.05


def test_corpora_keep_their_gaps():
    talks = [simulate_turns(conversations=8, effect=1, seed=seed) for seed in (0, 1)]
    talks[1]["after_gap"] = talks[1].index % 3 == 0
    results = {name: measure_accommodation(turns) for name, turns in zip("ab", talks, strict=True)}
    tables = Fourfold(results["b"].openings, "local").tables().query("R + S > 0")
    assert compare_corpora(results)["triggers"].item() == tables["triggers"].sum()


def test_groups_coded_as_numbers_are_groups():
    # The middle group follows most, which a slope would miss.
    code = np.where(PEOPLE["sex"] == "female", 2, np.where(PEOPLE.index % 2, 1, 3))
    coded = groups("group=1", PEOPLE.assign(group=code))
    named = groups("group", PEOPLE.assign(group=np.array(list("-abc"))[code]), reference="A")
    assert coded["level"].tolist() == ["2", "3"] and coded["p"][0] < 0.01
    assert coded["p"].tolist() == pytest.approx(named["p"].tolist())
    assert groups("I(group)", PEOPLE.assign(group=code))["level"].tolist() == ["per unit"]


def test_the_reference_is_the_control_or_the_largest_group_that_is_well_measured():
    arms = PEOPLE.assign(arm=np.where(PEOPLE.index < 30, "Control", "taught"))
    assert groups("arm", arms)["reference"].item() == "Control"
    brief = TURNS[(TURNS["speaker"] >= 50) | (TURNS.groupby("conversation").cumcount() < 50)]
    people = PEOPLE.assign(arm=np.where(PEOPLE.index < 50, "many, but brief", "few, but long"))
    assert compare_speakers(measure_accommodation(brief), people).groups("arm")["reference"].item() == "few, but long"


def test_an_interval_that_holds_everything_is_no_result():
    row = groups("arm", PEOPLE.assign(arm=np.where(PEOPLE.index.isin([0, 1, 2]), "few", "many"))).iloc[0]
    assert row["reason"] == Reason.TOO_WIDE.format(times=1000) and row["p"] > 0.05
    assert row[["odds_ratio", "ratio", "ci_low", "ci_high"]].isna().all()


def test_those_who_say_mmhm_more_do_not_follow_less():
    turns = simulate_turns("listeners", conversations=300, listening=0.3)
    row = compare_speakers(measure_accommodation(turns)).groups("sex").iloc[0]
    assert 0.6 < row["ci_low"] < 1 < row["ci_high"] < 1.7


def test_corpora_keep_their_choice_of_responders():
    talks = (simulate_turns(conversations=12, effect=2, one_sided=True, seed=seed) for seed in (2, 3))
    results = {
        str(follows): measure_accommodation(turns, responder=f"follows={follows}")
        for follows, turns in zip((False, True), talks, strict=True)
    }
    row = compare_corpora(results).iloc[0]
    assert 3 < row["ci_low"] < np.exp(2) < row["ci_high"]


def test_a_study_corrects_its_languages_together():
    transcripts = simulate_transcripts(conversations=24, turns=100, effect=1, base=-1)
    second_half = transcripts.tokens.index >= len(transcripts.tokens) / 2
    tags = transcripts.tokens["language"].astype(object)
    transcripts.tokens["language"] = tags.mask(second_half & (tags == "spa"), "cat")
    table = run_study(transcripts, Settings(compare=["sex"])).tables["groups"].set_index("language")
    assert table["p_holm"]["overall"] == table["p"]["overall"]
    assert table["p_holm"][["spa", "cat"]].min() == pytest.approx(min(2 * table["p"][["spa", "cat"]].min(), 1))
