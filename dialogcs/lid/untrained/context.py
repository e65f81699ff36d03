"""Each word's language in its context, by a hidden Markov model that adapts to the text in hand.

A state is a matrix language with the language of the word: the same, or an insertion. There is also a state for a
stretch that keeps to one language. Function words are seldom inserted, and punctuation makes a change likelier.
A few rounds of expectation maximisation then fit the model to the text itself: how often it switches, which
language each speaker starts in, and how much each language uses each word and each run of letters.

A sequence never runs on from one speaker to the next. If it did, an answer such as "no" would take the language
of the question, and the tags would show an accommodation that the speakers do not.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dialogcs.lid.untrained.anchors import Anchors
from dialogcs.lid.untrained.chain import Chains
from dialogcs.lid.untrained.evidence import Evidence

COMMA, STOP, UTTERANCE = 1, 2, 3

# Before any text is seen: the chance of an insertion, of its going on, of a change of matrix language, and of a
# fresh start after each kind of gap.
_INSERT, _GO_ON, _SWITCH = 0.03, 0.4, 0.02
_FRESH = (1e-5, 0.15, 0.4, 0.6)
# A word of this frequency is half a function word. Content words and function words are inserted at these rates.
_FUNCTION_WORD, _CONTENT_RATE, _FUNCTION_RATE = 5e-3, 1.5, 0.15
# How many observations it takes to outweigh what was expected of moves, openings, words, and words by position.
_MOVES_PRIOR, _OPENING_PRIOR, _WORD_PRIOR, _POSITION_PRIOR = 20, 10, 3_000, 500
# The text's own counts rest on the model's guesses, so they move a word's score by only a share, and only so far.
_TRUST, _FURTHEST = 0.7, 6.0
_OWN_LETTERS = 4.0
_SHORT_WORD = 4
_REPEAT = 0.2
_ROUNDS = 3
_SAMPLE = 100_000
_FLOOR = 1e-6
# The work for a word grows with the square of the number of states, so many languages do without insertions.
_MOST_WITH_INSERTIONS = 6
_CELLS = 1_500_000


class Words(NamedTuple):
    """The words of a text, in order.

    Attributes:
        form: Each word's position among the forms.
        first: Whether it begins a sequence: a sentence or, where speakers are known, a turn.
        gap: What lies before it: nothing (0), ``COMMA``, ``STOP``, or the end of an ``UTTERANCE``.
        voice: Its speaker's number.
        given: The position of its language among the tagger's, if that is settled; one past the last, if its
            spelling is no guide and it is to follow its neighbours; else -1.
    """

    form: np.ndarray
    first: np.ndarray
    gap: np.ndarray
    voice: np.ndarray
    given: np.ndarray

    @property
    def opens(self) -> np.ndarray:
        """Which words begin a sentence."""
        return self.first | (self.gap >= STOP)

    def sample(self, size: int) -> "Words":
        """About ``size`` words, in stretches from all over the text, drawn with a fixed seed."""
        if len(self.form) <= size:
            return self
        starts = self.first.copy()
        starts[::500] = True
        stretch = np.cumsum(starts, dtype=np.int32)
        kept = (np.random.default_rng(0).random(stretch[-1] + 1) < size / len(self.form))[stretch]
        kept[0] = True
        first = self.first | ~np.roll(kept, 1)
        return Words(*(column[kept] for column in self._replace(first=first)))

    def parts(self, size: int) -> Iterator["Words"]:
        """The words, about ``size`` at a time, cut between sequences where there is a break near enough."""
        cuts = [at + int(self.first[at : at + size // 2].argmax()) for at in range(0, len(self.form), size)]
        for start, end in pairwise([*cuts, len(self.form)]):
            part = Words(*(column[start:end] for column in self))
            yield part._replace(first=np.append(True, part.first[1:]))


class _States:
    """The states for ``k`` varieties, and what is expected of them before any text is seen."""

    def __init__(self, k: int) -> None:
        own = np.arange(k)
        matrix, self.spoken = np.append(own, np.repeat(own, k)), np.append(own, np.tile(own, k))
        if k > _MOST_WITH_INSERTIONS:
            matrix = self.spoken = np.tile(own, 2)
        pure, self.inserted = np.arange(len(matrix)) < k, matrix != self.spoken
        self.opening = np.where(pure, 1, np.where(self.inserted, 0.1 / (k - 1), 0.9)) / (2 * k)
        stays = np.eye(len(matrix))
        from_matrix = np.where(self.inserted, _INSERT / (k - 1), 1)
        from_insertion = np.where(self.inserted, _GO_ON * np.maximum(stays, 0.02), 1 - _GO_ON)
        moves = np.where(
            matrix[:, None] == matrix,
            np.where(self.inserted[:, None], from_insertion, from_matrix),
            (_SWITCH if self.inserted.any() else _SWITCH + _INSERT) / (k - 1) * ~self.inserted,
        )
        moves = np.where(pure[:, None] | pure, stays, moves)
        moves /= moves.sum(axis=1, keepdims=True)
        self.moves = np.array([(1 - fresh) * moves + fresh * self.opening for fresh in _FRESH])
        self.to_variety = (self.spoken == own[:, None]).astype(np.float32)


class _Text:
    """Words, arranged once for any number of passes."""

    def __init__(self, words: Words, evidence: Evidence) -> None:
        self.chains = Chains(words.first, words.gap)
        order, opens = self.chains.order, words.opens
        repeats = (words.form == np.roll(words.form, 1)) & ~opens
        # A unit is a form in one of three positions: inside a sentence, opening one, or said again at once.
        self.unit = (words.form + len(evidence.forms) * (opens + 2 * repeats))[order]
        self.voice = words.voice[order[: self.chains.widths[0]]]
        self.settled = np.flatnonzero((words.given >= 0)[order])
        self.given = words.given[order[self.settled]]
        # "the" is also a common Hindi verb. As an article it comes before neither a pause nor a Hindi function word.
        article, stopper = evidence.false_articles()
        stopped = np.roll(words.first | (words.gap > 0) | stopper[words.form], -1)
        self.dangling = np.flatnonzero((article[words.form] & stopped)[order])


def _smoothed(counts: np.ndarray, prior: np.ndarray, strength: float, axis: int) -> np.ndarray:
    return (counts + strength * prior) / (counts.sum(axis=axis, keepdims=True) + strength)


def _ceiling(evidence: Evidence, scores: np.ndarray) -> np.ndarray:
    """The highest score to which the text may raise each form in each variety.

    A user's list is mostly of written text, and lacks the short words of speech. wordfreq's lists do not. So where a
    text has far more of Welsh *do* or *be* than the English list explains, the excess must not be learnt as English.
    """
    own = np.array([[variety.lexicon.source is not None] for variety in evidence.varieties])
    short = evidence.forms.combine(np.add, evidence.forms.lengths) <= _SHORT_WORD
    return np.where(own.any() & ~own & short, scores, np.inf)


class _Model:
    """The model's parameters. ``by_position`` has the scores by variety, position (inside, opening) and form."""

    def __init__(self, evidence: Evidence, anchors: Anchors, member: np.ndarray, voices: int) -> None:
        self.evidence, self.anchors, self.states = evidence, anchors, _States(len(evidence.varieties))
        self.scores = evidence.scores()
        self.by_position = np.stack([self.scores, self.scores], axis=1)
        self.opening, self.moves = np.tile(self.states.opening[:, None], voices), self.states.moves
        frequency = evidence.forms.combine(np.minimum, evidence.listed)
        rate = _CONTENT_RATE + (_FUNCTION_RATE - _CONTENT_RATE) * frequency / (frequency + _FUNCTION_WORD)
        self._insertable = np.where(self.states.inserted[:, None], rate[self.states.spoken], 1).astype(np.float32)
        self._allowed = np.maximum(np.vstack([member, member.any(axis=0)]).T[self.states.spoken], _FLOOR)
        self._english = np.array([variety.language == "eng" for variety in evidence.varieties])[self.states.spoken]
        self._ceiling = _ceiling(evidence, self.scores)
        self._tabulate()

    def _tabulate(self) -> None:
        """Work out each state's likelihood of each unit."""
        scores = np.stack([self.anchors.levelled(self.by_position[:, at]) for at in range(2)], axis=1)
        relative = (scores - scores.max(axis=0)).astype(np.float32)
        relative = np.concatenate([relative, _REPEAT * relative[:, :1]], axis=1)
        table = np.maximum(np.exp(relative), _FLOOR)[self.states.spoken] * self._insertable[:, None]
        self._table = table.reshape(len(table), -1)

    def expect(self, text: _Text) -> tuple[np.ndarray, np.ndarray]:
        emitted = self._table.take(text.unit, axis=1)
        emitted[np.ix_(self._english, text.dangling)] *= 0.01
        emitted[:, text.settled] = self._allowed[:, text.given]
        return text.chains.smooth(emitted, self.opening.astype(np.float32).take(text.voice, axis=1), self.moves)

    def adapt(self, text: _Text, letters: bool) -> None:
        """One round of expectation maximisation, which may also adapt the letter models."""
        posterior, moves = self.expect(text)
        self.moves = _smoothed(moves, self.states.moves, _MOVES_PRIOR, 2)
        firsts = np.array([np.bincount(text.voice, row[: len(text.voice)], self.opening.shape[1]) for row in posterior])
        overall = _smoothed(firsts.sum(axis=1), self.states.opening, _OPENING_PRIOR, 0)
        self.opening = _smoothed(firsts, overall[:, None], _OPENING_PRIOR, 0)

        k, forms = self.scores.shape
        unit, shares = text.unit[text.chains.place], (self.states.to_variety @ posterior)[:, text.chains.place]
        seen = np.array([np.bincount(unit, row, 3 * forms) for row in shares]).reshape(k, 3, forms)[:, :2]
        by_form = seen.sum(axis=1)
        if letters:
            self.scores = self.evidence.scores(_OWN_LETTERS * by_form / np.maximum(by_form.sum(axis=0), 1))
        best = self.scores.max(axis=0)
        relative = np.maximum(self.scores - best, -40)
        anywhere = _smoothed(by_form, np.exp(relative + np.maximum(best, -40)), _WORD_PRIOR, 1)
        counted = np.minimum(np.log(_smoothed(seen, anywhere[:, None], _POSITION_PRIOR, 2)), self._ceiling[:, None])
        moved = counted - counted.max(axis=0) - relative[:, None]
        self.by_position = relative[:, None] + _TRUST * np.clip(moved, -_FURTHEST, _FURTHEST)
        self._tabulate()


def in_context(words: Words, evidence: Evidence, anchors: Anchors, member: np.ndarray) -> np.ndarray:
    """The probability of each language (row) at each word. ``member[language, variety]`` relates the two."""
    model, some = _Model(evidence, anchors, member, words.voice.max() + 1), words.sample(_SAMPLE)
    text = _Text(some, evidence)
    for done in range(_ROUNDS):
        model.adapt(text, letters=not done)
    texts = [text] if some is words else (_Text(part, evidence) for part in words.parts(_CELLS // len(model.opening)))
    to_language = member.astype(np.float32) @ model.states.to_variety
    return np.hstack([(to_language @ model.expect(text)[0]).take(text.chains.place, axis=1) for text in texts])
