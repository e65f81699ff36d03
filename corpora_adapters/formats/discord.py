"""A Discord channel, as DiscordChatExporter writes it in JSON."""

import re
from typing import Any

from corpora_adapters.building.document import Document
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.messages import CODE_AND_EMOJI, NOTICE, Message, chat_document, records, seconds, string
from corpora_adapters.formats.table.json_text import LINE, json_values
from corpora_adapters.options import ReadOptions
from corpora_adapters.sheets.headers import header_key

# An emoji, time, channel or person by number; or a quotation that runs to the end of the message.
_MARKUP = re.compile(r"<(?:a?:\w{1,60}:|t:|#|@[!&]?)\d{1,20}(?::\w)?>|(?ms:^>{3} .*)")


def recognises(source: Source, options: ReadOptions) -> bool:
    head = source.head(options.encoding)
    return all(re.search(rf'"{name}"\s*:\s*[\[{{]', head) for name in ("guild", "channel", "messages"))


def read(source: Source, options: ReadOptions) -> Document:
    """A reply only quotes a message, so the channel stays in its order."""
    [top, *_] = records(json_values(source, options.encoding), "channels", source)
    messages = [_message(record, source) for record in records(top.get("messages"), '"messages"', source)]
    return chat_document(source, options, sorted(messages, key=lambda message: message.start), CODE_AND_EMOJI)


def _message(record: dict[str, Any], source: Source) -> Message:
    [author] = records([record.get("author")], 'messages with an "author"', source)
    mentioned = records(record.get("mentions") or [], '"mentions"', source)
    text, start = string(record.get("content")), seconds(record.get("timestamp"))
    account = string(author.get("id"))
    message = Message(string(author.get("name")) or account, text, start, record[LINE], account=account)
    if header_key(record.get("type", "default")) not in ("default", "reply") or not message.name:
        return message.left_out(NOTICE)
    if author.get("isBot"):
        return message.left_out("bot")
    for name in (string(person.get("nickname")) for person in mentioned):  # A name with spaces is one mention.
        text = text.replace(f"@{name}", "@" + re.sub(r"\W", "_", name))
    return message.reworded(_MARKUP.sub(" ", text))
