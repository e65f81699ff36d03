"""Whether answers take up their prompts' words, syntax and length, and any numbers that the settings name."""

from typing import TYPE_CHECKING

from corpora_adapters.interface import stacked
from dialogcs.alignment.features import BUILT_IN
from dialogcs.alignment.result import measure_features
from dialogcs.alignment.tables import SCHEMAS
from dialogcs.study.analysis import Analysis, Results

if TYPE_CHECKING:
    from dialogcs.study.study import Study

__all__ = ["ANALYSIS"]

_PRINTED = ["aligned", "baseline", "observed", "expected", "estimate", "ci_low", "ci_high", "p", "reason"]
_TITLE = (
    "Alignment (alignment.csv). The likeness of two numbers is minus their gap, and an estimate above 0 is alignment. "
    "Report matched, which compares the prompt with the same partner’s other turns:"
)


def run(study: "Study") -> Results:
    settings, described = study.settings, study.corpus.transcripts
    results = measure_features(
        study.turns,
        dict.fromkeys([*(BUILT_IN if study.corpus.has_text else ["length"]), *settings.align]),
        responder=settings.responder,
        prompter=settings.prompter,
        speakers=described.speakers,
        conversations=described.conversations,
        seed=settings.seed,
    )
    each = [result.tables() for result in results]
    tables = {schema.name: stacked([one[schema.name] for one in each if len(one[schema.name])]) for schema in SCHEMAS}
    asked = tables["alignment"][tables["alignment"]["aligned"].isin(settings.align)]
    return Results(tables, printed={_TITLE: asked[_PRINTED]} if len(asked) else {})


ANALYSIS = Analysis("alignment", SCHEMAS, run)
