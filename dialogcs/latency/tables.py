"""The tables of a latency analysis."""

from dialogcs.schema import Column, Schema
from dialogcs.stats.columns import CLUSTERS, INTERVAL, P_HOLM, REASON, TEST, TESTED

_HOW = (TEST, CLUSTERS, REASON)
_TERM = Column("term", "string", "The trigger, or a term of the formula", "figure")
_TRIGGERS = Column("triggers", "integer", "Triggers that have a comparable prompt without the feature", "figure")
_ANSWERS = Column("answers", "integer", "Distinct answers in kind in their strata", "figure")
_UNIT = Column("unit", "string", "The clock: the responder's full turns, or seconds", "figure")
_CURVE = Column("curve", "string", "After which prompts the wait begins, or the paper's geometric model", "figure")
_MEDIAN = Column("median", "number", "The time by which half are answered in kind", "figure")

_EFFECTS = (
    _TERM,
    Column(
        "finding", "string", "What may be said of it: no more than the verdict; of a covariate, `association`", "figure"
    ),
    Column("hazard_ratio", "number", "What one unit of the term multiplies the rate of answers in kind by", "figure"),
    *TESTED,
    P_HOLM,
    Column("uncorrected", "number", "The plain Cox estimate, where one is corrected for the overlap of rows", "figure"),
    _TRIGGERS,
    _ANSWERS,
    Column("conversations", "integer", "Conversations with such a trigger", "figure"),
    Column("dropped", "integer", "Openings that lack a covariate or a time", "figure"),
    *_HOW,
)
_PROPORTIONALITY = (
    _TERM,
    Column("change", "number", "The factor by which the hazard ratio changes each time the wait doubles", "figure"),
    *TESTED,
    P_HOLM,
    *_HOW,
)
STEPS = (
    _UNIT,
    _CURVE,
    Column("time", "number", "The wait so far", "figure"),
    Column("survival", "number", "The share not yet answered in kind", "figure"),
    *INTERVAL,
    Column("at_risk", "number", "Openings still waiting just before this time", "figure"),
)
TIMES = (
    _UNIT,
    _CURVE,
    _MEDIAN,
    Column("median_low", "number", "The lower end of the median's 95% interval", "figure"),
    Column("median_high", "number", "Its upper end", "figure"),
    Column("restricted_mean", "number", "The mean wait, with waits cut at the horizon", "figure"),
    Column("mean_low", "number", "The lower end of the mean's 95% interval", "figure"),
    Column("mean_high", "number", "Its upper end", "figure"),
    Column("horizon", "number", "Where waits are cut", "figure"),
    Column("openings", "integer", "Openings behind the curve", "figure"),
    REASON,
)
_LAGS = (
    Column("baseline", "string", "matched, or local, which is free of slow drift", "figure"),
    Column("lag", "integer", "Which of the responder's next turns", "figure"),
    Column(
        "odds_ratio", "number", "What a trigger multiplies the odds of a first answer in kind in that turn by", "figure"
    ),
    *TESTED,
    P_HOLM,
    _TRIGGERS,
    _ANSWERS,
    *_HOW,
)
_PERSISTENCE = (
    Column(
        "lasts", "integer", "Lags, from the first on, at which the pull is significant under both baselines", "figure"
    ),
    Column("lasts_with_drift", "integer", "The same under matched alone", "figure"),
    Column("tested", "integer", "Lags, from the first on, that have a test under both baselines", "figure"),
    Column("lags", "integer", "Lags that were tried", "figure"),
    Column("half_life", "number", "The responder's full turns in which the log odds ratio halves", "figure"),
    *INTERVAL,
    REASON,
)
FITS = (
    _UNIT,
    _CURVE,
    Column("distribution", "string", "exponential, weibull or log-normal", "figure"),
    Column("aic", "number", "Akaike's information criterion: the lower, the better the fit", "figure"),
    Column("delta_aic", "number", "How far that is above the best fit to the same curve", "figure"),
    _MEDIAN,
    Column("scale", "number", "The distribution's scale", "figure"),
    Column("shape", "number", "Weibull's shape, or the standard deviation of the log wait", "figure"),
    REASON,
)
_SURVIVAL = (
    Column("conversation", "any", "The conversation", "conversation"),
    Column("thread", "any", "The thread that it is a chain of, or else the conversation", "conversation"),
    Column("prompter", "any", "Who gave the prompt", "speaker"),
    Column("responder", "any", "Who spoke next", "speaker"),
    Column("utterance", "any", "The prompt's first utterance", "utterance"),
    Column("page", "integer", "In a PDF, the prompt's page", "figure"),
    Column("line", "integer", "The prompt's line in its file, or on that page", "figure"),
    Column(
        "duration",
        "integer",
        "The responder's full turns up to the first with the feature; 1 is the very next",
        "figure",
    ),
    Column("seconds", "number", "From the prompt's end to that turn's start; 0 if they overlap", "figure"),
    Column("event", "integer", "1 if the answer came, 0 if the wait was censored", "figure"),
    Column("trigger", "integer", "1 if the prompt has the feature", "figure"),
    Column("stratum", "integer", "The set of comparable openings", "figure"),
    Column("previous", "integer", "1 if the responder's last full turn had the feature", "figure"),
    Column("before", "string", "The control for the responder's full turns before this one", "figure"),
    Column("after", "string", "The control for their turns after it", "figure"),
    Column("side", "string", "a at even turns and b at odd ones, which have controls of their own", "figure"),
    Column(
        "position", "number", "The answer's place, from 0 at the conversation's first turn to 1 at its last", "figure"
    ),
    Column(
        "script",
        "number",
        "Where conversations follow a script: how much more than usual this turn is marked",
        "figure",
    ),
    Column("length", "number", "log(1 + the prompt's language words)", "figure"),
    Column("answer_length", "number", "The same for the responder's next turn", "figure"),
    Column(
        "recent_marks",
        "number",
        "With few conversations: the responder's mean mark, with a half-life of 2 turns",
        "figure",
    ),
    Column("earlier_marks", "number", "The same with a half-life of 10 turns", "figure"),
    Column("weight", "number", "The row's weight in the trigger or matched curve", "figure"),
    Column("words", "integer", "The prompt's language words", "figure"),
    Column("share", "number", "The marked language's share of the prompt", "figure"),
)

EFFECTS = Schema("latency_effects", "a term of the Cox model", _EFFECTS)
PROPORTIONALITY = Schema("latency_proportionality", "a term, and whether its ratio holds over time", _PROPORTIONALITY)
LAGS = Schema("latency_lags", "a lag under a baseline", _LAGS)
SCHEMAS = (
    EFFECTS,
    PROPORTIONALITY,
    Schema("latency_curves", "a step of a Kaplan-Meier curve", STEPS),
    Schema("latency_times", "a curve", TIMES),
    LAGS,
    Schema("latency_persistence", "how long the pull lasts", _PERSISTENCE),
    Schema("survival", "an opening; any further columns are attributes of its speakers and conversation", _SURVIVAL),
    Schema("latency_distributions", "a distribution fitted to a curve", FITS),
)
