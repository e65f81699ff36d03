"""Whether a mixed utterance makes the next ones likelier to be mixed."""

import warnings

from dialogcs.errors import DialogcsWarning
from dialogcs.priming import fit_priming
from dialogcs.priming.tables import SCHEMAS
from dialogcs.study.analysis import Analysis, Data, Results, Task
from dialogcs.turns.attributes import Attributes

_PRINTED = ["term", "finding", "odds_ratio", "ci_low", "ci_high", "p_holm", "reason"]


def run(data: Data) -> Results:
    settings, transcripts = data.settings, data.transcripts
    if settings.dyads_only:
        transcripts = transcripts.select(data.turns["thread"].unique())
    if transcripts.tokens["language"].isna().all():
        return Results()
    options = {**data.direction, "cognates": settings.cognates, "vocalisations": settings.vocalisations}
    within = [name for name in settings.within if Attributes(transcripts.utterances).locate(name)]
    with warnings.catch_warnings(action="ignore", category=DialogcsWarning):  # Mixing warns of untagged utterances.
        tables = fit_priming(transcripts, settings.priming_formula, within=within, **options).tables()
    quoted = {"priming_utterances": tables.pop("priming_utterances")}
    printed = {"Priming of switches (priming.csv):": tables["priming"][_PRINTED]}
    return Results(tables, quoted, printed if settings.priming_formula or "priming" in settings.only else {})


ANALYSIS = Analysis("priming", SCHEMAS, [Task(run, needs_words=True)], settings=("priming_formula", "cognates"))
