"""A small record of what a file holds, by which files are compared without being in memory together."""

import re
import zlib
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters.building.document import Coded, Document, as_array
from corpora_adapters.files.sources import Source
from corpora_adapters.overlaps.splits import Piece, pieces_of
from corpora_adapters.speakers.names import folded
from corpora_adapters.tables import Tables, places_in_runs, run_starts

WORDS_FOR_A_PASSAGE = 8
"""One passage is kept for about this many words. Their own words choose which, so two copies keep the same."""

_PASSAGE_LENGTH = 12
_FEW_WORDS = 8
_LONG_UTTERANCE = 5  # Words.
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_NOT_LETTERS = re.compile(r"[\W\d_]+")


class Outline(NamedTuple):
    """One file.

    Attributes:
        source: Its name.
        suffix, size: Those of the file.
        conversations: Their ids. The next three have a value for each.
        words: How many words it has.
        wording: A checksum of the words, whatever their letter case, punctuation or cutting into utterances.
        tagging: A checksum of their languages.
        passages: A sample of its runs of twelve words: the conversation's number, the place in it, and a checksum.
        utterances: Those of five words or more: the conversation's number, and a checksum.
        corrected: Whether the user has corrected tags or texts in it.
        tagged: Whether most words have tags.
        automatic: Whether a tagger has been through it.
        detail: How much else it says: how many attributes of speakers, and whether parts of speech.
        pieces: In a table, its conversations.
    """

    source: str
    suffix: str
    size: int
    conversations: np.ndarray
    words: np.ndarray
    wording: np.ndarray
    tagging: np.ndarray
    passages: tuple[np.ndarray, np.ndarray, np.ndarray]
    utterances: tuple[np.ndarray, np.ndarray]
    corrected: bool
    tagged: bool
    automatic: bool
    detail: tuple[int, bool]
    pieces: list[Piece]


def outline(source: Source, content: Document | Tables) -> Outline:
    """The outline of finished tables, or of a document whose tokens are complete."""
    assert content.tokens is not None
    tokens = content.tokens
    if isinstance(content, Tables):
        row, topics = content.token_rows(), set(content.notes["topic"])
    else:
        row, topics = np.asarray(tokens["row"], dtype=int), {note.topic for note in content.notes}
    numbers, ids = pd.factorize(np.asarray(content.utterances["conversation"], dtype=object))
    word = _checksums(tokens["text"])
    spoken = np.flatnonzero(word)
    spoken = spoken[np.lexsort((row[spoken], numbers[row[spoken]]))]
    conversation, word = numbers[row[spoken]], word[spoken]
    language = _checksums(tokens["language"])[spoken] if "language" in tokens else np.zeros_like(word)
    if len(pd.unique(word)) < _FEW_WORDS:  # Invented data, whose words only carry the tags.
        word = word + language
    place = places_in_runs(run_starts(conversation))
    speakers = () if content.speakers is None else content.speakers
    return Outline(
        str(source),
        source.suffix,
        source.size,
        ids,
        np.bincount(conversation, minlength=len(ids)),
        checksum_in_order(word, place, conversation, len(ids)),
        checksum_in_order(language, place, conversation, len(ids)),
        _passages(word, conversation, place),
        _utterances(word, conversation, row[spoken]),
        corrected=bool(topics & {"corrected tag", "edited text"}),
        tagged=bool(2 * np.count_nonzero(language) > len(language)),
        automatic="automatic" in tokens,
        detail=(len(list(speakers)), "pos" in tokens and bool(pd.notna(as_array(tokens["pos"])).any())),
        pieces=pieces_of(str(source), content) if isinstance(content, Document) else [],
    )


def _checksums(texts: object) -> np.ndarray:
    """A number for each text's letters, 0 if it has none."""
    codes, found = (texts.codes, texts.values) if isinstance(texts, Coded) else pd.factorize(as_array(texts))
    found = [text or "" for text in found]
    letters = (text.casefold() if text.isalpha() else _NOT_LETTERS.sub("", folded(text)) for text in found)
    return np.array([*map(zlib.crc32, map(str.encode, letters)), 0], dtype=np.uint64)[codes]


def checksum_in_order(values: np.ndarray, place: np.ndarray, group: np.ndarray, groups: int) -> np.ndarray:
    """A checksum for each group, of its values and their places in it."""
    sums = np.zeros(groups, dtype=np.uint64)
    np.add.at(sums, group, pd.util.hash_array(values + place.astype(np.uint64) * _MIXER))
    return sums


def _passages(
    word: np.ndarray, conversation: np.ndarray, place: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    count = max(len(word) - _PASSAGE_LENGTH + 1, 0)
    checksum = np.zeros(count, dtype=np.uint64)
    for offset in range(_PASSAGE_LENGTH):
        checksum = (checksum + word[offset : offset + count]) * _MIXER
    within = conversation[:count] == conversation[len(word) - count :]
    kept = np.flatnonzero(within & (checksum < np.uint64(2**64 // WORDS_FOR_A_PASSAGE)))
    return conversation[kept].astype(np.int32), place[kept].astype(np.int32), checksum[kept]


def _utterances(word: np.ndarray, conversation: np.ndarray, row: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    starts = run_starts(row)
    utterance = np.cumsum(starts) - 1
    checksum = checksum_in_order(word, places_in_runs(starts), utterance, starts.sum())
    long = np.bincount(utterance) >= _LONG_UTTERANCE
    return conversation[starts][long].astype(np.int32), checksum[long]
