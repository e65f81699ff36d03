"""The default model's arithmetic, against slow and plain versions."""

from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest

from dialogcs.lid.trained.crf.chain import marginals
from dialogcs.lid.trained.crf.context import context_features
from dialogcs.lid.trained.crf.memory import Memory, letter_weights
from dialogcs.lid.trained.crf.network import Network, gradients
from dialogcs.lid.trained.spelling import Spellings


def paths(scores, transitions):
    """Every path of labels, with its probability."""
    every = list(product(range(len(transitions)), repeat=len(scores)))
    odds = np.exp([scores[range(len(p)), p].sum() + sum(transitions[pair] for pair in pairwise(p)) for p in every])
    return zip(every, odds / odds.sum(), strict=True)


def test_marginals_are_sums_over_all_paths():
    rng, lengths = np.random.default_rng(0), np.array([4, 1, 2])
    scores, transitions, real = rng.normal(size=(4, 3, 3)), rng.normal(size=(3, 3)), np.arange(4)[:, None] < lengths
    places, pairs = np.zeros_like(scores), np.zeros_like(transitions)
    for sequence, length in enumerate(lengths):
        for path, probability in paths(scores[:length, sequence], transitions):
            places[range(length), sequence, path] += probability
            for pair in pairwise(path):
                pairs[pair] += probability
    found, found_pairs = marginals(scores, real, transitions)
    assert found[real] == pytest.approx(places[real])
    assert found_pairs == pytest.approx(pairs)


@pytest.mark.parametrize("chained", [True, False])
@pytest.mark.parametrize("gold", [[0, 2, 1, 1], [0, -1, -1, 2]])
def test_gradients_are_the_slopes_of_the_likelihood(gold, chained):
    rng, gold = np.random.default_rng(1), np.array(gold)
    network, x = Network(*(rng.normal(size=s) / 2 for s in [(5, 7), 7, (4, 3), (3, 3)])), rng.normal(size=(4, 5))

    def loss():
        every = paths(network.scores(network.project(x)), network.transitions * chained)
        return -np.log(sum(probability for path, probability in every if ((gold == path) | (gold < 0)).all()))

    slopes = gradients(network, x, gold, np.ones((4, 1), dtype=bool) if chained else None, (1.0, 1.0))
    for weights, slope in zip(network, slopes, strict=True):
        for at in np.ndindex(weights.shape):
            before = loss()
            weights[at] += 1e-6
            assert (loss() - before) / 1e-6 == pytest.approx(slope[at], abs=1e-4)
            weights[at] -= 1e-6


def test_letter_weights_sum_to_a_witten_bell_model():
    words = ["banana", "bandana", "an", "nab"]
    seen = Counter(
        marked[start : end + 1]
        for marked in (f"^{word}$" for word in words)
        for end in range(1, len(marked))
        for start in range(max(end - 4, 0), end + 1)
    )

    def probability(gram):
        following = [count for other, count in seen.items() if other[:-1] == gram[:-1]]
        spare = 3 * len(following) + 1e-3
        return (seen[gram] + spare * (probability(gram[1:]) if gram[1:] else 0.01)) / (sum(following) + spare)

    memory = Memory.blank(Spellings(words), 1)
    weights = letter_weights(memory.find(Spellings(words)), np.ones((4, 1), dtype=np.float32))
    for word in ["banana", "nabban", "x", "bananaz"]:
        marked = f"^{word}$"
        wanted = sum(np.log(probability(marked[max(end - 4, 0) : end + 1])) for end in range(1, len(marked)))
        found = memory.find(Spellings([word])).matrix(len(weights)) @ weights + (len(word) + 1) * weights[0]
        assert found.item() == pytest.approx(wanted, rel=1e-4)


def test_context_stays_within_the_sentence():
    rng = np.random.default_rng(2)
    guesses, cues = rng.dirichlet([1, 1], 9).astype(np.float32), rng.random((9, 1), dtype=np.float32)
    together = context_features(guesses, cues, np.array([2, 6, 1]))
    assert together[2:8] == pytest.approx(context_features(guesses[2:8], cues[2:8], np.array([6])), abs=1e-5)
