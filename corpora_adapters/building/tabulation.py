"""Documents, joined into one set of tables. What every format needs is done here, once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from corpora_adapters.building.document import Coded, Columns, Document, as_array, joined_columns
from corpora_adapters.errors import InputError, Note, argument
from corpora_adapters.language.tags import Meaning, language_code, meaning_in_file
from corpora_adapters.options import ReadOptions
from corpora_adapters.speakers.names import with_sexes_alike
from corpora_adapters.tables import COLUMNS, Speech, Tables, as_table, note_table, places_in_runs, run_starts

_Arrays = dict[str, np.ndarray]


def tabulate(documents: Sequence[tuple[str, Document]], tags: Mapping[str, str] | None = None) -> Tables:
    """Join documents, each given with the name of its source. ``tags`` are the user's meanings for their tags."""
    tabulation = Tabulation()
    for source, document in documents:
        tabulation.add(source, replace(document, tokens=_tokens(source, document, tags)))
    return tabulation.tables()


def bare_speech(source: str, document: Document, tags: Mapping[str, str] | None = None) -> tuple[Speech, np.ndarray]:
    """What was said in a document whose utterances have their ids and replies, and each token's row.

    Unlike in ``tabulate``, nothing is copied, and the tokens do not name their utterances.
    """
    utterances = {name: as_array(column) for name, column in document.utterances.items()}
    tokens = {name: as_array(column) for name, column in _tokens(source, document, tags).items()}
    rows = tokens.pop("row").astype(np.int64, copy=False)
    if (order := _gathered(pd.factorize(utterances["conversation"])[0])) is not None:
        utterances, rows = {name: column[order] for name, column in utterances.items()}, np.argsort(order)[rows]
    _settle_types(utterances)
    if "language" not in tokens:
        tokens["language"] = np.full(len(rows), None)
    return Speech(as_table(tokens), as_table(utterances)), rows


class Tabulation:
    """Takes completed documents one by one, and then gives their tables."""

    def __init__(self) -> None:
        self.sources: list[str] = []
        self._tables: dict[str, list[Columns]] = defaultdict(list)
        self._shared: list[str] = []
        self._notes: list[tuple[str, Note]] = []

    def add(self, source: str, document: Document) -> None:
        """Take the document's rows, with the tokens in the order of their utterances."""
        assert document.tokens is not None
        size, tokens = len(document.utterances["text"]), dict(document.tokens)
        row = as_array(tokens.pop("row")).astype(np.int64, copy=False)
        if (row[1:] < row[:-1]).any():
            order = np.argsort(row, kind="stable")
            tokens = {name: as_array(column)[order] for name, column in tokens.items()}
        # What else is needed of each utterance until the tables are made.
        about = {
            "file": np.full(size, len(self.sources), dtype=np.int32),
            "tokens": np.bincount(row, minlength=size).astype(np.int32),
            "chained": np.full(size, "reply_to" not in document.utterances),
            "place": np.full(size, np.nan) if document.places is None else document.places.astype(float),
        }
        own = {"tokens": tokens, "utterances": document.utterances, "about": about}
        for name, table in (own | {"speakers": document.speakers, "conversations": document.conversations}).items():
            if table is not None:
                self._tables[name].append(dict(table.items()))
        self.sources.append(source)
        self._shared += document.shared
        self._notes += [(source, note) for note in document.notes]

    def tables(self) -> Tables:
        """The tables, one conversation after another. This empties the tabulation."""
        tokens, utterances, about = map(self._take, ("tokens", "utterances", "about"))
        codes, names = pd.factorize(utterances["conversation"])
        shared = pd.Index(names).isin(self._shared)
        if (order := _spoken_order(codes, about.pop("place"), shared)) is not None:
            token_order = np.argsort(np.repeat(np.argsort(order), about["tokens"]), kind="stable")
            for table, rows in ((tokens, token_order), (utterances, order), (about, order)):
                table.update({name: column[rows] for name, column in table.items()})
            codes = codes[order]
        source = np.array(self.sources, dtype=object)[about.pop("file")]
        _check_sources(source, codes, names, shared)
        if shared.any():
            _check_seams(utterances, source, codes)
        _link(utterances, codes, about["chained"], source)
        _settle_types(utterances)

        speakers = with_sexes_alike(_described("speaker", pd.unique(utterances["speaker"]), self._take("speakers")))
        speakers["name"] = speakers["name"].where(speakers["name"].notna(), speakers["speaker"])
        conversations = _described("conversation", names, self._take("conversations"))
        given = conversations["source"]
        conversations["source"] = given.where(given.notna(), source[run_starts(codes)])
        tokens |= {name: np.repeat(utterances[name], about["tokens"]) for name in ("conversation", "utterance")}
        notes = note_table(self._notes)
        return Tables(_frame(tokens, "tokens"), _frame(utterances, "utterances"), speakers, conversations, notes)

    def _take(self, table: str) -> _Arrays:
        return joined_columns(self._tables.pop(table, []))


def completed(source: str, document: Document, options: ReadOptions) -> Document:
    """The document with its text tokenised and its tags understood, which is where one file can still fail."""
    tokens = dict(_tokens(source, document, options.tags, options.keep_unknown_tags))
    kinds = tokens["kind"].values if isinstance(tokens["kind"], Coded) else as_array(tokens["kind"])
    if "untagged" in kinds and options.unmarked:
        none = np.full(len(tokens["row"]), None)
        tag, language, kind = (as_array(tokens.get(name, none)) for name in ("tag", "language", "kind"))
        unmarked = (kind == "untagged") & (pd.isna(tag) | (tag == "") | (tag == "_"))
        tokens["language"] = np.where(unmarked, language_code(options.unmarked), language.astype(object))
        tokens["kind"] = np.where(unmarked, "word", kind)
    return replace(document, tokens=tokens)


def _settle_types(utterances: _Arrays) -> None:
    """Times are numbers, missing where they are unknown, and ``withheld`` is true or false."""
    for name in ("start", "end"):
        utterances[name] = utterances.get(name, np.full(len(utterances["text"]), np.nan)).astype(float, copy=False)
    if "withheld" in utterances:
        utterances["withheld"] = utterances["withheld"].astype(bool)


def _frame(columns: _Arrays, table: str) -> pd.DataFrame:
    """The table's own columns first. Of the others, those that hold numbers become numeric."""
    size = len(next(iter(columns.values())))
    own = {name: columns[name] if name in columns else np.full(size, None) for name in COLUMNS[table]}
    others = {name: _typed(column) for name, column in columns.items() if name not in own}
    return as_table(own | others)


def _typed(column: np.ndarray) -> np.ndarray | pd.api.extensions.ExtensionArray:
    kind = pd.api.types.infer_dtype(column) if column.dtype == object else None
    if kind in ("floating", "mixed-integer-float"):
        return column.astype(float)
    if kind == "boolean":
        missing = pd.isna(column)
        flags = np.where(missing, False, column).astype(bool)
        return pd.arrays.BooleanArray(flags, missing) if missing.any() else flags
    if kind == "integer":
        values = pd.array(column)
        return values if values.isna().any() else values.to_numpy()
    return column


def _tokens(source: str, document: Document, tags: Mapping[str, str] | None, keep_unknown: bool = False) -> Columns:
    if document.tokens is None:
        from corpora_adapters.language.tokeniser import tokenise_all

        return tokenise_all(list(document.utterances["text"]), document.notes)
    tokens = dict(document.tokens.items())
    if "kind" in tokens:
        return tokens
    codes, found = pd.factorize(as_array(tokens["tag"]) if "tag" in tokens else np.full(len(tokens["row"]), None))
    meanings = [meaning_in_file(str(tag), tags or {}, document.languages) for tag in found]
    unknown = [str(tag) for tag, meaning in zip(found, meanings, strict=True) if meaning is None]
    if unknown and not keep_unknown:
        line = document.utterances.get("line")
        first = as_array(tokens["row"])[np.argmax(codes == meanings.index(None))]
        raise InputError(
            f"the meaning of the tag{'s' * (len(unknown) > 1)} {', '.join(map(repr, unknown[:8]))} is not known. "
            "Name a language or a kind (name, mixed, ambiguous, other) for each: "
            f"{argument('tags', dict.fromkeys(unknown[:8], 'LANGUAGE'))}.",
            source,
            None if line is None else as_array(line)[first],
        )
    table = np.array([meaning or Meaning(None, "untagged") for meaning in [*meanings, None]], dtype=object)
    language, kind = table[codes, 0], table[codes, 1]
    # Punctuation and figures are in no language, though many sources give them their neighbours' tag.
    # Where a source has a tag of its own for most of them, the exceptions are the transcriber's decision.
    codes, words = pd.factorize(as_array(tokens["text"]))
    wordless = np.array([not any(map(str.isalpha, word)) for word in words], dtype=bool)[codes]
    if 2 * np.count_nonzero(kind[wordless] == "other") > np.count_nonzero(wordless):
        wordless &= kind == "untagged"
    language[wordless], kind[wordless] = None, "other"
    return tokens | {"language": language, "kind": kind}


def _spoken_order(conversation: np.ndarray, places: np.ndarray, shared: np.ndarray) -> np.ndarray | None:
    """The order that brings each conversation together; ``None`` if the rows are in it.

    One that is ``shared`` between tables is sorted by its numbers or times, if all its rows have one.
    """
    if not shared.any():
        return _gathered(conversation)
    known = np.bincount(conversation, np.isnan(places)) == 0
    return np.lexsort((np.where((shared & known)[conversation], places, 0), conversation))


def _gathered(conversation: np.ndarray) -> np.ndarray | None:
    return np.argsort(conversation, kind="stable") if (conversation[1:] < conversation[:-1]).any() else None


def _check_sources(source: np.ndarray, codes: np.ndarray, names: np.ndarray, shared: np.ndarray) -> None:
    split = np.flatnonzero(run_starts(source) & ~run_starts(codes) & ~shared[codes])
    if len(split):
        at = split[0]
        raise InputError(
            f"the conversation {names[codes[at]]!r} is also in {source[at - 1]}. Give only one of them.",
            source[at],
        )


def _check_seams(utterances: _Arrays, source: np.ndarray, codes: np.ndarray) -> None:
    """Refuse a conversation's second part if it begins with the rows that ended the first."""
    text, starts = utterances["text"], np.flatnonzero(run_starts(source, codes))
    for before, seam, end in zip(starts, starts[1:], [*starts[2:], len(text)], strict=False):
        if codes[before] != codes[seam]:
            continue
        for size in seam - before - np.flatnonzero(text[before:seam] == text[seam])[-100:]:
            ending = text[seam - size : seam]
            if size <= end - seam and len(set(ending)) > 3 and (ending == text[seam : seam + size]).all():
                message = f"{size:,} rows from here also end {source[before]}, and would count twice. Remove them."
                raise InputError(message, source[seam], utterances["line"][seam])


def _link(utterances: _Arrays, codes: np.ndarray, chained: np.ndarray, source: np.ndarray) -> None:
    """Give every utterance an id that is unique in the corpus, and say what it replies to."""
    conversation, first = utterances["conversation"], run_starts(codes)
    number = places_in_runs(first) + 1
    ids = utterances["utterance"] if "utterance" in utterances else np.full(len(codes), None)
    reply_to = utterances["reply_to"].astype(object) if "reply_to" in utterances else np.full(len(codes), None)
    given = pd.notna(ids)
    unique_as_given = pd.Index(ids[given], dtype=object).is_unique
    if not unique_as_given:
        replies = pd.notna(reply_to)
        ids[given] = conversation[given] + ":" + ids[given]
        reply_to[replies] = conversation[replies] + ":" + reply_to[replies]
    endings = np.array([f":{n}" for n in range(number[~given].max(initial=0) + 1)], dtype=object)
    ids[~given] = conversation[~given] + endings[number[~given]]
    may_clash = given.any() and not (given.all() and unique_as_given)
    if may_clash and len(twice := np.flatnonzero(pd.Index(ids).duplicated())):
        line = utterances["line"][twice[0]] if "line" in utterances else None
        raise InputError(f"the utterance id {ids[twice[0]]!r} is used twice.", source[twice[0]], line)
    reply_to[chained] = np.roll(ids, 1)[chained]
    reply_to[chained & first] = None
    utterances |= {"utterance": ids, "reply_to": reply_to}


def _described(key: str, ids: np.ndarray, rows: _Arrays) -> pd.DataFrame:
    """A row for each id, with the first value that any document gives for each attribute."""
    table = _frame({key: ids[:0]} | rows, f"{key}s")
    if not table[key].is_unique:
        table = table.groupby(key, sort=False, as_index=False).first()
    return table.set_index(key).reindex(pd.Index(ids, name=key, dtype=object)).reset_index()
