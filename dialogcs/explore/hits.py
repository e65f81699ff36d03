"""The tables ``episodes`` and ``switches``, tied to the talk: which utterances each row is about."""

import warnings
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from dialogcs.errors import AnalysisError, DialogcsWarning
from dialogcs.explore.talk import Talk, numbers
from dialogcs.turns.features import OVERALL
from dialogcs.turns.segmentation import segment

EXCERPT = 3
"""The most utterances that are quoted from one turn of an episode."""
POINTERS = ("trigger_utterance", "reply_utterance", "answer_utterance")


class Episode(NamedTuple):
    """``turns`` are the rows of the trigger, the reply and any later answer; ``rows`` are those worth quoting."""

    subject: str
    language: int | None
    latency: int | None
    informative: bool
    turns: list[list[int]]
    rows: list[int]


class Switch(NamedTuple):
    """``token`` is the first word after the switch, and ``rows`` are the utterances that show it.

    ``types`` are its type, within a sentence its pattern, and what lies between its two words. A return is not
    ``counted``.
    """

    token: int
    types: list[str]
    counted: bool
    source: int | None
    target: int | None
    rows: list[int]


def rows_of(transcripts: Transcripts, ids: pd.Series) -> list[int]:
    """The row of each utterance id, and -1 where none is given."""
    rows = pd.Index(transcripts.utterances["utterance"].astype(str)).get_indexer(ids.astype(str))
    unknown = ids[(rows < 0) & ids.notna() & (ids != "")]
    if len(unknown):
        known = ", ".join(map(repr, transcripts.utterances["utterance"][:2]))
        raise AnalysisError(
            f"there is no utterance {unknown.iloc[0]!r} in these transcripts, whose ids start {known}. "
            "Read the same files, with the same options, as the run that the ids come from."
        )
    return rows.tolist()


def _turn_finder(transcripts: Transcripts) -> tuple[list[int], list[list[int]]]:
    """Each utterance's turn, and the rows of each turn."""
    with warnings.catch_warnings(action="ignore", category=DialogcsWarning):  # The study has given them.
        found = segment(transcripts, vocalisations=())
    turn_of = found.turn.tolist()
    return turn_of, [list(rows) for _, rows in groupby(found.order.tolist(), turn_of.__getitem__)]


def _excerpt(talk: Talk, turn: list[int], language: int | None, *, from_end: bool) -> list[int]:
    """A short turn whole. Of a long one, the part nearest to the change of speaker that has the marked language."""
    if len(turn) <= EXCERPT:
        return turn
    outward = turn[::-1] if from_end else turn
    marked = next((at for at, row in enumerate(outward) if language in talk.labels_of(row)), 0)
    start = max(0, marked - EXCERPT + 1)
    return outward[start : start + EXCERPT]


def _bridged(talk: Talk, rows: list[int]) -> list[int]:
    """The rows in order, with any laugh or other wordless utterance that alone stands between two of them."""
    rows = sorted(rows)
    between = [row + 1 for row, following in pairwise(rows) if following == row + 2 and not talk.forms_of(row + 1)]
    return sorted(rows + between)


def episodes_in(talk: Talk, transcripts: Transcripts, table: pd.DataFrame) -> list[Episode]:
    """The rows of a table of ``episodes``."""
    if table.empty:
        return []
    table = table.reindex(columns=["feature", "language", "marked_language", "latency", "informative", *POINTERS])
    table["subject"] = table["language" if table["feature"].isna().all() else "feature"].fillna(OVERALL)
    label = {one.code: at for at, one in enumerate(talk.labels) if one.language}
    table["latency"] = numbers(table, "latency")
    first_rows = zip(*(rows_of(transcripts, table[pointer]) for pointer in POINTERS), strict=True)
    turn_of, turns = _turn_finder(transcripts)
    episodes = []
    for episode, firsts in zip(table.itertuples(), first_rows, strict=True):
        if firsts[0] < 0:
            raise AnalysisError("an episode has no 'trigger_utterance'. Fill it in, or remove that row.")
        language = label.get(episode.marked_language, label.get(episode.language))
        own = [turns[turn_of[row]] if turn_of[row] >= 0 else [row] for row in dict.fromkeys(firsts) if row >= 0]
        quoted = [row for at, turn in enumerate(own) for row in _excerpt(talk, turn, language, from_end=at == 0)]
        latency = int(episode.latency) if np.isfinite(episode.latency) else None
        informative = episode.informative is True
        episodes.append(Episode(episode.subject, language, latency, informative, own, _bridged(talk, quoted)))
    return episodes


def _showing_switch(talk: Talk, row: int, spoken: set[int]) -> list[int]:
    """An utterance that changes language within itself; otherwise with the last one before it that has a language.

    ``spoken`` are the labels of the languages and of mixed words.
    """
    if len(spoken.intersection(talk.labels_of(row))) > 1:
        return [row]
    earlier = range(row - 1, talk.conversation_of(row).first - 1, -1)
    before = next((other for other in earlier if spoken.intersection(talk.labels_of(other))), None)
    return [row] if before is None else _bridged(talk, [before, row])


def switches_in(talk: Talk, transcripts: Transcripts, table: pd.DataFrame) -> list[Switch]:
    """The rows of a table of ``switches``."""
    columns = ["from_language", "to_language", "type", "pattern", "counted", "same_speaker", "repair", "unclear"]
    table = table.reindex(columns=["utterance", "position", *columns])
    table["other_speaker"] = table["same_speaker"].eq(False)
    label = {one.code: at for at, one in enumerate(talk.labels)}
    spoken = {at for at, one in enumerate(talk.labels) if one.language or one.code == "mixed"}
    rows = rows_of(transcripts, table["utterance"])
    showing = {row: _showing_switch(talk, row, spoken) for row in set(rows)}
    switches = []
    for row, switch in zip(rows, table.itertuples(), strict=True):
        types = [kind for kind in dict.fromkeys((switch.type, switch.pattern)) if isinstance(kind, str)]
        types += [flag for flag in ("other_speaker", "repair", "unclear") if getattr(switch, flag) is True]
        token, counted = talk.utterances.first[row] + switch.position, switch.counted is not False
        source, target = label.get(switch.from_language), label.get(switch.to_language)
        switches.append(Switch(token, types, counted, source, target, showing[row]))
    return switches
