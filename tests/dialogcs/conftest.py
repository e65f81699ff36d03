"""Small invented corpora for the tests of the study and its report."""

import shutil
from html.parser import HTMLParser

import pandas as pd
import pytest

from corpora_adapters.building.assembly import assemble
from corpora_adapters.building.document import Document
from dialogcs.simulate import simulate_transcripts, simulate_turns
from dialogcs.study import Settings, run_study

NAMES = [
    "<script>alert(1)</script>",
    "$\\frac{a$ & $b^$",
    "_Оксана",
    "रानी मेहरा",
    "{{ 7 * 7 }}\x0b",
    "WWW MMM " * 6,
]


@pytest.fixture(scope="session")
def study():
    """Ten dyads who follow each other's Spanish."""
    return run_study(
        simulate_transcripts(conversations=10, turns=160, base=-1.6, effect=1.5), Settings(marked=("spa",), max_n=4)
    )


def _written(turns, words):
    """Transcripts in which each turn is the tagged words that ``words(turn)`` gives."""
    said = [words(turn) for turn in turns.itertuples()]
    tokens = pd.DataFrame(
        [(row, *word) for row, one in enumerate(said) for word in one], columns=["row", "text", "tag"]
    )
    utterances = {name: turns[name].to_numpy(object) for name in ("conversation", "speaker")}
    utterances["text"] = [" ".join(text for text, _ in one) for one in said]
    return assemble([("invented", Document(utterances, {name: tokens[name].to_numpy() for name in tokens}))])


@pytest.fixture(scope="session")
def written():
    return _written


@pytest.fixture(scope="session")
def awkward():
    """Three languages in three scripts, with markup in names and words, and neither times nor parts of speech."""
    turns = simulate_turns(conversations=3, turns=90, base=-1, effect=1.5)
    turns["speaker"] = turns["speaker"].map(dict(zip(turns["speaker"].unique(), NAMES, strict=True)))
    turns["conversation"] = turns["conversation"].map({"c1": "</h4><img src=x>", "c2": "розмова", "c3": "x" * 90})
    english = [(word, "eng") for word in ("we", "saw", "<b>it</b>", "there", "=SUM(A1)")]
    other = [[("नमस्ते", "hin"), ("दोस्त", "hin")], [("привіт", "ukr"), ("друже", "ukr")]]
    return run_study(
        _written(turns, lambda turn: english + other[turn.Index // 45 % 2] * turn.marked), Settings(max_n=2)
    )


class Page(HTMLParser):
    """A page's ``text``, and the ``tags`` and ``attributes`` that it has."""

    def __init__(self, path):
        super().__init__()
        self.pieces, self.tags, self.attributes = [], set(), []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = "".join(self.pieces)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes += attrs

    def handle_data(self, data):
        if self.lasttag not in ("style", "script"):
            self.pieces.append(data)


@pytest.fixture(scope="session")
def parsed():
    return Page


@pytest.fixture(scope="session")
def awkward_report(awkward, tmp_path_factory):
    from dialogcs.report import write_report

    return write_report(awkward, tmp_path_factory.mktemp("awkward"))


@pytest.fixture(scope="module")
def browser():
    quickest_first = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, quickest_first)), None)
    if program is None:
        pytest.skip("Chromium is not on the PATH")
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a page in a fresh, offline browser. The test fails if the page complains or asks for anything else."""
    pages, complaints = [], []

    def open_page(path, address="", width=1280, **settings):
        page = browser.new_page(offline=True, viewport={"width": width, "height": 900}, **settings)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("dialog", complaints.append)
        own = (path.parent.as_uri(), "blob:", "data:")
        page.on("request", lambda request: request.url.startswith(own) or complaints.append(request.url))
        page.goto(path.as_uri() + address)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert complaints == []
