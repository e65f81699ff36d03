"""Who speaks each row of a table, and whether a label is the same person in every conversation."""

import numpy as np
import pandas as pd

from corpora_adapters.formats.table.attributes import constant_within
from corpora_adapters.formats.table.grid import Grid, optional
from corpora_adapters.formats.table.names import naming, says_whose
from corpora_adapters.sheets.headers import header_key
from corpora_adapters.speakers.evidence import NUMBERED, ROLE, may_be_role
from corpora_adapters.speakers.names import SEXES, folded, is_about_sex

_LEAP = 15  # An age that is so far from a speaker's others may be someone else's.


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
        ids = conversation + ":" + name
        return ids, {"speaker_name": name, "speaker_person": ids}
    if grid.own or grid.options.local_speakers is False:
        return name, {}
    labels = _no_names(name, conversation, grid.source.alone)
    local = pd.Index(name).isin(labels)
    ids = _namesakes_apart(grid, np.where(local, conversation + ":" + name, name) if labels else name, conversation)
    if not labels:
        return ids, {} if ids is name else {"speaker_name": name}
    cast = pd.Series(conversation[~local]).groupby(ids[~local]).nunique()
    if len(always := cast.index[cast == max(len(pd.unique(conversation)), 3)]):
        message = f"{always[0]!r} is one person, though it stands beside a role in every conversation and may be one."
        grid.note("people linked", f"{message} If so, give `local_speakers=True`.")
    who = ("each of " if len(labels) > 1 else "") + ", ".join(map(repr, labels[:4]))
    if (whose := _whose(grid, conversation)) is None:
        grid.note("speakers apart", f"{who} is a new person in each conversation. If not, give `local_speakers=False`.")
        return ids, {"speaker_name": name}
    grid.note("people linked", f"{who} is one person for each {whose.name!r}. If not, give `local_speakers=True`.")
    person = pd.Series(name + " of " + whose.to_numpy()).where(local, None)
    return ids, {"speaker_name": name, "speaker_person": person.to_numpy()}


def _namesakes_apart(grid: Grid, ids: np.ndarray, conversation: np.ndarray) -> np.ndarray:
    """The ids, with ``Alex (female)`` and ``Alex (male)`` for a name whose sex changes between conversations.

    Ages alone part nobody, since they may be months. Nor do columns that may describe a conversation's one child.
    """
    sex = next(filter(is_about_sex, grid.others()), None)
    age = next((name for name in grid.others() if header_key(name) in ("age", "speakerage")), None)
    if not (sex or age):
        return ids
    cells = {key: optional(grid.table[name]) if name else None for key, name in (("sex", sex), ("age", age))}
    rows = pd.DataFrame({"id": ids, "conversation": conversation, **cells}).drop_duplicates()
    rows["sex"], rows["age"] = rows["sex"].map(folded).map(SEXES), pd.to_numeric(rows["age"], errors="coerce")
    of_speakers = (rows.groupby("conversation")[["sex", "age"]].nunique() > 1).any(axis=None)
    steady = rows.groupby(["id", "conversation"])["sex"].transform("nunique").groupby(rows["id"]).transform("max") == 1
    torn = rows[steady & of_speakers & (rows.groupby("id")["sex"].transform("nunique") > 1)].dropna(subset="sex")
    leaps = rows.sort_values("age").groupby("id")["age"].diff() > _LEAP
    if far := sorted(set(rows["id"][leaps.reindex(rows.index)]) - set(torn["id"])):
        message = f"each of these is one person, though of very different ages: {', '.join(far[:6])}."
        grid.note("people linked", f"{message} If not, give `local_speakers=True`.")
    if torn.empty:
        return ids
    message = f"each of these is a female and a male speaker: {', '.join(torn['id'].unique()[:6])}."
    grid.note("namesakes apart", f"{message} If not, give `local_speakers=False`.")
    apart = {(row.id, row.conversation): f"{row.id} ({row.sex})" for row in torn.itertuples()}
    return np.array([apart.get(pair, pair[0]) for pair in zip(ids, conversation, strict=True)], dtype=object)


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
    parts = list(filter(may_be_role, labels)) if any(map(ROLE.fullmatch, labels)) else []
    numbered = _numbered([label for label in labels if label not in parts], at_least=2 if parts else 1)
    if not numbered and not parts:
        return []
    present = pd.DataFrame({"conversation": conversation, "name": name}).drop_duplicates()
    count = present["conversation"].nunique()
    if alone and count == 1:
        return []
    uses = present["name"].value_counts()
    parts = [label for label in parts if 2 * uses[label] > count]
    parts = parts if any(map(ROLE.fullmatch, parts)) else []
    if not numbered:
        return parts
    # People numbered across the corpus are P1 and P2 in one conversation, and P1 and P7 in another.
    present = present.assign(number=present["name"].map(numbered)).dropna()
    numbers = present.groupby("conversation")["number"]
    from_the_start = numbers.max() - min(present["number"].min(), 1) < numbers.size().clip(lower=2)
    return [*parts, *numbered] if from_the_start.mean() >= 0.8 else parts


def _numbered(labels: list[str], at_least: int) -> dict[str, int]:
    """Each label's number, if they are all the same word, or single letters, with a number: ``Locuteur 1``."""
    found = [match for label in labels if (match := NUMBERED.fullmatch(label))]
    words = {folded(match[1]) for match in found}
    if len(found) < max(len(labels), at_least) or (len(words) > 1 and max(map(len, words)) > 1):
        return {}
    return {match[0]: int(match[2]) if match[2] else ord(match[3].lower()) - ord("a") + 1 for match in found}
