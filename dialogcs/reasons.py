"""Why a figure is missing. A code's value is what the column ``reason`` shows, in any table."""

from enum import StrEnum


class Reason(StrEnum):
    """Those with braces are filled in with ``format``."""

    # Any model
    NOTHING_TO_COMPARE = "there is nothing to compare"
    FEW_CONVERSATIONS = "no test: {least} conversations are needed"
    FEW_ROWS = "no test: with so few conversations, {least} openings are needed"
    FEW_CLUSTERS = "no test: the comparison rests on too few independent speakers or conversations"
    FEW_WITH_ATTRIBUTE = "no test: an attribute needs at least {least} conversations and speakers"
    TOO_WIDE = "no estimate: its interval includes 1, and one end is over {times:,} times the other"

    # Accommodation
    NO_CONVERSATIONS = "there are no conversations to analyse"
    NO_TRIGGER = "no prompt has the feature"
    NO_FULL_ANSWER = "no prompt with the feature has a full answer"
    NO_COMPARISON = "no trigger has a comparable prompt without the feature"
    FEW_TURNS = "the effect of a trigger cannot be told apart from that of its position and length"
    FEW_OPENINGS = "fewer than 17 openings: too few to tell triggers from their position and length"
    ONE_RESPONDER = "no test: only one responder had a trigger"
    RESPONDERS_ALIKE = "no test: all responders have the same value"
    SAME_OUTCOME = "no interval: comparable openings all have the same outcome"

    # Latency
    NO_OPENINGS = "there are no openings"
    FEW_EVENTS = (
        "too few events: {triggers} trigger(s) with a comparable prompt and {answers} answer(s) in kind, "
        "where at least {least} of each are needed"
    )
    BIAS_UNKNOWN = "too few events to measure the bias of {term}"
    BIASED = "no test: overlapping rows bias it for a trend, or with censoring at triggers"
    FEW_LONG_WAITS = "no test: {triggers} trigger(s) can be compared in the longer waits, where {least} are needed"
    ONE_TIME = "the answers all come at the same time"
    FEW_TIMES = "too few events: {least} answers at 3 different times are needed"
    UNCONVERGED = "the fit did not converge"
    NO_MEDIAN = "the median is not reached: over half are never answered in kind"
    NO_BAND = "no interval: too few conversations, or too short"
    EXPECTED = "no interval: this is what the paper's model expects, not an estimate"
    NO_PULL = "no pull is found at the first turn"
    DRIFT = "a lasting pull cannot be told from a slow drift that partners share"
    LATER_UNTESTED = "the data are too few, or the conversations too short, to test later turns"
    BRIEF = "no pull is found beyond the first turn"
    FEW_LAGS = "fewer than {least} lags can be estimated"
    NO_FADING = "the pull is not shown to fade within {lags} turns"
    FAST_FADING = "the pull may fade too fast to measure"

    # Priming
    FEW_OUTCOMES = "too few data: {least} utterances of each outcome are needed, from speakers who have both"
    CONSTANT_TERM = "it is the same in every utterance"
    STEADY_TERM = "it never changes while a speaker talks: give it as an interaction, such as partner_prime:age"
    REDUNDANT = "it cannot be told from the controls and the terms before it"
    SEPARATION = "separation: it predicts the outcome perfectly, so its odds ratio is 0 or infinite"
    NO_FIT = "the fit did not converge: more data or fewer terms are needed"

    # Speakers, dyads and groups
    FEW_TRIGGERS_EACH_WAY = (
        "each direction needs {triggers} informative triggers, and {answers} answers with the feature"
    )
    FEW_STRETCHES = "too few speakers have triggers and answers in more than one stretch of talk"
    FEW_ANSWERS = "a speaker answers the other in full fewer than {least} times"
    STEADY_SHARE = "a share, or the gap between them, never changes"
    FEW_STRANGERS = "no test: fewer than {least} strangers to compare with"
    FEW_DYADS = (
        "no test: fewer than {least} conversations have two speakers who answer each other in full {turns} times, "
        "and strangers to compare them with"
    )
    SEPARATED_GROUP = "{level} has an odds ratio of 0 or infinity: its triggers tell its answers apart completely"
    SMALL_GROUP = "{level} has fewer than {least} speakers with triggers and answers"

    # Usage
    SAME_ATTRIBUTE = "the attribute is the same for all who could be measured"
    MANY_LEVELS = "it has over {most} values: group them or, if they are numbers, clear the cells that are not"
    SMALL_SIDE = "one side of the comparison has fewer than {least} speakers who could be measured"
    FEW_FOR_SLOPE = "a slope between people needs {least} of them"
    SAME_WITHIN_LEVELS = "no test: the outcome does not vary between speakers of the same level"
    FEW_OF_A_KIND = "too few data: strangers are drawn from at least {least} conversations of one kind"
    STEADY_SIDE = "no test: one side is the same in every conversation, so strangers are as near as partners"
    FEW_PAIRS = "no test: {least} different pairs are needed"

    # The table of choices
    NO_GROUPS = "it is a number, or has over {most} values, so it makes no groups"
    FEW_RECORDINGS = "no test: {least} recordings with this figure are needed, at least {each} of each person"
    NOT_IN_REFERENCE = "no test: the reference level has no such prompt"
    FEW_LABELLED = "no test: each label needs {least} utterances"

    # Alignment
    NO_POS = "syntax needs a part of speech for each word: a %mor or %aut tier in CHAT, CoNLL-U, or a pos column"
    NO_VALUES = "no prompt and answer both have a value"
    SAME_VALUE = "every turn has the same value"
    NO_STAND_IN = "no prompt has another turn of the same partner, like it in language and length, to compare with"
    NO_STRANGERS = "there is no other conversation to take strangers from"
    SAME_COMPARISONS = "no test: every comparison comes out the same"
