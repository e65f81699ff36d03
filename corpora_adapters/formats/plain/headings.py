"""The lines that have a label and are no speech: headings such as ``Age: 34``, in any language, and notes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile

from corpora_adapters.formats.plain.labels import Label, is_name
from corpora_adapters.speakers.names import folded

_SHORT_FIELD = re.compile(r"(?![A-Z]{1,3}\b)[^\d:：]+[:：]\s*[\w-]+(?:[ ,/]+[\w-]+)?")  # No speaker's code.
_NOTE = re.compile("not[ae]s?|comments?")
_EXTRACT = r"(?i:extract|excerpt|extracto|extrait|ausschnitt|fragmento?) \d{1,3}[a-z]?"
BREAK = re.compile(rf"([-=_*~] ?){{3,}}+$|#{{1,6}} |={{2,}} .* ={{2,}}$|(?=[A-Z]){_EXTRACT}\s*+(?:$|[:.(\[–-])")
"""A rule or a title, which starts another conversation."""


def find_headings(lines: Sequence[str], labels: Sequence[Label]) -> set[int]:
    """The positions of the headings among stripped lines.

    Within a dialogue, only a rare label can be one: ``Note:``, or a heading that comes again with such a value.
    """
    names = {at: folded(label["name"]) for at, label in enumerate(labels) if label}
    values = {at for at, label in enumerate(labels) if label and _is_value(label)}
    rare = {name for name, uses in Counter(names.values()).items() if uses <= max(1, len(names) / 20)}
    silent = rare - {name for at, name in names.items() if at not in values}
    found = {at for at, name in names.items() if name in rare and _NOTE.fullmatch(name)}
    edges = [0, *(at for at, line in enumerate(lines) if BREAK.match(line)), len(lines)]
    for start, stop in pairwise(edges):
        found.update(_head(lines, {at: names[at] for at in range(start, stop) if at in names}, values, silent))
    fields = silent & {names[at] for at in found}
    return found | {at for at, name in names.items() if name in fields}


def _head(lines: Sequence[str], names: dict[int, str], values: set[int], silent: set[str]) -> list[int]:
    """The headings above one dialogue, whose labels are ``names``.

    They are among the labels that never speak again. They end with the last of the ``values`` (a date, a figure or a
    full name), or with the rest of its paragraph. An empty line ends a block of them too.
    """
    uses = Counter(names.values())
    once = {at for at, name in names.items() if uses[name] == 1 or name in silent}
    head = list(takewhile(lambda at: at in once or at in values, names))
    dialogue = list(names)[len(head) :]
    if not dialogue:  # Nothing shows where the head ends, but its first line may list the speakers.
        return [at for at in head[:1] if len(uses.keys() & re.findall(r"\w+", folded(lines[at]))) > 2]
    short = {at for at in head if _SHORT_FIELD.fullmatch(lines[at])}
    compact = 4 * sum(not lines[at - 1] for at in dialogue[1:]) < len(dialogue)
    block = len(head) > 1 and all(lines[head[0] : head[-1]])
    if not lines[dialogue[0] - 1] and (block or (compact and set(head) <= short | values)):
        return head
    sure = [at for at in head if at in once and at in values]
    if not sure:
        return []
    above, rest = [at for at in head if at <= sure[-1]], [at for at in head if at > sure[-1]]
    paragraph = list(takewhile(lambda at: at in names, range(sure[-1] + 1, len(lines))))
    if set(paragraph) <= set(rest):
        return above + paragraph
    if len(sure) > 1:  # No empty line ends them, so short values are those of the last fields.
        return above + list(takewhile(lambda at: at in short, rest))
    return above


def _is_value(label: re.Match[str]) -> bool:
    value = re.sub(r"\([^()]*\)", "", label.string[label.end() :][:200]).strip()
    figure = value[:1].isdigit() and len(value.split()) <= 5
    return (figure or (" " in value and value[0].isupper() and is_name(value))) and not value.endswith(tuple(".?!"))
