import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora_adapters import read
from dialogcs import AnalysisError, LanguageChoice, Settings, compare_labels, make_turns, measure_choice, run_study
from dialogcs.study.anonymous import Anonymiser


def turns_of(rows, **columns):
    table = pd.DataFrame(rows, columns=["conversation", "speaker", "words_eng", "words_spa"])
    return table.assign(words=table["words_eng"] + table["words_spa"], **columns)


def single_prompts(answers, same_prompts):
    """English prompts, each in a chat of its own, and for each model whether its answers follow."""
    rows = [
        (
            f"{model}{n}",
            f"{model}{n}:{side}",
            3 * english,
            3 * (not english),
            model,
            f"{n}{'' if same_prompts else model}",
        )
        for model, followed in answers.items()
        for n, follows in enumerate(followed)
        for side, english in (("user", True), ("model", bool(follows)))
    ]
    return turns_of([row[:4] for row in rows], model=[row[4] for row in rows], text=[row[5] for row in rows])


def row_of(turns, level, by="model=a"):
    return measure_choice(turns, by).summary.set_index("level").loc[level]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=2, max_size=14).filter(
        lambda c: any(map(any, c))
    )
)
def test_the_table_is_what_a_plain_loop_counts(counts):
    mains = ["eng" if eng > spa else "spa" if spa > eng else None for eng, spa in counts]
    expected = {}
    for at in range(1, len(mains)):
        own = [main for main in mains[at % 2 : at : 2] if main]
        if mains[at - 1] and mains[at]:
            before = "none" if not own else "same" if own[-1] == mains[at - 1] else "other"
            expected.setdefault((mains[at - 1], before), []).append(mains[at] == mains[at - 1])
    found = measure_choice(turns_of([(1, "AB"[at % 2], *words) for at, words in enumerate(counts)])).summary
    cells = {(row.prompt_language, row.before): (row.openings, row.followed) for row in found.itertuples()}
    assert cells == {cell: (len(followed), np.mean(followed)) for cell, followed in expected.items()}


@pytest.mark.parametrize(("same_prompts", "compares"), [(True, "same prompts"), (False, "between people")])
def test_none_against_all_has_intervals_and_a_test(same_prompts, compares):
    turns = single_prompts({"a": [0] * 20, "b": [1] * 20}, same_prompts)
    none, every = row_of(turns, "a"), row_of(turns, "b")
    assert (none["ci_low"], every["ci_high"], every["compares"]) == (0, 1, compares)
    assert none["ci_high"] == pytest.approx(1 - 0.025 ** (1 / 20))
    assert every["p"] < 0.001


def test_pairs_find_what_separate_groups_cannot():
    answers = {"a": [1] * 45 + [0] * 55, "b": [1] * 55 + [0] * 45}
    assert (
        row_of(single_prompts(answers, True), "b")["p"] < 0.01 < 0.1 < row_of(single_prompts(answers, False), "b")["p"]
    )


def test_copies_of_an_answer_to_one_prompt_do_not_narrow_the_interval():
    followed = [1, 0] * 10
    once, copied = (single_prompts(dict.fromkeys(models, followed), True) for models in ("a", "abcde"))
    assert row_of(copied, "all")["ci_low"] == pytest.approx(row_of(once, "all")["ci_low"], abs=0.02)


def test_a_small_group_without_a_rare_event_is_no_finding():
    turns = single_prompts({"a": [1] * 480 + [0] * 20, "b": [1] * 20}, False)
    assert row_of(turns, "b")["p"] > 0.3


def test_two_people_with_many_turns_say_nothing_of_their_groups():
    rows = [
        (n, name, 3 * (name != "Ben"), 3 * (name == "Ben"))
        for n in range(20)
        for name in (f"p{n}", ["Ana", "Ben"][n % 2])
    ]
    turns = turns_of(rows, sex=["f" if row[1] == "Ana" else "m" for row in rows])
    assert measure_choice(turns, "sex").summary["p"].isna().all()


def test_numbers_make_no_groups_and_untagged_turns_are_refused():
    turns = single_prompts({"a": [1] * 30}, False)
    assert "makes no groups" in measure_choice(turns.assign(age=turns.index / 7), "age").summary["reason"].iloc[-1]
    with pytest.raises(AnalysisError, match="no word has a language tag"):
        measure_choice(turns.assign(words=0, words_eng=0, words_spa=0))


@pytest.fixture(scope="module")
def addressed():
    """Children who use English to their father alone. Each turn has one utterance to each parent."""
    rows = [
        (
            f"c{child}",
            f"{role}{child}",
            role,
            "more milk please" if to == "FAT" else "más leche",
            ["spa spa", "eng eng eng"][to == "FAT"],
            to,
        )
        for child in range(8)
        for _ in range(3)
        for role, to in (("child", "MOT"), ("child", "FAT"), ("mother", "CHI"))
    ]
    table = pd.DataFrame(rows, columns=["conversation", "speaker", "role", "text", "tags", "add"])
    return read(table.assign(room=table["conversation"].map(lambda name: "kitchen" if name < "c4" else "garden")))


def test_a_label_is_that_of_each_utterance_and_not_of_its_turn(addressed):
    found = compare_labels(addressed, "add=MOT", responder="role=child")
    english = found.summary.set_index("outcome").loc["main_eng"]
    assert (english["level"], english["estimate"], english["p"]) == ("FAT", 1, 2 / 2**8)
    assert english["ci_low"] < 0.9
    assert "100.0 points higher with FAT than with MOT" in found.reading


def test_the_reference_is_a_label_that_speakers_share_with_another(addressed):
    assert set(compare_labels(addressed, "add").summary["reference"]) == {"FAT"}


def test_anonymous_tables_keep_our_own_words_and_hide_the_labels(addressed):
    study = run_study(addressed, Settings(compare="add", only="choice"))
    choice, sequels, labels = (
        Anonymiser(study).table(name, study.tables[name]) for name in ("choice", "sequels", "labels")
    )
    assert choice["level"].iloc[0] == "all" and {"mixed", "spa"} <= set(sequels["prompt"])
    assert labels["level"].str.startswith("Group").all() and "MOT" not in sequels.to_csv()


def test_speakers_who_differ_are_not_taken_for_an_effect_of_the_label():
    rows = [
        (f"c{n}", f"s{n}", *(("yes", "eng") if n % 2 else ("sí", "spa")), ["calm", "cross"][(at > 0) == n % 2])
        for n in range(10)
        for at in range(10)
    ]
    talk = read(pd.DataFrame(rows, columns=["conversation", "speaker", "text", "tags", "mood"]))
    english = compare_labels(talk, "mood=calm").summary.iloc[0]
    assert (english["rate"], english["reference_rate"], english["estimate"], english["p"]) == (0.9, 0.1, 0, 1)


def test_function_transformer_and_study_agree(addressed):
    study = run_study(addressed, Settings(compare=["add", "room"], only=["choice", "usage"]))
    expected = measure_choice(make_turns(addressed), ["add", "room"]).summary
    assert set(expected["attribute"]) == {"all", "add", "room"}
    pd.testing.assert_frame_equal(study.tables["choice"], expected)
    pd.testing.assert_frame_equal(LanguageChoice(["add", "room"]).summarize(addressed.to_corpus()), expected)
    pd.testing.assert_frame_equal(study.tables["labels"], compare_labels(addressed, "add").summary)
    assert set(study.tables["usage"]["attribute"]) == {"room"}


def test_partner_present_and_sequels_by_hand(scratch):
    mia = read("examples/mia.csv")
    partner = compare_labels(mia, "partner=mother", responder="role=child").summary.iloc[0]
    assert (partner["level"], partner["utterances"], partner["reference_rate"]) == ("father", 7, 0)
    assert partner["rate"] == pytest.approx(4 / 7)
    mia.utterances = mia.utterances[
        mia.utterances["utterance"] != mia.utterances.query("text == 'with jam'")["utterance"].item()
    ]
    present = compare_labels(mia, "present", responder="role=child").summary.iloc[0]
    assert (present["level"], present["utterances"], present["reference_rate"]) == ("father", 12, 0.5)
    sequels = measure_choice(make_turns(read("examples/mia.csv"))).sequels.query("prompt == 'mixed'")
    assert sequels[["responder", "answer", "share"]].to_numpy().tolist() == [
        ["father", "eng", 1],
        ["mother", "mixed", 1],
    ]


def test_miami_has_the_rates_of_a_separate_implementation(miami):
    rows = measure_choice(make_turns(miami)).summary.query("before == 'other'").set_index("prompt_language")
    assert rows.loc[["eng", "spa"], "followed"].tolist() == pytest.approx([0.468, 0.355], abs=0.005)


def test_no_comparison_is_claimed_where_none_was_made(scratch):
    reading = compare_labels(read("examples/mia.csv"), "partner", responder="role=child").reading
    assert reading.endswith("with mother. The data allow no test.")


def test_a_difference_between_people_does_not_depend_on_the_order_of_their_recordings():
    generator, recordings = np.random.default_rng(0), []
    for number in range(60):
        guest = generator.integers(24)
        speakers = [f"guest{guest}", f"guest{(guest + 1) % 24}"] * 10
        english = generator.random(20) < 0.5
        rows = [(f"c{number}", who, 3 * one, 3 * (not one)) for who, one in zip(speakers, english, strict=True)]
        recordings.append(turns_of(rows, group=["ab"[int(who[5:]) % 2] for who in speakers]))
    forwards, backwards = (row_of(pd.concat(recordings[::step], ignore_index=True), "b", "group=a") for step in (1, -1))
    assert set(forwards["compares"]) == {"between people"} and forwards["p"].notna().all()
    assert backwards["p"].tolist() == pytest.approx(forwards["p"].tolist())
