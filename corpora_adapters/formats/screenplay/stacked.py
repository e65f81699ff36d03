"""The layout with the cue on a line of its own, above the speech: indented, centred or flush left."""

from bisect import bisect
from collections import Counter
from itertools import accumulate
from statistics import median_low
from typing import NamedTuple

from corpora_adapters.formats.screenplay.cues import Cue, parse_cue
from corpora_adapters.formats.screenplay.lines import Line, Role, commonest, quantile

__all__ = ["StackedLayout"]

_NEAR = 2.5  # Margins this many characters apart are the same margin.
_OPENERS = ("(", "[")


class _Sample(NamedTuple):
    """A clear case of a cue, at ``at``, with the first line of its speech."""

    at: int
    cue: Line
    speech: Line


class StackedLayout:
    """A document's margins and names, learnt from its clear cases: a name in capitals right above other text.

    Attributes:
        speeches: How many clear cases there are.
    """

    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.cues = [self._as_cue(line) for line in lines]
        self.sheets = list(accumulate(line.turned for line in lines))
        samples = [sample for at, cue in enumerate(self.cues) if cue and (sample := self._sample(at, cue))]
        attached = [sample for sample in samples if not lines[sample.at + 1].spaced]
        self.detached = len(attached) < 0.4 * len(samples)  # An empty line stands under each cue.
        samples = samples if self.detached else attached
        indented = [sample for sample in samples if abs(sample.cue.left - sample.speech.left) > 1]
        self.flush = len(indented) < 0.4 * len(samples)
        samples = samples if self.flush else indented
        self.speeches = len(samples)
        self.names = Counter(parse_cue(sample.cue.text).key for sample in samples)
        self.spaced = sum(sample.cue.spaced for sample in samples) > 0.6 * len(samples)
        self.centred = not self.flush and sum(_centred(s.cue, s.speech) for s in samples) > 0.8 * len(samples)
        self.cue_margin = commonest(sample.cue.left for sample in samples)
        self.margin = commonest(sample.speech.left for sample in samples)
        self.width = quantile((sample.speech.right - sample.speech.left for sample in samples), 0.97)
        self.step = commonest(sample.cue.left - sample.speech.left for sample in samples)
        self.samples = [s for s in samples if not _centred(s.cue, s.speech) or s.speech.left == self.margin]
        self.places = [sample.at for sample in self.samples]
        self.inset = self._inset()

    def mark(self) -> None:
        """Give cues and their speeches their roles."""
        at = 0
        while at < len(self.lines):
            start = self._speech_start(at)
            at = self._mark_speech(at, start) if start else at + 1

    @staticmethod
    def _as_cue(line: Line) -> Cue | None:
        if line.role or len(line.text) > 100 or len(line.text.partition("(")[0].split()) > 7:
            return None
        cue = parse_cue(line.text)
        return cue if cue.plausible else None

    def _sample(self, at: int, cue: Cue) -> _Sample | None:
        line = self.lines[at]
        if not cue.titled or line.text[0] in _OPENERS or (len(line.cells) > 1 and not cue.capitals):
            return None
        under = self.lines[at + 1 : at + 5]
        if under and under[0].text.startswith(_OPENERS):
            closed = next((n for n, other in enumerate(under) if other.text.endswith((")", "]"))), -1)
            under = under[closed + 1 :]
        if not under or under[0].role or under[0].turned or under[0].text.isupper():
            return None
        if not cue.capitals and not line.text.endswith(":"):
            set_off = line.spaced and not line.ends_sentence and len(cue.name.split()) <= 3
            if not set_off or self.lines[at + 1].spaced:
                return None
        return _Sample(at, line, under[0])

    def _margin_at(self, at: int) -> float:
        """The margin of the speeches near this line, on its page if that has any."""
        middle = bisect(self.places, at)
        near = sorted(self.samples[max(middle - 3, 0) : middle + 3], key=lambda sample: abs(sample.at - at))
        here = [sample for sample in near if self.sheets[sample.at] == self.sheets[at]]
        usual = [s for s in here if abs(s.cue.left - s.speech.left - self.step) <= 4] or here
        return median_low([sample.speech.left for sample in (usual or near)[:3]] or [self.margin])

    def _inset(self) -> float:
        """How far speeches are set in from the action; 0 if they are not."""
        insets = [
            inset
            for at, line in enumerate(self.lines)
            if line.role is None
            and line.right - line.left > 15
            and not self.cues[at]
            and (inset := self._margin_at(at) - line.left) > _NEAR
        ]
        return commonest(insets) if len(insets) > 0.03 * self.speeches else 0

    def _is_set_in(self, at: int) -> bool:
        """Whether the line is nearer the speeches' margin than the action's."""
        return self.lines[at].left > self._margin_at(at) - max(self.inset / 2, _NEAR)

    def _speech_start(self, at: int) -> int | None:
        """If line ``at`` is a cue, the position of the line under it."""
        cue, line = self.cues[at], self.lines[at]
        start = self._cue_end(at) + 1 if cue else len(self.lines)
        if cue is None or start == len(self.lines):
            return None
        under = self.lines[start]
        if under.role and not (
            under.role is Role.TRANSITION and not under.spaced and self.names[cue.key] > 1
        ):
            return None
        return start if (self._is_flush_cue if self.flush else self._is_cue)(at, cue, line, start) else None

    def _cue_end(self, at: int) -> int:
        """A cue runs on to later lines while a bracket in it is open."""
        text = self.lines[at].text
        if text.count("(") > text.count(")"):
            for end, line in enumerate(self.lines[at + 1 : at + 4], at + 1):
                if line.spaced or line.role or abs(line.left - self.lines[at].left) > _NEAR:
                    break
                if ")" in line.text:
                    return end
        return at

    def _is_flush_cue(self, at: int, cue: Cue, line: Line, start: int) -> bool:
        under, times = self.lines[start], self.names[cue.key]
        if line.text[0] in _OPENERS and not (cue.extensions and line.spaced):
            return False
        if under.spaced and not self.detached and not (under.turned and times > 1):
            return False
        if not (cue.capitals or (cue.titled and (times > 2 or (times and line.text.endswith(":"))))):
            return False
        if times > 2 or cue.extensions or cue.continued:
            return cue.capitals or not line.ends_sentence or line.text.endswith(")")
        apart = line.spaced or line.turned or not self.spaced
        sentence = line.text.endswith(".") or (under.text[0].islower() and not self.spaced)
        return apart and not sentence and not (under.text.isupper() and not under.ends_sentence)

    def _is_cue(self, at: int, cue: Cue, line: Line, start: int) -> bool:
        under, margin = self.lines[start], self._margin_at(at)
        known = self.names[cue.key] > 1 or bool(cue.extensions) or cue.continued
        bracket = under.text.startswith(_OPENERS)
        on_margin = abs(line.left - margin - self.step) <= 1.5 or abs(line.left - self.cue_margin) <= 1
        under_margin = abs(under.left - self._margin_at(start)) <= _NEAR or (bracket and under.left > margin)
        if line.text[0] in _OPENERS:  # Only an extension: a voice with no name.
            return on_margin and under_margin and (line.spaced or line.turned) and not self._after_cue(at)
        if not (cue.capitals or known or (cue.titled and on_margin and line.spaced)):
            return False
        if under.spaced and not self.detached:
            return (
                (on_margin or known)
                and under_margin
                and abs(line.left - under.left) > _NEAR
                and self.inset > 0
            )
        if on_margin and under_margin:
            return True
        if self.step < 0:  # The speeches are set in from the cues.
            return under.left > line.left + 1 and (known or under_margin)
        if _centred(line, under) and line.left > margin + _NEAR and not under_margin:
            return known or self.centred or (line.spaced and not under.text.isupper())
        if line.left > margin + _NEAR and line.left > under.left + 1:
            return self._is_set_in(start) or (known and on_margin)
        apart = line.spaced or line.turned or not self.spaced
        if line.left > margin + _NEAR:
            return apart and (known or (bracket and cue.capitals))
        return known and apart and cue.capitals and (bracket or not under.text[0].islower())

    def _after_cue(self, at: int) -> bool:
        return at > 0 and self.lines[at - 1].role is Role.CUE

    def _mark_speech(self, at: int, start: int) -> int:
        """Mark the cue at ``at`` and its speech. Gives the position after them."""
        lines, cue = self.lines, self.lines[at]
        for line in lines[at:start]:
            line.role, line.goes_on = Role.CUE, line is not cue
        first: Line | None = None  # The first spoken line.
        open_for, end = 0, start
        while end < len(lines):
            line = lines[end]
            if end > start and not self._goes_on(end, cue, first, open_for > 0):
                break
            line.role = Role.DIALOGUE
            if first is None and not open_for and not (line.text[0] in _OPENERS and _all_bracket(line.text)):
                first = line
            opened = max(map(line.text.rfind, "([")) - max(map(line.text.rfind, ")]"))
            open_for = 6 if opened > 0 else 0 if opened < 0 else max(open_for - 1, 0)
            end += 1
        return end

    def _goes_on(self, at: int, cue: Line, first: Line | None, in_bracket: bool) -> bool:
        """Whether line ``at`` belongs to the speech above it."""
        line, before = self.lines[at], self.lines[at - 1]
        attached = not line.spaced and not line.turned
        in_column = attached and first is not None and abs(line.left - first.left) <= 1
        if line.role:  # "Cut." may be a direction or a word.
            return line.role is Role.TRANSITION and in_column and self.spaced and not line.text.endswith(":")
        if in_column and (self.spaced or not self.flush):
            return not (self.flush and self.names[parse_cue(line.text).key] > 2 and line.text.isupper())
        if self._speech_start(at):
            return False
        if attached and (in_bracket or first is None):
            return self.flush or self.step < 0 or self._is_set_in(at) or _centred(cue, line)
        if self.flush and not self.inset:
            return self._goes_on_flush(line, before, first)
        if first and _centred(cue, first) and (self.centred or abs(first.left - self._margin_at(at)) > 1):
            if attached:
                return abs(line.centre - cue.centre) <= 3 or self._is_set_in(at)
            return line.turned and abs(line.centre - cue.centre) <= 3 and not before.ends_sentence
        if attached:
            too_wide = line.right - line.left > self.width + 12 and line.left < before.left - _NEAR
            set_in = self._is_set_in(at) or (first is not None and line.left >= first.left - _NEAR)
            return set_in and not too_wide and line.left < cue.left + 20
        margin = self._margin_at(at)
        if line.text.startswith(_OPENERS) or in_bracket:
            return margin - _NEAR <= line.left < margin + 20 and (self.inset > 0 or first is None)
        if not self.inset:
            return self._goes_on_flush(line, before, first)
        narrow = line.right - line.left <= self.width + 6
        shout = line.text.isupper() and not (line.turned or first is None)
        same = first is not None and not line.turned and abs(line.left - first.left) <= 1
        return (abs(line.left - margin) <= (_NEAR if line.turned else 1) or same) and narrow and not shout

    def _goes_on_flush(self, line: Line, before: Line, first: Line | None) -> bool:
        """With no margins to go by, a speech goes on while its lines are full, and no wider than speeches are."""
        if first is None:
            return line.turned or self.detached or not line.spaced
        if (line.spaced and not line.turned) or line.right - line.left > self.width * 1.1 + 2:
            return False
        if line.text.startswith("(") or (before.text.startswith("(") and before.text.endswith(")")):
            return True
        full = before.wraps_to(line, self.width - 2) and self.width < 90
        if line.turned and self.spaced:
            return line.text[0].islower() or (full and not before.ends_sentence)
        named = self.names[line.text.partition(" ")[0].upper()] > 1
        return line.text[0].islower() or (full and not (named and before.ends_sentence))


def _centred(cue: Line, line: Line) -> bool:
    return abs(cue.centre - line.centre) <= 1.2


def _all_bracket(text: str) -> bool:
    return text.endswith((")", "]")) or not (")" in text or "]" in text)
