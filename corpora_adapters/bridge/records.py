"""ConvoKit's utterances, from memory or from disk, as a document."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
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

FORMAT = 2
# Since version 2, an utterance's text is without CHAT's codes. Where it had any, this field has it with them.
TRANSCRIBED_FIELD = "transcribed_text"
TOKEN_PREFIX = "token_"
# The words are in the field "tokens", or here if the corpus has that name for something of its own.
SPARE_WORDS_FIELD = "token_text"
# A timestamp is taken for a time only if it is a date from 1973 to 2286 in Unix seconds. Many are mere counts.
_EARLIEST, _LATEST = 1e8, 1e10
_Meta = dict[str, Any]


class Records(NamedTuple):
    """A corpus as ConvoKit holds it: the utterances, then the metadata of speakers, conversations and the whole.

    The columns of ``utterances`` are ``utterance``, ``conversation``, ``speaker``, ``text``, ``reply_to``,
    ``timestamp`` and ``meta``.
    """

    utterances: dict[str, list[Any]]
    speakers: dict[str, dict[str, Any]]
    conversations: dict[str, dict[str, Any]]
    corpus: dict[str, Any]


def to_document(records: Records, options: ReadOptions, source: str, fields: Collection[str] | None = None) -> Document:
    """``fields`` limits the metadata that is taken."""
    ours = records.corpus.get("dialogcs") or {}
    if ours.get("format", FORMAT) not in (1, FORMAT):
        raise InputError(f"written in format {ours['format']} by a newer dialogcs. Upgrade dialogcs.", source)
    if not records.utterances["utterance"]:
        raise InputError("there are no utterances, or none that the selector accepts.", source)
    utterances: dict[str, Any] = _in_spoken_order(records.utterances)
    ids, texts = utterances["utterance"], utterances["text"]
    timestamps, meta = utterances.pop("timestamp"), utterances.pop("meta")
    changed = rewritten(texts, meta)
    wanted = _all_fields(meta) if fields is None or changed.any() else ["token_language", *fields]
    names = [name for name in wanted if _has(meta, name) and name not in (CHECKSUM, TRANSCRIBED_FIELD)]
    transcribed = as_array([one.get(TRANSCRIBED_FIELD) for one in meta])
    utterances["text"] = np.where(changed | pd.isna(transcribed), as_array(texts), transcribed)
    words_field = SPARE_WORDS_FIELD if _has(meta, SPARE_WORDS_FIELD) else "tokens"
    tagged = _has(meta, "token_kind")
    lists = [name for name in names if tagged and _is_token_column(meta, name)]

    for name in names:
        if name not in lists and not (tagged and name == words_field):
            utterances[f"meta_{name}" if name in utterances else name] = [one.get(name) for one in meta]
    _add_times(utterances, timestamps)

    notes = [Note(**{name: note[name] for name in Note._fields if name in note}) for note in ours.get("notes", ())]
    tokens: dict[str, Any] | None = None
    if options.tag_field:
        if absent := [field for field in (options.tag_field, options.token_field) if field and not _has(meta, field)]:
            listed = ", ".join(_all_fields(meta)) or "none"
            raise InputError(f"no utterance has the metadata {absent[0]!r}. The fields are: {listed}.", source)
        tokens = _named_tokens(ids, texts, meta, options.tag_field, options.token_field, source)
    elif tagged:
        tokens = _own_tokens(ids, meta, words_field, lists, source)
        tokens = with_edits(tokens, utterances["text"], changed, options, notes) if changed.any() else tokens
    speakers = _attributes("speaker", records.speakers)
    conversations = _attributes("conversation", records.conversations)
    return without_deleted(Document(utterances, tokens, speakers, conversations, notes))


def checksums(texts: Sequence[str]) -> list[int]:
    return [zlib.crc32(str(text).encode(errors="replace")) for text in texts]


def rewritten(texts: Sequence[str], meta: Sequence[dict[str, Any]]) -> np.ndarray:
    """Which texts have changed since their tokens were written, as by ConvoKit's ``TextCleaner``."""
    pairs = zip(meta, checksums(texts), strict=True)
    return np.array(["token_kind" in one and one.get(CHECKSUM, now) != now for one, now in pairs], dtype=bool)


def _all_fields(meta: Iterable[_Meta]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(meta)))


def _has(meta: list[_Meta], name: str) -> bool:
    return any(name in one for one in meta)


def _in_spoken_order(columns: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """One conversation after another, each by its chain of replies, or failing that by time."""
    ids, reply_to, timestamps = columns["utterance"], columns["reply_to"], columns["timestamp"]
    if None in columns["conversation"]:
        columns = columns | {"conversation": _conversations(ids, reply_to, columns["conversation"])}
    conversations = defaultdict(list)
    for row, conversation in enumerate(columns["conversation"]):
        conversations[conversation].append(row)
    order = [
        row for rows in conversations.values() for row in _by_replies(rows, ids, reply_to) or _by_time(rows, timestamps)
    ]
    if order == sorted(order):
        return dict(columns)
    return {name: [column[row] for row in order] for name, column in columns.items()}


def _conversations(ids: list[str], reply_to: list[str | None], given: list[str | None]) -> list[str]:
    """An utterance without a conversation is in that of the one that it answers. Failing that, it starts one."""
    parents = dict(zip(ids, reply_to, strict=True))
    known = {id: conversation for id, conversation in zip(ids, given, strict=True) if conversation is not None}
    for id in ids:
        passed = set()
        while id not in known and id not in passed:
            passed.add(id)
            id = parent if (parent := parents[id]) in parents else id
        known |= dict.fromkeys(passed, known.get(id, id))
    return [known[id] for id in ids]


def _by_replies(rows: list[int], ids: list[str], reply_to: list[str | None]) -> list[int] | None:
    """The rows as one chain of replies, if they are one. A reply to a removed utterance is only a gap in it."""
    known = {None, *(ids[row] for row in rows)}
    if all(reply_to[row] == ids[before] or reply_to[row] not in known for before, row in pairwise(rows)):
        return rows
    answers = {reply_to[row] if reply_to[row] in known else None: row for row in rows}
    path: list[int] = []
    while (answer := answers.pop(ids[path[-1]] if path else None, None)) is not None:
        path.append(answer)
    return path if len(path) == len(rows) else None


def _by_time(rows: list[int], timestamps: list[Any]) -> list[int]:
    """The rows by their timestamps if all are numbers or ISO dates, and otherwise as they are."""
    if all(type(timestamps[row]) in (int, float) for row in rows):
        return sorted(rows, key=timestamps.__getitem__)
    own = pd.Series([timestamps[row] for row in rows], dtype=object)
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
    names = _all_fields(described.values())
    return {name: [one.get(name) for one in described.values()] for name in names} | {key: list(described)}


def _is_token_column(meta: list[_Meta], name: str) -> bool:
    """A user's own field may happen to have the prefix too, but it is then no list."""
    values = (one[name] for one in meta if one.get(name) is not None)
    return name.startswith(TOKEN_PREFIX) and isinstance(next(values, None), list | tuple)


def _own_tokens(ids: list[str], meta: list[_Meta], words_field: str, names: list[str], source: str) -> dict[str, Any]:
    words: list[Any] = [one.get(words_field) for one in meta]
    if None in words:
        raise InputError(
            f"the utterance {ids[words.index(None)]!r} has no language tags, though others have. "
            "Tag the whole corpus, or pass the same selector that it was tagged with.",
            source,
        )
    sizes = list(map(len, words))
    tokens = {"row": np.repeat(np.arange(len(ids)), sizes)}
    for name in dict.fromkeys([words_field, *names, "token_kind"]):
        lists = [one.get(name) or [None] * size for one, size in zip(meta, sizes, strict=True)]
        if list(map(len, lists)) != sizes:
            wrong = next(id for id, own, size in zip(ids, lists, sizes, strict=True) if len(own) != size)
            raise InputError(f"in the utterance {wrong!r}, {name} and {words_field} differ in length.", source)
        values = np.fromiter(chain.from_iterable(lists), object, sum(sizes))
        tokens["text" if name == words_field else name.removeprefix(TOKEN_PREFIX)] = values
    return tokens


def _named_tokens(
    ids: list[str], texts: list[str], meta: list[_Meta], tag_field: str, token_field: str | None, source: str
) -> dict[str, Any]:
    rows: list[int] = []
    all_words: list[str] = []
    all_tags: list[str | None] = []
    for row, (text, fields) in enumerate(zip(texts, meta, strict=True)):
        value = fields.get(tag_field)
        tags, words = _items(value), _items(fields.get(token_field) if token_field else text)
        if tags and isinstance(tags[0], list | tuple) and {len(pair) for pair in tags} == {2}:
            words, tags = map(list, zip(*tags, strict=True))
        if len(tags) != len(words) and not token_field:
            words = tokenise_all([text])["text"].tolist()
        if not tags or (isinstance(value, str) and len(tags) == 1):
            tags = (tags or [None]) * len(words)
        if len(tags) != len(words):
            raise InputError(
                f"the utterance {ids[row]!r} has {len(tags)} tags in {tag_field!r} for {len(words)} words. "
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
