"""The keyword options of ``read``."""

from collections.abc import Mapping
from dataclasses import dataclass, field

__all__ = ["ReadOptions"]


@dataclass(frozen=True)
class ReadOptions:
    """How to read. Each format uses the options that concern it.

    Attributes:
        encoding: The text encoding, if it is not UTF-8, UTF-16 or Windows-1252.
        tags: What the source's own tags mean: ``{"lang1": "eng", "fw": "other"}``.
        tag_field: In a ConvoKit corpus, the utterance metadata field that holds the language tags.
        token_field: In a ConvoKit corpus, the field that holds the words which those tags belong to.
        skip_bad_files: Leave out a file that cannot be read, and note it, instead of stopping.
    """

    encoding: str | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    tag_field: str | None = None
    token_field: str | None = None
    skip_bad_files: bool = False
