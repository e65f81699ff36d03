"""The user's own tags: overrides for words of the text, and remappings of a treebank's conventions."""

from collections.abc import Mapping
from typing import NamedTuple

from corpora_adapters.interface import UD_TAGS, PathLike, language_code, read_sheet
from dialogcs.errors import InputError
from dialogcs.mixing.tag_phrases import plain_spelling


class Rules(NamedTuple):
    """The ``overrides`` and the ``remap`` of ``PosTagger.train``."""

    overrides: dict[str, str]
    remap: dict[str, str]


def checked_rules(rules: Mapping[str, str] | None) -> dict[str, str]:
    """The rules in one spelling: words in small letters, languages as codes."""
    checked = {}
    for condition, tag in (rules or {}).items():
        if str(tag).strip().upper() not in UD_TAGS:
            raise InputError(f"{tag!r} is no part of speech. Give one of {', '.join(sorted(UD_TAGS))}.")
        checked[" ".join(map(_spelling, condition.split()))] = tag.strip().upper()
    return checked


def _spelling(item: str) -> str:
    if item in UD_TAGS or "=" in item:
        return item
    word, _, language = item.partition("@")
    return f"{plain_spelling(word)}@{language_code(language)}" if language else plain_spelling(word)


def read_pos_rules(path: PathLike) -> Rules:
    """The rules in a table with the columns ``word`` and ``pos``, and perhaps ``language`` and ``treebank``.

    Args:
        path: The table. A row without a ``treebank`` overrides its word. A row with one, such as ``AUX`` or
            ``NOUN VerbForm=Vnoun``, remaps what the treebank tags so, and need not name a word.

    Returns:
        The ``overrides`` and the ``remap``.

    Example:
        >>> read_pos_rules("examples/pos-rules.csv").overrides
        {'like@eng': 'INTJ'}
    """
    columns, rules = ["word", "language", "treebank", "pos"], Rules({}, {})
    table = read_sheet(path, columns)
    if "pos" not in table:
        raise InputError("it needs a column 'pos', beside 'word' or 'treebank'.", path)
    for line, word, language, was, pos in table.reindex(columns=columns, fill_value="").itertuples():
        tags = [item if "=" in item else item.upper() for item in was.split()]
        if not (word or was) or any(tag not in UD_TAGS and "=" not in tag for tag in tags):
            raise InputError("a row needs a 'word', or under 'treebank' a tag or feature: AUX, Poss=Yes.", path, line)
        word = word.lower().replace(" ", "_")
        condition = " ".join([f"{word}@{language}" if language else word, *tags])
        try:
            (rules.remap if was else rules.overrides).update(checked_rules({condition: pos}))
        except InputError as error:
            raise InputError(error.message, path, line) from None
    return rules
