"""The tables of a comparison of speakers."""

import pandas as pd

from dialogcs.schema import Column, Schema
from dialogcs.stats.columns import CLUSTERS, P_HOLM, REASON, TESTED, P

_Q = Column("q", "number", "p, corrected for false discoveries among the rows", "figure")
FINDING = Column("finding", "string", "What may be said; `association` or `repetition` if those may be all", "figure")
WHOM = (Column("people", "integer", "How many people the test rests on", "figure"), CLUSTERS)
HELD = (
    Column("compares", "string", "For a number, whether its slope is `between people` or `within people`", "figure"),
    Column("control", "string", "The attributes that are held fixed", "figure"),
)
_CONVERSATION = Column("conversation", "any", "The conversation", "conversation")
_PAIR = (Column("first", "any", "One speaker", "speaker"), Column("second", "any", "The other", "speaker"))
_MEASURED = (
    Column("measure", "string", "convergence (the gap closes) or synchrony (they move together)", "figure"),
    FINDING,
    Column("observed", "number", "The correlation, over the tenths of the conversation", "figure"),
    Column("expected", "number", "Its mean with a stranger in the place of one of the two", "figure"),
    Column("estimate", "number", "Observed minus expected", "figure"),
)

HETEROGENEITY = (
    FINDING,
    Column("odds_ratio", "number", "What a trigger multiplies the odds of an answer in kind by, for all", "figure"),
    Column("sd", "number", "The standard deviation of speakers' true log odds ratios", "figure"),
    Column("p", "number", "The p-value for all speakers' having one odds ratio", "figure"),
    P_HOLM,
    Column("speakers", "integer", "People with triggers and answers in two or more stretches of talk", "figure"),
    Column("stretches", "integer", "Those stretches", "figure"),
    REASON,
)
_ASYMMETRY = (
    *_PAIR,
    Column("asymmetry", "number", "The second's log odds ratio of following the first, less the reverse", "figure"),
    *TESTED,
    _Q,
    FINDING,
    Column("leader", "any", "The one who is followed more, if the finding is that one leads", "speaker"),
    Column("first_follows", "number", "The matched estimate for the first's answers to the second", "figure"),
    Column("second_follows", "number", "That for the second's answers to the first", "figure"),
    Column("difference", "number", "second_follows less first_follows", "figure"),
    Column("difference_low", "number", "The lower end of the difference's 95% interval", "figure"),
    Column("difference_high", "number", "Its upper end", "figure"),
    Column("first_triggers", "integer", "The first's triggers that have a comparable prompt", "figure"),
    Column("second_triggers", "integer", "The second's", "figure"),
    REASON,
)
CONVERGENCE = (
    *_MEASURED,
    *TESTED,
    P_HOLM,
    Column("dyads", "integer", "Dyads behind the means", "figure"),
    *WHOM,
    REASON,
)
_CONVERGENCE_DYADS = (
    _CONVERSATION,
    *_PAIR,
    *_MEASURED,
    P,
    _Q,
    Column("strangers", "integer", "Pairs with a stranger, with which this one is compared", "figure"),
    Column("gap_start", "number", "The mean gap between the two shares in the first half", "figure"),
    Column("gap_end", "number", "That in the second half", "figure"),
    REASON,
)
_CONVERGENCE_SHARES = (
    _CONVERSATION,
    *_PAIR,
    Column("window", "integer", "Which tenth of their exchanges, from 1 to 10", "figure"),
    Column("first_share", "number", "The first's share of words in the language, or of marked turns", "figure"),
    Column("second_share", "number", "The second's", "figure"),
)
_LEADERS = (
    Column("speaker", "any", "The speaker", "speaker"),
    Column("score", "number", "lead / (1 + its variance), which draws the little-heard towards 0", "figure"),
    Column("lead", "number", "log(followed / follows)", "figure"),
    *TESTED,
    _Q,
    FINDING,
    Column("followed", "number", "The odds ratio of their partners' answers to them", "figure"),
    Column("follows", "number", "The odds ratio of their own answers", "figure"),
    Column("triggers_given", "integer", "Their triggers that have a comparable prompt", "figure"),
    Column("triggers_received", "integer", "Such triggers put to them", "figure"),
    REASON,
)
GROUPS = (
    Column("attribute", "string", "What the groups differ in", "figure"),
    Column("of", "string", "Whose attribute it is: the responder's, prompter's, pair's or conversation's", "figure"),
    Column("level", "string", "The group, or per unit for a number", "attribute"),
    Column("reference", "string", "The group that it is compared with, or the number's mean", "attribute"),
    *HELD,
    FINDING,
    Column("odds_ratio", "number", "What a trigger multiplies the odds of an answer in kind by, here", "figure"),
    Column("reference_odds_ratio", "number", "The same in the reference group", "figure"),
    Column("ratio", "number", "The one over the other: 1 is no difference", "figure"),
    *TESTED,
    P_HOLM,
    Column("df", "number", "The test's degrees of freedom", "figure"),
    Column("speakers", "integer", "The group's people who have triggers and answers", "figure"),
    Column("triggers", "integer", "Their triggers", "figure"),
    Column("reference_speakers", "integer", "The reference group's people", "figure"),
    Column("reference_triggers", "integer", "Their triggers", "figure"),
    Column("missing", "integer", "Triggers left out because an attribute is unknown", "figure"),
    CLUSTERS,
    Column("allowance", "number", "How much of the ratio could come from conversations' unlike lengths", "figure"),
    REASON,
)
_PARTS = {"trigger": "the trigger", "reply": "the responder's next turn", "answer": "their first turn with the feature"}
_EPISODES = (
    _CONVERSATION,
    Column("prompter", "any", "Who gave the trigger", "speaker"),
    Column("responder", "any", "Who spoke next", "speaker"),
    Column("latency", "number", "The responder's full turns up to the answer; 1 is the very next", "figure"),
    Column("censored", "boolean", "Whether the conversation ended before an answer in kind", "figure"),
    Column("informative", "boolean", "Whether the trigger counts in the matched estimate", "figure"),
    *(Column(part, "string", f"The text of {what}", "speech") for part, what in _PARTS.items()),
    Column("marked_language", "string", "The language that makes it a trigger", "figure"),
    Column("source", "string", "The file", "file"),
    *(Column(f"{part}_page", "integer", f"In a PDF, the page of {what}", "figure") for part, what in _PARTS.items()),
    *(Column(f"{part}_line", "integer", f"The line of {what}", "figure") for part, what in _PARTS.items()),
    *(
        Column(f"{part}_utterance", "any", f"The first utterance of {what}", "utterance")
        for part, what in _PARTS.items()
    ),
)

SCHEMAS = (
    Schema("heterogeneity", "the test of whether speakers differ at all", HETEROGENEITY),
    Schema("asymmetry", "two speakers of whom one ever answers the other", _ASYMMETRY),
    Schema("convergence", "a measure, averaged over dyads", CONVERGENCE),
    Schema("convergence_dyads", "a measure for two speakers in a conversation", _CONVERGENCE_DYADS),
    Schema("convergence_shares", "a tenth of two speakers' exchanges", _CONVERGENCE_SHARES),
    Schema("leaders", "a speaker", _LEADERS),
    Schema("groups", "a group, compared with the reference group", GROUPS),
    Schema("episodes", "a trigger with a full reply", _EPISODES),
)


def by_name(table: pd.DataFrame) -> pd.DataFrame:
    """The rows in the order of the conversations' and speakers' names."""
    names = list(table.filter(["conversation", "speaker", "first", "second"]))
    return table.sort_values(names, key=lambda column: column.astype(str), kind="stable", ignore_index=True)
