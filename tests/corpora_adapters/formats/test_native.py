import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora_adapters import InputError, read
from corpora_adapters.exporting import shards
from corpora_adapters.formats import native
from corpora_adapters.tables import COLUMNS

TALK = read(
    pd.DataFrame({"conversation": list("aabc"), "speaker": list("ABAC"), "text": ["sí [eh] NA", "", "=1", "ya"]})
)


def assert_same(found, expected):
    for name in COLUMNS:
        pd.testing.assert_frame_equal(getattr(found, name), getattr(expected, name), check_exact=True, obj=name)


def test_every_type_comes_back(tmp_path):
    columns = {
        "small": np.arange(4, dtype=np.int8),
        "single": np.float32([1.5, np.nan, np.inf, 0]),
        "count": pd.array([2**60 + 1, None, 2, 3]),
        "flag": pd.array([True, None, False, True]),
        "string": pd.array(["a", None, "", "b"], dtype="string"),
        "group": pd.Categorical(["y", None, "x", "y"], ["z", "y", "x"], ordered=True),
        "when": pd.to_datetime(["2024-01-01 10:00:00.000000001", None, None, None]).tz_localize("Asia/Kolkata"),
        "long": pd.to_timedelta([1, 2, None, 4], "s"),
        "gaps": ["a", np.nan, "b", np.nan],
        "both": ["a", np.nan, None, "b"],
        "mixed": [1, "a", [1, 2], {"k": None}],
        "pairs": [(1, 2), None, (), ("a",)],
        "none": [None] * 4,
    }
    frame = pd.DataFrame(columns)
    changed = replace(
        TALK,
        utterances=TALK.utterances.join(frame),
        tokens=TALK.tokens.join(frame.iloc[np.arange(len(TALK.tokens)) % 4].reset_index(drop=True)),
        speakers=TALK.speakers.join(frame),
    )
    native.write_parquet(changed, tmp_path / "t.parquet")
    assert_same(read(tmp_path / "t.parquet"), changed)


@given(
    st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("XYZ"), st.text("aé ,1", max_size=5)), max_size=8),
    st.integers(1, 4),
)
def test_shards_join_to_the_whole(tmp_path_factory, rows, size):
    whole = read(pd.DataFrame([("a", "X", "a"), *rows], columns=["conversation", "speaker", "text"]))
    folder = tmp_path_factory.mktemp("shards")
    for number, shard in enumerate(shards(whole, size)):
        native.write_parquet(shard, folder / f"{number}.parquet")
    assert_same(read(folder), whole)


def test_a_conversation_in_two_files_is_refused(tmp_path):
    for name in "xy":
        native.write_parquet(TALK, tmp_path / f"{name}.parquet")
    with pytest.raises(InputError, match=r"'a' is also in .*x.parquet"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("change", "rows", "message"),
    [({"version": 2}, [0], "version 2 .* Upgrade"), ({"types": {}}, [0], "damaged"), ({}, [0, 2, 1], "not together")],
)
def test_a_newer_or_damaged_file_is_refused(tmp_path, change, rows, message):
    native.write_parquet(TALK, path := tmp_path / "t.parquet")
    metadata = dict(pq.read_metadata(path).metadata)
    metadata[b"dialogcs"] = json.dumps(json.loads(metadata[b"dialogcs"]) | change)
    pq.write_table(pq.read_table(path).take(rows).replace_schema_metadata(metadata), path)
    with pytest.raises(InputError, match=message):
        read(path)


@pytest.mark.parametrize("name", ["conversation", "utterance", "speaker", "text"])
def test_a_null_id_or_text_is_refused(tmp_path, name):
    native.write_parquet(TALK, path := tmp_path / "t.parquet")
    rows = pq.read_table(path)
    column = pa.array([None, *rows[name].to_pylist()[1:]], rows[name].type)
    rows = rows.set_column(rows.column_names.index(name), name, column)
    pq.write_table(rows.replace_schema_metadata(pq.read_metadata(path).metadata), path)
    with pytest.raises(InputError, match="an id or a text is missing"):
        read(path)


def test_what_cannot_be_stored_is_refused(tmp_path):
    with pytest.raises(InputError, match="'odd' cannot be stored"):
        native.write_parquet(replace(TALK, speakers=TALK.speakers.assign(odd=object())), tmp_path / "t.parquet")
    with pytest.raises(InputError, match="do not follow"):
        native.write_parquet(replace(TALK, utterances=TALK.utterances[1:]), tmp_path / "t.parquet")
    assert not list(tmp_path.iterdir())


def test_miami_comes_back(miami, tmp_path):
    native.write_parquet(miami, tmp_path / "miami.parquet")
    assert_same(read(tmp_path / "miami.parquet"), miami)
