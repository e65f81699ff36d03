"""The bias that the test of one speaker or one side allows for: that of being followed in short conversations.

If a partner follows me and then keeps to that language, my marked turn raises the number of triggers in the rest
of the conversation. Against the mean of a short conversation, I then seem to avoid their language. Over many
scenes this adds up to a false finding. In standard errors the bias is about -z·Σ ρ^j·(T - j) / T², over
j from 1 to T, where z is the partners' own response, ρ their autocorrelation, and T my turns in a conversation.
"""

import numpy as np

from dialogcs.stats.grouping import group_means
from dialogcs.stats.randomisation import TIE
from dialogcs.turns.openings import Openings

# A partner whose own marked turn multiplies the odds of their next by about 25.
_RHO = 2 / 3
# A smaller bias than this, in standard errors, moves the share of false findings by less than 0.2 points.
_NEGLIGIBLE = 0.12


def feedback_weight(openings: Openings) -> np.ndarray:
    """Σ ρ^j·(T - j) / T² for each opening: 0.19 where the responder has 5 turns, and 0.01 where they have 200."""
    turns = openings.before + openings.after + 1
    return _RHO / (1 - _RHO) * (1 - (1 - _RHO**turns) / (turns * (1 - _RHO))) / turns


def partners_response(openings: Openings, stratum: np.ndarray, prompting: np.ndarray, units: int) -> np.ndarray:
    """z: how strongly each unit is followed, in standard errors. ``prompting`` is each prompt's unit, or -1."""
    answered = openings.latency == 1
    trigger, rate = openings.trigger - group_means(openings.trigger, stratum), group_means(answered, stratum)
    response = np.bincount(prompting + 1, trigger * answered, units + 1)[1:]
    variance = np.bincount(prompting + 1, trigger**2 * rate * (1 - rate), units + 1)[1:]
    return response / np.sqrt(variance + TIE)


def largest_bias(openings: Openings, stratum: np.ndarray, unit: np.ndarray, response: np.ndarray) -> np.ndarray:
    """For each unit, the signed bias to allow for, in standard errors. ``unit`` answers in each opening."""
    weight, units = (openings.trigger - group_means(openings.trigger, stratum)) ** 2, len(response)
    total, weights = np.bincount(unit, weight * feedback_weight(openings), units), np.bincount(unit, weight, units)
    bias = -response * total / (weights + TIE)
    return np.where(np.abs(bias) < _NEGLIGIBLE, 0, bias)
