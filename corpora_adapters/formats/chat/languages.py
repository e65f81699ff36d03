"""The language of a CHAT word: its own marker, or else its utterance's precode, or else the file's default."""

import re

import numpy as np
import pandas as pd

from corpora_adapters.building.document import Coded
from corpora_adapters.errors import InputError, Note, argument
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.chat.tiers import Headers
from corpora_adapters.formats.chat.words import Words
from corpora_adapters.language.tags import KINDS, Meaning, interpret, language_code
from corpora_adapters.options import ReadOptions

_NUMBERED = re.compile(r"@([0-9]+) ?= ?([^,;.@(]{1,80})")
_NO_ONE_LANGUAGE = (*KINDS[1:], "und", "zxx", "mul", "mis")
_UNRESOLVED = (
    "a bare @s is the other of the first two @Languages, and here there is no such language. "
    "The word is left untagged; write its language, as in @s:spa."
)


class Languages:
    def __init__(self, headers: Headers, options: ReadOptions, source: Source) -> None:
        self._options = options
        self._given = {str(tag).strip().lower().removeprefix("@"): meaning for tag, meaning in options.tags.items()}
        self._explained = {
            number: explanation.strip()
            for comment, _ in headers["comment"]
            for number, explanation in _NUMBERED.findall(comment)
        }
        value, line = next(iter(headers["languages"]), ("", None))
        self._declared = re.findall(r"[^\s,;]+", value)
        if self._declared and self._meaning(self._declared[0]) is None:
            advice = f"Correct it, or give its meaning: {argument('tags', {self._declared[0]: 'LANGUAGE'})}."
            raise InputError(f"unknown language code {self._declared[0]!r} in @Languages. {advice}", source, line)

    def of(self, words: Words, lines: np.ndarray, notes: list[Note]) -> dict[str, Coded]:
        """The token columns ``tag``, ``language`` and ``kind``."""
        default = self._default(words, notes)
        markers = words.marker.values  # Each pair of a marker and a precode is looked at once.
        codes, pairs = pd.factorize(words.marker.codes * len(markers) + words.precode.codes[words.row])
        table = np.empty((len(pairs), 3), dtype=object)
        for at, pair in enumerate(pairs):
            marker, precode = divmod(pair, len(markers))
            tag = self._tag(markers[marker], markers[precode] or default)
            meaning = Meaning(None, "untagged") if tag is None else self._meaning(tag)
            if meaning is None:
                rows = words.row[codes == at]
                meaning, note = unknown_tag(str(tag), int(lines[rows[0]]), len(rows))
                notes.append(note._replace(message=_UNRESOLVED) if tag == "s" else note)
            table[at] = tag, *meaning
        codes = codes.astype(np.min_scalar_type(len(pairs)))
        return {name: Coded(codes, column) for name, column in zip(("tag", "language", "kind"), table.T, strict=True)}

    def _default(self, words: Words, notes: list[Note]) -> str | None:
        """The first language; but a file that declares several and marks no word does not say which has which."""
        silent = len(self._declared) > 1 and not words.marker.codes.any() and not words.precode.codes.any()
        if self._declared and self._declared[0] != "und" and not silent:
            return self._declared[0]
        if self._options.unmarked:
            return language_code(self._options.unmarked)
        if silent and len(words.row):
            message = f"it declares {' and '.join(self._declared[:5])} but marks no word, so its words are untagged."
            advice = f"If all are in one language, give {argument('unmarked', self._declared[0])}."
            notes.append(Note("no language marks", f"{message} {advice}"))
        return None

    def _tag(self, marker: str, default: str | None) -> str | None:
        if marker == "s" and default is not None:
            others = [code for code in self._declared[:2] if self._meaning(code) != self._meaning(default)]
            return others[0] if len(others) == 1 else marker
        return marker.removeprefix("s:").removeprefix("z:") or default

    def _meaning(self, tag: str) -> Meaning | None:
        if tag.lower() in self._given:
            return interpret(tag, self._given)
        if tag.isdigit():
            return self._numbered(tag)
        if "&" in tag or "+" in tag or tag.lower() in _NO_ONE_LANGUAGE:
            return interpret(tag, self._given)
        return _language(tag)

    def _numbered(self, number: str) -> Meaning | None:
        """Older editions write ``word@1``, and explain the numbers in a comment. Two digits are a mixed word."""
        explanation = self._explained.get(number, "")
        if len(number) > 1:
            return Meaning(None, "mixed")
        if number == "0" or re.search("undetermined|ambiguous", explanation, re.IGNORECASE):
            return Meaning(None, "ambiguous")
        return _language(explanation)


def _language(code: str) -> Meaning | None:
    """In CHAT a code is always a language: ``ne`` is Nepali, not a name."""
    try:
        return Meaning(language_code(code), "word")
    except InputError:
        return None


def unknown_tag(tag: str, line: int, times: int) -> tuple[Meaning, Note]:
    """How a mistyped tag is read, and the note that says so. Its word never counts for a language."""
    kind = "mixed" if "+" in tag else "ambiguous" if "&" in tag else "untagged"
    message = f"{tag!r} is read as {kind}; give its meaning with {argument('tags', {tag: 'LANGUAGE'})}."
    return Meaning(None, kind), Note("unknown tag", message, line, times)
