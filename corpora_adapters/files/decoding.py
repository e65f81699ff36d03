"""Bytes, as text; and text that an earlier program has garbled, mended."""

import re

import chardet

from corpora_adapters.errors import InputError, Note

# Control characters, with which CHAT marks times and underlining, would make text pass for binary data.
_CONTROLS = bytes([*range(1, 9), *range(14, 32)])
_AS_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
# The same in all of Windows's code pages. Alone they tell chardet nothing, and it takes them for a Mac's letters.
_WINDOWS_MARKS = "…‘’“”•–—".encode("cp1252")
_ACCENTED_WORD = re.compile(r"\S{0,20}[^\x00-\x7f]\S{0,20}")
# How UTF-8 looks after it was opened as Western text and saved: Ã± for ñ, or on a Mac √±.
_GARBLED = "[ÂÃÄÅÐÑØÙàâ][\x80-\xbf€‚„…‘’“”–—™œžŸ]|√[^\x00-\x7f]|‚Ä"
# As in ma?ana, but not in the address page?id=1.
_LOST_LETTER = re.compile(r"\?(?<=[a-z]\?)(?=[a-z]{1,8}\b(?!=))")
_MANY_LOST = 5


def decoded(data: bytes, encoding: str | None, notes: list[Note]) -> str:
    """The text, in ``encoding`` or else in the one that chardet finds. A guess or a repair is added to ``notes``.

    Raises:
        LookupError: If the encoding has no such name.
        UnicodeError: If the bytes are not in it, or are no text at all.
    """
    if encoding:
        return data.decode(encoding)
    telling = data if b"\0" in data else b"\n".join(line for line in data.split(b"\n") if not line.isascii())
    letters = b"" if telling.translate(None, _WINDOWS_MARKS).isascii() and b"\0" not in data else telling
    found = chardet.detect(letters.translate(_AS_SPACES), empty_input_encoding="Windows-1252")["encoding"]
    if found is None:
        raise UnicodeError("binary data")
    text = data.decode(found)
    if telling and not found.lower().startswith(("utf", "ascii")):
        _refuse_mixed(data)
        words = ", ".join(list(dict.fromkeys(_ACCENTED_WORD.findall(telling[:10_000].decode(found, "ignore"))))[:3])
        notes.append(Note("encoding", f"read as {found}: {words}. If those letters are wrong, give `encoding=`."))
    if not re.search(_GARBLED, telling.decode(found, "ignore")):
        return text
    from ftfy import fix_encoding

    lines = text.split("\n")
    mended = [fix_encoding(line) if re.search(_GARBLED, line) else line for line in lines]
    if changed := [at for at, line in enumerate(lines) if line != mended[at]]:
        message = "letters that another program had garbled, as in Ã± for ñ, were mended."
        notes.append(Note("encoding", message, changed[0] + 1, len(changed)))
    return "\n".join(mended)


def _refuse_mixed(data: bytes) -> None:
    """No one encoding reads UTF-8 into which other bytes were pasted. The error shows the first of those."""
    sound = data.decode(errors="ignore")
    letters, strays = len(sound) - len(sound.encode("ascii", "ignore")), len(data) - len(sound.encode())
    if letters > strays:
        data.decode()


def lost_letters(text: str, source: object, refuse: bool) -> list[Note]:
    """A note if an earlier program put its replacement sign for letters; in ASCII, question marks within words.

    A lost letter cuts its word in two. If every accent is lost, one language's words are mostly misread, which is
    what ``refuse`` stops at.
    """
    lost = [found.start() for found in re.finditer(_LOST_LETTER if text.isascii() else "\ufffd", text)]
    if len(lost) < (_MANY_LOST if text.isascii() else 1):
        return []
    line = text.count("\n", 0, lost[0]) + 1
    word = text[max(lost[0] - 10, 0) : lost[0] + 10]
    message = f"letters seem lost through saving in another encoding, as in {word!r}."
    all_lost = len(lost) >= _MANY_LOST and not text.isascii() and text.replace("\ufffd", "").isascii()
    if refuse and all_lost:
        advice = 'Save the original as UTF-8. To read it as it is, give `encoding="utf-8"`.'
        raise InputError(f"{message} {advice}", source, line)
    return [Note("lost letters", message, line, len(lost))]
