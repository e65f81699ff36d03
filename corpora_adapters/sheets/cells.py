"""Columns of typed-in text, turned into numbers and truth values where that is what they hold."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from corpora_adapters.errors import Note
from corpora_adapters.speakers.names import folded, is_about_sex, spelt_like

NO_VALUE = frozenset(
    ["", "na", "n/a", "n.a.", "nan", "null", "none", "-", "–", "—", "?", ".", "#n/a", "#value!", "#div/0!", "#ref!"]
)
"""What stands for a missing value among numbers, in lower case. Among words these are words."""

MISSING = frozenset(["NA", "N/A", "#N/A", "<NA>", "NaN", "NULL"])
"""How R, pandas, databases and spreadsheets write a missing value, among words too."""

_TICKS = frozenset("x✓✔")
_TRUTH = dict.fromkeys(["true", "yes", "y", "sí", "si", "ja", "oui", "wahr", "verdadero", "vrai"], True)
_TRUTH |= dict.fromkeys(["false", "no", "n", "nein", "non", "falsch", "falso", "faux"], False)
_FORM = r"[+-]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{0} '][0-9]{{3}})+)(?:[{1}][0-9]*)?|[{1}][0-9]+)(?:[eE][+-]?[0-9]+)?"
_WITH_POINT, _WITH_COMMA = re.compile(_FORM.format(",", ".")), re.compile(_FORM.format(".", ","))
_POINT_TABLE, _COMMA_TABLE = str.maketrans("", "", ", '"), str.maketrans(",", ".", ". '")
_PLAIN_DECIMAL = re.compile(r"[+-]?[0-9]+[.,](?:[0-9]{1,2}|[0-9]{4,})|[+-]?[0-9]+")
_CODE = re.compile(r"0[0-9]+|\+?[0-9]{16,}")


def numbers(texts: Sequence[str], *, decimal: bool = False) -> np.ndarray | None:
    """The texts as floats, if each is a number or ``NO_VALUE``; else ``None``.

    All of them together settle whether a comma or a point marks decimals. Where nothing does, ``1.234`` is a
    decimal, and ``1,234`` is one only if ``decimal`` says that thousands are not to be expected.
    """
    plain = []
    for text in texts:
        text = text if text.isascii() else folded(text).replace("−", "-")
        if text.lower() in NO_VALUE:
            text = ""
        elif not (_WITH_POINT.fullmatch(text) or _WITH_COMMA.fullmatch(text)):
            return None
        plain.append(text)
    given = [text for text in plain if text]
    point, comma = (all(map(form.fullmatch, given)) for form in (_WITH_POINT, _WITH_COMMA))
    if point and comma and any("," in text for text in given):
        point, comma = False, decimal
    if point or comma:
        table = _POINT_TABLE if point else _COMMA_TABLE
    elif all(map(_PLAIN_DECIMAL.fullmatch, given)):
        table = {ord(","): ord(".")}
    else:
        return None
    return np.array([float(text.translate(table) or "nan") for text in plain])


def typed(column: np.ndarray, name: str, notes: list[Note]) -> np.ndarray:
    """A column of strings as integers, floats or booleans if all its values are such; else as text.

    Empty cells become missing. Codes such as ``007`` stay text. A column that is nearly numeric is noted.
    A column of ``x`` and empty cells is boolean. In one for sex, ``F`` and ``female`` get the commoner spelling.
    """
    codes, found = pd.factorize(column)
    texts = [text.strip() for text in found]
    truths = [_TRUTH.get(text.lower()) for text in texts]
    blank = np.array([text.lower() in NO_VALUE for text in texts], dtype=bool)
    complete = not blank.any() and (codes >= 0).all()
    if is_about_sex(name):
        ranked = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")
        texts = spelt_like(texts, [texts[at] for at in ranked], name).tolist()
    elif not complete and not blank.all() and all(text.lower() in _TICKS for text in texts if text):
        return np.array([*map(bool, texts), False])[codes]
    if not blank.all():
        if all(empty or truth is not None for empty, truth in zip(blank, truths, strict=True)):
            return np.array([*truths, None], dtype=bool if complete else object)[codes]
        if not any(map(_CODE.fullmatch, texts)):
            values = numbers(texts)
            if values is None:
                notes += _nearly_numeric(np.array(texts, dtype=object)[~blank], name)
            elif complete and (np.abs(values) < 2**53).all() and (values % 1 == 0).all():
                return values.astype(np.int64)[codes]
            else:
                return np.append(values, np.nan)[codes]
    if marks := MISSING.intersection(texts):
        notes.append(Note("missing value", f"{min(marks)} in the column {name!r} was read as no value."))
    return np.array([*(text if text and text not in MISSING else None for text in texts), None], dtype=object)[codes]


def _nearly_numeric(texts: np.ndarray, name: str) -> list[Note]:
    odd = [text for text in texts[:1000] if numbers([text]) is None]
    if odd and 2 * len(odd) >= len(texts[:1000]) and not all(_WITH_COMMA.fullmatch(text) for text in odd):
        return []
    cause = f"{odd[0]!r} is not plainly a number" if odd else "it mixes decimal points and commas"
    return [Note("column kept as text", f"the column {name!r} was kept as text, since {cause}.")]
