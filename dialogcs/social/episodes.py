"""The triggers behind every figure, with their answers and their places in the transcripts."""

import numpy as np
import pandas as pd

from dialogcs.accommodation import matched
from dialogcs.stats.least_squares import informative
from dialogcs.turns.attributes import Attributes, Whose
from dialogcs.turns.openings import Openings


def episodes(openings: Openings, attributes: Attributes) -> pd.DataFrame:
    """A row for each trigger that has a full reply, in spoken order.

    ``trigger`` is its text, ``reply`` the responder's next turn, and ``answer`` their first turn with the
    feature, ``latency`` of their full turns later. If the conversation ends first, the episode is ``censored``, with
    neither. ``source`` is the file; each turn has its ``page``, ``line`` and
    first ``utterance``, where the turns have them. An ``informative`` trigger counts in the ``matched`` estimate.
    """
    sequence, full = openings.sequence, openings.full
    triggers = full[full.trigger]
    censored = np.isinf(triggers.latency)
    places = {"trigger": triggers.prompt, "reply": triggers.prompt + 1, "answer": np.where(censored, -1, triggers.last)}
    table = pd.DataFrame(
        {
            "conversation": sequence.conversation.names[triggers.conversation],
            "prompter": sequence.speaker.names[triggers.prompter],
            "responder": sequence.speaker.names[triggers.responder],
            "latency": np.where(censored, np.nan, triggers.latency),
            "censored": censored,
            "informative": informative(full.trigger, matched.strata(full))[full.trigger],
        }
    )
    for role, rows in places.items():
        table[role] = _taken(sequence.turns, "text", rows)
    if "marked_language" in sequence.turns:
        table["marked_language"] = _taken(sequence.turns, "marked_language", triggers.prompt).astype(object)
    source = attributes.locate("source", (Whose.CONVERSATION,))
    table["source"] = attributes.values(*source, triggers.prompt) if source else None
    for name in ("page", "line", "utterance") if "page" in sequence.turns else ("line", "utterance"):
        for role, rows in places.items():
            table[f"{role}_{name}"] = _taken(sequence.turns, name, rows)
    return table


def _taken(turns: pd.DataFrame, name: str, rows: np.ndarray) -> pd.Series:
    """The column at these rows; missing at -1, or if the turns lack it."""
    if name not in turns:
        return pd.Series(None, range(len(rows)), dtype=object)
    values = turns[name].iloc[rows].reset_index(drop=True)
    return (values.convert_dtypes() if values.dtype.kind in "iuf" else values).where(rows >= 0)
