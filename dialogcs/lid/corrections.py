"""A person's corrections of tags, which replace a tagger's and a transcriber's alike."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import Meaning
from dialogcs.errors import AnalysisError, DialogcsWarning
from dialogcs.lid.untrained.forms import folded
from dialogcs.wording import count

__all__ = ["Tokens", "corrected"]


class Tokens(NamedTuple):
    """What a correction is for, as a key of ``overrides``: every token of a ``word``, whoever tagged it, or just one.

    Attributes:
        word: The word, in any letter case.
        utterance: For one token, its utterance's id.
        position: Its place among that utterance's tokens, from 0. Punctuation counts.
    """

    word: str
    utterance: str | None = None
    position: int | None = None


def corrected(transcripts: Transcripts, corrections: Mapping[Tokens, Meaning], source: str | None) -> Transcripts:
    """The transcripts with these tags, as a person's. The tokens' column ``corrected`` says ``word`` or ``token``."""
    tokens = transcripts.tokens
    codes, texts = pd.factorize(tokens["text"], use_na_sentinel=False)
    words = np.array([folded(str(text)) for text in texts], dtype=object)
    by_word = {folded(key.word): number for number, key in enumerate(corrections) if key.utterance is None}
    chosen = np.array([by_word.get(word, -1) for word in words], dtype=np.int32)[codes]
    chosen[(tokens["kind"] == "other").to_numpy()] = -1
    unused = set(by_word.values()) - set(pd.unique(chosen))

    named = np.flatnonzero(tokens["utterance"].isin({key.utterance for key in corrections}))
    rows = pd.Series(named).groupby(tokens["utterance"].iloc[named].to_numpy()).agg(list).to_dict()
    for number, (word, utterance, position) in enumerate(corrections):
        if utterance in rows:
            there = rows[utterance]
            if position not in range(len(there)) or words[codes[there[position]]] != folded(word):
                raise AnalysisError(
                    f"a correction is for {word!r} at position {position} of the utterance {utterance!r}, and that "
                    "word is not there. Has the text changed, or the way it is read? Mend or remove that row.",
                    source,
                )
            chosen[there[position]] = number
        elif utterance is not None:
            unused.add(number)
    if unused:
        first = list(corrections)[min(unused)]
        warnings.warn(
            f"{count(len(unused), 'correction')} changed nothing in {source or 'this text'}, which has no "
            f"{f'utterance {first.utterance!r}' if first.utterance else f'word {first.word!r}'}.",
            DialogcsWarning,
            stacklevel=3,
        )

    at = np.flatnonzero(chosen >= 0)
    language, kind = np.array(list(corrections.values()), dtype=object).T[:, chosen[at]]
    how = np.array(["word" if key.utterance is None else "token" for key in corrections], dtype=object)[chosen[at]]
    # The source's own tag goes too, since a tagger that is trained on these transcripts would learn it.
    changes = {"language": language, "kind": kind, "corrected": how, "tag": None}
    changes |= {"automatic": False, "confidence": np.nan} if "automatic" in tokens else {}
    tokens = tokens.copy(deep=False)
    for name, values in changes.items():
        column = tokens[name].to_numpy(copy=True) if name in tokens else np.full(len(tokens), None)
        column[at] = values
        tokens[name] = column
    return replace(transcripts, tokens=tokens)
