"""Who uses and mixes the languages more, and whether partners are alike in that."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from dialogcs.report.blocks import Block, Folded, Table, Text
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import TESTED, compared_by, decimals, was_run
from dialogcs.study import Study
from dialogcs.usage.groups import PER_UNIT
from dialogcs.usage.proximity import ANY_STRANGERS, STRANGERS
from dialogcs.usage.reading import outcome_in_words, read_groups, read_proximity, without_mirror
from dialogcs.wording import interval, listing, number, term

TITLE = "Who uses and mixes more"

_UNITS = (
    "Shares are in percent. CMI, the code-mixing index, is the percentage of an utterance’s words outside its main "
    "language. A way of mixing is a share of the speaker’s mixed utterances. Of two languages, only one is shown."
)


def blocks(report: Report) -> Iterator[Block]:
    usage, proximity = report.table("usage"), report.table("proximity")
    by_attribute = usage.groupby("attribute", sort=False)
    parts = [(read_groups(rows), _groups(term(str(name)), rows)) for name, rows in by_attribute]
    if proximity["p"].count():
        parts.append((read_proximity(proximity), _proximity(proximity)))
    if parts:
        yield report.whom()
        yield from (Text(said) for said, _ in parts)
        yield Folded("In detail", [table for _, table in parts])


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
    columns |= TESTED
    note = f"Each person counts once, however much they say. {_UNITS}"
    tests = "whether the difference or change in its row is 0"
    return Table.of(f"Use and mixing by {name}", _named(rows), columns, note=note, tests=tests, most=150)


def _proximity(proximity: pd.DataFrame) -> Table:
    columns = {
        "Outcome": "outcome_in_words",
        "Strangers from": "within",
        "Gap to partner": _scaled("partners"),
        "Gap to strangers": _scaled("strangers"),
        "Difference": _scaled("estimate"),
        "95% interval": _bounds,
        **TESTED,
    }
    rows = _named(proximity)
    rows["within"] = ["anywhere" if name == ANY_STRANGERS else f"the same {term(name)}" for name in rows["within"]]
    return Table.of("Partners and strangers", rows, columns, note=_UNITS, tests="whether the two gaps differ", most=60)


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
    if was_run(study, "usage"):
        tested = study.tables["usage"].dropna(subset="p")
        yield (
            f"Speakers’ language shares and mixing were compared by {compared_by(tested)}, by least squares with each "
            f"person counted once, jackknife errors clustered by {listing(tested['clusters'].unique(), 'or')}, and "
            "Holm’s (1979) correction."
        )
    if was_run(study, "proximity"):
        yield (
            "For proximity, each speaker’s gap to their partner in language shares and mixing was compared with their "
            f"mean gap to up to {STRANGERS} strangers, from other conversations (in the partner’s role, if any); "
            "the test flipped the signs of linked sets of speakers, or else of pairs, with Holm’s correction."
        )
