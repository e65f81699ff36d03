"""Threaded conversations, cut into back-and-forth chains. Sibling replies are not prompt and response."""

import heapq

import numpy as np
import pandas as pd

from corpora_adapters.interface import run_starts


def cut_threads(
    utterances: pd.DataFrame, conversation: np.ndarray, speaker: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each utterance's chain within its conversation, its place in that chain, and whether it follows a gap.

    The chain is 0 in a conversation that is not threaded, counts from 1 in one that is, and is -1 for an
    utterance that is in no chain. ``conversation`` and ``speaker`` are integer codes.
    """
    chain, place = np.zeros(len(utterances), dtype=np.int64), np.arange(len(utterances))
    threaded, gaps = _threaded(utterances, conversation)
    rows = np.flatnonzero(threaded[conversation])
    if len(rows):
        ids, replies = (utterances[name].to_numpy()[rows] for name in ("utterance", "reply_to"))
        parent = pd.Index(ids).get_indexer(replies)
        parent[conversation[rows][parent] != conversation[rows]] = -1
        chain[rows] = -1
        counts: dict[int, int] = {}
        for path in sorted(_chains(parent.tolist(), speaker[rows].tolist())):
            thread = conversation[rows[path[0]]]
            counts[thread] = counts.get(thread, 0) + 1
            chain[rows[path]], place[rows[path]] = counts[thread], np.arange(len(path))
    return chain, place, gaps


def _threaded(utterances: pd.DataFrame, conversation: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which conversations have reply links that do not simply run from each utterance to the one before.

    And which utterances follow a gap: they reply to one that has been removed, and nothing else does.
    """
    ids, replies = (
        utterances["utterance"].to_numpy(),
        utterances["reply_to"].to_numpy(dtype=object, na_value=None),
    )
    size = conversation.max(initial=-1) + 1
    odd = np.flatnonzero(~run_starts(conversation) & (replies != np.roll(ids, 1)))
    gap = np.zeros(len(ids), dtype=bool)
    if not len(odd):
        return np.zeros(size, dtype=bool), gap
    linked = pd.notna(replies)
    siblings = pd.DataFrame({"conversation": conversation, "parent": replies}).duplicated().to_numpy()
    gap[odd] = linked[odd] & ~pd.Index(replies[odd]).isin(ids) & ~siblings[odd]
    branching = np.bincount(conversation[odd[~gap[odd]]], minlength=size) > 0
    return branching & (np.bincount(conversation, linked) > 0), gap


def _chains(parent: list[int], speaker: list[int]) -> list[list[int]]:
    """The longest reply path between two speakers, then the longest of what is left, and so on."""
    used = [False] * len(parent)

    def path_to(end: int) -> list[int]:
        path: dict[int, None] = {}
        speakers: set[int] = set()
        while end >= 0 and not used[end] and end not in path and (len(speakers) < 2 or speaker[end] in speakers):
            path[end] = None
            speakers.add(speaker[end])
            end = parent[end]
        return list(path)[::-1] if len(speakers) == 2 else []

    # A path only ever shrinks, so one that still has its recorded length is the longest.
    queue = [(-length, end) for end, length in enumerate(_reach(parent, speaker)) if length > 1]
    heapq.heapify(queue)
    chains = []
    while queue:
        length, end = heapq.heappop(queue)
        path = path_to(end)
        if len(path) >= -length:
            chains.append(path)
            for row in path:
                used[row] = True
        elif path:
            heapq.heappush(queue, (-len(path), end))
    return chains


def _reach(parent: list[int], speaker: list[int]) -> list[int]:
    """For each utterance, the length of the two-speaker path that ends in it; 0 if there is none."""
    children: dict[int, list[int]] = {}
    for child, above in enumerate(parent):
        children.setdefault(above, []).append(child)
    length, run, partner = [1] * len(parent), [1] * len(parent), [-1] * len(parent)
    pending = list(children.get(-1, ()))
    while pending:
        above = pending.pop()
        for row in children.get(above, ()):
            if speaker[row] == speaker[above]:
                length[row], run[row], partner[row] = length[above] + 1, run[above] + 1, partner[above]
            else:
                length[row] = 1 + (length[above] if speaker[row] == partner[above] else run[above])
                partner[row] = speaker[above]
            pending.append(row)
    return [size if other >= 0 else 0 for size, other in zip(length, partner, strict=True)]
