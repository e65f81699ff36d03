"""Transcripts in many formats, as four tables or as a ConvoKit corpus."""

from typing import TYPE_CHECKING

from corpora_adapters.errors import InputError
from corpora_adapters.lazy import lazy_exports

if TYPE_CHECKING:
    from corpora_adapters.reading import load_corpus, read
    from corpora_adapters.transcripts import Transcripts

__all__ = ["InputError", "Transcripts", "load_corpus", "read"]

# Imported on first use, so that a command's --help does not wait for pandas.
__getattr__ = lazy_exports(__name__, {"transcripts": ["Transcripts"], "reading": ["load_corpus", "read"]})


def __dir__() -> list[str]:
    return __all__
