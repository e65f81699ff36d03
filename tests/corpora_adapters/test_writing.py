from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from corpora_adapters import InputError
from corpora_adapters.files.writing import refuse_inputs, replacing, staged, write_table

TABLE = pd.DataFrame(
    {"text": ["+< yes", "=1+1", "-x", "@ana", "{=A1}", "plain", None], "value": [-1.5, 0, 1, 2, 3, 4, None]}
)


def test_csv_guards_text_and_leaves_numbers(tmp_path):
    write_table(TABLE, tmp_path / "t.csv")
    back = pd.read_csv(tmp_path / "t.csv")
    assert back["text"].tolist()[:6] == ["'+< yes", "'=1+1", "'-x", "'@ana", "{=A1}", "plain"]
    assert back["value"][0] == -1.5


def test_xlsx_and_parquet_keep_text_exact(tmp_path):
    write_table(TABLE, tmp_path / "t.xlsx")
    cells = [row[0] for row in openpyxl.load_workbook(tmp_path / "t.xlsx").active.iter_rows(min_row=2, max_row=7)]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in TABLE["text"][:6]]
    write_table(TABLE, tmp_path / "t.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "t.parquet"), TABLE)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "t.csv").write_text("old")
    with pytest.raises(OSError, match="full"), replacing(tmp_path / "t.csv") as scratch:
        scratch.write_text("half")
        raise OSError("full")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("t.csv", "old")]


def test_a_locked_file_leaves_the_whole_folder_as_it_was(tmp_path, monkeypatch):
    for name in ("a.csv", "stale.csv", "z.xlsx"):
        (tmp_path / name).write_text("old")
    replace = Path.replace

    def locked(path, target):
        if path == tmp_path / "z.xlsx":
            raise PermissionError("open in Excel")
        return replace(path, target)

    def write():
        with staged(tmp_path, [tmp_path / "stale.csv"]) as scratch:
            for name in ("a.csv", "z.xlsx"):
                (scratch / name).write_text("new")

    with monkeypatch.context() as patch, pytest.raises(PermissionError):
        patch.setattr(Path, "replace", locked)
        write()
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["old"] * 3
    write()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.csv": "new", "z.xlsx": "new"}


def test_an_input_is_known_under_another_name(tmp_path):
    (tmp_path / "talk.csv").write_text("text")
    (tmp_path / "link.csv").hardlink_to(tmp_path / "talk.csv")
    refuse_inputs([tmp_path / "new.csv", None], [tmp_path / "talk.csv", None])
    with pytest.raises(InputError, match="one of the inputs"):
        refuse_inputs([tmp_path / "link.csv"], [tmp_path / "talk.csv"])


def test_a_sheet_keeps_markup_infinity_and_time_zones_as_text(tmp_path):
    when = pd.Timestamp("2020-01-02 03:04", tz="UTC")
    table = pd.DataFrame({"text": ["<r>a & b</r>", "007"], "high": [float("inf"), 1.5], "when": [when, pd.NaT]})
    write_table(table, tmp_path / "t.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "t.xlsx").active.values)
    assert rows[1:] == [("<r>a & b</r> ", "inf", "2020-01-02 03:04:00+00:00"), ("007", 1.5, None)]
    write_table(table[:0], tmp_path / "t.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "t.xlsx").active.values) == [("text", "high", "when")]
