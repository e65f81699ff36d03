"""Cues that stand on a line of their own above the speech: indented, centred or flush left."""

import re

from corpora_adapters.formats.screenplay.cues import Cue, opens_as_action, parse_cue
from corpora_adapters.formats.screenplay.lines import Line, Role
from corpora_adapters.formats.screenplay.margins import NEAR, OPENERS, Margins, centred

_FIRST_PERSON = re.compile(r"""[^"“]*\bI(?: [a-z]|['’](?:m|ll|ve|d)\b)""")


def mark_stacked(lines: list[Line], margins: Margins) -> None:
    """Give cues and their speeches their roles."""
    walk = _Walk(lines, margins)
    at = walk.mark_opening_speech()
    while at < len(lines):
        start = walk.speech_start(at)
        at = walk.mark_speech(at, start) if start else at + 1


class _Walk:
    def __init__(self, lines: list[Line], margins: Margins) -> None:
        self.lines, self.layout = lines, margins

    def mark_opening_speech(self) -> int:
        """An excerpt may begin in the middle of a speech. Gives the position after that."""
        lines, layout, end = self.lines, self.layout, 0
        while end < len(lines) and layout.inset and not lines[end].role:
            line = lines[end]
            if abs(line.left - layout.margin_at(0)) > NEAR or line.width > layout.width + 6:
                break
            if end and (line.spaced or abs(line.left - lines[0].left) > 1):
                break
            end += 1
        if not end or not (lines[0].text[0].islower() or (end > 1 and lines[end - 1].ends_sentence)):
            return 0
        for line in lines[:end]:
            line.role = Role.DIALOGUE
        return end

    def speech_start(self, at: int) -> int | None:
        """If line ``at`` is a cue, the position of the line under it."""
        cue = self.layout.cues[at]
        if cue is None or (start := self._cue_end(at) + 1) == len(self.lines):
            return None
        under = self.lines[start]
        if under.text == self.lines[at].text or (cue.capitals and under.text.isupper() and self._is_name(start)):
            return None
        spoken_cut = under.role is Role.TRANSITION and not under.spaced and not under.text.endswith(":")
        if under.role and not (spoken_cut and self.layout.names[cue.key] > 1):
            return None
        return start if (self._is_flush_cue if self.layout.flush else self._is_cue)(at, cue, start) else None

    def mark_speech(self, at: int, start: int) -> int:
        """Mark the cue at ``at`` and its speech. Gives the position after them."""
        lines, cue = self.lines, self.lines[at]
        for line in lines[at:start]:
            line.role, line.goes_on = Role.CUE, line is not cue
        first: Line | None = None  # The first spoken line.
        end, bracket_end = start, start
        while end < len(lines):
            line = lines[end]
            if end >= bracket_end:
                bracket_end = self.layout.bracket_end(end)
            if end > start and end >= bracket_end and not self._goes_on(end, cue, first):
                break
            line.role = Role.DIALOGUE
            if first is None and end >= bracket_end and not (line.text[0] in OPENERS and line.left > cue.left - 8):
                first = line
            end += 1
        return end

    def _cue_end(self, at: int) -> int:
        """A cue runs on to later lines while a bracket in it is open."""
        text = self.lines[at].text
        if text.count("(") > text.count(")"):
            for end, line in enumerate(self.lines[at + 1 : at + 4], at + 1):
                if line.spaced or line.role or abs(line.left - self.lines[at].left) > NEAR:
                    break
                if ")" in line.text:
                    return end
        return at

    def _is_flush_cue(self, at: int, cue: Cue, start: int) -> bool:
        layout, line, under = self.layout, self.lines[at], self.lines[start]
        times = layout.names[cue.key]
        if line.text[0] in OPENERS and not (cue.extensions and line.spaced):
            return False
        if under.spaced and not layout.detached and not (times > 1 and (under.turned or under.text[0] == "(")):
            return False
        if not (cue.capitals or (cue.titled and (times > 2 or not layout.capitals))):
            alone = cue.titled and layout.spaced and line.spaced and not under.spaced and line.text.isalpha()
            return alone and under.text[0].isupper() and not opens_as_action(under.text, layout.names)
        if times > 2 or cue.extensions or cue.continued:
            return line.text.endswith(")") or not line.ends_sentence or (cue.capitals and line.spaced)
        apart = line.spaced or line.turned or (not layout.spaced and self._may_end(at - 1))
        sentence = line.text.endswith(".") or (under.text[0].islower() and not layout.spaced)
        shot = (under.text.isupper() and not under.ends_sentence) or layout.is_too_wide(under)
        return apart and not sentence and not (shot and not (layout.spaced and layout.width > 60))

    def _may_end(self, at: int) -> bool:
        """Whether a paragraph may end with this line, rather than wrap to the next."""
        line = self.lines[at]
        return at < 0 or bool(line.role) or line.ends_sentence or line.width < self.layout.width

    def _is_cue(self, at: int, cue: Cue, start: int) -> bool:
        layout, line, under = self.layout, self.lines[at], self.lines[start]
        margin, under_margin = layout.margin_at(at), layout.margin_at(start)
        known = layout.names[cue.key] > 1 or bool(cue.extensions) or cue.continued
        bracket = under.text.startswith(OPENERS)
        on_margin = abs(line.left - margin - layout.step) <= 1.5 or abs(line.left - layout.cue_margin) <= 1
        above_speech = abs(under.left - under_margin) <= NEAR or (bracket and under.left > under_margin)
        apart, set_in = line.spaced or line.turned, line.left > margin + NEAR
        if line.text[0] in OPENERS:  # Only an extension: a voice with no name.
            return on_margin and above_speech and apart and self.lines[at - 1].role is not Role.CUE
        if not (cue.capitals or known or (cue.titled and on_margin and line.spaced)):
            return False
        if under.spaced and not layout.detached:
            if not set_in or self._is_name(start) or (under.text.isupper() and not bracket and not known):
                return False
            if known and cue.titled and not line.text.endswith("."):
                return layout.is_set_in(start) or not opens_as_action(under.text, layout.names)
            by_margin = on_margin and above_speech and (bracket or layout.inset > 0)
            return by_margin or (centred(line, under) and layout.is_set_in(start) and apart)
        if on_margin and above_speech:
            return True
        if layout.step < 0:  # The speeches are set in from the cues.
            return under.left > line.left + 1 and (known or above_speech)
        if centred(line, under) and set_in and not above_speech:
            return known or layout.centred or (line.spaced and not under.text.isupper())
        if set_in and line.left > under.left + 1:
            return layout.is_set_in(start) or (
                (known or apart) and on_margin and not opens_as_action(under.text, layout.names)
            )
        apart = apart or not layout.spaced
        if set_in:
            return apart and (known or (bracket and cue.capitals))
        as_speech = bracket or not (under.text[0].islower() or opens_as_action(under.text, layout.names))
        return known and apart and cue.capitals and (as_speech or bool(cue.extensions))

    def _is_name(self, at: int) -> bool:
        cue = self.layout.cues[at]
        return cue is not None and self.layout.names[cue.key] > 1 and not self.lines[at].text.endswith(".")

    def _goes_on(self, at: int, cue: Line, first: Line | None) -> bool:
        """Whether line ``at`` belongs to the speech above it."""
        layout, line, before = self.layout, self.lines[at], self.lines[at - 1]
        attached = not line.spaced and not line.turned
        in_column = attached and first is not None and abs(line.left - first.left) <= 1
        if line.role:  # "CUT!" may be a direction or a word.
            spoken = line.role is Role.TRANSITION and in_column and not line.text.endswith(":")
            return spoken and (layout.inset > 0 or (layout.flush and layout.spaced))
        if in_column and first and layout.inset and first.left > layout.margin_at(at) - layout.inset + NEAR:
            return True
        if in_column and layout.flush and layout.spaced:
            return not (self._is_name(at) and line.text.isupper())
        if self.speech_start(at):
            return False
        if layout.flush and line.spaced and _FIRST_PERSON.match(line.text) and not layout.is_too_wide(line):
            return not opens_as_action(line.text, layout.names)  # A second paragraph.
        if first is None:
            return attached or layout.flush or layout.is_set_in(at) or centred(cue, line)
        if centred(cue, first) and (layout.centred or abs(first.left - layout.margin_at(at)) > 1):
            in_line = abs(line.centre - cue.centre) <= 3
            if attached:
                return in_line or layout.is_set_in(at)
            return line.turned and in_line and not before.ends_sentence
        if attached and abs(line.left - first.left) > 1:
            if line.left < before.left - NEAR and line.width > layout.width + 12:
                return False
            return (layout.is_set_in(at) or line.left > first.left - NEAR) and line.left < cue.left + 20
        if line.text.isupper() and line.left > first.left + NEAR and before.text[-1].isalpha():
            return line.left <= cue.left + 1 and len(line.text.split()) <= 2  # Last words, set as a cue is.
        if not layout.inset:
            return self._is_full_before(line, before)
        on_margin = abs(line.left - layout.margin_at(at)) <= (NEAR if line.turned else 1)
        on_margin = on_margin or (not line.turned and abs(line.left - first.left) <= 1)
        shout = line.spaced and line.text.isupper() and not line.turned
        name = line.text.partition(" ")[0].upper()
        if line.spaced and not line.turned and layout.names[name] > 1 and opens_as_action(line.text, layout.names):
            return False
        return on_margin and (attached or line.width <= layout.width + 6) and not shout

    def _is_full_before(self, line: Line, before: Line) -> bool:
        """Where action shares their margin, speeches go on while their lines are full and narrow."""
        layout = self.layout
        if (line.spaced and not line.turned) or layout.is_too_wide(line):
            return False
        if line.text[0].islower() or line.text[0] in OPENERS:
            return True
        if before.text.endswith(")") and not line.turned:
            return not opens_as_action(line.text, layout.names) or before.text.startswith("(")
        full = before.wraps_to(line, layout.width - 2) and layout.width < 90
        if line.turned and layout.spaced:
            return full and not before.ends_sentence
        if not before.ends_sentence:
            return full
        named = layout.names[parse_cue(line.text.partition(" ")[0]).key] > 1
        action = opens_as_action(line.text, layout.names)
        return not (action and (named or not full)) and (full or layout.spaced)
