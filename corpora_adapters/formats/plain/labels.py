"""The name at the start of a line, told from other words before a colon."""

import re
from collections import Counter
from collections.abc import Sequence

from corpora_adapters.formats.talk import name_key

Label = re.Match[str] | None
"""Its groups are ``name``, a line's ``number`` or ``later_number``, and a time ``before`` or ``after`` the name."""

CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,6})?"
LINE_NUMBER = r"\d{1,6}[.)]?(?:\s*+(?:→|->|=>))?\s++"

_NUMBERED = rf"{LINE_NUMBER}(?![:：]|[\[(]{CLOCK}[\])]\s*+[:：])"  # In "1 (0:02): sí", 1 is the speaker.
_LABEL = re.compile(
    rf"(?P<number>{_NUMBERED})?+(?:[\[(<{{]?(?P<before>{CLOCK})[\])>}}]?[\s:–-]*+"
    rf"(?P<later_number>{_NUMBERED})?+)?[*_>→-]{{0,2}}\s*+"
    r"(?:(?P<open>\[)|(?P<unsure>\())?(?P<name>\w[^:：()\[\]<>\t*,;!?¿¡\"“”]{0,39}+|\?{1,3}|\( {0,12}\))"
    r"(?(open)\])(?(unsure)\)(?=:\s))(?:\?(?=:[\s→]))?\s*+"
    rf"(?:[\[(](?:(?P<after>{CLOCK})|[^\[\]()]{{1,60}})[\])]\s*+){{0,3}}\**+[:：](?!//|:|(?<=\d:)\d\d\b|(?<=\b\d:)\d:)(?:\*\*)?\s*+"
)
_RELATIVE = re.compile(  # "la abuela de Ana", "Ana's mother"
    r"(?i:(?:the|el|la|le|[oa]|il|die|der) )?\w+ (?:of|del?|d[aio]|v[ao]n) (?P<owner>\w+)|(?P<whose>\w+)['’]s \w+"
)
_PARTICLES = frozenset(["de", "del", "la", "van", "von", "der", "da", "al", "bin", "and", "y", "ji", "&"])


def find_label(line: str) -> Label:
    """What could be a speaker's name and its colon, at the start of a stripped line."""
    found = _LABEL.match(line) if ":" in line or "：" in line else None
    return None if found and found["name"].endswith("@s") else found


def is_name(label: str) -> bool:
    """Whether a label is written as names are, unlike "and then he said"."""
    words = label.split()
    return (
        0 < len(words) <= 5
        and not words[0][0].islower()
        and all(word in _PARTICLES or not word[0].islower() for word in words)
    )


def speakers_of(labels: Sequence[Label], *, lengthening: bool = False) -> set[str]:
    """The labels that are speakers' names, and not just words before a colon.

    Args:
        labels: One for each line that is not empty.
        lengthening: Whether colons also lengthen sounds, so that ``Bue:no`` and ``no: pero`` have no names.
    """
    found = [label for label in labels if label]
    if lengthening and 2 * sum(map(_is_spaced, found)) > len(found):
        found = list(filter(_is_spaced, found))
    uses = Counter(label["name"] for label in found)
    common = {name for name, count in uses.items() if count > max(2, len(found) / 10)}
    named = set(filter(is_name, uses))
    if 2 * sum(uses[name] for name in named) <= uses.total():  # This transcriber does not use capitals.
        named |= {name for name, count in uses.items() if len(name.split()) <= (3 if count > 1 else 1)}
        named |= {name for name in uses if name.split()[-1].isdigit()}
    elif not lengthening and all(labels[next(at for at, label in enumerate(labels) if label) :]):
        named |= {name for name in uses if len(name.split()) <= 2}  # No utterance here runs over its line.
    elif not lengthening:
        named |= {name for name, count in uses.items() if len(name.split()) == 1 and count > max(1, len(found) / 20)}
    named |= {name for name in uses if (kin := _RELATIVE.fullmatch(name.strip())) and (kin[1] or kin[2]) in named}
    known = set(map(name_key, named | common))
    return {name for name in {label["name"] for label in labels if label} if name_key(name) in known}


def _is_spaced(label: re.Match[str]) -> bool:
    return label[0][-1].isspace() or label.end() == len(label.string)
