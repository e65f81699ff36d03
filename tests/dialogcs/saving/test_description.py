import json

import pandas as pd

from corpora_adapters.files.outputs import listed_outputs
from dialogcs import Settings, run_study, save_study
from dialogcs.simulate import simulate_transcripts


def test_the_package_and_the_index_describe_every_table(tmp_path):
    study = run_study(simulate_transcripts(conversations=2, turns=12), Settings(words="she", extra_models=False))
    written = save_study(study, tmp_path, report=False)
    resources = {one["path"]: one for one in json.loads((tmp_path / "datapackage.json").read_text())["resources"]}
    assert set(resources) == {name for name in written if name.endswith((".csv", ".parquet"))}
    for path, resource in resources.items():
        table = (pd.read_csv if path.endswith(".csv") else pd.read_parquet)(tmp_path / path)
        assert [field["name"] for field in resource["schema"]["fields"]] == list(table)
        assert all(field["description"] for field in resource["schema"]["fields"]) and resource["rows"] == len(table)

    sheets = pd.read_excel(tmp_path / "tables.xlsx", sheet_name=None)
    assert list(sheets) == ["index", "columns", *sheets["index"]["table"]]
    notes = sheets["index"].set_index("table")["note"]
    assert notes["excluded"] == resources["excluded.csv"]["empty"] == "Empty: there was nothing to list."
    assert notes["convergence"].startswith("Empty: no figure could be worked out (")
    assert pd.isna(notes["conversations"])
    assert len(sheets["columns"]) == sum(len(one["schema"]["fields"]) for one in resources.values())


def test_a_workbook_from_a_second_process_is_whole(tmp_path):
    study = run_study(simulate_transcripts(conversations=1, turns=6), Settings(words="never said", extra_models=False))
    assert "tables.xlsx" in save_study(study, tmp_path)
    assert pd.read_excel(tmp_path / "tables.xlsx", "conversations")["turns"].item() == 6
    assert "tables.xlsx" in listed_outputs(tmp_path)
