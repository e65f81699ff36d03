import pandas as pd
import pytest

from dialogcs import DialogcsWarning, InputError, mixing_metrics
from dialogcs.mixing import count_loans_as_host, lone_words, measure_mixing, read_loans

TEN_SPEAKERS = " | ".join(f"S{number}: tengo un STAPLER" for number in range(10))


def test_lone_words_are_counted_and_classed(say):
    said = "A: es un SPOON | A: otro SPOON | B: el KETTLE | B: no hay INTERNET | B: el KETTLE LID | A: YEAH es así"
    table = lone_words(say(said, TEN_SPEAKERS)).set_index("word")
    assert table[["times", "speakers", "in_host_list", "spread"]].T.to_dict("list") == {
        "stapler": [10, 10, False, "widespread"],
        "spoon": [2, 1, False, "recurrent"],
        "internet": [1, 1, True, "widespread"],
        "kettle": [1, 1, False, "nonce"],
    }
    assert set(zip(table["language"], table["host"], strict=True)) == {("eng", "spa")}


def test_a_common_english_word_that_spanish_texts_quote_is_not_in_their_list(say):
    row = lone_words(say("vino mucha PEOPLE")).iloc[0]
    assert row["host_frequency"] > 3
    assert row["spread"] == "nonce"


def test_without_a_list_nothing_is_claimed_of_it(say):
    row = lone_words(say("ñuka wasi SPOON kan", language="que")).iloc[0]
    assert row[["host_frequency", "in_host_list"]].isna().all()


def test_loans_count_for_the_host_only_where_they_are_embedded(say):
    talk = say("no hay INTERNET | I HAVE NO INTERNET | INTERNET | puro REAL ESTATE | un INTERNET CAFE | es el LINK")
    changed = count_loans_as_host(talk, ["Internet", "real estate"])
    assert mixing_metrics(changed, "utterance")["share_eng"].tolist() == pytest.approx([0, 1, 1, 0, 2 / 3, 1 / 3])
    assert mixing_metrics(talk, "utterance")["share_eng"][0] == pytest.approx(1 / 3)


def test_widespread_words_are_those_of_the_whole_corpus(tmp_path):
    from dialogcs import Runner

    for number in range(10):
        (tmp_path / f"{number}.csv").write_text(f"speaker,text,tags\nS{number},tengo un stapler,spa spa eng\n")
    assert measure_mixing(tmp_path).quoted()["lone_words"]["spread"].item() == "widespread"
    result = measure_mixing(tmp_path, loans="widespread", runner=Runner(part_size=0))
    assert result.tables()["mixing"]["mixed_utterances"].item() == 0


@pytest.mark.parametrize(
    "content", ["\ufeffCafé\r\n\r\nreal estate\r\n", "café, real estate", "Word;times\ncafé;3\nreal estate;1\n"]
)
def test_lists_as_people_save_them(tmp_path, content):
    (tmp_path / "loans.csv").write_bytes(content.encode())
    assert read_loans(str(tmp_path / "loans.csv")) == ("café", "real estate")


def test_a_list_in_a_workbook(tmp_path):
    pd.DataFrame({"word": ["café"]}).to_excel(tmp_path / "loans.xlsx", index=False)
    assert read_loans(tmp_path / "loans.xlsx") == ("café",)


@pytest.mark.parametrize(
    ("content", "message"), [(None, "loans.txt"), ("a,3\nb,4\n", "several columns"), ("word\n", "")]
)
def test_a_bad_list_is_refused(tmp_path, content, message):
    if content:
        (tmp_path / "loans.txt").write_text(content)
    with pytest.raises(InputError, match=message or None):
        read_loans(str(tmp_path / "loans.txt"))


def test_the_host_s_list_can_be_the_user_s_own(say, tmp_path):
    (tmp_path / "que.csv").write_text("word,count\nspoon,50\n" + "".join(f"wasi{'a' * n},90\n" for n in range(300)))
    found = lone_words(say("ñuka wasi SPOON kan", language="que"), word_lists={"que": tmp_path / "que.csv"})
    assert found[["in_host_list", "spread"]].to_numpy().tolist() == [[True, "widespread"]]


def test_counting_loans_gives_tokens_that_can_be_edited(say):
    source = say("no hay INTERNET")
    counted = count_loans_as_host(source, ["internet"])
    counted.tokens.loc[0, "text"] = "sí"
    assert source.tokens["text"][0] == "no"


def test_frequencies_have_two_decimals(say):
    table = lone_words(say("es un TENNER | no hay INTERNET"))[["host_frequency", "own_frequency"]]
    assert table.equals(table.round(2))


def test_a_list_for_a_language_that_nobody_speaks_gets_a_warning(say, tmp_path):
    with pytest.warns(DialogcsWarning, match="list for cym was not used"):
        measure_mixing(say("no hay INTERNET"), word_lists={"cym": tmp_path / "words.txt"})
