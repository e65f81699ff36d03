"""Columns and phrases that several sections have."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from dialogcs.report.blocks import Columns
from dialogcs.study import Study
from dialogcs.wording import interval, listing, number, p_value, points, term


def decimals(digits: int) -> Callable[[Any], str]:
    return lambda value: number(value, digits)


def bounds(format: Callable[[Any], str], low: str = "ci_low", high: str = "ci_high") -> Callable[[Any], str]:
    """The function that writes a row's interval."""
    return lambda row: interval(format(row[low]), format(row[high]))


IN_POINTS: Columns = {"Points": ("estimate", points), "95% interval": bounds(points)}
TESTED: Columns = {"Corrected p": ("p_holm", p_value), "Finding": "finding"}
ONE_PERSON = {"Finding": "finding", "Triggers": ("informative", number), **IN_POINTS, "Corrected p": ("q", p_value)}
ONE_PERSON_TESTS = "whether answers in kind are as common after a trigger as after a comparable turn"


def in_ratios(title: str = "Odds ratio", column: str = "odds_ratio") -> Columns:
    return {title: (column, decimals(2)), "95% interval": bounds(decimals(2))}


def with_possible_rates(rows: pd.DataFrame) -> pd.DataFrame:
    """No ``observed`` where ``expected`` is blank: less the estimate, it would give a rate below 0 or above 100%."""
    return rows.assign(observed=rows["observed"].where(rows["expected"].notna()))


def was_run(study: Study, table: str, figure: str = "p") -> bool:
    """Whether the study has this table, with a ``figure`` in any row. The methods tell only of such analyses."""
    return table in study.tables and study.tables[table][figure].notna().any()


def compared_by(rows: pd.DataFrame) -> str:
    """The attributes of these rows of ``groups`` or ``usage``, and their controls: "age, with sex held fixed"."""
    controls = rows["control"].dropna()
    held = f", with {term(max(controls, key=len))} held fixed" if len(controls) else ""
    return listing(map(term, rows["attribute"].unique())) + held
