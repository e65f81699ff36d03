"""The tables of alignment."""

from dialogcs.schema import Column, Schema
from dialogcs.social.tables import CONVERGENCE

__all__ = ["DYNAMICS", "SCHEMAS", "SUMMARY"]

_ALIGNED = Column("aligned", "string", "What is compared: `words`, `bigrams`, `syntax`, `length` or a number", "figure")
_SUMMARY = (
    _ALIGNED,
    Column("baseline", "string", "What stands in for the prompt: `matched`, `local` or `surrogate`", "figure"),
    Column("observed", "number", "The mean similarity of prompt and answer: a cosine, or minus a gap", "figure"),
    Column("expected", "number", "Observed, less the estimate", "figure"),
    Column("estimate", "number", "How much more an answer is like its prompt than like the stand-ins", "figure"),
    Column("ci_low", "number", "The lower end of the 95% interval", "figure"),
    Column("ci_high", "number", "Its upper end", "figure"),
    Column("p", "number", "The two-sided p-value", "figure"),
    Column("openings", "integer", "Pairs of a prompt and its answer that could be measured", "figure"),
    Column("clusters", "string", "Whose signs were flipped: circles, conversations, or stretches of time", "figure"),
    Column("reason", "string", "Why a figure is missing", "figure"),
)
SUMMARY = Schema("alignment", "a feature and a baseline", _SUMMARY)
DYNAMICS = Schema("alignment_dynamics", "a number's convergence or synchrony", (_ALIGNED, *CONVERGENCE))
SCHEMAS = (SUMMARY, DYNAMICS)
