"""Where switches fall, out of all the boundaries between words."""

import warnings

import pandas as pd

from corpora_adapters import Transcripts
from dialogcs.errors import DialogcsWarning
from dialogcs.mixing.boundaries import word_boundaries
from dialogcs.mixing.sites import count_sites, site_table
from dialogcs.sites.groups import site_outcomes
from dialogcs.sites.result import SitesResult, model_of
from dialogcs.sites.tables import SCHEMAS
from dialogcs.study.analyses import usage
from dialogcs.study.analysis import Analysis, Data, Results, Task
from dialogcs.study.settings import Settings
from dialogcs.usage.counts import merge_counts
from dialogcs.usage.result import UsageTests

_PRINTED = ["term", "odds_ratio", "ci_low", "ci_high", "p_holm", "reason"]


def keep(part: Transcripts, settings: Settings) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    return count_sites(part, settings.vocalisations), usage.keep(part, settings) if settings.compare else None


def run(data: Data) -> Results:
    counts, settings = pd.concat([counts for counts, _ in data.kept], ignore_index=True), data.settings
    if counts.empty:
        return Results()
    groups, (by, control) = pd.DataFrame(), data.groups
    if by:
        participants = merge_counts([own for _, own in data.kept if own is not None])
        described = Transcripts(pd.DataFrame(), pd.DataFrame(), data.speakers, data.conversations)
        tests = UsageTests(participants, data.turns, described, settings.responder, settings.prompter)
        groups = tests.groups(site_outcomes(counts, participants), by, control)
    found = SitesResult(site_table(counts, data.speakers), groups)
    if "sites" not in settings.only:
        return Results(found.tables())
    labels = [f"Sites are compared between speakers, so not by the label {name!r}." for name in data.labels]
    printed = {"The sites with the most switches (switch_sites.csv):": found.sites.filter(found.shown).head(10)}
    return Results(found.tables(), printed=printed, notes=found.reading.split("\n\n") + labels)


def model(data: Data) -> Results:
    settings = data.settings
    if not (settings.switch_formula or settings.switch_before):
        return Results()
    with warnings.catch_warnings(action="ignore", category=DialogcsWarning):  # Mixing warns of untagged utterances.
        boundaries = word_boundaries(
            data.transcripts,
            cognates=settings.cognates,
            vocalisations=settings.vocalisations,
            word_lists=data.word_lists,
        )
    effects = model_of(boundaries, settings.switch_formula, settings.switch_before, settings.seed)
    title = "What makes a switch likelier, within speakers (switch_sites_model.csv):"
    return Results({"switch_sites_model": effects}, printed={title: effects[_PRINTED]})


ANALYSIS = Analysis(
    "sites",
    SCHEMAS,
    [Task(run, keep=keep), Task(model, needs_words=True)],
    settings=("switch_formula", "switch_before", "compare", "control", "cognates"),
)
