"""Who each speaker is, when they were recorded, and which of them are followed over time."""

import numpy as np
import pandas as pd

from dialogcs.turns.attributes import Attributes, Whose
from dialogcs.turns.direction import Who, is_by
from dialogcs.turns.people import People

FEWEST_RECORDINGS = 3
_SHORTEST_SPAN = 0.25
_ADULT = 18
_DATED = (1e8, 5e9)  # A table's dates are read as times, in seconds since 1970.
# A role that ends in one of these, so neither a childminder nor a child's mother.
_CHILDREN = r"(?:child|brother|sister|sibling|playmate|boy|girl|teenager|pupil|daughter|(?<![a-z])son)[^a-z]*$"


def describe_speakers(
    rows: pd.DataFrame, speakers: pd.DataFrame, conversations: pd.DataFrame, responder: Who = None
) -> pd.DataFrame:
    """For one utterance or turn of each speaker in each conversation: who and when, ``tracked`` and ``is_input``.

    The input comes from whoever is neither a child nor chosen by ``responder``.
    ``years`` is the age; or, for someone whose age is missing or the same throughout, the time since their first date.
    """
    known = Attributes(rows, speakers, conversations)

    def column(name: str, *among: Whose) -> pd.Series:
        place = known.locate(name, among) if among else known.locate(name)
        return known.values(*place) if place else pd.Series(np.nan, range(len(rows)), dtype=object)

    table = rows[["speaker", "conversation"]].astype(object).reset_index(drop=True)
    people = People(table.assign(person=column("person")) if known.locate("person", [Whose.SPEAKER]) else table)
    table["person"], table["role"] = people.speaker.names[people.speaker.codes], column("role")
    age, date = pd.to_numeric(column("age"), errors="coerce").astype(float), _dates(column("date"))
    start = column("start", Whose.ROW).astype(float)
    date = date.fillna(pd.to_datetime(start[start.between(*_DATED)].astype(int), unit="s", utc=True))
    since = (date - date.groupby(table["person"]).transform("min")).dt.days / 365.25
    years = age.where(age.groupby(table["person"]).transform("nunique") > 1, since)
    role = table["role"].fillna("").astype(str).str.casefold()
    is_child = role.str.contains(_CHILDREN) | (age < _ADULT)

    times = years.groupby(table["person"])
    span = times.transform("max") - times.transform("min")
    recurs = (times.transform("nunique") >= FEWEST_RECORDINGS) & (span >= _SHORTEST_SPAN)
    chosen = is_by(responder, rows, speakers, conversations) if responder else np.zeros(len(table), bool)
    preferred = [chosen] if responder else [role.str.match("target"), is_child, True]
    tracked = next((recurs & some for some in preferred if (recurs & some).any()), False)
    table = table.assign(date=date.dt.strftime("%Y-%m-%d"), age=age, years=years)
    return table.assign(tracked=tracked, is_input=~is_child & ~chosen)


def _dates(written: pd.Series) -> pd.Series:
    """Missing where day and month could be either way round, as in 03/04/1998."""
    one, other = (
        pd.to_datetime(written.astype("string"), errors="coerce", format="mixed", utc=True, dayfirst=first)
        for first in (False, True)
    )
    return one.where((one == other) | written.astype(str).str.match(r"\d{4}-"))
