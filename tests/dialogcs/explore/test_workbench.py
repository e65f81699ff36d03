"""Counting, coding and listening in Chromium, and that no work is lost."""

import json
import re
import wave

import pandas as pd
import pytest

from corpora_adapters import read
from corpora_adapters.interface import interpret
from dialogcs.explore import coder_agreement, format_examples, read_picks, with_codes, write_explorer
from dialogcs.mixing import find_switches, mixing_metrics
from tests.dialogcs.explore.driving import EPISODES, correct, go, press, saved

SCHEME = "Function: quote, =joke\nflagged: yes, no"


@pytest.fixture(scope="module")
def large(study, tmp_path_factory):
    path = tmp_path_factory.mktemp("large") / "explore.html"
    return write_explorer(study.transcripts, path, episodes=study.quoted["episodes"])


def tally(page, by):
    page.select_option("#by", label=by)
    return [row.split("\t") for row in page.locator("#tally tbody tr").all_inner_texts()]


def define(page, scheme=SCHEME, coder="Ana"):
    go(page, "codes")
    page.fill("#scheme", scheme)
    page.fill("#coder", coder)
    page.press("#coder", "Tab")


def start_coding(page, view):
    go(page, view)
    page.click("#code-hits")
    page.wait_for_selector("#lines .chosen:focus")


def counts(page):
    return [page.inner_text(f"#{name}-count") for name in ("example", "code", "correction")]


def test_two_tabs_keep_each_others_work(browser, explorer):
    context = browser.new_context()
    one, other = context.new_page(), context.new_page()
    for page in (one, other):
        page.goto(explorer.as_uri())
    define(one, "flagged: yes, no")
    for page, word, row in ((one, "voy", 0), (other, "leche", 3)):
        correct(page, word, "eng")
        page.goto(f"{explorer.as_uri()}#view=codes&row={row}")
        page.wait_for_selector("#lines .chosen:focus")
        press(page, "Space", "1")
    one.wait_for_selector("#code-count:text-is('2')")
    assert counts(one) == ["2", "2", "2"]
    other.reload()
    assert counts(other) == ["2", "2", "2"]
    context.close()


def test_a_removed_correction_stays_removed(visit, cli, files, tmp_path):
    (given := tmp_path / "c.csv").write_text("word,correction,utterance,position\nstore,name,,\nvoy,eng,shop:1,0\n")
    assert cli("explore", files, "--out", tmp_path, "--overrides", given).code == 0
    page = visit(tmp_path / "explore.html", "#view=corrections")
    page.click("[aria-label='Remove the correction of store']")
    page.reload()
    assert pd.read_csv(saved(page, "#save-corrections"))["word"].tolist() == ["voy"]


def test_the_dialog_takes_only_what_the_command_does(visit, cli, files, explorer, tmp_path):
    page = visit(explorer)
    for word, typed in (("voy", "spo"), ("leche", "scottish gaelic")):
        page.click(f"#lines .word:text-is('{word}')")
        for refused in ("qqq", "mix", "Frensh"):
            page.fill("[name=other]", refused)
            page.click("#correct-one")
            assert page.is_visible("#correct")
        page.fill("[name=other]", typed)
        assert page.inner_text("#correct-language") in ("Spokane (spo)", "Scottish Gaelic (gla)")
        page.click("#correct-one")
    go(page, "corrections")
    assert cli("explore", files, "--out", tmp_path, "--overrides", saved(page, "#save-corrections")).code == 0
    offered = json.loads(page.text_content("#data"))["languages"]
    assert [code for code in offered if interpret(code) != (code, "word")] == []


def test_the_csv_of_episodes_says_who_responds(visit, explorer, talk, tmp_path):
    page = visit(explorer, "#view=episodes&speaker=shop:TEO")
    path = saved(page, "#save-hits").rename(tmp_path / "episodes.csv")
    row = pd.read_csv(path).iloc[0]
    assert row[["speaker", "responder", "prompter", "latency"]].tolist() == ["shop:TEO", "shop:TEO", "shop:ANA", 1]
    assert format_examples(talk, read_picks(path)) == format_examples(talk, EPISODES[:1])


def test_two_hits_in_an_utterance_have_a_tick_each(visit, explorer):
    page = visit(explorer, "#view=words&q=are")
    first, second = page.locator("#hits input").all()
    first.check()
    assert not second.is_checked()
    second.check()
    first.uncheck()
    assert second.is_checked() and counts(page)[0] == "1"
    second.uncheck()
    assert counts(page)[0] == ""


def test_an_empty_list_says_why(visit, explorer, talk):
    def why(address):
        return visit(explorer, f"#view=episodes&{address}").inner_text("#why")

    assert why("speaker=shop:TEO&latency=never").endswith("Without “Follows: Never” the list has 1 episode.")
    other = talk.conversations["conversation"].iloc[-1]
    assert re.match(rf"An episode needs .* English has [\d.]+% of the words in {other}", why(f"conversation={other}"))
    assert why("speaker=Nobody").startswith("This page has no such speaker.")


def test_filters_and_places_outlast_tabs_back_and_reloading(visit, large):
    page = visit(large, "#view=episodes&subject=spa&latency=late&by=speaker")
    place = "[hits.children.length, finder.scrollTop, hits.querySelector('.chosen').dataset.hit]"
    reading = "[title.textContent, document.elementFromPoint(900, 500).closest('li').dataset.row]"
    page.click("#more")
    page.locator("#hits a").nth(40).click()
    page.wait_for_selector("#lines .chosen:focus")
    page.evaluate("scroller.scrollTop += 300")
    before = page.evaluate(place), page.evaluate(reading)
    page.evaluate("document.querySelector('[data-view=switches]').click()")
    page.wait_for_selector("[data-view=switches][aria-current]")
    page.locator("#hits a").nth(3).click()
    page.go_back()
    page.go_back()
    page.wait_for_selector("[data-view=episodes][aria-current]")
    assert (page.evaluate(place), page.evaluate(reading)) == before
    page.reload()
    assert (page.evaluate(place), page.evaluate(reading)) == before
    go(page, "examples")
    go(page, "episodes")
    assert page.evaluate(place) == before[0]
    assert [page.input_value(field) for field in ("[name=subject]", "[name=latency]", "#by")] == [
        "spa",
        "late",
        "speaker",
    ]


def test_tallies_by_hand(visit, explorer):
    page = visit(explorer, "#view=words&conversation=shop&q=pues, store")
    assert page.inner_text("#count") == "4 words in 3 utterances"
    assert tally(page, "Speaker") == [["shop:TEO", "3", "75.0", "17", "176.5"], ["shop:ANA", "1", "25.0", "19", "52.6"]]
    assert tally(page, "Word") == [["store", "2", "50.0"], ["pues", "2", "50.0"]]
    go(page, "episodes")
    page.fill("[name=q]", "")
    page.select_option("[name=latency]", "1")
    assert tally(page, "Responder") == [["shop:TEO", "1", "100.0", "1", "100.0"], ["shop:ANA", "0", "0.0", "2", "0.0"]]
    assert pd.read_csv(saved(page, "#save-tally"))["Out of episodes"].tolist() == [1, 2]


def test_tallies_agree_with_the_tables(visit, large, study):
    switches, tokens = find_switches(study.transcripts).query("counted"), study.transcripts.tokens
    words = tokens.query("kind != 'other'")["conversation"].value_counts()
    expected = {name: [size, words[name]] for name, size in switches["conversation"].value_counts().items()}
    found = tally(visit(large, "#view=switches"), "Conversation")
    assert {name: [int(size), int(total.replace(",", ""))] for name, size, _, total, _ in found} == expected


def test_switches_by_their_words_and_classes(visit, tmp_path):
    said = "el/spa/DET store/eng/NOUN closed/eng/VERB|veo/spa/VERB la/spa/DET house/eng/NOUN|go/eng/VERB pero/spa/CCONJ"
    rows = [(at, "Ana", *word.split("/")) for at, one in enumerate(said.split("|")) for word in one.split()]
    talk = read(pd.DataFrame(rows, columns=["utterance", "speaker", "word", "language", "pos"]))
    explorer = write_explorer(talk, tmp_path / "explore.html")

    def found(filters):
        return visit(explorer, f"#view=switches&returns=listed&{filters}").locator("#hits .found").all_inner_texts()

    assert found("posBefore=DET&pos=NOUN") == ["store", "house"]
    assert [found("previous=la"), found("word=pero, st*")] == [["house"], ["store", "pero"]]


def test_a_sample_depends_on_its_seed_alone(visit, large):
    page = visit(large, "#view=utterances")

    def drawn(size, seed):
        page.fill("[name=sample]", str(size))
        page.fill("[name=seed]", str(seed))
        return pd.read_csv(saved(page, "#save-hits"))["utterance"]

    few, many, others = drawn(20, 7), drawn(1200, 7), drawn(1200, 8)
    assert page.inner_text("#count") == "1,200 utterances, drawn from 2,400 with seed 8"
    assert few.tolist() == many[:20].tolist() and many.is_unique
    # Half of each conversation, and half of the other sample, give or take four standard errors.
    assert many.str.partition(":")[0].value_counts().between(90, 150).all() and 550 < many.isin(others).sum() < 650


def test_codes_go_from_the_keyboard_to_the_study(visit, cli, files, talk, tmp_path):
    assert cli("explore", files, "--out", tmp_path).code == 0
    page = visit(tmp_path / "explore.html", "#conversation=shop")
    define(page, "Text: short, long")
    assert "have a column “text” already" in page.inner_text("#scheme-fault")
    define(page)
    start_coding(page, "utterances")
    press(page, "1", "2", "n")
    page.keyboard.type("1 j, p?")
    press(page, "Enter", "2", "1", "j", "1", "k", "j", "c", "0")
    go(page, "utterances")
    assert tally(page, "Your codes: function") == [["quote", "1", "50.0"], ["=joke", "1", "50.0"]]
    page.select_option("[name=code]", label="flagged: yes")
    assert tally(page, "Speaker") == [["shop:TEO", "1", "100.0", "1", "100.0"], ["shop:ANA", "0", "0.0", "1", "0.0"]]
    go(page, "codes")
    codes = saved(page, "#save-codes").rename(tmp_path / "ana.csv")
    assert pd.read_csv(codes)["note"].fillna("").tolist() == ["", "1 j, p?"]
    coded = with_codes(talk, codes).utterances
    assert coded["function"][:4].tolist() == ["quote", None, "=joke", None]
    assert coded["flagged"][:4].tolist() == [False, None, True, None]

    define(page, coder="Ben")
    start_coding(page, "words")
    assert page.locator("[aria-pressed=true], #hits .codes:not(:empty)").count() == 0
    go(page, "utterances")
    page.select_option("[name=code]", "")
    start_coding(page, "utterances")
    press(page, "1", "2", "1", "1")
    go(page, "codes")
    found = coder_agreement(codes, saved(page, "#save-codes").rename(tmp_path / "ben.csv"))
    assert found.disagreements[["utterance", "first", "second"]].to_numpy().tolist() == [["shop:3", "=joke", "quote"]]


def test_codes_outlast_new_tags_and_come_back_from_their_file(visit, files, tmp_path):
    chat, text = tmp_path / "shop.cha", (files / "shop.cha").read_text("utf-8")

    def written(text):
        chat.write_text(text, "utf-8")
        return write_explorer(read(chat), tmp_path / "explore.html")

    page = visit(written(text), "#q=store")
    define(page, "kind: loan, switch")
    start_coding(page, "words")
    press(page, "1", "2")
    go(page, "codes")
    codes = saved(page, "#save-codes").rename(tmp_path / "codes.csv")
    written(text.replace("store@s:eng", "store"))
    page.reload()
    assert saved(page, "#save-codes").read_bytes() == codes.read_bytes()
    written(text.replace("voy al", "vamos al"))
    page.reload()
    page.click("#recover-codes")
    fresh = visit(tmp_path / "explore.html", "#view=codes")
    fresh.set_input_files("#codes-file", codes)
    for one in (page, fresh):
        assert "its words have changed: shop:1." in one.wait_for_selector("#codes-loaded:not(:empty)").inner_text()
        assert pd.read_csv(saved(one, "#save-codes")).equals(pd.read_csv(codes)[1:].reset_index(drop=True))


def test_a_key_plays_an_utterance_and_no_more(visit, cli, tmp_path):
    lines = ["@UTF8", "@Begin", "@Languages:\tspa", "@Participants:\tANA Adult", "@Media:\ttape #1, audio"]
    lines += ["*ANA:\thola . \x150_900\x15", "*ANA:\tadiós . \x152000_2300\x15", "@End\n"]
    (tmp_path / "a.cha").write_text("\n".join(lines), "utf-8")
    (tmp_path / "tapes").mkdir()
    with wave.open(str(tmp_path / "tapes" / "Tape #1.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(2 * 8000 * 9))
    played = "player.paused && player.played.length && [player.played.start(0), player.played.end(0)]"
    for options in (["--media", tmp_path / "tapes"], []):
        assert cli("explore", tmp_path / "a.cha", "--out", tmp_path, *options).code == 0
        page = visit(tmp_path / "explore.html", "#row=1")
        if options:
            press(page, "p")
        else:
            press(page, "p")
            assert "No recording was found" in page.inner_text("#status")
            page.set_input_files("#sound-files", tmp_path / "tapes" / "Tape #1.wav")
            page.click("[data-row='1'] [aria-label=Play]")
        start, end = page.wait_for_function(f"() => {played}").json_value()
        assert start == pytest.approx(1.85) and 2.3 < end < 4


def test_speakers_who_are_one_person_are_found_and_counted_as_one(visit, tmp_path):
    """Mia is in three files, and alone in two of them. Viv is alone in both of hers, and Tom is in one."""
    said = {"a": ["CHI", "FAT", "CHI"], "b": ["CHI", "CHI"], "c": ["CHI"], "d": ["VIS"], "e": ["VIS"]}
    rows = [(file, code, "sí", "spa") for file, codes in said.items() for code in codes]
    talk = read(pd.DataFrame(rows, columns=["conversation", "speaker", "text", "tags"]), local_speakers=True)
    talk.speakers["person"] = talk.speakers["speaker"].str[-3:].map({"CHI": "Mia", "FAT": "Tom", "VIS": "Viv"})
    episodes = pd.DataFrame({"language": ["spa"], "trigger_utterance": "a:1", "reply_utterance": "a:2"})
    episodes = episodes.replace({f"a:{at + 1}": talk.utterances["utterance"][at] for at in range(2)})
    path = write_explorer(talk, tmp_path / "explore.html", episodes=episodes)
    page = visit(path, "#view=utterances")
    assert page.locator("[name=speaker] option").all_inner_texts() == ["All", "Mia", "Tom", "Viv"]
    assert [row[:2] for row in tally(page, "Speaker")] == [["Mia", "5"], ["Viv", "2"], ["Tom", "1"]]
    for name in ("Mia", "b:CHI"):
        assert visit(path, f"#view=utterances&speaker={name}").inner_text("#count") == "5 utterances"
    assert visit(path, "#view=episodes&speaker=Tom&after=Mia").inner_text("#count") == "1 episode"
    assert "in each of their 2 conversations" in visit(path, "#view=episodes&speaker=Viv").inner_text("#why")
    assert "Only one speaker" not in visit(path, "#view=episodes&speaker=c:CHI").inner_text("#why")


def test_an_utterance_is_mixed_as_the_report_counts_it(visit, tmp_path):
    """A name with an English ending is of no two languages."""
    rows = {"speaker": "Ana", "text": ["Ana's house", "ya parqueé"], "tags": ["eng&spa+eng eng", "spa eng+spa"]}
    talk = read(pd.DataFrame(rows))
    page = visit(write_explorer(talk, tmp_path / "explore.html"), "#view=utterances&type=mixed")
    assert page.inner_text("#count") == "1 utterance" and mixing_metrics(talk)["mixed_utterances"].sum() == 1
