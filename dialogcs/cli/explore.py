"""``dialogcs explore``."""

from pathlib import Path
from typing import Annotated

import typer

from corpora_adapters import InputError
from dialogcs.cli.common import Inputs, say
from dialogcs.cli.read_flags import ReadFlags
from dialogcs.cli.results import show_losses, show_notes
from dialogcs.cli.tag_flags import TagFlags

Codes = Annotated[Path | None, typer.Option(help="The explorer's codes.csv, to add as columns.", metavar="FILE")]
Media = Annotated[
    Path | None, typer.Option(help="The recordings, for the explorer.", metavar="DIR", exists=True, file_okay=False)
]

_OWN_MARKS = (b"he talk</title>", b'<script type="application/json" id="data">')


def explore(
    inputs: Inputs,
    tagging: TagFlags,
    reading: ReadFlags,
    out: Annotated[Path, typer.Option(help="The page to write.", metavar="FILE")] = Path("explore.html"),
    codes: Codes = None,
    media: Media = None,
) -> None:
    """Write a page in which to read, search, count, code and correct the talk. `analyze` adds the episodes.

    dialogcs explore transcripts/ --out explore.html
    """
    from dialogcs.explore import with_codes, write_explorer

    if out.is_dir() or not out.suffix:
        out = out / "explore.html"
    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError("the page is an .html file. Give another --out.", out)
    _refuse_to_replace(out)
    transcripts = tagging.apply(reading.read(inputs))
    show_losses(transcripts.notes, (transcripts.tokens["kind"] != "other").sum())
    show_notes(transcripts.notes, rows=1)
    transcripts = with_codes(transcripts, codes) if codes else transcripts
    write_explorer(transcripts, out, name=inputs[0].absolute().name if len(inputs) == 1 else "", media=media)
    say(f"Open {out} in a browser. It holds the whole transcripts, so share it only as you would share them.")


def _refuse_to_replace(out: Path) -> None:
    """Only an earlier page of this command is replaced."""
    from corpora_adapters.interface import listed_outputs

    if out.name in listed_outputs(out.parent):
        raise InputError("this is one of a study's results. Give another --out.", out)
    if out.exists() and not all(mark in out.read_bytes() for mark in _OWN_MARKS):
        raise InputError("this is there already, and is no page of `dialogcs explore`. Give another --out.", out)
