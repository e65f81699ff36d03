"""Opening, coding and saving in Firefox."""

import shutil
import socket
import zipfile

import pytest

from dialogcs.explore import with_codes


@pytest.fixture
def firefox(tmp_path):
    """A headless Firefox that saves its downloads in the test's folder."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("Firefox is not on the PATH")
    driver = pytest.importorskip("marionette_driver.marionette", reason="marionette_driver is not installed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    saving = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    saving["browser.download.alwaysOpenPanel"] = False
    browser = driver.Marionette(bin=program, port=port, headless=True, prefs=saving, gecko_log=str(tmp_path / "log"))
    browser.start_session()
    browser.set_window_rect(width=1280, height=900)
    browser.timeout.implicit = 10
    yield browser
    browser.cleanup()


def test_opening_coding_and_saving(firefox, explorer, talk, tmp_path):
    from marionette_driver import Wait

    def find(selector):
        return firefox.find_element("css selector", selector)

    def go(view):
        find(f"[data-view={view}]").click()
        find(f"[data-view={view}][aria-current]")

    def saved(button, name):
        find(button).click()
        path = tmp_path / name
        Wait(firefox, 20).until(lambda _: path.exists() and path.stat().st_size and not any(tmp_path.glob("*.part")))
        return path

    firefox.navigate(f"{explorer.as_uri()}#view=words&q=store")
    assert find("#count").text == "2 words in 2 utterances"
    go("codes")
    find("#scheme").send_keys("kind: loan, switch")
    go("words")
    find("#code-hits").click()
    find("#lines .chosen[data-row='0']").send_keys(" 2")
    find("#lines .chosen[data-row='4']").send_keys("1")
    firefox.refresh()
    go("codes")
    assert with_codes(talk, saved("#save-codes", "codes.csv")).utterances["kind"].dropna().tolist() == [
        "switch",
        "loan",
    ]
    go("examples")
    assert "mañana" in zipfile.ZipFile(saved("#save-word", "examples.docx")).read("word/document.xml").decode()
