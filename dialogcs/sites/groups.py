"""Whether groups of speakers switch at different rates, site by site."""

from collections.abc import Iterator

import pandas as pd

from dialogcs.mixing.reading import site_in_words
from dialogcs.mixing.sites import ANY, SITE
from dialogcs.stats.randomisation import ALPHA
from dialogcs.usage.counts import Outcome
from dialogcs.usage.groups import PER_UNIT
from dialogcs.wording import listing, number, p_equals, term

FEWEST_SWITCHES = 30


def site_outcomes(counts: pd.DataFrame, participants: pd.DataFrame) -> list[Outcome]:
    """Switches out of boundaries in each row of ``participants``: overall, and at each site that has enough."""
    outcomes, keys = [], ["conversation", "speaker"]
    for site, own in counts.groupby(SITE):
        if own["switches"].sum() >= (1 if ANY in site else FEWEST_SWITCHES):
            own = participants[keys].merge(own, on=keys, how="left")[["switches", "boundaries"]].fillna(0)
            name = site_in_words(pd.Series(site, SITE))
            outcomes.append(Outcome(name, own["switches"].to_numpy(float), own["boundaries"].to_numpy(float)))
    return outcomes


def groups_in_words(groups: pd.DataFrame) -> Iterator[str]:
    """A sentence on each attribute of the table ``switch_sites_groups``."""
    for attribute, rows in groups.groupby("attribute", sort=False) if len(groups) else ():
        name, differing = term(str(attribute)), rows[rows["p_holm"] < ALPHA]
        if len(differing):
            yield f"By {name}, the rate is {listing(_difference(row) for _, row in differing.iterrows())}."
        elif rows["p"].notna().any():
            yield f"No difference by {name} is shown, overall or at any site that has {FEWEST_SWITCHES} switches."
        else:
            yield f"No comparison of the sites by {name} can be tested."


def _difference(row: pd.Series) -> str:
    size = f"{number(100 * abs(row['estimate']), 2)} points {'higher' if row['estimate'] > 0 else 'lower'}"
    whose = (
        f"with each unit, {row['compares']},"
        if row["level"] == PER_UNIT
        else f"for {row['level']} than for {row['reference']}"
    )
    return f"{size} {whose} at “{row['outcome']}” (corrected {p_equals(row['p_holm'])})"
