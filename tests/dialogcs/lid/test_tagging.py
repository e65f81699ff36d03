from dataclasses import replace

import pandas as pd
import pytest

from corpora_adapters import InputError, read
from corpora_adapters.files.writing import write_table
from dialogcs import AnalysisError, DialogcsWarning, Tagger
from dialogcs.lid import Tokens, read_names, read_overrides, tag_counts, tag_transcripts, uncertain_words
from dialogcs.lid.review import without_uncertain_lone_words


def talk(*lines):
    return read(pd.DataFrame([line.split(": ") for line in lines], columns=["speaker", "text"]))


def labels(transcripts, languages="spa,eng", **options):
    tokens = tag_transcripts(transcripts, Tagger.for_languages(languages), **options).tokens
    return " ".join(tokens["language"].fillna(tokens["kind"]))


def test_a_transcribers_tags_are_kept_and_serve_as_context():
    corpus = talk("A: no porque perro !")
    corpus.tokens.loc[1:2, ["language", "kind"]] = ["eng", "word"]
    tokens = tag_transcripts(corpus, Tagger.for_languages("spa,eng")).tokens
    assert tokens["language"].tolist() == ["eng", "eng", "eng", None]
    assert tokens["automatic"].tolist() == tokens["confidence"].notna().tolist() == [True, False, False, False]
    assert labels(corpus, retag=True) == "spa spa spa other"
    assert corpus.tokens["kind"][0] == "untagged"


def test_automatic_tags_that_a_user_has_corrected_survive_another_run():
    tagged = tag_transcripts(talk("A: quiero un taco grande"), Tagger.for_languages("spa,eng"))
    tagged.tokens.loc[2, "language"] = "eng"
    assert labels(tagged) == "spa spa eng spa"
    assert labels(tagged, overrides={"GRANDE": "name"}) == "spa spa eng name"
    assert labels(tagged, retag=True) == "spa spa spa spa"
    again = tag_transcripts(tagged, Tagger.for_languages("spa,eng"), overrides={"un": "eng"})
    assert again.tokens["corrected"].tolist() == [None, "word", None, None]


def test_speakers_names_count_for_no_language_but_their_trades_do():
    corpus = talk("maya: rosesh ko bulao", "rosesh: maya waiter ko bolo", "waiter: maya's tea is ready")
    assert labels(corpus, "hin,eng") == "name hin hin name eng hin hin name eng eng eng"
    corpus = talk("Will: Kabir , she will come", "Kabir: thanks , Will")
    assert labels(corpus, "hin,eng") == "name other eng eng eng eng other name"


def test_the_users_names_and_overrides():
    corpus = talk("A: vamos a little havana con sol", "B: a little later Will said he will")
    with pytest.warns(DialogcsWarning, match=r"brings in Welsh \(cym\)"):
        found = labels(corpus, names=["Little Havana", "sol", "Will"], overrides={"later": "Welsh"})
    assert found == "spa spa name name spa name eng eng cym name eng eng eng"
    with pytest.raises(InputError, match="'lang9' for 'sol'"):
        labels(corpus, overrides={"sol": "lang9"})


def test_overrides_that_are_mistyped_or_match_nothing():
    corpus = talk("A: do minute ruko")
    with pytest.raises(AnalysisError, match=r"code of Hani\. Did you mean 'hin'"):
        labels(corpus, "hin,eng", overrides={"do": "hni"})
    with pytest.warns(DialogcsWarning, match="Hani"):
        assert labels(corpus, "hin,eng", overrides={"do": "Hani"}).startswith("hni")
    with pytest.warns(DialogcsWarning, match="changed nothing.*no word 'rukko'"):
        labels(corpus, "hin,eng", overrides={"do": "hin", "rukko": "hin"})


@pytest.mark.filterwarnings("ignore:.*brings in English")
@pytest.mark.parametrize("languages", [None, "spa,eng"])
def test_corrections_of_one_token_and_of_all_replace_anyones_tags(tmp_path, languages):
    corpus = talk("A: no , no quiero", "B: No way")
    corpus.tokens.loc[[0, 2, 3, 4, 5], ["language", "kind", "tag"]] = ["spa", "word", "es"]
    first = corpus.utterances["utterance"][0]
    rows = [f"no,ambiguous,{first},2", "NO,English,,", "way,eng,,"]
    for order in (rows, rows[::-1]):
        (tmp_path / "fixed.csv").write_text("\n".join(["word,correction,utterance,position", *order]))
        tagger = languages and Tagger.for_languages(languages)
        tokens = tag_transcripts(corpus, tagger, overrides=read_overrides(tmp_path / "fixed.csv")).tokens
        assert " ".join(tokens["language"].fillna(tokens["kind"])) == "eng other ambiguous spa eng eng"
        assert tokens["corrected"].tolist() == ["word", None, "token", None, "word", "word"]
        assert tokens["tag"].dropna().tolist() == ["es"]
    assert corpus.tokens["language"].dropna().eq("spa").all()


def test_a_corrected_token_is_a_persons_and_a_stale_correction_is_noticed():
    corpus, tagger = talk("A: no quiero"), Tagger.for_languages("spa,eng")
    first = corpus.utterances["utterance"][0]
    tokens = tag_transcripts(corpus, tagger, overrides={Tokens("no", first, 0): "eng"}).tokens
    assert tokens["automatic"].tolist() == tokens["confidence"].notna().tolist() == [False, True]
    for position in (1, 2, -2):
        with pytest.raises(AnalysisError, match="that word is not there"):
            tag_transcripts(corpus, tagger, overrides={Tokens("no", first, position): "eng"})
    with pytest.warns(DialogcsWarning, match="1 correction changed nothing.*no utterance 'elsewhere'"):
        tag_transcripts(corpus, tagger, overrides={Tokens("no", "elsewhere", 0): "eng"})


@pytest.mark.parametrize("languages", [None, "spa,eng"])
def test_an_override_holds_for_every_use_with_a_tagger_or_without(languages, recwarn):
    rows = {"speaker": ["A", "B"], "text": ["dame tres please", "please wait here"], "tags": ["spa spa eng", None]}
    tagger = languages and Tagger.for_languages(languages)
    tokens = tag_transcripts(read(pd.DataFrame(rows)), tagger, overrides={"please": "spa"}).tokens
    assert tokens["language"][tokens["text"] == "please"].tolist() == ["spa", "spa"]
    assert ["replaced 1 tag that a person gave" in str(each.message) for each in recwarn] == ([True] if tagger else [])


def test_retagging_says_that_ambiguous_words_get_a_language():
    corpus = talk("A: yeah quiero comer", "B: Yeah right")
    corpus.tokens.loc[[0, 3], "kind"] = "ambiguous"
    with pytest.warns(DialogcsWarning, match=r"2 words that the transcriber left ambiguous \(yeah"):
        labels(corpus, retag=True)


def test_code_between_backticks_has_no_language():
    assert labels(talk("A: usa `while true` ahora")) == "spa other other other other spa"
    assert labels(talk("A: usa ```\nreturn value\n```")).split().count("other") == 8
    assert labels(talk("A: dijo ` thanks", "B: because ` porque")) == "spa other eng eng other spa"


@pytest.mark.parametrize("code", ["```js\nsay(`hello world`)\n```", "```python\nreturn the value"])
def test_a_block_of_code_may_hold_backticks_or_be_cut_off(code):
    found = labels(talk(f"A: puedes usar {code}", "B: thank you")).split()
    assert [label for label in found if label != "other"] == ["spa", "spa", "eng", "eng"]


def with_confidences(*lines):
    """Spanish turns, in which ``word?`` is uncertain English and ``word!`` is sure English."""
    corpus = talk(*(line.replace("?", "").replace("!", "") for line in lines))
    marks = pd.Series([word[-1] for line in lines for word in line.split()[1:]])
    language = marks.isin(["?", "!"]).map({True: "eng", False: "spa"})
    tokens = corpus.tokens.assign(language=language, kind="word", automatic=True, confidence=1 - 0.3 * (marks == "?"))
    return replace(corpus, tokens=tokens)


def test_uncertain_words_are_ordered_by_the_turns_that_they_alone_mark():
    corpus = with_confidences(
        "A: so? so? so? tengo un meeting! hoy",  # Marked whatever "so" is.
        "B: vamos al club? con el club?",
        "A: so? vale",  # Too short to be marked.
        "B: yo voy a ese club! también",
        "A: nos vemos en el bar? entonces",
    )
    table = uncertain_words(corpus)[["word", "marked_turns", "uncertain"]]
    assert table.to_numpy().tolist() == [["club", 2, 2], ["bar", 1, 1], ["so", 0, 4]]


def test_a_tag_that_a_person_has_checked_is_neither_automatic_nor_uncertain():
    corpus = with_confidences("A: vamos al club? o al bar?")
    corpus.tokens.loc[2, "automatic"] = False
    assert uncertain_words(corpus)["word"].tolist() == ["bar"]
    assert tag_counts(corpus).set_index("label").loc["eng", ["words", "automatic", "uncertain"]].tolist() == [2, 1, 1]


def test_only_lone_uncertain_words_become_ambiguous():
    corpus = with_confidences("A: un club? y un meeting! so?", "B: so? vamos al night? club?", "B: ya ok?", "B: then!")
    kinds = without_uncertain_lone_words(corpus).tokens["kind"]
    assert kinds.index[kinds == "ambiguous"].tolist() == [1, 6]


def test_a_name_that_is_also_a_word_needs_its_capital():
    assert labels(talk("A: Rosa tiene una rosa"), names=["Rosa"]) == "name spa spa spa"
    assert labels(talk("A: Rosa tiene una rosa"), names=["rosa"]) == "name spa spa name"
    assert labels(talk("A: vino rosa ayer"), names=["Rosa"]) == "spa name spa"
    assert labels(talk("Luz: Sol ven aquí", "Sol: me gusta el sol")) == "name spa spa spa spa spa spa"


def test_accents_match_however_they_were_typed():
    assert labels(talk("A: josé está bien"), names=["Jose\u0301"], overrides={"ESTA\u0301": "eng"}) == "name eng spa"


def test_text_without_words_gives_empty_tables():
    tagged = tag_transcripts(talk("A: ?", "B: 12"), Tagger.for_languages("spa,eng"))
    assert tag_counts(tagged).empty
    assert uncertain_words(tagged).empty


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_uncertain_words_go_through_a_spreadsheet(tmp_path, suffix):
    corpus = talk("A: No", "B: vamos porque tenemos hambre", "C: no", "D: they were always hungry")
    table = uncertain_words(tag_transcripts(corpus, Tagger.for_languages("spa,eng")))
    assert table[["word", "uncertain", "times"]].to_numpy().tolist() == [["no", 2, 2]]
    write_table(table, path := tmp_path / f"words{suffix}")
    with pytest.raises(InputError, match="'correction' is empty"):
        read_overrides(path)
    write_table(table.assign(correction="Ambiguous").iloc[::-1, ::-1], path)
    assert labels(corpus, overrides=read_overrides(path)).split().count("ambiguous") == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word;language\nno;es\nNo;en\n", "line 3: 'No' is corrected twice"),
        ("word,correction\nno,Spanihs\n", "line 2: 'Spanihs' is not understood"),
        ("word,correction\nNew York,name\n", "line 2.*one word"),
        ("word,correction,utterance,position\nno,eng,u1,\n", "line 2: to correct one token"),
        ("word,count\nno,3\n", "needs the columns"),
    ],
)
def test_bad_overrides(tmp_path, text, message):
    (tmp_path / "o.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_overrides(tmp_path / "o.csv")


@pytest.mark.parametrize("text", ["Ana\n\nNew York\r\n", "Ana, New York", "Cast\nNAME;age\nAna;3\nNew York;\n"])
def test_lists_of_names(tmp_path, text):
    (tmp_path / "names.txt").write_text(text)
    assert read_names(tmp_path / "names.txt") == ["Ana", "New York"]


@pytest.mark.parametrize(
    ("languages", "overrides"), [("spa,eng", None), ("spa,eng", {"un": "eng"}), (None, {Tokens("un"): "name"})]
)
@pytest.mark.parametrize("edited", [0, 1])
def test_an_edit_of_the_result_or_of_the_input_leaves_the_other_alone(languages, overrides, edited):
    source = talk("A: tengo un meeting")
    source.tokens["note"] = pd.array(["a", "b", "c"], dtype="string")
    both = [source, tag_transcripts(source, languages and Tagger.for_languages(languages), overrides=overrides)]
    other, before = both[1 - edited].tokens, both[1 - edited].tokens.copy()
    both[edited].tokens.loc[0, ["text", "pos", "char_end", "note"]] = ["tenía", "VERB", 9, "z"]
    pd.testing.assert_frame_equal(other, before)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("shu 3am ta3mel hala2", "ara"),
        ("I swear 3AM ba3mel ktir", "ara"),
        ("ana 3am check the email", "ara"),
        ("I woke up at 3am ktir ta3ban", "other"),
        ("it is 3am and I am tired", "other"),
        ("nemet el se3a 3am", "other"),
        ("الساعة 3am", "other"),
        ("> shu 3am ta3mel", "other"),
    ],
)
def test_3am_is_arabic_beside_arabic_and_otherwise_a_time(text, expected):
    found = labels(talk("A: kifak ya zalame", f"B: {text}"), "ara,eng").split()[3:]
    assert found[text.lower().split().index("3am")] == expected


def test_3am_stays_a_time_without_arabic_or_if_a_person_said_so():
    assert labels(talk("A: llego 3am mañana")) == "spa other spa"
    words = pd.DataFrame({"speaker": "A", "word": ["shu", "3am", "ta3mel"], "language": [None, "other", None]})
    assert labels(read(words), "ara,eng") == "ara other ara"
    assert Tagger.for_languages("ara,eng").tag([["shu", "3am", "ta3mel"], ["3am"]]) == [["ara"] * 3, [None]]


def test_an_override_in_an_untagged_text_gets_a_whole_sentence_of_warning():
    with pytest.warns(DialogcsWarning, match=r"\(eng\), which no other word has\."):
        tag_transcripts(talk("A: tengo un meeting"), None, overrides={"meeting": "eng"})
