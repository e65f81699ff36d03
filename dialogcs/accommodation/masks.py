"""Marks with some words masked, to see whether those words alone make the effect."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from corpora_adapters.interface import places_in_runs, run_starts, split_texts
from dialogcs.stats.grouping import combine
from dialogcs.turns.openings import Openings
from dialogcs.turns.vocabulary import bags

EDGE = 3
"""How many language words, on each side of a change of speaker, may have been given to the wrong one."""
# An answer to a non-trigger is set against the masks of at most this many of its pair's triggers, evenly spread.
_MASKS = 200
_BATCH = 2**13


class Masked(NamedTuple):
    """For each full opening, whether its turns are marked without their first words, or last, or repeated ones."""

    prompt_without_start: np.ndarray
    answer_without_start: np.ndarray
    prompt_without_end: np.ndarray
    answer_without_end: np.ndarray
    answer_without_repeats: np.ndarray


class _Words(NamedTuple):
    """For each language word of some turns: which ``turn`` of them has it, and a code for its ``form``."""

    turn: np.ndarray
    form: np.ndarray
    in_marked_language: np.ndarray
    beyond_start: np.ndarray
    before_end: np.ndarray


def masked(full: Openings) -> Masked:
    """The marks under each mask, from the turn table's ``tagged`` and ``marked_language``."""
    if "by_main_language" not in full.sequence.turns:
        return _by_any_word(full)
    others = full.prompt[_of_the_other_kind(full)]
    batches = np.array_split(np.arange(len(full)), len(full) // _BATCH + 1)
    found = [_by_most_words(full.sequence.turns, full.prompt[batch], others[batch]) for batch in batches]
    return Masked(*np.concatenate(found, axis=1))


def _words_of(turns: pd.DataFrame, rows: np.ndarray) -> _Words:
    words = split_texts(turns["tagged"].iloc[rows].to_numpy())
    turn, tags = words.text, np.array([form.rpartition("/")[2] if "/" in form else "" for form in words.forms], object)
    language, languages = pd.factorize(turns["marked_language"].iloc[rows], use_na_sentinel=False)
    is_marked = pd.Index(languages, dtype=object).get_indexer(tags)[words.form] == language[turn]
    place, length = places_in_runs(run_starts(turn)), np.bincount(turn)[turn]
    edge = np.minimum(EDGE, length - 1)  # No mask erases a turn: its speaker said something.
    return _Words(turn, words.form, is_marked, place >= edge, place < length - edge)


def _by_any_word(full: Openings) -> Masked:
    """A turn that is marked without any word of the language, as by the user's own hand, stays marked."""
    marked = full.sequence.marked
    rows = np.flatnonzero(marked)
    words = _words_of(full.sequence.turns, rows)
    row, is_marked = rows[words.turn], words.in_marked_language
    by_hand = marked & (np.bincount(row, is_marked, len(marked)) == 0)
    marks = []
    for kept in (words.beyond_start, words.before_end):
        still_marked = by_hand | (np.bincount(row, is_marked & kept, len(marked)) > 0)
        marks += [still_marked[full.prompt], still_marked[full.prompt + 1]]
    return Masked._make([*marks, _beyond_repeats(full, bags(row[is_marked], words.form[is_marked], len(marked)))])


def _beyond_repeats(full: Openings, marked_words: csr_array) -> np.ndarray:
    """Whether each answer has a marked word outside a mask.

    A trigger's mask is its own marked words. A non-trigger has none, so its answer takes the mean over the masks
    of the same pair's triggers. Both kinds of answer then lose alike by chance, and only repeats make a difference.
    """
    # A 1 for each marked word of each prompt, and then of each answer. No two pairs share a column.
    pair, both = full.pair, marked_words[np.concatenate([full.prompt, full.prompt + 1])].tocoo()
    present = bags(both.row, combine(np.tile(pair, 2)[both.row], both.col), 2 * len(pair))
    masks, answers = present[: len(pair)], present[len(pair) :]
    size = answers.sum(axis=1)
    within_own = (masks * answers).sum(axis=1) == size

    sampled = _evenly_spread(np.flatnonzero(full.trigger), pair)
    others, their_masks = np.flatnonzero(~full.trigger & (size > 0)), masks[sampled].T.tocsr()
    within_theirs = np.zeros(len(full))
    for batch in np.array_split(others, len(others) // (4 * _BATCH) + 1):
        shared = (answers[batch] @ their_masks).tocoo()
        within_theirs[batch] = np.bincount(shared.row, shared.data == size[batch][shared.row], len(batch))
    within_theirs /= np.bincount(pair[sampled], minlength=len(full))[pair].clip(1)
    return (full.latency == 1) - (size > 0) * np.where(full.trigger, within_own, within_theirs)


def _evenly_spread(triggers: np.ndarray, pair: np.ndarray) -> np.ndarray:
    """At most ``_MASKS`` of each pair's triggers."""
    pair = pair[triggers]
    place = pd.Series(pair).groupby(pair).cumcount().to_numpy()
    return triggers[place % (np.bincount(pair)[pair] // _MASKS + 1) == 0]


def _by_most_words(turns: pd.DataFrame, prompt: np.ndarray, other_prompt: np.ndarray) -> Masked:
    """For the subject ``main``: a turn's main language is worked out from the words that are left.

    A copied word of either language can tip the balance, so an answer loses all the words of its prompt. It loses those
    of an ``other_prompt`` too, so that the answers to triggers and to other prompts lose alike by chance.
    """
    rows, at = np.unique([prompt, prompt + 1, other_prompt], return_inverse=True)
    prompt, answer, other_prompt = at.reshape(3, len(prompt))
    words = _words_of(turns, rows)
    balance = np.where(words.in_marked_language, 1, -1)
    marks = []
    for kept in (words.beyond_start, words.before_end):
        still_marked = np.bincount(words.turn, balance * kept, len(rows)) > 0
        marks += [still_marked[prompt], still_marked[answer]]
    by_word = csr_array((balance, (words.turn, words.form)), shape=(len(rows), words.form.max(initial=0) + 1))
    heard = by_word[prompt].astype(bool) + by_word[other_prompt].astype(bool)
    return Masked._make([*marks, (by_word[answer] - by_word[answer] * heard).sum(axis=1) > 0])


def _of_the_other_kind(full: Openings) -> np.ndarray:
    """For a trigger, one of its pair's other openings, and the reverse: half their talk away, or itself if none is."""
    kind = 2 * full.pair + full.trigger
    order, sizes = np.argsort(kind, kind="stable"), np.bincount(kind, minlength=2 * len(kind) + 2)
    rank, other = np.empty_like(order), kind + np.where(full.trigger, -1, 1)
    rank[order] = places_in_runs(run_starts(kind[order]))
    place = (np.cumsum(sizes) - sizes)[other] + ((rank / sizes[kind] + 0.5) % 1 * sizes[other]).astype(int)
    return np.where(sizes[other] > 0, order.take(place, mode="clip"), np.arange(len(kind)))
