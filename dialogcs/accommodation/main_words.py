"""The masks of ``MarkedWords`` for the subject ``main``: a turn's main language is worked out from the words left."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from corpora_adapters.interface import places_in_runs, run_starts, split_texts
from dialogcs.accommodation.masks import EDGE
from dialogcs.turns.openings import Openings

_BATCH = 2**13


class _Marks(NamedTuple):
    prompt_without_end: np.ndarray
    answer_without_start: np.ndarray
    prompt_without_start: np.ndarray
    answer_without_end: np.ndarray
    answer_without_repeats: np.ndarray


class MainWords:
    """Whether prompts and answers are still mainly in the second language, without some of their words."""

    def __init__(self, full: Openings) -> None:
        others = full.prompt[_of_the_other_kind(full)]
        batches = np.array_split(np.arange(len(full)), len(full) // _BATCH + 1)
        found = [_masked(full.sequence.turns, full.prompt[batch], others[batch]) for batch in batches]
        self._marks = _Marks(*np.concatenate(found, axis=1))

    def away_from_the_change(self) -> tuple[np.ndarray, np.ndarray]:
        """Each prompt without its last words, and each answer without its first."""
        return self._marks.prompt_without_end, self._marks.answer_without_start

    def away_from_the_far_ends(self) -> tuple[np.ndarray, np.ndarray]:
        """The same at the other ends, which shows what any such mask costs."""
        return self._marks.prompt_without_start, self._marks.answer_without_end

    def beyond_repeats(self) -> np.ndarray:
        """Each answer without the words of two prompts: its own, and one of the same pair in the other language.

        A copied word of either language can tip the balance, so all of them go. The second prompt makes the answers to
        triggers and to other prompts lose alike by chance.
        """
        return self._marks.answer_without_repeats


def _of_the_other_kind(full: Openings) -> np.ndarray:
    """For a trigger, one of its pair's other openings, and the reverse: half their talk away, or itself if none is."""
    kind = 2 * full.pair + full.trigger
    order, sizes = np.argsort(kind, kind="stable"), np.bincount(kind, minlength=2 * len(kind) + 2)
    rank, other = np.empty_like(order), kind + np.where(full.trigger, -1, 1)
    rank[order] = places_in_runs(run_starts(kind[order]))
    place = (np.cumsum(sizes) - sizes)[other] + ((rank / sizes[kind] + 0.5) % 1 * sizes[other]).astype(int)
    return np.where(sizes[other] > 0, order.take(place, mode="clip"), np.arange(len(kind)))


def _masked(turns: pd.DataFrame, prompt: np.ndarray, other_prompt: np.ndarray) -> np.ndarray:
    """The marks under each of the three masks, with a row for each field of ``_Marks``."""
    if not len(prompt):
        return np.zeros((5, 0), bool)
    rows, at = np.unique([prompt, prompt + 1, other_prompt], return_inverse=True)
    prompt, answer, other_prompt = at.reshape(3, -1)
    words = split_texts(turns["tagged"].iloc[rows].to_numpy())
    turn, tags = words.text, np.array([form.rpartition("/")[2] for form in words.forms], dtype=object)
    language, languages = pd.factorize(turns["marked_language"].iloc[rows], use_na_sentinel=False)
    is_second = pd.Index(languages, dtype=object).get_indexer(tags)[words.form] == language[turn]
    balance = np.where(is_second, 1, -1)

    place, length = places_in_runs(run_starts(turn)), np.bincount(turn)[turn]
    edge = np.minimum(EDGE, length - 1)  # No mask erases a turn: its speaker said something.
    without_start = np.bincount(turn, balance * (place >= edge), len(rows)) > 0
    without_end = np.bincount(turn, balance * (place < length - edge), len(rows)) > 0

    by_word = csr_array((balance, (turn, words.form)), shape=(len(rows), len(tags)))
    heard = by_word[prompt].astype(bool) + by_word[other_prompt].astype(bool)
    without_repeats = (by_word[answer] - by_word[answer] * heard).sum(axis=1) > 0
    return np.array(
        [without_end[prompt], without_start[answer], without_start[prompt], without_end[answer], without_repeats]
    )
