"""A Slack workspace's export: ``users.json``, and for each channel a folder with a JSON file for each day."""

import html
import re
from typing import Any

from corpora_adapters.building.document import Document
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.messages import CODE_AND_EMOJI, NOTICE, Message, chat_document, records, seconds, string
from corpora_adapters.formats.table.json_text import LINE, json_values
from corpora_adapters.options import ReadOptions

_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_SIGN = re.compile(r'"ts"\s*:\s*"\d{9,11}\.\d+"')
_LISTS = re.compile(r"(users|channels|groups|dms|mpims|integration_logs|canvases|lists)\.json")
_MARKUP = re.compile(r"<(?P<sign>[@#!]?)(?P<target>[^<>|\s]{1,2000})(?:\|(?P<label>[^<>]{0,500}))?>")
_TYPED = (None, "thread_broadcast", "me_message", "file_share")


def recognises(source: Source, options: ReadOptions) -> bool:
    head = source.head(options.encoding)
    return head.lstrip().startswith("[") and '"type"' in head and bool(_SIGN.search(head))


def without_companions(sources: list[Source]) -> list[Source]:
    """A channel's first day stands for its folder. The later days, and the lists of the workspace, are read with it."""
    days = [source for source in sources if _DAY.fullmatch(source.name) and not source.named]
    firsts = {day.folder: day for day in sorted(days, key=lambda day: day.name, reverse=True)}
    firsts = {folder: day for folder, day in firsts.items() if recognises(day, ReadOptions())}
    workspaces = {folder.rpartition("/")[0] or "." for folder in firsts}
    later = {day for day in days if firsts.get(day.folder, day) is not day}
    lists = {source for source in sources if _LISTS.fullmatch(source.name) and source.folder in workspaces}
    return [source for source in sources if source not in later and source not in lists]


def read(source: Source, options: ReadOptions) -> Document:
    """Each thread is a conversation of its own, with the message that began it."""
    whole_channel = _DAY.fullmatch(source.name) and not source.named
    days = source.siblings(_DAY) if whole_channel else [source]
    found = [one for day in days for one in records(json_values(day, options.encoding)[0], "messages", day)]
    listed = source.sibling("../users.json")
    users = records(json_values(listed, options.encoding)[0], "users", listed) if listed else []
    names = {string(user.get("id")): string(user.get("name")) for user in users}
    messages = sorted((_message(record, names) for record in found), key=lambda message: message.start)
    channel = source.folder.rpartition("/")[2]
    label = f"{channel}/{source.label}" if whole_channel and "/" not in source.label else source.label
    return chat_document(source, options, messages, CODE_AND_EMOJI, label)


def _message(record: dict[str, Any], names: dict[str, str]) -> Message:
    def plain(markup: re.Match[str]) -> str:
        """A mention of a person, a channel or everyone is no word. A link is its label, or else its address."""
        shown = markup["label"] or names.get(markup["target"]) or markup["target"]
        return "@" + re.sub(r"\W", "_", shown) if markup["sign"] else shown

    user, text, thread = (string(record.get(name)) for name in ("user", "text", "thread_ts"))
    name = names.get(user) or user or string(record.get("username"))
    message = Message(name, text, seconds(record.get("ts")), record[LINE], chat=thread, account=user)
    if record.get("subtype") == "bot_message" or record.get("bot_id"):
        return message.left_out("bot")
    if record.get("subtype") not in _TYPED or not user:
        return message.left_out(NOTICE)
    return message.reworded(html.unescape(_MARKUP.sub(plain, text)))
