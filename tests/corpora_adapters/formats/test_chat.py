import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora_adapters import InputError, Transcripts, read
from corpora_adapters.building.spoken_text import spoken_texts
from corpora_adapters.interface import write_parquet

HEAD = """@Font:\tWin95:Arial
@UTF8
@Begin
@Languages:\teng, spa
@Participants:\tANA Ana Adult, BEN Child
@ID:\tspa, eng|home|ANA|31;06.|female|||Adult|||
@ID:\tspa, eng|home|BEN|4;|male|||Child|||
"""


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    path = tmp_path_factory.mktemp("chat") / "talk.cha"

    def make(body, head=HEAD, encoding="utf-8", newline="\n", **options):
        path.write_text(f"{head}{body}\n@End\n", encoding=encoding, newline=newline)
        return read(path, **options)

    return make


def words(transcripts):
    tokens = transcripts.tokens
    return " ".join(tokens["text"] + "/" + tokens["language"].fillna(tokens["kind"]))


@pytest.mark.parametrize(
    ("tier", "expected"),
    [
        ("we need leche@s:spa .", "we/eng need/eng leche/spa"),
        ("[- spa] dame milk@s:eng .", "dame/spa milk/eng"),
        ("+< [- spa] dame eso .", "dame/spa eso/spa"),
        ("[-spa] dame .", "dame/spa"),
        ("ok@s:eng&spa lonchear@s:eng+spa a@s:eng&spa+eng .", "ok/ambiguous lonchear/mixed a/mixed"),
        ('she said “hola@s:spa” and adiós@s:spa".', "she/eng said/eng hola/spa and/eng adiós/spa"),
        ("yes [=? sí@s:spa] [% en@s:spa voz baja] .", "yes/eng"),
        ("<I want> [//] I [/] I need (.) it +...", "I/eng want/eng I/eng I/eng need/eng it/eng"),
        ("&t &=laughs &-uh &+fr 0is xxx yyy www xx xxx@s:spa now !", "now/eng"),
        ("hola@s and casa@s$n .", "hola/spa and/eng casa/spa"),
        ("[- spa] hola house@s .", "hola/spa house/eng"),
        ("look <mi casa ici@s:fra> [@s] now .", "look/eng mi/spa casa/spa ici/fra now/eng"),
        ("a <b <c d> [@s:fra] e> [?] [@s:spa] f [@s:deu] g .", "a/eng b/spa c/fra d/fra e/spa f/deu g/eng"),
        ("(be)cau:se ↫w-w↫what b@l mom@sas gonna [: going to] .", "because/eng what/eng b/eng mom/eng gonna/eng"),
        ("one,two\n\tthree@s:spa\n    four .", "one/eng two/eng three/spa four/eng"),
        ("an \x02\x01under\x02\x02lined word .", "an/eng underlined/eng word/eng"),
        ("jal@s:ne .", "jal/nep"),
    ],
)
def test_every_word_keeps_its_language(chat, tier, expected):
    assert words(chat(f"*ANA:\t{tier}\n*BEN:\tsí@s .")) == f"{expected} sí/spa"


def test_two_languages_declared_and_none_marked_is_untagged_text(chat):
    found = chat("*ANA:\tmeeting hoy .")
    assert (words(found), found.notes["topic"].tolist()) == ("meeting/untagged hoy/untagged", ["no language marks"])
    assert words(chat("*ANA:\thoy .", unmarked="Spanish")) == "hoy/spa"
    assert words(chat("*ANA:\ttoday .", HEAD.replace("eng, spa\n", "eng\n", 1))) == "today/eng"


def test_a_bare_marker_under_a_third_language_is_unresolved(chat):
    found = chat("*ANA:\tone dos@s .\n*BEN:\t[- deu] eins dos@s .", HEAD.replace("eng, spa\n", "eng, spa, deu\n", 1))
    assert words(found) == "one/eng dos/spa eins/deu dos/untagged"
    assert found.notes[["topic", "line"]].to_numpy().tolist() == [["unknown tag", 9]]


def test_the_codes_for_no_language_are_none(chat):
    found = chat("*ANA:\ta@s:und b@s:zxx c@s:mul d@s:mis e@s:nan f@s:hbs g@s:tl .")
    assert words(found) == "a/other b/other c/mixed d/other e/nan f/hbs g/fil"


def test_speakers_times_and_replies(chat):
    found = chat(
        "*ANA:\thi . \x15100_1500\x15\n%eng:\thello\n*BEN:\twww .\n*ana:\tone \x151_2\x15 two . \x153_4000\x15"
    )
    table = found.utterances
    assert table["speaker"].tolist() == ["talk:ANA", "talk:BEN", "talk:ANA"]
    assert table["text"].tolist() == ["hi .", "www .", "one two ."]
    assert table[["start", "end"]].fillna(-1).to_numpy().tolist() == [[0.1, 1.5], [-1, -1], [0.001, 4]]
    assert table["reply_to"].tolist() == [None, "talk:1", "talk:2"]
    assert table["line"].tolist() == [8, 10, 11]
    assert table["withheld"].tolist() == [False, True, False]
    assert found.speakers[["name", "age", "sex", "role"]].to_numpy().tolist() == [
        ["Ana", 31.5, "female", "Adult"],
        ["BEN", 4, "male", "Child"],
    ]


def test_speech_is_withheld_only_if_www_stands_for_all_of_it(chat):
    found = chat("*ANA:\tI saw www today .\n*BEN:\twww www .\n*ANA:\txxx .\n*BEN:\t&=laughs www .")
    assert found.utterances["withheld"].tolist() == [False, True, False, True]


def test_older_editions(chat):
    head = "@Begin\n@Languages:\tcy , en\n@Comment:\tMarkers: @1 = Welsh, @2 = English, @0 = Undetermined, @21 = both\n"
    found = chat(
        '*A:\tmae@1 nice@2 oh@0 drivio@21 . \x15%snd:"tape_1"_20_900\x15\n*B:\tie .\n%snd:\t"t" 900 1000', head
    )
    assert words(found) == "mae/cym nice/eng oh/ambiguous drivio/mixed ie/cym"
    assert found.utterances["end"].tolist() == [0.9, 1.0]


def test_mistyped_tags_are_noted_and_can_be_mended(chat):
    body = "*ANA:\ta@s:eng&spag b@s:&eng\n*BEN:\tc@s:spq9 d@s:spq9"
    found = chat(body)
    assert words(found) == "a/ambiguous b/ambiguous c/untagged d/untagged"
    assert found.notes[["topic", "line", "times"]].to_numpy().tolist()[-1] == ["unknown tag", 9, 2]
    assert words(chat(body, tags={"spq9": "Spanish"})).endswith("c/spa d/spa")


def test_parts_of_speech_skip_retraced_words_and_never_shift(chat):
    found = chat(
        "*ANA:\t<the cat> [//] dogs run .\n%mor:\tn|dog-PL v|run .\n*BEN:\ta b c .\n%mor:\tn|a .", unmarked="en"
    )
    assert found.tokens["pos"].tolist() == [None, None, "NOUN", "VERB", None, None, None]
    assert found.notes[["topic", "line"]].to_numpy().tolist() == [["misaligned gloss tier", 10]]


def test_a_replacement_has_an_entry_for_each_of_its_words(chat):
    found = chat("*ANA:\tI wanna [: want to] eat pan@s .\n%mor:\tpron|I verb|want-Fin part|to verb|eat-Inf noun|pan .")
    assert found.tokens["pos"].tolist() == ["PRON", "VERB", "VERB", "NOUN"]
    assert found.tokens["finite"].tolist() == [False, True, False, False]


def test_translations_and_glosses_stay_with_their_utterance(chat):
    found = chat("*ANA:\txxx mae@s:cym fe@s:cym .\n%gls:\txxx be.3S.PRES PRON.3SM\n%eng:\the is\n*BEN:\tyes .")
    assert found.utterances[["translation", "gloss"]].to_numpy().tolist() == [
        ["he is", "xxx be.3S.PRES PRON.3SM"],
        [None, None],
    ]
    assert found.tokens["pos"].tolist() == ["AUX", "PRON", None]
    assert found.tokens["finite"].tolist() == [True, False, pd.NA]


def test_a_new_episode_is_another_conversation_of_the_same_people(chat):
    found = chat("@Date:\t01-JAN-2001\n*ANA:\thi .\n@New Episode\n@Date:\t02-FEB-2001\n*BEN:\thola@s .\n*ANA:\tlook .")
    assert found.utterances["conversation"].tolist() == ["talk:1", "talk:2", "talk:2"]
    assert found.conversations["date"].tolist() == ["01-JAN-2001", "02-FEB-2001"]
    assert found.speakers["speaker"].tolist() == ["talk:ANA", "talk:BEN"]


@pytest.mark.parametrize(
    ("body", "cause", "line"),
    [
        ("*ANA:\tfine .\nstray words", "not a CHAT line", 9),
        ("*ANA hello .", "a speaker's code and a colon", 8),
        ("*ANA:\tfine .\n*BEN:\tone [= open .\n*ANA:\ttwo ] .", "bracket", 9),
        ("%eng:\tearly", "follows an utterance", 8),
        ("@Begin", "second @Begin", 8),
    ],
)
def test_a_malformed_line_is_named(chat, body, cause, line):
    with pytest.raises(InputError, match=rf"talk\.cha, line {line}: .*{cause}"):
        chat(body)


def test_an_unknown_default_language_is_refused(chat):
    with pytest.raises(InputError, match="line 4: unknown language code 'qq9'"):
        chat("*ANA:\thi .", HEAD.replace("eng, spa\n", "qq9, spa\n", 1))


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n"), ("utf-8", "\r")]
)
def test_files_as_people_save_them(chat, encoding, newline):
    saved = chat("\n*ANA: “qué@s:spa” now .\n\n  *BEN:   sí@s:SPA .", "My notes\n" + HEAD, encoding, newline)
    assert words(saved) == "qué/spa now/eng sí/spa"
    assert saved.utterances["speaker"].tolist() == ["talk:ANA", "talk:BEN"]


def test_a_zip_reads_as_its_folder_and_speakers_belong_to_a_file(tmp_path):
    (tmp_path / "in").mkdir()
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name in ("b", "a"):
            (tmp_path / "in" / f"{name}.cha").write_text(f"{HEAD}*ANA:\t{name} .\n@End\n")
            archive.write(tmp_path / "in" / f"{name}.cha", f"corpus/{name}.cha")
        archive.writestr("__MACOSX/corpus/._a.cha", b"\0\1")
    folder, packed = read(tmp_path / "in"), read(tmp_path / "all.zip")
    assert packed.speakers["speaker"].tolist() == ["a:ANA", "b:ANA"]
    pd.testing.assert_frame_equal(folder.tokens, packed.tokens)


@given(
    st.lists(
        st.tuples(
            st.text("abcñé", min_size=1),
            st.sampled_from(["", "@s", "@s:fra"]),
            st.sampled_from(["", " [/]", " (.)", " &=x", " [= a b]"]),
        ),
        min_size=1,
    )
)
def test_codes_change_no_word(chat, items):
    found = chat("*ANA:\t[- eng] " + " ".join(map("".join, items)) + " .")
    assert words(found) == " ".join(f"{w}/{ {'': 'eng', '@s': 'spa'}.get(tag, 'fra') }" for w, tag, _ in items)


@given(
    st.lists(
        st.sampled_from([*"[]<>@s:-/ \t\n*%&+0a\x15\x01\x02_1", "[@s]", "[/]", "[- ", "\n%mor:\t", "\n*B:\t"])
    ).map("".join)
)
def test_any_tier_reads_or_is_refused(chat, noise):
    try:
        found = chat(f"*ANA:\t{noise}")
    except InputError as error:
        assert error.line >= 8
    else:
        assert (found.token_rows() >= 0).all()


def test_miami(miami):
    assert (len(miami.conversations), len(miami.utterances)) == (56, 52_021)
    tags = miami.tokens["tag"].value_counts()
    assert (tags["eng"], tags["spa"], tags["eng&spa"]) == (pytest.approx(166_672, abs=5), 90_845, 6_940)


def test_siarad_and_talkbanks_test_files(data):
    siarad = read(data / "bangor" / "siarad")
    assert (len(siarad.conversations), len(siarad.utterances)) == (69, 78_254)
    valid = read(data / "chat-valid", tags={"zho": "zho"})
    assert len(valid.conversations) + (valid.notes["topic"] == "empty file").sum() == 341


@pytest.mark.parametrize(
    ("tier", "after", "retraced"),
    [
        ("<I want> [//] I [/] I need (.) it .", "- - repair repair - pause", "I want I"),
        ("&+pe pero &t tú &-uh go &uh on (1.5) now .", "repair repair pause pause pause", ""),
        ("(.) so xxx (.) yes (.) &+n xxx no &=laughs go www on (.) .", "pause unclear repair - unclear", ""),
        ("<a <b c> [?] d> [= x] [///] e <f> [?] g [e] h .", "- - - - repair - - -", "a b c d"),
    ],
)
def test_repairs_unclear_speech_and_pauses_mark_the_next_word(chat, tier, after, retraced):
    tokens = chat(f"*ANA:\t{tier}\n*BEN:\tsí@s .").tokens
    assert " ".join(tokens["after"].fillna("-")) == f"{after} -"
    assert " ".join(tokens["text"][tokens["retraced"]]) == retraced


def test_dependent_tiers_and_postcodes_are_columns(chat):
    found = chat(
        "*ANA:\tmás@s milk . [+ sem] [+ imi]\n%add:\tBEN\n%cod:\t$GAP\n%cod:\t$LEX\n"
        "*BEN:\there .\n%spa:\t$GUESS\n%end:\tx"
    )
    assert found.utterances[["add", "cod", "spa", "postcode", "tier_end"]].to_numpy().tolist() == [
        ["BEN", "$GAP $LEX", None, "sem imi", None],
        [None, None, "$GUESS", None, "x"],
    ]


def test_marks_and_codes_survive_parquet_and_convokit(chat, tmp_path):
    found = chat("*ANA:\tthe [/] the (.) casa@s ? [+ sem]\n%add:\tBEN\n*BEN:\txxx .")
    write_parquet(found, tmp_path / "t.parquet")
    for again in read(tmp_path / "t.parquet"), Transcripts.from_corpus(found.to_corpus()):
        assert again.tokens[["after", "retraced"]].to_numpy().tolist() == [
            [None, True],
            ["repair", False],
            ["pause", False],
        ]
        assert again.utterances.loc[0, ["add", "postcode"]].tolist() == ["BEN", "sem"]
        assert again.notes["words"].tolist() == [1]
    assert spoken_texts(found).tolist() == ["the the casa?", ""]
