"""The Parquet format of dialogcs, which gives back every table, note and type unchanged.

A file has a row for each utterance, with each column of its tokens as a list called ``tokens:NAME``. The file's
metadata holds the version and the columns' types as JSON under ``dialogcs``, and the three small tables. A file
holds whole conversations, so a folder of them is a corpus in shards.
"""

import base64
import json
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from corpora_adapters.errors import InputError
from corpora_adapters.files.parquet import objects, opened, read_parquet, whole
from corpora_adapters.files.sources import PathLike, Source
from corpora_adapters.files.writing import replacing
from corpora_adapters.language.tags import KINDS
from corpora_adapters.options import ReadOptions
from corpora_adapters.tables import COLUMNS, run_starts
from corpora_adapters.transcripts import Transcripts

VERSION = 1

_KEY = b"dialogcs"
_TOKENS = "tokens:"
_SHARED = ("conversation", "utterance")  # A token's are those of its utterance, so they are not stored.
_SMALL = ("speakers", "conversations", "notes")
_ROWS_IN_GROUP = 250_000
_Type = dict[str, Any]


def recognises(source: Source, options: ReadOptions) -> bool:
    with opened(source) as file:
        return _KEY in (file.metadata.metadata or {})


def write_parquet(transcripts: Transcripts, path: PathLike) -> None:
    """Write one file that ``read`` opens again unchanged.

    Raises:
        InputError: If a token has no utterance, or a column holds objects that are neither text nor JSON.
    """
    rows = transcripts.token_rows()
    if (rows < 0).any() or (np.diff(rows) < 0).any():
        raise InputError("the tokens do not follow the utterances. Drop or reorder both tables alike.", path)
    offsets = np.searchsorted(rows, np.arange(len(transcripts.utterances) + 1))
    about: dict[str, Any] = {"version": VERSION, "utterances": len(offsets) - 1, "tokens": len(rows), "types": {}}
    stored: dict[str, dict[str, pa.Array]] = {table: {} for table in COLUMNS}
    for table in COLUMNS:
        types: dict[str, _Type] = about["types"].setdefault(table, {})
        for name, column in getattr(transcripts, table).items():
            if table == "tokens" and name in _SHARED:
                types[name] = {}
            else:
                types[name], stored[table][name] = _stored(column, path)
    lists = {_TOKENS + name: pa.LargeListArray.from_arrays(offsets, own) for name, own in stored["tokens"].items()}
    metadata = {_KEY: json.dumps(about)} | {f"dialogcs:{table}": _packed(pa.table(stored[table])) for table in _SMALL}
    main = pa.table(lists | stored["utterances"])
    with (
        replacing(path) as scratch,
        pq.ParquetWriter(scratch, main.schema, compression="zstd", store_schema=False) as file,
    ):
        file.write_table(main, _ROWS_IN_GROUP)
        file.add_key_value_metadata(metadata)


def read(source: Source, options: ReadOptions) -> Transcripts:
    with opened(source) as file:
        metadata = file.metadata.metadata or {}
    if _KEY not in metadata:
        raise InputError("this Parquet file was not written by dialogcs. Read it with `format='table'`.", source)
    try:
        about = json.loads(metadata[_KEY])
        if about["version"] != VERSION:
            message = f"written in version {about['version']} of the dialogcs format, and this dialogcs reads version"
            raise InputError(f"{message} {VERSION}. Upgrade dialogcs.", source)
        main = read_parquet(source, dictionaries=True)
        parts = {part: _unpacked(metadata[f"dialogcs:{part}".encode()]) for part in _SMALL}
        tables = {
            table: {name: _restored(part[name], kind) for name, kind in about["types"][table].items()}
            for table, part in (parts | {"utterances": main}).items()
        }
        sizes = pc.list_value_length(main[_TOKENS + "text"]).to_numpy()
        tables["tokens"] = {
            name: np.repeat(np.asarray(tables["utterances"][name]), sizes)
            if name in _SHARED
            else _restored(pc.list_flatten(main[_TOKENS + name]), kind)
            for name, kind in about["types"]["tokens"].items()
        }
        transcripts = Transcripts(**{name: pd.DataFrame(columns, copy=False) for name, columns in tables.items()})
        _check(transcripts, main)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError, OSError, pa.ArrowException) as error:
        message = f"this dialogcs file is damaged ({str(error)[:200]}). Convert the original again."
        raise InputError(message, source) from error
    return transcripts


def _check(transcripts: Transcripts, main: pa.Table) -> None:
    """What the measures rely on, in case another program has rewritten the rows."""
    for table, names in COLUMNS.items():
        if missing := set(names) - set(getattr(transcripts, table)):
            raise ValueError(f"{table} lacks {min(missing)}")
    required = ["conversation", "utterance", "speaker", "text"]
    if any(main[name].null_count for name in required) or pc.list_flatten(main[_TOKENS + "text"]).null_count:
        raise ValueError("an id or a text is missing")
    conversation = transcripts.utterances["conversation"].to_numpy()
    if not pd.Index(conversation[run_starts(conversation)]).is_unique:
        raise ValueError("a conversation's rows are not together")
    if not set(pc.unique(pc.list_flatten(main[_TOKENS + "kind"])).to_pylist()) <= set(KINDS):
        raise ValueError("a token is of no known kind")


def _packed(table: pa.Table) -> bytes:
    """A small table as a Parquet file of its own, in Base64 since metadata is text."""
    file = pa.BufferOutputStream()
    pq.write_table(table, file, compression="zstd")
    return base64.b64encode(file.getvalue())


def _unpacked(text: bytes) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(base64.b64decode(text))).read()


def _stored(column: pd.Series, path: PathLike) -> tuple[_Type, pa.Array]:
    """What is needed to restore a column, and its values for Arrow."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        kind = {"dtype": "category", "categories": column.cat.categories.tolist(), "ordered": column.cat.ordered}
        return kind, pa.array(column.astype(object), from_pandas=True)
    if column.dtype != object:
        return {"dtype": str(column.dtype)}, whole(pa.array(column, from_pandas=True))
    values = column.to_numpy()
    try:
        if pd.api.types.infer_dtype(values) in ("string", "empty") or column.isna().all():
            stored = whole(pa.array(values, pa.string(), from_pandas=True))
            gaps = {value is None for value in pd.unique(values[np.asarray(stored.is_null())])}
            if len(gaps) < 2:
                return {"dtype": "text", "nan": gaps == {False}}, stored
        tuples = any(isinstance(value, tuple) for value in values)
        texts = [json.dumps(value, default=_plain) for value in values]
        return {"dtype": "json", "tuples": tuples}, pa.array(texts, pa.string())
    except (TypeError, ValueError) as error:
        raise InputError(f"the column {column.name!r} cannot be stored ({error}). Make it text.", path) from error


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if value is pd.NA:
        return None
    raise TypeError(f"it holds a {type(value).__name__}")


def _restored(values: pa.ChunkedArray, kind: _Type) -> Any:
    if kind["dtype"] == "text":
        return objects(values, np.nan if kind["nan"] else None)
    if kind["dtype"] == "json":
        loaded = map(json.loads, objects(values))
        cells = (tuple(cell) if kind["tuples"] and isinstance(cell, list) else cell for cell in loaded)
        return np.fromiter(cells, dtype=object, count=len(values))
    if kind["dtype"] == "category":
        return pd.Categorical(values.to_pandas().astype(object), kind["categories"], kind["ordered"])
    if pa.types.is_dictionary(values.type):
        return pd.array(objects(values), dtype=kind["dtype"])
    return values.to_pandas(integer_object_nulls=True).astype(kind["dtype"])
