"""Untagged text, cut into tokens that keep their places.

A word keeps its combining marks, inner apostrophes and hyphens (``don't``, ``Berlin'de``, ``п'ять``,
``dheere-dheere``), as transcribers count them. An elided Romance clitic (``l'``, ``qu'``) is a word of its own,
since the language may change after it. Each Han character is a word, and so is each run of kana. So is a
hashtag, which its writer made of words.
"""

from collections.abc import Sequence

import numpy as np
import regex

from corpora_adapters.building.collector import collector_paused
from corpora_adapters.errors import Note

_LETTER = r"[\p{L}--[\p{Han}\p{Hiragana}\p{Katakana}\p{Extended_Pictographic}]]"
_RUN = rf"{_LETTER}[{_LETTER}\p{{M}}\d\u00ad\u200c\u200d]*+"
_ADDRESS = r"""
    (?i:(?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?'’”)\]])
  | \w[\w.+-]{0,63}+@\w[\w-]{0,62}+(?:\.\w[\w-]{0,62}+)+
  | (?:[A-Za-z\d][A-Za-z\d_-]{0,62}+\.){1,4}(?:com|org|edu|gov|net|pdf|txt|csv|json|html|py|js|docx|xlsx|png|jpg)\b
    (?:/[^\s<>"]*[\w/])?
  | \b[A-Z]:(?:\\\.?\w[\w.-]*(?<!\.))+ | (?<![\w/])[~.]?(?:/\.?[A-Za-z][\w.-]*(?<!\.)){2,}  # The path of a file.
"""
_NOT_WORD = rf"""
    {_ADDRESS}
  | @\w+ | \#\d\w* | [A-Za-z][A-Za-z\d_]{{0,62}}+\(\) | <br/?>
  | (?<![\w\\])\\[A-Za-z]{{2,}}  # A command of LaTeX.
  | &(?:amp|lt|gt|quot|\#\d+);
  | (?:(?<!\d)[:;=]['-]?(?:[DPpOoSs]+(?!\w)|[)(]+)|</?3+(?!\d)|\b[xX]D+\b)
  | [\#*\d]\ufe0f?\u20e3
  | (?![2357]a[a-ln-z]?\b)  # Arabizi writes consonants as digits: 3an, 2al, 3a.
    \d++(?:[.,:/]\d++)*+(?:(?i:am|pm|[skmhºª])(?!\w)|(?!\p{{Latin}}{{3}}|(?i:st|nd|rd|th)))
"""
_WORD = rf"""
    (?i:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|un|[dn]ell|d?all|sull|quest)['’](?=[aeiouhàâéèêîôûœ])
  | (?:{_LETTER}\.){{2,}}+(?!\w)
  | (?:\d*+|\#){_RUN}(?:['’`´·_‐‑-]{_RUN})*+
  | \p{{Han}} | [\p{{Hiragana}}ー]+ | [\p{{Katakana}}ー]+
"""
_FLAGS = regex.V1 | regex.VERBOSE
_TOKEN = regex.compile(
    rf"(?:{_NOT_WORD})|(?P<word>{_WORD})|(?P<mark>[.!?…*_=~-])(?P=mark)*+|[\p{{Cf}}\p{{Cc}}]+(*SKIP)(*FAIL)|\X",
    _FLAGS,
)
_WHOLE_NOT_WORD = regex.compile(rf"(?:{_NOT_WORD})\W*|@.*|(?i:https?:).*|[\P{{L}}\p{{Emoji}}]*", _FLAGS)
# Not the emoticons >:( and >_<, nor Jefferson's >fast talk<.
_QUOTED = regex.compile(r"^[ \t]{0,3}(?:>|&gt;)++(?![:;=_.-]|[^<>\n]{1,300}<(?![\w/]))[^\n]*", regex.M)
_PUNCTUATION = regex.compile(r"[\p{P}`´]+")
# Whether each code point is white space to ``str.split``. None above U+3000 is.
_SPACE = np.array([chr(point).isspace() for point in range(0x3002)])
_PIECE = [("text", object), ("start", np.int32), ("length", np.int32), ("word", np.int8)]


def is_word(token: str) -> bool:
    """Whether a token can be in a language: not punctuation, a number, an emoji, an address or a mention."""
    if token.isascii() and token.isalpha() and token[0] not in "xX":
        return True
    return _WHOLE_NOT_WORD.fullmatch(token) is None


def is_punctuation(token: str) -> bool:
    """Whether a token is punctuation marks alone."""
    return _PUNCTUATION.fullmatch(token) is not None


def _cut(chunk: str) -> list[tuple[str, int, int, bool]]:
    """Each token in a stretch without spaces, as a ``_PIECE``."""
    if chunk.isascii() and chunk.isalpha():
        return [(chunk, 0, len(chunk), is_word(chunk))]
    return [(found[0], found.start(), len(found[0]), found.lastgroup == "word") for found in _TOKEN.finditer(chunk)]


def words_in(chunk: str) -> int:
    """How many words a stretch without spaces has."""
    return sum(word for *_, word in _cut(chunk))


def _quoted(texts: Sequence[str], text_starts: np.ndarray, places: np.ndarray, notes: list[Note] | None) -> np.ndarray:
    """Which of the places, counted through all the texts, are in quoted lines."""
    edges = [
        text_starts[row] + edge
        for row, text in enumerate(texts)
        if ">" in text or "&gt;" in text
        for line in _QUOTED.finditer(text)
        for edge in line.span()
    ]
    if edges and notes is not None:
        message = "a line that starts with > quotes someone, and is not counted as words."
        notes.append(Note("quoted line", message, times=len(edges) // 2))
    return np.searchsorted(edges, places, side="right") % 2 == 1


@collector_paused()
def tokenise_all(texts: Sequence[str], notes: list[Note] | None = None) -> dict[str, np.ndarray]:
    """The token columns of many texts.

    They are ``row`` (which text), ``text``, ``kind`` (``untagged`` for a word, else ``other``), and
    ``char_start`` and ``char_end``, the token's place in its text. Each distinct stretch between spaces is cut
    only once. A quoted line (``> …``) is someone else's, so its words are ``other``; ``notes`` gains a note of that.
    """
    joined = " ".join(texts)
    points = np.frombuffer(f" {joined}".encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    space = _SPACE.take(points, mode="clip")
    chunk_starts = np.flatnonzero(space[:-1] & ~space[1:])
    numbers: dict[str, int] = {}
    chunks = np.array([numbers.setdefault(chunk, len(numbers)) for chunk in joined.split()], dtype=int)

    cuts = [_cut(chunk) for chunk in numbers]
    pieces = np.array([piece for cut in cuts for piece in cut], dtype=_PIECE)
    sizes = np.array([len(cut) for cut in cuts], dtype=int)
    counts = sizes[chunks]  # Each chunk of the text stands for all the pieces of its distinct form.
    piece = np.arange(counts.sum()) + np.repeat(np.cumsum(sizes)[chunks] - np.cumsum(counts), counts)

    text_starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    row = np.repeat(np.searchsorted(text_starts, chunk_starts, side="right") - 1, counts)
    place = np.repeat(chunk_starts, counts) + pieces["start"][piece]
    kind = np.array(["other", "untagged"], dtype=object)[pieces["word"][piece]]
    if ">" in joined or "&gt;" in joined:
        kind[_quoted(texts, text_starts, place, notes)] = "other"
    start = (place - text_starts[row]).astype(np.int32)
    end = start + pieces["length"][piece]
    return {"row": row, "text": pieces["text"][piece], "kind": kind, "char_start": start, "char_end": end}
