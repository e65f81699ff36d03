"""Tiers and annotations, as ELAN, Praat, EXMARaLDA and Transcriber all have them."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from math import isnan, nan

Stretch = tuple[int, int, str]
"""Where some words start and end in a text, and their language tag."""


@dataclass(eq=False, slots=True)
class Annotation:
    """``start`` and ``end`` are seconds, NaN if not aligned; ``place`` orders even those.

    ``stretches`` are the languages that it gives its own words. One that ``runs_on`` ends inside a word.
    """

    value: str
    line: int
    start: float = nan
    end: float = nan
    place: tuple[float, ...] = ()
    parent: "Annotation | None" = None
    stretches: tuple[Stretch, ...] = ()
    runs_on: bool = False


@dataclass(eq=False)
class Tier:
    """Annotations in order, and what the file says about them.

    Attributes:
        kind: The name of its type.
        constraint: How it depends on its parent, in ELAN's terms, such as ``Included_In``.
        is_speech: Whether the format itself says that it is speech, or that it is not.
        language: The language that the file gives for the tier.
        cut_at_overlaps: Its annotations are the pieces of a timeline, and not whole utterances.
    """

    name: str
    participant: str = ""
    kind: str = ""
    constraint: str = ""
    is_speech: bool | None = None
    parent: "Tier | None" = None
    language: str = ""
    cut_at_overlaps: bool = False
    annotations: list[Annotation] = field(default_factory=list)

    def lineage(self) -> list["Tier"]:
        """This tier, its parent, and so on."""
        return [self] if self.parent is None else [self, *self.parent.lineage()]

    @cached_property
    def filled(self) -> list[Annotation]:
        """The annotations that have text."""
        return [annotation for annotation in self.annotations if annotation.value]

    @cached_property
    def values(self) -> list[str]:
        return [annotation.value for annotation in self.filled]

    @cached_property
    def holds_words(self) -> bool:
        """Whether it has a word in each annotation, as an aligner leaves it."""
        return len(self.values) > 1 and 20 * sum(" " in value for value in self.values) <= len(self.values)


def stretches_of(words: list[str], tags: list[str]) -> tuple[Stretch, ...]:
    """Each word's stretch, in a text that has a space between them."""
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    return tuple((start, start + len(word), tag) for start, word, tag in zip(starts, words, tags, strict=False))


def covering(inner: list[Annotation], outer: list[Annotation]) -> list[Annotation | None]:
    """For each of ``inner``, the annotation of ``outer`` (which is in order) that its middle lies in."""
    starts, found = [annotation.place[0] for annotation in outer], []
    for annotation in inner:
        middle = (annotation.start + annotation.end) / 2
        middle = annotation.place[0] if isnan(middle) else middle
        at = bisect_right(starts, middle) - 1
        found.append(outer[at] if at >= 0 and not outer[at].end < middle else None)
    return found


def under(tier: Tier, outer: Tier, *, empty: bool = False) -> dict[Annotation | None, list[Annotation]]:
    """The tier's annotations, ``empty`` ones too if asked, by that of ``outer`` that each belongs to or lies in."""
    inner = tier.annotations if empty else tier.filled
    shared = next((one for one in tier.lineage() if one in outer.lineage()), None)
    if shared is None:
        owners = covering(inner, outer.annotations)
    else:
        standing = {_ancestor(one, outer, shared): one for one in outer.annotations}
        owners = [standing.get(_ancestor(one, tier, shared)) for one in inner]
    groups = defaultdict(list)
    for one, owner in zip(inner, owners, strict=True):
        groups[owner].append(one)
    return groups


def _ancestor(annotation: Annotation | None, tier: Tier | None, wanted: Tier) -> Annotation | None:
    while annotation and tier and tier is not wanted:
        annotation, tier = annotation.parent, tier.parent
    return annotation
