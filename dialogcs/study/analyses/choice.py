"""Whether answers are in the prompt's language, and how speakers change with a label."""

import warnings
from typing import TYPE_CHECKING, Any

from dialogcs.accommodation.verdict import Finding
from dialogcs.choice import compare_labels, measure_choice
from dialogcs.choice.reading import most_telling
from dialogcs.choice.tables import CHOICE, LABELS, SEQUELS
from dialogcs.errors import DialogcsWarning
from dialogcs.study.analysis import Analysis, Data, Results, Task
from dialogcs.turns.schema import languages_of

if TYPE_CHECKING:
    from dialogcs.study.study import Study


def choices(data: Data) -> Results:
    if (languages_of(data.turns) > 0).sum() < 2:
        return Results()
    found = measure_choice(data.turns, data.settings.compare, **data.direction, **data.attributes)
    printed = {"Answers in the prompt's main language (choice.csv):": most_telling(found.choices).filter(found.shown)}
    return Results(found.tables(), extras={"printed": printed, "reading": found.reading.split("\n\n")})


def labels(data: Data) -> Results:
    if not data.labels:
        return Results()
    settings, transcripts = data.settings, data.transcripts
    if settings.dyads_only:
        transcripts = transcripts.select(data.turns["thread"].unique())
    options: dict[str, Any] = data.direction | {"control": settings.control, "vocalisations": settings.vocalisations}
    with warnings.catch_warnings(action="ignore", category=DialogcsWarning):  # Mixing warns of untagged utterances.
        found = compare_labels(transcripts, data.labels, **options)
    return Results(found.tables(), notes=[f"{paragraph} See labels.csv." for paragraph in found.reading.split("\n\n")])


def finish(found: Results, study: "Study") -> None:
    """The choices are printed if they are asked for, or if any row of the verdict cannot tell."""
    cannot_tell = study.key == "language" and (study.verdict["finding"] == Finding.CANNOT_TELL).any()
    if found.extras and (cannot_tell or "choice" in study.settings.only):
        found.printed |= found.extras["printed"]
        found.notes[:0] = found.extras["reading"]


_TASKS = [Task(choices), Task(labels, needs_words=True)]
ANALYSIS = Analysis("choice", (CHOICE, SEQUELS, LABELS), _TASKS, finish, ["compare", "control"])
