"""The few classes of word that tell a clause from a phrase, from a corpus's glosses or from short lists."""

import re
import tomllib
from enum import IntEnum, auto
from pathlib import Path

import numpy as np
import pandas as pd

from dialogcs.mixing.arrays import is_true, key_codes
from dialogcs.mixing.tag_phrases import is_interjection, plain_spelling


class WordClass(IntEnum):
    """``word_classes.toml`` explains those that are listed.

    A ``VERB`` may or may not be finite. An ``UNKNOWN`` word has neither a list nor a part of speech.
    """

    FINITE = auto()
    SUBJECT = auto()
    CLITIC = auto()
    CONJUNCTION = auto()
    PREPOSITION = auto()
    DETERMINER = auto()
    FUNCTION = auto()
    ADVERB = auto()
    INTERJECTION = auto()
    VERB = auto()
    CONTENT = auto()
    UNKNOWN = auto()


_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_LISTED = {
    language: {word: kind for kind in reversed(WordClass) for word in lists.get(kind.name.lower(), "").split()}
    for language, lists in _LISTS.items()
}
_BY_POS = {
    "AUX": WordClass.FUNCTION,
    "CCONJ": WordClass.CONJUNCTION,
    "SCONJ": WordClass.CONJUNCTION,
    "ADP": WordClass.PREPOSITION,
    "DET": WordClass.DETERMINER,
    "PRON": WordClass.FUNCTION,
    "PART": WordClass.FUNCTION,
    "INTJ": WordClass.INTERJECTION,
}
# The parts of speech of each list's words. With another, a word is not the listed one: *can* as a noun.
_FITTING = {
    WordClass.FINITE: ("AUX", "VERB", "PRON"),
    WordClass.SUBJECT: ("PRON",),
    WordClass.CLITIC: ("PRON",),
    WordClass.CONJUNCTION: ("CCONJ", "SCONJ", "ADV"),
    WordClass.PREPOSITION: ("ADP", "SCONJ", "PART"),
    WordClass.DETERMINER: ("DET", "PRON"),
    WordClass.FUNCTION: ("PRON", "PART", "ADV", "AUX", "ADP"),
    WordClass.ADVERB: ("ADV", "NOUN"),
}
_NO_POS = ("X", "", "_")


def _word_class(text: str, language: str, pos: str, has_gloss: bool, finite: bool) -> WordClass:
    word, lists = plain_spelling(text), _LISTS.get(language)
    listed = _LISTED.get(language, {}).get(word)
    if listed and (pos in _NO_POS or pos in _FITTING[listed]):
        return listed
    if is_interjection(word, language):
        return WordClass.INTERJECTION
    if finite or (pos == "AUX" and not has_gloss):
        return WordClass.FINITE
    if pos in _BY_POS:
        return _BY_POS[pos]
    endings = (lists or {}).get("finite_endings")
    if endings and not has_gloss and pos in ("VERB", "X", "") and re.fullmatch(f"..+({endings})", word):
        return WordClass.FINITE
    if pos == "VERB" and not has_gloss:
        return WordClass.VERB
    return WordClass.CONTENT if lists or has_gloss or pos not in _NO_POS else WordClass.UNKNOWN


def glossed(tokens: pd.DataFrame) -> np.ndarray:
    """Of which tokens a gloss says whether they are finite verbs."""
    return tokens["finite"].notna().to_numpy() if "finite" in tokens else np.zeros(len(tokens), dtype=bool)


def classify_words(tokens: pd.DataFrame, at: np.ndarray, languages: np.ndarray) -> np.ndarray:
    """The ``WordClass`` of these tokens, given their languages: by their parts of speech, refined by the lists."""
    own = tokens.filter(["text", "pos", "finite"]).iloc[at]
    facts = own[["text", "pos"]].assign(language=languages, glossed=glossed(own), finite=is_true(own, "finite"))
    codes, distinct = key_codes(facts)
    classes = [
        _word_class(str(text), language, pos.upper() if isinstance(pos, str) else "", *gloss)
        for text, pos, language, *gloss in distinct.itertuples(index=False, name=None)
    ]
    return np.array(classes, dtype=np.int8)[codes]
