"""Who uses and mixes the languages more, and whether partners are alike in that."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from dialogcs.report.blocks import Block, Figure, Figures, Folded, Table, Text
from dialogcs.report.plots.intervals import rows_height
from dialogcs.report.plots.usage import plot_usage
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import decimals
from dialogcs.study import Study
from dialogcs.usage.groups import PER_UNIT
from dialogcs.usage.proximity import ANY_STRANGERS, STRANGERS
from dialogcs.usage.reading import outcome_in_words, read_groups, read_proximity, without_mirror
from dialogcs.wording import interval, number, p_value, term

__all__ = ["TITLE", "blocks", "method"]

TITLE = "Who uses and mixes more"

_FEW_LEVELS = 2
_UNITS = (
    "Shares are in percent, and CMI runs from 0 to 100. A way of mixing is a share of the speaker’s mixed utterances. "
    "Of two languages, only the first is shown: the other has the rest."
)


def blocks(report: Report) -> Iterator[Block]:
    usage, proximity = report.table("usage"), report.table("proximity")
    attributes = {term(str(name)): rows for name, rows in usage.groupby("attribute", sort=False)} if len(usage) else {}
    figures: list[Figure] = []
    tables = []
    for place, (name, rows) in enumerate(attributes.items(), 1):
        yield Text(read_groups(rows))
        figures += _figure(report, place, name, rows)
        tables.append(_groups(name, rows))
    if len(proximity) and proximity["p"].notna().any():
        yield Text(read_proximity(proximity))
        tables.append(_proximity(proximity))
    if figures:
        yield Figures(figures)
    if tables:
        yield Folded("In detail", tables)


def _figure(report: Report, place: int, name: str, rows: pd.DataFrame) -> Iterator[Figure]:
    """The first language's share, where the levels are too many to take in from a table."""
    outcome = rows["outcome"].iloc[0]
    if (levels := rows.loc[rows["outcome"] == outcome, "ci_low"].count()) > _FEW_LEVELS:
        title, height = f"The {outcome_in_words(outcome)}, by {name}", rows_height(levels)
        caption = "Each group less the reference, with 95% intervals. A filled dot is significant once corrected."
        yield report.figure(f"usage_{place}", title, caption, plot_usage, rows, outcome, height=height)


def _groups(name: str, rows: pd.DataFrame) -> Table:
    columns: dict[str, Any] = {"Outcome": "outcome_in_words"}
    if (rows["level"] == PER_UNIT).all():
        columns |= {
            "Compared": "compares",
            "Change per unit": _scaled("estimate"),
            "95% interval": _bounds,
            "r": ("r", decimals(2)),
        }
    else:
        columns |= {"Group": "level", "Speakers": ("speakers", number), "Mean": _scaled("mean"), "Against": "reference"}
        columns |= {"Its mean": _scaled("reference_mean"), "Difference": _scaled("estimate"), "95% interval": _bounds}
    columns["Corrected p"] = ("p_holm", p_value)
    note = f"Each person counts once, however much they say. {_UNITS}"
    return Table.of(f"Use and mixing by {name}", _named(rows), columns, note=note, most=150)


def _proximity(proximity: pd.DataFrame) -> Table:
    columns = {
        "Outcome": "outcome_in_words",
        "Strangers from": "within",
        "Gap to partner": _scaled("partners"),
        "Gap to strangers": _scaled("strangers"),
        "Difference": _scaled("estimate"),
        "95% interval": _bounds,
        "Corrected p": ("p_holm", p_value),
    }
    rows = _named(proximity)
    rows["within"] = ["anywhere" if name == ANY_STRANGERS else f"the same {term(name)}" for name in rows["within"]]
    return Table.of("Partners and strangers", rows, columns, note=_UNITS, most=60)


def _named(rows: pd.DataFrame) -> pd.DataFrame:
    rows = without_mirror(rows)
    return rows.assign(outcome_in_words=rows["outcome"].map(outcome_in_words))


def _scaled(column: str) -> Callable[[pd.Series], str]:
    """A share in percent, or a CMI as it is. A slope needs more digits."""
    return lambda row: number(
        row[column] * (1 if row["outcome"] == "cmi" else 100), 3 if row.get("level") == PER_UNIT else 1
    )


def _bounds(row: pd.Series) -> str:
    return interval(_scaled("ci_low")(row), _scaled("ci_high")(row))


def method(study: Study) -> Iterator[str]:
    if "usage" in study.tables and study.tables["usage"]["p"].notna().any():
        yield (
            "Speakers’ language shares and mixing were compared between groups by least squares, each person counting "
            "once, with jackknife errors clustered by sets of speakers who were linked by conversations, and with "
            "Holm’s (1979) correction."
        )
    if "proximity" in study.tables and study.tables["proximity"]["p"].notna().any():
        yield (
            "For proximity, each speaker’s gap to their partner in language shares and mixing was compared with their "
            f"mean gap to up to {STRANGERS} strangers, from other conversations (in the partner’s role, if any); "
            "the test flipped the signs of linked sets of speakers, or else of pairs, with Holm’s correction."
        )
