"""Parquet files, opened within limits, and Arrow columns as NumPy arrays in which equal strings are one object."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from corpora_adapters import limits
from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source

_BATCH_ROWS = 2**20


@contextmanager
def opened(source: Source, dictionaries: bool = False) -> Iterator[pq.ParquetFile]:
    """The file, with faults raised as ``InputError``. ``dictionaries`` keeps strings dictionary-encoded."""
    try:
        with pa.OSFile(str(source.path)) if source.member is None else pa.BufferReader(source.data()) as file:
            metadata = pq.read_metadata(file)
            leaves = [metadata.schema.column(at) for at in range(metadata.num_columns) if dictionaries]
            strings = [leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"]
            yield pq.ParquetFile(file, metadata=metadata, read_dictionary=strings)
    except InputError:
        raise
    except (pa.ArrowException, OSError, UnicodeError) as error:
        cause = str(error).strip().partition("\n")[0][:200].rstrip(".")
        raise InputError(f"not a readable Parquet file ({cause}). Write it again.", source) from error


def read_parquet(source: Source, dictionaries: bool = False) -> pa.Table:
    """The whole file.

    Raises:
        InputError: If it is damaged, or unpacks to more than the limits.
    """
    with opened(source, dictionaries) as file:
        # Sizes are measured, since asking a damaged footer for a column's ends the process. Row groups are read
        # one by one, since Arrow cannot read nested dictionaries across them.
        batches, size = [], 0
        for group in range(file.num_row_groups):
            for batch in file.iter_batches(_BATCH_ROWS, [group], use_threads=False):
                batches.append(batch)
                size += batch.nbytes
                if size > limits.MAX_UNPACKED_BYTES or file.metadata.num_rows > limits.MAX_PARQUET_ROWS:
                    raise InputError(
                        f"past the limit for one Parquet file ({limits.MAX_UNPACKED_BYTES // 2**30} GiB unpacked, "
                        f"{limits.MAX_PARQUET_ROWS:,} rows). Split it between conversations and give the folder.",
                        source,
                    )
        table = pa.Table.from_batches(batches) if batches else file.schema_arrow.empty_table()
        table.validate(full=True)
        table.column_names  # noqa: B018 (Names are decoded on first use.)
        return table


def whole(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """A column in one piece."""
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def distinct(column: pa.Array | pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    """Each value's position among the distinct values (-1 if it is missing), and those values."""
    encoded = whole(column if pa.types.is_dictionary(column.type) else pc.dictionary_encode(column))
    return encoded.indices.cast(pa.int32()).fill_null(-1).to_numpy(), encoded.dictionary


def objects(column: pa.Array | pa.ChunkedArray, missing: object = None) -> np.ndarray:
    """A column of strings as an object array, at the cost of one Python string for each distinct value."""
    codes, values = distinct(column)
    return np.append(values.to_numpy(zero_copy_only=False), np.array([missing], dtype=object))[codes]
