import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora_adapters import InputError, read
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.screenplay import near_spellings, recognises, script_lines
from corpora_adapters.options import ReadOptions
from experiments import screenplays

CHAI = [
    "ASHA: Itni subah? Office nahin jaana?",
    "RAJVIR: Meeting cancel ho gayi. Ek cutting dena.",
    "ASHA: Seriously? Kal bhi yahi bola tha, aur phir tumhara boss khud yahan dhoondhne aaya tha.",
    "ASHA: Paise kaun dega?",
    "RAJVEER: Kal pakka. I promise!",
    "ASHA: Roz yahi promise.",
    "RAJVIR: Bus aa gayi, bye.",
]


def test_scenes_are_conversations_and_extensions_are_attributes(script, chai):
    film = script(chai, format=None)
    assert film.utterances.conversation.tolist() == ["film:1"] * 3 + ["film:2"] * 4
    assert film.utterances.line.tolist() == [5, 9, 13, 29, 32, 35, 38]
    assert film.utterances.extension.tolist() == [None, None, None, "V.O.", None, "V.O.", None]
    assert film.utterances.directions[:2].tolist() == ["not looking up", "sits on the bench"]
    assert film.speakers.name.tolist() == ["ASHA", "RAJVIR", "RAJVEER"]
    assert film.conversations.heading.str.contains("CHAI STALL").tolist() == [True, False]
    assert set(film.conversations.film) == {"film"}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("     ", "\t"),
        lambda text: text.replace("  ", "\xa0\xa0"),
        lambda text: text.replace("(MORE)\n", "(MORE)\n\f"),
        lambda text: text.replace("\n", "   \n"),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace("'", "’").encode("cp1252"),
        lambda text: "\n".join(line.strip() for line in text.split("\n")),
        lambda text: "\n".join(line.ljust(70) + "*" if "a " in line else line for line in text.split("\n")),
        lambda text: "                    CHAI\n                 written by\n                A. N. Other\n\n" + text,
    ],
)
def test_a_script_as_people_save_it(said, chai, save):
    assert said(save(chai)) == CHAI


def test_pdf_gives_the_same_as_text(said, script, pdf, chai):
    data = pdf(["\n\n" + page for page in chai.split("(MORE)")])
    assert said(data, ".pdf") == CHAI
    assert script(data, ".pdf").utterances.page.tolist() == [1, 1, 1, 2, 2, 2, 2]


def test_a_character_belongs_to_one_film(tmp_path, chai):
    for name in ("one", "two"):
        (tmp_path / f"{name}.txt").write_text(chai)
    films = read(tmp_path, keep_copies=True)
    assert {"one:ASHA", "two:ASHA"} <= set(films.speakers.speaker)
    assert len(films.conversations) == 4


def test_every_line_is_shown_with_its_role(tmp_path, chai):
    (tmp_path / "chai.txt").write_text(chai)
    lines = script_lines(tmp_path / "chai.txt").set_index("line")
    assert len(lines) == sum(bool(line) for line in chai.split("\n"))
    roles = ["heading", "action", "cue", "parenthetical", "dialogue", "furniture", "furniture", "transition"]
    assert lines.role[[1, 3, 5, 6, 7, 16, 18, 23]].tolist() == roles
    assert lines.spoken[[10, 11]].tolist() == ["Meeting cancel ho gayi.", "Ek cutting dena."]


@pytest.mark.parametrize(
    ("text", "claimed"),
    [
        ("Asha: hola\nRavi: hello\n" * 5, False),
        ("ASHA:\nhola\n\nRAVI:\nhello\n\n" * 5, False),
        ("INT: how old are you?\nP1: veinte\nINT: and where?\nP1: aquí\n" * 3, False),
        ("INT\thow old are you?\nP1\tveinte\nINT\tand where?\nP1\taquí\n" * 3, False),
        ("NOTES\nSome prose about the corpus.\n\nLICENCE\nFree to use.\n", False),
        ("", False),
        ("ASHA\nHola.\n\nRAVI\nHello.\n\n" * 3, True),
        ("INT. ROOM - DAY\n\nASHA: hola\nRAVI: hello\n", True),
        ("Scene 1\nAsha\tHola\nRavi\tHello\n", True),
    ],
)
def test_only_scripts_are_claimed(tmp_path, text, claimed):
    (tmp_path / "a.txt").write_text(text)
    assert recognises(Source.of(tmp_path / "a.txt"), ReadOptions()) is claimed


def test_near_spellings_are_proposed_and_not_merged(script):
    names = ["RAJVIR", "RAJVIR", "RAJVEER", "MIKHAELO", "MIKHAELO", "MIKHEALO", "GUARD 1", "GUARD 2", "MOM", "TOM"]
    names += ["MR. VERMA", "MRS. VERMA", "GEET", "GEET", "GET", "GUEST A", "GUEST B", "ASHA", "ASHA", "ASHA RAO"]
    film = script("".join(f"{name}\nHaan.\n\n" for name in names), ".fountain")
    pairs = near_spellings(film)
    assert dict(zip(pairs.speaker, pairs.same_as, strict=True)) == {
        "film:RAJVEER": "RAJVIR",
        "film:MIKHEALO": "MIKHAELO",
        "film:GET": "GEET",
        "film:ASHA RAO": "ASHA",
    }
    assert len(film.speakers) == len(set(names))


def test_the_proposals_serve_as_a_speaker_table(tmp_path, chai):
    (tmp_path / "chai.txt").write_text(chai)
    table = near_spellings(read(tmp_path / "chai.txt"))[["speaker", "same_as"]]
    assert read(tmp_path / "chai.txt", speakers=table).speakers.name.tolist() == ["ASHA", "RAJVIR"]


@pytest.mark.parametrize("suffix", [".txt", ".fountain"])
@pytest.mark.parametrize("text", ["", "\n\n", "INT. ROOM - DAY\n\nNobody speaks.\n", "*", "(", "\f"])
def test_a_script_with_no_speech_is_refused(script, text, suffix):
    with pytest.raises(InputError, match="no speech"):
        script(text, suffix)


@given(st.data(), st.sampled_from([".txt", ".fountain"]))
def test_damage_gives_speeches_or_a_refusal(script, chai, data, suffix):
    text = chai
    for _ in range(6):
        at, gone = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 60))
        text = text[:at] + data.draw(st.text("()[]\n\t\f :*^@/.A1", max_size=5)) + text[at + gone :]
    try:
        spoken = script(text, suffix).utterances.text
    except InputError as refusal:
        assert "no speech" in refusal.message or "may translate" in refusal.message
    else:
        assert not spoken.str.contains(r"[()\[\]\n]").any()


def test_mica_line_f1(data):
    pairs = [pair for path in data.glob("screenplays/mica/*.txt") for pair in screenplays.labelled_lines(path)]
    assert screenplays.f1(pairs, "C") >= 0.99
    assert screenplays.f1(pairs, "D") >= 0.98


@pytest.mark.parametrize("name", ["Big-Fish", "Brick-and-Steel"])
def test_the_formats_agree(data, name):
    fdx, fountain, pdf = (
        screenplays.speeches(data / "screenplays" / "formats" / f"{name}.{kind}") for kind in ("fdx", "fountain", "pdf")
    )
    assert fdx == fountain == pdf


def test_a_name_and_a_dash_with_nothing_after_them(tmp_path):
    (tmp_path / "talk.txt").write_text("Ana: hola there\nBen: yes, but\nlate\n---\nAna:-\nBen: there\nAna: ya\n")
    assert read(tmp_path / "talk.txt").utterances["speaker"].tolist()[:2] == ["Ana", "Ben"]


def test_characters_who_look_split_are_noted_until_they_are_merged(tmp_path, chai):
    (path := tmp_path / "chai.txt").write_text(chai)
    assert "RAJVEER and RAJVIR" in read(path).notes.query("topic == 'split character'")["message"].item()
    (tmp_path / "names.csv").write_text("speaker,same_as\nRAJVEER,RAJVIR\n")
    assert "split character" not in set(read(path, speakers=tmp_path / "names.csv").notes["topic"])
