"""What may be said of a comparison of speakers. Beside these codes, a ``finding`` can be one of the verdict's."""

from collections.abc import Iterable
from enum import StrEnum

import numpy as np
import pandas as pd

from dialogcs.accommodation.verdict import Finding, corrected
from dialogcs.stats.randomisation import ALPHA


class Claim(StrEnum):
    """What a test shows, once no rival explanation is left."""

    DIFFER = "differ"
    SOME_DIFFER = "some levels differ"
    LEADS = "leads"
    FOLLOWS = "follows"
    CONVERGE = "converge"
    DIVERGE = "diverge"
    TOGETHER = "move together"
    OPPOSITELY = "move oppositely"
    ALIKE = "alike"
    UNLIKE = "unlike"


def findings(
    p: pd.Series | np.ndarray, claim: str | np.ndarray, rivals: Iterable[tuple[Finding, pd.Series | np.ndarray]] = ()
) -> np.ndarray:
    """For each row, the ``claim`` if its corrected ``p`` is significant.

    ``rivals`` are what is found in its place, each with whether the rows' effects are left once it is removed. They
    only take claims away, so they need no correction, and they are not worked out unless there is a claim.
    """
    p = np.asarray(p, dtype=float)
    stands = p < ALPHA
    found = np.where(np.isnan(p), Finding.TOO_FEW_DATA, np.where(stands, claim, Finding.NO_EVIDENCE)).astype(object)
    for finding, left in rivals if stands.any() else ():
        found[stands & ~np.asarray(left)] = finding.value
        stands &= np.asarray(left)
    return found


def corrected_together(tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Correct the tests of several languages as one family, as they must be when they are shown together.

    Args:
        tables: Those of ``SocialResult.tables`` or ``LatencyResult.tables``, each with the rows of several results.

    Returns:
        The same, with every ``p_holm``, and any finding that rests on it, worked out across the whole table. As in the
        verdict, the rows of ``overall`` are a family of their own, which those of ``main`` join.

    Example:
        >>> groups = pd.DataFrame({"language": ["eng", "spa"], "p": [0.03, 0.5], "p_holm": [0.03, 0.5]})
        >>> corrected_together({"groups": groups})["groups"]["p_holm"].tolist()
        [0.06, 0.5]
    """
    return {name: _corrected(table) if "p_holm" in table else table for name, table in tables.items()}


def _corrected(table: pd.DataFrame) -> pd.DataFrame:
    table = table.reset_index(drop=True)
    p = corrected(table["p"].astype(float).where(table["p_holm"].notna()), table.get("language"))
    if "finding" in table:
        lost = (table["p_holm"] < ALPHA) & (p >= ALPHA)
        table["finding"] = table["finding"].astype(object).mask(lost, Finding.NO_EVIDENCE.value)
    return table.assign(p_holm=p)
