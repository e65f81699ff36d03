"""Whether speakers differ at all in how strongly they follow."""

from typing import Any

import numpy as np
import pandas as pd

from dialogcs.reasons import Reason
from dialogcs.social.findings import Claim, findings
from dialogcs.social.fourfold import Fourfold
from dialogcs.social.tables import HETEROGENEITY
from dialogcs.stats.bootstrap import units_differ
from dialogcs.stats.columns import as_declared
from dialogcs.stats.grouping import combine
from dialogcs.stats.randomisation import ALPHA
from dialogcs.turns.openings import Openings

MIN_STRETCHES = 16
# A speaker's part in a conversation is cut into about so many stretches, of between so many turns.
_STRETCHES, _SHORTEST, _LONGEST = 5, 12, 50


def heterogeneity(fourfold: Fourfold, seed: int = 0) -> pd.DataFrame:
    """One row: the test of whether every responder has the same odds ratio, in the next turn.

    If speakers differ, one who follows more than the rest in one stretch of their talk does so in their other
    stretches too. The statistic is the weighted sum of squares of the speakers' departures from the common
    ``odds_ratio``, and ``p`` comes from flipping the signs of the stretches' departures. ``sd`` is the standard
    deviation of the speakers' true log odds ratios. ``speakers`` counts those with two informative stretches.
    """
    row = as_declared(pd.DataFrame([_tested(fourfold, seed)]), HETEROGENEITY)
    rivals = ((finding, np.array([_tested(one, seed)["p"] < ALPHA])) for finding, one in fourfold.without_rivals())
    return row.assign(p_holm=row["p"], finding=findings(row["p"], Claim.DIFFER, rivals))


def _tested(fourfold: Fourfold, seed: int) -> dict[str, Any]:
    stretch = _stretches(fourfold.openings)
    tables = fourfold.tables(stretch).query("R + S > 0")
    speaker = combine(fourfold.openings.independence.person[tables["row"]])
    block = combine(tables["conversation"].to_numpy(), stretch[tables["row"]])
    own = combine(speaker, block)
    owner = speaker[np.unique(own, return_index=True)[1]]
    repeated = np.bincount(owner) > 1
    speakers, stretches = int(repeated.sum()), int(repeated[owner].sum())
    if speakers < 2 or stretches < MIN_STRETCHES or not tables[["R", "S"]].sum().all():
        return {"p": np.nan, "speakers": speakers, "stretches": stretches, "reason": Reason.FEW_STRETCHES}

    weight = (tables["R"] + tables["S"]).to_numpy()
    common = tables["R"].sum() / weight.sum()
    departure = tables["R"].to_numpy() - common * weight
    spread, scale = (
        (np.bincount(speaker, values) ** 2).sum() - (np.bincount(own, values) ** 2).sum()
        for values in (departure, weight)
    )
    sd = np.sqrt(max(spread, 0) / scale) / (common * (1 - common))
    p = units_differ(departure, weight, speaker, block, seed)
    return {"odds_ratio": common / (1 - common), "sd": sd, "p": p, "speakers": speakers, "stretches": stretches}


def _stretches(openings: Openings) -> np.ndarray:
    turns = openings.before + openings.after + 1
    count = np.maximum((turns // _SHORTEST).clip(1, _STRETCHES), turns // _LONGEST)
    return openings.before * count // turns
