"""The columns of the tables of accommodation."""

from dialogcs.schema import Column, Schema
from dialogcs.stats.columns import CLUSTERS, REASON, TEST, TESTED

_CELL = (
    Column(
        "measure", "string", "`acm`, an answer in kind within n turns; or `mrr`, its mean reciprocal rank", "figure"
    ),
    Column("n", "integer", "Within how many of the responder's turns an answer counts", "figure"),
    Column("baseline", "string", "`analytic` (the paper's), `matched` or `local`", "figure"),
)
_FIGURES = (
    Column("observed", "number", "The mean outcome after a trigger", "figure"),
    Column("expected", "number", "What the baseline expects without accommodation", "figure"),
    Column("estimate", "number", "Observed minus expected; 0.01 is one point", "figure"),
    *TESTED,
)
_TRIGGERS = (
    Column(
        "triggers", "integer", "Prompts that have the feature; for `matched` and `local`, with a full answer", "figure"
    ),
    Column("informative", "integer", "Those of them that have a comparable prompt without it", "figure"),
)
_CONVERSATIONS = Column("conversations", "integer", "Conversations that the figure rests on", "figure")
_HOW = (TEST, REASON)
_OF_UNIT = (
    *_CELL,
    Column(
        "finding", "string", "What may be said of the row: no more than its next turn and the verdict show", "figure"
    ),
    *_FIGURES,
    Column("q", "number", "p, corrected for false discoveries among these rows' speakers or pairs", "figure"),
    Column("shrunken", "number", "The estimate, drawn towards the mean by its uncertainty: rank by this", "figure"),
    Column("se", "number", "The standard error that the shrinking uses", "figure"),
    *_TRIGGERS,
    Column("openings", "integer", "Prompts that they answered", "figure"),
    _CONVERSATIONS,
    Column("turns", "integer", "The responder's turns", "figure"),
    Column("base_rate", "number", "The share of those that have the feature", "figure"),
    *_HOW,
)

ACCOMMODATION = Schema(
    "accommodation",
    "a measure under a baseline",
    (
        *_CELL,
        *_FIGURES,
        Column("p_one_tailed", "number", "The paper's own test, for `analytic`", "figure"),
        *_TRIGGERS,
        _CONVERSATIONS,
        *_HOW,
    ),
)
SPEAKERS = Schema(
    "speakers", "a responder's measure under a baseline", (Column("speaker", "string", "Who", "speaker"), *_OF_UNIT)
)
DYADS = Schema(
    "dyads",
    "a directed pair's measure under a baseline",
    (
        Column("prompter", "string", "Who speaks first", "speaker"),
        Column("responder", "string", "Who answers", "speaker"),
        *_OF_UNIT,
    ),
)


def _rival_test(prefix: str, meaning: str, corrected: bool = True) -> list[Column]:
    columns = [
        Column(f"{prefix}_estimate", "number", meaning, "figure"),
        Column(f"{prefix}_ci_low", "number", "The lower end of its 95% interval", "figure"),
        Column(f"{prefix}_ci_high", "number", "The upper end", "figure"),
        Column(f"{prefix}_p", "number", "Its p-value", "figure"),
        Column(f"{prefix}_p_holm", "number", "That, corrected likewise", "figure"),
    ]
    return columns if corrected else columns[:-1]


def _rival(name: str, meaning: str) -> list[Column]:
    return [
        Column(
            name,
            "string",
            f"{meaning}: `ruled out`, `can account for it`, `cannot be told` or `nothing to explain`",
            "figure",
        ),
        Column(f"{name}_share", "number", "The share of the effect that goes when it is removed", "figure"),
    ]


VERDICT = Schema(
    "verdict",
    "the finding on a subject, and its rival explanations",
    (
        Column("finding", "string", "What the tests show", "figure"),
        *_FIGURES,
        Column(
            "p_holm", "number", "p, corrected for the several subjects; the leading one needs no correction", "figure"
        ),
        *_TRIGGERS,
        Column("in_kind", "integer", "The informative triggers that were answered in kind", "figure"),
        _CONVERSATIONS,
        *_HOW,
        CLUSTERS,
        *_rival("drift", "Slow drift"),
        *_rival("repeats", "Repeated words"),
        *_rival("wrong_speaker", "Words given to the wrong speaker"),
        _rival("topics", "Topics as short as the corpus's own")[0],
        Column(
            "topics_ruled_out", "number", "Shared topics of this many turns or more cannot explain all of it", "figure"
        ),
        Column("topic_length", "number", "How many turns the corpus's topics last, by its content words", "figure"),
        Column("topic_length_low", "number", "The lower end of its 95% interval", "figure"),
        Column("e_value", "number", "The risk ratio by which a hidden cause could make the whole effect", "figure"),
        Column("circles", "integer", "The separate pairs or groups of people that the test rests on", "figure"),
        *_rival_test("general", "With three to seven of those: their mean effect, each counted once", corrected=False),
        Column("logistic_odds_ratio", "number", "The trigger's, in a plain logistic model", "figure"),
        *_rival_test("logistic", "", corrected=False)[1:],
        *_rival_test("local", "The estimate among neighbouring turns: the `local` baseline"),
        *_rival_test("masked", "The `matched` estimate with repeated words masked", corrected=False),
        *_rival_test("masked_local", "The `local` estimate with repeated words masked"),
        *_rival_test("edges", "The `local` estimate without the words next to a change of speaker"),
        *_rival_test("far_edges", "The same without as many words at the turns' other ends", corrected=False),
        Column("marked_language", "string", "The marked language, if it is the same in every conversation", "figure"),
        Column("has_words", "boolean", "Whether the words that mark each turn were there to be masked", "figure"),
        Column("responder", "string", "Whose answers were counted, if not everyone's", "attribute"),
        Column("prompter", "string", "Whose prompts were counted, if not everyone's", "attribute"),
        Column("within", "string", "The columns in which comparable answers agree", "figure"),
        Column("uncoded_share", "number", "The share of the full answers that lack a value in those", "figure"),
        Column("group_share", "number", "The share of them in conversations of three or more", "figure"),
        Column("leading_side", "string", "The responders who give most of the evidence", "attribute"),
        Column("leading_share", "number", "Their share of it", "figure"),
        Column(
            "variation", "number", "How much both sides vary within conversations: near 0 if one does not", "figure"
        ),
        Column("turn_lengths", "string", "`short` or `long`, if only `main` suits the turns", "figure"),
        Column("steady_side", "string", "The side that hardly varies, if one does not", "attribute"),
        Column("analytic_estimate", "number", "The estimate under the paper's baseline", "figure"),
        Column("analytic_p", "number", "Its p-value", "figure"),
    ),
)
SCHEMAS = (ACCOMMODATION, VERDICT, SPEAKERS, DYADS)
