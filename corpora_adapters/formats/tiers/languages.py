"""Which words of an annotation a language tier tags. A tag that cannot be placed on words goes to none."""

import re
from bisect import bisect_right
from collections import defaultdict
from math import isnan
from typing import NamedTuple

from corpora_adapters.formats.tiers.model import Annotation, Stretch, Tier, stretches_of, under

# Boundaries are drawn by hand, so a tag need not cover all of what it tags.
_MOST, _SLIVER = 0.85, 0.1


class Tagged(NamedTuple):
    """The text in which an annotation's words are found, and its tagged stretches.

    ``subdivided`` says that the text is made of a word tier's words. ``unplaced`` says that a tag was lost.
    """

    text: str
    stretches: tuple[Stretch, ...] = ()
    subdivided: bool = False
    unplaced: bool = False


def tagged(speech: Tier, languages: Tier, tiers: list[Tier]) -> dict[Annotation, Tagged]:
    """The annotations of ``speech``, with the tags that ``languages`` gives them or their words."""
    word_tier = _word_tier(speech, languages, tiers)
    if word_tier is None:
        tags = _tags(speech, languages)
        return {one: _by_position(one.value, tags[one]) for one in speech.filled}
    words, tags = under(word_tier, speech), _tags(word_tier, languages)
    place = _found_in_text if word_tier.constraint == "Included_In" else _from_words
    return {one: place(one, words[one], tags) if words[one] else Tagged(one.value) for one in speech.filled}


def _is_timed(tier: Tier) -> bool:
    return not tier.constraint.startswith("Symbolic") and not any(isnan(one.start + one.end) for one in tier.filled)


def _word_tier(speech: Tier, languages: Tier, tiers: list[Tier]) -> Tier | None:
    """The tier of words that the tags hang from; or, for tags that have times, one that has times too."""
    between = [tier for tier in languages.lineage()[1:] if tier not in speech.lineage()]
    if dividing := [tier for tier in between if tier.constraint != "Symbolic_Association"]:
        return dividing[-1]
    beside = (tier for tier in tiers if tier.parent is speech and tier is not languages and tier.holds_words)
    spelt_out = (
        tier
        for tier in beside
        if all(one.parent and one.value.lower() in one.parent.value.lower() for one in tier.filled[:3])
    )
    return next(filter(_is_timed, spelt_out), None) if _is_timed(languages) else None


def _tags(tagged_tier: Tier, languages: Tier) -> dict[Annotation, list[str] | None]:
    """The tags of each annotation of ``tagged_tier``; ``None`` where they cover only a part of it."""
    if not (_is_timed(languages) and _is_timed(tagged_tier)):
        own = under(languages, tagged_tier, empty=languages.constraint == "Symbolic_Subdivision")
        partial = languages.constraint == "Included_In"
        return {one: None if partial and own[one] else [tag.value for tag in own[one]] for one in tagged_tier.filled}
    tags: dict[Annotation, list[str] | None] = {}
    ends = [tag.end for tag in languages.filled]
    for one in tagged_tier.filled:
        shares: dict[str, float] = defaultdict(float)
        at = bisect_right(ends, one.start)
        while at < len(ends) and (tag := languages.filled[at]).start < one.end:
            overlap = min(tag.end, one.end) - max(tag.start, one.start)
            # A sliver of a neighbour's tag is nothing, but a short tag inside is about some word.
            if overlap > max(0, min(_SLIVER * (one.end - one.start), (tag.end - tag.start) / 2)):
                shares[tag.value] += overlap / (one.end - one.start)
            at += 1
        most = [tag for tag, share in shares.items() if share >= (_MOST if " " in one.value else 0.5)]
        whole = not shares or (most and (len(shares) == 1 or " " not in one.value))
        tags[one] = most[:1] if whole else None
    return tags


def _by_position(text: str, tags: list[str] | None) -> Tagged:
    """As many tags as words go to one word each. Any others are about the whole, unless some are left empty."""
    own, words = [part for tag in tags or () for part in tag.split() or [""]], list(re.finditer(r"\S+", text))
    if len(own) == len(words):
        return Tagged(text, tuple((*word.span(), tag) for word, tag in zip(words, own, strict=True)))
    if "" in own:
        return Tagged(text, unplaced=any(own))
    return Tagged(text, ((0, len(text), " ".join(dict.fromkeys(own))),) if own else (), unplaced=tags is None)


def _of_word(tags: list[str] | None) -> str:
    return "+".join(dict.fromkeys(filter(None, tags or ())))


def _from_words(whole: Annotation, words: list[Annotation], tags: dict[Annotation, list[str] | None]) -> Tagged:
    """A subdivision has all the words, as the annotator divided them."""
    values = [word.value for word in words]
    stretches = stretches_of(values, [_of_word(tags[word]) for word in words])
    return Tagged(" ".join(values), stretches, subdivided=True, unplaced=any(tags[word] is None for word in words))


def _found_in_text(whole: Annotation, words: list[Annotation], tags: dict[Annotation, list[str] | None]) -> Tagged:
    """``Included_In`` may have only some of the words. One that is said twice is told by its time."""
    stretches, start, unplaced = [], 0, False
    complete = len(words) == len(whole.value.split())
    for word in words:
        pattern = re.compile(rf"(?<![^\W\u2e80-\ud7ff]){re.escape(word.value)}(?![^\W\u2e80-\ud7ff])", re.I)
        places = [found.span() for found in pattern.finditer(whole.value, start, start + 5000)]
        if places and not complete and whole.end > whole.start and not isnan(word.start):
            expected = len(whole.value) * (word.start - whole.start) / (whole.end - whole.start)
            places.sort(key=lambda place: abs(place[0] - expected))
        if places:
            stretches.append((*places[0], _of_word(tags[word])))
            start = places[0][1]
        unplaced |= tags[word] is None or bool(tags[word] and not places)
    return Tagged(whole.value, tuple(stretches), unplaced=unplaced)
