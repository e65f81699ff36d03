"""A study's files: tables, ``run.json``, the report and the explorer."""

import json
import os
import platform
import warnings
from collections.abc import Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from corpora_adapters.interface import XLSX_CELL, PathLike, plain, refuse_inputs, write_table, write_workbook
from dialogcs import __version__
from dialogcs.errors import AnalysisError, DialogcsWarning
from dialogcs.saving.description import data_package, index_sheets
from dialogcs.saving.folder import results_folder
from dialogcs.social.network import to_graph, write_graphml
from dialogcs.study.anonymous import Anonymiser
from dialogcs.study.sensitivity import sensitivity_analysis
from dialogcs.study.study import Study
from dialogcs.study.tables import SCHEMAS

__all__ = ["ALWAYS_WRITTEN", "save_study"]

FORMAT = 1
ALWAYS_WRITTEN = ("run.json", "datapackage.json", "verdict.csv", "conversations.csv", "speakers.csv", "words.csv")
# The longest table that gets a sheet. One that quotes talk is for reading; other long ones are for programs.
SHEET_ROWS, SHEET_ROWS_OF_TALK = 5_000, 100_000
# Though it quotes words, this table is CSV: people edit it, and give it back as ``loans=``.
_EDITED = "lone_words"
ASIDE_CELLS = 150_000
_LIBRARIES = ("numpy", "pandas", "scipy", "statsmodels", "lifelines", "networkx", "wordfreq")


def save_study(
    study: Study,
    folder: PathLike,
    *,
    report: bool = True,
    workbook: bool = True,
    anonymous: bool = False,
    figures: str = "svg",
    media: PathLike | None = None,
    record: Mapping[str, Any] | None = None,
) -> list[str]:
    """Write the study into ``folder``, in place of an earlier run's files.

    Tables are CSV, and those that quote the transcripts Parquet, which keeps text exact.

    Args:
        study: From ``run_study``.
        folder: Where to write. It is made if need be.
        report: Whether to write ``report.html``, its ``figures`` (``svg`` or ``pdf``), ``sensitivity.csv``
            and, unless the results are anonymous, ``explore.html``.
        workbook: Whether to write all the tables as ``tables.xlsx`` too.
        anonymous: Leave all quoted text out of every file, and number the speakers, conversations and files.
        media: A folder of recordings, for the explorer to link to.
        record: More for ``run.json``, such as how the files were read and tagged.

    Returns:
        The names of the files.

    Example:
        >>> from dialogcs import Settings, run_study
        >>> study = run_study("examples/turns.csv", Settings(words=["always"], max_n=1, extra_models=False))
        >>> "verdict.csv" in save_study(study, "results", report=False, workbook=False)
        True
    """
    if figures not in ("svg", "pdf"):
        raise AnalysisError(f"`figures=` is svg or pdf, not {figures!r}.")
    if report:
        study.results_of(*study.analyses, sensitivity_analysis(study))  # All the tasks at once keep every core busy.
    tables, quoted = study.tables, {} if anonymous else study.quoted
    suited = {name: table for name, table in (tables | quoted).items() if workbook and _suits_a_sheet(name, table)}
    with _workbook_writer(aside=report and sum(table.size for table in suited.values()) > ASIDE_CELLS) as writer:
        if report:
            tables["sensitivity"] = study.sensitivity
        run, anonymiser = _record(study, record or {}), Anonymiser(study) if anonymous else None
        if anonymiser:
            tables = {name: anonymiser.table(name, table) for name, table in tables.items()}
            run = anonymiser.record(run)
        files = {f"{name}.csv": table for name, table in tables.items()}
        files |= {f"{name}.{'csv' if name == _EDITED else 'parquet'}": table for name, table in quoted.items()}
        package = data_package(files)

        with results_folder(folder, study.files) as scratch, writer:  # The writer ends before the folder goes.
            sheets = {name: table for name, table in (tables | quoted).items() if name in (*suited, "sensitivity")}
            sheets = index_sheets(package, sheets) | sheets
            writing = writer.submit(write_workbook, sheets, scratch / "tables.xlsx") if workbook else None
            for name, table in files.items():
                write_table(table, scratch / name)
            _write_networks(study, scratch, anonymiser)
            for name, content in (("run.json", run), ("datapackage.json", package)):
                (scratch / name).write_text(json.dumps(plain(content), indent=2) + "\n", encoding="utf-8")
            if report and not anonymous:
                _write_explorer(study, scratch / "explore.html", folder, media)
            names = {path.name for path in scratch.glob("[!.]*")} | ({"tables.xlsx"} if workbook else set())
            if report:
                from dialogcs.report import write_report

                told = {**(record or {}), "files": sorted(names)}
                write_report(study, scratch, anonymous=anonymous, figures=figures, record=told)
            if writing:
                writing.result()
            return sorted(path.name for path in scratch.iterdir())


def _workbook_writer(aside: bool) -> Executor:
    """A large workbook is as slow as the report, so it is written ``aside``, by a process that starts up meanwhile."""
    if aside and (os.cpu_count() or 1) > 1:
        from joblib.externals.loky import ProcessPoolExecutor

        writer: Executor = ProcessPoolExecutor(1)
        writer.submit(refuse_inputs, (), ())  # Does nothing, but has the process import the writers.
        return writer
    return ThreadPoolExecutor(1)


def _write_networks(study: Study, folder: Path, anonymiser: Anonymiser | None) -> None:
    for subject in study.detailed_subjects:
        network = study.results["speakers"].extras[subject]
        name = f"network_{subject.slug}.graphml".replace("_feature", "")
        write_graphml(anonymiser.graph(network) if anonymiser else to_graph(*network), folder / name)


def _write_explorer(study: Study, path: Path, home: PathLike, media: PathLike | None) -> None:
    from dialogcs.explore import recording_links, too_large, write_explorer

    if study.transcripts is None or too_large(study.transcripts):
        message = "the corpus is too large for explore.html. Give `dialogcs explore` some of its files."
        warnings.warn(message, DialogcsWarning, stacklevel=3)
        return
    hits = {name: study.quoted.get(name) for name in ("episodes", "switches")}
    links = recording_links(study.transcripts.conversations, home, media)
    write_explorer(study.transcripts, path, name=study.name, report="report.html", recordings=links, **hits)


def _suits_a_sheet(name: str, table: pd.DataFrame) -> bool:
    quotes = any(column.holds == "speech" for column in SCHEMAS[name].columns)
    if len(table) > (SHEET_ROWS_OF_TALK if quotes else SHEET_ROWS):
        return False
    texts = (text for _, column in table.select_dtypes(object).items() for text in column if isinstance(text, str))
    return max(map(len, texts), default=0) <= XLSX_CELL


def _record(study: Study, more: Mapping[str, Any]) -> dict[str, Any]:
    notes = study.corpus.transcripts.notes
    versions = {"dialogcs": __version__, "python": platform.python_version()}
    return {
        "format": FORMAT,
        "settings": asdict(study.settings),
        "seed": study.settings.seed,
        **more,
        "versions": versions | {name: version(name) for name in _LIBRARIES},
        "inputs": study.inputs,
        "skipped": notes.loc[notes["topic"] == "skipped file", ["source", "line", "message"]],
        "counts": study.counts,
        "reading": study.reading,
        "omissions": study.omissions,
    }
