"""The forward-backward algorithm, run on all sentences at once."""

import numpy as np

from dialogcs.lid.windows import windows

# A longer sentence is done in overlapping windows, so that the number of steps is bounded.
_WINDOW, _OVERLAP = 260, 30


class Chains:
    """Sequences of words, arranged so that step i handles the i-th word of every sequence that has one.

    ``first`` marks the words that begin a sequence, and ``gap`` is the kind of gap before each word, of which 0
    should be the commonest. ``order`` lists the words as arranged; ``place`` says where each word is in it.
    """

    def __init__(self, first: np.ndarray, gap: np.ndarray) -> None:
        found = windows(np.diff(np.flatnonzero(first), append=len(first)), _WINDOW, _OVERLAP)
        found = found.take(np.argsort(-found.lengths, kind="stable"))
        # How many windows reach each step. They are the first so many, since the longest come first.
        self.widths = len(found.lengths) - np.cumsum(np.bincount(found.lengths))[:-1]
        self.bounds = np.append(0, np.cumsum(self.widths)).tolist()
        self.order = np.concatenate([found.starts[:width] + step for step, width in enumerate(self.widths)])
        window = np.concatenate([np.arange(width) for width in self.widths])
        inside = self.order - found.kept_from[window]
        counted = np.flatnonzero((inside >= 0) & (inside < found.kept[window]))
        self.place = np.empty(len(first), dtype=np.intp)
        self.place[self.order[counted]] = counted
        gap = gap[self.order]
        self._breaks = [
            [(kind, np.flatnonzero(here == kind)) for kind in np.flatnonzero(np.bincount(here)) if kind]
            for here in np.split(gap, self.bounds[1:-1])
        ]

    def _across(self, step: int, moves: np.ndarray, values: np.ndarray) -> np.ndarray:
        moved = moves[0] @ values
        for kind, where in self._breaks[step]:
            moved[:, where] = moves[kind] @ values[:, where]
        return moved

    def smooth(self, emitted: np.ndarray, opening: np.ndarray, moves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each state's probability at each word as arranged, and the expected number of each move.

        ``emitted`` is each state's likelihood of each word, ``opening`` the states' probabilities at the first word of
        each sequence, and ``moves[g, s, t]`` the probability of a move from s to t across a gap of kind g.
        """
        moves = moves.astype(np.float32)
        forward = moves.transpose(0, 2, 1).copy()
        states = np.empty_like(emitted)
        scales = []
        for step, width in enumerate(self.widths):
            start = self.bounds[step]
            before = self.bounds[step - 1]
            ahead = self._across(step, forward, states[:, before : before + width]) if step else opening
            here = np.multiply(ahead, emitted[:, start : start + width], out=states[:, start : start + width])
            scales.append(1 / here.sum(axis=0))
            here *= scales[-1]
        counts = np.zeros(moves.shape)
        behind = np.ones((len(emitted), self.widths[0]), dtype=np.float32)
        for step in range(len(self.widths) - 1, 0, -1):
            start, before, width = self.bounds[step], self.bounds[step - 1], self.widths[step]
            weight = behind[:, :width] * emitted[:, start : start + width] * scales[step]
            previous = states[:, before : before + width]
            counts[0] += previous @ weight.T
            for kind, where in self._breaks[step]:
                across = previous[:, where].astype(float) @ weight[:, where].T
                counts[kind] += across
                counts[0] -= across
            states[:, start : start + width] *= behind[:, :width]
            behind[:, :width] = self._across(step, moves, weight)
        states[:, : self.widths[0]] *= behind
        return states, np.maximum(counts, 0) * moves
