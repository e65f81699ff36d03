import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora_adapters import InputError, read
from corpora_adapters.language.speech import spoken_tokens
from corpora_adapters.options import ReadOptions

SIGNS = ["ya (.) ya", "((nods)) sí::"]


def words(text, others=(), **options):
    tokens = pd.DataFrame(spoken_tokens([text, *others], [], options=ReadOptions(**options), parentheses=True))
    tokens = tokens.reindex(columns=["row", "text", "kind", "language"]).query("row == 0 and kind != 'other'")
    labels = tokens["language"].where(tokens["kind"] == "word", tokens["kind"])
    return " ".join(tokens["text"] + ("/" + labels).replace("/untagged", ""))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "jefferson",
            "NUR: mañana tengo un examen muy largo | TEO: pues yo tengo dos exámenes | NUR: qué pena | "
            "TEO: bueno ya veremos",
        ),
        ("gat", "NUR: mañana tengo un examen | TEO: pues yo también | NUR: qué pena | TEO: ya veremos"),
        ("translation-lines", "NUR: mañana tengo un examen muy largo | TEO: pues yo tengo dos | NUR: qué pena"),
        ("one-pause", "Ana: vienes tonight | Ben: sí claro | Ana: ok"),
        (
            "inline-tags",
            "Nuria: mañana tengo un meeting/eng muy largo | Teo: pues yo tengo homework/eng y un examen | "
            "Nuria: dile no/eng y ya está | Teo: bueno un weekend/eng tranquilo",
        ),
        (
            "bracket-tags",
            "Nuria: mañana tengo un meeting/eng with/eng the/eng boss/eng muy largo | "
            "Teo: pues yo tengo a/eng lot/eng of/eng homework/eng y un examen | Nuria: qué pena",
        ),
    ],
)
def test_invented_transcripts(case, heard, name, expected):
    assert heard(read(case(f"{name}.txt"))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (".hh pu↑e:s °no sé° hhh >muy rápido< (0.4) ve(h)n=", "pues no sé muy rápido ven"),
        ("pe- pero s- ya está- (cre:o) (xxx)", "pero ya está creo"),
        ("<<len, p> no he VISto_yo;> °hh (--) geht_s h° (vos/bo)", "no he visto yo geht_s vos"),
        ("ˆJA ˇnein MaRÍa,", "ja nein María"),
        ("• • das Au/ Auto ((1,2s)) hm˙ ((lacht))", "das Auto hm"),
        ("a las 10:30 en la ⌈ca⌉sa", "a las en la casa"),
    ],
)
def test_signs_neither_split_a_word_nor_become_one(text, expected):
    assert words(text, SIGNS) == expected


def test_without_a_notation_only_sure_signs_are_taken_off():
    assert words("Nota:Esto NASA mi_casa la::rgo (ella sale)") == "Nota Esto NASA mi_casa largo"


def test_addresses_are_no_signs():
    assert words("RT #goTEAMgo mi_casa", ["http://t.co/aXYb", "@anaDELmar"]) == "RT #goTEAMgo mi_casa"


def test_many_pauses_do_not_turn_remarks_into_speech():
    others = ["ya (.) ya [laughs]", "bueno (0.5) [door slams]", "sí (.)"]
    assert words("sí (.) [phone rings] claro (she points at the door)", others) == "sí claro"
    assert words("sí [claro]", others, brackets="speech") == "sí claro"


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a <eng>b <spa>c</spa></eng> <lang fr>d</lang>", {}, "a b/eng c/spa d/fra"),
        ('<foreign xml:lang="en">a</foreign> <name>Ana</name> <laugh>b</laugh>', {}, "a/eng Ana/name b"),
        ("a <eng>park</eng>ear <eng>no::</eng>, ya", {}, "a parkear/mixed no/eng ya"),
        ("我的<eng>meeting</eng>好", {"unmarked": "yue"}, "我/yue 的/yue meeting/eng 好/yue"),
        ("<foreign>a</foreign> b c@s", {"unmarked": "spa"}, "a b/spa c"),
        ("<foreign>a</foreign> c@s", {"tags": {"foreign": "eng", "s": "fra"}}, "a/eng c/fra"),
        ("un <eng>meeting <que> y", {}, "un meeting que y"),
        ("ice+cream@s:eng y", {"unmarked": "spa"}, "ice/eng cream/eng y/spa"),
        ("(.) rea(h)lly@s:eng ((ríe)) y", {}, "really/eng y"),
        ('y <span lang="en">never mind</span>', {}, "y never/eng mind/eng"),
        ("ok@s:eng&spa ana@s.com", {}, "ok/ambiguous"),
        (
            "un *big deal* y {ça va} wasi_Q",
            {"marks": {"*...*": "en", "{…}": "fr", "..._Q": "que"}},
            "un big/eng deal/eng y ça/fra va/fra wasi/que",
        ),
        ("un $deal más", {"marks": {"$...": "eng"}, "unmarked": "Spanish"}, "un/spa deal/eng más/spa"),
        ("dile [que allin punchaw] ya", {"tags": {"que": "que"}}, "dile allin/que punchaw/que ya"),
        ("pues que no [en voz baja] lo sé [he laughs] [es una broma]", {}, "pues que no lo sé"),
    ],
)
def test_language_marks(text, options, expected):
    assert words(text, **options) == expected


def test_a_mark_without_dots_is_refused():
    with pytest.raises(InputError, match="three dots"):
        words("a", marks={"*": "eng"})


def test_conventions_serve_tables_and_the_command(cli, tmp_path, heard):
    (tmp_path / "t.csv").write_text("speaker,text\nAna,un *deal* (.) la::rgo\nBen,<fra>oui</fra>\n", encoding="utf-8")
    flags = "--marks", "*...*=eng", "--unmarked", "spa"
    assert cli("convert", tmp_path / "t.csv", "--out", tmp_path / "t.parquet", *flags).code == 0
    assert heard(read(tmp_path / "t.parquet")) == "Ana: un/spa deal/eng largo/spa | Ben: oui/fra"


def test_the_language_of_unmarked_words_never_contradicts_a_row_s_tag(reading, heard):
    rows = "speaker,text,language\nA,oh no,eng\nB,ya well,mixed\nA,ya <eng>well</eng>,mixed\nB,pues ya,\nB,y no,spa\n"
    assert heard(reading("t.csv", rows, unmarked="spa")) == (
        "A: oh/eng no/eng | B: ya well | A: ya/spa well/eng | B: pues/spa ya/spa | B: y/spa no/spa"
    )


@given(st.lists(st.lists(st.sampled_from([*"ab :[]()<>=°-\0\n", "(.)", "<en>", "</en>", "@s:en", "::"])).map("".join)))
def test_every_word_keeps_its_place_in_its_text(texts):
    tokens = spoken_tokens(texts, [])
    for row, word, start, end in zip(
        *(tokens[name] for name in ("row", "text", "char_start", "char_end")), strict=True
    ):
        written = iter(texts[row][start:end].lower())
        assert all(letter in written for letter in word.lower())


@pytest.mark.parametrize("sign", [" -- ", "--", "—", " [/] ", " [//] ", " [/-] "])
def test_the_other_ways_to_write_a_repair(sign):
    tokens = pd.DataFrame(spoken_tokens([f"ella es{sign}she is", "— hola", "-- a well-known one"], []))
    assert tokens.loc[tokens["after"] == "repair", "text"].tolist() == ["she"]


def test_repairs_unclear_speech_and_pauses_mark_the_next_word_of_their_utterance():
    texts = ["pe- pero (.) sí, xxx (0.5) ya está- no [inaudible], ven (.)", "Ein- und Ausgang", "(.) s- so"]
    tokens = pd.DataFrame(spoken_tokens(texts, [])).dropna(subset="after")
    assert (tokens["after"] + " " + tokens["text"]).tolist() == [
        *("repair pero", "pause sí", "unclear ya", "repair no", "unclear ven", "repair so")
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("GELiyorum <<p> kırMIzı> yaPIyorum beNİM", "geliyorum kırmızı yapıyorum benim"),
        ("ICH bin NICHT aÇIK değil SIcak İStanbul", "ich bin nicht açık değil sıcak istanbul"),
        ("ICH bin SIcher", "ich bin sicher"),
    ],
)
def test_stress_is_taken_off_turkish_words_by_turkish_rules(text, expected):
    assert words(text, SIGNS) == expected


def test_tags_for_noises_are_no_words():
    assert words("<v-noise> 好 <unk> <laugh> see you <SPK/> <NOISE_bg> <silla>") == "好 see you silla"
