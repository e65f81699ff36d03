"""A user's overrides, checked against the tagger and the text."""

import warnings
from collections.abc import Collection, Mapping

from corpora_adapters.interface import Meaning, interpret, language_name
from dialogcs.errors import AnalysisError, DialogcsWarning
from dialogcs.lid.corrections import Tokens
from dialogcs.lid.untrained.forms import folded
from dialogcs.lid.untrained.lexicon import supported_languages

__all__ = ["Overrides", "override_meanings", "warn_of_unused"]

Overrides = Mapping[str, str] | Mapping[Tokens, str] | Mapping[str | Tokens, str]
"""A language or a kind for each of some words, or tokens."""

_SHOWN = 8


def _slip(typed: str, code: str) -> bool:
    """Whether one code is the other with its letters out of order, or with one of them wrong."""
    return sorted(typed) == sorted(code) or sum(a == b for a, b in zip(typed, code, strict=False)) == 2


def override_meanings(
    overrides: Overrides, meanings: Mapping[str, str], languages: Collection[str]
) -> dict[str | Tokens, Meaning]:
    """What each word, in lower case, is to be.

    A language that is not among ``languages`` gets a warning. Most strings of three letters are some language's
    code, so a little-known code that is one slip from an expected one is refused.
    """
    found: dict[str | Tokens, Meaning] = {}
    new: dict[str, str] = {}
    for key, label in overrides.items():
        word = key if isinstance(key, str) else key[0]
        if (meaning := interpret(label, meanings)) is None:
            raise AnalysisError(
                f"the override {label!r} for {word!r} is not understood. Give a language (spa, es, Spanish), or "
                "name, mixed, ambiguous or other."
            )
        found[folded(key) if isinstance(key, str) else Tokens(*key)], code = meaning, meaning.language
        if code is None or code in languages:
            continue
        meant = [language for language in languages if _slip(code, language)]
        if meant and label.strip().lower() == code and code not in supported_languages():
            raise AnalysisError(
                f"the override {label!r} for {word!r} is the code of {language_name(code)}. Did you mean "
                f"{meant[0]!r}? If not, write the language's name in full."
            )
        new.setdefault(code, word)
    expected = f"is none of {', '.join(languages)}" if languages else "no other word has"
    for code, word in new.items():
        warnings.warn(
            f"the override for {word!r} brings in {language_name(code)} ({code}), which {expected}. "
            "It will count as a language of its own.",
            DialogcsWarning,
            stacklevel=3,
        )
    return found


def warn_of_unused(overrides: Collection[str], used: Collection[str], source: str | None) -> None:
    """Say which overrides are not among the words ``used``."""
    if unused := [word for word in overrides if word not in used]:
        more = f" and {len(unused) - _SHOWN:,} more" * (len(unused) > _SHOWN)
        warnings.warn(
            f"the overrides for {', '.join(map(repr, unused[:_SHOWN]))}{more} changed nothing in "
            f"{source or 'this text'}: there is no such word, or it has a person's tag, which only "
            "`retag=True` replaces.",
            DialogcsWarning,
            stacklevel=3,
        )
