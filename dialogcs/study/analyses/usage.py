"""Who uses and mixes the languages more, and whether partners are alike in that."""

import warnings
from typing import TYPE_CHECKING

import pandas as pd

from corpora_adapters import Transcripts
from dialogcs.accommodation.verdict import Finding
from dialogcs.errors import DialogcsWarning
from dialogcs.mixing import mixing_by_utterance
from dialogcs.social.reading import whom
from dialogcs.study.analysis import Analysis, Data, Results, Task
from dialogcs.study.settings import Settings
from dialogcs.usage.counts import count_usage, merge_counts
from dialogcs.usage.reading import for_printing, read_proximity
from dialogcs.usage.result import SHOWN, compare_counts
from dialogcs.usage.tables import SCHEMAS

if TYPE_CHECKING:
    from dialogcs.study.study import Study


_PRINTED = [*SHOWN, "r", "p_any_holm", "finding", "reason"]
_PROXIMITY = ["outcome", "within", "partners", "strangers", "p_holm", "finding", "reason"]


def keep(part: Transcripts, settings: Settings) -> pd.DataFrame | None:
    if part.tokens["language"].isna().all():
        return None
    with warnings.catch_warnings(action="ignore", category=DialogcsWarning):  # Mixing warns of untagged utterances.
        return count_usage(part, mixing_by_utterance(part, vocalisations=settings.vocalisations))


def run(data: Data) -> Results:
    parts = [counts for counts in data.kept if counts is not None]
    if not parts:
        return Results()
    counts = merge_counts(parts)
    if data.settings.dyads_only:
        counts = counts[counts["conversation"].isin(data.turns["thread"])].reset_index(drop=True)
    described = Transcripts(pd.DataFrame(), pd.DataFrame(), data.speakers, data.conversations)
    by, control = data.groups
    found = compare_counts(counts, data.turns, described, by, control=control, **data.direction)
    return Results(found.tables(), printed=_printed(for_printing(found.groups)), extras={"speakers": found.speakers})


def finish(found: Results, study: "Study") -> None:
    """Where the verdict cannot tell, proximity is the test that is left, so it is printed."""
    if found.tables and (study.verdict["finding"] == Finding.CANNOT_TELL).any():
        proximity = found.tables["proximity"]
        first = proximity[proximity["outcome"] == proximity["outcome"].iloc[0]]
        found.printed[f"{read_proximity(first)} The mean gaps (proximity.csv):"] = first[_PROXIMITY]


def _printed(groups: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """For each attribute and outcome, the clearest difference, and the corrected test of all its levels."""
    if groups.empty:
        return {}
    clearest = groups.sort_values("p", kind="stable").drop_duplicates(["attribute", "outcome", "compares"]).sort_index()
    title = "Who uses and mixes more (usage.csv). Shares run from 0 to 1, and CMI from 0 to 100"
    if len(clearest) < len(groups):
        title += ". Each row has the level that differs most clearly from the reference; p_any_holm tests all levels"
    if control := groups["control"].dropna().tolist():
        title += f". Held fixed: {max(control, key=len)}"
    if len(tested := groups.dropna(subset="p")):
        title = ". ".join([title, *(sentence.rstrip(".") for sentence in whom(tested))])
    return {f"{title}:": clearest[_PRINTED]}


ANALYSIS = Analysis("usage", SCHEMAS, [Task(run, keep=keep)], finish, ["compare", "control"])
