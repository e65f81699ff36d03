"""Which labels are one person: roles, numbers, codes, namesakes, and the users of replayed chats."""

import json

import pandas as pd
import pytest

from corpora_adapters import read

PROMPT = "Why does the sea rise and fall twice a day?"
ANSWER = "The moon pulls the water towards it on one side of the earth, and leaves it behind on the other side of it."


def files(folder, casts, suffix="csv", **options):
    for at, cast in enumerate(casts):
        header, sign = ("speaker,text\n", ",") if suffix == "csv" else ("", ": ")
        lines = [
            f"{name}{sign}hola {(at + 2) * 'ja'} {(turn + 1) * 'no'}\n" for turn in range(2) for name in cast.split("/")
        ]
        (folder / f"f{at}.{suffix}").write_text(header + "".join(lines), encoding="utf-8")
    return read(folder, **options)


def people(transcripts):
    return transcripts.speakers["person"].nunique()


def said(transcripts):
    return " ".join(transcripts.notes["message"])


def logs(folder, openings, name="{model}", **about):
    """Each model's chats begin with these messages, and end with an answer of its own."""
    for model in ("alpha", "beta", "gamma"):
        for opening in openings:
            texts = [*opening, f"The answer of {model} to {len(opening[-1])} letters."]
            messages = [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)]
            with (folder / f"{name.format(model=model)}.jsonl").open("a") as file:
                print(json.dumps({"model": model, "messages": messages} | about), file=file)
    return read(folder)


@pytest.mark.parametrize("name", ["all", "{model}"])
def test_a_replayed_dialogue_has_one_user(tmp_path, name):
    found = logs(tmp_path, [[PROMPT, ANSWER, "¿Y el sol?"], ["Hi", "Hello!", PROMPT, ANSWER, "¿Y en un lago?"]], name)
    assert found.speakers.groupby("role")["person"].nunique().to_dict() == {"human": 2, "model": 6}
    assert "6 chats begin with the same prompt and answer as another, so their users count as 2" in said(found)


@pytest.mark.parametrize("opening", [[PROMPT + ANSWER], ["Hi", "Hello!", PROMPT], ["Hello", 2 * ANSWER, PROMPT]])
def test_a_shared_prompt_or_greeting_links_nobody(tmp_path, opening):
    speakers = logs(tmp_path, [opening]).speakers
    assert speakers["person"].tolist() == speakers["speaker"].tolist()


def test_a_users_id_comes_before_the_opening(tmp_path):
    speakers = logs(tmp_path, [[PROMPT, ANSWER, "¿Y el sol?"]], user_id="u7").speakers
    assert set(speakers.query("role == 'human'")["person"]) == {"u7"}


@pytest.mark.parametrize("suffix", ["csv", "txt"])
@pytest.mark.parametrize("cast", ["Caller/Agent", "Enquêteur/Enquêté", "Locuteur 1/Locuteur 2", "INT/INV/PAR"])
def test_roles_are_not_linked_by_their_company(tmp_path, cast, suffix):
    found = files(tmp_path, [cast] * 3 + ["Doctor/Patient"] * 3, suffix)
    assert people(found) == len(found.speakers) == 3 * len(cast.split("/")) + 6


@pytest.mark.parametrize(
    ("cast", "count"),
    [
        ("说话人1/说话人2", 6),
        ("Konuşmacı A/Konuşmacı B", 6),
        ("Interviewer/Parlante 1/Parlante 2", 9),
        ("Interviewerin/Befragte", 6),
        ("INT/PAR", 6),
        ("Mamá/Niño", 6),
        ("Mamá/Ana", 2),
        ("INT/CAR", 4),
        ("INT/P1", 4),
        ("Ana B/Ben A", 2),
    ],
)
def test_which_labels_are_new_people_in_each_table(tmp_path, cast, count):
    assert people(files(tmp_path, [cast] * 3)) == count


def test_those_whom_tables_merge_are_named_with_the_flag_that_parts_them(tmp_path):
    casts = ["Tutor/Learner"] * 2 + ["Ana/Ben", "Cy/Dee"]
    note = "all the tables: Learner (2 files), Tutor (2 files). If not, give `local_speakers=True`."
    assert note in said(files(tmp_path, casts))
    assert people(files(tmp_path, casts, local_speakers=True)) == 8


def test_a_label_that_is_always_beside_a_role_is_noted():
    table = pd.DataFrame({"conversation": list("aabbcc"), "speaker": ["Customer", "Vendor"] * 3, "text": "hola"})
    assert "'Vendor' is one person, though it stands beside a role in every conversation" in said(read(table))


@pytest.mark.parametrize(
    ("casts", "count", "note"),
    [
        (["RA/P01", "RA/P01", "RA/P02", "RA/P02"], 6, "are 2 people: P01 (2 files), P02 (2 files)"),
        (["RA/P01"] * 2, 4, "new person in each file: P01 (2 files)"),
        (["S00/S01", "S00/S01", "S00/S02", "S00/S02"], 8, "new person in each file: S00 (4 files)"),
    ],
)
def test_a_code_is_one_person_if_other_files_have_other_codes(tmp_path, casts, count, note):
    found = files(tmp_path, casts, "txt")
    assert people(found) == count and note in said(found)


def alex(sexes, ages, **options):
    speakers = ["Alex", "Rosa", "Alex", "Luis", "Alex", "Eva"]
    table = pd.DataFrame({"conversation": list("aabbcc"), "speaker": speakers, "sex": list(sexes), "age": ages})
    return read(table.assign(text="hola"), **options)


def test_namesakes_of_two_sexes_in_a_table_are_two_people():
    ages = [19, 50, 67, 30, 20, 41]
    found = alex("ffmmff", ages)
    assert found.utterances["speaker"][::2].tolist() == ["Alex (female)", "Alex (male)", "Alex (female)"]
    assert people(found) == 5 and "a female and a male speaker: Alex" in said(found)
    assert people(alex("ffmmff", ages, local_speakers=False)) == 4


def test_ages_alone_and_the_columns_of_a_conversation_part_nobody():
    found = alex("fffmff", [19, 50, 67, 30, 20, 41])
    assert people(found) == 4 and "very different ages: Alex" in said(found)
    assert people(alex("ffmmff", [3, 3, 4, 4, 5, 5])) == 4
