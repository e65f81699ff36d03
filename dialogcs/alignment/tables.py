"""The tables of alignment."""

from dialogcs.schema import Column, Schema

__all__ = ["SCHEMAS"]

_ALIGNED = Column(
    "aligned", "string", "What is compared: `words`, `bigrams`, `syntax`, `length`, or another number", "figure"
)
_TESTED = (
    Column("ci_low", "number", "The lower end of the 95% interval", "figure"),
    Column("ci_high", "number", "Its upper end", "figure"),
    Column("p", "number", "The two-sided p-value", "figure"),
    Column("openings", "integer", "Pairs of a prompt and its answer that could be measured", "figure"),
    Column("clusters", "string", "Whose signs were flipped: circles, conversations, or stretches of time", "figure"),
    Column("reason", "string", "Why a figure is missing", "figure"),
)
_SUMMARY = (
    _ALIGNED,
    Column("baseline", "string", "What stands in for the prompt: `matched`, `local` or `surrogate`", "figure"),
    Column(
        "observed",
        "number",
        "The mean similarity of prompt and answer: a cosine, or minus the gap in a number",
        "figure",
    ),
    Column("expected", "number", "Observed, less the estimate", "figure"),
    Column("estimate", "number", "How much more an answer is like its prompt than like the stand-ins", "figure"),
    *_TESTED,
)
_DYNAMICS = (
    _ALIGNED,
    Column("measure", "string", "`convergence` or `synchrony`", "figure"),
    Column(
        "observed",
        "number",
        "How far the gap narrows from start to end; or the correlation of prompt and answer",
        "figure",
    ),
    Column("expected", "number", "Observed, less the estimate", "figure"),
    Column(
        "estimate", "number", "How much more the gap narrows than that to strangers; or the correlation again", "figure"
    ),
    *_TESTED,
)
SCHEMAS = (
    Schema("alignment", "a feature and a baseline", _SUMMARY),
    Schema("alignment_dynamics", "a number's convergence or synchrony", _DYNAMICS),
)
