"""The tables on the language of whole turns and utterances."""

from dialogcs.schema import Column, Schema

EVERYONE, ABSENT, MIXED = "all", "absent", "mixed"
PARTNER, PRESENT = "partner", "present"
BEFORE = ("other", "same", "none")

_INTERVAL = (
    Column("ci_low", "number", "Its 95% interval", "figure"),
    Column("ci_high", "number", "The upper end", "figure"),
)
_TEST = (
    Column("p", "number", "The test against the reference", "figure"),
    Column("p_holm", "number", "Corrected for all the attribute's tests", "figure"),
    Column("finding", "string", "`differ`, `no evidence` or `too few data`", "figure"),
    Column("compares", "string", "`same prompts`; `within recordings` or `people`; `between people`", "figure"),
    Column("people", "integer", "How many the test rests on", "figure"),
    Column("clusters", "string", "What it takes for independent", "figure"),
    Column("reason", "string", "Why a figure is missing", "figure"),
)
CHOICE = Schema(
    "choice",
    "a group's answers to prompts that are mainly in one language",
    (
        Column("attribute", "string", "What is compared, or `all`", "figure"),
        Column("level", "string", "The group", "attribute"),
        Column("prompt_language", "string", "The prompt's main language", "figure"),
        Column("before", "string", "The responder's own last one: the `same`, an `other`, or `none`", "figure"),
        Column("openings", "integer", "Those whose answer has a main language too", "figure"),
        Column("followed", "number", "The share answered in the prompt's", "figure"),
        *_INTERVAL,
        Column("reference", "string", "The group that it is compared with", "attribute"),
        Column("difference", "number", "From the reference, in what the test `compares`", "figure"),
        *_TEST,
    ),
)
SEQUELS = Schema(
    "sequels",
    "a kind of answer to a kind of turn",
    (
        Column("prompt_label", "string", "What describes the prompt: `language`, or a label", "figure"),
        Column("answer_label", "string", "What describes the answer", "figure"),
        Column("prompter", "string", "The prompter's role", "attribute"),
        Column("prompt", "string", "The prompt's one language, `mixed`, or its first code", "attribute"),
        Column("responder", "string", "The responder's role", "attribute"),
        Column("answer", "string", "The same for the answer, or `none`", "attribute"),
        Column("openings", "integer", "Such prompts with such a responder", "figure"),
        Column("answers", "integer", "Those with such an answer", "figure"),
        Column("share", "number", "Their share", "figure"),
        *_INTERVAL,
    ),
)
LABELS = Schema(
    "labels",
    "the utterances with one label, against the same speakers' with the reference",
    (
        Column("outcome", "string", "The share of utterances mainly in a language (`main_eng`), or `mixed`", "figure"),
        Column("attribute", "string", "The label's column, `partner` or `present`", "figure"),
        Column("level", "string", "The label", "attribute"),
        Column("reference", "string", "The one that it is compared with", "attribute"),
        Column("utterances", "integer", "Those with the label and a language word", "figure"),
        Column("rate", "number", "The outcome among them all", "figure"),
        Column("reference_rate", "number", "The same for the reference", "figure"),
        Column("estimate", "number", "The difference within speakers who have both", "figure"),
        *_INTERVAL,
        *_TEST,
    ),
)
