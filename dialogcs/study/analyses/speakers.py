"""Who follows whom: speakers, pairs and groups."""

from typing import TYPE_CHECKING

from dialogcs.accommodation.tables import DYADS, SPEAKERS
from dialogcs.social import compare_speakers, corrected_together
from dialogcs.social.network import Network
from dialogcs.social.tables import SCHEMAS
from dialogcs.study.analysis import Analysis, Data, Results, Task

if TYPE_CHECKING:
    from dialogcs.study.study import Study


_WHICH = ["language", "feature", "attribute", "level", "compares", "reference", "control"]


def run(data: Data) -> Results:
    """Its ``extras`` have the subject's ``Network``."""
    if not data.subject.by_speaker:
        return Results()
    result = data.accommodation()
    if not result.openings.trigger.any():
        return Results()
    social = compare_speakers(result, **data.attributes)
    tables = social.tables(*data.groups)
    return Results(tables, {"episodes": social.episodes}, extras={data.subject: Network(social.nodes, social.edges)})


def finish(found: Results, study: "Study") -> None:
    found.tables = study.limited(corrected_together(found.tables), "speakers", "dyads")
    found.extras = {one: found.extras[study.twin(one)] for one in study.subjects if study.twin(one) in found.extras}
    if "groups" in found.tables:
        printed = found.tables["groups"].filter([*_WHICH, "ratio", "ci_low", "ci_high", "p_holm", "finding", "reason"])
        same_reason = printed["reason"].notna() & printed.duplicated([study.key, "attribute", "reason"])
        printed = printed[printed["ratio"].notna() | ~same_reason]
        found.printed["Groups: the ratio of their odds ratios (groups.csv):"] = printed


ANALYSIS = Analysis(
    "speakers",
    (SPEAKERS, DYADS, *SCHEMAS),
    [Task(run, per_subject=True, lighter={"max_n": 1})],
    finish,
    ["compare", "control"],
)
