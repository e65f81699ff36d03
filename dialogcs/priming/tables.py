"""The tables of priming."""

from dialogcs.schema import Column, Schema
from dialogcs.stats.columns import CLUSTERS, REASON, TEST, TESTED

_EFFECTS = (
    Column("term", "string", "A term of the formula", "figure"),
    Column("finding", "string", "What may be said of it: `priming` needs the verdict on mixing too", "figure"),
    Column("outcome", "string", "What is modelled: whether an utterance is `mixed`, or its `main_matrix`", "figure"),
    Column("odds_ratio", "number", "What one unit of the term multiplies the odds of the outcome by", "figure"),
    *TESTED,
    Column("p_holm", "number", "That, corrected for the number of terms", "figure"),
    Column("utterances", "integer", "Utterances in the fit: those of speakers who have both outcomes", "figure"),
    Column("events", "integer", "How many of them have the outcome", "figure"),
    Column("dropped", "integer", "Utterances that lack a value of the formula", "figure"),
    TEST,
    CLUSTERS,
    REASON,
)
_UTTERANCES = (
    Column("conversation", "string", "The conversation, or a chain of a threaded one", "conversation"),
    Column("thread", "string", "The conversation that the chain was cut from", "conversation"),
    Column("utterance", "string", "The utterance", "utterance"),
    Column("speaker", "string", "Who says it", "speaker"),
    Column("partner", "string", "The last other person who spoke", "speaker"),
    Column("new_turn", "integer", "1 if it begins a turn", "figure"),
    Column("number", "integer", "Its number among the speaker's utterances in the conversation", "figure"),
    Column("said", "integer", "How many of the speaker's utterances came before it, up to 5", "figure"),
    Column("heard", "integer", "How many of the others' did, up to 5", "figure"),
    Column("words", "integer", "Its language words and mixed words", "figure"),
    Column(
        "analysed", "integer", "1 if the model takes it: it is in a sequence, and has two such words or more", "figure"
    ),
    Column("mixed", "integer", "1 if it switches inside a sentence or a word", "figure"),
    Column("has_insertion", "integer", "1 if it has an insertion", "figure"),
    Column("has_alternation", "integer", "1 if it has an alternation", "figure"),
    Column("has_tag", "integer", "1 if it has a tag in another language", "figure"),
    Column("has_mixed_word", "integer", "1 if it has a word of two languages", "figure"),
    Column("pattern", "string", "How it is mixed, in one word", "figure"),
    Column("matrix_language", "string", "The language that frames it", "figure"),
    Column(
        "names",
        "integer",
        "Its names: words tagged as such, proper nouns, and ambiguous words with a capital",
        "figure",
    ),
    Column(
        "ambiguous_words", "integer", "Its other words that belong to both languages, but for vocalisations", "figure"
    ),
    Column("cognates", "integer", "Its other words that are among your `cognates=`", "figure"),
    Column("triggers", "integer", "The sum of those three", "figure"),
    Column("prime_distance", "number", "How many utterances back the last mixed one is, however far", "figure"),
    Column("prime_speaker", "string", "Who said that one", "speaker"),
    Column("prime_is_own", "number", "1 if it was this speaker", "figure"),
    Column("prime_matrix_language", "string", "Its matrix language", "figure"),
    Column(
        "shared_words", "number", "How many of its words this one has, the conversation's commonest aside", "figure"
    ),
    Column("own_prime", "integer", "1 if one of the speaker's last five utterances is mixed", "figure"),
    Column("partner_prime", "integer", "1 if one of the last five that they heard is", "figure"),
    Column("own_decay", "number", "log₂ of how many own utterances back the nearest prime is; 0 without one", "figure"),
    Column("partner_decay", "number", "The same for the partner's prime, in utterances heard", "figure"),
    Column(
        "own_word_boost",
        "number",
        "1 if it shares a word with the own prime and 0 if not, less the chance of that",
        "figure",
    ),
    Column("word_boost", "number", "The same for the partner's prime", "figure"),
    Column(
        "main_matrix",
        "number",
        "If it is mixed, 1 if the conversation's main language frames it, and 0 if another",
        "figure",
    ),
    Column(
        "own_matrix_prime",
        "number",
        "½ if the main language frames the own prime, −½ if another, 0 without one",
        "figure",
    ),
    Column("partner_matrix_prime", "number", "The same for the partner's prime", "figure"),
    Column("own_language", "number", "The same for the speaker's last unmixed utterance", "figure"),
    Column("partner_language", "number", "The same for anyone else's last unmixed utterance", "figure"),
)
UTTERANCES = Schema("priming_utterances", "an utterance that has words", _UTTERANCES)
EFFECTS = Schema("priming", "a term of a model of priming", _EFFECTS)
SCHEMAS = (EFFECTS, UTTERANCES)
