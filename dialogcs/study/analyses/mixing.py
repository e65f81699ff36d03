"""How mixed the speech is: indices, types of switch and the matrix language."""

from dataclasses import replace

from corpora_adapters import Transcripts
from dialogcs.mixing import MixingResult, MixingSummary
from dialogcs.mixing.result import quoted_tables
from dialogcs.mixing.summary import Findings
from dialogcs.mixing.tables import SCHEMAS
from dialogcs.mixing.words import Words
from dialogcs.study.analysis import Analysis, Data, Results, Task
from dialogcs.study.settings import Settings
from dialogcs.turns.segmentation import segment


def keep(part: Transcripts, settings: Settings) -> MixingSummary:
    turns = segment(part, vocalisations=settings.vocalisations, dyads_only=settings.dyads_only)
    return MixingSummary.of(part, turns=turns)


def run(data: Data) -> Results:
    summary, settings = MixingSummary.merge(data.kept), data.settings
    summary = replace(summary, described=summary.described._replace(speakers=data.speakers))  # With people linked.
    result = MixingResult.of(summary, model=settings.extra_models, seed=settings.seed, word_lists=data.word_lists)
    return Results(result.tables(), extras={"notes": result.notes})


def quote(data: Data) -> Results:
    """The lists of switches, mixed sentences and lone words."""
    found = Findings(Words(data.transcripts))
    return Results(quoted=quoted_tables(found.long_tables(), found.lone_uses, data.word_lists))


ANALYSIS = Analysis("mixing", SCHEMAS, [Task(run, keep=keep), Task(quote, needs_words=True)])
