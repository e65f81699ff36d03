"""Strangers: whom a speaker is compared with in place of their partner, for convergence, proximity and alignment."""

import numpy as np
import pandas as pd

from dialogcs.stats.comparisons import Comparisons, within_strata
from dialogcs.stats.independence import Independence, Level
from dialogcs.turns.sequence import TurnSequence


def strangers(who: Independence, part: np.ndarray, everyone: Independence, most: int, seed: int) -> Comparisons:
    """For each row about a person and their partner, other rows whose partner can stand in for that one.

    A stranger has the partner's part, in a conversation at which the person was not present. Rows are drawn at random,
    but so that each serves about as often as it is served.

    Args:
        who: For each row, who it is about, and in which conversation.
        part: A code for each row. Only rows with the same code exchange their partners.
        everyone: Who spoke in which conversation, in the whole corpus.
        most: The largest number of strangers for one row.
    """
    in_order = np.lexsort((who.codes(Level.PARTNERS), who.person, who.conversation))  # Whatever the files' order was.
    order = in_order[np.random.default_rng(seed).permutation(len(part))]
    drawn = within_strata(part[order], most)
    row, other = order[drawn.row], order[drawn.other]
    conversations = np.int64(everyone.conversation.max(initial=0)) + 1
    visits = everyone.person * conversations + everyone.conversation
    was_there = pd.Index(who.person[row] * conversations + who.conversation[other]).isin(visits)
    return Comparisons(row, other, drawn.weight).where(~was_there)


def parts(sequence: TurnSequence) -> np.ndarray:
    """For each turn, a code for its speaker's part: their role where the turns have one, else whether they begin."""
    for name in ("role", "speaker_role"):
        if name in sequence.turns and sequence.turns[name].nunique() > 1:
            return pd.factorize(sequence.turns[name].astype(str), sort=True)[0]
    return np.bincount(sequence.participant, sequence.position == 0).astype(np.int64)[sequence.participant]


def count_people(who: Independence) -> int:
    """How many people the rows are about, with their partners."""
    return len(pd.unique(np.concatenate([who.person, who.codes(Level.PARTNERS)])))
