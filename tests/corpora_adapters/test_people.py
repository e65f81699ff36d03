import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora_adapters import Transcripts, draft_speaker_table, read
from corpora_adapters.speakers.people import with_people


def speaker(code, name="", role="Adult", age=None, sex=None, corpus="c"):
    return {"code": code, "name": name or code, "role": role, "age": age, "sex": sex, "corpus": corpus}


def child(name, born, age, *others, **known):
    """A file in which a child who was born in this year, such as 2000.4, is recorded at this age."""
    date = pd.Timestamp("2000-01-01") + pd.Timedelta(days=365.25 * (born + age - 2000)) if born else None
    return date and f"{date:%d-%b-%Y}", [speaker("CHI", name, "Target_Child", age, **known), *others]


def linked(files, names=None):
    names = names or [f"f{at}" for at in range(len(files))]
    rows = [
        {"speaker": f"{name}:{one['code']}"} | one for name, (_, own) in zip(names, files, strict=True) for one in own
    ]
    conversations = pd.DataFrame({"conversation": names, "date": [date for date, _ in files], "source": "a/b.cha"})
    return with_people(Transcripts(pd.DataFrame(), pd.DataFrame(), pd.DataFrame(rows), conversations))


def people(*files):
    return linked(files).speakers["person"].tolist()


MOTHER, LINDA = speaker("MOT", role="Mother"), speaker("LIN", "Linda", "Investigator")
AGES = [2.03, 2.21, 2.47, 2.62, 2.87, 3.12]


def test_a_child_is_linked_and_so_is_whoever_lives_with_them():
    files = [
        child(name, born, age, MOTHER, LINDA) for name, born in (("Ana", 2000.4), ("Bo", 2001.7)) for age in AGES[:2]
    ]
    assert people(*files) == ["Ana", "MOT of Ana", "Linda"] * 2 + ["Bo", "MOT of Bo", "Linda"] * 2
    assert "12 speakers of different files are 5 people: Linda (4 files)" in linked(files).notes["message"].item()


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ([child("Timmy", 2000.4, 2.03), child("Tim", 2000.4, 2.47, corpus="other")], 1),
        ([child("Kathryn", 2000.4, 2.03), child("Kathryn_Poon", None, 2.47)], 1),
        ([child("", 2000.4, age) for age in AGES], 1),
        ([child("", born, age) for born in (2000.4, 2001.1) for age in AGES], 2),
        ([*(child("Ana", 2000.4, age) for age in AGES), child("Ana", 2001.4, 2.3)], 1),  # A slip in the date.
        ([*(child("Ana", 2000.4, age) for age in AGES), child("Ana", 1995.1, 7.3)], 2),
        ([child("Ana", 2000.4, 2.03), child("Ana", 2001.2, 2.47)], 2),
        ([child("Ana", None, 2.03), child("Ana", None, 2.47, corpus="other")], 2),
        ([child("Ana", None, 2.03), child("Ana", None, 6.47)], 2),
        ([child("Alex", None, 2.03, sex="male"), child("Alex", None, 2.47, sex="female")], 2),
        ([child("Child01", 2000.4, 2.03), child("Child02", 2000.4, 2.03)], 2),
        ([child("", None, 2.03), child("", None, 2.47)], 2),
        ([child("", 2000 + at / 40, 5.47 - at / 41) for at in range(40)], 40),  # A class, recorded in one week.
        ([(None, [speaker("MAR", name, age=45, sex="female")]) for name in ("María", "Maria", "Marcela")], 2),
        ([(None, [speaker("MAR", "Maria", age=age)]) for age in (25, 61)], 2),
        ([(None, [speaker("OSE", "Other_Speaker", age=20), speaker("PAR", age=20)])] * 3, 6),
        ([(None, [speaker("AN1", "Ana", age=20), speaker("AN2", "Ana", age=20)])] * 2, 4),
    ],
)
def test_how_many_people_the_evidence_shows(files, count):
    assert pd.Series(people(*files)).nunique() == count
    assert None not in people(*files)


def test_a_mother_is_not_another_childs_though_she_has_the_same_name():
    maria = speaker("MOT", "Maria", "Mother", 30)
    assert len(set(people(child("Ana", 2000.4, 2.03, maria), child("Bo", 2001.7, 2.03, maria)))) == 4


def test_bare_names_are_linked_only_by_the_company_that_they_keep():
    def count(*casts):
        rows = [{"speaker": f"f{at}:{name}", "name": name} for at, cast in enumerate(casts) for name in cast.split()]
        files = pd.DataFrame({"conversation": [f"f{at}" for at in range(len(casts))], "source": ""})
        return with_people(Transcripts(None, None, pd.DataFrame(rows), files)).speakers["person"].nunique()

    assert count("Ana Ben", "Ana Ben", "Cy Dee", "Cy Dee") == 4
    assert count("Ana Ben", "Ana Cy", "Ben Dee", "Cy Dee") == 8
    assert count("Ana Ben Cy Dee", "Ana Ben Eve Flo", "Gus Hal", "Ida Jo") == 12
    assert count(*["Médico Paciente"] * 4) == 8


@settings(max_examples=10)
@given(st.permutations(range(12)), st.permutations(range(12)))
def test_neither_the_order_nor_the_names_of_files_matter(order, names):
    files = [child(name, 2000.4, age, MOTHER, LINDA) for name, age in zip(["Ana", "Anna"] * 3, AGES, strict=True)]
    files += [child("Ana", 2003.1, age, MOTHER) for age in AGES]
    found = linked([files[at] for at in order], [f"x{names[at]}" for at in order]).speakers.set_index("speaker")
    for row in linked(files).speakers.itertuples():
        file, code = row.speaker.split(":")
        assert found.loc[f"x{names[int(file[1:])]}:{code}", "person"] == row.person


CHAT = """@Begin
@Languages:\teng, spa
@Participants:\tCHI Ana Target_Child, MOT Mother
@ID:\teng|c|CHI|2;0{month}.11||||Target_Child|||
@ID:\teng|c|MOT|||||Mother|||
@Date:\t12-MAR-2001
*CHI:\thello number{month} .
*MOT:\thi .
@End
"""


def test_mixed_evidence_is_left_open_until_a_speaker_table_settles_it(tmp_path):
    for month in (1, 3, 5, 7):
        (tmp_path / f"m{month}.cha").write_text(CHAT.format(month=month))
    transcripts = read(tmp_path)
    assert transcripts.speakers["person"].isna().tolist() == [True, False] * 4
    assert "people in doubt" in set(transcripts.notes["topic"])

    draft = draft_speaker_table(transcripts)
    assert draft["in_doubt"].tolist() == [True] * 4 + [False] * 4
    assert read(tmp_path, speakers=draft).speakers["person"].nunique() == 8
    settled = read(tmp_path, speakers=draft[:4].assign(person="Ana")).speakers
    assert settled["person"].tolist() == ["Ana", "MOT of Ana"] * 4
    assert settled["speaker"][0] == "m1:CHI" and settled["age"].nunique() == 4
    assert "evidence" not in settled


def test_the_five_children_and_those_around_them(data):
    speakers = read(data / "children").speakers
    by_role = speakers.groupby("role")["person"].nunique()
    assert by_role[["Target_Child", "Mother", "Father"]].tolist() == [5, 5, 4]
    assert speakers.query("person == 'Timmy'")["age"].agg(["min", "max"]).tolist() == [1.47, 3.57]


def test_maria_is_one_person_and_those_who_look_in_are_not(miami):
    files = miami.speakers["person"].value_counts()
    assert files[files > 1].to_dict() == {"Maria": 15, "Miguel": 2}


def test_a_full_name_in_several_chats_is_one_person_and_a_first_name_is_noted(tmp_path):
    for at, friend in enumerate(["Ben", "Ben", "Cy"]):
        chat = f"14/03/2024, 21:41 - Rosa Díaz: hola {at}\n1{at + 4}/03/2024, 21:42 - {friend}: hello\n"
        (tmp_path / f"chat{at}.txt").write_text(chat, encoding="utf-8")
    found = read(tmp_path)
    assert found.speakers["person"].tolist().count("Rosa Díaz") == 3
    assert found.speakers["person"].nunique() == 4
    assert "new person in each file: Ben (2 files)" in found.notes.query("topic == 'namesakes apart'")["message"].item()
