"""The page in headless Chromium."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pypdfium2
import pytest
from matplotlib.image import imread

from dialogcs.saving import save_study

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
def demo(study, tmp_path_factory):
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
    for part in ("h3", "figure", ".aside"):
        box = page.locator(f"#answer {part}").first.bounding_box()
        assert box["y"] + box["height"] < 750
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
    page.click("#accommodation >> text=Copy")
    assert page.evaluate("navigator.clipboard.readText()").splitlines()[0].split("\t") == list(table)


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


@pytest.mark.parametrize("table", [0, 1])
def test_a_speaker_or_pair_leads_to_as_many_episodes_as_its_row_counts(visit, demo, table):
    page = visit(demo)
    page.click("#speakers summary")
    row = page.locator("#speakers tbody").nth(table).locator("tr").first
    triggers = row.locator("td").nth(1).inner_text()
    row.locator("a").click()
    assert page.wait_for_selector("#count:not(:empty)").inner_text() == f"{triggers} episodes"
