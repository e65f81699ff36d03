"""``dialogcs analyze``."""

from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from corpora_adapters import InputError
from dialogcs.advice import as_flags
from dialogcs.cli.common import Inputs
from dialogcs.cli.explore import Codes, Media
from dialogcs.cli.read_flags import ReadFlags
from dialogcs.cli.results import OutputFlags
from dialogcs.cli.run_flags import RunFlags
from dialogcs.cli.study_flags import StudyFlags
from dialogcs.cli.tag_flags import TagFlags
from dialogcs.errors import AnalysisError, PeopleInDoubt


def analyze(
    inputs: Inputs,
    output: OutputFlags,
    tagging: TagFlags,
    choices: StudyFlags,
    reading: ReadFlags,
    running: RunFlags,
    out: Annotated[Path, typer.Option(help="The folder for the results.", metavar="DIR")] = Path("results"),
    codes: Codes = None,
    media: Media = None,
) -> None:
    """Run the whole study: do speakers follow each other's choice of language, who, how fast, and how mixed?

    It reads transcripts, chats, screenplays, and tables with the columns conversation, speaker and text. It prints
    the answer, and writes a report and tables. Words that have no language tag need --languages.

        dialogcs analyze transcripts/ --languages spa,eng --out results
        dialogcs analyze miami/ --compare sex,age --anonymous
    """
    from corpora_adapters.interface import Source, write_table
    from dialogcs.saving.files import ALWAYS_WRITTEN
    from dialogcs.saving.folder import check_folder
    from dialogcs.study import run_study

    if choices.keep_labels and not output.anonymous:
        raise InputError("--keep-labels is for --anonymous, without which every label stays.")
    roles = {role: path for role, path in (("speakers", reading.speakers), ("codes", codes)) if path}
    roles |= tagging.files_by_role() | choices.files_by_role()
    named = list(roles.values())
    check_folder(out, ALWAYS_WRITTEN, [*inputs, *named])
    settings = choices.settings(extra_models=output.with_extras)
    tag = tagging.apply if tagging.changes_tags else None
    options = reading.options()
    options |= {"format": reading.format, "word_lists": tagging.word_lists()}
    try:
        study = run_study(inputs, settings, tag=tag, codes=codes, runner=running.runner(), **options)
    except PeopleInDoubt as doubt:
        drafts = (out.resolve().with_name(f"speakers-draft-{number}.csv") for number in count(1))
        write_table(doubt.draft, draft := next(path for path in drafts if not path.exists()))
        way = f"In {draft}, give the same 'person' to the speakers who are one. Then give it as --speakers."
        way += " Add the columns of your own speaker table to it." if reading.speakers else ""
        raise AnalysisError(f"{doubt.CAUSE} {way}") from None
    study.files += named
    notes = study.corpus.transcripts.notes
    notes["message"] = notes["message"].map(as_flags)
    others = [
        {"path": str(path), "given_as": role, "sha256": Source.of(path).checksum()} for role, path in roles.items()
    ]
    output.finish(study, out, {"read": asdict(reading), "tagging": asdict(tagging), "other_inputs": others}, media)
