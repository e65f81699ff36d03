"""Tagged text with a word on each line: two columns, CoNLL with comments, CoNLL-U, and ``Word,Tag`` tables.

A file is one conversation, or one for each ``# newdoc``. A sentence is an utterance. It ends at an empty line, at
a comment, or where a sentence column changes; in a file with none of those, at its final punctuation.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from corpora_adapters.building.accounting import left_out
from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import Source
from corpora_adapters.formats import table
from corpora_adapters.formats.talk import UNKNOWN, noted
from corpora_adapters.language.parts_of_speech import UD_TAGS, read_features
from corpora_adapters.language.tags import interpret
from corpora_adapters.options import ReadOptions

_HEADERS = {
    "text": "word words token tokens form surface",
    "tag": "language lang langid languagetag lid csid tag tags label labels",
    "pos": "upos universaldependency universalpos ud pos postag",
    "sentence": "sentence sentenceid sentid sent sentenceno sentencenumber",
}
_UD = {tag: tag for tag in UD_TAGS} | {"CONJ": "CCONJ", "PRT": "PART", ".": "PUNCT"}
# The tag set of the ICON shared tasks. G_N and G_V take in proper nouns and auxiliaries.
_UD |= {"G_N": "NOUN", "G_V": "VERB", "G_J": "ADJ", "G_R": "ADV", "G_PRP": "PRON", "G_PRT": "PART"}
_UD |= {"PSP": "ADP", "CC": "CCONJ", "DT": "DET"}
_CONLLU_ROW = re.compile(r"^1(-\d+)?(\t[^\t\n]*){9}$", re.MULTILINE)
_ELAN_ROW = re.compile(r"[^\t]*[^\t\d]\d*\t(?:[^\t]*\t)?(?:\d[\d:.]*\t){2,}([^\t]*)")  # Tier, speaker, times, text.
_COMMENT = re.compile(r"#\s*([\w -]+?)\s*(?:=\s*(.*))?$")
_SENTENCE_END = re.compile(r"[.!?…।॥]+")
_CLOSING = re.compile(r"[.!?…।॥”’»)\]]+")
_LONGEST_MEAN_SENTENCE = 500
_SEPARATORS = ("\t", ",", ";", " ")


class _Layout(NamedTuple):
    """Where the data starts, and the position of each column."""

    separator: str
    skip: int
    columns: dict[str, int]
    header: bool = False


@dataclass
class Sentence:
    line: int
    comments: dict[str, str] = field(default_factory=dict)
    tokens: list[tuple[str, str, str]] = field(default_factory=list)  # Text, tag and part of speech.
    parts: list[list[tuple[str, str]]] = field(default_factory=list)  # In CoNLL-U, each word's UPOS and FEATS.


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    cells = line.split(separator)
    if '"' in line and re.search(rf'(^|{separator})"[^\t]+"({separator}|\s*$)', line):
        quoted = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator))
        # Between tabs a word in quotation marks may be just that, unless a spreadsheet has doubled them.
        if len(quoted) > 1 and (separator != "\t" or '"""' in line or line.rstrip().endswith('"')):
            cells = quoted
    elif separator != "\t" and line.startswith(separator * 2) and line.strip(f"{separator} "):
        cells = [separator, *cells[2:]]  # The separator itself, as a token without quotes.
    return [cell.strip() for cell in cells]


def _is_comment(line: str) -> bool:
    """A hashtag or a lone ``#`` with a tag after it is a token."""
    return line.startswith("# ") and ("=" in line or "\t" not in line.rstrip())


def is_tag(cell: str, options: ReadOptions) -> bool:
    return bool(re.fullmatch(r"(?i)l(ang)?_?\d", cell) or (cell and interpret(cell, options.tags)))


def _layout(lines: Sequence[str], options: ReadOptions, sure: bool) -> _Layout | None:
    """The layout that a header names, or else the one in which a column holds tags."""
    filled = [(at, line) for at, line in enumerate(lines[:400]) if line.strip() and not _is_comment(line)]
    for at, line in filled[:6]:
        for separator in _SEPARATORS:
            names = [re.sub(r"[\W_]", "", cell.lower()) for cell in _cells(line, separator)]
            columns = {
                role: names.index(name)
                for role, known in _HEADERS.items()
                for name in reversed(known.split())
                if name in names
            }
            if {"text", "tag"} <= set(columns) and (separator != " " or len(names) == len(columns)):
                return _Layout(separator, at + 1, columns, header=True)
    if not filled:
        return None
    for separator in _SEPARATORS:
        rows = [cells for _, line in filled if any(cells := _cells(line, separator))]
        titled = len(rows) > 1 and " " in rows[0][0] and not any(rows[0][1:])
        skip, rows = (filled[0][0] + 1, rows[1:]) if titled else (0, rows)
        wide = [row for row in rows if len(row) > 1]
        if len(wide) < max(0.9 * len(rows), 1) - sure:
            continue
        width = Counter(map(len, wide)).most_common(1)[0][0] if wide else 0
        even = [row for row in wide if len(row) == width]
        if not even or len(even) < 0.9 * len(wide):
            continue
        text = 1 if width > 2 and all(row[0].isdigit() for row in even) else 0  # The first column may number them.
        if not sure and sum(" " in row[text] or row[text][1:].endswith(":") for row in even) > 0.2 * len(even):
            continue
        for tag in range(text + 1, width):
            uses = Counter(row[tag] for row in even)
            if len(uses) <= 30 and sum(n for cell, n in uses.items() if is_tag(cell, options)) >= 0.7 * len(even):
                rest = [at for at in range(text + 1, width) if at != tag]
                pos = [at for at in rest if sum(row[at] in _UD for row in even) > len(even) / 2]
                return _Layout(separator, skip, {"text": text, "tag": tag} | ({"pos": pos[0]} if pos else {}))
        few_tags = len({row[-1] for row in even}) <= min(12, len(even) / 4)
        if sure or (width == 2 and few_tags and not any(" " in row[1] for row in even)):
            return _Layout(separator, skip, {"text": text, "tag": text + 1})
    return None


def recognises(source: Source, options: ReadOptions) -> bool:
    """Whether the file has a word and a tag on each line, and no speakers."""
    if not source.suffix and b"\0" in (start := source.data(512)) and start[:2] not in (b"\xff\xfe", b"\xfe\xff"):
        return False
    head = source.head(options.encoding)
    if _CONLLU_ROW.search(head):
        return True
    rows = [_ELAN_ROW.match(line) for line in head.split("\n", 20)[:20] if line.strip()]
    if rows and all(rows) and 2 * sum(is_tag(row[1].strip(), options) for row in rows if row) < len(rows):
        if source.named:
            raise InputError(
                "it has times and no header, like ELAN's tab-delimited export. Give the .eaf file itself, or keep "
                "only the speech and name each column in a first row, such as: tier, speaker, start, end, text.",
                source,
            )
        return False
    if not _layout(head.split("\n"), options, sure=False):
        return False
    return source.suffix not in (".csv", ".tsv", ".txt") or not table.is_more_than_tagged_words(source, options)


def _blocks(lines: Sequence[str], skip: int, separator: str) -> Iterator[tuple[Sentence, list[str]]]:
    """Each run of token lines, with the comments above it."""
    comments: dict[str, str] = {}
    start = skip
    padding = f"{separator} \t\xa0"
    for at, line in enumerate(chain(lines[skip:], [""]), skip):
        if line.strip(padding) and not (line[0] == "#" and _is_comment(line)):
            continue
        if at > start:
            yield Sentence(start + 1, comments), list(lines[start:at])
            comments = {}
        start = at + 1
        if comment := _COMMENT.match(line.rstrip(padding)[:100_000]):
            comments[comment[1].lower()] = comment[2] or ""


def _conllu(lines: Sequence[str], source: Source) -> Iterator[Sentence]:
    """A word that the treebank splits (``del``, ``vardı``) stays one word, with its first part's UPOS."""
    for sentence, block in _blocks(lines, 0, "\t"):
        last_part = 0
        for number, line in enumerate(block, sentence.line):
            if line.startswith("#"):
                continue
            cells = line.rstrip().split("\t")
            if len(cells) != 10 or not re.fullmatch(r"[0-9]{1,9}([-.][0-9]{1,9})?", cells[0]):
                raise InputError("a CoNLL-U line has a number and nine more columns, between tabs.", source, number)
            if "." in cells[0]:
                continue
            items = (item.partition("=") for item in cells[9].split("|"))
            spelt = {key.lower(): value for key, _, value in items}
            tag = spelt.get("csid", "")
            if not tag or tag.lower().startswith("lang"):
                tag = spelt.get("lang", tag)
            first, _, last = cells[0].partition("-")
            if int(first) <= last_part:
                text, whole_tag, pos = sentence.tokens[-1]
                sentence.tokens[-1] = text, whole_tag or tag, cells[3] if pos == "_" else pos
            else:
                sentence.tokens.append((cells[1], tag, cells[3]))
                sentence.parts.append([])
                last_part = int(last or 0)
            if not last:
                sentence.parts[-1].append((cells[3], cells[5]))
        yield sentence


def _columns(lines: Sequence[str], layout: _Layout, notes: list[Note]) -> list[Sentence]:
    """The sentences. Where a column numbers them, an empty row does not end one."""
    places = [layout.columns.get(role, -1) for role in ("text", "tag", "pos", "sentence")]
    padding, in_order = [""] * (max(places) + 2), itemgetter(*places)
    parsed = {line: in_order(_cells(line, layout.separator) + padding) for line in set(lines)}
    sentences, wordless, current = [], [], None
    for opened, block in _blocks(lines, layout.skip, layout.separator):
        if current is None or opened.comments:
            sentences.append(opened)
        for number, line in enumerate(block, opened.line):
            text, tag, pos, name = parsed[line]
            if name and name != current:
                sentences.append(Sentence(number, {"sentence": name}))
                current = name
            if text:
                sentences[-1].tokens.append((text, tag, pos))
            else:
                wordless.append(number)
    notes += noted("empty word", "a line with no word was left out.", wordless)
    return sentences


def _at_punctuation(blocks: Sequence[Sentence]) -> list[Sentence]:
    sentences: list[Sentence] = []
    ended = False
    for block in blocks:
        for line, token in enumerate(block.tokens, block.line):
            if not sentences or (ended and not _CLOSING.fullmatch(token[0])):
                sentences.append(Sentence(line))
                ended = False
            sentences[-1].tokens.append(token)
            ended = ended or bool(_SENTENCE_END.fullmatch(token[0]))
    return sentences


def _unmarked(blocks: Sequence[Sentence], header: bool) -> bool:
    """Whether nothing marks the sentences: there are no empty lines, or only stray ones."""
    if any(block.comments for block in blocks):
        return False
    if len(blocks) == 1 or sum(len(block.tokens) for block in blocks) > _LONGEST_MEAN_SENTENCE * len(blocks):
        return True
    if not header or any(_CLOSING.fullmatch(block.tokens[-1][0]) for block in blocks[:-1]):
        return False
    return sum(bool(_SENTENCE_END.fullmatch(token[0])) for block in blocks for token in block.tokens) >= len(blocks) - 1


def read(source: Source, options: ReadOptions) -> Document:
    """The sentences of a file of tagged words. A ``# speaker =`` comment names a sentence's speaker."""
    lines, notes = source.lines(options.encoding), list[Note]()
    if source.suffix == ".conllu" or _CONLLU_ROW.search("\n".join(lines[:400])):
        found, layout = list(_conllu(lines, source)), None
    elif layout := _layout(lines, options, sure=True):
        found = _columns(lines, layout, notes)
        titles = [line for line in lines[: layout.skip - layout.header] if line.strip() and not _is_comment(line)]
        notes += left_out("title rows", "rows above the words were left out.", titles, [1])
    else:
        raise InputError("each line should have a word and its tag, with a tab or a comma between.", source)
    sentences = [sentence for sentence in found if sentence.tokens]
    if not sentences:
        raise InputError("there are no words in it.", source)
    if layout and _unmarked(sentences, layout.header):
        sentences = _at_punctuation(sentences)
        if len(sentences) > 1:
            message = "empty lines do not mark the sentences, so they end at . ! ? and the like."
            notes.append(Note("sentences guessed", message))
    return sentences_document(sentences, source, notes)


def sentences_document(sentences: Sequence[Sentence], source: Source, notes: list[Note]) -> Document:
    conversation, conversations, speakers = source.label, [], []
    for sentence in sentences:
        said = sentence.comments
        if "newdoc" in said or "newdoc id" in said:
            conversation = source.qualify(said.get("newdoc id") or f"{source.label}-{sentence.line}")
        conversations.append(conversation)
        speakers.append(said.get("speaker") or said.get("speaker_id") or UNKNOWN)
    text, tag, pos = zip(*chain.from_iterable(sentence.tokens for sentence in sentences), strict=True)
    utterances = {
        "conversation": conversations,
        "speaker": list(map(source.qualify, speakers)),
        "text": [s.comments.get("text") or " ".join([token[0] for token in s.tokens]) for s in sentences],
        "line": np.array([sentence.line for sentence in sentences]),
    }
    if any("sent_id" in sentence.comments for sentence in sentences):
        utterances["sent_id"] = [sentence.comments.get("sent_id") for sentence in sentences]
    tokens = {
        "row": np.repeat(np.arange(len(sentences)), [len(sentence.tokens) for sentence in sentences]),
        "text": text,
        "tag": [value or None for value in tag],
        "pos": [_UD.get(value.upper()) for value in pos],
    }
    tokens |= _grammar([parts or [("_", "_")] for sentence in sentences for parts in sentence.parts])
    return Document(utterances, tokens, {"speaker": utterances["speaker"], "name": speakers}, notes=notes)


def _grammar(words: Sequence[list[tuple[str, str]]]) -> dict[str, list[Any]]:
    """The ``features`` and ``gender`` of each word's first part, and whether any part is ``finite``."""
    if all(features == "_" for parts in words for _, features in parts):
        return {}
    glosses = [[read_features(*part) for part in parts] for parts in words]
    return {
        "features": [None if parts[0][1] == "_" else parts[0][1] for parts in words],
        "gender": [parts[0].gender for parts in glosses],
        "finite": [any(part.finite for part in parts) or parts[0].finite for parts in glosses],
    }
