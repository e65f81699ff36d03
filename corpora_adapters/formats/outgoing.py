"""Transcripts as the writers of CHAT and ELAN need them: a conversation at a time, each word with its label."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters.tables import run_starts
from corpora_adapters.transcripts import Transcripts

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_DEVICE = re.compile(r"(?i)^(con|prn|aux|nul|(com|lpt)[\d¹²³])(?=\.|$)")  # Names that Windows keeps for itself.
_LONGEST_RECORDING = 7 * 86_400
_WRITTEN = ["speaker", "withheld", "text", "translation", "gloss"]


class Word(NamedTuple):
    """``label`` is the language, or else the kind; ``tag`` is what the source had."""

    text: str
    label: str
    kind: str
    tag: str | None


class Said(NamedTuple):
    """An utterance. Its times are milliseconds in a recording, or ``None``."""

    speaker: str
    text: str
    words: list[Word]
    start: int | None
    end: int | None
    withheld: bool
    translation: str
    gloss: str


class Conversation(NamedTuple):
    """``stem`` suits a file's name. ``speakers`` have their attributes, by id. ``media`` is the recording's name."""

    stem: str
    said: list[Said]
    speakers: dict[str, dict[str, Any]]
    media: str
    automatic: bool


def one_line(value: object) -> str:
    """A value as text without line breaks or control characters; ``""`` if it is missing."""
    return " ".join(_CONTROLS.sub(" ", value).split()) if isinstance(value, str) else ""


def unique(wanted: str, taken: dict[str, int]) -> str:
    """The name, with a number if it is taken in any letter case. ``taken`` counts the uses of each."""
    name = wanted
    while name.casefold() in taken:
        taken[wanted.casefold()] += 1
        name = f"{wanted}{taken[wanted.casefold()]}"
    taken[name.casefold()] = 1
    return name


def conversations(transcripts: Transcripts) -> Iterator[Conversation]:
    tokens, table = transcripts.tokens, transcripts.utterances
    labels = tokens["language"].where(tokens["language"].notna(), tokens["kind"])
    words = list(map(Word, tokens["text"], labels, tokens["kind"], tokens["tag"]))
    bounds = np.searchsorted(transcripts.token_rows(), np.arange(len(table) + 1)).tolist()
    rows = table.reindex(columns=_WRITTEN).to_numpy(object, na_value=None)
    automatic = tokens.reindex(columns=["automatic"])["automatic"].eq(True).fillna(False).to_numpy(bool)
    speakers = transcripts.speakers.set_index("speaker").to_dict("index")
    media = transcripts.conversations.set_index("conversation").reindex(columns=["media"])["media"].to_dict()
    ids, times = table["conversation"].to_numpy(), table[["start", "end"]].to_numpy(float)
    taken: dict[str, int] = {}
    for first, last in pairwise([*np.flatnonzero(run_starts(ids)).tolist(), len(table)]):
        said = []
        for row, (start, end) in enumerate(_milliseconds(times[first:last]), first):
            speaker, withheld, *texts = rows[row]
            text, translation, gloss = map(one_line, texts)
            own_words = words[bounds[row] : bounds[row + 1]]
            said.append(Said(speaker, text, own_words, start, end, withheld is True, translation, gloss))
        stem = re.sub(r"[^\w.-]+", "_", ids[first])[:60].strip("._-") or "conversation"
        stem = unique(_DEVICE.sub(r"\g<0>_", stem), taken)
        own_speakers = {one.speaker: speakers[one.speaker] for one in said}
        tagged = automatic[bounds[first] : bounds[last]].any()
        yield Conversation(stem, said, own_speakers, one_line(media[ids[first]]), tagged)


def _milliseconds(times: np.ndarray) -> list[tuple[int | None, int | None]]:
    """Starts and ends. One without an end lasts until the next starts. Dates are no times in a recording."""
    start, end = times.T
    following = pd.Series(start).shift(-1).bfill().to_numpy()
    end = np.where(np.isnan(end), np.where(following > start, following, start + 1), end)
    usable = (start >= 0) & (start <= end) & (end < _LONGEST_RECORDING)
    return [
        (round(1000 * one), max(round(1000 * other), round(1000 * one) + 1)) if known else (None, None)
        for one, other, known in zip(start.tolist(), end.tolist(), usable.tolist(), strict=True)
    ]
