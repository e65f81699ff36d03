"""How soon a trigger is answered in kind."""

from typing import TYPE_CHECKING

from dialogcs.latency import LatencyResult
from dialogcs.latency.tables import SCHEMAS
from dialogcs.social import corrected_together
from dialogcs.study.analysis import Analysis, Data, Results, Task

if TYPE_CHECKING:
    from dialogcs.study.study import Study


_PRINTED = ["language", "feature", "term", "finding", "hazard_ratio", "ci_low", "ci_high", "p_holm", "reason"]


def run(data: Data) -> Results:
    settings, openings = data.settings, data.accommodation().openings
    if not openings.trigger.any():
        return Results()
    censor = "trigger" if settings.censor_at_trigger else "end"
    result = LatencyResult(openings, settings.formula, **data.attributes, censor=censor, seed=settings.seed)
    return Results(result.tables(full=settings.extra_models, limited=False))


def finish(found: Results, study: "Study") -> None:
    found.tables = study.limited(corrected_together(found.tables), "latency_effects")
    if found.tables and (study.settings.formula or "latency" in study.settings.only):
        found.printed["Latency (latency_effects.csv):"] = found.tables["latency_effects"].filter(_PRINTED)


ANALYSIS = Analysis("latency", SCHEMAS, [Task(run, per_subject=True)], finish, ("formula", "censor_at_trigger"))
