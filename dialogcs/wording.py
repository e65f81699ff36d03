"""Numbers and names as the report, the verdict and the commands write them."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


UNDEFINED = "–"

_P_VALUES = r"^(p|q|p_any|.*_holm|.*_p)$"


def printable(text: object) -> str:
    """The text on one line, without the characters that XML forbids or that turn the rest of a line round."""
    text = str(text)
    if text.isprintable():
        return text
    return "".join(
        " " if unicodedata.category(c) in ("Cc", "Cs", "Cn", "Zl", "Zp") or c in _OVERRIDES else c for c in text
    )


_OVERRIDES = frozenset(map(chr, [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]))


def shortened(text: object, most: int) -> str:
    """At most ``most`` characters. The middle gives way, since ids differ at either end."""
    text = printable(text)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[len(text) - (most - 1) // 2 :]}"


def _formatted(value: Any, spec: str, scale: float = 1) -> str:
    try:
        value = float(value)
    except TypeError:
        return UNDEFINED
    if math.isnan(value):
        return UNDEFINED
    return format(scale * value, spec).replace("-", "−").replace("inf", "∞")


def number(value: Any, digits: int = 0) -> str:
    return _formatted(value, f"z,.{digits}f")


def percent(value: Any, digits: int = 1) -> str:
    return _formatted(value, f"z.{digits}%")


def points(value: Any) -> str:
    """A difference of shares, in percentage points."""
    return _formatted(value, "+z.1f", 100)


def p_value(value: Any) -> str:
    return "< 0.001" if _formatted(value, "f") != UNDEFINED and value < 0.001 else number(value, 3)


def p_equals(value: Any) -> str:
    """p = 0.012, or p < 0.001."""
    return f"p = {p_value(value)}".replace("= <", "<")


def interval(low: str, high: str) -> str:
    return UNDEFINED if UNDEFINED in (low, high) else f"{low} to {high}"


def count(how_many: float, noun: str, plural: str | None = None) -> str:
    return f"{number(how_many)} {noun if how_many == 1 else plural or noun + 's'}"


def term(name: str) -> str:
    """A model's term in plainer words: ``trigger:responder_sex[T.male]`` is "× responder sex: male"."""
    variables = re.sub(r"\[(?:T\.)?(.*?)\]", r"=\1", name).replace("trigger:", "× ").replace(":", " × ")
    return variables.replace("=", ": ").replace("_", " ")


def table_as_text(table: "pd.DataFrame", digits: int = 3) -> str:
    """The whole table without its index. Nothing is cut short, and no p-value is rounded to 0.

    Columns of p-values are known by their names: ``p``, ``q``, ``p_any`` and any that ends in ``_holm`` or ``_p``.
    """
    floats = table.select_dtypes(float)
    tests = {name: table[name].map(p_value, na_action="ignore") for name in floats.filter(regex=_P_VALUES)}
    shown = table.assign(**tests).astype(object).where(table.notna(), "-")
    shown = shown.map(lambda value: f"{value:.{digits}f}" if isinstance(value, float) else str(value))
    return str(shown.to_string(index=False)) if len(shown) else "  (none)"


def with_reasons_below(table: "pd.DataFrame", digits: int = 3) -> str:
    """As ``table_as_text``, less its empty columns, and with each ``reason`` as a numbered note under it."""
    codes, reasons = table["reason"].factorize()
    shown = table.drop(columns="reason").assign(note=[str(code + 1) if code >= 0 else None for code in codes])
    notes = (f"Note {at}: {reason}." for at, reason in enumerate(reasons, 1))
    return "\n".join([table_as_text(shown.dropna(axis=1, how="all"), digits), *notes])


def listing(items: Iterable[object], last: str = "and") -> str:
    """a, b and c."""
    *most, final = [str(item) for item in items] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final
