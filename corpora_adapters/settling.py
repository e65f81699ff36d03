"""What is done to each document once its format's reader has made it, and what no reader can judge alone."""

from collections.abc import Mapping
from itertools import islice

import pandas as pd
from langcodes import get
from langcodes.data_dicts import MACROLANGUAGES

from corpora_adapters.building.document import Coded, Document, as_array
from corpora_adapters.building.tabulation import completed
from corpora_adapters.errors import InputError, argument
from corpora_adapters.language.tags import interpret, language_name
from corpora_adapters.options import WatchedOptions
from corpora_adapters.overlaps.within import without_copies


def settled(source: str, document: Document, options: WatchedOptions, format: str) -> Document:
    """The document completed, and with nothing in it twice."""
    takes_tags = "tags" in options.used or (document.tokens is not None and "kind" not in document.tokens)
    document = completed(source, document, options)
    if format in ("conll", "table") and takes_tags:
        _refuse_numbers(source, document)
    if not takes_tags or (options.tags and not _values(document, "tag")):
        options.used.discard("tags")
    if document.names_in_file:
        options.used.add("local_conversations")
    return document if options.keep_copies else without_copies(document, source, format)


def _refuse_numbers(source: str, document: Document) -> None:
    words = list(islice((document.tokens or {})["text"], 1000))
    if len(words) > 3 and sum(map(str.isdigit, words)) > 0.9 * len(words):
        message = "its words are nearly all numbers. Call the column of numbers 'position', and that of words 'word'."
        raise InputError(message, source)


def codes_in(document: Document, options: WatchedOptions) -> set[str]:
    """The languages that its tags name, less those that the user has spoken of or that dialogcs wrote."""
    if "tags" not in options.used:
        return set()
    told = (interpret(str(tag)) for pair in options.tags.items() for tag in pair)
    return _values(document, "language") - {meaning.language for meaning in told if meaning} - set(document.languages)


def refuse_two_codes(sources: Mapping[str, str]) -> None:
    """Refuse a language beside its macrolanguage, as ``yue`` beside ``zho``. ``sources`` has a file for each code."""
    for code, source in sorted(sources.items()):
        broader = MACROLANGUAGES.get(str(get(code).language))
        if broader and (other := get(broader).to_alpha3()) in sources:
            raise InputError(
                f"words are tagged {other} ({language_name(other)}), and others {code} ({language_name(code)}, as in "
                f"{source}). If they are one language, give {argument('tags', {other: code})}; "
                f"if two, {argument('tags', {other: other})}.",
                sources[other],
            )


def _values(document: Document, name: str) -> set[str]:
    column = (document.tokens or {}).get(name, [])
    values = pd.unique(column.values if isinstance(column, Coded) else as_array(column))
    return {value for value in values if isinstance(value, str)}
