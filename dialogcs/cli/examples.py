"""``dialogcs examples``."""

from pathlib import Path
from typing import Annotated

import typer

from corpora_adapters import InputError
from dialogcs.cli.common import Inputs, say
from dialogcs.cli.read_flags import ReadFlags
from dialogcs.cli.tag_flags import TagFlags


def examples(
    inputs: Inputs,
    tagging: TagFlags,
    reading: ReadFlags,
    pick: Annotated[
        list[str] | None,
        typer.Option(help="An example: an utterance's id, or FIRST..LAST. Repeat it for more.", metavar="ID"),
    ] = None,
    picks: Annotated[
        Path | None,
        typer.Option("--list", help="The explorer's list, or rows of episodes or switches.", metavar="FILE"),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="A .docx, .tex, .html or .txt file. Default: print them.", metavar="FILE")
    ] = None,
    italic: Annotated[
        str | None, typer.Option(help="Put this language in italics, not the switched words.", metavar="LANGUAGE")
    ] = None,
    start: Annotated[int, typer.Option(help="The first example's number.", min=1, metavar="N")] = 1,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace --out if it exists.")] = False,
) -> None:
    """Set numbered examples for a paper, with speakers, source, glosses and the switched words in italics.

    dialogcs examples transcripts/ --pick herring1:40..herring1:42 --out examples.docx
    """
    from dialogcs.explore.examples import format_examples, format_of, write_examples
    from dialogcs.explore.picks import read_picks

    if bool(pick) == (picks is not None):
        raise InputError("name the examples with either --pick or --list. The explorer's Examples tab saves a list.")
    if out is not None:
        format_of(out)  # A wrong suffix is refused before any reading.
        if out.exists() and not overwrite:
            raise InputError("this file exists. Give another --out, or --overwrite to replace it.", out)
    chosen = read_picks(picks) if picks is not None else pick or []
    transcripts = tagging.apply(reading.read(inputs))
    if out is None:
        say(format_examples(transcripts, chosen, italic=italic, start=start).rstrip())
    else:
        write_examples(transcripts, chosen, out, italic=italic, start=start)
        say(f"The examples are in {out}.")
