"""``explore.html``: the transcripts, a concordance and the scripts, in one file that needs nothing else."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pandas as pd
from langcodes.data_dicts import LANGUAGE_ALPHA3
from language_data.registry_parser import parse_registry

from corpora_adapters import Transcripts
from corpora_adapters.interface import PathLike, collector_paused, replacing
from dialogcs.errors import AnalysisError
from dialogcs.explore.codes import taken_names
from dialogcs.explore.examples import STYLES
from dialogcs.explore.hits import episodes_in, switches_in
from dialogcs.explore.recordings import recording_links
from dialogcs.explore.talk import Talk
from dialogcs.mixing import find_switches
from dialogcs.web import render
from dialogcs.wording import printable

MOST_TOKENS = 5_000_000
_MOST_KINDS = 50
# In a tag, these codes stand for a kind of token or for another language.
_MISREAD = ("amb", "loc", "mis", "mix", "mul", "nam", "num", "org", "spn", "sym", "tl", "und", "unk", "zxx", "qaa..qtz")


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


@collector_paused()  # It saves a quarter of the time.
def write_explorer(
    transcripts: Transcripts,
    path: PathLike,
    *,
    episodes: pd.DataFrame | None = None,
    switches: pd.DataFrame | None = None,
    name: str = "",
    report: str | None = None,
    media: PathLike | None = None,
    home: PathLike | None = None,
) -> Path:
    """Write the page in which a corpus is read, searched, coded and corrected. It holds the whole text.

    Args:
        transcripts: The corpus, or a ConvoKit corpus.
        path: The page's file.
        episodes: A study's table of episodes. Without it the page lists none.
        switches: The table of ``find_switches``, if it is at hand.
        name: The corpus's name, for the page's title.
        report: The name of a report in the same folder, to link to.
        media: A folder of recordings. Those beside the transcripts are found without it.
        home: The folder that the page will be moved to, since its links to the recordings are relative.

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
    talk, taken = Talk.of(transcripts), sorted(taken_names(transcripts))
    if switches is None:
        switches = find_switches(transcripts) if talk.labels[0].language else pd.DataFrame()
    data = {
        **vars(talk),
        "key": _fingerprint(talk),
        "episodes": [] if episodes is None else episodes_in(talk, transcripts, episodes),
        "switches": switches_in(talk, transcripts, switches),
        "recordings": recording_links(transcripts.conversations, home or Path(path).parent, media),
        "columns": _labelling_columns(transcripts.utterances.drop(columns=taken, errors="ignore")),
        "taken": taken,
        "languages": _known_languages(),
        "styles": STYLES,
    }
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=vars).replace("<", r"\u003c")
    page = render("dialogcs.explore", "main", sound=True, data=text, name=printable(name), report=report)
    with replacing(path) as scratch:
        scratch.write_bytes(page.encode(errors="replace"))
    return Path(path)


def _known_languages() -> dict[str, str]:
    """The name of each language that a correction may give, by its code."""
    entries = (entry for entry in parse_registry() if entry["Type"] == "language" and "Deprecated" not in entry)
    names = {entry["Subtag"]: entry["Description"][0] for entry in entries if entry["Subtag"] not in _MISREAD}
    return {LANGUAGE_ALPHA3.get(tag, tag) if len(tag) == 2 else tag: name for tag, name in names.items()}


def _labelling_columns(utterances: pd.DataFrame) -> dict[str, tuple[list[str], list[int]]]:
    """The columns that sort utterances into a few kinds: the names of those, and each utterance's kind or -1."""
    kinds = {str(name): pd.factorize(column.astype("string")) for name, column in utterances.items()}
    return {name: (list(names), at.tolist()) for name, (at, names) in kinds.items() if 0 < len(names) <= _MOST_KINDS}


def _fingerprint(talk: Talk) -> str:
    """The name under which a browser keeps ticks, corrections and codes. It stays the same when only tags change."""
    digest = hashlib.sha256(np.array(talk.utterances.first).tobytes())
    digest.update(json.dumps([list(dict.fromkeys(talk.forms.word)), [one.id for one in talk.conversations]]).encode())
    return digest.hexdigest()[:16]
