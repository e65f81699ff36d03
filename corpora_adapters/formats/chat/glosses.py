"""The parts of speech of CHAT words, from the gloss tiers under them."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters.building.document import Coded
from corpora_adapters.errors import Note
from corpora_adapters.formats.chat.tiers import Tiers
from corpora_adapters.formats.chat.words import Words
from corpora_adapters.language.parts_of_speech import NO_GLOSS, Gloss, aut_gloss, gls_gloss, mor_gloss, tag_in_context
from corpora_adapters.language.splitting import split_texts
from corpora_adapters.tables import run_starts

_GRAMMATICAL_CODE = re.compile(r"\w[.-][123]?[A-Z]{2}|\w[.-][123][SP]")
_GLS_NON_WORDS = frozenset(["xxx", "xx", "yyy", "www", ".", "?", "!", ","])
_MOR_NON_WORD = re.compile(r"[^|]*$|0|(cm|beg|end|bq|eq|bq2|eq2|punct)\||unk\|(xxx?|yyy?|www)$")
_AUT_TAIL = re.compile(r"[123]+[SP]+$|PRES\b|[A-Z]+\[PRON")


class _Entries(NamedTuple):
    """A tier's entries, one after another: the ``row`` of each, and its position (``code``) among the ``glosses``."""

    row: np.ndarray
    code: np.ndarray
    glosses: list[Gloss]


def grammar(tiers: Tiers, words: Words, notes: list[Note]) -> dict[str, Coded]:
    """The token columns ``pos``, ``finite`` and ``gender``, from the fullest gloss tier that each utterance has."""
    sizes = np.bincount(words.row, minlength=len(tiers.text))
    glosses, code = [NO_GLOSS], np.zeros(len(words.row), dtype=int)
    finite_part = np.zeros(len(words.row), dtype=bool)
    waiting, misaligned = sizes > 0, np.zeros(len(sizes), dtype=bool)
    for name in ("mor", "aut", "gls"):
        if name not in tiers.dependent or (entries := _entries(name, tiers.dependent[name], sizes)) is None:
            continue
        wanted = waiting & (np.bincount(list(tiers.dependent[name]), minlength=len(sizes)) > 0)
        expected = words.entries if name == "mor" else np.ones_like(words.entries)
        fits = wanted & (np.bincount(entries.row, minlength=len(sizes)) == np.bincount(words.row, expected, len(sizes)))
        word = np.repeat(np.arange(len(words.row)), expected * fits[words.row])  # The word of each entry that fits.
        gloss = entries.code[fits[entries.row]]
        if name != "gls":  # Its lemmas translate, so one that spells a neighbour is no sign.
            fits[_shifted(words, word, gloss, entries.glosses)] = False
        word, gloss = word[fits[words.row[word]]], gloss[fits[words.row[word]]]
        first = run_starts(word)  # A word with several entries takes the first's tag, and is finite if any is.
        code[word[first]] = len(glosses) + gloss[first]
        is_finite = np.array([bool(one.finite) for one in entries.glosses], dtype=bool)
        finite_part[word[is_finite[gloss]]] = True
        glosses += entries.glosses
        waiting, misaligned = waiting & ~wanted, misaligned | (wanted & ~fits)
    if len(lines := tiers.line[misaligned]):
        message = "a gloss tier does not line up with its words, so the utterance has no parts of speech."
        notes.append(Note("misaligned gloss tier", message, int(lines[0]), len(lines)))
    if len(glosses) == 1:
        return {}
    finite = np.array([*(one.finite for one in glosses), True], dtype=object)
    gender = np.array([one.gender for one in glosses], dtype=object)
    columns = {"finite": Coded(np.where(finite_part, len(glosses), code), finite)}
    if any(gender):
        columns["gender"] = Coded(code, gender)
    tags, pos = [one.tag for one in glosses], code.copy()
    following = np.where(np.roll(run_starts(words.row), -1), 0, np.roll(code, -1))
    for at in np.flatnonzero(np.array([one.lemma == "have" for one in glosses])[code]).tolist():
        pos[at] = len(tags)
        text = words.text.values[words.text.codes[at]]
        tags.append(tag_in_context(glosses[code[at]], text, glosses[following[at]]))
    return {"pos": Coded(pos, np.array(tags, dtype=object))} | columns


def _entries(name: str, tier: dict[int, str], sizes: np.ndarray) -> _Entries | None:
    """Outside Bangor's corpora ``%gls`` is the utterance in standard spelling, and has no entries: ``None``."""
    rows = np.array(list(tier))
    if name == "aut":
        lines = [_aut_items(text.removeprefix("\t"), sizes[row]) for row, text in tier.items()]
        code, forms = pd.factorize(np.array([item for items in lines for item in items], dtype=object))
        return _Entries(np.repeat(rows, list(map(len, lines))), code, list(map(aut_gloss, forms)))
    line, code, forms = split_texts(list(tier.values()))
    if name == "gls" and not any(map(_GRAMMATICAL_CODE.search, forms)):
        return None
    if name == "gls":
        is_entry = np.array([form not in _GLS_NON_WORDS for form in forms], dtype=bool)[code]
    else:
        is_entry = np.array([not _MOR_NON_WORD.match(form) for form in forms], dtype=bool)[code]
    return _Entries(rows[line[is_entry]], code[is_entry], list(map(gls_gloss if name == "gls" else mor_gloss, forms)))


def _aut_items(tier: str, words: int) -> list[str]:
    """The glosses of an ``%aut`` tier. Some hold spaces, and a word without one may leave an empty place."""
    items: list[str] = []
    lemma_goes_on = False
    for piece in tier.replace(" \t", " ").replace("\t", " ").split(" "):
        if items and piece and (lemma_goes_on or _AUT_TAIL.match(piece)):
            items[-1] += " " + piece
        else:
            items.append(piece)
        lemma_goes_on = "." not in items[-1] and items[-1] not in ("", "name", "unk")
    return items if len(items) == words else [item for item in items if item]


def _shifted(words: Words, word: np.ndarray, gloss: np.ndarray, glosses: list[Gloss]) -> np.ndarray:
    """The utterances in which a gloss spells out a word near its own, as when one is lost and another gained."""
    lemmas = [one.lemma for one in glosses]
    spelling, _ = pd.factorize(np.array(lemmas + [text.lower() for text in words.text.values], dtype=object))
    lemma, spoken, row = spelling[gloss], spelling[len(lemmas) + words.text.codes[word]], words.row[word]
    stray = lemma != spoken
    is_name = np.array([one == "name" for one in lemmas], dtype=bool)[gloss]
    is_long = np.array([len(one) > 2 for one in lemmas], dtype=bool)[gloss]
    shifted = np.zeros(len(row), dtype=bool)
    for step in (-1, 1, -2, 2):
        near = (np.arange(len(row)) + step).clip(0, len(row) - 1)
        spells = stray & ~is_name & stray[near] & (spoken[near] == lemma) & (row[near] == row)
        # One short word proves nothing: Spanish "a una" is rightly glossed "to a".
        shifted |= spells & is_long
        shifted[1:] |= spells[1:] & spells[:-1] & (row[1:] == row[:-1])
    return row[shifted]
