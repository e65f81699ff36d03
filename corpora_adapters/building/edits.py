"""Utterances whose text was changed, in a spreadsheet or by a transformer, beside tokens that are still the old."""

import unicodedata
import zlib
from collections.abc import Iterable
from difflib import SequenceMatcher

import numpy as np

from corpora_adapters.errors import Note
from corpora_adapters.language.speech import spoken_tokens
from corpora_adapters.options import ReadOptions

CHECKSUM = "text_checksum"
"""The column by which ``read`` tells that a text was edited, and not its tokens."""

_Tokens = dict[str, np.ndarray]


def text_checksums(texts: Iterable[str]) -> np.ndarray:
    """A code for each text, whatever its spacing. It starts with a letter, so that a spreadsheet leaves it alone."""
    codes = [f"c{zlib.crc32(' '.join(text.split()).encode(errors='replace')):08x}" for text in texts]
    return np.array(codes, dtype=object)


def with_edits(
    tokens: _Tokens,
    texts: np.ndarray,
    changed: np.ndarray | None,
    options: ReadOptions,
    notes: list[Note],
    lines: np.ndarray | None = None,
) -> _Tokens:
    """The tokens, with those of edited texts cut anew. A word that is the same but for case or accents keeps its tags.

    ``changed`` marks the texts that do not fit their checksums. Without it, those whose tokens have other letters.
    """
    rows = np.arange(len(texts)) if changed is None else np.flatnonzero(changed)
    if not len(rows):
        return tokens
    bracketed = "(" in tokens["text"]
    new = spoken_tokens(texts[rows], [] if changed is None else notes, options=options, parentheses=not bracketed)
    new["row"] = rows[new["row"]]
    order = np.argsort(tokens["row"], kind="stable")
    old_spans, new_spans = (np.searchsorted(row, [rows, rows + 1]).T for row in (tokens["row"][order], new["row"]))
    edited, origin = np.zeros(len(texts), dtype=bool), np.full(len(new["row"]), -1)
    for row, (start, end), (first, last) in zip(rows, old_spans, new_spans, strict=True):
        before, after = tokens["text"][order[start:end]], new["text"][first:last]
        if changed is not None or _letters(before) not in (_letters(after), _letters([texts[row]])):
            edited[row] = True
            for was, now, size in SequenceMatcher(None, _bare(before), _bare(after)).get_matching_blocks():
                origin[first + now : first + now + size] = order[start + was : start + was + size]
    if edited.any():
        message = "the text was edited, so its words were cut anew. New words have no language until they are tagged."
        notes.append(Note("edited text", message, None if lines is None else lines[edited].min(), edited.sum()))
    language = new.get("language", np.array(None))  # A new word may be marked with one.
    blanks = {"kind": new["kind"], "language": language}
    if "kind" not in tokens:
        blanks["tag"] = np.where(np.equal(language, np.array(None)), new["kind"], language)
    merged = {}
    for name, old in tokens.items():
        if name in ("row", "text", "char_start", "char_end"):
            values = new[name]
        else:
            blank = np.array(False if old.dtype == bool else np.nan if old.dtype.kind == "f" else None)
            values = np.where(origin >= 0, np.append(old, blank)[origin], blanks.get(name, blank))
        merged[name] = np.append(old[~edited[tokens["row"]]], values[edited[new["row"]]])
    return merged


def _letters(words: Iterable[str]) -> str:
    return "".join(filter(str.isalnum, "".join(words).casefold()))


def _bare(words: Iterable[str]) -> list[str]:
    return [_letters([unicodedata.normalize("NFD", word)]) or word for word in words]
