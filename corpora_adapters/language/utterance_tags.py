"""Tokens that take their language from a tag on the whole utterance."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from corpora_adapters.errors import Note
from corpora_adapters.language.tags import interpret

_NO_ONE_LANGUAGE = ("mixed", "ambiguous")
_SEVERAL = re.compile(
    r"(?i)bi(lingual)?|multi(ple|lingual)?|code.?(switch|mix).*|cm|csw|switch.*|\w+(n?glish)|.*[,;|/ ].*"
)


def tagged_by_utterance(
    tokens: dict[str, np.ndarray], tags: np.ndarray, meanings: Mapping[str, str], notes: list[Note]
) -> dict[str, np.ndarray]:
    """The tokens, each word with its utterance's tag unless it is marked with one of its own.

    A tag such as ``mixed`` or ``eng, spa`` says that an utterance has several languages, not that each word is
    mixed, so those words stay untagged. Beside two other languages, ``CS`` is such a tag and not Czech.
    """
    tokens = dict(tokens)
    none = np.full(len(tokens["row"]), None)
    marked, language, kind = pd.notna(tokens.get("tag", none)), tokens.pop("language", none), tokens.pop("kind", none)
    word = kind != "other"
    row = tokens["row"]
    codes, found = pd.factorize(tags)
    of_words = [_of_words(tag, found, meanings) for tag in found]
    # Each list ends with the value for a missing tag, whose code is -1.
    tag = np.array([*(tag or None for tag in of_words), None], dtype=object)[codes]
    several = np.array([*(tag is None for tag in of_words), False])[codes]
    mixed = np.array([*(_kind(tag, meanings) in _NO_ONE_LANGUAGE for tag in found), False])[codes]
    mixed_word = mixed & (np.bincount(row, word, len(tags)) <= 1)
    tag[mixed_word], several[mixed_word] = tags[mixed_word], False
    # Where such an utterance has no marks, the language for unmarked words would contradict its tag.
    unsettled = several & (np.bincount(row, marked & word, len(tags)) == 0)
    language = np.where(unsettled[row], "untagged", language)
    if count := len(np.unique(row[several[row] & word & (unsettled[row] | pd.isna(language))])):
        message = "an utterance tagged as having several languages does not say which word has which."
        notes.append(Note("untagged words", f"{message} Give `languages=` to have them tagged.", times=count))
    # A word's own mark comes first, then its row's tag, and last the language that the user gave to unmarked words.
    own = np.where(pd.notna(language), language, kind)
    choices = [np.array("other", object), own, tag[row]]
    return tokens | {"tag": np.select([~word, marked, pd.notna(tag)[row]], choices, language)}


def _kind(tag: str, meanings: Mapping[str, str]) -> str | None:
    meaning = interpret(tag, meanings)
    return meaning and meaning.kind


def _of_words(tag: str, found: np.ndarray, meanings: Mapping[str, str]) -> str | None:
    """The tag for an utterance's words; ``None`` if they are in several languages."""
    kind = _kind(tag, meanings)
    if tag.lower() == "cs" and "cs" not in {str(own).lower() for own in meanings}:
        others = [other for other in found if other.lower() != "cs" and _kind(other, meanings) == "word"]
        return None if len(others) > 1 or (tag == "CS" and not any(map(str.isupper, others))) else tag
    return None if kind in _NO_ONE_LANGUAGE or (kind is None and _SEVERAL.fullmatch(tag[:200])) else tag
