"""A study's files: tables, ``run.json``, the report and the explorer."""

import json
import platform
import warnings
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from corpora_adapters.interface import XLSX_CELL, PathLike, plain, write_table, write_workbook
from dialogcs import __version__
from dialogcs.errors import AnalysisError, DialogcsWarning
from dialogcs.saving.description import data_package, index_sheets
from dialogcs.saving.folder import results_folder
from dialogcs.social.network import to_graph, write_graphml
from dialogcs.study.analysis import Tables
from dialogcs.study.anonymous import Anonymiser
from dialogcs.study.sensitivity import sensitivity_analysis
from dialogcs.study.study import Study
from dialogcs.study.subjects import Subject
from dialogcs.study.tables import SCHEMAS

FORMAT = 1
ALWAYS_WRITTEN = ("run.json", "datapackage.json", "verdict.csv", "conversations.csv", "speakers.csv", "words.csv")
# The longest table that gets a sheet. One that quotes talk is for reading; other long ones are for programs.
SHEET_ROWS, SHEET_ROWS_OF_TALK = 5_000, 100_000
# Though it quotes words, this table is CSV: people edit it, and give it back as ``loans=``.
_EDITED = "lone_words"
# With more pairs than this, a network has only those that have an estimate.
MOST_EDGES = 100_000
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
    tables = study.tables | ({"sensitivity": study.sensitivity} if report else {})
    run, quoted = _record(study, record or {}), {} if anonymous else study.quoted
    if anonymiser := Anonymiser(study) if anonymous else None:
        tables = {name: anonymiser.table(name, table) for name, table in tables.items()}
        run = anonymiser.record(run)
    files = {f"{name}.csv": table for name, table in tables.items()}
    files |= {f"{name}.{'csv' if name == _EDITED else 'parquet'}": table for name, table in quoted.items()}
    package = data_package(files)
    networks = {f"network_{one.slug}.graphml".replace("_feature", ""): one for one in study.detailed_subjects}

    writers: dict[str, Callable[[Path], object]] = {}  # The slowest come first.
    if workbook:
        writers["tables.xlsx"] = partial(_write_workbook, tables | quoted, package)
    if report and not anonymous and _can_be_explored(study):
        writers["explore.html"] = partial(_write_explorer, study, folder, media)
    writers |= {name: partial(_write_network, study, subject, anonymiser) for name, subject in networks.items()}
    writers |= {name: partial(write_table, table) for name, table in files.items()}
    writers |= {"run.json": partial(_write_json, run), "datapackage.json": partial(_write_json, package)}
    if report:
        told = {**(record or {}), "files": sorted(writers)}
        writers = {"report.html": partial(_write_report, study, anonymous, figures, told)} | writers

    with results_folder(folder, study.files) as scratch:
        jobs = [partial(_write, name, writer) for name, writer in writers.items()]
        seconds = report + workbook / 2 + len(study.turns) / 100_000
        study.runner.local.map(jobs, "Writing", scratch, seconds=seconds)
        return sorted(path.name for path in scratch.iterdir())


def _write(name: str, writer: Callable[[Path], object], folder: Path) -> None:
    writer(folder / name)


def _write_json(content: Mapping[str, Any], path: Path) -> None:
    path.write_text(json.dumps(plain(content), indent=2) + "\n", encoding="utf-8")


def _write_report(study: Study, anonymous: bool, figures: str, record: Mapping[str, Any], path: Path) -> None:
    from dialogcs.report import write_report

    write_report(study, path.parent, anonymous=anonymous, figures=figures, record=record)


def _write_workbook(tables: Tables, package: Mapping[str, Any], path: Path) -> None:
    sheets = {name: table for name, table in tables.items() if _suits_a_sheet(name, table)}
    write_workbook(index_sheets(package, sheets) | sheets, path)


def _write_network(study: Study, subject: Subject, anonymiser: Anonymiser | None, path: Path) -> None:
    network = study.results["speakers"].extras[subject]
    if len(network.edges) > MOST_EDGES:
        message = f"{path.name} has only the pairs with an estimate, since there are over {MOST_EDGES:,}."
        warnings.warn(message, DialogcsWarning, stacklevel=1)
        network = network._replace(edges=network.edges.dropna(subset="estimate"))
    write_graphml(anonymiser.graph(network) if anonymiser else to_graph(*network), path)


def _can_be_explored(study: Study) -> bool:
    from dialogcs.explore import too_large

    if study.transcripts is not None and not too_large(study.transcripts):
        return True
    message = "the corpus is too large for explore.html. Give `dialogcs explore` some of its files."
    warnings.warn(message, DialogcsWarning, stacklevel=3)
    return False


def _write_explorer(study: Study, home: PathLike, media: PathLike | None, path: Path) -> None:
    from dialogcs.explore import write_explorer

    hits = {name: study.quoted.get(name) for name in ("episodes", "switches")}
    transcripts = study.corpus.transcripts
    write_explorer(transcripts, path, name=study.name, report="report.html", media=media, home=home, **hits)


def _suits_a_sheet(name: str, table: pd.DataFrame) -> bool:
    quotes = any(column.holds == "speech" for column in SCHEMAS[name].columns)
    if len(table) > (SHEET_ROWS_OF_TALK if quotes else SHEET_ROWS):
        return False
    texts = (
        text
        for _, column in table.select_dtypes([object, "string"]).items()
        for text in column
        if isinstance(text, str)
    )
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
