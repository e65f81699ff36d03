"""The tables of choices and of labels, in words."""

from collections.abc import Iterator

import pandas as pd

from corpora_adapters.interface import language_name
from dialogcs.choice.tables import EVERYONE, MIXED, PRESENT
from dialogcs.social.findings import Claim
from dialogcs.stats.independence import Level
from dialogcs.wording import count, listing, number, p_equals, percent, points

SITUATIONS = {
    "other": "Where the responder must change language to follow",
    "none": "In a responder’s first turn",
    "same": "Where the responder last used the prompt’s language",
}
_MOST_NAMED = 6


def most_telling(choices: pd.DataFrame) -> pd.DataFrame:
    """The rows in which the responder must switch; or, if first turns outnumber those tenfold, the first turns'.

    Beside rows that have many openings, those with under ten are left out.
    """
    sizes = choices.groupby("before")["openings"].sum().reindex(list(SITUATIONS), fill_value=0)
    before = "other" if 10 * sizes["other"] > sizes["none"] else sizes.idxmax()
    rows = choices[choices["before"] == before]
    return rows[rows["openings"] >= (rows.groupby("attribute")["openings"].transform("max") / 10).clip(upper=10)]


def read_choice(choices: pd.DataFrame) -> Iterator[str]:
    """A paragraph on everyone, and one on each attribute."""
    rows = most_telling(choices)
    if rows.empty:
        yield "No prompt and answer both have a main language."
    for attribute, own in rows.groupby("attribute", sort=False):
        if attribute == EVERYONE:
            rates = (
                f"{percent(row.followed)} of {count(row.openings, 'prompt')} in {language_name(row.prompt_language)}"
                + (f" (95% interval {percent(row.ci_low)} to {percent(row.ci_high)})" if pd.notna(row.ci_low) else "")
                for row in own.itertuples()
            )
            yield f"{SITUATIONS[own['before'].iloc[0]]}, the answer is in the prompt’s language for {listing(rates)}."
        else:
            said = [_spread(str(code), one) for code, one in own.groupby("prompt_language") if len(one) > 1]
            paired = ["Groups are compared on the same prompts."] if (own["compares"] == "same prompts").any() else []
            yield from [" ".join([f"By {attribute}.", *said, *paired, *_scope(own)])] if said else []


def _spread(language: str, rows: pd.DataFrame) -> str:
    rows = rows.sort_values("followed", ascending=False, kind="stable")
    named = rows if len(rows) <= _MOST_NAMED else rows.iloc[[0, -1]]
    rates = listing(f"{percent(row.followed)} for {row.level}" for row in named.itertuples())
    reference, clear = rows["reference"].iloc[0], rows.loc[rows["finding"] == Claim.DIFFER, "level"]
    test = f"None clearly differs from {reference}." if rows["p"].notna().any() else "The data allow no test."
    if reference not in set(rows["level"]):
        test = f"The reference, {reference}, has too few such prompts to be shown. {test}"
    if len(clear):
        test = f"The difference from {reference} is significant, once corrected, for {listing(clear)}."
    lead = "The shares" if len(named) == len(rows) else "The highest and lowest shares"
    return f"{lead} followed into {language_name(language)} are {rates}. {test}"


def _scope(rows: pd.DataFrame) -> list[str]:
    found = rows[rows["finding"] == Claim.DIFFER]
    return ["This speaks for these speakers only."] if (found["clusters"] != Level.CIRCLES).any() else []


def outcome_name(outcome: str) -> str:
    """``mixed``, or ``mainly in English``."""
    return outcome if outcome == MIXED else f"mainly in {language_name(outcome.removeprefix('main_'))}"


def read_labels(labels: pd.DataFrame) -> Iterator[str]:
    """A paragraph on each label, with the largest difference that is shown for each level."""
    if labels.empty:
        yield "These speakers’ utterances do not have two labels to compare."
    for attribute, rows in labels.groupby("attribute", sort=False):
        found = rows[rows["finding"] == Claim.DIFFER]
        largest_first = found.sort_values("estimate", key=lambda size: -size.abs().round(2), kind="stable")
        said = [_difference(row) for _, row in largest_first.drop_duplicates("level").head(_MOST_NAMED).iterrows()]
        first = rows[rows["outcome"] == rows["outcome"].iloc[0]].head(_MOST_NAMED - 1)
        rates = [f"{percent(row.rate)} with {row.level}" for row in first.itertuples()]
        if attribute != PRESENT:
            rates.insert(0, f"{percent(first['reference_rate'].iloc[0])} with {first['reference'].iloc[0]}")
        overall = f"By {attribute}. Of all utterances, the share {outcome_name(first['outcome'].iloc[0])} is"
        compares = rows.dropna(subset="p")["compares"]
        if len(compares):
            where = ", in the same recording" if (compares == "within recordings").all() else ""
            said = [
                f"Each speaker is then compared with themselves{where}.",
                *(said or ["No clear difference is found."]),
            ]
        yield " ".join([f"{overall} {listing(rates)}.", *(said or ["The data allow no test."]), *_scope(rows)])


def _difference(row: pd.Series) -> str:
    sides = f"{row['level']} present" if row["attribute"] == PRESENT else f"{row['level']} than with {row['reference']}"
    size = f"{number(abs(100 * row['estimate']), 1)} points {'higher' if row['estimate'] > 0 else 'lower'}"
    return (
        f"The share of utterances that are {outcome_name(row['outcome'])} is {size} with {sides} "
        f"({count(row['utterances'], 'utterance')}; 95% interval {points(row['ci_low'])} to {points(row['ci_high'])}; "
        f"{p_equals(row['p_holm'])})."
    )
