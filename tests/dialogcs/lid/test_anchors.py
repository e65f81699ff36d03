from pathlib import Path

import numpy as np
import pytest

from corpora_adapters import read
from corpora_adapters.interface import tokenise_all
from dialogcs import Tagger
from dialogcs.lid import tag_transcripts

GERMAN = [
    "wir haben gestern lange mit den Nachbarn gesprochen",
    "danach sind alle nach Hause gegangen",
    "ich weiß noch nicht ob das morgen klappt",
]
DANISH = "vi har ikke tid til at vente på dig i dag, for det er allerede blevet meget sent"


def tags(languages, *lines):
    return Tagger.for_languages(languages).label([line.split() for line in lines])


@pytest.mark.parametrize("languages", ["ukr,rus", "ukr,rus,bul"])
def test_invented_ukrainian_has_no_other_language(languages):
    corpus = read(Path(__file__).parent / "cases" / "ukrainian-only.txt")
    assert set(tag_transcripts(corpus, Tagger.for_languages(languages)).tokens["language"].dropna()) == {"ukr"}


def test_between_close_languages_a_switch_needs_a_word_of_its_own():
    shared, anchored = tags("ukr,rus", "Вона знала що ресторан уже зачинено", "Вона знала що это буде завтра")
    assert (set(shared), anchored) == ({"ukr"}, ["ukr", "ukr", "ukr", "rus", "ukr", "ukr"])
    assert set(tags("dan,nor", DANISH)[0]) == {"dan"}


def test_a_shared_word_is_a_switch_only_in_a_text_that_mixes():
    asked = ["das war ein guter deal für uns", "das war echt disappointing für uns", "sie sah Breakfast im Kino"]
    plain = tags("deu,eng", *asked, *GERMAN * 100)
    mixing = tags("deu,eng", *asked, *[*GERMAN, "wir sind honestly ziemlich exhausted heute"] * 100)
    assert (plain[0][4], mixing[0][4]) == ("deu", "eng")
    assert plain[1][3] == mixing[1][3] == "eng"
    assert (plain[2][2], mixing[2][2]) == ("name", "eng")


def test_a_word_of_both_languages_is_no_switch_where_nothing_else_is():
    spanish = ["mañana vamos a comer en casa de mis padres", "todavía no sabemos cuándo llega el tren"] * 200
    asked = [
        "no dude en escribirnos",
        "y luego prepare las preguntas",
        "vimos : The Killers en la tele",
        "tengo un meeting hoy",
    ]
    found = tags("spa,eng", *asked, *spanish)
    assert ["eng" in row for row in found[:4]] == [False, False, False, True]


def test_a_weak_anchor_counts_where_anchors_are_not_rare_even_between_close_languages():
    ukrainian = ["ми вчора довго розмовляли з сусідами", "потім усі пішли додому відпочивати"] * 10
    found = tags("ukr,rus", *["я вообще цього не розумію", "він сейчас працює вдома", *ukrainian] * 20)
    assert found[0] == ["ukr", "rus", "ukr", "ukr", "ukr"]


def test_the_is_a_hindi_verb_where_it_cannot_be_an_article():
    assert tags("hin,eng", "wo hamare opening batsman the , yaad hai")[0][4] == "hin"


def test_small_words_between_two_inserted_words_with_capitals_keep_their_language():
    mixing = ["mañana tenemos un meeting en casa de mis padres", "no sé si quiero ir , honestly"] * 50
    assert tags("spa,eng", "ayer lo vimos en la BBC con la NASA", *mixing)[0][5:] == ["eng", "spa", "spa", "eng"]


def test_surnames_make_no_switch_even_if_german_or_first_in_a_sentence():
    asked = ["det sagde Schlüter i går", "SPIELBERG har lavet en ny film", "Wiesenthal kom ikke til mødet"]
    assert not any("deu" in row for row in tags("dan,deu", *asked, *[DANISH] * 100))


@pytest.mark.parametrize("languages", ["deu,nld", "deu,eng"])
def test_hesitation_and_laughter_make_no_switch(languages):
    sounds = ["Uh-huh", "mhm", "hahaha", "uh , hm , wir gehen"]
    assert {tag for row in tags(languages, *sounds * 3, *GERMAN * 100) for tag in row} == {"deu", "punct"}


def test_unmixed_sentences_keep_their_languages_even_in_capitals():
    lines = [*GERMAN, "we talked with the neighbours for a long time"] * 100
    for case in (str, str.upper):
        assert [set(row) for row in tags("deu,eng", *map(case, lines))[:4]] == [{"deu"}] * 3 + [{"eng"}]


@pytest.mark.parametrize(
    ("language", "other", "most"),
    [("dan", "nor", 0.03), ("ukr", "rus", 0.03), ("deu", "eng", 0.04), ("ind", "eng", 0.1), ("spa", "eng", 0.03)],
)
def test_real_text_in_one_language(data, language, other, most):
    tokens = tokenise_all((data / "monolingual" / f"{language}.txt").read_text(encoding="utf-8").splitlines())
    sentences = np.split(tokens["text"], np.flatnonzero(np.diff(tokens["row"])) + 1)
    assert np.mean([other in row for row in Tagger.for_languages([language, other]).tag(sentences)]) <= most
