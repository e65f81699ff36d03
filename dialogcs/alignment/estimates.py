"""How much more an answer is like its prompt than like the stand-ins: for each opening, and on average."""

from typing import NamedTuple

import numpy as np
from scipy import special

from dialogcs.alignment.baselines import StandIns
from dialogcs.alignment.features import Measure
from dialogcs.reasons import Reason
from dialogcs.stats.choice import STRETCHES, choose_clusters, flip_test, stretches
from dialogcs.stats.randomisation import Z
from dialogcs.turns.openings import Openings

__all__ = ["Lead", "lead_over", "mean_lead"]

MIN_OPENINGS = 2 * STRETCHES


class Lead(NamedTuple):
    """For each opening, the ``size`` of the prompt's lead, or NaN, and its ``weight`` in the mean.

    ``chance_error`` is the standard error that the mean would have if each prompt were only one more stand-in. It is
    known for cosines, which are 0 but for a few shared words.
    """

    size: np.ndarray
    weight: np.ndarray
    chance_error: float


def lead_over(stand_ins: StandIns, openings: Openings, measure: Measure, similarity: np.ndarray) -> Lead:
    """The ``similarity`` of each answer to its prompt, less its mean similarity to the stand-ins that have a value."""
    opening, turn, weight = (column[measure.known[stand_ins.turn]] for column in stand_ins)
    difference = similarity[opening] - measure.similarity(turn, openings.prompt[opening] + 1)
    others, weight, total, squares = (
        np.bincount(opening, values, len(openings)) for values in (None, weight, difference, difference**2)
    )
    others = np.where(others > 0, others, np.nan)
    variance = ((others + 1) * squares - total**2) / others**2
    is_cosine = measure.values is None
    error = np.sqrt(np.nansum(weight**2 * variance)) / weight.sum() if is_cosine and weight.any() else 0.0
    return Lead(total / others, weight, error)


def mean_lead(baseline: str, lead: Lead, openings: Openings, seed: int) -> dict[str, object]:
    """A row of the summary."""
    row: dict[str, object] = {"baseline": baseline, "estimate": np.nan, "reason": None}
    gain, weight, informative = np.nan_to_num(lead.size) * lead.weight, lead.weight, lead.weight > 0
    if not informative.any():
        return row | {"reason": (Reason.NO_STRANGERS if baseline == "surrogate" else Reason.NO_STAND_IN).value}
    estimate, scale = gain.sum() / weight.sum(), np.abs(gain).sum() / weight.sum()
    row["estimate"] = estimate
    if not scale:
        return row | {"reason": Reason.SAME_COMPARISONS.value}
    if chosen := choose_clusters({"circles": openings.circle, "conversations": openings.thread}, informative):
        name, cluster = chosen
    elif informative.sum() < MIN_OPENINGS:
        return row | {"reason": Reason.FEW_COMPARISONS.value}
    else:
        name, cluster = "stretches of time", stretches(informative, np.argsort(openings.thread, kind="stable"))
    totals, sizes = np.bincount(cluster, gain / scale), np.bincount(cluster, weight)
    test = flip_test(totals[sizes > 0, None], sizes[sizes > 0], seed, bound=np.inf)
    low, high, p = test.ci_low[0] * scale, test.ci_high[0] * scale, test.p[0]
    if error := lead.chance_error:
        low, high = min(low, estimate - Z * error), max(high, estimate + 2 * Z * error)
        p = max(p, 2 * special.ndtr(-abs(estimate) / (error if estimate > 0 else 2 * error)))
    return row | {"ci_low": low, "ci_high": high, "p": p, "clusters": name}
