"""What the tests of the page share."""

from pathlib import Path

import pandas as pd

EPISODES = pd.DataFrame(
    {
        "language": "eng",
        "latency": [1, None, None],
        "informative": [True, True, False],
        "trigger_utterance": ["shop:1", "shop:3", "shop:5"],
        "reply_utterance": ["shop:3", "shop:4", "shop:6"],
        "answer_utterance": ["shop:3", None, None],
    }
)


def go(page, view):
    page.click(f"#tabs [data-view={view}]")
    page.wait_for_selector(f"#tabs [data-view={view}][aria-current]")


def saved(page, button):
    with page.expect_download() as download:
        page.click(button)
    return Path(download.value.path())


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def correct(page, word, tag, how="one"):
    page.click(f"#lines .word:text-is('{word}')")
    page.check(f"#correct-tags [value={tag}]")
    page.click(f"#correct-{how}")
