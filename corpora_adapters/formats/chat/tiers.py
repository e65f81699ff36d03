"""The lines of a CHAT file, sorted into headers, main tiers with their times, and dependent tiers."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from corpora_adapters.building.accounting import left_out
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import Source

# The speaker and the speech; the times, if one usual bullet ends the line; and whatever else is left.
_MAIN_TIER = re.compile(r"\*([^\s:]+) ?:[ \t]*([^\x15]*)(?:\x15([0-9]{1,12})_([0-9]{1,12})\x15 *$)?(.*)")
_BULLET = re.compile(r"\x15[^\x15]*\x15")
_TIMES = re.compile(r"(?<![0-9])([0-9]{1,12})[_ ]([0-9]{1,12})-?\x15?\s*$")
_INDENTED_TIER = re.compile(r"\*\w+:|%[a-z]{3,}:|@(Begin|End|Languages:|Participants:|ID:)")
_OTHER_NAMES = {"%xaut": "aut", "%umor": "mor", "%xmor": "mor", "%xgls": "gls", "%xeng": "eng", "%xtra": "eng"}

Headers = defaultdict[str, list[tuple[str, int]]]
"""The values and lines of the headers, by their names in lower case."""


class Tiers(NamedTuple):
    """The arrays and lists have an item for each utterance.

    ``dependent`` has, for each kind of dependent tier, the text after its colon by the utterance's position.
    """

    headers: Headers
    speaker: np.ndarray
    text: list[str]
    start: np.ndarray
    end: np.ndarray
    line: np.ndarray
    dependent: dict[str, dict[int, str]]


def split_tiers(source: Source, encoding: str | None, notes: list[Note]) -> Tiers:
    speakers, texts, times, numbers = [], [], list[float](), []
    headers: Headers = defaultdict(list)
    dependent: dict[str, dict[int, str]] = defaultdict(dict)
    for number, line in enumerate(_unwrapped(source.lines(encoding), source, notes), 1):
        sign = line[:1]
        if sign == "*":
            if not (tier := _MAIN_TIER.match(line)):
                message = "a main tier needs a speaker's code and a colon, as in '*ANA: hola .'"
                raise InputError(message, source, number)
            speaker, text, start, end, rest = tier.groups("nan")
            if rest:
                text, start, end = _without_bullets(text + rest)
            speakers.append(speaker)
            texts.append(text.rstrip())
            times += float(start), float(end)
            numbers.append(number)
        elif sign == "%":
            label, colon, value = line.partition(":")
            if not (colon and texts):
                raise InputError("a dependent tier follows an utterance, as in '%eng: hello'.", source, number)
            own, row = dependent[_OTHER_NAMES.get(label) or label[1:]], len(texts) - 1
            if row not in own:
                own[row] = value
            elif label[-3:] not in ("mor", "aut", "gls"):  # Of two that gloss each word, the first counts.
                own[row] += f" {value.strip()}"
        elif sign == "@":
            name, _, value = line[1:].partition(":")
            headers[name.strip().lower()].append((value.strip(), number))
    if not headers and not texts:
        raise InputError("no CHAT headers or utterances in it. Name its real format with `format=`.", source)
    if len(headers["begin"]) > 1:
        _, second = headers["begin"][1]
        raise InputError("a second @Begin. Save each transcript as a file of its own.", source, second)
    if headers["begin"] and not headers["end"]:
        notes.append(Note("no @End", "the file may have been cut short."))
    seconds = np.array(times, dtype=np.float64).reshape(-1, 2) / 1000
    for row, value in dependent.pop("snd", {}).items():  # Older editions have their bullets on a tier.
        if sound := _TIMES.search(value):
            seconds[row] = int(sound[1]) / 1000, int(sound[2]) / 1000
    who, line_numbers = np.array(speakers, dtype=object), np.array(numbers, dtype=int)
    return Tiers(headers, who, texts, seconds[:, 0], seconds[:, 1], line_numbers, dict(dependent))


def _without_bullets(said: str) -> tuple[str, str, str]:
    """The text, start and end of an utterance with several bullets, or with an older one that names its sound file."""
    text = " ".join(_BULLET.sub(" ", said).replace("\x15", " ").split())
    times = [found for bullet in _BULLET.findall(said) if (found := _TIMES.search(bullet))]
    return (text, times[0][1], times[-1][2]) if times else (text, "nan", "nan")


def _unwrapped(lines: list[str], source: Source, notes: list[Note]) -> list[str]:
    """The lines, with each indented one joined to the tier that it continues. Any other that is no tier is refused."""
    others = {at: line.strip() for at, line in enumerate(lines) if not line or line[0] not in "*%@"}
    continuations, tier = defaultdict(list), None
    for at, content in others.items():
        if at > 0 and at - 1 not in others:
            tier = at - 1
        if not content:
            continue
        if _INDENTED_TIER.match(content):
            lines[at], tier = content, at
        elif tier is None:
            notes += left_out("ignored line", "text above the first header.", [content], [at + 1])
        elif lines[at][0].isspace():
            continuations[tier].append(content)
        else:
            advice = "Begin it with *CODE:, % or @, or with a tab if it continues the line above."
            raise InputError(f"{content[:30]!r} is not a CHAT line. {advice}", source, at + 1)
    for at, pieces in continuations.items():
        lines[at] = " ".join([lines[at], *pieces])
    return lines
