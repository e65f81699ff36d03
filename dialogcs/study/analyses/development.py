"""The same people over time, where the corpus has any, or on request."""

import warnings

from dialogcs.development import measure_development
from dialogcs.development.people import describe_speakers
from dialogcs.development.tables import DEVELOPMENT, DOMINANCE, TRENDS
from dialogcs.errors import DialogcsWarning
from dialogcs.study.analysis import Analysis, Data, Results, Task


def run(data: Data) -> Results:
    transcripts, responder = data.transcripts, data.settings.responder
    speakers = data.turns.drop_duplicates(["thread", "speaker"]).assign(conversation=lambda rows: rows["thread"])
    wanted = "development" in data.settings.only
    if not wanted and not describe_speakers(speakers, data.speakers, data.conversations, responder)["tracked"].any():
        return Results()
    if transcripts.tokens["language"].isna().all():
        return Results()
    with warnings.catch_warnings(action="ignore", category=DialogcsWarning):  # Mixing warns of untagged utterances.
        found = measure_development(transcripts, responder=responder, leave_untagged=True)
    return Results(found.tables(), notes=found.reading.split("\n\n"))


ANALYSIS = Analysis("development", (DEVELOPMENT, TRENDS, DOMINANCE), [Task(run, needs_words=True)])
