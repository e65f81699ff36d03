"""Which tokens are words, and which of those show a choice of language."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from corpora_adapters.interface import language_code

VOCALISATIONS = ("mm", "mmm", "mhm", "mmhm", "hm", "hmm", "uh", "uhuh", "uhhuh", "huh", "ah", "eh", "um@eng")
"""Words that are no choice of language, whatever their tag. ``um@eng`` is one only where it is tagged English."""


def language_words(tokens: pd.DataFrame, vocalisations: Iterable[str] = VOCALISATIONS) -> tuple[np.ndarray, list[str]]:
    """Each token's language as a position in the list of languages; -1 unless it is a language word."""
    language, languages = pd.factorize(tokens["language"].to_numpy())
    language[tokens["kind"].to_numpy() != "word"] = -1

    sounds_in = defaultdict(set)  # By language; "" is any.
    for entry in vocalisations:
        sound, _, only = entry.strip().lower().partition("@")
        sounds_in[language_code(only) if only else ""].add(sound)
    if sounds_in:
        text = pd.Index(tokens["text"].to_numpy(), dtype=object)
        all_sounds = set().union(*sounds_in.values())
        spellings = [form for form in set(text.tolist()) if str(form).lower() in all_sounds]
        any_sound = np.flatnonzero(text.isin(spellings))
        for only, sounds in sounds_in.items():
            found = any_sound[text[any_sound].isin([form for form in spellings if str(form).lower() in sounds])]
            if only:
                found = found[np.isin(language[found], np.flatnonzero(languages == only))]
            language[found] = -1
    return language, list(languages)
