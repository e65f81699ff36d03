import pytest

from corpora_adapters import InputError, read


@pytest.fixture
def plain(tmp_path):
    def reading(text, **options):
        (tmp_path / "talk.txt").write_text(text, encoding="utf-8")
        return read(tmp_path / "talk.txt", **options)

    return reading


def said(transcripts):
    return transcripts.utterances[["speaker", "text"]].to_numpy().tolist()


@pytest.mark.parametrize(
    "form",
    [
        "{}: ",
        "{}:",
        "{} :\t",
        "**{}:** ",
        "12 {}: ",
        "[00:01:02] {}: ",
        "{} (1:02): ",
        "{} (shyly): ",
        "{}：",
        "- {}: ",
        "{}:\n",
    ],
)
def test_ways_of_writing_the_name(plain, form):
    found = plain("".join(f"{form.format(name)}hola, amigo\n" for name in ("Ana", "Speaker 2", "ANA", "Ana")))
    assert said(found) == [[name, "hola, amigo"] for name in ("Ana", "Speaker 2", "Ana", "Ana")]
    assert found.utterances["start"].fillna(62).eq(62).all()


@pytest.mark.parametrize("heading", ["Participantes", "Hablantes", "Locuteurs", "Sprachen", "Duración"])
def test_headings_in_other_languages_are_not_speakers(plain, heading):
    found = plain(f"{heading}: Lupe (madre), Dani (hijo)\nLupe: ven aquí\nDani: coming\n")
    assert said(found) == [["Lupe", "ven aquí"], ["Dani", "coming"]]


def test_headings_and_colons_in_speech_are_not_speakers(plain):
    found = plain(
        "Kitchen talk\nDate: 3 May\nParticipants: Ana, Ben\n\nAna: we meet at\n10:30 by the gate\n"
        "and he said: no\nhttps://example.org\n[door slams]\nBen: vale\nNote: tape ends\nAna: sí\n"
    )
    assert said(found) == [
        ["Ana", "we meet at 10:30 by the gate and he said: no https://example.org"],
        ["Ben", "vale"],
        ["Ana", "sí"],
    ]
    assert list(found.utterances["line"]) == [5, 10, 12]
    assert found.notes.set_index("topic")["times"].to_dict() == {
        "not speech": 5,
        "continued line": 2,
        "possible speaker": 1,
    }


def test_names_without_capitals(plain):
    assert [name for name, _ in said(plain("ana: a\nराम: b\nana: c\nben: d\n"))] == ["ana", "राम", "ana", "ben"]


def test_remarks_are_not_words_but_overlap_is(plain):
    assert list(plain("A: sí (to Ben) claro [nods]\nB: xxx ya\n").tokens["text"]) == ["sí", "claro", "ya"]
    tokens = plain("A: sí (.) [claro]\nB: [ya] ((nods))\n").tokens
    assert list(tokens.query("kind != 'other'")["text"]) == ["sí", "claro", "ya"]


def test_a_rule_starts_a_conversation_and_speakers_belong_to_their_file(plain, tmp_path):
    assert list(plain("# One\nA: a\n\nB: b\n---\n# Two\nA: c\n").utterances["conversation"]) == [
        "talk:1",
        "talk:1",
        "talk:2",
    ]
    (tmp_path / "more.txt").write_text("A: a\nB: b\n")
    assert list(read(tmp_path).speakers["speaker"]) == ["more:A", "more:B", "talk:A", "talk:B"]


def test_prose_is_refused(plain):
    with pytest.raises(InputError, match="no line starts with a speaker"):
        plain("Once upon a time.\n", format="plain")


def test_relatives_and_mistyped_colons_start_utterances(plain):
    found = plain("Ana: hola\nBen: hi\nla abuela de Ana: ven\nAna; ya\nBen: so\nana - pues\nuna vecina: oye\nBen: ok\n")
    assert said(found)[2:6] == [
        ["la abuela de Ana", "ven"],
        ["Ana", "ya"],
        ["Ben", "so"],
        ["Ana", "pues una vecina: oye"],
    ]
    assert found.notes.set_index("topic")["line"].dropna().to_dict() == {
        "name without a colon": 4,
        "possible speaker": 7,
        "doubtful speaker": 3,
    }


def test_where_every_line_has_a_name_capitals_do_not_matter(plain, case):
    assert said(plain("Ana: hola\nBen: hi\nuna vecina: oye\nAna: ya\n"))[2] == ["una vecina", "oye"]
    speakers = read(case("speaker-spellings.txt")).utterances["speaker"]
    assert speakers.tolist() == ["Nuria", "Teo", "Nuria", "Teo", "Nuria", "olga", "Teo", "olga"]


def test_numbered_lines_in_jefferson_s_notation(plain, heard):
    found = plain("01 A: pues yo: (.)\n02    Bue:no ya\n03    (0.5)\n04 B: [sí\n05    [no: sé]\n06 A: no: (.) ya\n")
    assert heard(found) == "A: pues yo Bueno ya | B: sí no sé | A: no ya"


def test_a_time_before_the_line_s_number(plain, heard):
    found = plain("{00:05} 01 A: also ich\n{00:07} 02    nicht\n{00:09} 03 B: ach\n{00:11} 04 A: ja\n")
    assert (heard(found), found.utterances["start"].tolist()) == ("A: also ich nicht | B: ach | A: ja", [5, 9, 11])


PAIRS = [
    ("mañana tengo un examen", "tomorrow I have an exam"),
    ("pues yo tengo dos", "well I have two"),
    ("qué pena", "what a pity"),
    ("sí, but I will be late", "yes, but I will be late"),
]


@pytest.mark.parametrize("form", ["Translation: {}", "   ‘{}’", "%eng: {}", "eng: {}", "%tra: {}"])
def test_translations_under_a_turn_are_not_speech(plain, form):
    found = plain("".join(f"{'AB'[at % 2]}: {said}\n{form.format(free)}\n" for at, (said, free) in enumerate(PAIRS)))
    assert found.utterances["text"].tolist() == [said for said, _ in PAIRS]
    assert found.utterances["translation"].str.strip("‘’").tolist() == [free for _, free in PAIRS]


def test_a_gloss_and_its_translation(plain):
    found = plain("A: quiero leche\n   want.1SG milk\n   I want milk\nB: toma\n   y calla\n")
    assert found.utterances[["text", "gloss", "translation"]].to_numpy().tolist() == [
        ["quiero leche", "want.1SG milk", "I want milk"],
        ["toma y calla", None, None],
    ]


def test_wrapped_bilingual_speech_is_no_translation_and_a_mixture_is_asked_about(plain):
    wrapped = (
        "A: yo creo que mañana\n   we can go there\nB: I think that maybe\n   no podemos ir\nA: pues yo\n   tampoco\n"
    )
    assert "translation" not in plain(wrapped * 5).utterances
    mixture = ("".join(f"A: {said}\n   {free}\n" for said, free in PAIRS) + wrapped) * 2
    with pytest.raises(InputError, match=r"line 2: .*`unnamed_lines="):
        plain(mixture)
    assert "translation" not in plain(mixture, unnamed_lines="speech").utterances
    assert plain(mixture, unnamed_lines="translation").utterances["translation"].notna().all()


@pytest.mark.parametrize(
    "text",
    [
        "0001 AM   a:lso (.) ich\n0002      (0.35)\n0003 PB   ja: geNAU\n0004      JA gut\n0005 AM   na so\n",
        "01 AM a:lso (.) ich\n02    (0.35)\n03 PB ja: geNAU\n04    JA gut\n05 AM na so\n",
        "{00:01} 01 AM also ich\n{00:02} 02 (0.35)\n{00:03} 03 PB ja genau\n{00:04} 04 ja gut\n{00:05} 05 AM na so\n",
        "Date\t3 May\n1\tAM\talso ich\n2\tPB\tja genau\n3\t\tja gut\n4\tAM\tna so\n",
        "1\tAM\talso ich\n<i>2\tPB\tja genau</i>\n3\t\tja gut\n4\t<b>AM</b>\tna so\n",
    ],
)
def test_names_without_colons(plain, heard, text):
    assert heard(plain(text)) == "AM: also ich | PB: ja genau ja gut | AM: na so"


def test_codes_that_cannot_be_told_from_stressed_words_are_refused(plain):
    with pytest.raises(InputError):
        plain("01 AM also ICH da\n02 JA gut\n03 PB geNAU so\n04 AM na so\n")


def test_a_line_s_number_is_never_part_of_a_name(plain, heard):
    found = plain(
        "01 A: ja:; (.) so=\n02    =das_s: !WA:HN!sinnig\n03 (B): ja\n04    (--)\n05 ( ): hm\n06 B?:→ gut\n07 A: so\n"
    )
    assert heard(found) == "A: ja so das_s wahnsinnig | B: ja | unknown: hm | B: gut | A: so"
    assert [name for name, _ in said(plain("1 (0:02): sí\n2 (0:04): no\n1 (0:05): ya\n"))] == ["1", "2", "1"]


def test_a_lengthened_word_under_the_speech_is_no_name(plain, heard):
    found = plain("Ana:  le di:je (0.3)\n      No: no way\nBen:  huh (.)\n      I: think so\n      Ana: ya\n")
    assert heard(found) == "Ana: le dije No no way | Ben: huh I think so | Ana: ya"


def test_each_extract_is_a_conversation(plain):
    found = plain("Extract 1: Dinner\n1 A: sí\n2 B: no\nExtract 2 (Car)\n1 A: ya\n2    pues\n")
    assert found.utterances[["conversation", "text"]].to_numpy().tolist() == [
        ["talk:1", "sí"],
        ["talk:1", "no"],
        ["talk:2", "ya pues"],
    ]


def test_translations_at_the_ends_of_lines_are_told_from_reported_speech(plain):
    text = "".join(f"{'AB'[at % 2]}: {said} '{free}'\n" for at, (said, free) in enumerate(PAIRS))
    assert plain(text).utterances["text"].tolist() == [said for said, _ in PAIRS]
    assert plain(text).utterances["translation"].str.strip("'").tolist() == [free for _, free in PAIRS]
    assert "translation" not in plain(text, unnamed_lines="speech").utterances
    assert "translation" not in plain(text.split("\n")[0] + "\nB: ya\nA: y dijo 'go home'\nB: no\n").utterances
