"""A person's corrections of tags (``overrides``): what they mean, and how they are applied."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import Meaning, interpret, language_name
from dialogcs.errors import AnalysisError
from dialogcs.lid.tagger import warn
from dialogcs.lid.untrained.forms import folded
from dialogcs.lid.untrained.lexicon import supported_languages
from dialogcs.wording import count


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


Overrides = Mapping[str, str] | Mapping[Tokens, str] | Mapping[str | Tokens, str]
"""A language or a kind for each of some words, or tokens."""


def _slip(typed: str, code: str) -> bool:
    """Whether one code is the other with its letters out of order, or with one of them wrong."""
    return sorted(typed) == sorted(code) or sum(a == b for a, b in zip(typed, code, strict=False)) == 2


def override_meanings(
    overrides: Overrides, meanings: Mapping[str, str], languages: Collection[str]
) -> dict[Tokens, Meaning]:
    """What each word or token is to be.

    A language that is not among ``languages`` gets a warning. Most strings of three letters are some language's
    code, so a little-known code that is one slip from an expected one is refused, unless it is from the
    explorer, whose dialog has shown the language's name.
    """
    found: dict[Tokens, Meaning] = {}
    new: dict[str, str] = {}
    for key, label in overrides.items():
        word = key if isinstance(key, str) else key[0]
        if (meaning := interpret(label, meanings)) is None:
            raise AnalysisError(
                f"the override {label!r} for {word!r} is not understood. Give a language (spa, es, Spanish), or "
                "name, mixed, ambiguous or other."
            )
        found[Tokens(key) if isinstance(key, str) else Tokens(*key)], code = meaning, meaning.language
        if code is None or code in languages:
            continue
        meant = [language for language in languages if _slip(code, language)]
        if meant and isinstance(key, str) and label.strip().lower() == code and code not in supported_languages():
            raise AnalysisError(
                f"the override {label!r} for {word!r} is the code of {language_name(code)}. Did you mean "
                f"{meant[0]!r}? If not, write the language's name in full."
            )
        new.setdefault(code, word)
    expected = f"is none of {', '.join(languages)}" if languages else "no other word has"
    for code, word in new.items():
        warn(
            f"the override for {word!r} brings in {language_name(code)} ({code}), which {expected}. "
            "It will count as a language of its own."
        )
    return found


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
        warn(
            f"{count(len(unused), 'correction')} changed nothing in {source or 'this text'}, which has no "
            f"{f'utterance {first.utterance!r}' if first.utterance else f'word {first.word!r}'}."
        )

    changed = chosen >= 0
    language, kind = np.array(list(corrections.values()), dtype=object)[chosen].T
    how = np.array(["word" if key.utterance is None else "token" for key in corrections], dtype=object)[chosen]
    # The source's own tag goes too, since a tagger that is trained on these transcripts would learn it.
    changes = {"language": language, "kind": kind, "corrected": how, "tag": None}
    changes |= {"automatic": False, "confidence": np.nan} if "automatic" in tokens else {}
    return with_columns(transcripts, changed, changes)


def with_columns(transcripts: Transcripts, changed: np.ndarray, values: Mapping[str, Any]) -> Transcripts:
    """A copy of the transcripts, in which the ``changed`` tokens have these ``values`` in these columns."""
    tokens = transcripts.tokens
    # ``assign`` would copy every column twice, and need twice the memory.
    columns = {name: column if name in values else column.copy() for name, column in tokens.items()}
    for name, new in values.items():
        column = np.where(changed, new, tokens.get(name))
        columns[name] = pd.Series(column, tokens.index, column.dtype)
    return replace(transcripts, tokens=pd.DataFrame(columns, copy=False))
