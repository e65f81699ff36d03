"""The model's terms: whether an utterance shares its prime's words or frame, beyond what chance gives."""

import numpy as np
from scipy.sparse import csr_array

from dialogcs.priming.history import NONE, WINDOW
from dialogcs.stats.comparisons import within_strata
from dialogcs.stats.grouping import combine
from dialogcs.turns.vocabulary import in_batches

_OTHER_PRIMES = 10


def shared_words(words: csr_array, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """How many different words each two utterances share. ``words`` has a 1 for each word of each utterance."""
    return in_batches(lambda first, second: (words[first] * words[second]).sum(axis=1), one, other)


def word_boost(words: csr_array, prime: np.ndarray, participant: np.ndarray) -> np.ndarray:
    """1 if an utterance shares a word with its ``prime`` and 0 if not, less the chance of that. It is 0 without one.

    A mixed utterance has words of both languages, so it shares more words with any other mixed utterance, prime
    or not. The chance is how often the utterance shares a word with the same speaker's other primes, far from it
    in the same conversation. ``participant`` is a code for each speaker in each conversation.
    """
    primed = np.flatnonzero(prime != NONE)
    prime = prime[primed]
    pairs = within_strata(combine(participant[primed], participant[prime]), _OTHER_PRIMES)
    other = prime[pairs.other]
    pairs = pairs.where((other != prime[pairs.row]) & (np.abs(other - primed[pairs.row]) > 2 * WINDOW))
    with_prime = shared_words(words, primed, prime) > 0
    with_others = shared_words(words, primed[pairs.row], prime[pairs.other]) > 0
    compared = pairs.total(1, len(primed))
    chance = np.divide(pairs.total(with_others, len(primed)), compared, out=1.0 * with_prime, where=compared > 0)
    boost = np.zeros(len(participant))
    boost[primed] = with_prime - chance
    return boost


def side_of(is_main: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    """½ where the ``earlier`` utterance is framed in the main language, -½ in another, and 0 where there is none."""
    return np.where(earlier == NONE, 0, is_main[earlier] - 0.5)
