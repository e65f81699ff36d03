"""ConvoKit's utterances, from memory or from disk, as a document."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import chain, pairwise
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters.building.deleted import without_deleted
from corpora_adapters.building.document import Document, as_array
from corpora_adapters.building.edits import CHECKSUM, with_edits
from corpora_adapters.errors import InputError, Note
from corpora_adapters.language.tokeniser import tokenise_all
from corpora_adapters.options import ReadOptions

__all__ = [
    "FORMAT",
    "SPARE_WORDS_FIELD",
    "TOKEN_PREFIX",
    "TRANSCRIBED_FIELD",
    "Record",
    "Records",
    "checksums",
    "rewritten",
    "to_document",
]

FORMAT = 2
# Since version 2, an utterance's text is without CHAT's codes. Where it had any, this field has it with them.
TRANSCRIBED_FIELD = "transcribed_text"
TOKEN_PREFIX = "token_"
# The words are in the field "tokens", or here if the corpus has that name for something of its own.
SPARE_WORDS_FIELD = "token_text"
# A timestamp is taken for a time only if it is a date from 1973 to 2286 in Unix seconds. Many are mere counts.
_EARLIEST, _LATEST = 1e8, 1e10


class Record(NamedTuple):
    """One utterance, as ConvoKit holds it."""

    utterance: str
    conversation: str | None
    speaker: str
    text: str
    reply_to: str | None
    timestamp: Any
    meta: dict[str, Any]


class Records(NamedTuple):
    """The utterances; then the metadata of speakers, conversations and the corpus."""

    utterances: list[Record]
    speakers: dict[str, dict[str, Any]]
    conversations: dict[str, dict[str, Any]]
    corpus: dict[str, Any]


def to_document(records: Records, options: ReadOptions, source: str, fields: Collection[str] | None = None) -> Document:
    """``fields`` limits the metadata that is taken."""
    ours = records.corpus.get("dialogcs") or {}
    if ours.get("format", FORMAT) not in (1, FORMAT):
        raise InputError(f"written in format {ours['format']} by a newer dialogcs. Upgrade dialogcs.", source)
    if not records.utterances:
        raise InputError("there are no utterances, or none that the selector accepts.", source)
    rows = _in_spoken_order(records.utterances)
    utterances: dict[str, Any] = dict(zip(Record._fields, zip(*rows, strict=True), strict=True))
    timestamps, meta = list(utterances.pop("timestamp")), utterances.pop("meta")
    present = list(dict.fromkeys(chain.from_iterable(meta)))
    changed = rewritten(utterances["text"], meta)
    wanted = present if fields is None or changed.any() else ["token_language", *fields]
    names = [name for name in present if name in wanted and name not in (CHECKSUM, TRANSCRIBED_FIELD)]
    if TRANSCRIBED_FIELD in present:
        transcribed = as_array([one.get(TRANSCRIBED_FIELD) for one in meta])
        utterances["text"] = np.where(changed | pd.isna(transcribed), as_array(utterances["text"]), transcribed)
    words_field = SPARE_WORDS_FIELD if SPARE_WORDS_FIELD in present else "tokens"
    tagged = "token_kind" in present
    lists = [name for name in names if tagged and _is_token_column(rows, name)]
    for name in names:
        if name not in lists and not (tagged and name == words_field):
            utterances[f"meta_{name}" if name in utterances else name] = [one.get(name) for one in meta]
    _add_times(utterances, timestamps)

    notes = [Note(**{name: note[name] for name in Note._fields if name in note}) for note in ours.get("notes", ())]
    tokens: dict[str, Any] | None = None
    if options.tag_field:
        if absent := [field for field in (options.tag_field, options.token_field) if field and field not in present]:
            listed = ", ".join(present) or "none"
            raise InputError(f"no utterance has the metadata {absent[0]!r}. The fields are: {listed}.", source)
        tokens = _named_tokens(rows, options.tag_field, options.token_field, source)
    elif tagged:
        tokens = _own_tokens(rows, words_field, lists, source)
        tokens = with_edits(tokens, as_array(utterances["text"]), changed, options, notes) if changed.any() else tokens
    speakers = _attributes("speaker", records.speakers)
    conversations = _attributes("conversation", records.conversations)
    return without_deleted(Document(utterances, tokens, speakers, conversations, notes))


def checksums(texts: Sequence[str]) -> list[int]:
    return [zlib.crc32(str(text).encode(errors="replace")) for text in texts]


def rewritten(texts: Sequence[str], meta: Sequence[dict[str, Any]]) -> np.ndarray:
    """Which texts have changed since their tokens were written, as by ConvoKit's ``TextCleaner``."""
    pairs = zip(meta, checksums(texts), strict=True)
    return np.array(["token_kind" in one and one.get(CHECKSUM, now) != now for one, now in pairs], dtype=bool)


def _in_spoken_order(rows: list[Record]) -> list[Record]:
    """One conversation after another, each by its chain of replies, or failing that by time."""
    by_id = {row.utterance: row for row in rows}
    conversations = defaultdict(list)
    for row in rows:
        if row.conversation is None:
            row = by_id[row.utterance] = row._replace(conversation=_conversation(row, by_id))
        conversations[row.conversation].append(row)
    return [row for own in conversations.values() for row in _by_replies(own) or _by_time(own)]


def _conversation(row: Record, by_id: dict[str, Record]) -> str:
    """An utterance without a conversation is in that of the one that it answers. Failing that, it starts one."""
    passed = {}
    while row.conversation is None and row.reply_to in by_id and row.utterance not in passed:
        passed[row.utterance] = row
        row = by_id[row.reply_to]
    found = row.conversation or row.utterance
    by_id |= {id: one._replace(conversation=found) for id, one in passed.items()}
    return found


def _by_replies(rows: list[Record]) -> list[Record] | None:
    """The rows as one chain of replies, if they are one. A reply to a removed utterance is only a gap in it."""
    ids = {None, *(row.utterance for row in rows)}
    if all(row.reply_to == before.utterance or row.reply_to not in ids for before, row in pairwise(rows)):
        return rows
    answers = {row.reply_to if row.reply_to in ids else None: row for row in rows}
    path: list[Record] = []
    while answer := answers.pop(path[-1].utterance if path else None, None):
        path.append(answer)
    return path if len(path) == len(rows) else None


def _by_time(rows: list[Record]) -> list[Record]:
    """The rows by their timestamps if all are numbers or ISO dates, and otherwise as they are."""
    if all(type(row.timestamp) in (int, float) for row in rows):
        return sorted(rows, key=lambda row: row.timestamp)
    own = pd.Series([row.timestamp for row in rows], dtype=object)
    times = pd.to_numeric(own, errors="coerce")
    if times.isna().any():
        times = pd.to_datetime(own.astype(str), format="ISO8601", errors="coerce", utc=True)
    return rows if times.isna().any() else [rows[at] for at in times.argsort(kind="stable")]


def _add_times(utterances: dict[str, Any], timestamps: list[Any]) -> None:
    for name in ("start", "end"):
        if any(not issubclass(kind, Real | None) for kind in set(map(type, utterances.get(name, ())))):
            utterances[f"meta_{name}"] = utterances.pop(name)
    if timestamps != list(range(len(timestamps))) and timestamps.count(None) < len(timestamps):
        utterances["timestamp"] = timestamps
        if all(isinstance(time, Real) and _EARLIEST < float(time) < _LATEST for time in timestamps):
            utterances.setdefault("start", timestamps)


def _attributes(key: str, described: dict[str, dict[str, Any]]) -> dict[str, list[Any]]:
    names = dict.fromkeys(chain.from_iterable(described.values()))
    return {name: [one.get(name) for one in described.values()] for name in names} | {key: list(described)}


def _is_token_column(rows: list[Record], name: str) -> bool:
    """A user's own field may happen to have the prefix too, but it is then no list."""
    values = (row.meta[name] for row in rows if row.meta.get(name) is not None)
    return name.startswith(TOKEN_PREFIX) and isinstance(next(values, None), list | tuple)


def _own_tokens(rows: list[Record], words_field: str, names: list[str], source: str) -> dict[str, Any]:
    words: list[Any] = [row.meta.get(words_field) for row in rows]
    if None in words:
        raise InputError(
            f"the utterance {rows[words.index(None)].utterance!r} has no language tags, though others have. "
            "Tag the whole corpus, or pass the same selector that it was tagged with.",
            source,
        )
    sizes = list(map(len, words))
    tokens = {"row": np.repeat(np.arange(len(rows)), sizes)}
    for name in dict.fromkeys([words_field, *names, "token_kind"]):
        lists = [row.meta.get(name) or [None] * size for row, size in zip(rows, sizes, strict=True)]
        if list(map(len, lists)) != sizes:
            wrong = next(row for row, own, size in zip(rows, lists, sizes, strict=True) if len(own) != size)
            raise InputError(
                f"in the utterance {wrong.utterance!r}, {name} and {words_field} differ in length.", source
            )
        values = np.fromiter(chain.from_iterable(lists), object, sum(sizes))
        tokens["text" if name == words_field else name.removeprefix(TOKEN_PREFIX)] = values
    return tokens


def _named_tokens(records: list[Record], tag_field: str, token_field: str | None, source: str) -> dict[str, Any]:
    rows: list[int] = []
    all_words: list[str] = []
    all_tags: list[str | None] = []
    for row, record in enumerate(records):
        value = record.meta.get(tag_field)
        tags, words = _items(value), _items(record.meta.get(token_field) if token_field else record.text)
        if tags and isinstance(tags[0], list | tuple) and {len(pair) for pair in tags} == {2}:
            words, tags = map(list, zip(*tags, strict=True))
        if len(tags) != len(words) and not token_field:
            words = tokenise_all([record.text])["text"].tolist()
        if not tags or (isinstance(value, str) and len(tags) == 1):
            tags = (tags or [None]) * len(words)
        if len(tags) != len(words):
            raise InputError(
                f"the utterance {record.utterance!r} has {len(tags)} tags in {tag_field!r} for {len(words)} words. "
                "Name the field that holds its words: `token_field=`.",
                source,
            )
        rows += [row] * len(words)
        all_words += map(str, words)
        all_tags += (None if tag is None else str(tag) for tag in tags)
    return {"row": np.array(rows, dtype=int), "text": all_words, "tag": all_tags}


def _items(value: Any) -> list[Any]:
    if isinstance(value, list | tuple | np.ndarray):
        return list(value)
    return [] if value is None else str(value).split()
