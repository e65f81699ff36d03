"""Marks with some words masked, to see whether those words alone make the effect."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from corpora_adapters.interface import split_texts
from dialogcs.stats.grouping import combine
from dialogcs.turns.openings import Openings
from dialogcs.turns.vocabulary import bags

EDGE = 3
"""How many language words, on each side of a change of speaker, may have been given to the wrong one."""
# An answer to a non-trigger is set against the masks of at most this many of its pair's triggers, evenly spread.
_MASKS = 200
_BATCH = 2**15


class MarkedWords:
    """The words that make turns marked, from the turn table's ``tagged`` and ``marked_language``.

    A turn that is marked without any such word, as by the user's own hand, stays marked under every mask.
    """

    def __init__(self, full: Openings) -> None:
        self.full, sequence = full, full.sequence
        rows, turns = np.flatnonzero(sequence.marked), len(sequence.marked)
        words = split_texts(sequence.turns["tagged"].iloc[rows].to_numpy())
        row = rows[words.text]
        tags = np.array([form.rpartition("/")[2] if "/" in form else "" for form in words.forms], dtype=object)
        language, languages = pd.factorize(sequence.turns["marked_language"].iloc[rows], use_na_sentinel=False)
        is_marked = pd.Index(languages, dtype=object).get_indexer(tags)[words.form] == language[words.text]

        lengths = np.bincount(row, minlength=turns)
        words_after = np.cumsum(lengths)[row] - np.arange(len(row)) - 1
        words_before = lengths[row] - words_after - 1
        edge = np.minimum(EDGE, lengths[row] - 1)  # No mask erases a turn: its speaker said something.

        def has_any(chosen: np.ndarray) -> np.ndarray:
            return np.bincount(row[chosen], minlength=turns) > 0

        self._only_at_start = has_any(is_marked) & ~has_any(is_marked & (words_before >= edge))
        self._only_at_end = has_any(is_marked) & ~has_any(is_marked & (words_after >= edge))
        self._row, self._form = row[is_marked], words.form[is_marked]

    def away_from_the_change(self) -> tuple[np.ndarray, np.ndarray]:
        """Whether each prompt is marked without its last words, and each answer without its first."""
        return self._without(self._only_at_end, self._only_at_start)

    def away_from_the_far_ends(self) -> tuple[np.ndarray, np.ndarray]:
        """The same with as many words masked at the other ends, which shows what any such mask costs."""
        return self._without(self._only_at_start, self._only_at_end)

    def _without(self, lost_as_prompt: np.ndarray, lost_as_answer: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        full = self.full
        return full.trigger & ~lost_as_prompt[full.prompt], (full.latency == 1) & ~lost_as_answer[full.prompt + 1]

    def beyond_repeats(self) -> np.ndarray:
        """Whether each answer has a marked word outside a mask.

        A trigger's mask is its own marked words. A non-trigger has none, so its answer takes the mean over the masks
        of the same pair's triggers. Both kinds of answer then lose alike by chance, and only repeats make a difference.
        """
        full, pair = self.full, self.full.pair
        masks, answers = self._of_prompts_and_answers()
        size = answers.sum(axis=1)
        within_own = (masks * answers).sum(axis=1) == size

        sampled = _evenly_spread(np.flatnonzero(full.trigger), pair)
        others, their_masks = np.flatnonzero(~full.trigger & (size > 0)), masks[sampled].T.tocsr()
        within_theirs = np.zeros(len(full))
        for batch in np.array_split(others, len(others) // _BATCH + 1):
            shared = (answers[batch] @ their_masks).tocoo()
            within_theirs[batch] = np.bincount(shared.row, shared.data == size[batch][shared.row], len(batch))
        within_theirs /= np.bincount(pair[sampled], minlength=len(full))[pair].clip(1)
        return (full.latency == 1) - (size > 0) * np.where(full.trigger, within_own, within_theirs)

    def _of_prompts_and_answers(self) -> tuple[csr_array, csr_array]:
        """For each opening, a 1 for each marked word of its prompt; and of its answer. No two pairs share a column."""
        pair = self.full.pair
        words = bags(self._row, self._form, len(self.full.sequence.marked))
        both = words[np.concatenate([self.full.prompt, self.full.prompt + 1])].tocoo()
        present = bags(both.row, combine(np.tile(pair, 2)[both.row], both.col), 2 * len(pair))
        return present[: len(pair)], present[len(pair) :]


def _evenly_spread(triggers: np.ndarray, pair: np.ndarray) -> np.ndarray:
    """At most ``_MASKS`` of each pair's triggers."""
    pair = pair[triggers]
    place = pd.Series(pair).groupby(pair).cumcount().to_numpy()
    return triggers[place % (np.bincount(pair)[pair] // _MASKS + 1) == 0]
