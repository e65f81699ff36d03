"""The page in headless Chromium."""

import shutil

import pytest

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
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("Chromium is not on the PATH")
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def look(browser, path):
    """Open the page wide and narrow, check that nothing is amiss, and give its text."""
    page, complaints, requests = browser.new_page(offline=True), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("dialog", complaints.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate(FAULTS) == []
    assert (complaints, requests) == ([], [path.as_uri()])
    return page.inner_text("body")


def test_the_demo_opens_cleanly_and_says_that_it_is_simulated(browser, cli, tmp_path):
    assert cli("demo", "--out", tmp_path, "--no-extras").code == 0
    text = look(browser, tmp_path / "report.html")
    assert text.startswith("Simulated data.")
    assert "Spanish: speakers accommodate" in text


def test_awkward_names_and_scripts_show_cleanly(browser, awkward_report):
    text = look(browser, awkward_report)
    assert all(part in text for part in ("नमस्ते दोस्त", "привіт друже", "<script>alert(1)</script>"))
