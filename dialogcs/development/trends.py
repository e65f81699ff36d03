"""Tests within people of change with age and of the input's mixing; and which language is dominant."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from dialogcs.accommodation.verdict import Finding
from dialogcs.development.people import FEWEST_RECORDINGS
from dialogcs.development.tables import DOMINANCE, ENOUGH_UTTERANCES, TRENDS
from dialogcs.reasons import Reason
from dialogcs.social.findings import findings
from dialogcs.stats.across import across_people
from dialogcs.stats.grouping import combine
from dialogcs.stats.independence import Independence
from dialogcs.stats.inference import estimate
from dialogcs.stats.multiplicity import holm
from dialogcs.stats.solver import NotEstimable
from dialogcs.turns.people import People

_FEWEST_PEOPLE = 3
_STRETCHES = 5


def with_reliable_mlu(development: pd.DataFrame) -> pd.DataFrame:
    """The rows of those who are tracked, without the MLUs that rest on few utterances."""
    rows = development[development["tracked"].astype(bool)].dropna(subset="years")
    return rows.assign(mlu=rows["mlu"].where(rows["utterances"] >= ENOUGH_UTTERANCES))


def find_trends(development: pd.DataFrame) -> pd.DataFrame:
    """The table ``development_tests``. Of two languages' shares, one is the rest of the other, and is not tested."""
    rows, found = with_reliable_mlu(development), []
    languages = [own for _, own in rows.groupby("language")]
    for place, own in enumerate(languages):
        for outcome in ["mlu", "diversity"] if (place, len(languages)) == (1, 2) else ["share", "mlu", "diversity"]:
            found.append({"language": own["language"].iloc[0]} | _slope(own, outcome, "years"))
    for own in languages[:1]:  # Mixing is the same in each language's row.
        found.append(_slope(own, "mixed_share", "years"))
        found.append(_slope(own, "mixed_share", "input_mixed_share", ["years", "input_share"]))
    table = pd.DataFrame(found, columns=[column.name for column in TRENDS.columns])
    corrected = holm(table["p"].to_numpy(float))
    return table.assign(p_holm=corrected, finding=findings(corrected, Finding.ASSOCIATION))


def _slope(rows: pd.DataFrame, outcome: str, term: str, controls: Sequence[str] = ()) -> dict[str, Any]:
    """The mean of people's own slopes: least squares with an intercept for each, and the same weight for each."""
    rows = rows.dropna(subset=[outcome, term, *controls]).sort_values(["person", "years"], kind="stable")
    rows = rows[rows.groupby("person")[term].transform("nunique") >= FEWEST_RECORDINGS]
    found = {"outcome": outcome, "term": term, "people": rows["person"].nunique()}
    found["recordings"] = rows["conversation"].nunique()
    if len(rows) < _STRETCHES:
        return found | {"reason": Reason.FEW_RECORDINGS.format(least=_STRETCHES, each=FEWEST_RECORDINGS)}
    values = rows[[outcome, term, *controls]]
    changes = (values - values.groupby(rows["person"]).transform("mean")).round(12)
    held = [changes[name].to_numpy() for name in controls if changes[name].any()]
    weight = 1 / (changes[term] ** 2).groupby(rows["person"]).transform("sum").to_numpy()
    try:
        model = across_people(changes[outcome].to_numpy(), {term: changes[term].to_numpy()}, held, weight)[term]
    except NotEstimable as error:
        return found | {"reason": str(error)}
    who, clusters = People(rows).independence(), "people"
    if found["people"] < _FEWEST_PEOPLE:  # Successive recordings are alike, so they are taken together.
        by_person = rows.groupby("person")["years"]
        stretch = combine(who.person, (by_person.cumcount() * _STRETCHES // by_person.transform("size")).to_numpy())
        who, clusters = Independence.of(stretch, stretch), "stretches of time"
    effect = estimate(model, who)
    test = {name: getattr(effect, name) for name in ("estimate", "ci_low", "ci_high", "p", "df", "reason")}
    return found | test | {"clusters": clusters}


def find_dominance(development: pd.DataFrame) -> pd.DataFrame:
    """The table ``dominance``: of those who are tracked or, if nobody is, of everyone."""
    rows = development[development["tracked"] | ~development["tracked"].any()]
    rows = rows[rows["utterances"] >= ENOUGH_UTTERANCES]
    found = [(person, *pair) for person, own in rows.groupby("person", sort=False) for pair in _differentials(own)]
    return pd.DataFrame(found, columns=[column.name for column in DOMINANCE.columns])


def _differentials(rows: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    for (language, one), (other_language, other) in combinations(rows.groupby("language"), 2):
        means = one["mlu"].mean(), other["mlu"].mean()
        sides = (language, other_language, len(one), len(other), *means)
        yield *sides, means[0] - means[1], _at_the_same_ages(one, other)


def _at_the_same_ages(*languages: pd.DataFrame) -> float:
    """The mean gap between the two lines of MLU, over the ages that both span."""
    lines = [rows.groupby("years")["mlu"].mean() for rows in languages]
    ages = lines[0].index.union(lines[1].index).to_numpy()
    if any(line.empty for line in lines):
        return np.nan
    one, other = (np.interp(ages, line.index, line, left=np.nan, right=np.nan) for line in lines)
    return float(pd.Series(one - other).mean())
