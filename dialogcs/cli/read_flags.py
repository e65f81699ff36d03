"""The flags that say how to read, for every command that takes transcripts."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from dialogcs.cli.common import flag_in, listed, pairs

if TYPE_CHECKING:
    from corpora_adapters import Transcripts


_flag = flag_in("Reading")


@dataclass
class ReadFlags:
    format: Annotated[str | None, _flag("The files' format, if it is not recognised.")] = None
    encoding: Annotated[str | None, _flag("The encoding, if it is not recognised.")] = None
    tags: Annotated[
        list[str] | None, _flag("What the files' tags mean: lang1=eng,lang2=spa.", metavar="TAG=MEANING")
    ] = None
    tag_field: Annotated[str | None, _flag("The field of a ConvoKit corpus that holds language tags.")] = None
    token_field: Annotated[str | None, _flag("The field that holds the words of those tags.")] = None
    skip_bad_files: Annotated[bool, _flag("Leave out unreadable files, and list them.", "--skip-bad-files")] = False
    speakers: Annotated[Path | None, _flag("A table of speakers' attributes, new names and links.", metavar="FILE")] = (
        None
    )
    columns: Annotated[list[str] | None, _flag("A table's columns: speaker=Who,text=Said.", metavar="ROLE=COLUMN")] = (
        None
    )
    sheet: Annotated[str | None, _flag("The one sheet of a workbook to read.", metavar="NAME")] = None
    blank_speaker: Annotated[
        str | None, _flag("What to do with a table's rows that have no speaker.", metavar="previous|drop")
    ] = None
    local_speakers: Annotated[
        bool | None,
        _flag(
            "Whether a table's speakers are new people in each conversation.", "--local-speakers/--no-local-speakers"
        ),
    ] = None
    local_conversations: Annotated[
        bool | None,
        _flag(
            "Whether conversations of one name in two tables differ.", "--local-conversations/--no-local-conversations"
        ),
    ] = None
    keep_copies: Annotated[bool, _flag("Count a conversation as often as the files hold it.", "--keep-copies")] = False
    rows: Annotated[
        list[str] | None, _flag("Read only such rows of a table: action=message.", metavar="COLUMN=VALUE")
    ] = None
    date_order: Annotated[str | None, _flag("How to read 01/02/03.", metavar="dmy|mdy|ymd")] = None
    gap_hours: Annotated[
        float | None, _flag("The silence that ends a chat's conversation (6; 0 for never).", metavar="HOURS")
    ] = None
    tiers: Annotated[str | None, _flag("The tiers that hold speech: tx@*.", metavar="NAMES")] = None
    language_tiers: Annotated[str | None, _flag("The tiers that give languages.", metavar="NAMES")] = None
    pause: Annotated[
        float | None, _flag("The silence that ends an utterance in a word tier (0.5).", metavar="SECONDS")
    ] = None
    marks: Annotated[
        list[str] | None, _flag("The transcriber's marks: italics=eng or '*...*=eng'.", metavar="MARK=LANGUAGE")
    ] = None
    unmarked: Annotated[str | None, _flag("The language of words without a mark.", metavar="LANGUAGE")] = None
    brackets: Annotated[str | None, _flag("What single brackets hold.", metavar="speech|remarks")] = None
    unnamed_lines: Annotated[
        str | None, _flag("What lines under a line of speech are.", metavar="speech|translation")
    ] = None

    def options(self) -> dict[str, Any]:
        """The keyword options of ``corpora_adapters.read``, less ``format``."""
        given = {name: value for name, value in vars(self).items() if name != "format" and value is not None}
        return given | {
            "tags": pairs("--tags", self.tags),
            "columns": pairs("--columns", self.columns),
            "rows": _wanted_rows(self.rows),
            "marks": pairs("--marks", self.marks),
            "tiers": listed(self.tiers),
            "language_tiers": listed(self.language_tiers),
        }

    def read(self, inputs: list[Path]) -> "Transcripts":
        from corpora_adapters import read

        return read(inputs, self.format, **self.options())


def _wanted_rows(given: list[str] | None) -> dict[str, list[str]]:
    """The values of each column. A column may be named several times: ``role=user,role=assistant``."""
    wanted: dict[str, list[str]] = {}
    for item in listed(",".join(given or ())):
        for column, value in pairs("--rows", [item]).items():
            wanted.setdefault(column, []).append(value)
    return wanted
