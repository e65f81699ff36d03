import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora_adapters.formats.screenplay.cues import parse_cue
from corpora_adapters.formats.screenplay.headings import is_heading

ACTION = "Asha wipes the counter and watches the first bus of the morning go past the stall."
CUE = " " * 20
WORDS = ["chai", "abhi", "office", "nahin", "kal", "seriously", "tum", "paise", "meeting", "chalo"]
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=25).map(lambda w: " ".join(w).capitalize() + ".")
scenes = st.lists(st.tuples(sentences, st.booleans()), min_size=6, max_size=12)


def wrapped(text, margin, width, first=None):
    first = " " * margin if first is None else first
    return textwrap.fill(text, margin + width, initial_indent=first, subsequent_indent=" " * margin)


LAYOUTS = {
    "indented": lambda name, text: f"{' ' * 22}{name}\n{wrapped(text, 10, 35)}",
    "narrow": lambda name, text: f"{' ' * 9}{name}\n{wrapped(text, 4, 30)}",
    "lower case": lambda name, text: f"{' ' * 22}{name.title()}\n{wrapped(text, 10, 35)}",
    "centred": lambda name, text: "\n".join(line.center(70) for line in [name, *textwrap.wrap(text, 40)]),
    "flush": lambda name, text: f"{name}\n{wrapped(text, 0, 35)}",
    "flush with colon": lambda name, text: f"{name}:\n{text}",
    "speech set in": lambda name, text: f"{name}\n{wrapped(text, 4, 50)}",
    "empty line under cue": lambda name, text: f"{' ' * 22}{name}\n\n{wrapped(text, 10, 35)}",
    "tab": lambda name, text: f"{name.title()}\t{text}",
    "hanging": lambda name, text: wrapped(text, 12, 50, name.title().ljust(12)),
    "dash": lambda name, text: f"{name.title()} – {text}",
    "hyphen": lambda name, text: f"{name} (softly) - {text}",
    "colon": lambda name, text: wrapped(f"{name}: {text}", 0, 60),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_back_what_was_said(said, layout):
    @given(scenes)
    @settings(max_examples=15)
    def check(scene):
        parts, expected = ["INT. STALL - DAY", wrapped(ACTION, 0, 60)], []
        for at, (text, action) in enumerate(scene):
            name = ("ASHA", "RAVI")[at % 2]
            parts += [LAYOUTS[layout](name, text), *[wrapped(ACTION, 0, 60)] * action]
            expected.append(f"{name}: {text}")
        assert said("\n\n".join(parts)) == expected

    check()


@pytest.mark.parametrize(
    ("text", "name", "extensions", "continued"),
    [
        ("NEERA:", "NEERA", (), False),
        ("MoM (CONT’D)", "MOM", (), True),
        ("AMAR VO", "AMAR", ("V.O.",), False),
        ("AMAR V/O: (cont'd)", "AMAR", ("V.O.",), True),
        ("LEN(V.0.)", "LEN", ("V.O.",), False),
        ("V.O. (SONU)", "SONU", ("V.O.",), False),
        ("(V.O.) (CONT'D)", "V.O.", ("V.O.",), True),
        ("Gita (OC)(in panic)", "GITA", ("O.C.",), False),
        ("COP#2", "COP#2", (), False),
        ("CARLOS", "CARLOS", (), False),
        ("MR. DAS.", "MR. DAS", (), False),
    ],
)
def test_cues(text, name, extensions, continued):
    cue = parse_cue(text)
    assert (cue.name, cue.extensions, cue.continued, cue.plausible) == (name, extensions, continued, True)


@pytest.mark.parametrize(
    "text",
    [
        "4A EXT. ROAD - DAY 4A",
        "61 A E/I. CAR",
        "94a ALT INT. SHOP",
        "32A+B.INT. HOME",
        "Sc # 10 Night, Int",
        "SCENES 15, 16 OMITTED",
        "int. home",
    ],
)
def test_headings(text):
    assert is_heading(text)


@pytest.mark.parametrize("text", ["INTERN", "EXTRA 1", "Scene 2 was better, yaar.", "Interior ka kaam baaki hai"])
def test_not_headings(text):
    assert not is_heading(text)


def talk(*parts):
    """An indented scene with these parts in the middle of it."""
    around = "\n\n".join(f"{' ' * 20}{name}\n{' ' * 10}Haan, bilkul theek hai, chalo chalein." for name in "AB" * 2)
    around = around.replace(" A\n", " ASHA\n").replace(" B\n", " RAVI\n")
    return "\n\n".join(["INT. STALL - DAY", ACTION[:60], around, *parts, around])


def test_cues_that_differ_in_case_or_suffix_are_one_character(script):
    cues = ["COP#2", "Cop 2", "COP #2 (O.S.)", "COP#2:", "ASHA'S VOICE", "ASHA AND RAVI"]
    speakers = script(talk(*(f"{' ' * 20}{cue}\n{' ' * 10}Ruko." for cue in cues))).speakers
    assert speakers.name.tolist() == ["ASHA", "RAVI", "COP#2", "ASHA AND RAVI"]
    assert speakers.joint.tolist() == [False, False, False, True]


@pytest.mark.parametrize(
    ("part", "speeches"),
    [
        ("FELIX\nsteps through the door and looks around the crowded hall.", []),
        ("IMAGE: a ring.\n\nSMS: Kahan ho?\n\nSMS: Jaldi aao.\n\nSMS: Hello?", []),
        (f"{CUE}ASHA (pulling at the bag and\n                    shouting)\n          Chhodo!", ["Chhodo!"]),
        (f"{CUE}ASHA\n\n                    (COLD)\n          Hi.", ["Hi."]),
        (f"{CUE}ASHA\n          20.", ["20."]),
        (f"{CUE}ASHA\n          NAHIN\n          KABHI NAHIN", ["NAHIN KABHI NAHIN"]),
        (f"{CUE}ASHA\n          Ek kaam-\n          chalau jawab.", ["Ek kaam-chalau jawab."]),
        (f"{CUE}ASHA\n          Suno.\nShe leaves.", ["Suno."]),
        (f"{CUE}ASHA\n          Suno.\n\n          Phir bolo.", ["Suno. Phir bolo."]),
        (f"{CUE}ASHA\n          Suno aur\n\n                    12.\n\n          bolo.", ["Suno aur bolo."]),
        (f"{CUE}ASHA\n          Suno aur\n                    p. 71\n          bolo.", ["Suno aur bolo."]),
        (f"{CUE}ASHA\n          Jao.\n\n          Ravi rushes past her.", ["Jao."]),
        (
            "        ASHA                    RAVI\n   Tum pehle           Nahin, tum\n   bolo.               bolo.",
            ["Tum pehle bolo.", "Nahin, tum bolo."],
        ),
    ],
)
def test_hard_cases(script, part, speeches):
    assert script(talk(part)).utterances.text.tolist()[4:-4] == speeches


def test_an_extension_may_open_the_speech(script):
    assert script(talk(f"{CUE}ASHA\n          (OC) Ruko.")).utterances.extension[4] == "O.C."


def test_a_numbered_heading_needs_no_place(script):
    assert len(script(talk("80C  MONTAGE")).conversations) == 2


def test_margins_may_change(said):
    moved = textwrap.indent(talk("Asha leaves the stall."), " " * 9)
    assert said(talk() + "\n\f" + moved) == said(talk()) * 2


def test_action_at_the_margin_of_the_speeches_is_told_by_its_width(said):
    text = talk(f"{' ' * 20}ASHA\n{' ' * 10}Okay.\n{ACTION}")
    shared = "\n".join(line if line.startswith(" ") else " " * 10 + line for line in text.split("\n"))
    assert said(shared)[4] == "ASHA: Okay."


def test_an_excerpt_that_begins_inside_a_speech(script):
    film = script("          aur phir woh chala gaya.\n\n" + talk())
    assert (film.speakers.name[0], film.notes.topic.tolist()) == ("UNNAMED", ["speech with no cue", "action"])


def test_names_in_a_script_without_capitals(said):
    assert said(talk().replace("ASHA", "आशा").replace("RAVI", "रवि"))[1].startswith("रवि: Haan")


def test_run_in_cues_with_a_list_of_characters_and_a_long_name(said):
    text = """CHARACTERS
Asha      Runs the stall
Ravi      A clerk

Sc # 1                    Day, Exteriors

     Asha pours. Ravi Kumar watches her from the bench across
the road.

Asha      (smiling) Kya chahiye? Jaldi bolo, bahut log khade
          hain.

Ravi (OC)   Chai.

     He sits.

Ravi's Mother Ghar chalo.

Asha      Jao.

          Ravi rushes past her.

Ravi      Achha.

     They go.
"""
    assert said(text) == [
        "ASHA: Kya chahiye? Jaldi bolo, bahut log khade hain.",
        "RAVI: Chai.",
        "RAVI'S MOTHER: Ghar chalo.",
        "ASHA: Jao.",
        "RAVI: Achha.",
    ]
