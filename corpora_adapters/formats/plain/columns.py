"""Names that are told by the column in which they stand: those without a colon, and words that only seem names."""

import re
from collections import Counter
from collections.abc import Sequence

from corpora_adapters.formats.plain.labels import CLOCK, LINE_NUMBER, Label, find_label, is_name

_STYLE = re.compile(r"</?[ibu]>")
_PLACE = re.compile(rf"\s*+(?P<place>(?:[\[{{]?{CLOCK}[\]}}]?\s++)?+(?:{LINE_NUMBER})?+)")
_BARE_NAME = re.compile(
    rf"{_PLACE.pattern}"
    r"(?:(?P<name>[^\W\d][\w.-]{0,20}+(?: [\w.-]{1,20}+)?)(?: ?\t|  )|"
    r"(?P<code>[A-ZÄÖÜ][A-ZÄÖÜ\d_]{0,5}) )\s*+(?=[^\s:])"
)
_STRESS = re.compile(r"[A-ZÄÖÜ]{2}")


def with_colons(lines: Sequence[str]) -> Sequence[str]:
    """The lines with a colon after each name, if the transcriber parts names from speech by spacing alone.

    Example:
        >>> with_colons(["01 AM  na gut", "02     JA gut", "03 PB  ja ja", "04 AM  so"])
        ['01 AM: na gut', '02     JA gut', '03 PB: ja ja', '04 AM: so']
    """
    labels = (find_label(line.strip()) for line in lines[:200])
    usual = sum(bool(label and label[0][-1].isspace()) for label in labels)
    if sum(bool(_BARE_NAME.match(_STYLE.sub("", line))) for line in lines[:200]) <= 2 * usual:
        return lines
    found = _bare_names(lines)
    uses = Counter(one["name"] or one["code"] for one in found.values())
    wordy = sum(" " in one.string[one.end() :].strip() for one in found.values())
    if not 1 < len(uses) <= min(len(found) - 1, 3 + len(found) // 4) or 3 * wordy < len(found):
        return lines
    return [_with_colon(line, found[at]) if at in found else line for at, line in enumerate(lines)]


def _bare_names(lines: Sequence[str]) -> dict[int, re.Match[str]]:
    """The names by their lines. None, if they cannot be told from stressed words, as in ``02 JA gut``."""
    found: dict[int, re.Match[str]] = {}
    speech_column, indented = None, False
    lines = [_STYLE.sub("", line) for line in lines]
    names = list(map(_BARE_NAME.match, lines))
    numbered = 2 * sum(bool(one and one["place"]) for one in names) > sum(map(bool, names))
    for at, (line, one) in enumerate(zip(lines, names, strict=True)):
        place = _PLACE.match(line)
        if not place or (numbered and not place["place"]):
            continue
        if speech_column and _column(line, place.end()) >= speech_column:
            indented = True
        elif one and (is_name(one["name"]) if one["name"] else one["place"]):
            found[at], speech_column = one, _column(line, one.end())
    codes = [one for one in found.values() if one["code"]]
    if codes and not indented and any(len(one["code"]) == 1 or _STRESS.search(one.string, one.end()) for one in codes):
        return {at: one for at, one in found.items() if one["name"]} if 2 * len(codes) < len(found) else {}
    return found


def _with_colon(line: str, name: re.Match[str]) -> str:
    """Italics or bold that began before the speech begin with it."""
    end, styles = name.end(), []
    for style in _STYLE.finditer(line):
        if style.start() < end:
            end += len(style[0])
            styles.append(style[0])
    return f"{name['place']}{name['name'] or name['code']}: {''.join(styles)}{line[end:]}"


def lengthened_words(lines: Sequence[str], labels: Sequence[Label], speakers: set[str]) -> set[str]:
    """Those of the ``speakers`` that are seldom there, and only under the speech above, as ``No:`` in ``No: way``."""
    uses, in_margin, speech_column = Counter[str](), set(), None
    for line, label in zip(lines, labels, strict=True):
        if label and label["name"] in speakers:
            uses[label["name"]] += 1
            indent = len(line) - len(line.lstrip())
            if speech_column is None or _column(line, indent + label.start("name")) < speech_column:
                in_margin.add(label["name"])
                speech_column = _column(line, indent + label.end())
    return {name for name in uses.keys() - in_margin if uses[name] <= max(2, uses.total() / 10)}


def _column(line: str, position: int) -> int:
    return len(line[:position].expandtabs())
