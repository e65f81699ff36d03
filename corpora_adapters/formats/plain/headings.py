"""The lines such as ``Age: 34`` above a dialogue, told from speech by the file itself and in any language."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile

from corpora_adapters.formats.plain.labels import FIELDS, Label, is_name
from corpora_adapters.speakers.names import folded

_SHORT_FIELD = re.compile(r"(?![A-Z]{1,3}\b)[^\d:：]+[:：]\s*[\w-]+(?:[ ,/]+[\w-]+)?")  # No speaker's code.
_EXTRACT = r"(?i:extract|excerpt|extracto|extrait|ausschnitt|fragmento?) \d{1,3}[a-z]?"
BREAK = re.compile(rf"([-=_*~] ?){{3,}}+$|#{{1,6}} |={{2,}} .* ={{2,}}$|(?=[A-Z]){_EXTRACT}\s*+(?:$|[:.(\[–-])")
"""A rule or a title, which starts another conversation."""


def find_headings(lines: Sequence[str], labels: Sequence[Label]) -> set[int]:
    """The positions of the headings among stripped lines.

    A conversation's head is the labels that do not come again in it. Its headings end with the last whose value is
    a date, a figure or a full name, or with the rest of that paragraph. A few words that an empty line sets off from
    a dialogue without such lines are a heading too.
    """
    found: set[int] = set()
    edges = [0, *(at for at, line in enumerate(lines) if BREAK.match(line)), len(lines)]
    for start, stop in pairwise(edges):
        own = {at: label for at in range(start, stop) if (label := labels[at])}
        uses = Counter(folded(label["name"]) for label in own.values())
        once = {at for at, label in own.items() if uses[folded(label["name"])] == 1}
        fields = {at for at, label in own.items() if _is_value(label) or FIELDS.fullmatch(folded(label["name"]))}
        head = list(takewhile((once | fields).__contains__, own))
        if len(head) == len(own):  # No dialogue shows where the head ends.
            found.update(at for at in head[:1] if len(uses.keys() & re.findall(r"\w+", folded(lines[at]))) > 2)
            continue
        dialogue, short = list(own)[len(head) :], {at for at in head if _SHORT_FIELD.fullmatch(lines[at])}
        compact = 4 * sum(not lines[at - 1] for at in dialogue[1:]) < len(dialogue)
        set_off = compact and not lines[dialogue[0] - 1] and set(head) <= short | fields
        if not (sure := head if set_off else [at for at in head if at in once and at in fields]):
            continue
        rest = [at for at in head if at > sure[-1]]
        paragraph = list(takewhile(own.__contains__, range(sure[-1] + 1, stop)))
        if set(paragraph) <= set(rest):
            found.update(paragraph)
        elif len(sure) > 1:  # No empty line ends them, so short values are those of the last fields.
            found.update(takewhile(short.__contains__, rest))
        found.update(at for at in head if at <= sure[-1])
    return found


def _is_value(label: re.Match[str]) -> bool:
    value = re.sub(r"\([^()]*\)", "", label.string[label.end() :][:200]).strip()
    figure = value[:1].isdigit() and len(value.split()) <= 5
    return (figure or (" " in value and value[0].isupper() and is_name(value))) and not value.endswith(tuple(".?!"))
