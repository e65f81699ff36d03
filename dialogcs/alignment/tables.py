"""The tables of alignment."""

from dialogcs.schema import Column, Schema
from dialogcs.social.tables import CONVERGENCE, FINDING, WHOM
from dialogcs.stats.columns import REASON, TESTED

_ALIGNED = Column("aligned", "string", "What is compared: `words`, `bigrams`, `syntax`, `length` or a number", "figure")
_SUMMARY = (
    _ALIGNED,
    Column("baseline", "string", "What stands in for the prompt: `matched`, `local` or `surrogate`", "figure"),
    Column("observed", "number", "The mean similarity of prompt and answer: a cosine, or minus a gap", "figure"),
    Column("expected", "number", "Observed, less the estimate", "figure"),
    Column("estimate", "number", "How much more an answer is like its prompt than like the stand-ins", "figure"),
    *TESTED,
    Column("p_holm", "number", "For `matched`: p, with Holm's correction across the features", "figure"),
    FINDING,
    Column("openings", "integer", "Pairs of a prompt and its answer that could be measured", "figure"),
    *WHOM,
    REASON,
)
SUMMARY = Schema("alignment", "a feature and a baseline", _SUMMARY)
DYNAMICS = Schema("alignment_dynamics", "a number's convergence or synchrony", (_ALIGNED, *CONVERGENCE))
SCHEMAS = (SUMMARY, DYNAMICS)
