"""What the headers of a CHAT file say of its speakers and its setting."""

import re
from typing import Any

import numpy as np
import pandas as pd

from corpora_adapters.errors import Note
from corpora_adapters.formats.chat.tiers import Tiers
from corpora_adapters.tables import run_starts

_ID_FIELDS = ("languages", "corpus", "code", "age", "sex", "group", "ses", "role", "education", "custom")
_SETTING = ("date", "situation", "location", "media", "languages")
_AGE = re.compile(r"([0-9]{1,3})(?:;([0-9]{0,2})(?:\.([0-9]{0,2}))?)?")


def episode_table(tiers: Tiers, label: str) -> tuple[np.ndarray, dict[str, list[Any]]]:
    """Each utterance's row in a table of the conversations, which ``@New Episode`` parts, and its columns."""
    breaks = [line for _, line in tiers.headers["new episode"]]
    starts = run_starts(np.searchsorted(breaks, tiers.line))
    first, rows = np.flatnonzero(starts), np.cumsum(starts) - 1
    numbered = [f"{label}:{number}" for number in range(1, len(first) + 1)]
    table: dict[str, list[Any]] = {"conversation": numbered if len(first) > 1 else [label]}
    for name in filter(tiers.headers.get, _SETTING):
        values, places = zip(*tiers.headers[name], strict=True)
        in_force = np.searchsorted(places, tiers.line[first]) - 1 if len(first) > 1 else [0]
        table[name] = [values[at] if at >= 0 else None for at in in_force]
    return rows, table


def speaker_table(tiers: Tiers, label: str, notes: list[Note]) -> tuple[np.ndarray, dict[str, list[Any]]]:
    """The columns of a speaker table, and each utterance's row in it."""
    declared = _declared(tiers)
    spelt, spellings = pd.factorize(tiers.speaker)
    people: dict[str, dict[str, Any]] = {}
    for at, code in enumerate(spellings):
        if code.upper() not in declared and declared:
            line = int(tiers.line[np.argmax(spelt == at)])
            notes.append(Note("undeclared speaker", f"{code} is not in @Participants.", line))
        people.setdefault(code.upper(), declared.get(code.upper(), {"code": code}))
    rows = {code: row for row, code in enumerate(people)}
    names = dict.fromkeys(["code", "age", "sex", "role", *(name for one in people.values() for name in one)])
    table = {name: [person.get(name) for person in people.values()] for name in names}
    table["speaker"] = [f"{label}:{code}" for code in table["code"]]
    table["name"] = [person.get("name", person["code"]) for person in people.values()]
    return np.array([rows[code.upper()] for code in spellings], dtype=int)[spelt], table


def _declared(tiers: Tiers) -> dict[str, dict[str, Any]]:
    declared: dict[str, dict[str, Any]] = {}
    for value, _ in tiers.headers["participants"]:
        for code, *rest in filter(None, map(str.split, value.split(","))):
            said = {"code": code, "name": " ".join(rest[:-1]), "role": "".join(rest[-1:])}
            declared[code.upper()] = {name: text for name, text in said.items() if text}
    for value, _ in tiers.headers["id"]:
        fields: dict[str, Any] = dict(zip(_ID_FIELDS, map(str.strip, value.split("|")), strict=False))
        fields = {name: text for name, text in fields.items() if text and name != "languages"}
        if "age" in fields:
            fields["age"] = _years(fields["age"])
        if "sex" in fields:
            fields["sex"] = fields["sex"].lower()
        if "code" in fields:
            declared.setdefault(fields["code"].upper(), {}).update(fields)
    return declared


def _years(age: str) -> float | None:
    """``2;06.15`` is two years, six months and fifteen days."""
    match = _AGE.match(age)
    if match is None:
        return None
    years, months, days = (int(part or 0) for part in match.groups())
    return round(years + months / 12 + days / 365.25, 2)
