"""Messenger's and Instagram's exports as JSON. A thread's ``message_1.json``, ``message_2.json`` … are one chat."""

import re
from difflib import SequenceMatcher
from typing import Any

from corpora_adapters.building.document import Document
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.messages import NOTICE, Message, chat_document, records, seconds, string
from corpora_adapters.formats.table.json_text import LINE, json_values
from corpora_adapters.formats.talk import UNKNOWN
from corpora_adapters.options import ReadOptions

# What Meta writes as a message's content. Most follow the sender's name, or "You".
_AFTER_NAME = (
    r"sent (an attachment|a (link|photo|video|gif|sticker|voice message|(live )?location)|\d+ photos)"
    r"|shared a (story|post|reel|link|product)|unsent a message|(left|joined|created) the (group|call|video chat)"
    r"|(added|removed) .{1,200} (to|from) the group|named the group .{1,200}"
    r"|changed the (group photo|(chat )?theme.{0,80})"
    r"|(set|cleared) (the|your|his|her|their) (own )?(nickname|emoji|quick reaction).{0,200}|pinned a message"
    r"|started (a call|an audio call|a video (chat|call)|sharing video)|missed (a|your) (video )?(call|chat).{0,80}"
    r"|(video )?called (you|\w+)|waved (hello )?(at|to) .{1,80}"
    r"|created a poll: .{1,200}|voted for .{1,200} in the poll.{0,200}"
    r"|reacted \S{1,12} to your message"
    r"|(envió|ha enviado|enviaste|has enviado) un (archivo adjunto|enlace)|(hat|hast) einen (anhang|link) gesendet"
    r"|(a|avez) envoyé (une pièce jointe|un lien)|enviou um (anexo|link)|ha inviato un allegato"
)
_BY_SOMEONE = re.compile(rf"(?:(?P<who>.{{1,80}}?) )?(?:{_AFTER_NAME})\.?", re.I)
_ALONE = re.compile(
    r"reacted \S{1,12} to your message|liked a message|(the )?(video|audio) (chat|call) ended"
    r"|this poll is no longer available"
    r"|you are now connected on messenger|you started (a video chat|an audio call)"
    r"|.{1,80} wasn.t notified about this message because they.re in quiet mode"
    r"|reaccionó con \S{1,12} a tu mensaje|le gustó un mensaje|gefällt eine nachricht",
    re.I,
)
_SECONDS_TO_EDIT = 15 * 60
_YOU = ("you", "du", "vous", "você", "contact", "user", "a contact")


def recognises(source: Source, options: ReadOptions) -> bool:
    head = source.head(options.encoding)
    listed = '"participants"' in head and '"messages"' in head and not options.columns
    return listed and (('"sender_name"' in head and '"timestamp' in head) or '"senderName"' in head)


def without_companions(sources: list[Source]) -> list[Source]:
    """Less ``message_2.json`` and so on, which are read with the ``message_1.json`` beside them."""
    firsts = [source for source in sources if source.name == "message_1.json" and recognises(source, ReadOptions())]
    later = {(first.folder, part.name) for first in firsts for part in _later_parts(first)}
    return [source for source in sources if (source.folder, source.name) not in later]


def _later_parts(source: Source) -> list[Source]:
    return source.siblings(re.compile(r"message_\d+\.json"))[1:] if source.name == "message_1.json" else []


def read(source: Source, options: ReadOptions) -> Document:
    """The messages that people typed, oldest first. A silence of ``options.gap_hours`` starts a conversation."""
    messages: list[Message] = []
    for part in (source, *_later_parts(source)):
        [top, *_] = records(json_values(part, options.encoding), "threads", part)
        messages += map(_message, records(top.get("messages"), '"messages"', part))
    if messages and messages[0].start >= messages[-1].start:
        messages.reverse()
    return chat_document(source, options, _with_edits(sorted(messages, key=lambda message: message.start)))


def _message(record: dict[str, Any]) -> Message:
    time = record.get("timestamp_ms", record.get("timestamp"))
    name = _mended(record.get("sender_name") or record.get("senderName") or UNKNOWN)
    text = _mended(record.get("content") or record.get("text") or "")
    message = Message(name, text, seconds(time), record[LINE])
    if "timestamp_ms" in record and message.start < 1e9:  # As seconds, that would be before 2001.
        message = message._replace(start=message.start / 1000)
    unsent = record.get("is_unsent") or record.get("isUnsent")
    event = "call_duration" in record or record.get("type") in ("Call", "Subscribe", "Unsubscribe", "placeholder")
    return message.left_out(NOTICE) if unsent or event or _is_notice(text, name) else message


def _with_edits(messages: list[Message]) -> list[Message]:
    """Instagram lists an edit as a new message. It takes the place of its sender's recent one that is most like it."""
    for at, edit in enumerate(messages):
        if (text := edit.text.removesuffix(" (edited)")) == edit.text:
            continue
        messages[at] = edit.reworded(text)
        likeness = {
            earlier: SequenceMatcher(None, messages[earlier].text[:500], text[:500]).ratio()
            for earlier in reversed(range(max(at - 20, 0), at))
            if messages[earlier].name == edit.name and edit.start - messages[earlier].start <= _SECONDS_TO_EDIT
        }
        if likeness and likeness[best := max(likeness, key=likeness.__getitem__)] > 0.5:
            old = messages[best]
            messages[best] = messages[at]._replace(start=old.start)
            messages[at] = old.left_out("earlier version")._replace(start=edit.start)
    return messages


def _mended(value: object) -> str:
    """Meta writes each byte of UTF-8 as a character of its own, except in the exports of encrypted chats."""
    try:
        return str(value).encode("latin-1").decode().strip()
    except UnicodeError:
        return string(value)


def _is_notice(text: str, sender: str) -> bool:
    """ "Ana sent an attachment." is a notice in Ana's name. "I sent an attachment" is what she typed."""
    if len(text) > 300 or " " not in text:
        return False
    if _ALONE.fullmatch(text.rstrip(". ")):
        return True
    if not text.endswith(".") or (found := _BY_SOMEONE.fullmatch(text)) is None:
        return False
    who = (found["who"] or "").lower()
    return who in _YOU or sender.lower().startswith(who) if who else text.lower().startswith(("enviaste", "has "))
