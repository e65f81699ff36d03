"""How much more an answer is like its prompt than like the stand-ins: for each opening, and on average."""

from typing import NamedTuple

import numpy as np

from dialogcs.alignment.features import Measure
from dialogcs.reasons import Reason
from dialogcs.stats.comparisons import Comparisons
from dialogcs.stats.inference import estimate
from dialogcs.stats.means import Mean
from dialogcs.stats.randomisation import Z
from dialogcs.turns.openings import Openings


class Lead(NamedTuple):
    """For each opening, the ``size`` of the prompt's lead, or NaN, and its ``weight`` in the mean.

    ``chance_error`` is the standard error that the mean would have if each prompt were only one more stand-in. It is
    known for cosines, which are 0 but for a few shared words.
    """

    size: np.ndarray
    weight: np.ndarray
    chance_error: float


def lead_over(stand_ins: Comparisons, openings: Openings, measure: Measure, similarity: np.ndarray) -> Lead:
    """The ``similarity`` of each answer to its prompt, less its mean similarity to the stand-ins that have a value."""
    opening, turn, weight = stand_ins.where(measure.known[stand_ins.other])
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
    """A row of the summary.

    In little talk, a handful of shared bigrams can give all the clusters one sign, so the chance error is a floor.
    Words that are repeated at a greater distance raise the stand-ins, and so lower the estimate in every conversation
    alike, though nobody avoids the prompt's words. The test allows for that bias.
    """
    total = np.nan_to_num(lead.size) * lead.weight
    if not lead.weight.any():
        lacking = Reason.NO_STRANGERS if baseline == "surrogate" else Reason.NO_STAND_IN
        return {"baseline": baseline, "estimate": np.nan, "reason": lacking.value}
    if not total.any():
        return {"baseline": baseline, "estimate": 0.0, "reason": Reason.SAME_COMPARISONS.value}
    mean = Mean(total, lead.weight, least_error=lead.chance_error, in_time=True)
    found = estimate(mean, openings.independence, seed, bias_in_errors=-Z if lead.chance_error else 0)
    return found._asdict() | {"baseline": baseline, "clusters": found.clusters or (found.test and "stretches of time")}
