"""The correction for a bias of the speaker's own primes in short conversations (Nickell's bias).

The model holds each speaker's number of mixed utterances fixed. If this utterance is one of them, one fewer is left
to precede it. So without any priming, mixed utterances fall short of own primes, which looks like avoidance. The
expected shortfall is added to their terms before the fit. It fades as a speaker's utterances grow in number.
"""

import numpy as np
import pandas as pd

from dialogcs.priming.history import WINDOW
from dialogcs.stats.grouping import combine, group_means

NEEDED = ("number", "said", "new_turn", "words")
"""The columns that the correction reads."""


def with_shortfall(data: pd.DataFrame, event: np.ndarray, participant: np.ndarray) -> pd.DataFrame:
    """The rows of a fit, with their own primes corrected. Each ``participant``'s stand together, in order."""
    shortfall = {}
    if "own_prime" in data or "own_decay" in data:
        shortfall["own_prime"], shortfall["own_decay"] = _of_primes(data, event, participant)
    if "own_matrix_prime" in data:  # Here the event is the main language's frame: one fewer among the other rows.
        shortfall["own_matrix_prime"] = (event & (data["own_matrix_prime"] != 0)) / (
            np.bincount(participant)[participant] - 1
        )
    return data.assign(**{name: data[name] + values for name, values in shortfall.items() if name in data})


def _of_primes(data: pd.DataFrame, event: np.ndarray, participant: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Deal the speaker's mixed utterances out among their other utterances: all of them, and then one fewer.

    The shortfall is the difference in the terms' means. An utterance draws one as often as its like are mixed.
    """
    number, said = data["number"].to_numpy(), data["said"].to_numpy()
    like = combine(data["new_turn"].to_numpy() > 0, said == 0, np.log2(data["words"].to_numpy()).astype(int))
    chance, rows = group_means(event, like), np.flatnonzero(event)
    total = np.bincount(participant, event)[participant[rows]]
    dealt, chance_left = (
        np.array([total, total - 1]),
        np.bincount(participant, chance)[participant[rows]] - chance[rows],
    )

    unprimed, mean_decay = np.ones(dealt.shape), np.zeros(dealt.shape)
    for step in range(1, WINDOW + 1):
        earlier = (rows - step).clip(0)
        distance = (number[rows] - number[earlier]).clip(1)
        own_chance = chance[earlier] * (
            (rows >= step) & (participant[earlier] == participant[rows]) & (distance <= said[rows])
        )
        is_nearest = unprimed * (dealt * own_chance / chance_left.clip(1e-9)).clip(0, 1)
        mean_decay += is_nearest * np.log2(distance)
        unprimed, chance_left = unprimed - is_nearest, chance_left - own_chance
    prime, decay = np.zeros((2, len(event)))
    prime[rows], decay[rows] = unprimed[1] - unprimed[0], mean_decay[0] - mean_decay[1]
    return prime, decay
