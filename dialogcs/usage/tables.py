"""The tables of who uses and mixes the languages more."""

from dialogcs.schema import Column, Schema
from dialogcs.social.tables import FINDING, HELD, WHOM
from dialogcs.stats.columns import REASON, TESTED

_OUTCOME = Column(
    "outcome",
    "string",
    "`share_eng` and so on, of language words; `mixed_share` of utterances; `cmi`; and `insertion_share`, "
    "`alternation_share` and `tag_share` of mixed utterances",
    "figure",
)
_TESTED = (*TESTED, Column("p_holm", "number", "The same, corrected for all the tests of this table", "figure"))
USAGE = (
    _OUTCOME,
    Column("attribute", "string", "What speakers or conversations are grouped by", "figure"),
    Column("level", "string", "The group, or `per unit` for a number such as age", "attribute"),
    Column("reference", "string", "The group that it is compared with, or the number's mean", "attribute"),
    *HELD,
    Column("mean", "number", "The outcome's mean over the group's people", "figure"),
    Column("reference_mean", "number", "The same in the reference group, or at the number's mean", "figure"),
    Column("estimate", "number", "Their difference, or the change per unit; with any controls fixed", "figure"),
    *_TESTED,
    Column("p_any", "number", "The p-value for any difference between the attribute's levels", "figure"),
    Column("p_any_holm", "number", "The same, corrected for all the outcomes and attributes", "figure"),
    Column("r", "number", "For a number, its correlation with the outcome; partial, with controls", "figure"),
    Column("df", "number", "The test's degrees of freedom", "figure"),
    Column("speakers", "integer", "The group's people", "figure"),
    Column("left_out", "integer", "Speakers without the attribute, five language words, or the outcome", "figure"),
    *WHOM,
    REASON,
    FINDING,
)
PROXIMITY = (
    _OUTCOME,
    Column("within", "string", "The attribute that strangers share with the partner, or `all`", "figure"),
    Column("partners", "number", "The mean gap in the outcome between two people who talk with each other", "figure"),
    Column("strangers", "number", "The mean gap to people in other conversations", "figure"),
    Column("estimate", "number", "Strangers less partners: above 0, partners are more alike", "figure"),
    *_TESTED,
    Column("pairs", "integer", "Pairs of partners", "figure"),
    *WHOM,
    REASON,
    FINDING,
)
SCHEMAS = (
    Schema("usage", "an outcome in one group, against the reference group", USAGE),
    Schema("proximity", "an outcome, and a choice of strangers", PROXIMITY),
)
