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
    assert found.notes[["topic", "line"]].to_numpy().tolist() == [["name without a colon", 4], ["possible speaker", 7]]
