"""The spoken words of CHAT main tiers, each with the language marker that it carries or stands under.

A file's tiers are cut into items (words, signs and bracketed codes), and each distinct item is looked at once.
"""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import regex

from corpora_adapters.building.accounting import count_words
from corpora_adapters.building.document import Coded
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.chat.tiers import Tiers
from corpora_adapters.language.notation import what_precedes
from corpora_adapters.language.splitting import split_texts

# What an item can be. Those from PRECODE on are in square brackets.
SIGN, WORD, WITHHELD, UNCLEAR, FRAGMENT, PAUSE, OPENING, CLOSING = range(8)
PRECODE, POSTCODE, LANGUAGE, RETRACING, EXCLUSION, REPLACEMENT, SPELLING, COMMENT = range(8, 16)
_ROLE_OF_CODE = {"[+ ": POSTCODE, "[@s": LANGUAGE, "[/": RETRACING, "[e]": EXCLUSION, "[: ": REPLACEMENT}
_ROLE_OF_WORD = {"www": WITHHELD} | dict.fromkeys(["xxx", "yyy", "xx", "yy"], UNCLEAR)
_ROLE_OF_SIGN = {"<": OPENING, ">": CLOSING}
# Older editions write # for a silence, and a bare & before fillers and fragments alike.
_PAUSE = re.compile(r"\([\d:.]+\)$|#|&-|&(?i:[aeu]+[hmr]+|h?m{2,}|hm|ym|y{2,})(@|$)")
_CODE = re.compile(r"(\[[^\[\]\n]*\])")
_PRECODE = re.compile(r"\[- ?(\S+) ?\]")
_UNDERLINING = "\x01\x02\x03\x04"
# Stutters, overlaps, and all signs. Analysts use some letters as signs too: laughter, yawn, stress, breathy voice.
_NO_SPELLING = regex.compile(r"↫[^↫]*↫|[⌈⌉⌊⌋][2-9]?|[ἩΫˈˌ\u0323]|[^\p{L}\p{M}\p{N}'’_+\u200c\u200d-]")
_USUAL_WORD = re.compile("([A-Za-zÀ-ÖØ-öø-ž][A-Za-zÀ-ÖØ-öø-ž']*)(?:@(s:[a-z&+]+))?")
_MARKER = re.compile(r"@(s(?![a-z])(?::[\w&+]+)?|z:(?:name|untagged|mixed|ambiguous)\b|[0-9]+)")
_EDGES = '‹›“”"«»¿¡⌈⌊°∆∇▔▁☺♋⁎⁇∬∮'


class Item(NamedTuple):
    """``text`` is a plain word, or what a code holds. ``marker`` is ``s``, ``s:eng``, ``z:name``, a code or empty.

    ``unspoken`` counts the words that are written in it and are no tokens.
    """

    role: int
    text: str = ""
    marker: str = ""
    unspoken: int = 0


class Words(NamedTuple):
    """``entries`` is how many entries a word has in ``%mor``. The last three are by utterance."""

    row: np.ndarray
    text: Coded
    marker: Coded
    entries: np.ndarray
    after: Coded
    retraced: np.ndarray
    precode: Coded
    postcodes: dict[int, str]
    withheld: np.ndarray


@lru_cache(maxsize=2**17)
def parse_item(item: str) -> Item:
    if item.startswith("["):
        return _parse_code(item)
    if (usual := _USUAL_WORD.fullmatch(item)) and usual[1].lower() not in _ROLE_OF_WORD:
        return Item(WORD, usual[1], usual[2] or "")
    item = item.lstrip(_EDGES)
    text = _plain(item.partition("@")[0].partition("$")[0])
    written = int(any(map(str.isalpha, text)))
    if _PAUSE.match(item):
        return Item(PAUSE, unspoken=written)
    if not written or item[0] in "&0+":
        return Item(FRAGMENT if re.match(r"&\+?\w", item) else _ROLE_OF_SIGN.get(item, SIGN), unspoken=written)
    if text.lower() in _ROLE_OF_WORD:
        return Item(_ROLE_OF_WORD[text.lower()], unspoken=1)
    marker = _MARKER.search(item)
    return Item(WORD, text, marker[1] if marker else "")


def _parse_code(code: str) -> Item:
    if precode := _PRECODE.fullmatch(code):
        return Item(PRECODE, marker=precode[1])
    if spelling := re.fullmatch(r"\[% spelt (\S*\d\S*)\]", code):  # How dialogcs writes a word with digits.
        return Item(SPELLING, spelling[1])
    role = next((role for start, role in _ROLE_OF_CODE.items() if code.startswith(start)), COMMENT)
    marker = _MARKER.search(code.replace(" ", "")) if role == LANGUAGE else None
    unspoken = count_words([code]) if role in (REPLACEMENT, COMMENT) else 0
    return Item(role, code[2:-1].strip(), marker[1] if marker else "", unspoken)


def _plain(form: str) -> str:
    """A word without the marks of how it was said: ``(be)cau:se`` is ``because``."""
    return _NO_SPELLING.sub("", unicodedata.normalize("NFC", form)).strip("-+_")


def find_words(tiers: Tiers, source: Source, notes: list[Note]) -> Words:
    row, form, forms = _items(tiers, source)
    items = list(map(parse_item, forms))
    texts = np.array([item.text for item in items], dtype=object)
    marker_of_form, markers = pd.factorize(np.array(["", *(item.marker for item in items)], dtype=object))
    role = np.array([item.role for item in items], dtype=np.int8)[form]
    marker = marker_of_form[1:][form]  # 0 is no marker.
    first, last = _scopes(role, row)
    words = np.flatnonzero(role == WORD)

    for code in np.flatnonzero(role == LANGUAGE):  # Inner codes come first, and a word's own marker wins.
        span = marker[first[code] : last[code] + 1]
        span[span == 0] = marker[code]
    form[last[role == SPELLING]] = form[role == SPELLING]
    entries = np.ones(len(role), dtype=int)
    replacements = np.flatnonzero(role == REPLACEMENT)
    entries[last[replacements]] = [max(1, len(text.split())) for text in texts[form[replacements]]]
    retraced = _within(role == RETRACING, first, last)
    entries[retraced | _within(role == EXCLUSION, first, last)] = 0
    repair, unclear = (role == FRAGMENT) | (role == RETRACING), (role == UNCLEAR) | (role == WITHHELD)
    found = {"repair": repair, "unclear": unclear, "pause": role == PAUSE}
    breaks = {kind: np.flatnonzero(places) for kind, places in found.items()}
    after = what_precedes(words, np.searchsorted(row, np.arange(len(tiers.text)))[row[words]], breaks)

    precode, postcodes = np.zeros(len(tiers.text), dtype=int), defaultdict(list)
    precode[row[role == PRECODE]] = marker_of_form[1:][form[role == PRECODE]]
    for code in np.flatnonzero(role == POSTCODE):
        postcodes[int(row[code])].append(texts[form[code]])
    withheld = np.zeros(len(tiers.text), dtype=bool)
    withheld[row[role == WITHHELD]] = True
    withheld[row[words]] = False
    unspoken = np.array([item.unspoken for item in items], dtype=int)[form]
    if len(lines := tiers.line[row[unspoken > 0]]):
        message = "fragments, fillers, events, unclear speech and comments in brackets are not counted as words."
        notes.append(Note("not a word", message, int(lines[0]), len(lines), int(unspoken.sum())))
    return Words(
        row[words],
        Coded(form[words], texts),
        Coded(marker[words], markers),
        entries[words],
        after,
        retraced[words],
        Coded(precode, markers),
        {at: " ".join(own) for at, own in postcodes.items()},
        withheld,
    )


def _items(tiers: Tiers, source: Source) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Each item's utterance and its position among the distinct forms; and those forms."""
    text = "\n".join(tiers.text)
    for sign in _UNDERLINING:
        text = text.replace(sign, "")
    pieces = _CODE.split(text)
    speech, codes = pieces[::2], pieces[1::2]
    if "[" in (outside := "".join(speech).replace("]", "[")):
        line = int(tiers.line[outside.count("\n", 0, outside.index("["))])
        raise InputError("a square bracket has no partner. Close or remove it.", source, line)
    # A code may hold spaces, so a lone bracket stands for it until the text is split.
    text = " [ ".join(speech).replace("+<", " ").replace("<", " < ").replace(">", " > ").replace(",", " ")
    row, form, forms = split_texts(text.split("\n"))
    code_form, code_forms = pd.factorize(np.array(codes, dtype=object))
    form = form.copy()
    form[(forms == "[")[form]] = len(forms) + code_form
    return row, form, forms.tolist() + code_forms.tolist()


def _scopes(role: np.ndarray, row: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For a code at each place, the first and last item that it is about: the one before it, or a ``<group>``."""
    places = np.arange(len(role))
    last = np.maximum.accumulate(np.where(role < PRECODE, places, 0))
    last = np.where(row[last] == row, last, places)  # A code that opens its utterance is about nothing.
    first, opened = places.copy(), list[int]()
    for at in np.flatnonzero((role == OPENING) | (role == CLOSING)).tolist():
        if role[at] == OPENING:
            opened.append(at)
        elif opened and row[opened[-1]] == row[at]:
            first[at] = opened.pop()
    return first[last], last


def _within(is_code: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Which items some of these codes are about."""
    begun = np.bincount(first[is_code], minlength=len(first))
    ended = np.bincount(last[is_code] + 1, minlength=len(first) + 1)[:-1]
    return np.cumsum(begun - ended) > 0
