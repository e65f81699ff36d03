"""Transcripts in many formats, as four tables or as a ConvoKit corpus."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from corpora_adapters.errors import InputError

if TYPE_CHECKING:
    from corpora_adapters.reading import load_corpus, read
    from corpora_adapters.transcripts import Transcripts

__all__ = ["InputError", "Transcripts", "load_corpus", "read"]

# Imported on first use, so that a command's --help does not wait for pandas.
_MODULES = {"Transcripts": "transcripts", "load_corpus": "reading", "read": "reading"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
