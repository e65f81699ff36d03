"""Examples from Python and from the command."""

import zipfile
from xml.etree import ElementTree

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora_adapters import read
from dialogcs.errors import InputError
from dialogcs.explore import format_examples, read_picks, write_examples, write_explorer
from dialogcs.explore.glosses import interlinear
from dialogcs.explore.spelling import chat_terminator
from dialogcs.explore.talk import Talk
from dialogcs.mixing import find_switches

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def word_document(path):
    return ElementTree.fromstring(zipfile.ZipFile(path).read("word/document.xml"))


def test_text_by_hand(talk):
    assert format_examples(talk, [["shop:1..shop:4", "shop:7"]], start=9).splitlines() == [
        "(9) shop.cha, lines 5–11; English between asterisks",
        "    Ana: voy     al      *store*  de  New York  mañana.",
        "         go.1SG  to.the  store    of  New.York  tomorrow",
        "         ‘I'm going to the store’",
        "    Teo: [laugh]",
        "    Teo: *are you* [repair] *are you* [unclear] *going*?",
        "    Ana: sí porque no hay leche en la casa…",
        "         (not aligned) yes because <no> milk",
        "    […]",
        "    Teo: bueno pues nos vemos luego!",
        "",
    ]


def test_one_bilingual_utterance_has_its_own_main_language():
    said = {1: "we all went home very early today", 2: "fui/spa al/spa store"}
    rows = [("c", at, "A", *f"{word}/eng".split("/")[:2]) for at, text in said.items() for word in text.split()]
    corpus = read(pd.DataFrame(rows, columns=["conversation", "utterance", "speaker", "word", "language"]))
    first, second = corpus.utterances["utterance"]
    assert "fui al *store*" in format_examples(corpus, [second])
    assert "*fui al* store" in format_examples(corpus, [[first, second]])
    assert "*fui al* store" in format_examples(corpus, [second], italic="Spanish")


def test_rows_of_switches_and_episodes_are_examples(talk):
    switches = find_switches(talk)
    into_english = format_examples(talk, switches[switches["utterance"] == "shop:3"])
    assert into_english == format_examples(talk, ["shop:1..shop:3"])
    episode = {"language": "eng", "trigger_utterance": "shop:3", "reply_utterance": "shop:4", "answer_utterance": None}
    assert format_examples(talk, pd.DataFrame([episode])) == format_examples(talk, ["shop:3..shop:4"])


def test_a_switch_and_its_return_are_one_example(talk):
    switches = find_switches(talk).query("utterance == 'shop:1'")
    assert len(switches) == 2 and format_examples(talk, switches) == format_examples(talk, ["shop:1"])


def test_a_remark_has_no_gloss(talk):
    assert format_examples(talk, ["shop:6"]).splitlines()[1:3] == [
        "    Ana: [laugh]  si  quieres   [unclear]  lo  compro   yo.",
        "                  if  want.2SG             it  buy.1SG  I",
    ]


def test_word_has_italics_direction_and_plain_markup(talk, tmp_path):
    document = word_document(write_examples(talk, talk.utterances[7:9], tmp_path / "a.docx"))
    runs = [(run.findtext(f"{W}t"), {one.tag[len(W) :] for one in run.iter()}) for run in document.iter(f"{W}r")]
    assert [text for text, tags in runs if "i" in tags][:2] == ["big", "meeting"]
    assert "rtl" in dict(runs)["عندي"] and "rtl" not in dict(runs)["big"]
    assert " ".join(talk.utterances["text"][8].split()) in "".join(text or "" for text, _ in runs)


def test_markup_stays_text_in_latex_and_html(talk):
    latex, html = (format_examples(talk, talk.utterances[8:9], format) for format in ("latex", "html"))
    assert r"\textbackslash{}input\{a\} 50\% \$\& \textless{}\textless{}words" in latex
    assert "<img" not in html and "<b>" not in html and "&lt;/script&gt;" in html


def glossed(said, gloss, translation, folder):
    """The lines of the text example of one CHAT utterance."""
    head = "@UTF8\n@Begin\n@Languages:\tspa, eng\n@Participants:\tANA Ana Adult\n"
    (folder / "a.cha").write_text(f"{head}*ANA:\t{said}\n%gls:\t{gloss}\n%eng:\t{translation}\n@End\n", "utf-8")
    return [line[9:] for line in format_examples(read(folder / "a.cha"), ["a:1"]).splitlines()[1:-1]]


def test_unclear_speech_in_a_gloss_is_no_word(tmp_path):
    assert glossed("voy xxx casa xxx .", "go.1SG xxx house xxx", "I go xxx home", tmp_path) == [
        "voy     [unclear]  casa [unclear].",
        "go.1SG             house",
        "‘I go [unclear] home’",
    ]
    assert glossed("xxx .", "xxx", "[...]", tmp_path) == ["[unclear]", "‘[...]’"]


@pytest.mark.parametrize("gloss", ["go.1SG xxx to house", "go.1SG to xxx the house"])
def test_a_gloss_that_only_has_the_right_number_of_items_is_marked(tmp_path, gloss):
    assert glossed("voy xxx a la casa .", gloss, "I go home", tmp_path)[1] == f"(not aligned) {gloss}"


def test_a_repair_is_shown_and_has_no_gloss(tmp_path):
    assert glossed("so@s:eng we@s:eng [//] podemos entrar .", "so we can enter", "so we can go in", tmp_path)[:2] == [
        "so  we  [repair]  *podemos*  *entrar*.",
        "so  we            can        enter",
    ]


def test_a_translation_has_no_chat_codes(tmp_path):
    translation = "+< <I had> [/] I had (.) New_York@s:eng [?] [=the city] +..."
    assert glossed("sí .", "yes", translation, tmp_path)[2] == "‘I had [repair] I had New York [the city]…’"


def test_every_gloss_of_siarad_is_aligned_or_marked(data):
    siarad = read(data / "bangor" / "siarad")
    talk, glosses = Talk.of(siarad), siarad.utterances["gloss"].dropna()
    cells, marked = talk.utterances.cells, talk.utterances.gloss
    for row, gloss in glosses.items():
        items = [item for item in gloss.split() if item != "xxx" and any(map(str.isalnum, item))]
        if row in cells:
            worded = [(stop - first, item) for first, stop, item in cells[row] if stop > first]
            assert worded == [(1, item) for item in items] and len(items) == len(talk.forms_of(row))
        else:
            assert row in marked or not items
    assert len(marked) < 0.012 * len(glosses)
    assert siarad.utterances.query("conversation == 'davies4' and line == 460").index[0] in marked


@pytest.mark.parametrize(
    ("text", "ending"),
    [("a ?", "?"), ("a +...", "…"), ("a +/.", "—"), ("a +!?", "?"), ("a . [+ bch]", "."), ("a.", "."), ("a", "")],
)
def test_chat_terminators(text, ending):
    assert chat_terminator(text) == ending


@given(st.lists(st.sampled_from(["sí", "¿", "?", "你", "long" * 9]), min_size=1), st.integers(1, 9), st.randoms())
def test_a_gloss_loses_no_token_and_no_item(words, items, random):
    glosses = [f"g{at}" for at in range(items)]
    gaps = ["", *(random.choice(["", " "]) for _ in words[1:])]
    if cells := interlinear(words, gaps, ".", " ".join(glosses)):
        assert [at for first, stop, _ in cells for at in range(first, stop)] == list(range(len(words)))
        assert [gloss for _, _, gloss in cells] == glosses
    else:
        assert items != len(words)


@pytest.mark.parametrize(
    ("picks", "options", "message"),
    [
        (["shop:99"], {}, "no utterance 'shop:99'"),
        (["shop:1.."], {}, "is no example"),
        ([], {}, "no example to write"),
        (["shop:1"], {"italic": "fra"}, "French, but no word"),
        (["shop:1"], {"start": 0}, "1 or more"),
        (["shop:1"], {"format": "word"}, "write_examples makes Word"),
        (pd.DataFrame({"id": [1]}), {}, "needs an 'utterance'"),
    ],
)
def test_bad_requests_are_explained(talk, picks, options, message):
    with pytest.raises(InputError, match=message):
        format_examples(talk, picks, **options)


def test_an_example_stays_in_one_conversation(talk):
    with pytest.raises(InputError, match="from shop into"):
        format_examples(talk, [talk.utterances["utterance"][6:8].tolist()])


def test_a_list_as_a_spreadsheet_saves_it(tmp_path):
    (path := tmp_path / "picks.csv").write_bytes("Example;Utterance\r\n1;año:1\r\n1;\r\n".encode("utf-16"))
    with pytest.raises(InputError, match="line 3: this row has no 'utterance'"):
        read_picks(path)


def test_the_commands(cli, files, tmp_path):
    assert "*store*" in cli("examples", files, "--pick", "shop:1").out
    out = tmp_path / "a.docx"
    assert cli("examples", files, "--pick", "shop:1", "--out", out).code == 0
    assert "--overwrite" in cli("examples", files, "--pick", "shop:2", "--out", out).err
    assert "mañana" in "".join(word_document(out).itertext())
    assert "--pick or --list" in cli("examples", files).err
    assert ".docx, .tex" in cli("examples", files, "--pick", "shop:1", "--out", "a.pdf").err
    assert cli("explore", files, "--out", tmp_path).code == 0
    assert "holds the whole transcripts" in (tmp_path / "explore.html").read_text(encoding="utf-8")


def test_a_corpus_too_large_for_a_page_is_refused(talk, tmp_path, monkeypatch):
    monkeypatch.setattr("dialogcs.explore.page.MOST_TOKENS", 10)
    with pytest.raises(InputError, match="up to 10 tokens"):
        write_explorer(talk, tmp_path / "explore.html")
