"""The tables of mixing, declared. Those of ``measure_mixing`` begin with the column ``corpus``."""

from dialogcs.schema import Column, Holds, Schema, Type


def _columns(type: Type, holds: Holds, /, **meanings: str) -> tuple[Column, ...]:
    return tuple(Column(name, type, meaning, holds) for name, meaning in meanings.items())


def _figures(type: Type, /, **meanings: str) -> tuple[Column, ...]:
    return _columns(type, "figure", **meanings)


_LEVELS = _figures(
    "number",
    mixed_share="The share of utterances that are mixed",
    cmi="The code-mixing index, 100·(N − max)/N, averaged over utterances",
    cmi_mixed="The same, over mixed utterances",
    c_u="100·(w_m·(N − max) + w_p·P)/N, averaged over utterances",
    c_avg="c_u, with 100·w_p·δ added for mixed utterances",
    c_avg_mixed="The same, over mixed utterances",
    p_avg="Switch points in an utterance, on average",
    p_avg_mixed="The same, over mixed utterances",
    delta="The share of utterances whose matrix language is not that of the one before",
    cc="Gambäck and Das's C_c, as in their table",
    cc_all_switches="C_c as their equation is printed",
)
_COUNTS = _figures(
    "integer",
    utterances="Transcribed utterances",
    words="Words, with names and ambiguous ones",
    language_words="Words of exactly one language",
    mixed_utterances="Utterances in which N exceeds max",
    bilingual_utterances="Utterances with words of two languages",
    switch_points="Changes of language inside utterances",
    switches="Changes of language, inside and between utterances",
    spans="Longest runs of words in one language",
)
_SPANS = _figures(
    "number",
    cmi_pooled="The code-mixing index of the unit as one text",
    m_index="How evenly the languages are used: 0 for one alone, 1 for equal shares",
    i_index="The share of pairs of successive words that differ in language",
    burstiness="(sd − mean)/(sd + mean) of span lengths",
    memory="The correlation of successive span lengths",
    language_entropy="The entropy of the languages, in bits",
    span_entropy="The entropy of span lengths, in bits",
    span_mean="The mean length of a span, in words",
    span_sd="Its sample standard deviation",
)
_SHARE = Column("share_<language>", "number", "Its share of the language words", "figure")
_INDICES = (*_COUNTS, *_LEVELS, *_SPANS, _SHARE)
_INTERVALS = (
    Column("conversations", "integer", "Conversations that were measured", "figure"),
    Column("intervals", "string", "What was resampled for the intervals", "figure"),
    *(
        Column(f"{level.name}_{end}", "number", "A limit of its 95% interval", "figure")
        for level in _LEVELS
        for end in ("low", "high")
    ),
    Column("automatic_share", "number", "The share of words whose language was tagged automatically", "figure"),
)
_CONVERSATION = Column("conversation", "string", "The conversation", "conversation")
_SPEAKER = Column("speaker", "string", "The speaker", "speaker")
_PLACE = (_CONVERSATION, Column("utterance", "string", "The utterance, or a turn's first", "utterance"), _SPEAKER)
_DYAD = _columns("string", "speaker", speaker_a="One speaker", speaker_b="The other")
_SPAN_LENGTHS = (
    Column("language", "string", "The spans' language", "figure"),
    *_figures("integer", length="Their length in words", spans="How many there are"),
)
_KIND = _figures(
    "string",
    type="intersentential, intrasentential, tag or intraword",
    pattern="Within a sentence, after Muysken: insertion, alternation, tag or unclear",
    extent="insertion (a lone word), stretch, return, sentence, edge or word",
    from_language="The language that is left",
    to_language="The language that is taken up",
    inserted_language="The language of a lone word or inserted phrase",
)
_SETTING = _figures(
    "boolean",
    same_speaker="Whether the word before is the same speaker's",
    repair="Whether the speaker broke off and began again between the two languages",
)
_SWITCHES = Column("switches", "integer", "How many there are; a switch and its return count once", "figure")
_IN_CONTEXT = (
    *_figures(
        "boolean",
        counted="False for a return, which counts with the switch before it",
        unclear="Whether untranscribed speech lies between the two languages",
    ),
    *_figures("integer", position="The word's place in its utterance, from 0", span_words="Words in the new stretch"),
    *_figures("string", direction="Both languages, as in spa>eng", inserted_pos="The inserted word's part of speech"),
    *_columns(
        "string",
        "speech",
        inserted="The lone or mixed word, or the inserted phrase",
        word="The first word of the new language",
    ),
    *_columns(
        "string", "speech", before="The words before it; another speaker's in brackets", after="The words after it"
    ),
)
_VERDICTS = (
    *_figures("string", by_words="The language of most words, or tie", by_verbs="Of most verbs"),
    Column("by_function_words", "string", "Of most function words", "figure"),
    Column("agree", "boolean", "Whether all three say the same", "figure"),
    *_figures("integer", verbs="Its verbs", function_words="Its function words"),
)
_AGREEMENT = (
    *_figures("integer", sentences="Mixed sentences", with_pos="Those with parts of speech"),
    Column(
        "matrix_<language>", "number", "The share in which it has most words; matrix_tie, in which none has", "figure"
    ),
    *_figures(
        "number",
        agreement="Of those with parts of speech, the share in which all three methods agree",
        all_tied="The part of that in which none names a language",
        words_verbs="The share in which the methods by words and by verbs agree",
        words_function_words="By words and by function words",
        verbs_function_words="By verbs and by function words",
        without_verb="The share that have no verb",
    ),
    Column("note", "string", "Why a figure is missing", "figure"),
)
_EFFECTS = _figures(
    "number",
    coefficient="On the log odds that the three methods agree",
    se="Its standard error, from leaving out each conversation",
    odds_ratio="For a rise of 1",
    ci_low="The lower limit of its 95% interval",
    ci_high="The upper limit",
    p="Two-sided",
    odds_ratio_per_sd="For a rise of one standard deviation",
)
_SCORES = _figures("number", f1="Of predicting agreement", macro_f1="Of both outcomes", accuracy="The share right")
_GROUP = _figures(
    "integer", speakers="Those with a transcribed utterance", conversations="The conversations that they are in"
)
_BY_VERB = (
    *_figures(
        "integer", clauses="Mixed clauses that are glossed", with_verb="Those with a finite verb of one language"
    ),
    Column("matrix_<language>", "number", "Of those, the share whose finite verb is in this language", "figure"),
)
_CLAUSE = (
    *_figures("integer", position="Its first word's place in its utterance, from 0", words="Its words"),
    *_columns("string", "speech", clause="Its text", finite_verb="Its finite verb"),
    Column("matrix_language", "string", "The language of that verb", "figure"),
)
_LONE_WORD = (
    Column("word", "string", "The word, in small letters", "speech"),
    *_figures("string", language="Its language", host="The language that it is inserted into"),
    *_figures("integer", times="How often", speakers="By how many speakers", conversations="In how many conversations"),
    *_figures(
        "number", host_frequency="In the host's word list, on the Zipf scale", own_frequency="In its own language's"
    ),
    *_figures("boolean", in_host_list="Whether the host's list has it as a word of its own; missing with no list"),
    Column("spread", "string", "nonce, recurrent or widespread", "figure"),
)
_SITE = (
    *_figures(
        "string",
        language_before="The language of the first word",
        direction="That, and the corpus's other main languages, as in spa>eng",
        pos_before="The first word's part of speech, or `any` in the row for all sites",
        pos="The second word's",
    ),
    *_figures(
        "integer",
        boundaries="Pairs of successive words inside a sentence, both with a language",
        switches="Those whose languages differ",
        left_out="More such pairs, across a repair or unclear speech",
        pos_automatic="Boundaries at which a part of speech is a tagger's",
    ),
    *_figures(
        "number", rate="Switches over boundaries", ci_low="Its clustered 95% interval", ci_high="The upper limit"
    ),
)
SITES = Schema("switch_sites", "a kind of boundary between words, in one direction", _SITE)
"""In a study, this belongs to the analysis of sites."""

SCHEMAS = (
    Schema("mixing", "a corpus", (*_INDICES, *_INTERVALS)),
    Schema(
        "mixing_published", "a corpus, with ambiguous words counted as Gambäck and Das do", (*_INDICES, *_INTERVALS)
    ),
    Schema("mixing_conversations", "a conversation; its attributes follow", (_CONVERSATION, *_INDICES)),
    Schema("mixing_speakers", "a speaker; their attributes follow", (_SPEAKER, *_INDICES)),
    Schema("mixing_groups", "a value of the attributes that stand first", (*_GROUP, *_INDICES)),
    Schema("mixing_dyads", "a pair of speakers", (*_DYAD, *_INDICES)),
    Schema("mixing_turns", "a turn", (*_PLACE, *_INDICES)),
    Schema("mixing_utterances", "an utterance", (*_PLACE, *_INDICES, *_figures("string", matrix_language="By words"))),
    Schema("span_lengths", "a language and length of span", _SPAN_LENGTHS),
    Schema(
        "switch_types", "a kind of switch", (*_KIND, *_SETTING, _SWITCHES, *_figures("number", share="Of all switches"))
    ),
    Schema("switch_types_speakers", "a speaker and kind of switch", (_SPEAKER, *_KIND, *_SETTING, _SWITCHES)),
    Schema("switches", "a switch", (*_PLACE, *_KIND, *_SETTING, *_IN_CONTEXT)),
    Schema("matrix_language", "a corpus", _AGREEMENT),
    Schema("matrix_language_speakers", "a speaker", (_SPEAKER, *_AGREEMENT)),
    Schema("matrix_sentences", "a mixed sentence", (*_PLACE, *_VERDICTS)),
    Schema("matrix_verbs", "a corpus", _BY_VERB),
    Schema("matrix_verbs_speakers", "a speaker", (_SPEAKER, *_BY_VERB)),
    Schema("matrix_clauses", "a mixed clause", (*_PLACE, *_CLAUSE)),
    Schema("lone_words", "a word that is inserted alone into another language", _LONE_WORD),
    Schema("matrix_model", "a term of the model", (Column("term", "string", "The predictor", "figure"), *_EFFECTS)),
    Schema("matrix_model_scores", "a way to predict", (*_figures("string", prediction="How it was made"), *_SCORES)),
)


def is_ours(name: str) -> bool:
    """Whether an attribute of this name would be taken for a column of the tables of indices."""
    return name == "corpus" or any(column.matches(name) for column in (_SPEAKER, _CONVERSATION, *_GROUP, *_INDICES))
