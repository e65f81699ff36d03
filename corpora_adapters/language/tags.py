"""What a source's language tags mean. This is the one place that knows their spellings."""

import re
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from corpora_adapters.errors import InputError

KINDS = ("word", "mixed", "ambiguous", "name", "other", "untagged")


class Meaning(NamedTuple):
    """A tag's language (only for the kind ``word``) and kind."""

    language: str | None
    kind: str


# These come before ISO codes: in a tag set "ne" is a name, not Nepali, and "mix" is not Mixtepec.
_KIND_TAGS = {
    "name": "name names ne named_entity namedent named-entity propn nam loc location per person org",
    "mixed": "mixed mix hybrid surzhyk surzhik qtd mul",
    "ambiguous": "ambiguous ambig amb both",
    "other": "other others oth o x univ universal rest punct punc punctuation sym symbol num number 999 "
    "acro emt emoji fw lang3 unk unknown undef und zxx mis none",
    "untagged": "untagged _ - na n/a #n/a <na> null",
}
_KIND_OF = {tag: kind for kind, tags in _KIND_TAGS.items() for tag in tags.split()} | {"": "untagged"}
_NICKNAME_LISTS = {
    "afr": "afrk",
    "deu": "germ",
    "eng": "engl",
    "fil": "tl tgl",
    "fra": "frn fren",
    "hin": "hind",
    "ita": "ital",
    "por": "port",
    "ron": "mo mol",
    "rus": "russ",
    "spa": "sp spn span esp",
    "tur": "turk",
    "ukr": "ua",
    "yid": "yidd",
}
_NICKNAMES = {name: code for code, names in _NICKNAME_LISTS.items() for name in names.split()}
# ISO's codes for undetermined, no language, several and uncoded.
_NO_LANGUAGE = ("und", "zxx", "mul", "mis")
_MANY_SPEAKERS = 1_000_000
# A remark on the spelling, which some tag sets join to the language: "NonStSpn", "EngNoSpace".
_REMARK = re.compile(r"^nonst(?=.)|(?<=.)(nonst|nospace)$")


def _named(name: str, language: str) -> str | None:
    """The code of the language that has exactly this name in ``language``."""
    from language_data import names
    from language_data.util import data_filename

    path = Path(data_filename(f"trie/{language}/name_to_language.marisa"))
    trie, key = names.load_trie(str(path)) if path.is_file() else {}, names.normalize_name(name)
    return names.get_trie_value(trie, key) if key in trie else None


@cache
def _iso(text: str) -> str | None:
    import langcodes

    text = _NICKNAMES.get(text, text)
    if text in _NO_LANGUAGE:
        return None
    if text in ("sh", "hbs"):  # The library makes Serbian of Serbo-Croatian.
        return "hbs"
    try:
        if re.fullmatch(r"[a-z]{2,3}([-_][a-z]{4})?", text):
            language = langcodes.get(text, normalize=False)
            if not language.is_valid():
                language = langcodes.get(text)  # Bibliographic codes, such as "ger" and "wel".
            return language.to_alpha3() if language.is_valid() else None
        if re.fullmatch(r"[^\x00-`{-\x7f]{4,}( [^\x00-`{-\x7f]+)*", text):
            own = langcodes.find(text)
            code = _named(text, "en") or _named(text, str(own.language))
            return _iso(code) if code else None
    except (LookupError, ValueError):
        pass
    return None


def language_code(text: str) -> str:
    """The ISO 639-3 code for a language's code or name: ``es``, ``Spn`` and ``Spanish`` give ``spa``."""
    code = _iso(str(text).strip().lower())
    if code is None:
        raise InputError(f"unknown language {text!r}. Give an ISO 639 code or a name: spa, es or Spanish.")
    return code


@cache
def language_name(code: str) -> str:
    """The English name of a language, or the code itself if it has none."""
    import langcodes
    from language_data.names import code_to_names

    if not _iso(code):
        return code
    subtag = "sh" if code == "hbs" else langcodes.standardize_tag(code)
    return str(code_to_names(subtag).get("en", code)).partition(" (")[0]


def interpret(tag: str, meanings: Mapping[str, str] | None = None) -> Meaning | None:
    """What ``tag`` means, or ``None`` if that cannot be known, as for ``lang1``.

    ``meanings`` are the user's own, from a tag to a language or a kind, and come first.
    ``eng&spa`` is ambiguous, and ``eng+spa`` and ``eng&spa+eng`` are mixed.
    """
    text = tag.strip().lower()
    for given, meaning in (meanings or {}).items():
        if str(given).strip().lower() == text:
            kind = meaning.strip().lower()
            return Meaning(None, kind) if kind in KINDS[1:] else Meaning(language_code(meaning), "word")
    text = _REMARK.sub("", text)
    if text in _KIND_OF:
        return Meaning(None, _KIND_OF[text])
    if re.match(r"(ne|name)[_.-]", text):
        return Meaning(None, "name")
    if re.match(r"mix(ed)?[_.-]", text):
        return Meaning(None, "mixed")
    if re.fullmatch(r"[a-z]{2}[-_][a-z]{2}", text):  # "en-kn" is mixed, but "es-MX" is Mexican Spanish.
        first, second = _iso(text[:2]), _iso(text[3:])
        regional = tag.strip()[:2].islower() and tag.strip()[3:].isupper()
        if first and (regional or second in (None, first)):
            return Meaning(first, "word")
        return Meaning(None, "mixed") if first else None
    parts = re.split(r"[+&]", text)
    if len(parts) > 1:
        if not all(part and interpret(part, meanings) for part in parts):
            return None
        return Meaning(None, "mixed" if "+" in text else "ambiguous")
    code = _iso(text)
    return None if code is None else Meaning(code, "word")


def meaning_in_file(tag: str, meanings: Mapping[str, str], declared: Collection[str] = ()) -> Meaning | None:
    """As ``interpret``, for a tag that was found in a file, and not given by the user.

    Almost any three letters are some language's code: ``bor``, for a borrowing, is Borôro. So a rare language's
    code means nothing, unless it is among the user's ``meanings`` or the codes that the file has ``declared``.
    """
    text = tag.strip().lower()
    if text not in {str(known).strip().lower() for known in (*meanings, *declared)}:
        if tag == "NaN":
            return Meaning(None, "untagged")
        if text not in _KIND_OF and _is_rare_code(text):
            return None
    return interpret(tag, meanings)


@cache
def _is_rare_code(text: str) -> bool:
    """Whether it is the code of a language with no two-letter code and under a million speakers."""
    import langcodes

    if text == "nan":  # Min Nan, but far more often a missing value.
        return True
    if len(text) != 3 or (code := _iso(text)) is None:
        return False
    language = langcodes.get(code).prefer_macrolanguage()
    return len(str(language.language)) == 3 and language.speaking_population() < _MANY_SPEAKERS


def names_a_language(tag: str, meanings: Mapping[str, str]) -> bool:
    """Whether a label is the user's own tag, ``lang1`` or the like, a language's name, or a major one's code.

    Being an ISO 639-3 code is not enough: so are ``neg``, ``pos``, ``joy`` and ``sad``.
    """
    import langcodes

    tag = tag.lower()
    if re.fullmatch(r"l(ang)?_?\d", tag) or tag in {str(own).lower() for own in meanings}:
        return True
    meaning = interpret(tag) if tag != "no" and len(tag) < 40 else None
    language = meaning and meaning.language
    return bool(language and (len(tag) > 3 or len(langcodes.standardize_tag(language)) == 2))
