"""The comparisons of speakers and dyads in sentences, for ``.reading``, the command and the report."""

from collections.abc import Iterator

import pandas as pd

from dialogcs.accommodation.verdict import Finding
from dialogcs.social.findings import Claim
from dialogcs.stats.independence import Level
from dialogcs.turns.attributes import Whose
from dialogcs.wording import count, listing, number, p_equals, printable, shortened, term

_FEW_PEOPLE = 20
_TOLD = 3
_RIVALS = {
    Finding.ASSOCIATION: "how their talk drifts, or how long they keep to a language, could explain that",
    Finding.REPETITION: "repeating the partner’s words could explain that",
}
_MOVEMENTS = {
    Claim.CONVERGE: "draw closer over a conversation",
    Claim.DIVERGE: "draw apart over a conversation",
    Claim.TOGETHER: "rise and fall together",
    Claim.OPPOSITELY: "move in opposite directions",
}


def some_names(names: pd.Series, most: int, where: str = "the table") -> str:
    """The first names, and how many more there are."""
    more = [f"{number(len(names) - most)} more in {where}"] if len(names) > most else []
    # The left-to-right mark keeps a list of Arabic or Hebrew names in its order.
    shown = [name if name.isascii() else f"{name}\u200e" for name in (shortened(one, 60) for one in names[:most])]
    return listing([*shown, *more])


def whom(rows: pd.DataFrame) -> list[str]:
    """Whom the claims of these rows speak for, unless it is such people in general, and they rest on many."""
    fewest, most = rows["people"].min(), rows["people"].max()
    people = count(most, "person", "people") if fewest == most else f"{number(fewest)} to {number(most)} people"
    if (rows["clusters"] != Level.CIRCLES).any():
        return [f"That holds for the {people} whom it rests on, and may not hold for others."]
    return [f"That rests on only {people}."] if most < _FEW_PEOPLE else []


def read_differences(heterogeneity: pd.DataFrame, asymmetry: pd.DataFrame) -> Iterator[str]:
    """Whether speakers differ at all, and in which pairs one leads."""
    for row in heterogeneity.dropna(subset="p_holm").itertuples():
        who, p = f"the {number(row.speakers)} speakers with enough talk", p_equals(row.p_holm)
        if row.finding in _RIVALS:
            yield f"The odds ratios of {who} are unequal ({p}), but {_RIVALS[row.finding]}."
        else:
            found = "There are signs" if row.finding == Claim.DIFFER else "There is no clear sign"
            yield f"{found} that {who} differ in how much they follow ({p})."
    if len(asymmetry) and (size := asymmetry["q"].count()):
        leaders = asymmetry["leader"].dropna()
        some = f"one is clearly followed more in {number(len(leaders))} ({some_names(leaders, 10, 'asymmetry.csv')})"
        found = some if len(leaders) else "neither is clearly followed more"
        yield f"The two partners could be compared in {count(size, 'pair')}, and {found}."


def read_convergence(summary: pd.DataFrame, what: str = "shares") -> Iterator[str]:
    """How partners' ``what`` move, where that is shown."""
    shown = summary[summary["finding"].isin(list(_MOVEMENTS))]
    for row in shown.itertuples():
        figures = f"r = {number(row.observed, 2)}, against {number(row.expected, 2)} for strangers"
        yield f"Partners’ {what} {_MOVEMENTS[row.finding]} ({figures}; {p_equals(row.p_holm)})."
    if len(shown):
        yield from ["What they talk about could do that as well as a response.", *whom(shown)]


def read_groups(rows: pd.DataFrame) -> str:
    """What the rows of ``groups`` about one attribute show. Some must have a test."""
    known = rows.dropna(subset="p_holm")
    name, control = term(str(rows["attribute"].iloc[0])), known["control"].iloc[0]
    name += f" (with {term(control)} held fixed)" if pd.notna(control) else ""
    clear, doubtful = known[known["finding"] == Claim.DIFFER], known[known["finding"].isin(list(_RIVALS))]
    if len(clear):
        more = [f"{number(len(clear) - _TOLD)} more differ"] if len(clear) > _TOLD else []
        told = "; ".join([*(_difference(row) for _, row in clear[:_TOLD].iterrows()), *more])
        people = clear["speakers"] + clear["reference_speakers"].fillna(0)
        return " ".join([f"By {name}, {told}.", *whom(clear.assign(people=people))])
    if len(doubtful):
        row = doubtful.iloc[0]
        return f"The odds ratios are unequal by {name} ({_figures(row)}), but {_RIVALS[row['finding']]}."
    figures = _figures(known.iloc[0]) if len(known) == 1 else count(len(known), "comparison")
    return f"No difference by {name} is shown in how much speakers follow ({figures}). There may still be one."


def _figures(row: pd.Series) -> str:
    ends = f"{number(row['ci_low'], 2)} to {number(row['ci_high'], 2)}"
    return f"ratio {number(row['ratio'], 2)}, 95% interval {ends}; {p_equals(row['p_holm'])}"


def _difference(row: pd.Series) -> str:
    way = "stronger" if row["ratio"] > 1 else "weaker"
    if pd.notna(row["compares"]):
        return f"following is {way} with each unit more, {row['compares']} ({_figures(row)})"
    level, reference = printable(row["level"]), printable(row["reference"])
    if row["of"] == Whose.PROMPTER:
        return f"{level} is followed {'more' if row['ratio'] > 1 else 'less'} than {reference} ({_figures(row)})"
    return f"following is {way} for {level} than for {reference} ({_figures(row)})"
