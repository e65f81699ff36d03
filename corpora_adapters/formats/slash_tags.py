"""A sentence on each line, with a tag after each word: ``ami/bn office/en``, or with ``\\``, ``_`` or ``|``."""

from collections.abc import Sequence

from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.conll import Sentence, is_tag, sentences_document
from corpora_adapters.formats.plain.labels import find_label
from corpora_adapters.language.parts_of_speech import UD_TAGS
from corpora_adapters.options import ReadOptions


def _token(item: str, sign: str) -> tuple[str, str, str]:
    """The word, its tag, and a part of speech before or after that. The word may hold the sign too."""
    word, _, tag = item.rpartition(sign)
    stem, _, middle = word.rpartition(sign)
    if stem and (tag in UD_TAGS or middle in UD_TAGS):
        return (stem, middle, tag) if tag in UD_TAGS else (stem, tag, middle)
    return (word, tag, "") if word else (item, "", "")


def _sentences(lines: Sequence[str]) -> list[Sentence]:
    """A name and a colon may open a line."""
    sign = max("/\\_|", key=" ".join(lines[:200]).count)
    sentences = []
    for number, line in enumerate(map(str.strip, lines), 1):
        label = find_label(line)
        named = label and label[0][-1].isspace() and not _token(label["name"].split()[0], sign)[1].isalpha()
        speaker, said = ({"speaker": label["name"]}, line[label.end() :]) if label and named else ({}, line)
        if said:
            sentences.append(Sentence(number, speaker, [_token(item, sign) for item in said.split()]))
    return sentences


def recognises(source: Source, options: ReadOptions) -> bool:
    """Whether nine words in ten have a tag, and most of those are tags of language."""
    sentences = _sentences(source.head(options.encoding).split("\n")[:200])
    tags = [tag for sentence in sentences for _, tag, _ in sentence.tokens]
    if not tags or 10 * tags.count("") > len(tags) or len(set(tags)) > 40:
        return False
    return 2 * sum(tags.count(tag) for tag in set(tags) if is_tag(tag, options)) > len(tags)


def read(source: Source, options: ReadOptions) -> Document:
    if not (sentences := _sentences(source.lines(options.encoding))):
        raise InputError("there are no words in it.", source)
    return sentences_document(sentences, source, [])
