"""Logs of people's talk with chat models: ``role`` and ``content``, ShareGPT, and ChatGPT's and Claude's exports.

Only what the person and the model said to each other is read. Both are new speakers in each conversation.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.table.json_text import LINE, json_values
from corpora_adapters.formats.talk import noted
from corpora_adapters.language.speech import typed_tokens
from corpora_adapters.options import ReadOptions
from corpora_adapters.speakers.names import folded

__all__ = ["read", "recognises"]

_Record = dict[str, Any]

_ROLES = dict.fromkeys(["user", "human", "prompter"], "human")
_ROLES |= dict.fromkeys(["assistant", "gpt", "chatgpt", "model", "bot", "bard", "bing", "ai", "chatbot"], "model")
_MACHINERY = re.compile("system|developer|tool|function|observation|ipython")
_ROLE_KEYS = ("role", "from", "sender")
_ID_KEYS = ("conversation_id", "id", "uuid", "conversation_hash", "chat_id", "session_id", "thread_id")
_SAYS_MODEL = re.compile(r'(?i)"(role|from|sender)"\s*:\s*"(assistant|gpt|chatgpt|model|system)"')
_SAYS_HUMAN = re.compile(r'(?i)"(role|from|sender)"\s*:\s*"(user|human)"')
# A table that has these is someone's own annotation of a log.
_ANNOTATED = re.compile(r'(?i)"(speaker|tags|lid|langs|languages)"\s*:')
# Code and formulas are in no one's language, and the model's reasoning is not said to the person.
_UNSAID = re.compile(
    r"(?s)```.*?(?:```|\Z)|`[^`\n]{1,200}`|<(think|thinking|tool_call|tool_response)>.*?(?:</\1>|\Z)"
    r"|\$\$(?=[^$]{0,1000}?[\\=^])[^$]{1,1000}+\$\$|\\\[[^\[\]]{1,1000}+(?<=\\)\]|\\\(.{1,200}?\\\)"
    r"|\$(?!\s)(?=[^$\n]{0,200}?[\\=^])[^$\n]{1,200}+(?<!\s)\$(?!\d)"
)


def recognises(source: Source, options: ReadOptions) -> bool:
    head = source.head(options.encoding)
    own = not options.columns and not _ANNOTATED.search(head)
    return own and bool(_SAYS_MODEL.search(head) and _SAYS_HUMAN.search(head))


def read(source: Source, options: ReadOptions) -> Document:
    logs = list(_logs(json_values(source, options.encoding), source))
    labels = _labels([about for about, _ in logs], source)
    rows, described = [], []
    left_out: dict[str, list[int]] = defaultdict(list)
    for label, (about, messages) in zip(labels, logs, strict=True):
        for message in messages:
            name, text = _speaker(message), _text(message)
            if not _is_wanted(about | message, options):
                left_out["filtered rows"].append(message[LINE])
            elif name not in _ROLES and not _MACHINERY.search(name):
                left_out["unknown role"].append(message[LINE])
            elif name not in _ROLES or not text:
                left_out["not speech"].append(message[LINE])
            else:
                rows.append((label, name, text, _seconds(message), message[LINE]))
        described.append({"conversation": label, **_attributes(about)})
    if not rows:
        wanted = " that `rows=` keeps" if options.rows else ""
        raise InputError(f'no message{wanted} has text and a "role" such as "user" or "assistant".', source)
    notes = noted(
        "not speech", "system prompts, tool calls and messages with no text were left out.", left_out["not speech"]
    )
    unknown = "a message whose role is neither a person's nor a model's was left out."
    notes += noted("unknown role", unknown, left_out["unknown role"])
    notes += noted("filtered rows", "messages that `rows=` does not name were left out.", left_out["filtered rows"])
    conversation, names, texts, start, line = zip(*rows, strict=True)
    ids = [f"{label}:{name}" for label, name in zip(conversation, names, strict=True)]
    people = dict(zip(ids, names, strict=True))
    keys = dict.fromkeys(key for about in described for key in about)
    return Document(
        {"conversation": conversation, "speaker": ids, "text": texts, "start": start, "line": np.array(line)},
        typed_tokens(_without_code(texts, notes), notes, options),
        {"speaker": list(people), "name": list(people.values()), "role": [_ROLES[name] for name in people.values()]},
        {key: [about.get(key) for about in described] for key in list(keys)[:50]},
        notes,
    )


def _logs(values: list[Any], source: Source) -> Iterator[tuple[_Record, list[_Record]]]:
    """Each conversation's own record, and its messages. Messages side by side are one, unless an id parts them."""
    loose: dict[str, list[_Record]] = defaultdict(list)
    for value in values:
        if isinstance(value, list):
            yield from _logs(value, source)
        elif not isinstance(value, dict):
            continue
        elif isinstance(value.get("mapping"), dict):
            yield value, _shown_branch(value)
        elif _speaker(value):
            ids = (value[key] for key in _ID_KEYS if key in value and key not in ("id", "uuid"))
            loose[str(next(ids, ""))].append(value)
        else:
            inner = list(_logs([part for part in value.values() if isinstance(part, list | dict)], source))
            yield from ((value | about, messages) for about, messages in inner)
    for name, messages in loose.items():
        yield {"id": name} if name else {}, messages


def _shown_branch(log: _Record) -> list[_Record]:
    """ChatGPT keeps every edit and retry in a tree. The conversation is the way up from the last message shown."""
    nodes, messages = dict(log["mapping"]), []
    node = nodes.pop(str(log.get("current_node")), None)
    while isinstance(node, dict):
        if isinstance(message := node.get("message"), dict) and message.get("recipient", "all") == "all":
            messages.append(message)
        node = nodes.pop(str(node.get("parent")), None)
    return messages[::-1]


def _labels(logs: list[_Record], source: Source) -> list[str]:
    """The logs' own ids if each has one to itself, or else their numbers."""
    ids = [_plain(next((about[key] for key in _ID_KEYS if about.get(key) is not None), "")) for about in logs]
    if all(ids) and max(Counter(ids).values(), default=1) == 1:
        return list(map(source.qualify, ids))
    return [f"{source.label}:{number}" for number in range(1, len(logs) + 1)] if len(logs) > 1 else [source.label]


def _plain(value: object) -> str:
    return str(value).strip().encode(errors="replace").decode()


def _speaker(message: _Record) -> str:
    named = message["author"] if isinstance(message.get("author"), dict) else message
    return next((folded(named[key]).rstrip(".:") for key in _ROLE_KEYS if isinstance(named.get(key), str)), "")


def _text(value: Any) -> str:
    """The text of a message, or of its content, which may be a list of parts of which only some are text."""
    if isinstance(value, list):
        return "\n".join(filter(None, map(_text, value)))
    if not isinstance(value, dict):
        return _plain(value) if isinstance(value, str) else ""
    kind = "text" if _speaker(value) else str(value.get("type") or value.get("content_type") or "text")
    said = (_text(value[key]) for key in ("content", "value", "parts", "text") if key in value)
    return next(filter(None, said), "") if kind.endswith("text") else ""


def _seconds(message: _Record) -> float:
    time = message.get("create_time", message.get("timestamp"))
    return (time / 1000 if time > 1e11 else time) if isinstance(time, int | float) and 0 <= time < 1e15 else np.nan


def _is_wanted(record: _Record, options: ReadOptions) -> bool:
    wanted = ((key, given if isinstance(given, list | tuple | set) else [given]) for key, given in options.rows.items())
    return all(folded(record.get(key, "")) in map(folded, values) for key, values in wanted)


def _attributes(about: _Record) -> _Record:
    """Single values, such as the model's name. A ``language`` given for a whole log says nothing of its words."""
    return {
        f"source_{key}" if key in ("language", "source", "conversation") else _plain(key): (
            _plain(value) if isinstance(value, str) else value
        )
        for key, value in about.items()
        if key not in (LINE, *_ID_KEYS)
        and isinstance(value, str | bool | float | int)
        and len(str(value)) < (100 if isinstance(value, str) else 19)
    }


def _without_code(texts: tuple[str, ...], notes: list[Note]) -> list[str]:
    masked = [_UNSAID.sub(lambda found: " " * len(found[0]), text) for text in texts]
    if changed := sum(old != new for old, new in zip(texts, masked, strict=True)):
        notes.append(Note("code", "code, formulas and a model's reasoning are not counted as words.", times=changed))
    return masked
