"""``dialogcs analyze``."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from dialogcs.cli.common import Inputs, progress
from dialogcs.cli.read_flags import ReadFlags
from dialogcs.cli.results import OutputFlags
from dialogcs.cli.study_flags import StudyFlags
from dialogcs.cli.tag_flags import TagFlags

__all__ = ["analyze"]

_PANEL = "Large corpora"


def analyze(
    inputs: Inputs,
    output: OutputFlags,
    choices: StudyFlags,
    reading: ReadFlags,
    tagging: TagFlags,
    out: Annotated[Path, typer.Option(help="The folder for the results.", metavar="DIR")] = Path("results"),
    jobs: Annotated[int, typer.Option(help="How many cores to use; -1 for all.", rich_help_panel=_PANEL)] = 1,
    scheduler: Annotated[
        str | None,
        typer.Option(help="Work on your own Dask cluster.", metavar="ADDRESS", rich_help_panel=_PANEL),
    ] = None,
    part_size: Annotated[
        float,
        typer.Option(help="Megabytes of text to read at a time.", metavar="MB", min=0, rich_help_panel=_PANEL),
    ] = 16,
) -> None:
    """Run the whole study: do speakers follow each other's choice of language, who, how fast, and how mixed?"""
    from dialogcs.study import run_study
    from dialogcs.saving.folder import check_folder

    check_folder(out)
    study = run_study(
        inputs,
        choices.settings(extra_models=output.with_extras),
        tag=None if tagging == TagFlags() else tagging.apply,
        jobs=jobs,
        scheduler=scheduler,
        part_size=int(part_size * 2**20),
        progress=progress,
        format=reading.format,
        **reading.options(),
    )
    output.finish(study, out, {"read": asdict(reading), "tagging": asdict(tagging)})
