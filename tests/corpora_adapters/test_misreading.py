"""Invented inputs that were once misread in silence, each with its right result."""

import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora_adapters import InputError, Transcripts, read
from corpora_adapters.files.writing import write_table
from corpora_adapters.language.tags import interpret, language_code, language_name

CASES = Path(__file__).parent / "misread"
TURNS = [
    "hola, ¿vienes mañana a la oficina?",
    "sí, but I will be late",
    "no problem, te espero",
    "gracias, see you there",
]
TALK = pd.DataFrame({"speaker": ["Nuria", "Teo"] * 2, "text": TURNS})


def topics(found):
    return set(found.notes["topic"])


def untagged(found):
    return set(found.tokens["kind"]) <= {"untagged", "other"}


def test_a_column_of_ids_is_not_the_text():
    said = read(CASES / "text-column-is-an-id.tsv").utterances
    assert (said["text"].tolist(), said["start"].tolist()) == (TURNS, [0, 2, 4, 6])


@pytest.mark.parametrize("ids", [["Nuria.Teo.0312"] * 4, ["a/1.wav", "a/2.wav", "a/3.wav", "a/4.wav"], ["At home"] * 4])
def test_the_column_with_the_speech_is_proposed(ids):
    with pytest.raises(InputError, match=r'is no speech.*"text": "Said"'):
        read(TALK.rename(columns={"text": "Said"}).assign(transcript=ids))


def test_a_files_one_language_is_no_tag():
    found = read(CASES / "file-language.json", "table")
    assert untagged(found)
    assert found.utterances["text"].tolist() == TURNS


@pytest.mark.parametrize(
    "columns",
    [
        {"language": "es"},
        {"language": ["Spanish", "English", "es", None]},
        {"language": ["es", "es", "en", "en"], "conversation": [1, 1, 2, 2]},
        {"language": ["Spanish, English", "English"] * 2},
    ],
)
def test_one_language_for_each_speaker_or_conversation_is_an_attribute(columns):
    found = read(TALK.assign(**columns))
    assert untagged(found)
    assert "source_language" in found.utterances
    assert not untagged(read(TALK.assign(**columns), columns={"tags": "language"}))


def test_a_tag_for_each_word_is_never_an_attribute():
    found = read(pd.DataFrame({"speaker": "Ana", "text": ["hola", "hola", "what now"], "language": ["es", "es", ""]}))
    assert found.tokens["language"].tolist() == ["spa", "spa", None, None]


def test_a_slip_in_a_column_of_first_languages_does_not_make_it_tags():
    table = pd.DataFrame(
        {"speaker": ["Ana", "Ben"] * 50, "text": "la casa", "language": ["es", "en"] * 49 + ["ca", "en"]}
    )
    assert untagged(read(table))


def test_speakers_first_languages_in_a_table_of_words():
    words = pd.DataFrame({"speaker": ["Ana"] * 5 + ["Ben"] * 5, "word": "la", "language": ["es"] * 5 + ["en"] * 5})
    found = read(pd.concat([words] * 6))
    assert untagged(found)
    assert found.speakers["source_language"].tolist() == ["es", "en"]


def test_a_table_with_a_language_column_is_no_list_of_words():
    found = read(CASES / "language-column.csv")
    assert (len(found.speakers), len(found.utterances)) == (2, 4)
    assert found.tokens.query("text == 'great'")["language"].item() == "eng"
    assert found.tokens.query("text == 'library'")["kind"].item() == "untagged"


def test_a_words_own_mark_wins_over_its_rows_language():
    table = pd.DataFrame(
        {"speaker": "Ana", "text": ["un <eng>meeting</eng> largo", "see you"], "language": ["es", "en"]}
    )
    assert read(table).tokens["language"].tolist() == ["spa", "eng", "spa", "eng", "eng"]
    table.loc[2] = ["Ana", "bon dia", None]
    assert read(table, unmarked="cat").tokens["language"].tolist() == ["spa", "eng", "spa", "eng", "eng", "cat", "cat"]


def test_na_is_missing_and_rare_codes_are_asked_about():
    path = CASES / "tags-that-are-no-language.csv"
    with pytest.raises(InputError, match="tags 'bor', 'cog' is not known"):
        read(path)
    tokens = read(path, tags={"bor": "bor", "cog": "ambiguous"}).tokens
    assert tokens["language"].tolist() == ["spa", None, "eng", "spa", "bor", None]
    assert tokens["kind"][1] == "untagged"


def test_the_code_of_a_widely_spoken_language_needs_no_explaining():
    codes = ["yue", "cmn", "tcy", "gsw", "fil", "cym"]
    assert read(pd.DataFrame({"word": "la", "tag": codes})).tokens["language"].tolist() == codes


def test_na_is_no_level_of_an_attribute():
    found = read(TALK.assign(town=["Vigo", "NA"] * 2))
    assert found.speakers["town"].tolist() == ["Vigo", None]


@pytest.mark.parametrize("code", ["und", "zxx", "mul", "mis"])
def test_special_codes_are_no_language(code):
    assert interpret(code).language is None
    with pytest.raises(InputError, match="unknown language"):
        language_code(code)


def test_a_code_is_the_same_however_often_it_is_normalised():
    assert list(map(language_code, ["tl", "tgl", "fil", "sh", "hbs", "mo"])) == ["fil"] * 3 + ["hbs"] * 2 + ["ron"]
    assert language_name("hbs") == "Serbo-Croatian"
    letters = "abcdefghijklmnopqrstuvwxyz"
    codes = {found.language for a in letters for b in letters if (found := interpret(a + b))} - {None}
    assert all(language_code(code) == code for code in codes)


def test_a_quoted_reply_does_not_cut_a_chat():
    found = read(CASES / "telegram.json")
    said = found.utterances
    assert said["text"].tolist() == ["vienes tonight", "sí claro see you", "ok bueno", "a las ocho", "perfect"]
    assert said["reply_to"].tolist() == [None, *said["utterance"][:-1]]
    assert (found.speakers["name"].tolist(), len(found.conversations)) == (["Ana", "Ben"], 1)
    other = read(pd.concat([TALK] * 2).assign(id=range(1, 9), reply_to=[None] * 7 + [2]))
    assert other.utterances["reply_to"].tolist() == [None, *"1234567"]


def test_telegrams_export_of_a_whole_account(tmp_path):
    chat = json.loads((CASES / "telegram.json").read_text("utf-8"))
    chat["messages"] += [
        {"id": 6, "type": "service", "actor": "Ana", "action": "pin_message", "text": ""},
        {"id": 7, "type": "message", "from": "Ana", "forwarded_from": "News", "text": "breaking news"},
        {"id": 8, "type": "message", "from": None, "from_id": "user3", "text": "adiós"},
    ]
    chat["messages"] = [{"date": "2024-03-14T22:00:00"} | message for message in chat["messages"]]
    account = {"contacts": {"list": [{"first_name": "Ben"}] * 3}, "chats": {"list": [chat, chat | {"id": 2}]}}
    (tmp_path / "result.json").write_text(json.dumps(account))
    said = read(tmp_path / "result.json").utterances
    assert said["speaker"].tolist() == ["Ana", "Ben", "Ana", "Ben", "Ana", "user3"] * 2


@pytest.mark.parametrize(
    ("name", "times", "seconds"),
    [
        ("timestamp", [45365.875 + minutes / 1440 for minutes in (0, 1, 3, 4)], [0, 60, 180, 240]),
        ("start", [seconds / 86400 for seconds in (0, 2, 4, 6)], [0, 2, 4, 6]),
        ("start", [45365.5, 45367.25, 45370, 45371], [0, 1.75, 4.5, 5.5]),
        ("start", [0, 0.25, 0.5, 0.75], [0, 0.25, 0.5, 0.75]),
    ],
)
def test_a_spreadsheets_days_are_not_seconds(name, times, seconds):
    start = read(TALK.assign(**{name: times})).utterances["start"]
    assert (start - start[0]).tolist() == seconds


def test_deleted_accounts_are_unknown_people_and_removed_texts_are_gaps():
    found = read(CASES / "reddit")
    said = found.utterances
    assert said["speaker"].nunique() == 5
    assert said["withheld"].tolist() == [False, True, False, True, False, False]
    assert not found.tokens["text"].isin(["deleted", "removed"]).any()
    assert Transcripts.from_corpus(found.to_corpus()).utterances["speaker"].equals(said["speaker"])
    table = read(said.assign(speaker="[deleted]", text=["hola", "[removed]"] * 3)[["speaker", "text"]])
    assert (len(table.speakers), len(table.tokens)) == (6, 3)


def test_an_utterance_without_a_conversation_id_follows_its_replies(tmp_path):
    links = {"c": "b", "a": None, "b": "a", "x": None, "y": "x"}
    rows = [{"id": id, "conversation_id": None, "speaker": id, "text": id, "reply-to": to} for id, to in links.items()]
    (tmp_path / "utterances.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "index.json").write_text("{}")
    said = read(tmp_path).utterances
    assert ("".join(said["utterance"]), "".join(said["conversation"])) == ("abcxy", "aaaxx")


def test_rows_can_be_chosen(tmp_path, cli):
    log = TALK.assign(action=["Message", "join", "message", "edit"], bot=[True, True, False, False])
    assert read(log, rows={"action": "message"}).utterances["text"].tolist() == TURNS[::2]
    assert read(log, rows={"action": ["message", "edit"], "bot": False}).utterances["text"].tolist() == TURNS[2:]
    with pytest.raises(InputError, match=r"no row has 'mesage' as its 'action'\. There are 'Message', 'join'"):
        read(log, rows={"action": "mesage"})
    log.to_json(tmp_path / "log.json", orient="records")
    assert "3 utterance(s)" in cli("inspect", tmp_path / "log.json", "--rows", "action=message,action=edit").out


def test_a_stray_byte_in_utf_8_is_shown(tmp_path):
    with pytest.raises(InputError, match="line 4: not valid utf-8"):
        read(CASES / "stray-byte.csv")
    (tmp_path / "t.csv").write_bytes("speaker,text\nRavi,नमस्ते आप कैसे हैं\n".encode() + b"Ana,it\x92s ok\n")
    with pytest.raises(InputError, match="line 3: not valid utf-8"):
        read(tmp_path / "t.csv")


@pytest.mark.parametrize("text", ["I don’t know", "“oh, yeah”", "wait – what…"])
def test_words_curly_marks_are_no_letters_of_a_mac(tmp_path, text):
    (tmp_path / "t.tsv").write_text(f"speaker\ttext\nAna\t{text}\n", encoding="cp1252")
    assert read(tmp_path / "t.tsv").utterances["text"].item() == text


def test_a_guessed_encoding_is_noted():
    found = read(CASES / "turkish-excel.csv")
    assert found.speakers["name"].tolist() == ["Ayşe", "Çağla"]
    assert "Windows-1254" in found.notes["message"].item()


def test_letters_that_a_spreadsheet_garbled_are_mended(tmp_path):
    (tmp_path / "t.csv").write_text(TALK.to_csv(index=False).encode().decode("cp1252"), encoding="utf-8")
    found = read(tmp_path / "t.csv")
    assert (found.utterances["text"].tolist(), topics(found)) == (TURNS, {"encoding"})


CODE_PAGES = {
    "cp1252": ["¿vienes mañana a la oficina?", "sí, pero llegaré más tarde", "qué lástima, te esperaré allí"],
    "mac_roman": ["¿vienes mañana a la oficina?", "sí, pero llegaré más tarde", "qué lástima, te esperaré allí"],
    "cp850": ["¿vienes mañana a la oficina?", "sí, pero llegaré más tarde", "qué lástima, te esperaré allí"],
    "cp866": ["привет, как дела сегодня", "всё хорошо, спасибо большое", "я уже иду домой"],
    "cp1254": ["yarın sınav var değil mi", "çünkü işe gidiyorum şimdi", "tamam görüşürüz ışığı kapat lütfen"],
    "cp1250": ["cześć, co słychać u ciebie", "wszystko dobrze, dziękuję bardzo", "już idę, będę za pięć minut"],
    "cp1251": ["привіт, як справи сьогодні", "всё хорошо, спасибо большое", "я вже йду додому"],
    "cp1253": ["καλημέρα, τι κάνεις σήμερα", "είμαι καλά, ευχαριστώ πολύ", "θα σε δω αύριο το πρωί"],
    "cp1256": ["مرحبا كيف حالك اليوم", "أنا بخير شكرا لك", "أراك غدا في المكتب"],
    "gbk": ["我今天要去那个图书馆", "好啊我也想去看看", "那我们在门口见面吧"],
    "shift_jis": ["今日は会議があります", "そうですね、ありがとう", "また明日会いましょう"],
    "utf-16": ["नमस्ते आप कैसे हैं", "mañana", "привіт"],
}


@given(st.sampled_from(sorted(CODE_PAGES)), st.data())
def test_any_code_page_gives_the_same_text(tmp_path_factory, encoding, data):
    english = data.draw(st.lists(st.sampled_from(["see you there", "I will be late", "ok"]), max_size=12))
    texts = data.draw(st.permutations(CODE_PAGES[encoding] + english))
    path = tmp_path_factory.mktemp("pages") / "t.csv"
    pd.DataFrame({"speaker": "Ana", "text": texts}).to_csv(path, index=False, encoding=encoding)
    assert read(path).utterances["text"].tolist() == texts


@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
def test_zip_names_keep_their_accents_without_the_flag(tmp_path, encoding):
    name = "conversação.csv".encode(encoding)
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        archive.writestr("x" * len(name), TALK.to_csv(index=False))
    path.write_bytes(path.read_bytes().replace(b"x" * len(name), name))
    assert read(path).conversations["conversation"].item() == "conversação"


def test_csv_with_accents_tells_excel_its_encoding(tmp_path):
    write_table(TALK, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "t.csv"), TALK)


def test_tag_never_writes_over_a_file_of_its_input_folder(tmp_path, cli):
    TALK.to_csv(path := tmp_path / "turns.csv", index=False)
    before = path.read_bytes()
    run = cli("tag", tmp_path, "--languages", "spa,eng", "--out", path, "--overwrite")
    assert (run.code, path.read_bytes()) == (2, before)
    assert "one of the inputs" in run.err


MOSTLY_ENGLISH = "speaker,text\n" + "Ben,I will see you there\n" * 200 + "Ana,él también llegará mañana todavía\n"


@pytest.mark.parametrize(
    "data",
    [MOSTLY_ENGLISH.encode("cp1252"), MOSTLY_ENGLISH.encode().decode("mac_roman").encode()],
    ids=["Windows", "garbled on a Mac"],
)
def test_a_csv_of_excel_keeps_its_few_accents(tmp_path, data):
    (tmp_path / "t.csv").write_bytes(data)
    assert read(tmp_path / "t.csv").utterances["text"].iloc[-1] == "él también llegará mañana todavía"


def test_lost_letters_do_not_pass_in_silence(tmp_path):
    (path := tmp_path / "t.csv").write_bytes(MOSTLY_ENGLISH.encode("cp1252").decode(errors="replace").encode())
    with pytest.raises(InputError, match="line 202: letters seem lost"):
        read(tmp_path)
    assert "lost letters" in topics(read(path, encoding="utf-8"))
    path.write_bytes((MOSTLY_ENGLISH + "Ana,qué lástima, ¿había más?\n".replace(", ", " ")).encode("ascii", "replace"))
    assert "lost letters" in topics(read(path))
