"""Who speaks each row of a table, and whether a label is the same person in every conversation."""

import re

import numpy as np
import pandas as pd

from corpora_adapters.formats.table.grid import Grid
from corpora_adapters.formats.table.names import naming

_NUMBERED = re.compile(
    r"(?i)(?:speaker|hablante|sprecher|participant|spk|sp|s|p|person|user)?[ _#-]?(?:0?([0-9])|(?<![a-z])([a-h]))"
)
_PART = re.compile(
    r"(?i)interview(er|ee)|int|participant|respondent|informant|child|chi|mother|mot|father|fat|parent|teacher|"
    r"student|doctor|patient|agent|customer|caller|entrevistad(ora?|[oa])|madre|padre|niñ[oa]|user|human"
)


def speakers_of(grid: Grid, conversation: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's speaker, by name and by id. Someone who belongs to one conversation is ``CONVERSATION:NAME``."""
    if "speaker" not in grid:
        if "speaker" not in grid.options.columns:
            grid.note("no speakers", f"no column names the speakers. If one does: {naming(speaker='NAME')}.")
        name = np.full(len(grid), "unknown", dtype=object)
        return name, np.full(len(grid), grid.source.qualify("unknown") if grid.source else "unknown", dtype=object)
    name = grid.names("speaker")
    message = 'NA is read as someone\'s initials. If it stands for no one, give `blank_speaker="drop"`.'
    grid.note("speaker NA", message, name == "NA")
    if grid.options.local_speakers is not None or grid.own:
        return name, conversation + ":" + name if grid.options.local_speakers else name
    labels = _no_names(name, conversation, alone=grid.source is None or grid.source.alone)
    if not labels:
        return name, name
    listed = ", ".join(map(repr, labels[:4]))
    message = f"{listed} is a new person in each conversation. If not, give `local_speakers=False`."
    grid.note("speakers apart", message if len(labels) == 1 else f"each of {message}")
    return name, np.where(pd.Index(name).isin(labels), conversation + ":" + name, name)


def _no_names(name: np.ndarray, conversation: np.ndarray, alone: bool) -> list[str]:
    """The labels that only number the speakers of a conversation, or give their part in it."""
    labels = pd.unique(name)
    numbered = all(map(_NUMBERED.fullmatch, labels))
    parts = list(filter(_PART.fullmatch, labels))
    if not numbered and not parts:
        return []
    present = pd.DataFrame({"conversation": conversation, "name": name}).drop_duplicates()
    count = present["conversation"].nunique()
    if alone and count == 1:
        return []
    if numbered:  # People numbered across the corpus are P1 and P2 in one conversation, and P1 and P7 in another.
        present["number"] = present["name"].map({label: _number(label) for label in labels})
        numbers = present.groupby("conversation")["number"]
        from_the_start = numbers.max() - min(present["number"].min(), 1) < numbers.size().clip(lower=2)
        return list(labels) if from_the_start.mean() >= 0.8 else []
    uses = present["name"].value_counts()
    return [label for label in parts if 2 * uses[label] > count]


def _number(label: str) -> int:
    digit, letter = _NUMBERED.findall(label)[0]
    return int(digit) if digit else ord(letter.lower()) - ord("a") + 1
