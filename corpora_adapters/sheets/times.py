"""Times and dates in their usual spellings, as seconds."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from corpora_adapters.errors import Note
from corpora_adapters.files.parquet import distinct

_BEFORE_NOON = (
    "a[.]? ?m[.]?|vorm[.]?|morgens|nachts|yb|öö|π[.]μ[.]|дп|ص|"
    "上午|凌晨|早上|清晨|午前|오전|पूर्वाह्न|de la mañana|da manhã"
)
_AFTER_NOON = (
    "p[.]? ?m[.]?|nachm[.]?|abends|mittags|y[hp]|ös|μ[.]μ[.]|пп|م|"
    "下午|中午|晚上|傍晚|午後|오후|अपराह्न|de la (?:tarde|noche)|da (?:tarde|noite)"
)
HALF_DAY = f"{_BEFORE_NOON}|{_AFTER_NOON}"
"""A pattern for AM and PM as phones write them in various locales, in lower case."""

_DATE = r"(?P<a>\d{1,4})(?P<mark>[-/.]) ?(?P<b>\d{1,2})[-/.] ?(?P<c>\d{1,4})\.?"
_CLOCK = (
    rf"(?P<early>{HALF_DAY})? ?(?P<h>\d{{1,4}})(?:[:.]| ?h ?)(?P<m>\d\d?)(?:[:.](?P<s>\d\d?))?"
    rf"(?P<fraction>[.,]\d+)? ?(?P<late>{HALF_DAY})? ?(?:z|utc|gmt)?(?:(?P<zone>[+-]\d\d):?(?P<past>\d\d)?)?"
)
_DATED = rf"^{_DATE}(?:[t,، ]+(?:(?:at|à|um|klo|kl\.) )?{_CLOCK})?$"
_UNDATED = r"^(?P<h>\d{1,4}):(?P<m>\d\d?)(?::(?P<s>\d\d?))?(?P<fraction>[.,]\d+)? ?" + f"(?P<late>{HALF_DAY})?$"
_ORDERS = {"dmy": "cba", "mdy": "cab", "ymd": "abc"}  # Which field is the year, the month and the day.
_MONTH_NAME = re.compile(r"(?=.*\b\d{4}\b).*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)")


class Times(NamedTuple):
    """``seconds`` count from 1970 if ``dated``, and are NaN for what is no time.

    ``rival`` is the reading under another order of day and month, where that is as possible.
    """

    seconds: np.ndarray
    dated: bool
    notes: list[Note]
    rival: np.ndarray | None = None


def parse_times(texts: pa.Array, date_order: str | None = None, *, minutes_first: bool = False) -> Times:
    """Dates with or without a clock time, or else clock times and durations such as ``1:02:03.5``.

    ``10:32`` is ten minutes and 32 seconds if ``minutes_first``, or if other values show it. The order of day
    and month is the one in which all dates exist; then the one that goes back in time least often; then the one
    with the shorter span, which is noted. A time without a zone is taken as UTC.
    """
    try:
        return Times(_numbers(texts.cast(pa.timestamp("us")).cast(pa.int64())) / 1e6, True, [])
    except pa.ArrowInvalid:
        codes, found = distinct(texts)
    found = _plain(found)
    dated, undated = (_fields(found, pattern) for pattern in (_DATED, _UNDATED))
    if np.isnan(dated["a"]).all():
        seconds = _clock(undated)
        if np.isnan(undated["s"]).all() and not undated["half"].any():
            hours = undated["h"][~np.isnan(undated["h"])]
            if minutes_first or (hours > 23).any() or undated["fraction"].any() or (hours[:1] == 0).any():
                seconds = undated["h"] * 60 + undated["m"] + undated["fraction"]
        elif not undated["half"].any():  # As players show it: 59:58, then 1:00:02.
            short = np.isnan(undated["s"])
            seconds[short] = (undated["h"] * 60 + undated["m"] + undated["fraction"])[short]
        return Times(np.append(seconds, np.nan)[codes], False, [])
    clock = np.where(np.isnan(dated["h"]), 0, _clock(dated)) - dated["offset"]
    readings = {
        order: np.append(_days(dated, order) * 86400 + clock, np.nan)[codes]
        for order in ([date_order] if date_order else _likely_orders(dated))
    }
    faults = {order: (np.isnan(seconds).sum(), (np.diff(seconds) < 0).sum()) for order, seconds in readings.items()}
    spans = {order: np.fmax.reduce(seconds) - np.fmin.reduce(seconds) for order, seconds in readings.items()}
    ranked = sorted(readings, key=lambda order: (*faults[order], spans[order]))
    best, notes = ranked[0], []
    rivals = [
        order
        for order in ranked[1:]
        if faults[order][0] == faults[best][0] and not np.array_equal(readings[order], readings[best], True)
    ]
    if rivals and faults[rivals[0]] == faults[best]:
        notes.append(Note("date order", f"the dates were read as {best}. If they are not, give `date_order=`."))
    return Times(readings[best], True, notes, readings[rivals[0]] if rivals else None)


def _numbers(column: pa.Array) -> np.ndarray:
    return column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def _plain(texts: pa.Array) -> pa.Array:
    """In lower case, with ASCII digits and single plain spaces, and months by number."""
    texts = pc.utf8_lower(texts.cast(pa.string()))
    if pc.any(pc.match_substring_regex(texts, r"[^\P{Nd}0-9]")).as_py():
        texts = pa.array([re.sub(r"\d", lambda digit: str(int(digit[0])), text) for text in texts.to_pylist()])
    texts = pc.replace_substring_regex(texts, r"\p{Cf}", "")
    texts = pc.utf8_trim_whitespace(pc.replace_substring_regex(texts, r"[\s\p{Z}]+", " "))
    if pc.any(pc.match_substring_regex(texts, r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")).as_py():
        texts = pa.array(map(_month_by_number, texts.to_pylist()), pa.string())
    return texts


def _month_by_number(text: str) -> str:
    try:
        named = len(text) < 60 and _MONTH_NAME.match(text) and len(re.findall(r"\d+", text)) > 1
        return parser.parse(text.upper(), tzinfos=lambda name, offset: offset).isoformat(" ") if named else text
    except (ValueError, OverflowError):
        return text


def _fields(texts: pa.Array, pattern: str) -> dict[str, np.ndarray]:
    """The pattern's numbers, NaN where absent. ``half`` is 1 before noon, 2 after it and 0 if unmarked."""
    found = pc.extract_regex(texts, pattern)
    parts = dict(zip((field.name for field in found.type), found.flatten(), strict=True))
    none = pa.nulls(len(texts), pa.string())

    def number(text: pa.Array) -> np.ndarray:
        return _numbers(pc.if_else(pc.equal(text, ""), none, text))

    def holds(name: str, pattern: str) -> np.ndarray:
        return np.asarray(pc.match_substring_regex(parts.get(name, none), f"^(?:{pattern})").fill_null(False))

    fields = {name: number(parts.get(name, none)) for name in ("a", "b", "c", "h", "m", "s", "zone", "past")}
    fields["fraction"] = np.nan_to_num(number(pc.replace_substring(parts["fraction"], ",", ".")))
    marked, late = (holds("early", half) | holds("late", half) for half in (".", _AFTER_NOON))
    offset = np.nan_to_num(np.abs(fields["zone"]) * 3600 + np.nan_to_num(fields["past"]) * 60)
    fields |= {"offset": np.where(holds("zone", "-"), -offset, offset), "dotted": holds("mark", "[.]")}
    return fields | {"half": marked.astype(int) + late}


def _clock(fields: dict[str, np.ndarray]) -> np.ndarray:
    hours, half, seconds = fields["h"], fields["half"], np.nan_to_num(fields["s"])
    hours = np.where(half > 0, hours % 12 + 12 * (half - 1), hours)
    valid = (fields["m"] < 60) & (seconds <= 60)
    return np.where(valid, hours * 3600 + fields["m"] * 60 + seconds + fields["fraction"], np.nan)


def _likely_orders(fields: dict[str, np.ndarray]) -> list[str]:
    """The orders to try, the likeliest first. A two-digit year is taken to come first only if it must."""
    if (fields["a"] > 31).any():
        return ["ymd"]
    orders = ["dmy"] if fields["dotted"].any() else ["mdy", "dmy"] if fields["half"].any() else ["dmy", "mdy"]
    years = fields["c"][~np.isnan(fields["c"])]
    steady = years.max() > 31 or ((np.diff(years) >= 0).all() and years.min() >= 9 and np.ptp(years) < len(years))
    return orders if steady or len(np.unique(years)) <= len(np.unique(fields["a"])) else [*orders, "ymd"]


def _days(fields: dict[str, np.ndarray], order: str) -> np.ndarray:
    """Days since 1970; NaN for a date that does not exist."""
    year, month, day = (np.nan_to_num(fields[name]).astype(np.int64) for name in _ORDERS[order])
    year = year + np.select([year < 70, year < 100], [2000, 1900], 0)
    months = (year - 1970) * 12 + month - 1
    first, following = (np.asarray(months + step, "M8[M]").astype("M8[D]").astype(np.int64) for step in (0, 1))
    exists = (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
    return np.where(exists, first + day - 1, np.nan)
