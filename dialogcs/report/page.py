"""The report: one page that needs nothing else, and its figures as files."""

import itertools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from corpora_adapters.interface import PathLike
from dialogcs import __version__
from dialogcs.report.figures import Gallery
from dialogcs.report.report import Report
from dialogcs.report.sections import section_modules
from dialogcs.study import Study
from dialogcs.web import render
from dialogcs.wording import count


def write_report(
    study: Study,
    folder: PathLike,
    *,
    anonymous: bool = False,
    figures: str = "svg",
    record: Mapping[str, Any] | None = None,
) -> Path:
    """Write ``report.html`` and ``figures/`` into ``folder``.

    Args:
        study: From ``run_study``.
        folder: Where to write. It is made if need be.
        anonymous: Number the speakers, conversations and files in place of their names.
        figures: The format of the figures' files: ``svg`` or ``pdf``.
        record: How the files were tagged (``tagging``), whether the corpus is ``simulated``, and the other
            ``files`` in the folder. The page links to ``explore.html`` if that is among them.

    Returns:
        The page's path.

    Example:
        >>> from dialogcs import Settings, run_study
        >>> from dialogcs.simulate import simulate_transcripts
        >>> study = run_study(simulate_transcripts(conversations=1, turns=6), Settings(words=["never said"]))
        >>> write_report(study, "my-report").name
        'report.html'
    """
    folder = Path(folder)
    report = Report(study, Gallery(folder / "figures", figures), anonymous, record or {})
    sections = [
        {"id": id, "title": module.TITLE, "blocks": blocks}
        for id, module in section_modules(study).items()
        if (blocks := list(module.blocks(report)))
    ]
    page = render(
        "dialogcs.report",
        "page",
        corpus="" if anonymous else study.name,
        sample=count(study.counts["conversations_read"], "conversation"),
        sections=sections,
        table_numbers=itertools.count(1),
        explorer=report.explorer(view="conversations"),
        workbook="tables.xlsx" in report.record.get("files", ()),
        simulated=bool(report.record.get("simulated")),
        anonymous=anonymous,
        kept_labels=study.settings.keep_labels,
        about_language=report.about_language,
        version=__version__,
    )
    drawn = study.runner.local.map(report.drawings, "Drawing", report.gallery, seconds=len(report.drawings) / 16)
    page = re.sub(r"<!--figure (\d+)-->", lambda place: drawn[int(place[1]) - 1], page)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "report.html").write_bytes(page.encode(errors="replace"))
    return folder / "report.html"
