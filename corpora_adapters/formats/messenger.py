"""Messenger's and Instagram's exports as JSON. A thread's ``message_1.json``, ``message_2.json`` … are one chat."""

import re
from itertools import count, takewhile
from typing import Any

import pandas as pd

from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.table.json_text import LINE, json_values
from corpora_adapters.formats.talk import UNKNOWN, chat_document, noted
from corpora_adapters.options import ReadOptions

__all__ = ["read", "recognises", "without_companions"]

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
    r"|you are now connected on messenger"
    r"|reaccionó con \S{1,12} a tu mensaje|le gustó un mensaje|gefällt eine nachricht",
    re.I,
)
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
    siblings = (source.sibling(f"message_{number}.json") for number in count(2))
    return list(filter(None, takewhile(bool, siblings))) if source.name == "message_1.json" else []


def read(source: Source, options: ReadOptions) -> Document:
    """The messages that people typed, oldest first. A silence of ``options.gap_hours`` starts a conversation."""
    rows = [_row(message, part) for part in (source, *_later_parts(source)) for message in _messages(part, options)]
    messages = pd.DataFrame(rows, columns=["name", "text", "start", "line"])
    if len(rows) and messages["start"].iat[0] >= messages["start"].iat[-1]:
        messages = messages[::-1]
    notices = messages["line"][messages["text"] == ""].to_numpy()
    if len(notices) == len(rows):
        raise InputError("it has only media and Meta's own notices, and no messages.", source)
    notes = noted("media or notice", "media, reactions and what Meta itself wrote were left out.", notices)
    return chat_document(source, options, notes, messages.sort_values("start", kind="stable"))


def _messages(source: Source, options: ReadOptions) -> list[dict[str, Any]]:
    top = json_values(source, options.encoding)[0]
    messages = top.get("messages") if isinstance(top, dict) else None
    if not isinstance(messages, list) or not all(isinstance(message, dict) for message in messages):
        raise InputError('an export from Messenger or Instagram has a list of "messages".', source)
    return messages


def _row(message: dict[str, Any], source: Source) -> tuple[str, str, float, int]:
    time = message.get("timestamp_ms", message.get("timestamp"))
    if not isinstance(time, int | float) or not 0 <= time < 1e15:
        raise InputError('a message has no "timestamp_ms".', source, message[LINE])
    name = _mended(message.get("sender_name") or message.get("senderName") or UNKNOWN)
    text = _mended(message.get("content") or message.get("text") or "")
    unsent = message.get("is_unsent") or message.get("isUnsent")
    event = "call_duration" in message or message.get("type") in ("Call", "Subscribe", "Unsubscribe", "placeholder")
    seconds = time if 1e9 < time < 1e11 else time / 1000  # As milliseconds, those would be before 1974.
    return name, "" if unsent or event or _is_notice(text, name) else text, seconds, message[LINE]


def _mended(value: object) -> str:
    """Meta writes each byte of UTF-8 as a character of its own, except in the exports of encrypted chats."""
    try:
        return str(value).encode("latin-1").decode().strip()
    except UnicodeError:
        return str(value).encode(errors="replace").decode().strip()


def _is_notice(text: str, sender: str) -> bool:
    """ "Ana sent an attachment." is a notice in Ana's name. "I sent an attachment" is what she typed."""
    if len(text) > 300 or " " not in text:
        return False
    if _ALONE.fullmatch(text.rstrip(". ")):
        return True
    first = text.split(None, 1)[0].lower()
    if first not in (*_YOU, "enviaste", "has", *sender.lower().split()[:1]) or not text.endswith("."):
        return False
    if (found := _BY_SOMEONE.fullmatch(text)) is None:
        return False
    who = (found["who"] or "").lower()
    return who in _YOU or sender.lower().startswith(who)
