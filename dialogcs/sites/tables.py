"""The tables of where switches fall."""

from dialogcs.mixing.tables import SITES
from dialogcs.schema import Column, Schema
from dialogcs.usage.tables import SCHEMAS as OF_USAGE

_COMPARED = next(schema for schema in OF_USAGE if schema.name == "usage").columns
_SITE = Column("outcome", "string", "The rate of switching at a site, such as `Spanish determiner → noun`", "figure")
_TERM = (
    Column("term", "string", "A term of the formula", "figure"),
    Column("odds_ratio", "number", "Of a switch, for a rise of 1 in the term, within a speaker", "figure"),
    *(column for column in _COMPARED if column.name in ("ci_low", "ci_high", "p", "p_holm", "clusters", "reason")),
    Column("finding", "string", "`association`, `no evidence` or `too few data`", "figure"),
    Column("test", "string", "Which test was made", "figure"),
    Column("boundaries", "integer", "The boundaries that the model was fitted to", "figure"),
    Column("switches", "integer", "The switches among them", "figure"),
    Column("before", "string", "The part of speech that they come before, or `any`", "figure"),
)
_GROUP = (_SITE, *(column for column in _COMPARED if column.name != "outcome"))
MODEL = Schema("switch_sites_model", "a term of the model of switching", _TERM)
SCHEMAS = (SITES, Schema("switch_sites_groups", "a site with 30 switches or more, and a group", _GROUP), MODEL)
