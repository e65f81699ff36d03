"""Tables that are not laid out as one turn a row, or whose columns are not what they are called."""

import pandas as pd
import pytest

from corpora_adapters import InputError, read
from corpora_adapters.files.writing import write_workbook

QUESTIONS = ["¿dónde vives ahora?", "¿con quién vives?", "¿qué comes hoy?", "¿te gusta cocinar?"]
ANSWERS = ["vivo en Lima", "con mi sister", "arroz con pollo", "sí a lot"]
TALK = {"speaker": ["Ana", "Ben"] * 2, "text": ANSWERS}
INTERVIEWS = {"Participant": ["P1"] * 4 + ["P2"] * 4, "text": QUESTIONS + ANSWERS}
FIRST, SECOND = "Ana,hola amigo\nBen,qué tal\n", "Eva,buenos días\nAna,good morning\n"


def words_left_out(transcripts):
    return transcripts.notes.groupby("topic")["words"].sum().to_dict()


@pytest.mark.parametrize("voices", [["Host", "Guest"] * 4, list("12212112"), ["Eva", "Rosa"] * 2 + ["Eva", "Luis"] * 2])
def test_speakers_who_never_take_turns_are_asked_about_if_another_column_does(voices):
    table = pd.DataFrame(INTERVIEWS | {"Stimme": voices})
    with pytest.raises(InputError, match=r'"speaker": "Stimme".*"speaker": "Participant"'):
        read(table)
    found = read(table, columns={"speaker": "Stimme"})
    assert found.utterances.groupby("conversation", observed=True)["speaker"].nunique().to_dict() == {"P1": 2, "P2": 2}
    assert len(read(table, columns={"speaker": "Participant"}).speakers) == 2


@pytest.mark.parametrize(
    "values", [["Spanish", "English"] * 4, [0, 1] * 4, ["yes", "no"] * 4, [1, 2, 3, 4] * 2, list("aabbaabb")]
)
def test_languages_flags_and_blocks_are_no_speakers(values):
    assert len(read(pd.DataFrame(INTERVIEWS | {"coded": values})).speakers) == 2


def test_the_words_of_an_ignored_sheet_are_counted(tmp_path):
    sheets = {
        "one": pd.DataFrame(TALK),
        "renamed": pd.DataFrame({"speaker": TALK["speaker"], "dicho": QUESTIONS}),
        "headless": pd.DataFrame({"Eva": ["Luis"], "buenos días": ["good morning"]}),
        "figures": pd.DataFrame({"group": ["old", "young"], "n": [3, 4]}),
    }
    write_workbook(sheets, tmp_path / "talk.xlsx")
    assert read(tmp_path / "talk.xlsx").notes.query("topic == 'ignored sheet'")["words"].tolist() == [12, 4, 0]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"speaker,text\nVisit 1,\n{FIRST},\nVisit 2,\n{SECOND}", ["Visit 1", "Visit 2"]),
        (f"speaker,text\nWith Ben,\n{FIRST}With Eva,\n{SECOND}", ["With Ben", "With Eva"]),
        (f"Visit 1,\nspeaker,text\n{FIRST}Visit 2,\nspeaker,text\n{SECOND}", ["t", "Visit 2"]),
        ("turn,speaker,text\nDay 1,,\n1,Ana,a\n2,Ben,b\nDay 2,,\n1,Eva,c\n2,Ana,d\n", ["Day 1", "Day 2"]),
    ],
)
def test_titles_between_stacked_tables_begin_conversations(reading, text, names):
    found = reading("t.csv", text)
    assert found.utterances["conversation"].tolist() == [names[0]] * 2 + [names[1]] * 2
    assert set(found.speakers["name"]) == {"Ana", "Ben", "Eva"}
    joined = reading("t.csv", text, columns={"conversation": ""})
    assert (len(joined.conversations), len(joined.speakers)) == (1, 3)


@pytest.mark.parametrize("stray", ["Ana: vente pues", "after the break"])
def test_words_in_place_of_a_speaker_are_refused_or_counted(reading, stray):
    text = f"speaker,text\n{FIRST}{stray},\n{SECOND}"
    with pytest.raises(InputError, match=r"line 4: .* in place of a speaker"):
        reading("t.csv", text)
    found = reading("t.csv", text, blank_speaker="drop")
    assert (len(found.speakers), words_left_out(found)["no speaker"]) == (3, 3)


def test_a_silent_turn_stays_and_a_speaker_without_words_is_noted(reading):
    found = reading("t.csv", f"speaker,text,notes\nAna,,\n{FIRST}Cai,,yo también voy\n")
    assert len(found.utterances) == 4
    assert found.notes.query("topic == 'speaker left out'")["message"].str.contains("that Cai said").tolist() == [True]


@pytest.mark.parametrize("cell", ["Eva: hola\nRosa: qué tal", "I: hola\ny bienvenida\nR: gracias\nI: de nada"])
def test_a_dialogue_in_a_cell_is_refused(cell):
    with pytest.raises(InputError, match="whole dialogues"):
        read(pd.DataFrame({"participant": ["P1", "P2"], "transcript": [cell, cell + " pues"]}))
    assert len(read(pd.DataFrame(TALK | {"text": [cell, *ANSWERS[1:]]})).utterances) == 4


def test_tables_side_by_side_are_refused(reading):
    text = "Speaker,Text,,Speaker,Text\nAna,hola amigo,,Eva,buenos días\nBen,qué tal,,Luis,good morning\n"
    with pytest.raises(InputError, match=r'side by side.*"text": "Text"'):
        reading("t.csv", text)
    assert words_left_out(reading("t.csv", text, columns={"text": "Text"}))["second text"] == 4


@pytest.mark.parametrize(
    ("name", "cells", "words"),
    [
        ("asked", QUESTIONS, 12),
        ("text (cont.)", ["", "y mi madre", "", ""], 3),
        ("English", ["I live in Lima", "with my sister", "rice with chicken", "yes a lot"], 0),
        ("text (translation)", ["I live in Lima", "with my sister", "", ""], None),
        ("comments", QUESTIONS, None),
    ],
)
def test_a_second_column_of_sentences_is_noted_and_counted_if_it_seems_speech(name, cells, words):
    found = read(pd.DataFrame(TALK | {name: cells}))
    assert found.utterances["text"].tolist() == ANSWERS
    assert words_left_out(found).get("second text") == words


def test_questions_beside_answers_need_rows_of_their_own():
    table = pd.DataFrame({"Interviewer": QUESTIONS, "Participant": ANSWERS})
    with pytest.raises(InputError, match="a row of its own") as refusal:
        read(table)
    assert "columns=" not in str(refusal.value)
    with pytest.raises(InputError, match=r"'Participant' seems to hold speech"):
        read(table.assign(Participant=table["Participant"] + " y todo eso"), columns={"text": "Interviewer"})


@pytest.mark.parametrize("clock", [{}, {"time": ["10:00", "10:01"] * 2}])
def test_a_date_is_a_time_and_an_attribute_of_its_conversation(clock):
    days = ["2021-03-01"] * 2 + ["2021-09-01"] * 2
    found = read(pd.DataFrame(TALK | clock | {"conversation": list("aabb"), "date": days}))
    assert found.conversations["date"].tolist() == days[::2]
    assert found.utterances["start"].min() > 1e9
    assert "date" not in read(pd.DataFrame(TALK | clock | {"date": days})).conversations
