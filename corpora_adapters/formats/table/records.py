"""Nested records, such as dialogues held as parallel lists or as lists of turns, laid out as a flat table."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from corpora_adapters import limits
from corpora_adapters.errors import InputError
from corpora_adapters.formats.table.json_text import LINE, sound
from corpora_adapters.formats.table.names import SPOKEN, candidates
from corpora_adapters.options import ReadOptions
from corpora_adapters.sheets.headers import header_key
from corpora_adapters.sheets.loading import Sheet
from corpora_adapters.sheets.workbooks import cell_text
from corpora_adapters.speakers.names import folded

Record = dict[str, Any]

_TURNS = ("utterances", "turns", "messages", "dialog", "dialogue", "sentences", "lines", "texts")


def top_records(values: list[Any], options: ReadOptions) -> list[Any]:
    """The records of a JSON file, from under whatever wraps them."""
    if len(values) > 1:
        return values
    if not isinstance(top := values[0], dict):
        return top if isinstance(top, list) else values
    fields = {name: value for name, value in top.items() if name != LINE}
    if isinstance(top.get("columns"), list) and _is_list_of(top.get("data"), list):  # As pandas saves "split".
        return [dict(zip(map(str, top["columns"]), row, strict=False)) | {LINE: top[LINE]} for row in top["data"]]
    if fields and all(isinstance(value, dict) for value in fields.values()):
        if _field("text", tuple(fields), options) or _field("tokens", tuple(fields), options):  # pandas' default.
            rows = dict.fromkeys(row for column in fields.values() for row in column if row != LINE)
            columns = list(fields.items())[: limits.MAX_JSON_FIELDS + 1]
            return [{name: column.get(row) for name, column in columns} | {LINE: top[LINE]} for row in rows]
        return [{"id": name} | value for name, value in fields.items()]
    dialogues = len(fields) > 1 and all(_is_list_of(value, dict) for value in fields.values())
    if dialogues and not _field("text", tuple(fields), options):
        return [{"id": name, "turns": value, LINE: top[LINE]} for name, value in fields.items()]
    return values


def lay_out(records: Sequence[Any], place: object, options: ReadOptions) -> Sheet:
    """A row for each utterance. A record that holds several is a conversation, and lends them its other fields."""
    layout = _Layout(place, options)
    rows = list(layout.rows(records, {LINE: 1}, []))
    names = list(dict.fromkeys(name for row in rows for name in row if name != LINE))
    if len(names) > limits.MAX_JSON_FIELDS:
        raise InputError(f"its records have more than the limit of {limits.MAX_JSON_FIELDS:,} different fields.", place)
    if not names:
        raise InputError("there are no records in it.", place)
    spelling: dict[str, str] = {}  # Fields that differ only in letter case are one column.
    columns: dict[str, list[Any]] = {}
    for name in names:
        values = columns.setdefault(spelling.setdefault(folded(name), sound(name)), [None] * len(rows))
        values[:] = [row.get(name) if value is None else value for row, value in zip(rows, values, strict=True)]
    table = pa.table({name: arrow_column(values) for name, values in columns.items()})
    return Sheet(table, np.array([row[LINE] for row in rows]))


def arrow_column(values: Any) -> pa.Array:
    """Values as one Arrow column: as text, or lists of text, if they are not all of one type."""
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, UnicodeError, TypeError):
        if not any(isinstance(value, list | tuple | np.ndarray) for value in values):
            return pa.array(list(map(_cell, values)), pa.string())
        cells = (value if isinstance(value, list | tuple | np.ndarray) else _cell(value).split() for value in values)
        return pa.array([list(map(_cell, cell)) for cell in cells], pa.list_(pa.string()))


def _cell(value: object) -> str:
    return "" if pd.isna(value) is True else sound(cell_text(value))


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and len(value) > 0 and all(isinstance(item, kind) for item in value)


@lru_cache(maxsize=256)
def _usual(role: str, names: tuple[str, ...], told: str | None) -> str | None:
    names = tuple(name for name in names if name != LINE)
    found = [name for name in names if header_key(name) == header_key(told)] if told else candidates(role, names)
    return found[0] if found else None


def _field(role: str, names: tuple[str, ...], options: ReadOptions) -> str | None:
    return _usual(role, names, options.columns.get(role))


class _Layout:
    def __init__(self, place: object, options: ReadOptions) -> None:
        self.place, self.options = place, options

    def rows(self, records: Sequence[Any], outer: Record, path: list[str]) -> Iterator[Record]:
        """``outer`` are the fields of the enclosing records, and ``path`` is their ids."""
        flat = [self._flat(record, outer) for record in records]
        ids = None
        for number, record in enumerate(flat):
            inner = self._inner(record)
            if inner is None:
                yield outer | record
                continue
            ids = ids or self._ids(flat)
            here = [*path, ids[number]] if len(flat) > 1 or ids[number] != "1" else path
            spoken_by = inner and type(inner[0]) is dict and _field("speaker", tuple(inner[0]), self.options)
            renamed = {"id": "conversation_id", "name": "conversation_title" if spoken_by else "name"}
            renamed |= {name: f"conversation_{name}" for name in candidates("tags", record)}
            shared = {renamed.get(name, name): value for name, value in record.items()}
            if here and not _field("conversation", tuple(shared), self.options):
                shared["conversation"] = ":".join(here)
            yield from self.rows(inner, outer | shared, here)

    def _ids(self, records: list[Record]) -> list[str]:
        """The records' own ids if these tell them apart, or else their numbers."""
        names = tuple(records[0])
        for name in [_field("conversation", names, self.options), "id", *candidates("setting", names)[::-1]]:
            ids = [cell_text(record.get(name or "")) for record in records]
            if all(ids) and len(set(ids)) == len(ids) and not isinstance(records[0][name or ""], list):
                return ids
        return [str(number) for number in range(1, len(records) + 1)]

    def _flat(self, record: object, outer: Record) -> Record:
        """With inner objects spread out: ``speaker.name``, and the fields of ``meta`` under their own names."""
        if isinstance(record, str) and len(outer) > 1:
            return {"text": record}
        if _is_list_of(record, str) and len(record) == 2:  # type: ignore[arg-type]
            return dict(zip(("speaker", "text"), record, strict=True))  # type: ignore[call-overload]
        if isinstance(record, list):
            return {"turns": record}
        if not isinstance(record, dict):
            message = f'expected a record such as {{"speaker": ..., "text": ...}}, not {str(record)[:40]!r}.'
            raise InputError(message, self.place, outer[LINE])
        if dict not in map(type, record.values()):
            return record
        flat = {}
        for name, value in record.items():
            if type(value) is not dict:
                flat[name] = value
                continue
            for inner, item in self._flat(value, outer).items():
                if inner != LINE:
                    flat[inner if name in ("meta", "metadata") and inner not in record else f"{name}.{inner}"] = item
        return flat

    def _inner(self, record: Record) -> list[Any] | None:
        """The utterances or dialogues that a record holds, taken out of it; ``None`` if it is one utterance."""
        lists = {name: value for name, value in record.items() if type(value) is list}
        if not lists:
            return None
        names = tuple(record)
        speaker, text, tokens = (_field(role, names, self.options) for role in ("speaker", "text", "tokens"))
        if tokens in lists and _is_list_of(lists[tokens], dict):
            record |= self._word_lists(record.pop(tokens), tokens)
            return None
        nested = [name for name, value in lists.items() if _is_list_of(value, dict)]
        own = record.get(text or "")
        if isinstance(own, str) and (speaker or all(self._annotates(lists[name], own) for name in nested)):
            record |= {name: None for name in lists if not lists[name]}
            record |= {name: _without_lines(lists[name]) for name in nested}
            return None
        if nested:
            name = text if text in nested else max(nested, key=lambda name: self._promise(lists[name]))
            for other in lists:  # Such as a list of participants.
                del record[other]
            return lists[name]
        spoken = text if text in lists else tokens if tokens in lists else None
        if spoken is None or not (speaker in lists or (speaker is None and header_key(spoken) in _TURNS)):
            return None
        size = len(lists[spoken])
        if speaker in lists and len(lists[speaker]) != size:
            message = f"{speaker!r} has {len(lists[speaker])} items and {spoken!r} has {size}. Give one for each."
            raise InputError(message, self.place, record.get(LINE))
        parallel = {name: record.pop(name) for name, value in lists.items() if len(value) == size}
        if len(parallel) == 1 and _is_list_of(parallel[spoken], list):
            return parallel[spoken]
        return [dict(zip(parallel, row, strict=True)) for row in zip(*parallel.values(), strict=True)]

    def _annotates(self, records: list[Record], text: str) -> bool:
        """Whether records are about a text, as its entities are: they hold no speech, or only small parts of it."""
        if any(_is_list_of(value, dict) for record in records for value in record.values()):
            return False
        parts = [cell_text(record.get(_field("text", tuple(record), self.options) or "")) for record in records]
        return all(part in text for part in parts) and len(" ".join(parts)) < max(0.9 * len(text), len(parts))

    def _promise(self, records: list[Record]) -> tuple[bool, int]:
        """Of several lists, the one to read holds speech or dialogues, and failing that is the longest."""
        names = {header_key(name) for record in records[:20] for name in record if name != LINE}
        return not names.isdisjoint(SPOKEN), len(records)

    def _word_lists(self, words: list[Record], name: str) -> Record:
        """Words given as records, as lists side by side."""
        names = tuple(words[0])
        fields = {name: _field("tokens", names, self.options) or _field("text", names, self.options)}
        fields |= {role: _field(role, names, self.options) for role in ("tags", "pos")}
        return {role: [word.get(field) for word in words] for role, field in fields.items() if field}


def _without_lines(records: list[Record]) -> str:
    """A list of records that is only a field of an utterance, such as its reactions, as text."""
    return str([{name: value for name, value in record.items() if name != LINE} for record in records])
