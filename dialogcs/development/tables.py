"""The tables on the same people over time."""

from dialogcs.schema import Column, Schema

ENOUGH_UTTERANCES = 50
"""The fewest from which a recording's MLU is drawn, tested or averaged."""

_PERSON = Column("person", "string", "Who, in all their recordings", "speaker")
_LANGUAGE = Column("language", "string", "The language", "figure")
DEVELOPMENT = Schema(
    "development",
    "a speaker's use of one language in one recording",
    (
        _PERSON,
        Column("speaker", "string", "Their id in this one", "speaker"),
        Column("conversation", "string", "The recording", "conversation"),
        Column("role", "string", "Their role", "attribute"),
        Column("tracked", "boolean", "Whether the tests and figures are about them", "figure"),
        Column("date", "string", "Its date, unless day and month are ambiguous", "attribute"),
        Column("age", "number", "Their age", "figure"),
        Column("years", "number", "That; or, without ages, the years since their first date", "figure"),
        _LANGUAGE,
        Column("words", "integer", "Their words in it", "figure"),
        Column("share", "number", "As a share of their language words", "figure"),
        Column("mixed_share", "number", "The share of all their utterances that are mixed", "figure"),
        Column("utterances", "integer", "Those that are intelligible and wholly in the language", "figure"),
        Column("mlu", "number", "Their mean length in words, less retraced ones", "figure"),
        Column("upper_bound", "number", "The longest", "figure"),
        Column("diversity", "number", "HD-D: the expected share of different words among 42", "figure"),
        Column(
            "input_share",
            "number",
            "`share`, of the others there, less children and those whom `responder` chooses",
            "figure",
        ),
        Column("input_mixed_share", "number", "Their `mixed_share`", "figure"),
    ),
)
TRENDS = Schema(
    "development_tests",
    "a slope within people",
    (
        Column("outcome", "string", "A column of `development`", "figure"),
        _LANGUAGE,
        Column("term", "string", "`years`; or `input_mixed_share`, given `years` and `input_share`", "figure"),
        Column("estimate", "number", "The change for one unit of that", "figure"),
        Column("ci_low", "number", "Its 95% interval", "figure"),
        Column("ci_high", "number", "The upper end", "figure"),
        Column("p", "number", "Student's test", "figure"),
        Column("p_holm", "number", "Corrected for all rows", "figure"),
        Column("finding", "string", "`association`, `no evidence` or `too few data`", "figure"),
        Column("df", "number", "Its degrees of freedom", "figure"),
        Column("people", "integer", "How many it rests on", "figure"),
        Column("recordings", "integer", "Their recordings", "figure"),
        Column("clusters", "string", "`people`; or, of one or two, `stretches of time`", "figure"),
        Column("reason", "string", "Why a figure is missing", "figure"),
    ),
)
DOMINANCE = Schema(
    "dominance",
    "a person's two languages",
    (
        _PERSON,
        _LANGUAGE,
        Column("other", "string", "The other", "figure"),
        Column("recordings", "integer", "Those with 50 utterances in the language", "figure"),
        Column("other_recordings", "integer", "The same for the other", "figure"),
        Column("mlu", "number", "The mean of their MLUs", "figure"),
        Column("other_mlu", "number", "The same for the other", "figure"),
        Column("differential", "number", "The first less the second", "figure"),
        Column("at_same_ages", "number", "The same, over the ages that both languages' recordings span", "figure"),
    ),
)
