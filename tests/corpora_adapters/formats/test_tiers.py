import pytest

from corpora_adapters import InputError, read


def textgrid(**tiers):
    """In the short form. An interval is (start, end, label)."""
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", 0, 9, "<exists>", len(tiers)]
    for name, intervals in tiers.items():
        lines += ['"IntervalTier"', f'"{name.replace("_", " - ")}"', 0, 9, len(intervals)]
        lines += [item for start, end, label in intervals for item in (start, end, f'"{label}"')]
    return "\n".join(map(str, lines))


WORDS = [(1e-05, 0.4, "hola"), (0.4, 0.6, "sp"), (0.6, 1, "friend"), (1, 2, ""), (2, 3, "ven")]


def test_words_are_joined_up_to_a_pause(reading, heard):
    grid = textgrid(Ana_words=WORDS, Ana_phones=[(0, 1, "o")], Ben_words=[(0.5, 0.9, "sí"), (1, 1.2, "ya")])
    found = reading("t.TextGrid", grid)
    assert heard(found) == "Ana: hola friend | Ben: sí ya | Ana: ven"
    assert found.utterances[["end", "line"]].to_numpy().tolist() == [[1, 15], [1.2, 43], [3, 27]]
    assert heard(reading("t.TextGrid", grid, pause=2)) == "Ana: hola friend ven | Ben: sí ya"


def test_a_word_tier_is_not_counted_again_and_places_the_languages(reading, heard):
    said, languages = [(0, 1, "Hola, friend."), (2, 3, "ven")], [(0, 0.5, "spa"), (0.6, 1, "eng")]
    words = [word for word in WORDS if word[2] != "sp"]
    found = reading("t.TextGrid", textgrid(Ana=said, words=words, cs=languages))
    assert heard(found) == "Ana: Hola/spa friend/eng | Ana: ven"


def test_a_listener_s_tier_is_no_tier_of_languages(reading, heard):
    grid = textgrid(Ana=[(0, 9, "also gut")], Ben=[(1, 2, "ja"), (4, 5, "so")])
    assert heard(reading("t.TextGrid", grid)) == "Ana: also gut | Ben: ja | Ben: so"


def test_utf_16(tmp_path, heard):
    (tmp_path / "t.TextGrid").write_text("\ufeff" + textgrid(Ana=[(0, 1, 'dijo ""qué""')]), "utf-16-be", newline="\r\n")
    assert heard(read(tmp_path / "t.TextGrid")) == "Ana: dijo qué"


def exmaralda(*tiers):
    points = "".join(f'<tli id="T{n}" time="{n}"/>' if n != 2 else '<tli id="T2"/>' for n in range(6))
    body = "".join(
        f'<tier speaker="{speaker}" category="{category}" type="{kind}">'
        + "".join(f'<event start="T{start}" end="T{start + 1}">{text}</event>' for start, text in events.items())
        + "</tier>"
        for speaker, category, kind, events in tiers
    )
    ana = '<speaker id="A"><abbreviation>Ana</abbreviation><sex value="f"/></speaker>'
    head, timeline = f"<head><speakertable>{ana}</speakertable></head>", f"<common-timeline>{points}</common-timeline>"
    return f"<basic-transcription>{head}<basic-body>{timeline}{body}</basic-body></basic-transcription>"


def test_exmaralda_s_events_are_joined_even_within_a_word(reading, heard):
    found = reading(
        "t.exb",
        exmaralda(
            ("A", "v", "t", {0: "dos exá", 1: "menes ", 2: "today. ", 3: "Ya. "}),
            ("B", "v", "t", {1: "sí "}),
            ("A", "nv", "d", {0: "waves her hand"}),
            ("A", "en", "a", {0: "two exams today"}),
            ("A", "lang", "a", {2: "eng"}),
        ),
    )
    assert heard(found) == "Ana: dos exámenes today/eng | B: sí | Ana: Ya"
    assert found.utterances[["start", "end", "translation"]].to_numpy().tolist()[:2] == [
        [0, 3, "two exams today"],
        [1, 2, None],
    ]
    assert found.speakers["sex"].tolist() == ["female", None]
    assert found.utterances["nv"].tolist() == ["waves her hand", None, None]


TURN = '<Trans><Turn speaker="a b" startTime="0" endTime="4">{}</Turn></Trans>'


def test_transcriber_s_language_events_and_overlap(reading, heard):
    def event(extent):
        return f'<Event desc="en" type="language" extent="{extent}"/>'

    first = f'un deal {event("previous")} y {event("next")} so <Comment desc="door"/> ya {event("begin")} I'
    second = f'<Sync time="2"/><Who nb="1"/>know {event("end")} pues'
    found = reading("t.trs", TURN.format(f'<Sync time="0"/><Who nb="1"/>{first}<Who nb="2"/>sí{second}'))
    assert heard(found) == "a: un deal/eng y so/eng ya I/eng | b: sí | a: know/eng pues"
    assert found.utterances["end"].tolist() == [2, 2, 4]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.TextGrid", textgrid(Ana=WORDS)[:-9], "line 12: .*has 4 intervals, not 5"),
        ("t.TextGrid", textgrid(Ana=[(-1, 1, "a")]), "below zero"),
        ("t.TextGrid", "ooBinaryFile\bTextGrid", "binary"),
        ("t.TextGrid", "hello", "not a TextGrid"),
        ("t.exb", "<a/>", "not an EXMARaLDA"),
        ("t.exb", exmaralda().replace('"3"', '"x"'), "not a number"),
        ("t.trs", TURN.format('<Who nb="3"/>'), "no speaker number '3'"),
        ("t.trs", TURN.format("<Sync/>"), "not a number"),
    ],
    ids=range(8),
)
def test_damaged_files_are_named(reading, name, text, message):
    with pytest.raises(InputError, match=message):
        reading(name, text)


def test_real_files(data):
    from dialogcs.lid import Tagger, tag_transcripts

    grid = read(data / "transcripts" / "BOL_CCBA_Botellita.TextGrid")
    words = tag_transcripts(grid, Tagger.for_languages(["spa", "eng"])).tokens.query("kind != 'other'")
    assert (len(words), (words["language"] == "eng").sum()) == (17, 0)
    assert (
        read(data / "transcripts" / "test.trs").tokens.dropna(subset="language")["text"].str.cat(sep=" ")
        == "vaya donde está"
    )
    assert list(read(data / "transcripts" / "HardTalk.exb").speakers["name"]) == ["StS", "DD"]


def test_praat_s_trigraphs_are_letters(reading, heard):
    grid = textgrid(Ana=[(0, 1, r'\?dfran\c,ais o Stra\sse? \u""ber \Ao')])
    assert heard(reading("t.TextGrid", grid)) == "Ana: français o Straße über Å"


def test_transcriber_s_events_pass_over_punctuation(reading, heard):
    event = '<Event desc="en" type="language"{}/>'.format
    text = "un deal ! » " + event(' extent="previous"') + " y " + event("") + " ya " + event(' extent="next"') + " « so"
    assert heard(found := reading("t.trs", TURN.format(text))) == "a: un deal/eng y ya so/eng"
    assert found.notes["topic"].tolist() == ["untranscribed speech"]
