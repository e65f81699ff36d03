"""Logs of people's talk with chat models: ``role`` and ``content``, ShareGPT, and ChatGPT's and Claude's exports.

Only what the person and the model said to each other is read. Both are new speakers in each conversation, but
those with one ``user_id`` or ``hashed_ip`` are one person, and so are the users of a dialogue that was replayed.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any

import pandas as pd
import pyarrow as pa

from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.parquet import opened, read_parquet
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.messages import CODE, Message, account, seconds, string
from corpora_adapters.formats.table.json_text import LINE, json_values
from corpora_adapters.language.speech import typed_tokens
from corpora_adapters.options import ReadOptions
from corpora_adapters.speakers.names import REPLAYED, folded

_Record = dict[str, Any]

_ROLES = dict.fromkeys(["user", "human", "prompter"], "human")
_ROLES |= dict.fromkeys(["assistant", "gpt", "chatgpt", "model", "bot", "bard", "bing", "ai", "chatbot"], "model")
_MACHINERY = re.compile("system|developer|tool|function|observation|ipython")
_ROLE_KEYS = ("role", "from", "sender")
_TOOLS = ("tools", "functions")
_ABANDONED = "\0abandoned"
_ID_KEYS = ("conversation_id", "id", "uuid", "conversation_hash", "chat_id", "session_id", "thread_id")
_USER_KEYS = ("user_id", "hashed_ip")
_LONGER_THAN_A_GREETING, _LONGER_THAN_HELLO = 150, 15  # Characters of an exchange, and of its prompt.
_SAYS_MODEL = re.compile(r'(?i)"(role|from|sender)"\s*:\s*"(assistant|gpt|chatgpt|model|system)"')
_SAYS_HUMAN = re.compile(r'(?i)"(role|from|sender)"\s*:\s*"(user|human)"')
# Messages that have these are someone's own annotation of a log, and a table.
_ANNOTATED = re.compile(r'(?i)"(speaker|tags|lid|langs|languages)"\s*:')
# Code and formulas are in no one's language, and the model's reasoning is not said to the person.
_UNSAID = re.compile(
    rf"(?s){CODE}|<(think|thinking|tool_call|tool_response)>.*?(?:</\1>|\Z)"
    r"|\$\$(?=[^$]{0,1000}?[\\=^])[^$]{1,1000}+\$\$|\\\[[^\[\]]{1,1000}+(?<=\\)\]|\\\(.{1,200}?\\\)"
    r"|\$(?!\s)(?=[^$\n]{0,200}?[\\=^])[^$\n]{1,200}+(?<!\s)\$(?!\d)"
)
# ChatGPT's marks for sources and pictures. That for an entity is shown as its name, which is the group.
_CITATION = re.compile(
    r'\ue200(?:entity\ue202\["[^"\ue200]*",\s*"([^"\ue200]*)")?[^\ue200\ue201]*+\ue201|[\ue203-\ue206]'
    r"|【[^【】†]{1,20}†[^【】]{0,200}】"
)


def recognises(source: Source, options: ReadOptions) -> bool:
    if options.columns:
        return False
    if source.suffix == ".parquet":
        with opened(source) as file:
            return any(map(_holds_messages, file.schema_arrow.types))
    head = source.head(options.encoding)
    objects = (part for part in re.split("[{}]", head) if _SAYS_MODEL.search(part) or _SAYS_HUMAN.search(part))
    return bool(_SAYS_MODEL.search(head) and _SAYS_HUMAN.search(head)) and not any(map(_ANNOTATED.search, objects))


def _holds_messages(kind: pa.DataType) -> bool:
    """Whether a column of Parquet has a list of messages in each row, as those of LMSYS and WildChat do."""
    inner = getattr(kind, "value_type", kind)
    names = {field.name for field in inner} if inner != kind and pa.types.is_struct(inner) else set()
    return (names >= {"role", "content"} or names >= {"from", "value"}) and not names & {"speaker", "tags", "lid"}


def read(source: Source, options: ReadOptions) -> Document:
    logs = list(_logs(_rows(source) if source.suffix == ".parquet" else json_values(source, options.encoding)))
    labels = _labels([about for about, _ in logs], source)
    messages = [
        _message(record, about, label, options)
        for label, (about, records) in zip(labels, logs, strict=True)
        for record in records
    ]
    continued = set() if options.keep_copies else _continued(messages)
    messages = [one.left_out("copy left out") if one.chat in continued and one.text else one for one in messages]
    texts, notes = account(messages, {"code": _UNSAID})
    if not texts:
        wanted = " that `rows=` keeps" if options.rows else ""
        raise InputError(f'no message{wanted} has text and a "role" such as "user" or "assistant".', source)
    said = pd.DataFrame([message for message in messages if message.text], columns=Message._fields)
    said = said.assign(conversation=said["chat"], speaker=said["chat"] + ":" + said["name"])
    speakers = said[["speaker", "name"]].drop_duplicates().assign(role=said["name"].map(_ROLES))
    users = {label: _first(about, _USER_KEYS) for label, (about, _) in zip(labels, logs, strict=True)}
    people = _openings(messages) | {label: user for label, user in users.items() if user}
    speakers["person"] = said["chat"].map(people.get).where(speakers["role"] == "human", None)
    if any(users.values()):
        notes.append(Note("people linked", f"those with the same {' or '.join(_USER_KEYS)} are one person."))
    described = [{"conversation": label, **_attributes(about)} for label, (about, _) in zip(labels, logs, strict=True)]
    keys = dict.fromkeys(key for about in described for key in about)
    return Document(
        dict(said[["conversation", "speaker", "text", "start", "line"]].items()),
        typed_tokens(texts, notes, options),
        dict(speakers.items()),
        {key: [about.get(key) for about in described] for key in list(keys)[:50]},
        notes,
    )


def _continued(messages: list[Message]) -> set[str]:
    """The conversations that are only the start of another. In a log of requests, each has all the talk so far."""
    so_far: dict[str, int] = defaultdict(int)  # A checksum of each conversation's messages.
    length: dict[str, int] = defaultdict(int)
    starts = set()
    for message in (message for message in messages if message.text):
        starts.add(so_far[message.chat])
        so_far[message.chat] = hash((so_far[message.chat], message.text))
        length[message.chat] += len(message.text)
    return {chat for chat, whole in so_far.items() if whole in starts and length[chat] >= _LONGER_THAN_A_GREETING}


def _openings(messages: list[Message]) -> dict[str, str]:
    """A name for each chat's user, made from its first exchanges: as few as are longer than a greeting.

    A dialogue that was replayed for several models thus has one user, whichever files its chats are in.
    """
    so_far: dict[str, list[str]] = defaultdict(list)
    prompted: dict[str, int] = defaultdict(int)
    names = {}
    for message in messages:
        if message.text and message.chat not in names:
            so_far[message.chat] += [" ".join(message.text.split())]
            if _ROLES[message.name] == "human":
                prompted[message.chat] += len(message.text)
            elif prompted[message.chat] >= _LONGER_THAN_HELLO:
                opening = "\n".join(so_far[message.chat])
                if len(opening) >= _LONGER_THAN_A_GREETING:
                    names[message.chat] = REPLAYED + sha256(opening.encode(errors="replace")).hexdigest()[:16]
    return names


def _rows(source: Source) -> list[_Record]:
    table = read_parquet(source)
    wanted = [field.name for field in table.schema if _holds_messages(field.type) or not pa.types.is_nested(field.type)]
    try:
        return [row | {LINE: line} for line, row in enumerate(table.select(wanted).to_pylist(), 1)]
    except (ValueError, OverflowError, pa.ArrowException) as error:
        raise InputError(f"a value in it cannot be read ({error}). Write it again.", source) from error


def _message(record: _Record, about: _Record, label: str, options: ReadOptions) -> Message:
    name, text = _speaker(record), _text(record)
    time = _first(record, ("create_time", "timestamp", "created_at"))
    message = Message(name, text, seconds(time), record.get(LINE) or about[LINE], chat=label)
    if options.rows and not _is_wanted(about | record, options):
        return message.left_out("filtered rows")
    if name not in _ROLES and not _MACHINERY.search(name):
        return message.left_out("unknown role")
    if name not in _ROLES or not text or record.get("recipient", "all") != "all":
        return message.left_out("not speech")
    if _ABANDONED in record:
        return message.left_out("earlier version")
    return message.reworded(_CITATION.sub(r"\1", text)) if not text.isascii() else message


def _logs(values: list[Any]) -> Iterator[tuple[_Record, list[_Record]]]:
    """Each conversation's own record, and its messages. Messages side by side are one, unless an id parts them."""
    loose: dict[str, list[_Record]] = defaultdict(list)
    for value in values:
        if isinstance(value, list):
            yield from _logs(value)
        elif not isinstance(value, dict):
            continue
        elif isinstance(value.get("mapping"), dict):
            nodes = {id: node for id, node in value["mapping"].items() if isinstance(node, dict)}
            tree = {id: (str(node.get("parent")), node.get("message")) for id, node in nodes.items()}
            yield value, _one_branch(tree, value.get("current_node"))
        elif _speaker(value):
            loose[_first(value, [key for key in _ID_KEYS if key not in ("id", "uuid")])].append(value)
        else:
            parts = [part for key, part in value.items() if isinstance(part, list | dict) and key not in _TOOLS]
            for about, messages in _logs(parts):
                if all("parent_message_uuid" in one for one in messages):
                    tree = {str(one.get("uuid")): (str(one["parent_message_uuid"]), one) for one in messages}
                    messages = _one_branch(tree, value.get("current_leaf_message_uuid"))
                yield value | about, messages
    for name, messages in loose.items():
        yield {"id": name} if name else {}, messages


def _one_branch(tree: dict[str, tuple[str, Any]], shown: object) -> list[_Record]:
    """Edits and retries make a tree, of each message's parent and itself. The conversation is the way up from the
    last message ``shown``, or else the longest way. The other messages follow it, marked as abandoned."""
    depths: dict[str, int] = {}
    for id, (parent, _) in tree.items():
        depths[id] = depths.get(parent, 0) + 1
    last = str(shown) if str(shown) in tree else max(reversed(depths), key=depths.__getitem__, default="")
    branch = []
    while last in tree:
        last, message = tree.pop(last)
        branch.append(message)
    abandoned = [message | {_ABANDONED: True} for _, message in tree.values() if isinstance(message, dict)]
    return [message for message in branch[::-1] if isinstance(message, dict)] + abandoned


def _labels(logs: list[_Record], source: Source) -> list[str]:
    """The logs' own ids if each has one to itself, or else their numbers."""
    ids = [_first(about, _ID_KEYS) for about in logs]
    if all(ids) and len(set(ids)) == len(ids):
        return list(map(source.qualify, ids))
    return [f"{source.label}:{number}" for number in range(1, len(logs) + 1)] if len(logs) > 1 else [source.label]


def _first(record: _Record, keys: Iterable[str]) -> str:
    """The value of the first of these fields that has one."""
    return next(filter(None, (string(record.get(key)) for key in keys)), "")


def _speaker(message: _Record) -> str:
    named = message["author"] if isinstance(message.get("author"), dict) else message
    return next((folded(named[key]).rstrip(".:") for key in _ROLE_KEYS if isinstance(named.get(key), str)), "")


def _text(value: Any) -> str:
    """The text of a message, or of its content, which may be a list of parts of which only some are text."""
    if isinstance(value, list):
        return "\n".join(filter(None, map(_text, value)))
    if not isinstance(value, dict):
        return string(value) if isinstance(value, str) else ""
    kind = "text" if _speaker(value) else str(value.get("type") or value.get("content_type") or "text")
    said = (_text(value[key]) for key in ("content", "value", "parts", "text") if key in value)
    return next(filter(None, said), "") if kind.endswith(("text", "transcription")) else ""


def _is_wanted(record: _Record, options: ReadOptions) -> bool:
    wanted = ((key, given if isinstance(given, list | tuple | set) else [given]) for key, given in options.rows.items())
    return all(folded(record.get(key, "")) in map(folded, values) for key, values in wanted)


def _attributes(about: _Record) -> _Record:
    """Single values, such as the model's name. A ``language`` given for a whole log says nothing of its words."""
    attributes = {}
    for key, value in about.items():
        short = len(value) < 100 if isinstance(value, str) else isinstance(value, int | float) and len(str(value)) < 19
        if short and key not in (LINE, *_ID_KEYS):
            name = f"source_{key}" if key in ("language", "source", "conversation") else string(key)
            attributes[name] = string(value) if isinstance(value, str) else value
    return attributes
