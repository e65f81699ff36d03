import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora_adapters.language.tokeniser import is_punctuation, is_word, tokenise_all


@pytest.mark.parametrize(
    ("text", "words", "others"),
    [
        ("I don't know, dheere-dheere...", "I don't know dheere-dheere", ", ..."),
        ("l'homme qu’il c'mon O'Brien Berlin'de п'ять", "l' homme qu’ il c'mon O'Brien Berlin'de п'ять", ""),
        ("क्या हुआ? ठीक है। வணக்கம்", "क्या हुआ ठीक है வணக்கம்", "? ।"),
        ("usa read_csv() en Datos.csv<br>o JustServe.org", "usa en o", "read_csv() Datos.csv <br> JustServe.org"),
        ("see https://a.org/x?y=1. or me@b.com @ana", "see or", "https://a.org/x?y=1 . me@b.com @ana"),
        ("ok👨‍👩‍👧🇮🇳👍🏽 :D xD <3", "ok", "👨‍👩‍👧 🇮🇳 👍🏽 :D xD <3"),
        ("3.5 1,000 7:30 5pm २५ #12 2nd gr8 #feliz", "2nd gr8 #feliz", "3.5 1,000 7:30 5pm २५ #12"),
        (r"es $a \times b$", "es a b", r"$ \times $"),
        ("the U.S. ¿qué?", "the U.S. qué", "¿ ?"),
        ("我的meeting", "我 的 meeting", ""),
        ("\u200ehola\u00a0amigo", "hola amigo", ""),
    ],
)
def test_words_and_other_tokens(text, words, others):
    tokens = tokenise_all([text])
    word = tokens["kind"] == "untagged"
    assert (tokens["text"][word].tolist(), tokens["text"][~word].tolist()) == (words.split(), others.split())
    assert list(map(is_word, tokens["text"])) == word.tolist()


@given(st.lists(st.text() | st.text("ab'-.@#1 \nक्ा😄\u3000"), max_size=5))
def test_offsets_give_back_the_tokens_and_no_letter_is_lost(texts):
    found = tokenise_all(texts)
    places = zip(found["row"], found["char_start"], found["char_end"], strict=True)
    assert [texts[row][start:end] for row, start, end in places] == found["text"].tolist()
    assert list(filter(str.isalpha, "".join(found["text"]))) == list(filter(str.isalpha, "".join(texts)))
    assert found["text"].tolist() == [token for text in texts for token in tokenise_all([text])["text"]]


def test_quoted_lines_are_not_the_writer_s_words():
    notes = []
    tokens = tokenise_all(["> I agree\n\nyo no", "sí\n&gt;&gt;why not", ">muy rápido< ya", ">:( vale", "a > b"], notes)
    assert " ".join(tokens["text"][tokens["kind"] != "other"]) == "yo no sí muy rápido ya vale a b"
    assert [(note.topic, note.times) for note in notes] == [("quoted line", 2)]


def test_punctuation_is_told_from_other_symbols():
    assert [is_punctuation(token) for token in ("?!", "«", "।", "12", "😄", "a.")] == [True] * 3 + [False] * 3


def test_short_arabizi_words_keep_their_digits():
    tokens = tokenise_all(["3an 2al 3a, 3am 3pm 5km 23a"])
    assert tokens["text"].tolist() == ["3an", "2al", "3a", ",", "3am", "3pm", "5", "km", "23", "a"]
    assert tokens["text"][tokens["kind"] != "other"].tolist() == ["3an", "2al", "3a", "km", "a"]


def test_the_path_of_a_file_is_one_token_and_no_word():
    tokens = tokenise_all([r"abre C:\Users\ana, ~/my/files o /home/user. y/o él/ella/ellos"])
    assert tokens["text"][1:7].tolist() == [r"C:\Users\ana", ",", "~/my/files", "o", "/home/user", "."]
    assert " ".join(tokens["text"][tokens["kind"] == "untagged"]) == "abre o y o él ella ellos"
