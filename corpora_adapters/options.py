"""The keyword options of ``read``."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeVar

from corpora_adapters.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


_Function = TypeVar("_Function", bound=Callable[..., object])
_FOR_ANY_INPUT = ("keep_unknown_tags", "skip_bad_files", "speakers", "keep_copies")
_CHOICES = {
    "blank_speaker": ("previous", "drop"),
    "date_order": ("dmy", "mdy", "ymd"),
    "brackets": ("speech", "remarks"),
    "unnamed_lines": ("speech", "translation"),
}


@dataclass(frozen=True)
class ReadOptions:
    """How to read. An option that concerns none of the files is refused.

    Attributes:
        encoding: The text encoding, if it is not recognised.
        tags: What the source's own tags mean: ``{"lang1": "eng", "fw": "other"}``.
        tag_field: In a ConvoKit corpus, the utterance metadata field that holds the language tags.
        token_field: In a ConvoKit corpus, the field that holds the words which those tags belong to.
        keep_unknown_tags: Read a tag of unknown meaning as ``untagged``, instead of stopping. Training uses this.
        skip_bad_files: Leave out a file that cannot be read, and note it, instead of stopping.
        speakers: A table of speakers' attributes, new names and links, as a file or a DataFrame.
        columns: Which of a table's columns is which, where the names are not usual ones:
            ``{"speaker": "Who", "conversation": "Film+Scene"}``. An empty name says that there is none.
        sheet: The one sheet of a workbook to read.
        blank_speaker: What a table's row with text and no speaker is: speech of the ``previous`` speaker, or
            something to ``drop``. By default it is an error.
        local_speakers: Whether a table's speakers are new people in each conversation. By default those are whose
            label is no name: ``A``, ``Speaker 1``, ``Interviewer``.
        local_conversations: Whether conversations of one name in two tables are different ones. By default their
            speakers, times and numbers tell.
        keep_copies: Read a conversation as often as the files hold it. By default it is read once.
        rows: Read only the rows of a table that have one of these values in each column: ``{"action": "message"}``.
        date_order: ``dmy``, ``mdy`` or ``ymd``, where the dates themselves do not show it.
        gap_hours: The silence after which a chat starts a new conversation: 6, or 0 for never. A table
            with times is parted only if this is given.
        tiers: The tiers that hold speech, in ELAN, Praat or EXMARaLDA. A name may have ``*`` for any characters.
        language_tiers: The tiers that give languages, likewise.
        pause: The silence that ends an utterance, where a tier has single words or pieces: 0.5 seconds.
        marks: The transcriber's own marks of language. ``italics``, ``bold``, ``underline``, or a mark with three dots
            for its words: ``{"italics": "eng", "*...*": "fra", "..._Q": "que"}``.
        unmarked: The language of the words that have no mark. By default they are left to the tagger.
        brackets: What single brackets hold, ``speech`` or ``remarks``. By default the notation tells.
        unnamed_lines: What the lines under a line of speech are, ``speech`` or a ``translation``, in a plain
            transcript or a screenplay. It is asked for where the file does not tell.
    """

    encoding: str | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    tag_field: str | None = None
    token_field: str | None = None
    keep_unknown_tags: bool = False
    skip_bad_files: bool = False
    speakers: "str | PathLike[str] | pd.DataFrame | None" = None
    columns: Mapping[str, str | None] = field(default_factory=dict)
    sheet: str | None = None
    blank_speaker: str | None = None
    local_speakers: bool | None = None
    local_conversations: bool | None = None
    keep_copies: bool = False
    rows: Mapping[str, object] = field(default_factory=dict)
    date_order: str | None = None
    gap_hours: float | None = None
    tiers: Sequence[str] = ()
    language_tiers: Sequence[str] = ()
    pause: float = 0.5
    marks: Mapping[str, str] = field(default_factory=dict)
    unmarked: str | None = None
    brackets: str | None = None
    unnamed_lines: str | None = None

    def __post_init__(self) -> None:
        for name, allowed in _CHOICES.items():
            if getattr(self, name) not in (None, *allowed):
                raise InputError(f"`{name}=` is one of {', '.join(allowed)}, not {getattr(self, name)!r}.")
        if not (self.gap_hours or 0) >= 0:
            raise InputError("`gap_hours=` is a number of hours, or 0 to keep a chat whole.")
        if not self.pause >= 0:
            raise InputError("`pause=` is a number of seconds.")
        for name in ("tiers", "language_tiers"):
            if isinstance(getattr(self, name), str):
                object.__setattr__(self, name, (getattr(self, name),))

    def refuse_unused(self, used: Collection[str]) -> None:
        """Refuse an option that was given, and that no reader ``used``."""
        for name in (option.name for option in fields(self) if option.name not in (*used, *_FOR_ANY_INPUT)):
            given = getattr(self, name)
            if given != getattr(ReadOptions, name, None) and (given or given in (0, False)):
                raise InputError(f"`{name}=` would change nothing: it does not apply to this input. Leave it out.")


class WatchedOptions(ReadOptions):
    """Options that record which of them are ``used``. A reader looks at an option only where that can act."""

    used: set[str]

    def __init__(self, options: ReadOptions) -> None:
        vars(self).update(vars(options), used=set())

    def __getattribute__(self, name: str) -> Any:
        super().__getattribute__("__dict__").get("used", set()).add(name)
        return super().__getattribute__(name)


def listing_options(function: _Function) -> _Function:
    """Put the options, as ``ReadOptions`` describes them, in place of the line ``**options:`` of a docstring."""
    listed = (ReadOptions.__doc__ or "").partition("Attributes:")[2].strip()
    function.__doc__ = re.sub(r"\*\*options:.*", lambda _: listed, function.__doc__ or "")
    return function
