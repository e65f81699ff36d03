"""Choosing who prompts and who responds, by any attribute: ``responder="role=human"``."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from corpora_adapters.interface import folded
from dialogcs.errors import AnalysisError
from dialogcs.turns.attributes import Attributes, tidy
from dialogcs.wording import listing

Who = str | Collection[str] | Mapping[str, Any] | None
"""``"role=human"``, a list of such, or ``{"role": "human"}``. A bare name is a speaker's. A speaker must fit every
attribute that is named, with any of the values given for it."""


def conditions(who: Who) -> dict[str, list[str]]:
    """The values that are wanted of each attribute.

    >>> conditions(["role=child", "role=parent", "Ana"])
    {'role': ['child', 'parent'], 'speaker': ['Ana']}
    """
    if isinstance(who, Mapping):
        several = list | tuple | set
        who = [f"{name}={one}" for name, some in who.items() for one in (some if isinstance(some, several) else [some])]
    wanted = defaultdict(list)
    for condition in [who] if isinstance(who, str) else who or ():
        name, equals, value = str(condition).partition("=")
        wanted[name.strip() if equals else "speaker"].append((value if equals else name).strip())
    return dict(wanted)


def described(who: Who) -> str:
    """The choice as text, or "" for everyone."""
    return ", ".join(f"{name}={value}" for name, values in conditions(who).items() for value in values)


def is_by(
    who: Who, turns: pd.DataFrame, speakers: pd.DataFrame | None = None, conversations: pd.DataFrame | None = None
) -> np.ndarray:
    """Whether each row of a table of turns or utterances is by one of these speakers."""
    chosen = np.ones(len(turns), dtype=bool)
    for name, wanted in conditions(who).items() if len(turns) else ():
        attributes = Attributes(turns, speakers, conversations)
        if name.casefold() == "speaker":
            values, known = tidy(turns["speaker"]), None if speakers is None else speakers.get("speaker")
        else:
            carried = not attributes.locate(name) and attributes.locate(f"speaker_{name}")  # By make_turns.
            values = attributes.find(f"speaker_{name}" if carried else name).values
            known = None if (place := attributes.locate(name)) is None else attributes.table(place[0])[place[1]]
        chosen &= _has_one_of(wanted, name, values, values if known is None else tidy(known))
    return chosen


def _has_one_of(wanted: list[str], name: str, values: pd.Series, known: pd.Series) -> np.ndarray:
    """A value that nobody has is a slip. One that only people outside these turns have is not."""
    levels = {_spelling(level): level for level in known.dropna().unique()}
    for value in wanted:
        if _spelling(value) not in levels:
            examples = listing(sorted(f"{one:g}" if isinstance(one, float) else one for one in levels.values())[:8])
            raise AnalysisError(f"nobody's {name} is {value!r}. Among the values are {examples}.")
    spellings = set(map(_spelling, wanted))
    return values.isin([one for one in values.dropna().unique() if _spelling(one) in spellings]).to_numpy()


def _spelling(value: object) -> object:
    try:
        return float(str(value))
    except ValueError:
        return folded(str(value))
