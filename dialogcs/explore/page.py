"""``explore.html``: the transcripts, a concordance and the scripts, in one file that needs nothing else."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import PathLike, replacing
from dialogcs.errors import AnalysisError
from dialogcs.explore.examples import STYLES
from dialogcs.explore.hits import episodes_in, switches_in
from dialogcs.explore.talk import Talk
from dialogcs.mixing import find_switches
from dialogcs.web import render
from dialogcs.wording import printable

__all__ = ["MOST_TOKENS", "too_large", "write_explorer"]

MOST_TOKENS = 5_000_000


def too_large(transcripts: Transcripts) -> bool:
    """Whether a corpus is more than one page can hold.

    Args:
        transcripts: The corpus.

    Returns:
        True above five million tokens.

    Example:
        >>> from corpora_adapters import read
        >>> too_large(read("examples/kitchen.csv"))
        False
    """
    return len(transcripts.tokens) > MOST_TOKENS


def write_explorer(
    transcripts: Transcripts,
    path: PathLike,
    *,
    episodes: pd.DataFrame | None = None,
    switches: pd.DataFrame | None = None,
    name: str = "",
    report: str | None = None,
) -> Path:
    """Write the page in which a corpus is read, searched, quoted and corrected. It holds the whole text.

    Args:
        transcripts: The corpus, or a ConvoKit corpus.
        path: The page's file.
        episodes: A study's table of episodes. Without it the page lists none.
        switches: The table of ``find_switches``, if it is at hand.
        name: The corpus's name, for the page's title.
        report: The name of a report in the same folder, to link to.

    Returns:
        The page's path.

    Example:
        >>> from corpora_adapters import read
        >>> write_explorer(read("examples/kitchen.csv"), "explore.html").name
        'explore.html'
    """
    transcripts = Transcripts.of(transcripts)
    if too_large(transcripts):
        raise AnalysisError(
            f"a page holds up to {MOST_TOKENS:,} tokens, and these transcripts have {len(transcripts.tokens):,}. "
            "Explore some of the files at a time."
        )
    if transcripts.utterances.empty:
        raise AnalysisError("there are no utterances to explore.")
    data = _data(transcripts, episodes, switches)
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=vars)
    page = render("dialogcs.explore", "main", data=text.replace("<", r"\u003c"), name=printable(name), report=report)
    with replacing(path) as scratch:
        scratch.write_bytes(page.encode(errors="replace"))
    return Path(path)


def _data(transcripts: Transcripts, episodes: pd.DataFrame | None, switches: pd.DataFrame | None) -> dict[str, Any]:
    talk = Talk.of(transcripts)
    if switches is None:
        switches = find_switches(transcripts) if talk.labels[0].language else pd.DataFrame()
    found = [] if episodes is None else episodes_in(talk, transcripts, episodes)
    languages = {label.code: label.name for label in talk.labels if label.language}
    subjects = dict.fromkeys(episode.subject for episode in found)
    return {
        **vars(talk),
        "key": _fingerprint(talk),
        "subjects": {code: languages.get(code, code[:1].upper() + code[1:]) for code in subjects},
        "episodes": found,
        "switches": switches_in(talk, transcripts, switches),
        "styles": STYLES,
    }


def _fingerprint(talk: Talk) -> str:
    """The name under which a browser keeps ticks and corrections. It stays the same when only tags change."""
    digest = hashlib.sha256(np.array(talk.utterances.first).tobytes())
    digest.update(json.dumps([list(dict.fromkeys(talk.forms.word)), [one.id for one in talk.conversations]]).encode())
    return digest.hexdigest()[:16]
