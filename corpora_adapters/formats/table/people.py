"""Who speaks each row of a table, and whether a label is the same person in every conversation."""

import re

import numpy as np
import pandas as pd

from corpora_adapters.formats.table.attributes import constant_within
from corpora_adapters.formats.table.grid import Grid, optional
from corpora_adapters.formats.table.names import naming, says_whose

_NUMBERED = re.compile(
    r"(?i)(?:speaker|hablante|sprecher|participant|spk|sp|s|p|person|user)?[ _#-]?(?:0?([0-9])|(?<![a-z])([a-h]))"
)
_PART = re.compile(
    r"(?i)interview(er|ee)|int|participant|respondent|informant|child|chi|mother|mot|father|fat|parent|teacher|"
    r"student|doctor|patient|agent|customer|caller|entrevistad(ora?|[oa])|madre|padre|niñ[oa]|user|human|"
    r"subj(ect)?"
)


def speakers_of(grid: Grid, conversation: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """Each row's speaker; and their name and person, where the id does not give them.

    Someone who belongs to one conversation has the id ``CONVERSATION:NAME``.
    """
    if "speaker" not in grid:
        if "speaker" not in grid.options.columns:
            grid.note("no speakers", f"no column names the speakers. If one does: {naming(speaker='NAME')}.")
        ids = np.full(len(grid), grid.source.qualify("unknown"), dtype=object)
        return ids, {"speaker_name": np.full(len(grid), "unknown", dtype=object)}
    name = grid.names("speaker")
    message = 'NA is read as someone\'s initials. If it stands for no one, give `blank_speaker="drop"`.'
    grid.note("speaker NA", message, name == "NA")
    if grid.options.local_speakers:
        return conversation + ":" + name, {"speaker_name": name}
    labels = (
        [] if grid.own or grid.options.local_speakers is False else _no_names(name, conversation, grid.source.alone)
    )
    if not labels:
        return name, {}
    local = pd.Index(name).isin(labels)
    ids = np.where(local, conversation + ":" + name, name)
    who = ("each of " if len(labels) > 1 else "") + ", ".join(map(repr, labels[:4]))
    if (whose := _whose(grid, conversation)) is None:
        grid.note("speakers apart", f"{who} is a new person in each conversation. If not, give `local_speakers=False`.")
        return ids, {"speaker_name": name}
    grid.note("people linked", f"{who} is one person for each {whose.name!r}. If not, give `local_speakers=True`.")
    person = pd.Series(name + " of " + whose.to_numpy()).where(local, None)
    return ids, {"speaker_name": name, "speaker_person": person.to_numpy()}


def _whose(grid: Grid, conversation: np.ndarray) -> "pd.Series[str] | None":
    """Each row's family, dyad or the like, if the same one may have several conversations. The narrowest counts."""
    codes, conversations = pd.factorize(conversation)
    found = []
    for column in grid.table.column_names:
        if says_whose(column) and column != grid.roles["speaker"]:
            values = constant_within(optional(grid.table[column]), codes, len(conversations))
            if values is not None and all(values):
                found.append(pd.Series(values[codes], name=column))
    narrowest = max(found, key=pd.Series.nunique, default=None)
    return None if narrowest is None or (grid.source.alone and narrowest.nunique() == len(conversations)) else narrowest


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
