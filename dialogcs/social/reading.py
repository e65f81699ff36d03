"""The comparisons of speakers and dyads in sentences, for ``.reading``, the command and the report."""

from collections.abc import Iterator

import pandas as pd

from dialogcs.social.convergence import Movement
from dialogcs.stats.randomisation import ALPHA
from dialogcs.wording import count, listing, number, p_equals, shortened

__all__ = ["read_convergence", "read_differences", "some_names"]

_MOVEMENTS = {
    Movement.CONVERGE: "draw closer over a conversation",
    Movement.DIVERGE: "draw apart over a conversation",
    Movement.TOGETHER: "rise and fall together",
    Movement.OPPOSITELY: "move in opposite directions",
}


def some_names(names: pd.Series, most: int, where: str = "the table") -> str:
    """The first names, and how many more there are."""
    more = [f"{number(len(names) - most)} more in {where}"] if len(names) > most else []
    # The left-to-right mark keeps a list of Arabic or Hebrew names in its order.
    shown = [name if name.isascii() else f"{name}\u200e" for name in (shortened(one, 60) for one in names[:most])]
    return listing([*shown, *more])


def read_differences(heterogeneity: pd.DataFrame, asymmetry: pd.DataFrame) -> Iterator[str]:
    """Whether speakers differ at all, and in which pairs one leads."""
    for p in heterogeneity["p_holm"].dropna():
        found = "There are signs" if p < ALPHA else "There is no clear sign"
        yield f"{found} that speakers differ in how much they follow ({p_equals(p)})."
    if len(asymmetry) and (size := asymmetry["q"].count()):
        leaders = asymmetry["leader"].dropna()
        some = f"one is clearly followed more in {number(len(leaders))} ({some_names(leaders, 10, 'asymmetry.csv')})"
        found = some if len(leaders) else "neither is clearly followed more"
        yield f"The two partners could be compared in {count(size, 'pair')}, and {found}."


def read_convergence(summary: pd.DataFrame, what: str = "shares") -> Iterator[str]:
    """How partners' ``what`` move, where that is shown."""
    for row in summary[summary["finding"].isin(list(_MOVEMENTS))].itertuples():
        figures = f"r = {number(row.observed, 2)} against {number(row.expected, 2)}; {p_equals(row.p_holm)}"
        yield f"Partners’ {what} {_MOVEMENTS[row.finding]} more than strangers’ do ({figures})."
