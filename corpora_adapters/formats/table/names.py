"""The usual names of a table's columns."""

import re
from collections.abc import Iterable

from corpora_adapters.errors import InputError, argument
from corpora_adapters.options import ReadOptions
from corpora_adapters.sheets.headers import header_key

# For each role, the surest name first. A name may suit several roles; the column's values then decide.
_NAMES = {
    "speaker": "speaker speaker_id speakers speaker_code speaker_name speaker_label participant participant_id "
    "character character_name character_id author author_id author_name user_id user username sender sender_id "
    "sender_name from who talker spk spkr caller interlocutor informant hablante sprecher locuteur falante "
    "spreker siaradwr person actor name subject tier tier_name role",
    "text": "text utterance_text utterance utterances utt sentence message transcription transcript content body "
    "speech dialogue dialog line tweet full_text message_text comment annotation turn turns messages texts "
    "sentences lines iu intonation_unit texto enunciado mensaje frase äusserung texte testun текст",
    "tokens": "tokens words word token form surface word_form palabra wort mot",
    "tags": "language languages lang langs lid lids lang_id language_id language_tag language_tags lang_tag "
    "lang_tags lid_tags lid_tag language_code lang_code language_labels csid idioma lengua sprache langue iaith "
    "tags tag labels label",
    "pos": "upos pos pos_tags pos_tag upos_tags part_of_speech",
    "kind": "kind",
    "conversation": "conversation conversation_id conv conv_id convo convo_id conversation_name conversation_number "
    "dialogue_id dialog_id dialogue_number dial_id thread thread_id chat_id chat root root_id link_id submission_id "
    "conversación gespräch dialogue dialog",
    "utterance": "utterance_id utt_id utterance_number utterance_no message_id msg_id sentence_id sent_id "
    "sentence_number tweet_id comment_id post_id utterance utt sentence id",
    "reply_to": "reply_to reply_to_id in_reply_to in_reply_to_id parent_id parent replies_to reply_to_message_id "
    "in_reply_to_status_id in_response_to_tweet_id",
    "start": "start start_time time_start begin_time begin onset start_s start_sec start_seconds start_ms "
    "start_time_ms begin_ms onset_ms begin_time_ss_msec begin_time_hh_mm_ss_ms begin_time_msec tmin xmin "
    "timestamp timestamp_ms datetime created_at created_utc sent_at time time_ms timecode inicio hora zeit date fecha "
    "datum",
    "date": "date day fecha datum",
    "end": "end end_time time_end time_finish offset stop stop_time end_s end_sec end_seconds end_ms end_time_ms "
    "offset_ms end_time_ss_msec end_time_hh_mm_ss_ms end_time_msec tmax xmax fin ende",
    "order": "order sequence seq turn turn_id turn_number turn_no turn_index utterance_index line_number line_no "
    "position",
    "position": "word_id token_id word_number token_number word_index token_index position location",
    # What a conversation is part of, or is called by. Together these tell conversations apart.
    "setting": "sheet film film_id movie movie_id show season episode episode_id file file_name file_id recording "
    "recording_id transcript transcript_id document doc_id interview interview_id meeting meeting_id dyad dyad_id "
    "session session_id visit visit_id scene scene_id scene_number",
}
_KEYS = {role: list(map(header_key, names.split())) for role, names in _NAMES.items()}
_WHOSE = re.compile("(family|household|dyad|pair|couple|child|participant|informant)(id|no|number)?|subjectid")
ROLES = [role for role in _NAMES if role not in ("kind", "setting")]
SPOKEN = frozenset(_KEYS["text"])
"""The keys of the names for a column of speech."""


def known_keys(options: ReadOptions) -> set[str]:
    """The keys of every name by which the header is found, the user's own included."""
    if unknown := [role for role in options.columns if role not in ROLES]:
        raise InputError(f"`columns=` knows no role {unknown[0]!r}. The roles are {', '.join(ROLES)}.")
    own = [part for name in options.columns.values() if name for part in (name, *name.split("+"))]
    return {key for keys in _KEYS.values() for key in keys} | set(map(header_key, own))


def candidates(role: str, names: Iterable[str]) -> list[str]:
    """Those of ``names`` that are usual for the role, the surest first."""
    rank = {key: at for at, key in enumerate(_KEYS[role])}
    ranked = [(rank[key], name) for name in names if (key := header_key(name)) in rank]
    return [name for _, name in sorted(ranked, key=lambda pair: pair[0])]


def says_whose(name: str) -> bool:
    """Whether a column of this name says whose recording it is."""
    return bool(_WHOSE.fullmatch(header_key(name)))


def naming(**columns: str) -> str:
    """The argument that gives roles to columns, as a message writes it. An empty name takes a role away."""
    return argument("columns", columns)
