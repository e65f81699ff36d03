"""Transcribers' marks of language: ``<eng>…</eng>``, ``[en …]``, ``[en] …``, ``word@s:eng``, and a user's own."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import regex

from corpora_adapters.errors import InputError, Note, argument
from corpora_adapters.language.commonness import RUNNING_TEXT, commonness, words_of
from corpora_adapters.language.notation import BREAK, FILLER
from corpora_adapters.language.tags import Meaning, interpret, names_a_language
from corpora_adapters.options import ReadOptions

STYLES = {"italics": "i", "bold": "b", "underline": "u"}
"""The styles of type that can mark a language, and the tag by which a text shows each: ``<i>…</i>``."""

_WORD = r"[\w'’:-][\w'’:+\[\]()↑↓-]{0,59}"
_AT_S = regex.compile(rf"(?<![\w'’:-])(?P<said>{_WORD})@(?P<tag>s:[\w&+]{{2,40}}|s)(?!\w|\.\w)")
_BRACKET = re.compile(r"\[(?P<tag>[A-Za-z]{2,3})(?::\s?|\s)(?P<said>[^\[\]\0]{1,2000})\]")
_PRECODE = re.compile(r"(?<![^\s\0])\[(?:- ?)?(?P<tag>\w{1,12})\]")
_ELEMENT = re.compile(r"(?<!<)<(?P<close>/?)(?P<name>[^\W\d][\w:-]{0,30})(?P<rest>[ .=][^<>\0]{0,100})?>")
_ATTRIBUTE = re.compile(r"(?:^[ =]|lang=)[\"']?([\w-]+)[\"']?\s*$")
_LANG = re.compile(r"\blang=[\"']?([\w-]+)")
_FOREIGN = re.compile(r"foreign|indig|lang(uage)?\d?|l\d|cs|switch")
_HTML = re.compile("bdi|big|br|col|del|div|em|hr|img|ins|kbd|li|nav|pre|sub|sup|th|tt|var")  # Languages' codes too.
_UNTAGGED = Meaning(None, "untagged")


class Span(NamedTuple):
    """A stretch of text, the tag that the transcriber gave it, and what that means."""

    start: int
    end: int
    tag: str
    meaning: Meaning


_Mask = tuple[int, int, str]
"""Markup to hide: its start, its end, and the character to put there."""


def find_marks(text: str, options: ReadOptions, notes: list[Note], *, spoken: bool = True) -> tuple[str, list[Span]]:
    """The text with its markup masked, and the stretches that are marked.

    Args:
        text: Utterances with ``BREAK`` between them.
        options: ``marks`` are the user's own marks, and ``tags`` say what a code means.
        notes: Gains a note for each mark whose meaning is not known.
        spoken: Whether a transcriber wrote the text. In typed messages, square brackets are no marks.

    Example:
        >>> find_marks("un <en>meeting</en>", ReadOptions(), [])[1]
        [Span(start=7, end=14, tag='en', meaning=Meaning(language='eng', kind='word'))]
    """
    spans: list[Span] = []
    for mark, meaning in options.marks.items():
        given = interpret("mark", {"mark": meaning}) or _UNTAGGED
        found = list(_described(mark).finditer(text))
        notes += [] if found else [Note("unused mark", f"no words are marked with {mark}.")]
        spans += [Span(*one.span("said"), meaning, given) for one in found]
        text = _masked(text, [mask for one in found for mask in _markup(one, FILLER)])
    if "@s" in text:
        found = list(_AT_S.finditer(text))
        spans += [_span(*one.span("said"), one["tag"].removeprefix("s:"), options.tags) for one in found]
        text = _masked(text, [mask for one in found for mask in _markup(one, " ")])
    if "</" in text or (spoken and "<" in text):
        text = _masked(text, list(_elements(text, spans, options.tags, notes)))
    if spoken and "[" in text:
        precodes = _precodes(text, options.tags, notes)
        spans += [_span(one.end(), end, one["tag"], options.tags) for one, end in precodes]
        text = _masked(text, [(*one.span(), " ") for one, _ in precodes])
        found = _language_brackets(text, options.tags, notes)
        spans += [_span(*one.span("said"), one["tag"], options.tags) for one in found]
        text = _masked(text, [mask for one in found for mask in _markup(one, " ")])
    for tag in dict.fromkeys(span.tag for span in spans if span.meaning is _UNTAGGED):
        message = f"words marked {tag!r} have no language; give it with {argument('tags', {tag: 'LANGUAGE'})}."
        notes.append(Note("unknown tag", message))
    return text, spans


def _span(start: int, end: int, tag: str, meanings: Mapping[str, str]) -> Span:
    unexplained = _FOREIGN.fullmatch(tag.lower()) and not _is_given(tag, meanings)
    return Span(start, end, tag, (not unexplained and interpret(tag, meanings)) or _UNTAGGED)


def _is_given(tag: str, meanings: Mapping[str, str]) -> bool:
    return tag.lower() in {str(own).lower() for own in meanings}


def _markup(found: re.Match[str], character: str) -> list[_Mask]:
    return [(found.start(), found.start("said"), character), (found.end("said"), found.end(), character)]


def _masked(text: str, masks: list[_Mask]) -> str:
    pieces, done = [], 0
    for start, end, character in masks:
        pieces += [text[done:start], character * (end - start)]
        done = end
    return "".join([*pieces, text[done:]])


def _described(mark: str) -> re.Pattern[str]:
    """The pattern for ``italics``, for ``*...*`` around words, or for ``..._E`` or ``$...`` on one word."""
    written = f"<{STYLES[mark]}>...</{STYLES[mark]}>" if mark in STYLES else mark.replace("…", "...")
    opening, dots, closing = map(regex.escape, written.partition("..."))
    if not dots or not (opening or closing):
        raise InputError(
            f"a mark is {', '.join(STYLES)}, or is written with three dots for its words, as in "
            f"{argument('marks', {'*...*': 'eng'})}. {mark!r} is neither."
        )
    if opening and closing:
        return regex.compile(rf"{opening}(?P<said>(?:(?!{opening})[^\0]){{1,5000}}?){closing}")
    return regex.compile(rf"(?<![\w'’:-]){opening}(?P<said>{_WORD}){closing}(?!\w)")


def _elements(text: str, spans: list[Span], meanings: Mapping[str, str], notes: list[Note]) -> Iterator[_Mask]:
    """Find ``<eng>…</eng>`` and ``<lang en>…</lang>``. Any tag that the text also closes is markup, and no word."""
    found = list(_ELEMENT.finditer(text))
    closed = {one["name"].lower() for one in found if one["close"]}
    if unclosed := {one["name"] for one in found if len(one["name"]) == 3 and not one["rest"]} - closed:
        # <eng> is a mark even so, unlike Jefferson's slowly spoken <que>.
        closed |= {name for name in unclosed if names_a_language(name, meanings) and not _is_common_word(name)}
    opened: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for one in (one for one in found if one["name"].lower() in closed):
        name = one["name"].lower()
        if not one["close"] and (tag := _tag_of(one, meanings)):
            opened[name].append((one.end(), tag))
        elif one["close"] and opened[name] and text.find(BREAK, opened[name][-1][0], one.start()) < 0:
            start, tag = opened[name].pop()
            spans.append(_span(start, one.start(), tag, meanings))
            yield *one.span(), FILLER
            continue
        within_word = name in STYLES.values() or (not one["close"] and tag)
        yield *one.span(), FILLER if within_word else " "
    if left_open := [tag for waiting in opened.values() for _, tag in waiting]:
        message = f"<{left_open[0]}> is not closed in its utterance, so it gives no word a language."
        notes.append(Note("unclosed mark", message, times=len(left_open)))


def _is_common_word(name: str) -> bool:
    return any(commonness([name], language) > 5.3 for language in ("eng", "spa", "fra", "deu", "por", "ita"))


def _tag_of(element: re.Match[str], meanings: Mapping[str, str]) -> str | None:
    """The language tag that an opening element gives, if it is about language."""
    name, _, after_colon = element["name"].partition(":")
    if _FOREIGN.fullmatch(name.lower()):
        attribute = _ATTRIBUTE.search(element["rest"] or "")
        return after_colon or (attribute[1] if attribute else name)
    if attribute := _LANG.search(element["rest"] or ""):
        return attribute[1]
    if _is_given(name, meanings):
        return name
    meaning = None if _HTML.fullmatch(name.lower()) else interpret(name)
    return name if meaning and meaning.kind in ("word", "mixed", "name") else None


def _precodes(text: str, meanings: Mapping[str, str], notes: list[Note]) -> list[tuple[re.Match[str], int]]:
    """Each ``[Sp]`` that gives the language of what follows, and where that ends: at the next, or with its utterance.

    Unless the user names them, it takes two languages, each followed by words that are common in it.
    """
    found = list(_PRECODE.finditer(text))
    codes = {tag for tag in {one["tag"] for one in found} if names_a_language(tag, meanings)}
    found = [one for one in found if one["tag"] in codes]
    said: dict[str | None, list[str]] = defaultdict(list)
    limits = [*(one.start() for one in found[1:]), len(text)]
    precodes = [
        (one, one.end() + len(text[one.end() : end].partition(BREAK)[0]))
        for one, end in zip(found, limits, strict=False)
    ]
    if any(_is_given(code, meanings) for code in codes):
        return precodes
    for one, end in precodes[:1000]:
        said[(interpret(one["tag"]) or _UNTAGGED).language] += words_of(text[one.end() : end])
    if len(said) < 2 or 2 * len(found) <= text.count("["):
        return []
    if all(language and commonness(words, language) >= RUNNING_TEXT for language, words in said.items()):
        return precodes
    advice = f"If it gives a language, give {argument('tags', {found[0]['tag']: 'LANGUAGE'})}."
    notes.append(Note("possible mark", f"{found[0][0]} was not read as a mark. {advice}", times=len(found)))
    return []


def _language_brackets(text: str, meanings: Mapping[str, str], notes: list[Note]) -> list[re.Match[str]]:
    """The ``[en …]`` that hold speech in that language, unlike the remarks ``[en voz baja]`` and ``[he laughs]``.

    Taken together, a code's words must be common in its language, and more so than the words around them.
    """
    by_code = defaultdict(list)
    for one in _BRACKET.finditer(text):
        by_code[one["tag"].lower()].append(one)
    around = words_of(_BRACKET.sub(" ", text[:100_000])) if by_code else []
    accepted: list[re.Match[str]] = []
    fitting: list[re.Match[str]] = []
    for code, found in by_code.items():
        if _is_given(code, meanings):
            accepted += found
        elif language := (interpret(code) or _UNTAGGED).language:
            inside = commonness(words_of(" ".join(one["said"] for one in found[:500])), language)
            if inside >= RUNNING_TEXT:
                (accepted if inside > commonness(around, language) + 0.5 else fitting).extend(found)
            elif len(found) > 2 and 2 * len(found) > text.count("["):
                advice = f"If it marks a language, give {argument('tags', {code: language})}."
                notes.append(Note("possible mark", f"[{code} …] was not read as a mark. {advice}", times=len(found)))
    # Where brackets do mark one language, they may mark the surrounding one too.
    return sorted(accepted + fitting if accepted else [], key=re.Match.start)
