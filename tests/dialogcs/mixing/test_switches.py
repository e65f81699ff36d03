from pathlib import Path

import pytest

from corpora_adapters import read
from dialogcs import AnalysisError
from dialogcs.mixing import MixingSummary, find_switches


def kinds(table):
    return [f"{kind[:6]} {extent}" for kind, extent in zip(table["type"], table["extent"], strict=True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("s s e s s", ["intras insertion", "intras return"]),
        ("s s s e", ["intras insertion"]),
        ("e s s s", ["intras insertion"]),
        ("e s s s e", ["intras insertion", "intras insertion"]),
        ("s e", ["intras insertion"]),
        ("s e s e", ["intras insertion", "intras return", "intras insertion"]),
        ("s s s e e", ["intras stretch"]),
        ("s s e e s s s", ["intras stretch", "intras return"]),
        ("es/s s e h h hai/h", ["intras insertion", "intras stretch"]),
        ("es/s s e s s it's/e e e e e e", ["intras insertion", "intras return", "intras stretch"]),
        ("s s N & e e", ["intras stretch"]),
        ("s s | e e", ["inters sentence"]),
        ("s s . e e", ["inters sentence"]),
        ("s s ! e", ["inters sentence"]),
        ("s s ... e e", ["intras stretch"]),
        ("s s Mr/N . e e", ["intras stretch"]),
        ("s s e | s s", ["intras insertion", "inters edge"]),
        ("s s You/e know/e s", ["tag stretch", "tag return"]),
        ("okay/e so/e , s", ["tag stretch"]),
        ("e e yaar/h", ["tag insertion"]),
        ("s s yikes/e/INTJ s", ["tag insertion", "tag return"]),
        ("s s right/e", ["tag insertion"]),
        ("s , right/e , s", ["tag insertion", "tag return"]),
        ("s s right/e s", ["intras insertion", "intras return"]),
        ("s s s you/e know/e her/e", ["intras stretch"]),
        ("you/e know/e , la/s house/e", ["tag stretch", "intras insertion"]),
        ("okay/e s e e e", ["intras insertion", "intras return"]),
        ("s s | yeah/e", ["inters sentence"]),
        ("s + s", ["intraw word"]),
        ("e e . N | e", []),
        ("", []),
    ],
)
def test_types(build, text, expected):
    assert kinds(find_switches(build(text))) == expected


@pytest.mark.parametrize("text", ["blender/e s s", "s blender/e s", "s s blender/e"])
def test_an_insertion_reads_alike_wherever_it_stands(build, text):
    row = find_switches(build(text)).query("extent == 'insertion'").squeeze()
    assert row[["word", "inserted", "direction", "inserted_language"]].tolist() == [*["blender"] * 2, "spa>eng", "eng"]
    assert row["position"] == text.split().index("blender/e")
    types = MixingSummary.of(build(text)).switch_types()
    assert types.groupby("inserted_language")["switches"].sum().to_dict() == {"eng": 1}


def test_a_row_says_who_where_and_which_way(build):
    text = build("A: hola/s | B: the/e old/e casa/s/NOUN fell/e .", "B: sí/s parqueó/eng+spa")
    table = find_switches(text, context=2)
    assert table["direction"].tolist() == ["spa>eng", "eng>spa", "spa>eng", "eng>spa"]
    assert table["same_speaker"].tolist() == [False, True, True, True]
    row = table.iloc[1]
    assert row[["utterance", "speaker", "position", "span_words"]].tolist() == ["c0:2", "B", 2, 1]
    assert row[["before", "word", "after"]].tolist() == ["the old", "casa", "fell ."]
    assert row[["inserted", "inserted_pos"]].tolist() == ["casa", "NOUN"]
    assert table["before"].tolist()[::3] == ["[A: hola]", "sí"]
    assert table["after"].iloc[2] == "."


def test_an_insertion_that_opens_a_sentence_is_named(build):
    row = find_switches(build("pero/s he/e left/e")).iloc[0]
    assert row[["word", "inserted", "span_words"]].tolist() == ["pero", "pero", 1]


def test_users_add_their_own_tags(build):
    text = build("e e qué/s va/s e")
    assert set(find_switches(text)["type"]) == {"intrasentential"}
    assert set(find_switches(text, tag_phrases={"es": ["Qué va"]})["type"]) == {"tag"}


def test_negative_context_is_refused(build):
    with pytest.raises(AnalysisError, match="context"):
        find_switches(build("e s"), context=-1)


def patterns(talk):
    found = find_switches(talk).query("extent != 'return'")
    return [" ".join(filter(None, row)) for row in zip(found["pattern"], found["inserted"], strict=True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("compré un BLENDER", ["insertion blender"]),
        ("THE NEW MANAGER no vino ayer", ["insertion the new manager"]),
        ("mi tía CALLS ME ON SUNDAYS", ["insertion mi tía"]),
        ("es A VERY OLD HOUSE", ["insertion a very old house"]),
        ("dame el CAN", ["insertion can"]),
        ("la puse ON THE SHELF con las otras", ["insertion on the shelf"]),
        ("es el (top) OF THE LIST", ["insertion of the list"]),
        ("vamos a comer AFTER THE MEETING", ["alternation"]),
        ("vamos a comer IN THE (club)", ["alternation"]),
        ("TOMORROW vamos a la playa", ["alternation tomorrow"]),
        ("ese día WE STAYED HOME", ["alternation"]),
        ("THE TEACHER me llamó", ["insertion the teacher"]),
        ("pero I DON'T WANT IT", ["alternation pero"]),
        ("me dijo I DON'T CARE y se fue", ["alternation", "alternation"]),
        ("tengo un MEETING hoy BUT I CAN COME", ["insertion meeting", "alternation"]),
        ("es tarde AND THE niños ARE TIRED", ["alternation", "insertion niños"]),
        ("es (sort) OF raro", ["tag of"]),
        ("IT'S FINE sabes THEY WILL WAIT", ["tag sabes"]),
        ("quiero THE el otro", ["unclear the"]),
        ("casa HOUSE", ["unclear house"]),
    ],
)
def test_muysken_s_patterns(say, text, expected):
    assert patterns(say(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a b c X d", "insertion"),
        ("a b c X Y d", "insertion"),
        ("a b c d X Y", "insertion"),
        ("a b c d W X Y Z IS", "alternation"),
        ("a b ZED IS HERE", "unclear"),
    ],
)
def test_a_language_without_lists_goes_by_length_and_place(say, text, expected):
    assert patterns(say(text, language="que"))[0].split()[0] == expected


def test_parts_of_speech_stand_in_for_lists(say):
    talk = say("IT IS LATE shinapash/CCONJ WE STAY | IT IS LATE mana/PART kan/AUX", language="que")
    assert patterns(talk) == ["alternation shinapash", "alternation"]


def test_phrases_are_inserted_and_clauses_alternate():
    found = find_switches(read(Path(__file__).with_name("switch-types.csv"))).query("type == 'intrasentential'")
    assert found.query("extent != 'return'")[["pattern", "inserted", "direction"]].to_numpy().tolist() == [
        ["insertion", "train station", "spa>eng"],
        ["alternation", None, "spa>eng"],
        ["insertion", "cardiac cycle", "spa>eng"],
    ]


def test_another_speaker_s_words_are_marked_in_the_context(say):
    row = find_switches(
        say("A: uno | B: dos | C: tres | A: un BLENDER | A: nuevo | B: ya veo | A: sí"), context=4
    ).iloc[0]
    assert row[["before", "word", "after"]].tolist() == ["uno [B: dos] [C: tres] un", "blender", "nuevo [B: ya veo] sí"]


@pytest.mark.parametrize(
    ("text", "counted"),
    [
        (
            "A: I WENT | B: yo fui | A: WE CAME | B: I SAW YOUR abuela THERE | A: SHE HAS A hermano | B: I KNOW",
            "101010",
        ),
        ("me dijo I DON'T CARE y se fue", "10"),
        ("I KNOW | me dijo I DON'T CARE | se fue", "110"),
        ("yo fui | BLENDER no tengo", "01"),
    ],
)
def test_a_switch_and_its_return_count_once_whatever_their_kind(say, text, counted):
    assert "".join(map(str, find_switches(say(text))["counted"].astype(int))) == counted
    assert MixingSummary.of(say(text)).switch_types()["switches"].sum() == counted.count("1")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("el PEDICURE NO", ["spa>eng", "pedicure", "pedicure no"]),
        ("el MANAGER IS HERE", ["spa>eng", "manager", None]),
        ("ese día WE STAYED HOME", ["spa>eng", "we", None]),
        ("THE TEACHER me llamó", ["spa>eng", "the", "the teacher"]),
    ],
)
def test_only_what_is_inserted_turns_an_opening_switch_round(say, text, expected):
    assert find_switches(say(text))[["direction", "word", "inserted"]].squeeze().tolist() == expected


def test_a_part_of_speech_wins_over_the_lists(say):
    assert patterns(say("quiero THAT/DET hoy")) == ["unclear that"]
    assert patterns(say("quiero WILL/NOUN hoy")) == ["insertion will"]
