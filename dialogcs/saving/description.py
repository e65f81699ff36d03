"""What the tables of a results folder hold: ``datapackage.json``, and the same as the workbook's first sheets."""

from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from dialogcs import __version__
from dialogcs.schema import Column
from dialogcs.study.analysis import Tables
from dialogcs.study.tables import SCHEMAS

_MEDIA = {"csv": "text/csv", "parquet": "application/vnd.apache.parquet"}


def data_package(files: Tables) -> dict[str, Any]:
    """A Frictionless data package that describes these tables, which are given by the names of their files."""
    return {
        "profile": "data-package",
        "name": "dialogcs-results",
        "title": f"Results of dialogcs {__version__}",
        "description": "An empty cell is an undefined value. run.json has the settings and the inputs.",
        "resources": [_resource(file, table) for file, table in files.items()],
    }


def index_sheets(package: Mapping[str, Any], with_sheets: Collection[str]) -> Tables:
    """``index``, with a row for each table, and ``columns``."""
    tables, columns = [], []
    for resource in package["resources"]:
        name = resource["name"]
        note = resource.get("empty") if name in with_sheets else "No sheet: it is too long. See its own file."
        tables.append((name, resource["rows"], SCHEMAS[name].row, note, resource["path"]))
        columns += [(name, *field.values()) for field in resource["schema"]["fields"]]
    return {
        "index": pd.DataFrame(tables, columns=["table", "rows", "a row is", "note", "file"]),
        "columns": pd.DataFrame(columns, columns=["table", "column", "type", "meaning"]),
    }


def _resource(file: str, table: pd.DataFrame) -> dict[str, Any]:
    name, format = file.split(".")
    columns = {str(column): SCHEMAS[name].column(str(column)) for column in table}
    empty = _emptiness(table, columns)
    return {
        "name": name,
        "path": file,
        "profile": "tabular-data-resource" if format == "csv" else "data-resource",
        "format": format,
        "mediatype": _MEDIA[format],
        **({"encoding": "utf-8"} if format == "csv" else {}),
        "description": f"A row is {SCHEMAS[name].row}. {empty}".strip(),
        "rows": len(table),
        **({"empty": empty} if empty else {}),
        "schema": {"fields": [_field(column, declared) for column, declared in columns.items()]},
    }


def _field(name: str, declared: Column | None) -> dict[str, str]:
    if declared is None:
        return {"name": name, "type": "any", "description": "An attribute or covariate from your own data"}
    return {"name": name, "type": declared.type, "description": declared.meaning}


def _emptiness(table: pd.DataFrame, columns: Mapping[str, Column | None]) -> str:
    """A sentence, if the table has no rows, or every row has a reason in place of its figures."""
    if table.empty:
        return "Empty: there was nothing to list."
    figures = [name for name, column in columns.items() if column and column.type == "number" and name != "tau"]
    if figures and table[figures].isna().all(axis=None):
        reasons = list(table["reason"].dropna()) if "reason" in table else []
        return f"Empty: no figure could be worked out{f' ({reasons[0]})' if reasons else ''}."
    return ""
