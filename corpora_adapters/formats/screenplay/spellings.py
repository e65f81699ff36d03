"""Characters whose names may be two spellings of one."""

import re
from functools import lru_cache
from itertools import combinations

import pandas as pd

from corpora_adapters.errors import Note
from corpora_adapters.transcripts import Transcripts

_COLUMNS = ["film", "speaker", "speeches", "same_as", "same_as_speeches"]
_SOUNDS = [("EE", "I"), ("OO", "U"), ("KSH", "X"), ("PH", "F"), ("W", "V"), ("Y", "I"), ("Z", "J")]
_DOUBLE = re.compile(r"(.)\1+")
_TWO_WORDS = re.compile(r"(?:MR|DR|SR|DON|SHRI)\.? (?P<titled>\w+)|(?P<first>[^\W\d]{4,}) [^\W\d]{2,}")


def near_spellings(transcripts: Transcripts) -> pd.DataFrame:
    """Pairs of speakers in one film who may be one character, such as RAJVEER and RAJVIR. Nothing is merged.

    Two names are near if they sound alike in romanised spelling, or differ by a letter or a swap of two,
    or if one is the other with a title or a surname.
    Names with different numbers (COP 1, COP 2) are not.

    Args:
        transcripts: Screenplays, as ``read`` gives them.

    Returns:
        A row for each pair. ``same_as`` is the name of the one with more speeches; with ``speaker`` it makes a
        speaker table.

    Example:
        >>> from corpora_adapters import read
        >>> near_spellings(read("examples/chai-script.txt"))[["speaker", "same_as"]].to_numpy().tolist()
        [['chai-script:RAJVEER', 'RAJVIR']]
    """
    speakers = transcripts.speakers
    if "film" not in speakers:
        return pd.DataFrame(columns=_COLUMNS)
    speeches = transcripts.utterances["speaker"].value_counts().reindex(speakers["speaker"], fill_value=0)
    speakers = speakers.assign(speeches=speeches.to_numpy()).sort_values(["speeches", "speaker"])
    rows = [
        (film, rare.speaker, rare.speeches, usual.name, usual.speeches)
        for film, cast in speakers.groupby("film")
        for rare, usual in combinations(cast.itertuples(), 2)
        if _are_near(str(rare.name).upper(), str(usual.name).upper())
    ]
    return pd.DataFrame(sorted(rows), columns=_COLUMNS)


def split_characters(transcripts: Transcripts) -> list[tuple[str, Note]]:
    """For each film with near spellings, its file and a note of them, those with most speeches first."""
    pairs = near_spellings(transcripts).sort_values("speeches", ascending=False, kind="stable")
    names = transcripts.speakers.set_index("speaker")["name"]
    scenes = transcripts.conversations
    notes = []
    for film, own in pairs.groupby("film"):
        listed = ", ".join(f"{names[pair.speaker]} and {pair.same_as}" for pair in own.head(5).itertuples())
        message = (
            f"these count as two speakers, and may be one: {listed}{', and more' if len(own) > 5 else ''}. "
            "To merge a pair, give `speakers=` a table with the columns speaker and same_as."
        )
        source = scenes.loc[scenes["film"] == film, "source"].iloc[0]
        notes.append((source, Note("split character", message, times=len(own))))
    return notes


def _are_near(one: str, other: str) -> bool:
    return one == _short_form(other) or other == _short_form(one) or not _forms(one).isdisjoint(_forms(other))


@lru_cache(maxsize=4096)
def _forms(name: str) -> set[tuple[str, ...]]:
    """What near names share: the name's letters or its sound, whole or with one left out; and any numbers in it."""
    numbers = re.findall(r"\d+|\b[A-Z]$|^MRS?\b|^MS\b", name)
    letters = sound = re.sub(r"[\d\s.#'-]", "", name)
    for spelling, plain in _SOUNDS:
        sound = sound.replace(spelling, plain)
    forms = {letters, sound, *(_DOUBLE.sub(r"\1", form) for form in (letters, sound))}
    forms |= {form[:at] + form[at + 1 :] for form in (letters, sound) if len(form) >= 5 for at in range(1, len(form))}
    return {(form, *numbers) for form in forms}


def _short_form(name: str) -> str | None:
    """The name without a title, or without its surname."""
    parts = _TWO_WORDS.fullmatch(name)
    return parts["titled"] or parts["first"] if parts else None
