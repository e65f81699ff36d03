"""Whether answers take up their prompts' words, syntax and length, and any numbers that the settings name."""

from corpora_adapters.interface import stacked
from dialogcs.alignment.features import BUILT_IN
from dialogcs.alignment.result import measure_features
from dialogcs.alignment.tables import SCHEMAS
from dialogcs.social import corrected_together
from dialogcs.study.analysis import Analysis, Data, Results, Task

_PRINTED = ["aligned", "baseline", "observed", "expected", "estimate", "ci_low", "ci_high", "p", "finding", "reason"]
_TITLE = (
    "Alignment (alignment.csv). The likeness of two numbers is minus their gap, and an estimate above 0 is alignment. "
    "Report matched, which compares the prompt with the same partner’s other turns:"
)


def run(data: Data) -> Results:
    features = dict.fromkeys([*BUILT_IN, *data.settings.align])
    each = [result.tables() for result in measure_features(data.turns, features, **data.attributes, **data.direction)]
    tables = {schema.name: stacked([one[schema.name] for one in each if len(one[schema.name])]) for schema in SCHEMAS}
    tables = corrected_together(tables)
    asked = tables["alignment"][tables["alignment"]["aligned"].isin(data.settings.align)]
    return Results(tables, printed={_TITLE: asked[_PRINTED]} if len(asked) else {})


ANALYSIS = Analysis("alignment", SCHEMAS, [Task(run, needs_words=True)], settings=["align"])
