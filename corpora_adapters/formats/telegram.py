"""Telegram Desktop's export as JSON, of one chat or of a whole account."""

import re
from typing import Any

from corpora_adapters.building.document import Document
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.messages import NOTICE, Message, chat_document, records, seconds, string
from corpora_adapters.formats.table.json_text import LINE, json_values
from corpora_adapters.options import ReadOptions

_SIGN = re.compile(r'"(from_id|actor_id)"\s*:\s*"?(user|channel)?\d|"personal_information"\s*:')
_NO_WORDS = ("code", "pre", "bot_command", "cashtag", "mention_name", "blockquote")


def recognises(source: Source, options: ReadOptions) -> bool:
    head = source.head(options.encoding)
    return bool(_SIGN.search(head)) and any(f'"{key}"' in head for key in ("messages", "about", "date_unixtime"))


def read(source: Source, options: ReadOptions) -> Document:
    """A reply only quotes a message, so the chat stays in its order."""
    top = json_values(source, options.encoding)[0]
    top = top if isinstance(top, dict) else {"messages": top}
    lists = [top[name].get("list") for name in ("chats", "left_chats") if isinstance(top.get(name), dict)]
    chats = [chat for listed in lists for chat in records(listed, "chats", source)] or [top]
    messages = []
    for chat in chats:
        name = f"{string(chat.get('name'))} {string(chat.get('id'))}".strip() if len(chats) > 1 else ""
        messages += [_message(one, name) for one in records(chat.get("messages"), '"messages"', source)]
    return chat_document(source, options, messages)


def _message(record: dict[str, Any], chat: str) -> Message:
    """Formatted text comes in pieces. A deleted account has an id, but no name."""
    text, account = record.get("text"), string(record.get("from_id"))
    pieces = [one if isinstance(one, dict) else {"text": one} for one in (text if isinstance(text, list) else [text])]
    written = string("".join(str(piece.get("text") or "") for piece in pieces))
    typed = string("".join(" " if one.get("type") in _NO_WORDS else str(one.get("text") or "") for one in pieces))
    start = seconds(record.get("date_unixtime") or record.get("date"))
    message = Message(string(record.get("from")) or account, written, start, record[LINE], chat=chat, account=account)
    if not message.name:  # A pin, a call or the like has only an "actor".
        return message.left_out(NOTICE)
    if "forwarded_from" in record:
        return message.left_out("forwarded message")
    return message.left_out("bot") if record.get("via_bot") else message.reworded(typed)
