"""The words of a text without its signs and remarks, and with the languages that are marked in it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from corpora_adapters.errors import Note
from corpora_adapters.language.marks import Span, find_marks
from corpora_adapters.language.notation import BREAK, FILLER, Notation, breaks_in, what_precedes, without_stress
from corpora_adapters.language.tags import language_code
from corpora_adapters.language.tokeniser import tokenise_all
from corpora_adapters.options import ReadOptions

_Tokens = dict[str, np.ndarray]


def spoken_tokens(
    texts: Sequence[str] | np.ndarray,
    notes: list[Note],
    *,
    options: ReadOptions | None = None,
    parentheses: bool = False,
) -> _Tokens:
    """The tokens of one source's utterances, less its remarks and the signs of its notation.

    Args:
        texts: The utterances, in order.
        notes: Gains a note for each kind of thing that is not counted as words.
        options: ``marks``, ``unmarked``, ``tags`` and ``brackets`` are used.
        parentheses: Take all that is in round brackets for a remark, unless the notation has speech there.

    Returns:
        The columns of ``tokenise_all``; and ``tag`` and ``language``, if any word has a language; and
        ``after``, if any follows a repair, unclear speech or a pause.

    Example:
        >>> tokens = spoken_tokens(["un <eng>meeting</eng> (.) muy la::rgo [laughs]"], [])
        >>> tokens["text"].tolist(), tokens["language"].tolist()
        (['un', 'meeting', 'muy', 'largo'], [None, 'eng', None, None])
    """
    options, texts = options or ReadOptions(), list(texts)
    text, spans = find_marks(BREAK.join(texts), options, notes)
    notation = Notation.of(text.split(BREAK), parentheses=parentheses, brackets=options.brackets)
    tokens = _tokens(texts, notation.masked(text, notes), spans, options, notes, stressed=notation.analytic)
    words = np.flatnonzero(tokens["kind"] != "other")
    openings = _starts(texts)[tokens["row"][words]]
    after = what_precedes(openings + tokens["char_start"][words], openings, breaks_in(text))
    if after.codes.any():
        tokens["after"] = np.full(len(tokens["row"]), None)
        tokens["after"][words] = after.decoded()
    return tokens


def typed_tokens(texts: Sequence[str] | np.ndarray, notes: list[Note], options: ReadOptions) -> _Tokens:
    """As ``spoken_tokens``, for messages that their senders typed: whatever is in brackets is their own words."""
    texts = list(texts)
    text, spans = find_marks(BREAK.join(texts), options, notes, spoken=False)
    return _tokens(texts, text, spans, options, notes, stressed=False)


def _starts(texts: list[str]) -> np.ndarray:
    return np.cumsum([0, *(len(text) + 1 for text in texts)])


def _tokens(
    texts: list[str], masked: str, spans: list[Span], options: ReadOptions, notes: list[Note], *, stressed: bool
) -> _Tokens:
    starts = _starts(texts)
    tokens = tokenise_all([masked[start : end - 1] for start, end in pairwise(starts.tolist())], notes)
    if spans or options.unmarked:
        tokens |= _languages(tokens, starts[tokens["row"]], spans, options.unmarked)
    if stressed or FILLER in masked:
        codes, forms = pd.factorize(tokens["text"])
        words = [form.replace(FILLER, "") for form in forms]
        tokens["text"] = np.array(without_stress(words) if stressed else words, dtype=object)[codes]
    return tokens


def _languages(tokens: _Tokens, offsets: np.ndarray, spans: list[Span], unmarked: str | None) -> _Tokens:
    """Each word's ``tag``, ``language`` and ``kind``, by the innermost span that it is in. Half in, it is mixed."""
    outside = (None, language_code(unmarked), "word") if unmarked else (None, None, "untagged")
    rows: dict[tuple, int] = {outside: 0, ("mixed", None, "mixed"): 1, (None, None, "other"): 2}
    first = offsets + tokens["char_start"]
    last = first + np.array([len(word.rstrip(FILLER)) - 1 for word in tokens["text"]], dtype=int)
    painted = np.zeros(last.max(initial=0) + 1, dtype=np.int32)
    for span in sorted(spans, key=lambda span: span.start - span.end):
        painted[span.start : span.end] = rows.setdefault((span.tag, *span.meaning), len(rows))
    table = np.array(list(rows), dtype=object)
    row = np.where(table[painted[first], 1] == table[painted[last], 1], painted[first], 1)
    row[tokens["kind"] == "other"] = 2
    return dict(zip(("tag", "language", "kind"), table[row].T, strict=True))
