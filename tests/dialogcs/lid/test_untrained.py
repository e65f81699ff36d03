from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora_adapters import read
from dialogcs import AnalysisError, DialogcsWarning, Tagger
from dialogcs.lid import Batch, evaluate_tagger, supported_languages, tag_transcripts
from dialogcs.lid.trained.crf.lists import word_scores
from dialogcs.lid.untrained import context

FRENCH = "je ne sais pas pourquoi nous sommes toujours en retard avec les enfants le matin"
WELSH = "dw i ddim yn gwybod pam rydyn ni bob amser yn hwyr gyda'r plant yn y bore achos mae hynny'n rhyfedd iawn"


@pytest.mark.parametrize(
    ("languages", "text"),
    [
        ("spa,eng", "yo/spa no/spa quiero/spa ir/spa ,/punct but/eng there/eng is/eng no/eng choice/eng"),
        ("es,English", "fuimos/spa al/spa gym/eng el/spa weekend/eng pasado/spa 😄/other @ana/other 12/other"),
        ("spa,eng", "tambien/spa holaaaaa/spa desenfundábamos/spa and/eng unfriendliest/eng #feliz/spa"),
        ("tur,deu", "Yarın/tur İki/tur Prüfung/deu var/tur aber/deu ich/deu weiß/deu Prüfunglar/mixed"),
        (
            "hin,eng",
            "main/hin to/hin ghar/hin ja/hin rahi/hin hoon/hin ./punct go/eng to/eng the/eng main/eng road/eng",
        ),
        ("hin,eng", "hum/hin log/hin kal/hin late/eng aaye/hin the/hin"),
        ("hin,eng", "mera/hin prsnl/eng kaam/hin nhi/hin hua/hin hahaha/hin check-karo/mixed"),
        ("hin,eng", "मुझे/hin यह/hin movie/eng पसंद/hin है/hin filmों/mixed"),
        ("hin,eng", "ye/hin filmों/mixed ki/hin baat/hin"),
        ("hin,eng", "meeting-ko/mixed office-me/mixed office-को/mixed dheere-dheere/hin ghar-me/hin jao/hin"),
        ("hin,eng", "the/eng check-in/eng and/eng follow-up/eng are/eng face-to-face/eng"),
        ("tam,eng", "naan/tam office-ku/mixed bus-la/mixed friend-oda/mixed super-ah/mixed varen/tam"),
        ("tur,deu", "Prüfung-lar/mixed und/deu Uni-Bibliothek/deu"),
        ("fra,eng", "I/eng think/eng qu'/fra il/fra aime/fra l'/fra weekend/eng c'est/fra l'homme/fra"),
        ("tam,eng", "enakku/tam romba/tam tired/eng irukku/tam வணக்கம்/tam"),
        ("ukr,rus", "Навіщо/ukr тут/ukr портити/mixed систему/ukr ?/punct"),
        ("ukr,rus", "вiн/ukr сказав/ukr :/punct это/rus очень/rus плохо/rus online/other"),
        ("fra,deu,eng", "nous/fra avons/fra keine/deu Ahnung/deu about/eng this/eng"),
        ("fra,deu,eng,spa,ita,por,nld", "nous/fra avons/fra keine/deu Ahnung/deu about/eng this/eng"),
        ("spa,eng", "we/eng saw/eng España/eng after/eng work/eng"),  # Perhaps a name, so not a switch.
        ("spa,eng", "we/eng met/eng Leticia/name at/eng Home_Depot/name"),
        ("spa,eng", "ayer/spa leí/spa el/spa New/name York/name Times/name en/spa casa/spa"),
        ("deu,eng", "Wall/name Street/name ist/deu heute/deu geschlossen/deu"),
        ("ind,eng", "dia/ind bekerja/ind untuk/ind Human/name Rights/name Watch/name"),
        ("spa,eng", "Hi/eng Kevin/name quieres/spa comer/spa algo/spa"),
        ("spa,eng", "Happy/eng Birthday/eng"),
        ("ara,eng", "ana/ara ta3ban/ara awi/ara but/eng I/eng will/eng come/eng bokra/ara شكرا/ara"),
        ("ara,fra", "wallah/ara ma3andich/ara lwa9t/ara daba/ara mais/fra je/fra viens/fra demain/fra"),
        ("ben,eng", "ami/ben kal/ben office/eng jabo/ben na/ben আমি/ben"),
        ("deu,eng", "ich/deu habe/deu gechillt/mixed und/deu das/deu Treffen/deu geleakt/mixed"),
        ("deu,eng", "die/deu Partien/deu waren/deu gefilmt/deu und/deu getestet/deu"),
        ("spa,eng", "vamos/spa a/spa la/spa playita/spa contentita/spa"),
        ("zho,eng", "這個/zho 專案/zho 的/zho deadline/eng 還/zho 沒/zho 過/zho"),
        ("zho,eng", "我/zho 的/zho meeting/eng"),
        ("hrv,eng", "hvala/hrv добро/hrv thanks/eng"),
        ("spa,eng", "we/eng saw/eng Maria/name on/eng Monday/eng in/eng Miami/name"),
    ],
)
def test_labels(languages, text):
    words, labels = zip(*(token.rsplit("/", 1) for token in text.split()), strict=True)
    assert Tagger.for_languages(languages).label([words]) == [list(labels)]


def test_tag_gives_codes_and_keeps_the_shape():
    tagger = Tagger.for_languages(["spa", "eng"])
    assert tagger.tag([[], ["hola", "friend", "!", ""], []]) == [[], ["spa", "eng", None, None], []]
    assert tagger.tag([]) == []
    (_, sure), (_, unsure) = (row[0] for row in tagger.label_with_confidence([["porque"], ["no"]]))
    assert 0.5 <= unsure < 0.9 < 0.99 < sure


@given(
    st.lists(
        st.lists(st.text(max_size=8) | st.sampled_from(["the", "Hai", "है", "#", "a-b", "A\nb"]), max_size=5), max_size=3
    )
)
@pytest.mark.parametrize("languages", ["hin,eng", "ukr,rus"])
def test_any_tokens_get_a_label_and_a_probability(languages, sentences):
    found = Tagger.for_languages(languages, check=False).label_with_confidence(sentences)
    assert list(map(len, found)) == list(map(len, sentences))
    assert all(0.49 < confidence <= 1 for row in found for _, confidence in row)


@pytest.mark.parametrize(
    ("languages", "message"),
    [
        ("bre,eng", "no word list for Breton.*samples=.*lid train"),
        (["eng", "en"], "two or more"),
        ("hrv,srp", "share one"),
    ],
)
def test_languages_that_cannot_be_tagged(languages, message):
    assert {"hin", "tam", "ukr"} < set(supported_languages())
    with pytest.raises(AnalysisError, match=message):
        Tagger.for_languages(languages)


@pytest.mark.parametrize("sentences", [["hola amigo"], [["hola", None]], [3]])
def test_sentences_must_be_lists_of_words(sentences):
    with pytest.raises(AnalysisError, match="list of words"):
        Tagger.for_languages("spa,eng").tag(sentences)


def test_text_in_other_languages_is_refused_or_left_untagged():
    tagger = Tagger.for_languages("spa,eng")
    with pytest.raises(AnalysisError, match=r"not look like Spanish or English\. It looks like French"):
        tagger.tag([FRENCH.split()] * 3)
    with pytest.raises(AnalysisError, match="`check=False`"):
        tagger.tag([WELSH.split()] * 2)
    english = "we never know why the children are always late for school in the morning"
    with pytest.warns(DialogcsWarning, match="French"):
        assert tagger.tag([FRENCH.split(), *[english.split()] * 3])[:2] == [[None] * 15, ["eng"] * 14]
    assert None not in Tagger.for_languages("spa,eng", check=False).tag([FRENCH.split()] * 3)[0]


@pytest.mark.filterwarnings("ignore:part of this text")
def test_a_sentence_of_another_language_is_found_in_an_utterance_and_leaves_the_rest_its_tags():
    english = "we never know why the children are always late for school in the morning . "
    tagger = Tagger.for_languages("spa,eng")
    short, long = tagger.tag([f"sí es verdad . {FRENCH} . oui".split(), f"{english * 4}{FRENCH}".split()])
    assert short == ["spa"] * 3 + [None] * 18
    assert (long[0], long[-15:]) == ("eng", [None] * 15)


@pytest.mark.parametrize(
    ("languages", "text", "message"),
    [
        ("urd,eng", "mujhe nahi pata yaar what we should do about it lekin bohat kaam hai", 'languages="hin,eng"'),
        (
            "ell,eng",
            "kalimera ti kaneis simera see you later den ksero tipota file",
            "script of Greek.*samples=",
        ),
    ],
)
def test_a_language_typed_in_another_script_is_refused(languages, text, message):
    with pytest.raises(AnalysisError, match=message):
        Tagger.for_languages(languages).tag([text.split()])


def test_a_language_typed_in_both_scripts_gets_a_warning():
    text = "καλημέρα σας τι κάνετε σήμερα kalimera kaneis simera see you later ksero tipota"
    with pytest.warns(DialogcsWarning, match="8 of 13 words are not in the script of Greek, and 5 of those"):
        Tagger.for_languages("ell,eng").tag([text.split()])


def case(name, languages):
    """The words of each label in one of the invented files beside these tests."""
    corpus = read(Path(__file__).parent / "cases" / name)
    tokens = tag_transcripts(corpus, Tagger.for_languages(languages), retag=True).tokens
    return tokens["text"].groupby(tokens["language"].fillna(tokens["kind"])).agg(" ".join).to_dict()


def test_arabic_in_both_scripts(recwarn):
    assert case("arabizi.txt", "ara,eng")["eng"] == (
        "I am at the office all day I will come to the party after work with my sister and please bring the book "
        "that I gave you last week you are the best and I will see you there at the door"
    )
    assert not recwarn


@pytest.mark.parametrize("language", ["yue", "zho"])
def test_cantonese(language, recwarn):
    found = case("cantonese.txt", f"{language},eng")
    assert (set(found), found["eng"]) == ({language, "eng"}, "meeting deadline")
    assert not recwarn


def test_traditional_chinese_is_not_japanese(recwarn):
    chinese = [list("我們這個學期的時間過得很快，還沒開始準備考試就已經結束了，老師說這樣對學習沒有幫助"), ["sorry"]]
    assert set(Tagger.for_languages("zho,eng").tag(chinese)[0]) == {"zho", None}
    assert not recwarn
    with pytest.raises(AnalysisError, match="looks like Chinese"):
        Tagger.for_languages("spa,eng").tag(chinese)
    japanese = "これ は とても いい です ね わたし も そう おもい ます けど まだ わかり ませ ん"
    with pytest.raises(AnalysisError, match="looks like Japanese"):
        Tagger.for_languages("zho,eng").tag([[*japanese.split(), "very", "sorry"]] * 2)


def test_mixed_words_by_affixes_that_only_the_lists_show():
    assert case("indonesian-mixed.conll", "ind,eng")["mixed"] == "filenya didownload ngeprint meetingnya dishare"


def test_a_language_that_only_does_not_occur_gets_a_warning():
    with pytest.warns(DialogcsWarning, match="30 of 30 words are not in the script of Greek, and 0 of"):
        assert Tagger.for_languages("ell,fra").tag([FRENCH.split()] * 2) == [["fra"] * 15] * 2


def test_it_is_a_tagger():
    assert isinstance(Tagger.for_languages("spa,eng"), Tagger)
    assert not isinstance("spa,eng", Tagger)


def test_it_has_nothing_to_save(tmp_path):
    with pytest.raises(AnalysisError, match=r"only a tagger from Tagger\.train"):
        Tagger.for_languages("spa,eng").save(tmp_path / "model")


def test_it_adapts_to_the_text():
    tagger, alone = Tagger.for_languages("spa,eng"), [["zorp"]]
    spanish = [f"yo quiero un zorp para {who}".split() for who in ("ella", "nosotros", "ustedes")] * 10
    english = [f"they want another zorp for {who}".split() for who in ("her", "them", "you")] * 10
    other_spanish, other_english = ([[w for w in s if w != "zorp"] for s in text] for text in (spanish, english))
    assert tagger.tag(alone + spanish + other_english)[0] == ["spa"]
    assert tagger.tag(alone + english + other_spanish)[0] == ["eng"]


def test_an_answer_does_not_take_the_language_of_the_question():
    questions = [["quieres", "comer", "algo"], ["would", "you", "like", "something"]]
    batch = Batch.of([sentence for question in questions * 20 for sentence in (question, ["no"])])
    for voices in (None, np.arange(80) % 2):
        found = Tagger.for_languages("spa,eng").predict(Batch(batch.vocabulary, batch.codes, batch.lengths, voices))
        assert np.ptp(found.confidence[batch.codes == batch.vocabulary.index("no")]) < 1e-5


def test_sampling_and_slicing_a_large_text_keep_its_tags(monkeypatch):
    sentences = [["yo", "no", "quiero", "ir"], ["there", "is", "no", "time"], ["vamos"] * 300 + ["now"] * 300] * 5
    tagger = Tagger.for_languages("spa,eng")
    whole = tagger.tag(sentences)
    monkeypatch.setattr(context, "_SAMPLE", 1500)
    monkeypatch.setattr(context, "_CELLS", 1000)
    assert tagger.tag(sentences) == whole


def test_word_scores_do_not_depend_on_the_other_words():
    scores = word_scores(["nahin", "because", "?", "नहीं"], ["hin", "eng"])
    assert scores[[0, 1, 3]].argmax(axis=1).tolist() == [0, 1, 0]
    assert not scores[2].any()
    np.testing.assert_allclose(word_scores(["nahin"], ["hin", "eng"])[0], scores[0], rtol=1e-5)


@pytest.mark.parametrize(
    ("path", "languages", "least"),
    [
        ("tagged/sagt-tur-deu/qtd_sagt-ud-train.conllu", ["tur", "deu"], 0.985),
        ("bangor/miami-tsv/herring1_cgwords.tsv", ["spa", "eng"], 0.99),
        ("tagged/icon-hin-eng/fb.txt", ["hin", "eng"], 0.94),
    ],
)
def test_accuracy_on_real_corpora(data, path, languages, least):
    assert evaluate_tagger(Tagger.for_languages(languages), read(data / path), languages).macro_f1 > least
