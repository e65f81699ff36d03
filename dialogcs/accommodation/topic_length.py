"""How long a corpus's own topics last, by how fast its turns cease to share content words.

If a topic ends at each turn with chance 1 / L, two turns d apart share a topic with chance (1 - 1 / L)^d. So what
they share beyond far-off turns falls by (1 - 1 / L)² from one turn apart to three.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from corpora_adapters.interface import split_texts
from dialogcs.stats.grouping import group_means
from dialogcs.stats.inference import estimate
from dialogcs.stats.means import Mean
from dialogcs.turns.sequence import TurnSequence
from dialogcs.turns.vocabulary import bags

# So many full turns fix the length to within a few percent.
_ENOUGH_TURNS = 100_000


class TopicLength(NamedTuple):
    """The mean length in turns, and the lower end of its 95% interval. NaN if shared words show no topics."""

    topic_length: float = np.nan
    topic_length_low: float = np.nan


def topic_length(sequence: TurnSequence, seed: int = 0) -> TopicLength:
    if "tagged" not in sequence.turns:
        return TopicLength()
    rows = np.flatnonzero(sequence.eligible)
    rows = rows[np.argsort(sequence.burst[rows], kind="stable")][:_ENOUGH_TURNS]
    words, is_taken = _content_words(sequence, rows), np.zeros(len(sequence.marked), dtype=bool)
    is_taken[rows] = True
    position, length = sequence.position[rows], sequence.length[rows]

    def shared(other_position: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The cosine of each turn with another of its conversation, and whether that one is there and full."""
        other = rows - position + np.minimum(other_position, length - 1)
        known = (other_position < length) & is_taken[other]
        return (words[rows] * words[other]).sum(axis=1) * known, known

    half_way = length // 4 * 2 + 1  # An odd distance, as the other two are.
    far, is_known = shared((position + half_way) % length)
    usual = group_means(far, sequence.burst[rows]) / group_means(is_known, sequence.burst[rows]).clip(1e-9)

    def beyond_the_usual(distance: int) -> np.ndarray:
        cosine, known = shared(position + distance)
        return (cosine - usual * known) / max(known.mean(), 1e-9)

    near, further, who = beyond_the_usual(1), beyond_the_usual(3), sequence.independence(rows)
    if not estimate(Mean(near, in_time=True), who, seed).ci_low > 0:
        return TopicLength()
    kept = further.sum() / near.sum()
    as_a_mean = kept + (further - kept * near) / near.mean()  # The ratio, linear in each turn's part.
    lowest = estimate(Mean(as_a_mean, in_time=True), who, seed).ci_low
    return TopicLength(*(1 / (1 - np.sqrt(np.clip([kept, lowest], 0, 0.96)))))


def _content_words(sequence: TurnSequence, rows: np.ndarray) -> csr_array:
    """For each turn, its words as a vector of length 1, without the commonest, which make up half of the talk."""
    words = split_texts(sequence.turns["tagged"].iloc[rows].to_numpy())
    uses = np.bincount(words.form)[words.form]
    telling = uses <= np.median(uses) if len(uses) else uses > 0
    present = bags(rows[words.text[telling]], words.form[telling], len(sequence.marked)).sign()
    return (present / np.sqrt(present.sum(axis=1).clip(1))[:, None]).tocsr()
