"""Bytes, as text; and text that an earlier program has garbled, mended."""

import re

import chardet
import pyarrow.compute as pc

from corpora_adapters.errors import Note

__all__ = ["decoded", "lost_letters"]

# Control characters, with which CHAT marks times and underlining, would make text pass for binary data.
_CONTROLS = bytes([*range(1, 9), *range(14, 32)])
_AS_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
# In a few lines of text, code pages score nearly alike. The commonest then wins.
_FAVOURED: dict[str | None, float] = {"Windows-1252": 1.02}
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_ACCENTED_WORD = re.compile(r"\S{0,20}[^\x00-\x7f]\S{0,20}")
# How UTF-8 looks after it was opened as Western text and saved: Ã± for ñ, or on a Mac √±.
_GARBLED = "[ÂÃÄÅÐÑØÙàâ][\x80-\xbf€‚„…‘’“”–—™œžŸ]|√[^\x00-\x7f]|‚Ä"
# As in ma?ana, but not in the address page?id=1.
_LOST_LETTER = re.compile(r"\?(?<=[a-z]\?)(?=[a-z]{1,8}\b(?!=))")


def decoded(data: bytes, encoding: str | None, notes: list[Note]) -> str:
    """The text, in ``encoding`` or else in the one that chardet finds. A guess or a repair is added to ``notes``.

    Raises:
        LookupError: If the encoding has no such name.
        UnicodeError: If the bytes are not in it, or are no text at all.
    """
    if encoding:
        return data.decode(encoding)
    sample, era = data.translate(_AS_SPACES), chardet.EncodingEra.MODERN_WEB
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=True
    )
    found = max(guesses, key=lambda guess: guess["confidence"] * _FAVOURED.get(guess["encoding"], 1))["encoding"]
    if found is None:
        raise UnicodeError("binary data")
    if data.isascii() or found.lower().startswith("utf"):
        return _ungarbled(data.decode(found), notes)
    if (text := _despite_stray_bytes(data, notes)) is None:
        text = data.decode(found)
        words = ", ".join(list(dict.fromkeys(_ACCENTED_WORD.findall(text[:100_000])))[:3])
        notes.append(Note("encoding", f"read as {found}: {words}. If those letters are wrong, give `encoding=`."))
    return _ungarbled(text, notes)


def lost_letters(text: str) -> list[int]:
    """Where an earlier program put its replacement sign for a letter; in ASCII, also a question mark within a word."""
    return [found.start() for found in re.finditer(_LOST_LETTER if text.isascii() else "\ufffd", text)]


def _despite_stray_bytes(data: bytes, notes: list[Note]) -> str | None:
    """UTF-8 into which a few Western characters were pasted; ``None`` if most accented letters are not UTF-8."""
    sound = data.decode(errors="ignore")
    letters, strays = len(sound) - len(sound.encode("ascii", "ignore")), len(data) - len(sound.encode())
    if letters <= strays:
        return None
    text = data.decode(errors="surrogateescape")
    if first := _STRAY_BYTE.search(text):
        line = text.count("\n", 0, first.start()) + 1
        notes.append(Note("encoding", "a byte that is not UTF-8 was read as Windows-1252.", line, strays))
    return _STRAY_BYTE.sub(lambda stray: stray[0].encode(errors="surrogateescape").decode("cp1252", "replace"), text)


def _ungarbled(text: str, notes: list[Note]) -> str:
    if not pc.match_substring_regex(text, _GARBLED).as_py():
        return text
    from ftfy import fix_encoding

    lines = text.split("\n")
    mended = [fix_encoding(line) if re.search(_GARBLED, line) else line for line in lines]
    if changed := [at for at, line in enumerate(lines) if line != mended[at]]:
        message = "letters that another program had garbled, as in Ã± for ñ, were mended."
        notes.append(Note("encoding", message, changed[0] + 1, len(changed)))
    return "\n".join(mended)
