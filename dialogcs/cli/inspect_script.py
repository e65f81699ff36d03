"""What ``dialogcs inspect`` shows of screenplays: each line's role, and names that may be one character."""

from pathlib import Path
from typing import TYPE_CHECKING

from corpora_adapters import InputError
from dialogcs.cli.common import say, show_table
from dialogcs.cli.read_flags import ReadFlags

if TYPE_CHECKING:
    from corpora_adapters import Transcripts


def show_lines(inputs: list[Path], reading: ReadFlags) -> None:
    """Print each line of each script: its place, its role, its text, and what was kept if that differs."""
    from corpora_adapters.interface import ReadOptions, plan, script_lines

    options = ReadOptions(**reading.options())
    sources = plan(inputs, reading.format, options).whole.sources
    scripts = [source for source, format in sources if format == "screenplay"]
    if not scripts:
        message = f"--lines is for screenplays, and this is read as {sources[0][1]}. Try --format screenplay."
        raise InputError(message, sources[0][0])
    for source in scripts:
        lines = script_lines(source, options)
        paged = lines["page"].notna().any()
        shown = [f"{source}\n{'page:line' if paged else 'line':>9}  {'role':<13}  text"]
        for page, line, role, text, spoken in lines.itertuples(index=False):
            kept = f"  => {spoken}" if spoken and spoken != " ".join(text.split()) else ""
            shown.append(f"{f'{page}:{line}' if paged else line:>9}  {role:<13}  {text}{kept}")
        say("\n".join(shown))


def show_near_spellings(transcripts: "Transcripts") -> None:
    """Print the pairs of a film's speakers whose names are nearly the same, if there are any."""
    from corpora_adapters.interface import near_spellings

    pairs = near_spellings(transcripts)
    if len(pairs):
        title = "Names that may be one character (merge them in the speaker table: columns speaker, same_as)"
        show_table(pairs.drop(columns="film"), title, rows=100)
