"""The explorer in headless Chromium."""

import zipfile
from pathlib import Path

import pandas as pd
import pytest

from corpora_adapters import read
from dialogcs.explore import format_examples, read_picks, write_examples, write_explorer
from dialogcs.mixing import find_switches
from tests.dialogcs.explore.driving import EPISODES, go, saved


def test_filters_and_search(visit, explorer, talk):
    page = visit(explorer, "#view=episodes")

    def count(q="", **filters):
        page.fill("[name=q]", q)
        for name, label in filters.items():
            page.select_option(f"[name={name}]", label=label)
        found = int(page.inner_text("#count").split()[0])
        for name in filters:
            page.select_option(f"[name={name}]", "")
        return found

    assert [count(), count(latency="Never"), count(speaker="shop:TEO"), count(type="Does not count")] == [3, 2, 1, 1]
    assert count(latency="Not in the next turn") == 2
    assert [count(pair="shop:ANA after shop:TEO"), count("leche")] == [2, 1]
    assert visit(explorer, "#view=episodes&speaker=shop:ANA&after=shop:TEO").inner_text("#count") == "2 episodes"
    go(page, "switches")
    switches = find_switches(talk).query("counted").reset_index()
    assert count(language="English") == (switches["to_language"] == "eng").sum()
    assert count(type=switches["type"][0]) == (switches["type"] == switches["type"][0]).sum()
    go(page, "words")
    assert [count("si"), count("SÍ"), count("compr*"), count("new york"), count("عندي big")] == [2, 1, 2, 1, 1]
    assert [count("mañana are"), count("(a+)+["), count("store", speaker="shop:TEO")] == [0, 0, 1]
    assert count(conversation="shop", language="English") == 7
    assert [count("pues, en el | pues compra"), count("store, going", mainly="Mainly Spanish")] == [3, 2]
    page.fill("[name=q]", "store")
    assert pd.read_csv(saved(page, "#save-hits"))["utterance"].tolist() == ["shop:1", "shop:5"]


def test_a_hit_opens_in_a_readable_transcript(visit, explorer):
    page = visit(explorer, "#view=words&q=going", width=360)
    assert not page.is_visible("#lines")
    page.click("#hits a")
    line = page.wait_for_selector("#lines .chosen")
    assert line.inner_text().split("\n") == ["Teo", "are you [repair] are you [unclear] going?", "line 7"]
    assert page.inner_text("#lines .found") == "going" and "shop.cha" in page.inner_text("#about")
    looks = "word => [getComputedStyle(word).fontWeight, getComputedStyle(word).textDecorationLine].join()"
    assert page.eval_on_selector("#lines .l0", looks) != page.eval_on_selector("#lines .l1", looks)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.go_back()
    page.wait_for_selector("#hits a")


@pytest.mark.parametrize(("italic", "start"), [("", 1), ("spa", 12)])
def test_the_page_exports_what_python_does(visit, explorer, talk, tmp_path, italic, start):
    page = visit(explorer)
    for view in ("episodes", "switches"):
        go(page, view)
        page.eval_on_selector_all("#hits input", "boxes => boxes.forEach(box => box.checked || box.click())")
    page.goto(f"{explorer.as_uri()}#view=examples&row=9")
    page.check("#lines .chosen input")
    page.select_option("#italic", italic)
    page.fill("#start", str(start))
    picks = read_picks(saved(page, "#save-list").rename(tmp_path / "picks.csv"))
    assert picks["utterance"].nunique() == 9
    options = {"italic": italic or None, "start": start}
    for format in ("text", "latex"):
        assert saved(page, f"#save-{format}").read_bytes().decode() == format_examples(talk, picks, format, **options)
    assert format_examples(talk, picks, **options).startswith(format_examples(talk, EPISODES, **options))
    paths = saved(page, "#save-word"), write_examples(talk, picks, tmp_path / "a.docx", **options)
    theirs, ours = ({name: file.read(name) for name in file.namelist()} for file in map(zipfile.ZipFile, paths))
    assert theirs == ours
    assert "</script><img src=x" in page.inner_text("#examples-list") and "<b>Bo</b>" in page.inner_text("#lines")
    assert page.locator("img, h1 i, #lines b, .preview b").count() == 0


def test_the_keyboard_alone_is_enough(visit, explorer):
    page = visit(explorer)

    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        raise AssertionError(f"Tab does not reach {selector}")

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    tab_to("[data-view=words]")
    press("Enter")
    tab_to("[name=q]")
    page.keyboard.type("leche")
    tab_to("#hits a")
    press("Enter")
    page.wait_for_selector("#lines .chosen:focus")
    press("Space", "ArrowDown", "Space", "ArrowRight", "ArrowRight", "Enter")
    assert page.inner_text("#correct-word") == "compra"
    press("ArrowDown", "Enter")
    assert page.inner_text("#lines .corrected") == "compra"
    tab_to("#position")
    press("Escape")
    assert page.evaluate("document.activeElement.matches('#hits a')")
    page.reload()
    assert [page.inner_text(f"#{name}-count") for name in ("example", "correction")] == ["1", "1"]


def test_a_long_conversation_is_reached_by_strip_and_scrolling(visit, study, tmp_path):
    page = visit(write_explorer(study.transcripts, tmp_path / "explore.html"))
    last = (study.transcripts.utterances["conversation"] == "c01").sum() - 1
    page.press("#position", "End")
    assert page.is_visible(f"#lines [data-row='{last}']") and not page.is_visible("#lines [data-row='0']")
    page.wait_for_function("() => { scroller.scrollTop = 0; return lines.firstChild.dataset.row === '0' }")
    assert page.locator("#lines > li").count() == last + 1


def test_corrections_survive_the_round_trip(visit, cli, files, tmp_path):
    def run(*more):
        assert cli("explore", files, "--out", tmp_path, *more).code == 0
        return visit(tmp_path / "explore.html")

    page = run()
    for word, tag, how in (("store", "name", "all"), ("mañana", "eng", "one"), ("pues", "ambiguous", "one")):
        page.click(f"#lines .word:text-is('{word}')")
        page.check(f"#correct-tags [value={tag}]")
        page.click(f"#correct-{how}")
    go(page, "corrections")
    corrections = saved(page, "#save-corrections").rename(tmp_path / "corrections.csv")

    page = run("--overrides", corrections)
    tags = "words => words.map(word => word.title.split(' (')[0])"
    found = [page.eval_on_selector_all(f"#lines .word:text-is('{word}')", tags) for word in ("store", "mañana", "pues")]
    assert found == [["Name", "Name"], ["English"], ["Either language", "Spanish"]]
    go(page, "corrections")
    assert saved(page, "#save-corrections").read_bytes() == corrections.read_bytes()


def test_a_speaker_is_found_by_the_code_that_the_report_has(visit, files, tmp_path):
    (chat := tmp_path / "shop.cha").write_text((files / "shop.cha").read_text("utf-8").replace("TEO", "TGR"), "utf-8")
    page = visit(write_explorer(read(chat), tmp_path / "explore.html"))
    assert page.locator("[name=speaker] option").all_inner_texts() == ["All", "shop:ANA", "shop:TGR (Teo)"]
    assert page.locator("#lines .who").all_inner_texts()[:2] == ["Ana", "TGR (Teo)"]


def test_the_work_that_an_earlier_page_stored_is_all_there(visit, tmp_path):
    folder = Path(__file__).parent / "version-1"
    page = visit(write_explorer(read(folder / "shop.cha"), tmp_path / "explore.html", episodes=EPISODES))
    page.evaluate("stored => Object.assign(localStorage, JSON.parse(stored))", (folder / "stored.json").read_text())
    page.reload()
    for view, button in (("corrections", "#save-corrections"), ("examples", "#save-list")):
        go(page, view)
        assert saved(page, button).read_text("utf-8") == (folder / f"{view}.csv").read_text("utf-8")
    for view in ("episodes", "switches"):
        go(page, view)
        assert page.locator("#hits input").first.is_checked()
