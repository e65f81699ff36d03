"""The layout with the name and the speech on one line, parted by a tab, a colon or a dash."""

import re
from collections import Counter

from corpora_adapters.formats.screenplay.cues import opens_as_action, parse_cue
from corpora_adapters.formats.screenplay.lines import Line, Role, commonest, quantile

_NEAR = 1.5
_COLON = re.compile(r"([^:()]{1,45}(?:\([^()]{0,80}\) ?){0,3}):[-–]?(?!\d|//) ?(?=\S)")
_DASH = re.compile(r"([^:()–—]{1,45}?(?:\([^()]{0,80}\) ?){0,3})(?: ?[–—]| -|-(?= )) ?(?=[^\s-])")
_BRACKETS = re.compile(r"\([^()]{0,80}\)")
_WORD = re.compile(r"[^\s(\[]+")


class RunInLayout:
    """A document's names and margins, learnt from the lines where a gap or a colon follows a name.

    Attributes:
        speeches: How many such lines have a name that recurs.
    """

    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        self.cuts = {at: cut for at, line in enumerate(lines) if line.role is None and (cut := _cut(line))}
        dashes = {at: cut for at, line in enumerate(lines) if line.role is None and (cut := _cut_at_dash(line))}
        self.dashes = len(dashes) > max(2 * len(self.cuts), 0.15 * len(lines))  # Otherwise they are punctuation.
        self.cuts = dashes if self.dashes else self.cuts
        keys = {at: parse_cue(lines[at].text[:cut]).key for at, cut in self.cuts.items()}
        self.names = Counter(keys.values())
        clear = [at for at, key in keys.items() if self.names[key] > 1] or list(keys)
        self.speeches = len(clear)
        self.margin = commonest(lines[at].left for at in clear)
        self.spaced = sum(lines[at].spaced for at in clear) > 0.8 * len(clear)
        self.colons = sum(":" in lines[at].text[: self.cuts[at]] for at in clear) > 0.5 * len(clear)
        self.capitals = sum(parse_cue(lines[at].text[: self.cuts[at]]).capitals for at in clear) > 0.5 * len(clear)
        others = [line for at, line in enumerate(lines) if not line.role and at not in self.cuts]
        self.action_margin = commonest((line.left for line in others if line.spaced), self.margin)
        self.right = quantile((line.right for line in lines), 0.97)

    def mark(self) -> dict[int, Line]:
        """Give the speeches their role. Gives the cue that was cut from a line, by the line's ``id``."""
        cues = {}
        hang: float | None = None  # Where the speech that is going on begins.
        for at, line in enumerate(self.lines):
            cut = None if line.role else self._cue_length(at, line)
            if cut:
                name, rest = line.text[:cut].strip(), line.text[cut:].strip()
                cues[id(line)] = Line(line.page, line.number, name, Role.CUE, turned=line.turned)
                hang = line.left + (line.right - line.left) * cut / len(line.text)
                hang = line.cells[1].left if len(line.cells) > 1 and line.cells[0].text == name else hang
                line.role, line.text, line.left = Role.DIALOGUE, rest, hang
                line.spaced = line.turned = False
            elif hang is not None and not line.role and self._goes_on(line, self.lines[at - 1], hang):
                line.role = Role.DIALOGUE
            else:
                hang = None
        return cues

    def _cue_length(self, at: int, line: Line) -> int | None:
        """How much of the line is a cue, if any."""
        on_margin = abs(line.left - self.margin) <= _NEAR
        apart = line.spaced or line.turned or not self.spaced
        if cut := self.cuts.get(at):
            cue = parse_cue(line.text[:cut])
            if self.names[cue.key] > 1 and (on_margin or apart):
                return cut
            as_usual = (":" in line.text[:cut]) == self.colons and (cue.capitals == self.capitals or len(cue.name) < 5)
            if on_margin and apart and as_usual:
                return cut
        if not (on_margin and apart) or self.colons or self.dashes:
            return None
        # A long name leaves no gap before the speech.
        ends = [word.end() for word in _WORD.finditer(line.text[:50].partition("(")[0])][:4]
        cuts = [end for end in ends if _is_bare_name(line.text[:end]) and _opens_speech(line.text[end:])]
        known = [end for end in cuts if self.names[parse_cue(line.text[:end]).key]]
        if abs(self.action_margin - self.margin) <= _NEAR:
            rest = _BRACKETS.sub("", line.text[known[-1] :]).lstrip() if known else ""
            usual = known and parse_cue(line.text[: known[-1]]).capitals == self.capitals
            return known[-1] if usual and _opens_speech(rest) and not rest[:2].isupper() else None
        if line.turned and at and not self.lines[at - 1].ends_sentence and not known:
            return None
        bracketed = [end for end in cuts if line.text[end:].lstrip().startswith("(")]
        return next(iter(bracketed or known[-1:] or [end for end in cuts if line.text[end - 1] != "s"] or cuts), None)

    def _goes_on(self, line: Line, before: Line, hang: float) -> bool:
        hanging = line.left > self.margin + _NEAR and abs(line.left - self.action_margin) > _NEAR
        if line.left > max(hang, self.margin + 25) + 10 and line.text.startswith("("):
            return False
        if line.spaced and not line.turned:
            return hanging and abs(line.left - hang) <= _NEAR and not opens_as_action(line.text, self.names)
        full = before.wraps_to(line, self.right - before.left - 2)
        action = before.ends_sentence and opens_as_action(line.text, self.names)
        if line.text[0].islower() or (hanging and (line.left > hang - _NEAR or not before.ends_sentence)):
            return True
        if hanging:
            return full and not action
        if self.spaced and not line.turned:
            return full or line.left <= self.margin + _NEAR
        return full and not (action or (before.ends_sentence and (line.turned or self.right > 120)))


def _cut(line: Line) -> int | None:
    """Where the speech begins, if the line opens with a name and then a colon or a gap."""
    colon = _COLON.match(line.text) if ":" in line.text[:140] else None
    if colon and _is_name(colon[1]):
        return colon.end(1) + 1 + (line.text[colon.end(1) + 1] in "-–")
    cells = line.cells
    if len(cells) > 1 and _is_name(cells[0].text) and not (cells[0].text.endswith(".") and len(cells[0].text) > 4):
        gap = cells[1].left - cells[0].right
        justified = len(cells) > 3 and abs(cells[2].left - cells[1].right - gap) < 0.5
        only_bracket = len(cells) == 2 and cells[1].text[0] == "(" and not parse_cue(cells[1].text).directions
        if not justified and not only_bracket:
            return len(cells[0].text)
    return None


def _cut_at_dash(line: Line) -> int | None:
    dash = _DASH.match(line.text)
    return len(dash[0].rstrip()) if dash and _is_name(dash[1]) else None


def _is_name(text: str) -> bool:
    cue = parse_cue(text)
    words = cue.name.split()
    return (
        cue.plausible
        and text[0].isalpha()
        and len(words) <= 4
        and (cue.titled or (len(words) < 3 and text[0].isupper()))
    )


def _is_bare_name(text: str) -> bool:
    return _is_name(text) and parse_cue(text).titled and text[-1].isalnum()


def _opens_speech(text: str) -> bool:
    first = text.lstrip()[:1]
    return first.isupper() or (bool(first) and first in '(….“‘"')
