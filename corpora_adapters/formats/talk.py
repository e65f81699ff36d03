"""What the formats share that are a list of who said what: one conversation in a file."""

from collections import Counter
from collections.abc import Sequence
from math import nan
from typing import Any, NamedTuple

import numpy as np

from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import Source
from corpora_adapters.language.speech import spoken_tokens
from corpora_adapters.options import ReadOptions
from corpora_adapters.speakers.in_file import file_speakers
from corpora_adapters.speakers.names import folded

AUTOMATIC = Note(
    "automatic transcription",
    "automatic transcription can erase switches, by translating or dropping one of the languages. "
    "Unless the text was checked against the sound, mixing and accommodation may be misjudged.",
)
UNKNOWN = "unknown"
"""The name of a speaker whom the source does not name."""


class Said(NamedTuple):
    """An utterance, with its text in ``pieces`` and its times in seconds."""

    line: int
    name: str
    pieces: list[str]
    start: float = nan
    end: float = nan


def noted(topic: str, message: str, lines: Sequence[int] | np.ndarray) -> list[Note]:
    """One note about these lines, if there are any."""
    return [Note(topic, message, int(min(lines)), len(lines))] if len(lines) else []


def seconds(clock: str) -> float:
    """``1:02:03.5`` or ``2:03``, in seconds."""
    parts = reversed(clock.replace(",", ".").split(":"))
    return round(sum(float(part) * unit for part, unit in zip(parts, (1, 60, 3600), strict=False)), 6)


def talk_document(
    source: Source, options: ReadOptions, notes: list[Note], said: list[Said], **columns: Any
) -> Document:
    """A transcript of speech. ``columns`` are further ones of its utterances."""
    if not said:
        raise InputError("no speech was found in it.", source)
    lines, names, pieces, starts, ends = zip(*said, strict=True)
    spelt = _one_spelling_each(names, notes)
    ids, speakers = file_speakers(spelt, source)
    notes += _heard_once(spelt, lines)
    unnamed = [one.line for one in said if one.name == UNKNOWN]
    notes += noted("no speaker", f"speech without a speaker's name was given to {UNKNOWN!r}.", unnamed)
    texts = [" ".join(own).strip() for own in pieces]
    tokens = spoken_tokens(texts, notes, options=options, parentheses=True)
    utterances = {"conversation": [source.label] * len(ids), "speaker": ids, "text": texts, "line": np.array(lines)}
    utterances |= {"start": np.array(starts), "end": np.array(ends)} | columns
    return Document(utterances, tokens, speakers, None, notes)


def _heard_once(names: Sequence[str], lines: Sequence[int]) -> list[Note]:
    """Among speakers who take many turns, one with a single turn may be none, as in ``Mira: es fácil``."""
    uses = Counter(names)
    once = {name: line for name, line in zip(names, lines, strict=True) if uses[name] == 1 and name != UNKNOWN}
    message = f"these speak only once, and may be headings or words of the speech: {', '.join(list(once)[:10])}."
    return noted("doubtful speaker", message, list(once.values())) if 5 * len(once) < len(names) else []


def _one_spelling_each(names: Sequence[str], notes: list[Note]) -> list[str]:
    """The names with ``NUria`` and ``Nuria-`` as ``Nuria``: each in its commonest spelling, or else its plainest."""
    uses = Counter(names)
    usual: dict[str, str] = {}
    for name in sorted(uses, key=lambda name: (-uses[name], len(name), not name.istitle())):
        usual.setdefault(name_key(name), " ".join(name.split()))
    spelt = {name: usual[name_key(name)] for name in uses}
    if changes := [f"{old!r} as {new!r}" for old, new in spelt.items() if old.split() != new.split()]:
        message = f"names that are nearly alike were read as one: {', '.join(changes[:5])}."
        notes.append(Note("spelling", message, times=len(changes)))
    return [spelt[name] for name in names]


def name_key(name: str) -> str:
    """What the spellings of one name share."""
    return folded(name).rstrip(" .-–—_") or name
