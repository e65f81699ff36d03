"""JSON and JSON Lines, as values whose objects know their line."""

import json
import re
from typing import Any

from corpora_adapters import limits
from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source

LINE = "\0line"
"""The key under which an object holds the line on which it opens."""

_NO_STRUCTURE = re.compile(r'(?:"(?:[^"\\\n]++|\\.)*+"?|[^"\[\]{}\n]++)++')
_SPACE = re.compile(r"\s*")


def json_values(source: Source, encoding: str | None) -> list[Any]:
    """Every value at the top level of the file: one for JSON, and one a line for JSON Lines."""
    text = source.text(encoding)
    lines = iter(_object_lines(text, source))

    def placed(record: dict[str, Any]) -> dict[str, Any]:
        record[LINE] = next(lines)
        return record

    decoder, values, at = json.JSONDecoder(object_hook=placed), [], 0
    try:
        while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            value, at = decoder.raw_decode(text, at)
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg} (column {error.colno}).", source, error.lineno) from error
    except ValueError as error:
        raise InputError("a number in it is too long to read.", source, text.count("\n", 0, at) + 1) from error
    if not values:
        raise InputError("the file is empty.", source)
    return values


def sound(text: str) -> str:
    """Without the halves of characters that JSON can spell."""
    return text.encode(errors="replace").decode()


def _object_lines(text: str, source: Source) -> list[int]:
    """The line on which each object opens, in the order in which they close. Also checks the nesting."""
    line, opened, lines = 1, [], []
    for mark in _NO_STRUCTURE.sub("", text):
        if mark == "\n":
            line += 1
        elif mark in "[{":
            opened.append(line)
        elif opened:  # If not, the parser will say what is wrong.
            first = opened.pop()
            if mark == "}":
                lines.append(first)
        if len(opened) > limits.MAX_XML_DEPTH:
            raise InputError(f"the JSON is nested deeper than the limit of {len(opened) - 1} levels.", source, line)
    return lines
