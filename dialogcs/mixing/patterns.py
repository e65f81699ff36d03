"""Muysken's patterns of mixing: which language frames each part of a sentence, and how the other stands in it."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from dialogcs.mixing.word_classes import WordClass

# So many words are taken for a clause although no finite verb is seen; fewer, where one could be there unseen.
LONG_STRETCH = 7
LONG_UNKNOWN_STRETCH = 4

_OF_A_CLAUSE = {WordClass.FINITE, WordClass.SUBJECT, WordClass.CLITIC}
_NEEDS_MORE = {WordClass.DETERMINER, WordClass.PREPOSITION}
_GRAMMAR = {*_OF_A_CLAUSE, *_NEEDS_MORE, WordClass.FUNCTION}
_OUTSIDE_THE_CLAUSE = {WordClass.CONJUNCTION, WordClass.INTERJECTION}


class Pattern(StrEnum):
    """How two languages meet inside a sentence, after Muysken (2000).

    Attributes:
        INSERTION: A word or phrase fills a place in a clause of the other language.
        ALTERNATION: Each language has a clause of its own, or one gives only a conjunction or an adjunct at the edge.
        TAG: A filler, interjection or set phrase, such as *you know*.
        UNCLEAR: The words are no constituent, or nothing shows which language frames them.

    Example:
        >>> Pattern.INSERTION == "insertion"
        True
    """

    INSERTION = auto()
    ALTERNATION = auto()
    TAG = auto()
    UNCLEAR = auto()


class Stretch(NamedTuple):
    """A run of words in one language: their ``WordClass``es, and whether they are nothing but a tag."""

    language: int
    classes: tuple[int, ...]
    is_tag: bool

    @property
    def unfinished(self) -> bool:
        return not self.is_tag and self.classes[-1] in _NEEDS_MORE


class Reading(NamedTuple):
    """The language that frames a stretch. If that is not its own, it is embedded, and has a ``pattern``."""

    frame: int
    pattern: Pattern | None


@lru_cache(maxsize=1 << 14)
def read_sentence(stretches: tuple[Stretch, ...]) -> list[Reading]:
    """How each stretch of a mixed sentence stands in it. Where the frame changes, the languages alternate."""
    clauses = [at for at in range(len(stretches)) if _is_clause(stretches, at)]
    if clauses:
        frames, decided = _frames_of_clauses(stretches, clauses), True
    else:
        language, decided = _language_of_phrase(stretches)
        frames = [language] * len(stretches)
    inside = [at for at, stretch in enumerate(stretches) if any(_weight(stretch))] or [0]
    readings = []
    for at, (stretch, frame) in enumerate(zip(stretches, frames, strict=True)):
        if stretch.language == frame:
            pattern = None
        elif stretch.is_tag:
            pattern = Pattern.TAG
        else:
            pattern = _embedded_pattern(stretches, at, nested=inside[0] < at < inside[-1])
            if pattern == Pattern.INSERTION and not decided:
                pattern = Pattern.UNCLEAR
        readings.append(Reading(frame, pattern))
    return readings


def _is_clause(stretches: Sequence[Stretch], at: int) -> bool:
    """Whether a stretch has a finite verb or a subject of its own, or is too long to be a phrase."""
    classes = stretches[at].classes
    if stretches[at].is_tag:
        return False
    if len(classes) == 1:
        # After a determiner, a word that looks like a verb is a noun: "el can".
        return classes[0] == WordClass.FINITE and not _fills_a_slot(stretches, at)
    long = LONG_UNKNOWN_STRETCH if WordClass.UNKNOWN in classes or WordClass.VERB in classes else LONG_STRETCH
    return not _OF_A_CLAUSE.isdisjoint(classes) or len(classes) >= long


def _fills_a_slot(stretches: Sequence[Stretch], at: int) -> bool:
    """Whether the word before a stretch is a determiner or preposition, which it completes."""
    return at > 0 and stretches[at - 1].unfinished


def _weight(stretch: Stretch) -> tuple[int, int]:
    """How much a stretch has of what frames a sentence: grammatical words first, and then any words."""
    if stretch.is_tag:
        return 0, 0
    inside = [kind for kind in stretch.classes if kind not in _OUTSIDE_THE_CLAUSE]
    if WordClass.UNKNOWN in inside:
        return len(inside) // 2, len(inside)  # About every other word of a language is grammatical.
    return sum(kind in _GRAMMAR for kind in inside), len(inside)


def _language_of_phrase(stretches: Sequence[Stretch]) -> tuple[int, bool]:
    """The language that frames a sentence without a verb, and whether it leads. In a tie it is the first."""
    grammar, words = Counter[int](), Counter[int]()
    for at, stretch in sorted(enumerate(stretches), key=lambda pair: pair[1].is_tag):
        # What completes another language's determiner or preposition frames nothing: "el pedicure no".
        grammatical, all_words = (0, 0) if _fills_a_slot(stretches, at) else _weight(stretch)
        grammar[stretch.language] += grammatical
        words[stretch.language] += all_words
    first, second, *_ = sorted(words, key=lambda language: (grammar[language], words[language]), reverse=True)
    return first, (grammar[first], words[first]) != (grammar[second], words[second])


def _frames_of_clauses(stretches: Sequence[Stretch], clauses: list[int]) -> list[int]:
    """Each stretch goes with a clause beside it. Two clauses meet where the least is left in the wrong frame."""
    frames = [stretches[clauses[0]].language] * (clauses[0] + 1)
    for left, right in pairwise(clauses):
        before, after = stretches[left].language, stretches[right].language
        lead, best, meeting = 0, 0, left
        for at in range(left + 1, right):
            weight = 0 if _fills_a_slot(stretches, at) else sum(_weight(stretches[at]))
            if stretches[at].language == before:
                lead += weight
            if stretches[at].language == after:
                lead -= weight
            if lead >= best:
                best, meeting = lead, at
        frames += [before] * (meeting - left) + [after] * (right - meeting)
    return frames + [frames[-1]] * (len(stretches) - len(frames))


def _embedded_pattern(stretches: Sequence[Stretch], at: int, nested: bool) -> Pattern:
    """The pattern of a stretch that is no clause. It is ``nested`` if the sentence goes on at both its sides."""
    classes = [kind for kind in stretches[at].classes if kind != WordClass.INTERJECTION] or [WordClass.CONTENT]
    kinds, first, last = set(classes), classes[0], classes[-1]
    following = stretches[at + 1].classes[0] if at + 1 < len(stretches) else None
    fills_a_slot = _fills_a_slot(stretches, at)
    peripheral = not (nested or fills_a_slot)

    if WordClass.UNKNOWN in kinds:
        return Pattern.UNCLEAR if peripheral and len(classes) > 1 else Pattern.INSERTION
    if first == WordClass.CONJUNCTION or (last == WordClass.CONJUNCTION and following is not None):
        return Pattern.ALTERNATION
    if fills_a_slot and (classes == [WordClass.FINITE] or (first == WordClass.CONTENT and following is None)):
        return Pattern.INSERTION
    has_head = not kinds.isdisjoint({WordClass.CONTENT, WordClass.VERB, WordClass.ADVERB})
    is_whole = has_head or (first == WordClass.PREPOSITION and len(classes) > 1)
    if not is_whole or last in (WordClass.DETERMINER, WordClass.CONJUNCTION):
        return Pattern.UNCLEAR
    begins_with = next((kind for kind in classes if kind != WordClass.ADVERB), WordClass.ADVERB)
    is_adjunct = begins_with in (WordClass.ADVERB, WordClass.PREPOSITION)
    is_dislocated = following == WordClass.SUBJECT  # The clause after it is complete without it.
    return Pattern.ALTERNATION if peripheral and (is_adjunct or is_dislocated) else Pattern.INSERTION
