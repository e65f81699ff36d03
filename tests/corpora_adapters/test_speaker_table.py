import pandas as pd
import pytest

from corpora_adapters import InputError, read
from corpora_adapters.files.writing import write_table, write_workbook
from corpora_adapters.reading import plan, read_options

CHAT = """@Begin
@Languages:\teng, spa
@Participants:\tMAR Maria Adult, {0} {1} Adult
@ID:\teng|c|MAR|{2};|female|||Adult|||
*MAR:\thello .
*{0}:\thi .
@End
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "one.cha").write_text(CHAT.format("BEN", "Benito", 30))
    (tmp_path / "two.cha").write_text(CHAT.format("CYN", "Cynthia", 31))
    return tmp_path


def applied(folder, text):
    (folder / "people.csv").write_text(text, encoding="utf-8")
    return read(folder, speakers=folder / "people.csv")


def column(transcripts, name):
    return transcripts.speakers.set_index("speaker")[name].dropna().to_dict()


@pytest.mark.parametrize(
    "text",
    [
        "speaker,years\none:MAR,2.5\ntwo:CYN,4\n",
        "People\n\nFile;Code;years\none.cha;mar;2,5\nTWO;CYN;4\n",
        "file,name,years\none,Maria,2.5\n,cynthia,4\n",
        "id,name,years\n1,one:MAR,2.5\n2,CYN,4\n",
    ],
)
def test_ways_of_saying_who(folder, text):
    found = applied(folder, text)
    assert column(found, "years") == {"one:MAR": 2.5, "two:CYN": 4}
    assert found.speakers["years"].dtype == float
    assert "ignored file" not in set(found.notes["topic"])


def test_a_frame_or_a_workbook(folder, tmp_path_factory):
    frame = pd.DataFrame({"Speaker": ["BEN", "CYN"], "Age": [7, 8], "fluent": ["yes", "no"]})
    write_table(frame, book := tmp_path_factory.mktemp("book") / "people.xlsx")
    for table in (frame, frame.set_index("Speaker"), frame.set_index("Speaker").rename_axis(None), book):
        found = read(folder, speakers=table)
        assert column(found, "age") == {"one:MAR": 30, "one:BEN": 7, "two:MAR": 31, "two:CYN": 8}
        assert column(found, "fluent") == {"one:BEN": True, "two:CYN": False}


def test_the_files_values_take_the_tables_spelling(folder):
    assert column(applied(folder, "speaker,sex\nBEN,M\nCYN,F\n"), "sex") == {
        "one:MAR": "F", "one:BEN": "M", "two:MAR": "F", "two:CYN": "F",
    }  # fmt: skip


def test_one_person_is_linked_across_files(folder):
    found = applied(folder, "file,speaker,person,age\n*,MAR,Maria,45\n")
    assert list(found.utterances["speaker"]) == ["Maria", "one:BEN", "Maria", "two:CYN"]
    assert column(found, "person") == {"Maria": "Maria", "one:BEN": "one:BEN", "two:CYN": "two:CYN"}


@pytest.mark.parametrize("ages", [("", ""), (30, 31)])
def test_a_person_has_the_age_of_each_recording(folder, ages):
    found = applied(folder, "speaker,person,group,age\none:MAR,M,old,{}\ntwo:MAR,M,,{}\n".format(*ages))
    assert column(found, "age") == {"one:MAR": 30, "two:MAR": 31}
    assert column(found, "group") == {"one:MAR": "old", "two:MAR": "old"}
    assert found.speakers["person"].tolist() == ["M", "one:BEN", "M", "two:CYN"]


def test_a_table_can_keep_namesakes_apart(folder):
    assert read(folder).speakers["person"].nunique() == 3
    assert applied(folder, "speaker,person\none:MAR,Maria G\n").speakers["person"].nunique() == 4


@pytest.mark.parametrize("name", ["mar", "one:MAR", "Maria"])
def test_a_spelling_is_merged_within_its_file(folder, name):
    found = applied(folder, f"file,speaker,rename,group\none,BEN,{name},\none,MAR,,old\n")
    assert list(found.utterances["speaker"]) == ["one:MAR", "one:MAR", "two:MAR", "two:CYN"]
    assert column(found, "group") == {"one:MAR": "old"}


def test_a_tables_speaker_can_be_two_people():
    talk = pd.DataFrame({"conversation": [1, 1, 2, 2], "speaker": list("ABAB"), "text": list("wxyz")})
    people = pd.DataFrame({"conversation": [1, 2], "speaker": ["A", "A"], "person": ["Ana", "Al"]})
    assert list(read(talk, speakers=people).utterances["speaker"]) == ["Ana", "1:B", "Al", "2:B"]


def test_leftovers_are_noted_once_all_parts_are_read(folder):
    (folder / "people.csv").write_text("speaker,x\nBEN,1\nCYN,2\nZOE,3\n")
    files = plan(folder, None, read_options(speakers=folder / "people.csv"))
    reads = [part.read() for part in files.parts(1)]
    assert len(reads) == 2
    notes = [(note.topic, note.line, note.times) for _, note in files.closing_notes(reads)]
    assert notes == [("unmatched row", 4, 1), ("unlisted speaker", None, 2)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("speaker,x\nZOE,1\n", "matches nobody.*'ZOE'.*one:BEN"),
        ("speaker,x\nMAR,1\n", "line 2: 'MAR' could be any of one:MAR, two:MAR"),
        ("speaker,x\nBEN,1\nBEN,2\n", "line 3: the x of one:BEN is 2 here and 1 in line 2"),
        ("speaker,person,x\nBEN,P,1\nCYN,P,2\n", "the x of P"),
        ("speaker,person\nBEN,P\nBEN,Q\n", "more than one person"),
        ("age,sex\n1,f\n", "no column says who"),
        ("speaker,age\n", "no rows"),
    ],
)
def test_tables_that_cannot_be_applied(folder, text, message):
    with pytest.raises(InputError, match=message):
        applied(folder, text)


def test_one_workbook_may_hold_the_talk_and_its_speakers(tmp_path):
    talk = pd.DataFrame({"conversation": [1, 1], "speaker": ["A", "B"], "text": ["x", "y"]})
    write_workbook({"talk": talk, "Speakers": pd.DataFrame({"speaker": ["A"], "x": [2]})}, path := tmp_path / "t.xlsx")
    assert column(read(path, speakers=path), "x") == {"A": 2}


def test_an_id_with_its_files_label_holds_when_that_file_is_read_alone(tmp_path):
    (tmp_path / "talk.txt").write_text("A: x\nB: y\n")
    assert column(applied(tmp_path, "speaker,x\ntalk:A,2\n"), "x") == {"A": 2}
