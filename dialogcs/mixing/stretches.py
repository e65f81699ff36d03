"""A corpus's sentences, cut into stretches of one language, and how each stands in its sentence."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from corpora_adapters.interface import run_starts
from dialogcs.mixing.arrays import joined, mapped
from dialogcs.mixing.patterns import Stretch, read_sentence
from dialogcs.mixing.tag_phrases import LONGEST_TAG, TagPhrases, is_interjection, plain_spelling
from dialogcs.mixing.word_classes import WordClass, classify_words
from dialogcs.mixing.words import Words

Phrases = Mapping[str, Iterable[str]] | None

_SENTENCE_END = re.compile(r"\.|[.!?]*[!?।॥。！？؟۔][.!?]*")
_TITLE = re.compile(r"(?i:mrs?|ms|dra?|sra?|srta|st|prof|vs|etc)|[A-HJ-Z]")


class Stretches(NamedTuple):
    """The runs of one language within a sentence, in spoken order.

    Attributes:
        first, length: Where each begins among the language words, and how many it has.
        opens, closes: Whether it is the first of its sentence, and whether the last.
        language, frame: Its language, and the one that frames it.
        pattern: Its ``Pattern`` where those two differ, and otherwise ``None``.
        unfinished: Whether it ends in a determiner or preposition, which the next stretch completes.
    """

    first: np.ndarray
    length: np.ndarray
    opens: np.ndarray
    closes: np.ndarray
    language: np.ndarray
    frame: np.ndarray
    pattern: np.ndarray
    unfinished: np.ndarray

    @property
    def embedded(self) -> np.ndarray:
        return self.language != self.frame


def sentence_numbers(words: Words) -> np.ndarray:
    """A number for each token, which rises at a full stop, question mark or the like inside an utterance."""
    text = words.text
    marks = np.ones(len(text), dtype=bool)
    marks[words.token] = False
    marks = np.flatnonzero(marks)
    marks = marks[mapped(_SENTENCE_END.fullmatch, text[marks], bool)]
    after_title = (text[marks] == ".") & mapped(_TITLE.fullmatch, text[marks - 1], bool)
    ends = np.zeros(len(text), dtype=np.int32)
    ends[marks[~after_title]] = 1
    return np.cumsum(ends, dtype=np.int32)


def find_stretches(words: Words, tag_phrases: Phrases = None) -> Stretches:
    """Cut the sentences into stretches, and read those that have more than one."""
    begins = run_starts(words.row, sentence_numbers(words)[words.token])
    first = np.flatnonzero(begins | run_starts(words.language))
    opens, language = begins[first], words.language[first]
    length, closes = np.diff(first, append=len(begins)), np.roll(opens, -1)
    patterns, unfinished = np.full(len(first), None), np.zeros(len(first), dtype=bool)
    found = Stretches(first, length, opens, closes, language, language.copy(), patterns, unfinished)
    mixed = np.flatnonzero(~(found.opens & found.closes))
    described = tuple(_describe(words, found, mixed, TagPhrases(tag_phrases)))
    bounds = [*np.flatnonzero(opens[mixed]).tolist(), len(mixed)]
    readings = [reading for start, stop in pairwise(bounds) for reading in read_sentence(described[start:stop])]
    found.frame[mixed] = [reading.frame for reading in readings]
    found.pattern[mixed] = [reading.pattern and reading.pattern.value for reading in readings]
    found.unfinished[mixed] = [stretch.unfinished for stretch in described]
    return found


def _describe(words: Words, found: Stretches, chosen: np.ndarray, phrases: TagPhrases) -> list[Stretch]:
    """These stretches, as ``read_sentence`` takes them."""
    first, length, language = found.first[chosen], found.length[chosen], found.language[chosen]
    own = np.flatnonzero(np.repeat(~(found.opens & found.closes), found.length))
    tokens, stops = words.token[own], np.cumsum(length)
    classes = classify_words(words.transcripts.tokens, tokens, words.languages[words.language[own]]).tolist()
    classes.append(WordClass.UNKNOWN)  # After the last.
    texts = joined(words.text[tokens], stops - length, stops)
    sides = (words.token[first] - 1, words.token[first + length - 1] + 1)
    before, after = (_neutral_words(words, at, words.row[first]) for at in sides)
    wordless = [~mapped(_has_letters, words.text.take(at, mode="clip"), bool) for at in sides]
    set_off = found.opens[chosen] | (found.closes[chosen] & (after == "")) | (wordless[0] & wordless[1])

    described, is_listed = [], cache(phrases.match)  # The same short stretches recur.
    columns = (language, stops - length, stops, texts, set_off, before, after)
    for code, start, stop, text, apart, left, right in zip(*(column.tolist() for column in columns), strict=True):
        kinds, is_tag = classes[start:stop], False
        if len(kinds) <= LONGEST_TAG:
            # Transcripts of speech have few commas, but a subject pronoun shows where a clause begins.
            apart = apart or classes[stop] in (WordClass.SUBJECT, WordClass.CLITIC)
            # A word that could be of either language may belong to the tag: "(sort) of", "you (know)".
            readings = {text, f"{left} {text}", f"{text} {right}"} if left or right else [text]
            listed = any(is_listed(reading, words.languages[code], apart) for reading in readings)
            is_tag = listed or set(kinds) == {WordClass.INTERJECTION}
        # It may also complete the phrase: "(top) of the hill", "in the (club)".
        if left and len(kinds) > 1 and kinds[0] in (WordClass.PREPOSITION, WordClass.CONJUNCTION):
            kinds.insert(0, WordClass.CONTENT)
        if right and kinds[-1] in (WordClass.DETERMINER, WordClass.PREPOSITION):
            kinds.append(WordClass.CONTENT)
        described.append(Stretch(code, tuple(kinds), is_tag))
    return described


def _has_letters(text: str) -> bool:
    return any(map(str.isalnum, text))


def _neutral_words(words: Words, at: np.ndarray, row: np.ndarray) -> np.ndarray:
    """The token ``at`` each place if it is a name or an ambiguous or mixed word of this row, and no filler; or ""."""
    inside = at.clip(0, len(words.text) - 1)
    text, kind = words.text[inside], words.transcripts.tokens["kind"].iloc[inside]
    neutral = (at == inside) & (words.token_row[inside] == row) & kind.isin(["name", "ambiguous", "mixed"]).to_numpy()
    neutral[neutral] = ~mapped(lambda word: is_interjection(plain_spelling(word), "eng"), text[neutral], bool)
    return np.where(neutral, text, "")
