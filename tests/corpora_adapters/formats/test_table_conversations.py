"""Which rows of a table are one conversation, who is one speaker, and what keeps its order."""

import pandas as pd
import pytest

from corpora_adapters import InputError, read
from corpora_adapters.files.writing import write_workbook

TWO = {"speaker": list("ABAABA"), "text": list("uvwxyz")}


def topics(transcripts):
    return set(transcripts.notes["topic"])


@pytest.mark.parametrize("name", ["Family", "Pair", "Group ID", "Dyad", "Interview", "child", "Stunde"])
def test_a_column_that_cuts_the_talk_into_runs_is_the_conversation(name):
    found = read(pd.DataFrame({name: list("111222"), "start": [1, 5, 9, 2, 6, 10], **TWO}))
    assert found.utterances["conversation"].tolist() == list("111222")
    assert found.utterances["text"].tolist() == TWO["text"]


@pytest.mark.parametrize("groups", ["hlhhlh", "hhhhhh", "hhllhh", "hhhhhl", "abcdef"])
def test_a_column_without_runs_of_talk_is_no_conversation(groups):
    assert len(read(pd.DataFrame({"group": list(groups), **TWO})).conversations) == 1


@pytest.mark.parametrize("name", ["start", "turn"])
def test_a_restart_is_never_interleaved(name):
    with pytest.raises(InputError, match=r'line 4: .* start again .*"conversation": "NAME"'):
        read(pd.DataFrame({name: [1, 2, 3, 1, 2, 3], **TWO}))


def test_each_conversation_has_its_own_day():
    times = ["23:58", "23:59", "00:01", "00:05", "00:06", "00:07"]
    found = read(pd.DataFrame({"conversation": list("111222"), "time": times, **TWO}))
    assert (found.utterances["start"] / 60).tolist() == [1438, 1439, 1441, 5, 6, 7]


def test_one_o_clock_follows_twelve():
    found = read(pd.DataFrame({"time": ["11:58", "12:58", "12:59", "1:01", "1:02", "2:00"], **TWO}))
    assert (found.utterances["start"] / 60).tolist() == [718, 778, 779, 781, 782, 840]


@pytest.mark.parametrize(
    ("one", "two", "people"),
    [
        ("A B", "B A", 4),
        ("SPEAKER_00 SPEAKER_01", "SPEAKER_00 SPEAKER_01", 4),
        ("1 2", "1 2 3", 5),
        ("Interviewer Ana", "Interviewer Ana", 3),
        ("Ana B", "Ana B", 2),
        ("Sa Pe", "Sa Pe", 2),
        ("P3 P7", "P3 P5", 3),
    ],
)
def test_a_label_that_is_no_name_is_a_new_person_in_each_conversation(tmp_path, one, two, people):
    tables = {"one": one.split(), "two": two.split()}
    tables = {name: pd.DataFrame({"speaker": labels, "text": "hola"}) for name, labels in tables.items()}
    for name, table in tables.items():
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    for given in (tmp_path, pd.concat(tables, names=["conversation", None])):
        assert len(read(given).speakers) == people
        assert len(read(given, local_speakers=False).speakers) == len({*one.split(), *two.split()})
        assert len(read(given, local_speakers=True).speakers) == len(f"{one} {two}".split())


def test_pairs_whose_rows_are_mixed_are_asked_about():
    table = pd.DataFrame({"pair": list("121212"), "speaker": ["Al", "Cy", "Bo", "Di", "Al", "Cy"], "text": "hola"})
    with pytest.raises(InputError, match="rows of different 'pair' are mixed"):
        read(table)
    assert len(read(table, columns={"conversation": "pair"}).conversations) == 2
    assert len(read(table, columns={"conversation": ""}).conversations) == 1


@pytest.mark.parametrize("told", [False, True])
def test_a_workbooks_own_speakers_sheet_is_read(tmp_path, told):
    people = pd.DataFrame({"speaker": ["A", "B"], "age": [30, 4], "sex": ["F", "female"]})
    write_workbook({"talk": pd.DataFrame(TWO), "Speakers": people}, path := tmp_path / "t.xlsx")
    found = read(path, speakers=path if told else None)
    assert found.speakers[["age", "sex"]].to_numpy().tolist() == [[30, "F"], [4, "F"]]
    assert not topics(found)


def test_a_speakers_sheet_about_nobody_is_noted(tmp_path):
    write_workbook({"talk": pd.DataFrame(TWO), "people": pd.DataFrame({"name": ["Zoe"]})}, tmp_path / "t.xlsx")
    assert "matches nobody" in read(tmp_path / "t.xlsx").notes["message"][0]


def test_sexes_get_one_spelling_and_ticks_become_true():
    sexes, ticks = ["F", "m", "f", "female", "male", "F"], ["x", "", "X", None, "", ""]
    found = read(pd.DataFrame({"Gender": sexes, "question": ticks, **TWO}))
    assert found.speakers["gender"].tolist() == ["F", "m"]
    assert found.utterances["question"].tolist() == [True, False, True, False, False, False]


def test_text_cut_at_an_unquoted_comma_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text("speaker,text,notes\nBen,fine,loud\nAna,ya, loud\nAna,hola, que tal\n")
    with pytest.raises(InputError, match="line 4: 'que tal' stands under 'notes'"):
        read(tmp_path / "t.csv")


def visits(whose, when):
    """Three families, each recorded twice."""
    rows = [
        {whose: family, when: visit, "speaker": ["mother", "child"][row % 2], "text": f"{family} {visit} {row}"}
        for family in ("F1", "F2", "F3")
        for visit in (1, 2)
        for row in range(6)
    ]
    return pd.DataFrame(rows)


@pytest.mark.parametrize(("whose", "when"), [("dyad", "visit"), ("Family ID", "session"), ("child", "recording")])
def test_a_mother_is_one_person_in_all_her_familys_conversations(tmp_path, whose, when):
    table = visits(whose, when)
    for (family, visit), rows in table.groupby([whose, when]):
        rows.drop(columns=when).to_csv(tmp_path / f"{family}-{visit}.csv", index=False)
    for given in (table, tmp_path):
        found = read(given)
        assert (len(found.conversations), len(found.speakers)) == (6, 12)
        assert found.speakers["person"].value_counts().to_dict() == {
            f"{part} of F{family}": 2 for part in ("mother", "child") for family in (1, 2, 3)
        }
        assert "people linked" in topics(found)
    assert read(table, local_speakers=True).speakers["person"].nunique() == 12


@pytest.mark.parametrize("when", ["conversation", "session"])
@pytest.mark.parametrize("first", [0, 1])
def test_each_family_has_a_first_conversation_of_its_own(when, first):
    table = visits("family", when)
    table = table.sort_values(table.columns[first], kind="stable").assign(start=range(36))
    assert read(table).utterances.groupby("conversation").size().tolist() == [6] * 6
    assert len(read(table, columns={"conversation": when}).conversations) == 2


def test_two_families_at_one_table_have_one_conversation():
    guests = {"family": list("xxyy") * 5, "speaker": list("abcd") * 5, "text": list("abcdefghijklmnopqrst")}
    assert len(read(pd.DataFrame(guests).assign(conversation="dinner")).conversations) == 1


def test_rooms_whose_messages_came_in_at_once_are_asked_about():
    rows = [{"room": room, "user": f"{room}{row % 2}", "text": f"hola {row}"} for row in range(8) for room in "xy"]
    with pytest.raises(InputError, match="rows of different 'room' are mixed"):
        read(pd.DataFrame(rows))


def test_an_empty_first_cell_does_not_hide_the_conversations():
    table = visits("family", "wave").drop(columns="wave")
    units = pd.DataFrame({"length": ["(s)"]})
    assert len(read(pd.concat([units, table])).conversations) == 3
    table.loc[0, "family"] = None
    with pytest.raises(InputError, match="'family' is empty in the first row"):
        read(table)
