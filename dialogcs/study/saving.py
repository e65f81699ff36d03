"""A study's files: tables, ``run.json`` and the report."""

import json
import platform
from collections.abc import Mapping
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from corpora_adapters.bridge import plain
from corpora_adapters.sources import PathLike
from corpora_adapters.writing import write_table
from dialogcs import __version__
from dialogcs.study.folder import results_folder
from dialogcs.study.study import Study

__all__ = ["save"]

FORMAT = 1
_LIBRARIES = ("numpy", "pandas", "scipy", "statsmodels", "lifelines", "networkx", "wordfreq")
_COUNTS = ("n", "triggers", "informative", "conversations")


def save(study: Study, folder: PathLike, *, report: bool = True, record: Mapping[str, Any] | None = None) -> list[str]:
    """Write the study into ``folder``, in place of an earlier run's files, and return the files' names.

    Args:
        report: Whether to write ``report.html`` and what only it needs.
        record: More for ``run.json``, such as how the files were read and tagged.
    """
    with results_folder(folder) as scratch:
        for name, table in study.tables.items():
            write_table(_with_whole_counts(table), scratch / f"{name}.csv")
        _write_record(study, scratch, record or {})
        return sorted(path.name for path in scratch.iterdir())


def _with_whole_counts(table: pd.DataFrame) -> pd.DataFrame:
    """A missing value makes a column of counts float, and 8 would be written 8.0."""
    whole = (
        name for name in _COUNTS if name in table and table[name].dtype.kind == "f" and not (table[name] % 1).any()
    )
    return table.astype(dict.fromkeys(whole, "Int64"))


def _write_record(study: Study, folder: Path, more: Mapping[str, Any]) -> None:
    notes = study.digest.transcripts.notes
    record = {
        "format": FORMAT,
        "settings": asdict(study.settings),
        "seed": study.settings.seed,
        **more,
        "versions": {"dialogcs": __version__, "python": platform.python_version()}
        | {name: version(name) for name in _LIBRARIES},
        "inputs": study.inputs,
        "skipped": notes.loc[notes["topic"] == "skipped file", ["source", "line", "message"]],
        "counts": study.counts,
        "reading": study.reading,
    }
    (folder / "run.json").write_text(json.dumps(plain(record), indent=2) + "\n", encoding="utf-8")
