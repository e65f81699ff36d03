"""Which shared topics are too long to explain the effect.

No test tells a response from a topic that lasts two turns. But if shared episodes of L turns or more were all that
there is, partners would be nearly as alike three turns apart as one turn apart. A quicker fall rules them out.
"""

import numpy as np

from dialogcs.stats.independence import STRETCHES
from dialogcs.stats.inference import estimate
from dialogcs.stats.means import Mean
from dialogcs.stats.randomisation import ALPHA
from dialogcs.turns.openings import Openings
from dialogcs.turns.sequence import TurnSequence

LENGTHS = (3, 4, 5, 7, 10, 15, 20, 30, 50)


def topics_ruled_out(openings: Openings, seed: int = 0) -> float:
    """The least of ``LENGTHS`` that is rejected, along with every longer one that can be tried; NaN if none is."""
    sequence = openings.sequence
    residual, near, far = _residual_marks(sequence), openings.full, _three_apart(openings)
    near_products = residual[near.prompt] * residual[near.prompt + 1]
    far_products = residual[far.prompt] * residual[far.prompt + 3]
    least = np.nan
    for length in reversed(LENGTHS):
        p = _p_of_topics(length, near, near_products, far, far_products, seed)
        if p >= ALPHA:
            break
        if p < ALPHA:
            least = length
    return float(least)


def _residual_marks(sequence: TurnSequence) -> np.ndarray:
    """The marks of eligible turns, less their speaker's rate in the conversation and the effect of their length."""
    residual = sequence.beyond_the_usual(sequence.marked)
    if sequence.words is None:
        return residual
    length = sequence.beyond_the_usual(np.where(sequence.eligible, np.log1p(sequence.words), 0))
    return residual - length * (length @ residual) / max(length @ length, 1e-9)


def _three_apart(openings: Openings) -> Openings:
    """The openings with a full prompt whose third turn on is a full one, by another of the responders."""
    sequence, third = openings.sequence, (openings.prompt + 3).clip(max=len(openings.sequence.marked) - 1)
    breaks, speaker = (sequence.after_gap | (sequence.position == 0)).cumsum(), sequence.speaker.codes[third]
    unbroken = (third == openings.prompt + 3) & (breaks[third] == breaks[openings.prompt])
    by_a_responder = (speaker != openings.prompter) & np.isin(speaker, openings.responder)
    return openings[unbroken & by_a_responder & openings.eligible & sequence.eligible[third]]


def _p_of_topics(
    length: int, near: Openings, near_products: np.ndarray, far: Openings, far_products: np.ndarray, seed: int
) -> float:
    """One-sided, against topics of this mean length or more. NaN if the conversations are too short to try it."""
    sequence, burst = near.sequence, near.sequence.burst
    turns, of_near, of_far = np.bincount(burst), burst[near.prompt], burst[far.prompt]
    near_pairs, far_pairs = np.bincount(of_near, minlength=len(turns)), np.bincount(of_far, minlength=len(turns))
    long_enough = (turns >= 4 * length) & (far_pairs > 0)
    # What is left of the covariance after two more turns, allowing for the speakers' means having been taken out.
    kept = 1 - (2 / length) / (1 - 1 / length - 2 * length / turns.clip(4 * length))

    # Summed over a conversation, this is n₁·(kept·C₁ − C₃), for mean products C₁ one turn apart and C₃ three apart.
    excess = np.zeros(len(sequence.marked))
    excess[near.prompt] += kept[of_near] * near_products
    excess[far.prompt] -= (near_pairs / far_pairs.clip(1))[of_far] * far_products
    rows = np.flatnonzero(long_enough[burst])
    # Stretches of time are nearly independent if topics are shorter.
    model = Mean(excess[rows], in_time=len(rows) >= 2 * length * STRETCHES)
    effect = estimate(model, sequence.independence(rows), seed)
    return effect.p / 2 if effect.estimate > 0 else 1 - effect.p / 2
