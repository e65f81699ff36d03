"""What stands inside a speech and is not spoken: directions, and translations."""

import re
from collections.abc import Container
from itertools import accumulate, pairwise

from corpora_adapters.building.accounting import count_words
from corpora_adapters.errors import Note
from corpora_adapters.formats.screenplay.lines import Line, Role, quantile
from corpora_adapters.language.commonness import RUNNING_TEXT, commonness, translates, words_of
from corpora_adapters.options import ReadOptions

_BRACKET = re.compile(r"[()\[\]{}]")
_SENTENCE_END = re.compile(r"[.!?…।]")
_DIRECTION = re.compile(
    r"(?:(?:A |Long |A long )?(?:[Bb]eat|[Pp]ause|[Ss]ilence)\.?$"
    r"|(?:He|She|The \w+|(?P<name>\w+)(?: [A-Z]\w+)?) (?:\w+ly |just |then )?"
    r"(?:looks|smiles|laughs|nods|turns|walks|stares|shrugs|sighs|exits|enters|leaves|pauses|reacts|glances|grins"
    r"|sits|stands|picks|shakes|hugs|points|gestures|hangs up|gets up|takes (?:the|a|his|her)"
    r"|is (?:asked|called|brought|led|shown|seen) (?:to|in|out))\b)"
)


def strip_brackets(speech: list[Line], notes: list[Note]) -> list[str]:
    """Set each line's ``spoken`` to what lies outside brackets, and give what lay inside.

    A bracket may span lines. One never closed ends with its indented lines, or else with its sentence.
    """
    text = "\n".join([line.text for line in speech])
    spans = _bracketed(text, speech, notes) if _BRACKET.search(text) else []
    kept, inside, position = [], [], 0
    for start, end in spans:
        if start >= position:
            kept += [text[position:start], " " + "\n" * text.count("\n", start, end)]
            inside.append(" ".join(text[start:end].strip("()[]{}").split()))
        else:
            kept.append("\n" * text.count("\n", position, end))
        position = max(position, end)
    for line, spoken in zip(speech, "".join([*kept, text[position:]]).split("\n"), strict=True):
        line.spoken = " ".join(spoken.split())
        if spoken != line.text and not any(map(str.isalnum, spoken)):
            line.role, line.spoken = Role.PARENTHETICAL, ""
    return [direction for direction in inside if direction]


def _bracketed(text: str, speech: list[Line], notes: list[Note]) -> list[tuple[int, int]]:
    spans, opened = [], []
    for bracket in _BRACKET.finditer(text):
        at = bracket.start()
        if bracket[0] in "([{":
            opened.append(at)
        elif opened:
            spans.append((opened.pop(), at + 1))
        elif not spans and 2 < at < min(len(speech[0].text), len(text) - 3) and text[at - 3 : at].isalpha():
            spans.append((0, at + 1))  # The opening bracket was forgotten, or is in the cue.
        else:
            spans.append((at, at + 1))
    if opened:
        message = "a bracket in a speech is never closed; the rest of its sentence was taken for a direction."
        notes.append(speech[0].note("unclosed bracket", message))
    line_starts = accumulate((len(line.text) + 1 for line in speech), initial=0)
    starts = {start: at for at, start in enumerate(line_starts)}
    end = 0
    for start in opened:
        if start < end:
            continue
        if start in starts:  # A parenthetical on lines of its own.
            last = first = starts[start]
            while speech[first].left > speech[-1].left + 1 and speech[last + 1].left > speech[-1].left + 1:
                last += 1
            end = start + sum(len(line.text) + 1 for line in speech[first : last + 1]) - 1
        else:
            stop = _SENTENCE_END.search(text, start)
            end = stop.start() if stop else len(text)
        spans.append((start, end))
    return sorted(spans)


def _column_width(speeches: list[list[Line]]) -> float:
    """The width at which speeches wrap; infinite in a format that has no places."""
    return quantile((line.width for speech in speeches for line in speech), 0.97) or float("inf")


def mark_unbracketed_directions(speeches: list[list[Line]], names: Container[str], notes: list[Note]) -> None:
    """Find action typed as the last lines of a speech: a new line that opens as "Rani looks" does."""
    width = _column_width(speeches)
    for speech in speeches:
        for at, (before, line) in enumerate(pairwise(speech), 1):
            found = _DIRECTION.match(line.spoken)
            if not found or not line.right or (found["name"] and found["name"].upper() not in names):
                continue
            # Under a full line it may have wrapped, unless it is a whole sentence from one character to another.
            apart = (
                found["name"] and before.ends_sentence and line.spoken.split()[-1].upper().removesuffix(".") in names
            )
            apart = apart or line.spaced or not before.wraps_to(line, max(width, line.width) - 4)
            if before.role is Role.DIALOGUE and apart:
                if not line.spoken[0].isupper() or (not found["name"] and _is_english(speech[:at])):
                    continue
                for rest in speech[at:] if " " in found[0].removeprefix("A ") else [line]:
                    rest.role, rest.spoken = Role.ACTION, ""
                notes.append(line.note("direction in a speech", f"left out {line.text[:60]!r}"))


def mark_translations(speeches: list[list[Line]], options: ReadOptions, notes: list[Note]) -> None:
    """Find English under a line in another language.

    It may be a translation if it is set off by italics, an indent or an empty line, or if it begins a new line
    in a third of the script's speeches. Elsewhere it is a switch of language.
    """
    width = _column_width(speeches)
    found: list[list[Line]] = []
    plain: list[list[Line]] = []
    for speech in speeches:
        spoken = [line for line in speech if line.spoken]
        for at, (before, line) in enumerate(pairwise(spoken[:12]), 1):
            styled = line.italic > before.italic or line.bold > before.bold
            moved = (
                line.left > before.left + 2 and abs(line.centre - before.centre) > 2 and before.spoken == before.text
            )
            set_off = styled or moved or (line.spaced and not line.turned)
            if line.spoken[0].islower() and not styled:
                continue
            if not set_off and (line.turned or before.wraps_to(line, width - 2)):
                continue
            end = next((n for n in range(at, len(spoken)) if line.italic > spoken[n].italic), len(spoken))
            if translates(_words(spoken[:at]), _words(spoken[at:end]), "eng") and not _is_english(spoken[:at]):
                (found if set_off else plain).append(spoken[at:end])
                break
    if len(plain) >= 3 and 3 * len(plain) >= sum(not _is_english(speech) for speech in speeches):
        found += plain
    if not found or options.unnamed_lines == "speech":
        return
    for lines in found:
        note = lines[0].note("translation", f"left out {lines[0].spoken[:60]!r}")
        notes.append(note._replace(words=count_words(line.text for line in lines)))
        for line in lines:
            line.role, line.spoken = Role.TRANSLATION, ""


def _words(lines: list[Line]) -> list[str]:
    return words_of(" ".join(line.spoken for line in lines[:40]))


def _is_english(lines: list[Line]) -> bool:
    return commonness(_words(lines), "eng") >= RUNNING_TEXT
