"""A ConvoKit corpus as it is dumped. Only its JSON is read: ConvoKit's own loader would run its pickles."""

import json
import re
from typing import Any

from corpora_adapters.bridge.records import Records, to_document
from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import Source
from corpora_adapters.options import ReadOptions

_COLUMNS = ("utterance", "conversation", "speaker", "text", "reply_to", "timestamp", "meta")
_COMPANION = re.compile(r"(speakers|users|conversations|corpus|index)\.json|info\..*\.jsonl|.*\.(p|npy|npz)")


def recognises(source: Source, options: ReadOptions) -> bool:
    return source.name == "utterances.jsonl" and source.sibling("index.json") is not None


def without_companions(sources: list[Source]) -> list[Source]:
    """The sources, less the files that belong to an ``utterances.jsonl`` beside them."""
    corpora = {source.folder for source in sources if recognises(source, ReadOptions())}
    return [source for source in sources if not (_COMPANION.fullmatch(source.name) and source.folder in corpora)]


def read(source: Source, options: ReadOptions) -> Document:
    numbered = [(number, line) for number, line in enumerate(source.lines(options.encoding), 1) if line.strip()]
    rows = [_utterance(_object(line, source, number), source, number) for number, line in numbered]
    speakers = _described(source, "speakers.json") or _described(source, "users.json")
    described = source.sibling("corpus.json")
    corpus = _object(described.text(), described) if described else {}
    utterances = {name: [row[at] for row in rows] for at, name in enumerate(_COLUMNS)}
    records = Records(utterances, speakers, _described(source, "conversations.json"), corpus)
    document = to_document(records, options, str(source))
    if any("<##bin" in line for _, line in numbered):
        document.notes.append(Note("pickled metadata", "metadata stored as pickles is not loaded."))
    return document


def _object(text: str, source: Source, line: int | None = None) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON ({error}).", source, line) from error
    if not isinstance(value, dict):
        raise InputError("a JSON object was expected.", source, line)
    return value


def _utterance(row: dict[str, Any], source: Source, line: int) -> tuple[Any, ...]:
    """Its values for ``_COLUMNS``. Older corpora say ``root``, ``user`` and ``reply_to``."""
    id, speaker, meta = row.get("id"), row.get("speaker", row.get("user")), row.get("meta") or {}
    if id is None or speaker is None or not isinstance(meta, dict):
        raise InputError("an utterance needs an id, a speaker, and an object as meta.", source, line)
    links = row.get("conversation_id", row.get("root")), row.get("reply-to", row.get("reply_to"))
    conversation, reply = (None if link in (None, "") else str(link) for link in links)
    return (str(id), conversation, str(speaker), str(row.get("text") or ""), reply, row.get("timestamp"), meta)


def _described(source: Source, name: str) -> dict[str, dict[str, Any]]:
    file = source.sibling(name)
    items = _object(file.text(), file).items() if file else ()
    metas = {key: one.get("meta", one) if isinstance(one, dict) else None for key, one in items}
    return {key: meta for key, meta in metas.items() if isinstance(meta, dict)}
