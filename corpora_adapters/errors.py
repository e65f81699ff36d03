"""The error that bad input raises, and the note that records what was left out of good input."""

import json
from typing import NamedTuple


class InputError(ValueError):
    """Input that cannot be used. The message names the place, the cause and the way on.

    Args:
        message: The cause and the way on.
        source: The file.
        line: The line in it.

    Example:
        >>> print(InputError("the speaker is missing. Fill it in.", "talk.csv", 3))
        talk.csv, line 3: the speaker is missing. Fill it in.
    """

    def __init__(self, message: str, source: object = None, line: int | None = None) -> None:
        super().__init__(message, source and str(source), line)
        self.message = message
        self.source = None if source is None else str(source)
        self.line = line

    def __str__(self) -> str:
        if self.source is None:
            return self.message
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return f"{place}: {self.message}"


class Note(NamedTuple):
    """Something that a reader dropped, repaired or did not understand.

    ``topic`` is a few words that like notes share, such as ``"unknown tag"``. ``words`` counts the words
    that are no tokens for this reason.
    """

    topic: str
    message: str
    line: int | None = None
    times: int = 1
    words: int = 0


def argument(name: str, value: object) -> str:
    """An argument as a message writes it, where the value comes from the user's data.

    Example:
        >>> argument("columns", {"text": "Said"})
        '`columns={"text": "Said"}`'
    """
    return f"`{name}={json.dumps(value, ensure_ascii=False)}`"
