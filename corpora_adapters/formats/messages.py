"""What the readers of chats share: messages, their times, and what in them nobody typed as words."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters.building.accounting import count_words, lost_speakers
from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.table.conversations import between_silences
from corpora_adapters.formats.table.json_text import sound
from corpora_adapters.language.speech import typed_tokens
from corpora_adapters.options import ReadOptions
from corpora_adapters.speakers.in_file import file_speakers

CODE = r"(?s:```.*?(?:```|\Z))|`[^`\n]{1,200}`"
Unsaid = dict[str, re.Pattern[str]]
"""What stays in a text but is no words, by the reason."""
CODE_AND_EMOJI = {"code": re.compile(CODE), "markup": re.compile(r":(?=[\d_+-]*[a-zA-Z]|[+-]1:)[\w+-]{1,60}:")}
NOTICE = "media or notice"

_GAP_HOURS = 6
_REASONS = {
    NOTICE: "media, reactions and what the app itself wrote were left out.",
    "system notice": "what the app itself wrote was left out.",
    "markup": "the names of emoji, quotations, citation marks and the like are not words.",
    "code": "code, formulas and a model's reasoning are not counted as words.",
    "bot": "a bot's message was left out.",
    "forwarded message": "a forwarded message is not its sender's speech, and was left out.",
    "pasted message": "a message much older than those around it was taken for a pasted one, and left out.",
    "earlier version": "a message that was edited or answered anew was read only in its last version.",
    "copy left out": "a conversation that only begins another was left out. To count it, give `keep_copies=True`.",
    "not speech": "system prompts, tool calls and messages with no text were left out.",
    "unknown role": "a message whose role is neither a person's nor a model's was left out.",
    "filtered rows": "messages that `rows=` does not name were left out.",
}


class Message(NamedTuple):
    """``text`` is what its sender typed. If the export has more, that is ``written``, and ``reason`` names the rest.

    ``chat`` names its chat or thread, in a file that has several. ``account`` is the sender's id in the app.
    """

    name: str
    text: str
    start: float
    line: int
    written: str = ""
    reason: str = ""
    chat: str = ""
    account: str = ""

    def left_out(self, reason: str) -> "Message":
        return self._replace(text="", written=self.written or self.text, reason=reason)

    def reworded(self, text: str) -> "Message":
        """With its markup taken out or written plainly."""
        unchanged = text == self.text
        return self if unchanged else self._replace(text=text.strip(), written=self.text, reason="markup")


def string(value: object) -> str:
    """A JSON value as stripped text; ``""`` for null."""
    return "" if value is None else sound(str(value)).strip()


def records(value: object, what: str, source: Source) -> list[dict[str, Any]]:
    """The value, which must be a list of JSON objects."""
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise InputError(f"expected a list of {what}, as in the app's own export. Export it again.", source)
    return value


def seconds(time: object) -> float:
    """Seconds since 1970, from seconds, milliseconds or an ISO date; NaN for anything else."""
    try:
        if isinstance(time, int | float) or (isinstance(time, str) and re.fullmatch(r"[\d.]+", time)):
            number = float(time)
            return np.nan if not 0 <= number < 1e15 else number / 1000 if number > 1e11 else number
        date = datetime.fromisoformat(str(time))
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return np.nan


def account(messages: Sequence[Message], unsaid: Unsaid) -> tuple[list[str], list[Note]]:
    """The texts that are left, with spaces for what is ``unsaid``; and notes that count the rest."""
    by_reason, texts = defaultdict(list), []
    for message in messages:
        if message.reason or not message.text:
            by_reason[message.reason or NOTICE].append(message)
        if text := message.text:
            for reason, pattern in unsaid.items():
                if (masked := pattern.sub(lambda found: " " * len(found[0]), text)) != text:
                    by_reason[reason].append(message._replace(written=text, text=masked))
                    text = masked
            texts.append(text)
    notes = []
    for reason, own in by_reason.items():
        words = count_words(one.written for one in own) - count_words(one.text for one in own)
        notes.append(Note(reason, _REASONS[reason], min(one.line for one in own), len(own), max(words, 0)))
    return texts, notes


def chat_document(
    source: Source, options: ReadOptions, messages: Sequence[Message], unsaid: Unsaid | None = None, label: str = ""
) -> Document:
    """Messages in the order sent, parted into conversations by long silences.

    A message with no text, such as a picture, is left out, but it breaks a silence as well as any.
    """
    if untimed := next((message for message in messages if np.isnan(message.start)), None):
        raise InputError("a message has no time. Export the chat again.", source, untimed.line)
    texts, notes = account(messages, unsaid or {})
    if not texts:
        raise InputError("it has only media and the app's own notices, and no messages.", source)
    table = pd.DataFrame(messages, columns=Message._fields)
    chat = (label or source.label) + table["chat"].where(table["chat"] == "", "/" + table["chat"]).to_numpy()
    typed, hours = (table["text"] != "").to_numpy(), _GAP_HOURS if options.gap_hours is None else options.gap_hours
    conversation = between_silences(chat, table["start"].to_numpy(), hours, notes, typed)
    notes += lost_speakers((one.name for one in messages if one.name and one.written), table["name"][typed])
    ids, speakers = _speakers(table[typed], source)
    columns = {name: table[name].to_numpy()[typed] for name in ("text", "start", "line")}
    chats = dict(zip(conversation, chat[typed], strict=True))
    conversations = {"conversation": list(chats), "chat": list(chats.values())}
    utterances = {"conversation": conversation, "speaker": ids, **columns}
    return Document(utterances, typed_tokens(texts, notes, options), speakers, conversations, notes)


def _speakers(table: pd.DataFrame, source: Source) -> tuple[np.ndarray, dict[str, Any]]:
    """An account is one person in every file. It stands after the name wherever that might be someone else's too."""
    if not table["account"].all():
        return file_speakers(table["name"].to_numpy(), source)
    names = dict(zip(table["account"], table["name"], strict=True))
    uses = Counter(names.values())
    ids = {id: name if source.alone and uses[name] == 1 else f"{name} ({id})" for id, name in names.items()}
    return table["account"].map(ids).to_numpy(), {"speaker": list(ids.values()), "name": list(names.values())}
