"""The page in headless Chromium."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pypdfium2
import pytest
from matplotlib.image import imread

from dialogcs.saving import save_study
from dialogcs.simulate import simulate_transcripts
from dialogcs.study import Settings, run_study

# What sticks out of the page or its figure, lies on other text, or is too small to read.
FAULTS = """() => {
  document.querySelectorAll("details").forEach(details => details.open = true);
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page is too wide"] : [];
  for (const svg of document.querySelectorAll("svg")) {
    const frame = svg.getBoundingClientRect(), scale = frame.width / svg.viewBox.baseVal.width;
    const texts = [...svg.querySelectorAll("text")].map(text => [text, text.getBoundingClientRect()]);
    texts.forEach(([text, box], at) => {
      const fault = what => faults.push(`${svg.getAttribute("aria-label")}: ${text.textContent} ${what}`);
      if (box.left < frame.left - 1 || box.right > frame.right + 1) fault("sticks out");
      if (parseFloat(getComputedStyle(text).fontSize) * scale < 10) fault("is too small");
      for (const [other, next] of texts.slice(at + 1)) {
        const across = Math.min(box.right, next.right) - Math.max(box.left, next.left);
        const down = Math.min(box.bottom, next.bottom) - Math.max(box.top, next.top);
        if (across > 1 && down > 3 * scale) fault(`lies on ${other.textContent}`);
      }
    });
  }
  return faults;
}"""


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    corpus = simulate_transcripts(conversations=10, turns=160, base=-1.6, effect=1.5)
    corpus.speakers["name"] = ["María José", *corpus.speakers["speaker"][1:]]
    study = run_study(corpus, Settings(marked="spa", max_n=2, compare=("age", "sex"), extra_models=False))
    folder = tmp_path_factory.mktemp("demo")
    save_study(study, folder, workbook=False, record={"simulated": True})
    return folder / "report.html"


def look(page):
    """Check that nothing is amiss, wide or narrow, and give the page's text."""
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate(FAULTS) == []
    return page.inner_text("body")


def saved(page, button):
    with page.expect_download() as download:
        page.locator(button).first.click()
    return Path(download.value.path())


def test_the_first_screen_has_the_answer_and_its_picture(visit, demo):
    page = visit(demo)
    verdict = pd.read_csv(demo.parent / "verdict.csv").iloc[0]
    for part in ("h3", "figure", "text=uses Spanish", "text=next turn", "h3:has-text('age')"):
        box = page.locator("#answer").locator(part).first.bounding_box()
        assert box["y"] + box["height"] < 900
    assert page.locator("#answer .answer").count() == page.locator("#answer .answer figure").count() == 3
    picture = page.text_content("#answer svg")
    assert all(f"{verdict[rate]:.1%}" in picture for rate in ("observed", "expected"))
    text = look(page)
    assert text.startswith("Simulated data.") and "answers tend to match the turn before them" in text


def test_awkward_names_and_scripts_show_cleanly(visit, awkward_report):
    text = look(visit(awkward_report))
    assert all(part in text for part in ("रानी मेहरा", "розмова", "<script>alert(1)</script>"))


def test_figures_and_tables_can_be_taken_away(visit, demo):
    page = visit(demo, color_scheme="dark", permissions=["clipboard-read"])
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(24, 24, 24)"
    svg = ElementTree.parse(saved(page, "text=Save SVG")).getroot()
    assert svg.tag == "{http://www.w3.org/2000/svg}svg" and "After a comparable turn without" in svg.itertext()
    png = imread(saved(page, "text=Save PNG").open("rb"))
    assert png.shape[1] == 2460 and png[5, 5].tolist() == [1, 1, 1, 1] and png[..., :3].min() < 0.3

    page.click("#accommodation summary")
    table = pd.read_csv(saved(page, "#accommodation >> text=Save CSV"))
    shown = table.query("Measure == 'next turn' and Baseline == 'matched'").iloc[0]
    assert shown["Points"] == round(100 * pd.read_csv(demo.parent / "verdict.csv")["estimate"][0], 1)


def test_a_copied_table_keeps_its_signs_caption_and_notes(visit, demo):
    page = visit(demo, permissions=["clipboard-read"])
    page.click("#accommodation summary")
    page.click("#accommodation >> text=Copy")
    caption, _, *rows, note, whom = page.evaluate("navigator.clipboard.readText()").splitlines()
    verdict = pd.read_csv(demo.parent / "verdict.csv").iloc[0]
    estimate, low, high = (f"{100 * verdict[name]:+.1f}" for name in ("estimate", "ci_low", "ci_high"))
    assert caption.endswith("Accommodation to Spanish, by baseline") and f"\t{estimate}\t[{low}, {high}]\t" in rows[1]
    assert "Each p tests whether" in note and whom.startswith("Counted here: all speakers")
    formatted = page.evaluate(
        "navigator.clipboard.read().then(async ([item]) => (await item.getType('text/html')).text())"
    )
    assert all(part in formatted for part in (caption, f">{estimate}<", "Each p tests whether"))


def test_the_methods_are_copied_with_their_references(visit, demo):
    page = visit(demo, permissions=["clipboard-read"])
    page.click("#methods >> text=Copy")
    text = page.evaluate("navigator.clipboard.readText()")
    assert text.startswith("We read 10 conversations") and "\n\nReferences\n\nBarnett, R." in text


def test_each_p_says_what_it_tests_and_its_section_whom_it_counts(visit, demo):
    tables = visit(demo).locator(".table:has(th:text-is('p'), th:text-is('Corrected p'))").all()
    assert len(tables) > 6 and all("Each p tests" in table.text_content() for table in tables)
    sections = {
        table.evaluate("table => table.closest('section')?.querySelector('.whom')?.textContent") for table in tables
    }
    assert sections == {"Counted here: all speakers together."}


@pytest.mark.parametrize("width", [360, 800, 1280])
def test_the_contents_are_at_hand_at_every_width(visit, demo, width):
    page = visit(demo, width=width)
    page.click("nav >> text=How mixed")
    contents, heading = page.locator("nav").bounding_box(), page.locator("#mixing h2").bounding_box()
    assert 0 <= contents["y"] < 50 and -1 <= heading["y"] < 100
    assert heading["y"] >= contents["y"] + contents["height"] or heading["x"] > contents["x"] + contents["width"]


@pytest.mark.parametrize("way_back", ["Back", "link"])
def test_a_speaker_is_looked_up_by_name_and_the_way_back_leads_to_the_same_place(visit, demo, way_back):
    page = visit(demo)
    page.click("#people summary")
    page.fill("#people input", "maria jo")
    row = page.locator("#people tbody tr:visible")
    speaker, place = row.locator("a").inner_text(), row.bounding_box()
    row.locator("a").click()
    page.wait_for_selector("#count:not(:empty)")
    assert page.locator("[name=speaker] option:checked").inner_text().startswith(f"{speaker} (María José)")
    if way_back == "Back":
        page.go_back()
    else:
        page.click("a[href='report.html']")
    page.wait_for_url("**/report.html")
    assert row.count() == 1 and row.bounding_box() == pytest.approx(place, abs=2)


def test_a_printed_page_has_every_table_and_figure(visit, demo):
    page = visit(demo)
    with pypdfium2.PdfDocument(page.pdf()) as document:
        text = " ".join(sheet.get_textpage().get_text_bounded() for sheet in document)
    for noun, tag in (("Table", "table"), ("Figure", "figure")):
        numbers = re.findall(rf"{noun} (\d+)\. ", text)
        assert sorted(map(int, numbers)) == list(range(1, page.locator(tag).count() + 1))
    assert all(title.split()[0] in text for title in page.locator("th:last-child").all_text_contents())
    assert "Save PNG" not in text and page.locator("details[open]").count() == 0


def test_a_phone_keeps_a_tables_first_column(visit, demo):
    page = visit(demo, width=360)
    page.click("#speakers summary")
    cell = page.locator("#speakers td").first
    left = cell.bounding_box()["x"]
    assert page.eval_on_selector("#speakers .scroll", "box => { box.scrollLeft = 150; return box.scrollLeft }") == 150
    assert cell.bounding_box()["x"] == left


@pytest.mark.parametrize("section", ["#people", "#speakers"])
def test_a_speaker_or_pair_leads_to_as_many_episodes_as_its_row_counts(visit, demo, section):
    page = visit(demo)
    page.click(f"{section} summary")
    row = page.locator(f"{section} tbody tr").first
    triggers = row.locator("td").nth(page.locator(f"{section} th").all_inner_texts().index("Triggers")).inner_text()
    row.locator("a").click()
    assert page.wait_for_selector("#count:not(:empty)").inner_text() == f"{triggers} episodes"
