"""The margins and the names of a script whose cues stand above the speeches, learnt from its clear cases."""

from bisect import bisect
from collections import Counter
from itertools import accumulate
from statistics import median_low
from typing import NamedTuple

from corpora_adapters.formats.screenplay.cues import Cue, parse_cue
from corpora_adapters.formats.screenplay.lines import Line, commonest, quantile

NEAR = 2.5  # Margins this many characters apart are the same margin.
OPENERS = ("(", "[")


class _Sample(NamedTuple):
    """A clear case of a cue, at ``at``, with the first line of its speech."""

    at: int
    cue: Line
    speech: Line


class Margins:
    """What a document's clear cases, a name alone right above other text, say about its layout.

    Attributes:
        cues: For each line, its reading as a cue, if it is worded as one.
        speeches: How many clear cases there are.
        names: How many there are of each name.
        capitals: The names are in capitals.
        flush: Cues and speeches share a margin.
        centred: Both are centred.
        spaced: An empty line stands above each cue.
        detached: An empty line stands under each cue.
        step: How far cues are set in from speeches.
        inset: How far speeches are set in from the action; 0 if they are not.
        width: The width of speeches.
    """

    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines
        self._sheets = list(accumulate(line.turned for line in lines))
        self.cues = [_as_cue(line) for line in lines]
        samples = [sample for at, cue in enumerate(self.cues) if cue and (sample := self._sample(at, cue))]
        attached = [sample for sample in samples if not lines[sample.at + 1].spaced]
        self.detached = len(attached) < 0.4 * len(samples)
        samples = samples if self.detached else attached
        indented = [sample for sample in samples if abs(sample.cue.left - sample.speech.left) > 1]
        self.flush = len(indented) < 0.4 * len(samples)
        samples = samples if self.flush else indented
        self.speeches = len(samples)
        self.names = Counter(parse_cue(sample.cue.text).key for sample in samples)
        self.spaced = sum(sample.cue.spaced for sample in samples) > 0.6 * len(samples)
        self.capitals = sum(parse_cue(s.cue.text).capitals for s in samples) > 0.5 * len(samples)
        self.centred = not self.flush and sum(centred(s.cue, s.speech) for s in samples) > 0.8 * len(samples)
        self.cue_margin = commonest(sample.cue.left for sample in samples)
        self.step = commonest(sample.cue.left - sample.speech.left for sample in samples)
        recurring = [sample for sample in samples if self.names[parse_cue(sample.cue.text).key] > 2]
        self.width = quantile((sample.speech.width for sample in recurring or samples), 0.95)
        self._margin = commonest(sample.speech.left for sample in samples)
        self._samples = [s for s in samples if not centred(s.cue, s.speech) or abs(s.speech.left - self._margin) < 0.5]
        self._places = [sample.at for sample in self._samples]
        self.inset = self._inset()

    def margin_at(self, at: int) -> float:
        """The margin of the speeches near this line, on its page if that has any. Margins may change."""
        middle, sheet = bisect(self._places, at), self._sheets[at]
        order = (middle - 1, middle, middle - 2, middle + 1, middle - 3, middle + 2)
        near = [self._samples[n] for n in order if 0 <= n < len(self._samples)]
        here = [sample for sample in near if self._sheets[sample.at] == sheet]
        usual = [s for s in here if abs(s.cue.left - s.speech.left - self.step) <= 4] or here or near
        return median_low([sample.speech.left for sample in usual[:3]] or [self._margin])

    def is_set_in(self, at: int) -> bool:
        """Whether the line is nearer the speeches' margin than the action's."""
        return self._lines[at].left > self.margin_at(at) - max(self.inset / 2, NEAR)

    def is_too_wide(self, line: Line) -> bool:
        """Whether the line is wider than speeches are, in a script that wraps them narrowly."""
        return self.width < 60 and line.width > max(self.width * 1.1 + 2, 38)

    def bracket_end(self, at: int) -> int:
        """If whole lines from ``at`` on are one bracket, the position after them; otherwise ``at``."""
        if self._lines[at].text.startswith(OPENERS) and not (self.cues[at] and self._lines[at].spaced):
            for end, line in enumerate(self._lines[at : at + 8], at + 1):
                if line.role:
                    break
                if (closer := min((n for n in map(line.text.find, ")]") if n >= 0), default=-1)) >= 0:
                    return at if any(map(str.isalnum, line.text[closer:])) else end
        return at

    def _sample(self, at: int, cue: Cue) -> _Sample | None:
        lines, line = self._lines, self._lines[at]
        if at + 1 == len(lines) or not cue.titled or line.text[0] in OPENERS:
            return None
        start = self.bracket_end(at + 1)
        if start == len(lines) or lines[start].role or lines[start].turned or lines[start].text.isupper():
            return None
        if not cue.capitals and not line.text.endswith(":"):
            set_off = line.spaced and not line.ends_sentence and len(cue.name.split()) <= 3
            if not set_off or lines[at + 1].spaced or len(line.cells) > 1:
                return None
        return _Sample(at, line, lines[start])

    def _inset(self) -> float:
        insets = [
            inset
            for at, line in enumerate(self._lines)
            if line.role is None
            and line.width > 8
            and not self.cues[at]
            and (inset := self.margin_at(at) - line.left) > NEAR
        ]
        if insets:
            return commonest(insets) if len(insets) > 0.03 * self.speeches else 0
        # With no action at all, the headings have its margin.
        wide = any(self.is_too_wide(line) for line in self._lines if not line.role)
        return 0 if wide or self.flush else max(self._margin - min((n.left for n in self._lines), default=0), 0)


def centred(cue: Line, line: Line) -> bool:
    """Whether the two lines have one centre."""
    return abs(cue.centre - line.centre) <= 1.2


def _as_cue(line: Line) -> Cue | None:
    name = line.text.partition("(")[0]
    if line.role or len(line.text) > 100 or name.count(" ") > 6 or ")" in name:
        return None
    cue = parse_cue(line.text)
    return cue if cue.plausible else None
