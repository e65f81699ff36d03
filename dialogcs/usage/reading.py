"""The tables of usage and proximity in sentences, for the command and the report."""

from collections.abc import Iterator

import pandas as pd

from corpora_adapters.interface import language_name
from dialogcs.social.findings import Claim
from dialogcs.social.reading import whom
from dialogcs.turns.attributes import BETWEEN, WITHIN
from dialogcs.usage.groups import PER_UNIT
from dialogcs.usage.proximity import ANY_STRANGERS
from dialogcs.wording import listing, number, p_equals, percent, term

_OUTCOMES = {
    "mixed_share": "share of mixed utterances",
    "cmi": "code-mixing index",
    "insertion_share": "mixing by insertion",
    "alternation_share": "mixing by alternation",
    "tag_share": "mixing by tags",
}
_SLOPES = {
    BETWEEN: "From person to person, as {name} rises, speakers’ {trends}.",
    WITHIN: "As the same person’s {name} rises, their {trends}.",
}
_CLAIMS = [Claim.DIFFER, Claim.SOME_DIFFER]
_WAYS = ("insertion_share", "alternation_share", "tag_share")


def outcome_in_words(outcome: str) -> str:
    """``share_eng`` is "share of English"."""
    return _OUTCOMES.get(outcome) or f"share of {language_name(outcome.removeprefix('share_'))}"


def without_mirror(table: pd.DataFrame) -> pd.DataFrame:
    """The table less the second of two languages, whose rows only repeat those of the first."""
    shares = [outcome for outcome in table["outcome"].unique() if outcome.startswith("share_")]
    return table[table["outcome"] != shares[1]] if len(shares) == 2 else table


def for_printing(table: pd.DataFrame) -> pd.DataFrame:
    """As ``without_mirror``, with slopes as text: a share's change in a year is lost in three decimals."""
    table = without_mirror(table)
    if "level" not in table:
        return table
    figures, is_slope = table[["estimate", "ci_low", "ci_high"]].astype(object), table["level"] == PER_UNIT
    figures[is_slope] = figures[is_slope].map("{:.3g}".format, na_action="ignore")
    return table.assign(**figures)


def read_groups(rows: pd.DataFrame) -> str:
    """What the rows of ``usage`` about one attribute show: which outcomes differ, and in which direction."""
    name, tested = term(str(rows["attribute"].iloc[0])), without_mirror(rows).dropna(subset="p")
    if tested.empty:
        return f"No comparison by {name} can be tested."
    control, said = tested["control"].iloc[0], []
    for compares, own in tested.groupby("compares", dropna=False):
        differing = own[own["finding"].isin(_CLAIMS)]
        if differing.empty:
            how = "" if pd.isna(compares) else f", {compares},"
            said.append(f"No difference by {name}{how} is shown in the use or mixing of the languages.")
            continue
        if pd.isna(compares):
            said += [
                f"Speakers differ by {name}.",
                *(_range(one) for _, one in differing.groupby("outcome", sort=False)),
            ]
        else:
            trends = listing(_trend(row) for _, row in differing.iterrows())
            said.append(_SLOPES[compares].format(name=name, trends=trends))
        said += whom(differing)
    if pd.notna(control):
        said.append(f"That is with {term(control)} held fixed.")
    elif tested["finding"].isin(_CLAIMS).any():
        said.append(f"Whatever goes with {name} could be the cause, for nothing else is held fixed.")
    return " ".join(said)


def _trend(row: pd.Series) -> str:
    direction = "rises" if row["estimate"] > 0 else "falls"
    figures = f"r = {number(row['r'], 2)}; corrected {p_equals(row['p_any_holm'])}"
    return f"{outcome_in_words(row['outcome'])} {direction} ({figures})"


def _range(levels: pd.DataFrame) -> str:
    first = levels.iloc[0]
    if pd.notna(first["control"]):  # The plain means would not show what was tested.
        row = levels.loc[levels["p"].idxmin()]
        gap = f"{_gap(abs(row['estimate']), row['outcome'])} {'higher' if row['estimate'] > 0 else 'lower'}"
        versus = f"for {row['level']} than for {row['reference']} (corrected {p_equals(row['p_any_holm'])})"
        return f"Their {outcome_in_words(row['outcome'])} is {gap} {versus}."
    means = pd.Series([first["reference_mean"], *levels["mean"]], [first["reference"], *levels["level"]])
    low, high = (f"{_amount(means[one], first['outcome'])} for {one}" for one in (means.idxmin(), means.idxmax()))
    base = ", out of their mixed utterances," if first["outcome"] in _WAYS else ""
    figures = f"runs from {low} to {high}" if len(levels) > 1 else f"is {low} and {high}"
    return f"Their {outcome_in_words(first['outcome'])}{base} {figures} (corrected {p_equals(first['p_any_holm'])})."


def _amount(value: float, outcome: str) -> str:
    return number(value, 1) if outcome == "cmi" else percent(value)


def _gap(value: float, outcome: str) -> str:
    return number(value, 1) if outcome == "cmi" else f"{number(100 * value, 1)} points"


def read_proximity(proximity: pd.DataFrame) -> str:
    """Whether partners are more alike than strangers, and whether they still are within each attribute."""
    tested = without_mirror(proximity).dropna(subset="p")
    overall = tested[tested["within"] == ANY_STRANGERS].set_index("outcome")
    if overall.empty:
        return "Whether partners are more alike than strangers cannot be tested."
    alike = _nearer(overall)
    if alike.empty:
        return f"Partners are not shown to be more alike than strangers in their {_named(overall, 'or')}."
    outcome, first = alike.index[0], alike.iloc[0]
    which = f"In their {outcome_in_words(outcome)}, partners" if len(alike) > 1 else "They"
    said = [
        f"Partners are more alike than people in different conversations in their {_named(alike)}.",
        f"{which} are {_gap(first['partners'], outcome)} apart on average, and strangers "
        f"{_gap(first['strangers'], outcome)} (corrected {p_equals(first['p_holm'])}).",
        "They may adapt, or have been alike before they met, or share an occasion that calls for a language.",
        *whom(alike),
    ]
    within = tested[(tested["within"] != ANY_STRANGERS) & tested["outcome"].isin(alike.index)]
    for name, rows in within.groupby("within", sort=False):
        said += _within(term(str(name)), rows.set_index("outcome"), alike)
    return " ".join(said)


def _within(name: str, rows: pd.DataFrame, overall: pd.DataFrame) -> Iterator[str]:
    """A likeness that is merely no longer significant is not put down to the attribute: it must clearly shrink."""
    still = _nearer(rows)
    gone = rows.drop(still.index)
    shrunk = gone[gone["ci_high"] < overall.loc[gone.index, "estimate"]]
    if len(still):
        yield f"Against strangers of the same {name}, that still holds for their {_named(still)}."
    else:
        yield f"Against strangers of the same {name}, no such likeness is shown."
    if len(shrunk):
        which = "it" if len(shrunk) == len(overall) else f"the likeness in their {_named(shrunk)}"
        yield f"So {name} may account for {which}."


def _nearer(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["finding"] == Claim.ALIKE]


def _named(rows: pd.DataFrame, last: str = "and") -> str:
    return listing(map(outcome_in_words, rows.index), last)
