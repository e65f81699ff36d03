"""Characters whose names may be two spellings of one."""

import re
from collections import defaultdict
from itertools import combinations

import pandas as pd

from corpora_adapters.transcripts import Transcripts

__all__ = ["near_spellings"]

_COLUMNS = ["film", "speaker", "speeches", "same_as", "same_as_speeches"]
_SOUNDS = [("EE", "I"), ("OO", "U"), ("KSH", "X"), ("PH", "F"), ("W", "V"), ("Y", "I"), ("Z", "J")]
_LARGEST_FAMILY = 12


def near_spellings(transcripts: Transcripts) -> pd.DataFrame:
    """Pairs of speakers in one film who may be one character, such as RAJVEER and RAJVIR. Nothing is merged.

    Two names are near if they sound alike in romanised spelling, or differ by a letter or a swap of two.
    Names with different numbers (COP 1, COP 2) are not. ``same_as`` is the one with more speeches.
    """
    speakers = transcripts.speakers
    if "film" not in speakers:
        return pd.DataFrame(columns=_COLUMNS)
    speakers = speakers[speakers["film"].notna()]
    speeches = transcripts.utterances["speaker"].value_counts().to_dict()
    families = defaultdict(set)
    for speaker, name, film in zip(speakers["speaker"], speakers["name"], speakers["film"], strict=True):
        for form in _forms(str(name)):
            families[film, form].add(speaker)
    pairs = {
        (film, *sorted(pair, key=lambda speaker: (speeches.get(speaker, 0), speaker)))
        for (film, _), family in families.items()
        if len(family) <= _LARGEST_FAMILY
        for pair in combinations(family, 2)
    }
    rows = [(film, rare, speeches.get(rare, 0), usual, speeches.get(usual, 0)) for film, rare, usual in pairs]
    return pd.DataFrame(sorted(rows), columns=_COLUMNS)


def _forms(name: str) -> set[tuple[str, ...]]:
    """What near names share: the name's sound, or its letters with one left out; and any numbers in it."""
    name = name.upper()[:60]
    numbers = re.findall(r"\d+|\b[A-Z]$|^MRS?\b|^MS\b", name)
    letters = sound = re.sub(r"[\d\s.#'-]", "", name)
    for spelling, plain in _SOUNDS:
        sound = sound.replace(spelling, plain)
    forms = {("sound", re.sub(r"(.)\1+", r"\1", sound)), ("letters", letters)}
    for form in (letters, sound):
        if len(form) >= 5:
            forms |= {
                ("letters", form),
                *(("letters", form[:at] + form[at + 1 :]) for at in range(1, len(form))),
            }
    forms |= {
        ("letters", letters[:at] + letters[at + 1 :]) for at in range(1, len(letters)) if letters[at] == letters[at - 1]
    }
    return {(*form, *numbers) for form in forms}
