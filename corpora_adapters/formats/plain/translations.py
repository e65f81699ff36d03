"""The lines under a line of speech: more speech, its gloss, or its translation."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source
from corpora_adapters.language.commonness import commonness, translates, words_of

_LABELLED = re.compile(
    r"(?i)%?(?:(?P<gloss>gloss|gls)|translation|trans|traducción|übersetzung|traduction|"
    r"transl|english|eng(?<=%eng)|tra(?<=%tra)|(?-i:[Ee]ng|[Tt]rad))\.?\s*:\s*"
)
_QUOTED_AFTER = re.compile(r"(?<=\S)\s++(?P<quoted>[‘'“\"«](?:[^‘'“\"«]|(?<=\w)'(?=\w)){1,1000}[’'”\"»])[.?!]?$")
_QUOTED = re.compile(r"(?:<i>)?[‘'“\"«].*[’'”\"»][.?!]?(?:</i>)?")
_GLOSS_CODE = re.compile(r"[a-z][.=-](?:[123](?:SG|PL|S|P)|[A-Z]{2,6})\b|\b[123](?:SG|PL|sg|pl)\b")
_CODE_NAMES = re.compile(
    r"\b[123]?(?:SG|PL|sg|pl|PST|PRS|PAST|PRES|FUT|NEG|DET|NOM|ACC|DAT|GEN|ERG|LOC|INF|IPFV|PFV)\b"
)
_TARGETS = ("eng", "spa", "fra", "deu")
_DOUBT = "many lines without a name, such as this one, may be translations or may be speech in another language."
_ASK = 'Give `unnamed_lines="speech"` or `unnamed_lines="translation"`, or start each translation with "Translation:".'


@dataclass(slots=True)
class Line:
    """A line without a name. Its ``role`` is ``text``, ``gloss`` or ``translation``, or not yet known."""

    number: int
    text: str
    indented: bool
    role: str | None = None


@dataclass(slots=True)
class Spoken:
    """A line that is known to be speech, and the lines under it."""

    number: int
    text: str
    under: list[Line] = field(default_factory=list)


def explicit_role(text: str) -> tuple[str | None, str]:
    """The role of a line that starts with ``Translation:`` or has a gloss's codes, and its text."""
    if label := _LABELLED.match(text):
        return "gloss" if label["gloss"] else "translation", text[label.end() :]
    return "gloss" if _GLOSS_CODE.search(text) and _CODE_NAMES.search(text) else None, text


def names_translations(name: str, lines: list[tuple[str, Spoken]], given: str | None, source: Source) -> bool:
    """Whether a label such as ``Translation`` is no speaker. ``Eng`` is one unless it translates the lines above it.

    ``lines`` are all that have a label, each with that label.
    """
    if name.lower() not in ("eng", "english") or not explicit_role(f"{name}:")[0]:
        return bool(explicit_role(f"{name}:")[0])
    pairs = [(above, below) for (_, above), (label, below) in pairwise(lines) if label == name]
    hits = [below for above, below in pairs[:300] if translates(_words(above.text), _words(below.text), "eng")]
    if given or 2 * len(hits) <= len(pairs[:300]):
        return given == "translation"
    if len({label for label, _ in lines}) > 2 and len(pairs) > 0.45 * len(lines):  # It follows everyone, each time.
        return True
    raise InputError(f"{name} may be a speaker, or may translate the line above. {_ASK}", source, hits[0].number)


def part_translations(spoken: list[Spoken], *, asked: bool, source: Source) -> None:
    """Take translations off the ends of lines, as in ``qué pena 'what a pity'``, if most lines have one."""
    ending = [(one, found) for one in spoken if (found := _QUOTED_AFTER.search(one.text))]
    blocks = [
        (Spoken(one.number, one.text[: found.start()]), [Line(one.number, found["quoted"], False, "translation")])
        for one, found in ending
    ]
    if 2 * len(blocks) > len(spoken) and (asked or _target(blocks[:300], 3, source)):
        for (one, _), (said, translation) in zip(ending, blocks, strict=True):
            one.text, one.under = said.text, translation + one.under


def settle_roles(spoken: list[Spoken], *, numbered: bool, given: str | None, source: Source) -> None:
    """Give every line a role. A translation is told by its quotation marks, a gloss above it, or its lack of a number.

    Args:
        spoken: All the lines of speech.
        numbered: Whether those have line numbers, which the others lack.
        given: What the user says the lines without a name are.
        source: The file, for the message.

    Raises:
        InputError: If only their language is like a translation's, since a speaker who switches gives the same.
    """
    blocks = [(one, lines) for one in spoken if (lines := [line for line in one.under if line.role is None])]
    quoted = sum(bool(_QUOTED.fullmatch(lines[-1].text)) for _, lines in blocks)
    glossed = {id(one) for one, _ in blocks if any(line.role == "gloss" for line in one.under)}
    set_apart = 2 * len(blocks) >= len(spoken) or all(lines[0].indented for _, lines in blocks)
    in_quotes = quoted >= 2 and set_apart and 2 * quoted > len(blocks)
    fewest = 2 if numbered else 3 if set_apart else 5
    target = None if given or in_quotes or len(blocks) < fewest else _target(blocks[:300], fewest, source)
    if target and not numbered and len(glossed) < len(blocks):
        raise InputError(f"{_DOUBT} {_ASK}", source, blocks[0][1][-1].number)
    for one, lines in blocks:
        for line in lines:
            if given:
                translated = given == "translation"
            elif id(one) in glossed or in_quotes:
                translated = id(one) in glossed or bool(_QUOTED.fullmatch(line.text))
            else:
                translated = target is not None and _may_be_in(line.text, target)
            line.role = "translation" if translated else "text"
        if [line.role for line in lines] == ["translation"] * 2 and len(lines[0].text.split()) == len(one.text.split()):
            lines[0].role = "gloss"  # Word for word, above the free translation.


def _words(text: str) -> list[str]:
    return words_of(re.sub(r"</?\w+>|:", "", text[:1000]))


def _may_be_in(text: str, language: str) -> bool:
    return len(words := _words(text)) < 3 or commonness(words, language) > 3.7


def _target(blocks: list[tuple[Spoken, list[Line]]], fewest: int, source: Source) -> str | None:
    """The language into which the last lines of the blocks translate, if they do."""
    pairs = [(_words(one.text), _words(lines[-1].text), lines[-1].number) for one, lines in blocks]
    pairs = [(above, below, number) for above, below, number in pairs if below and set(above) != set(below)]
    for language in _TARGETS:
        hits = [number for above, below, number in pairs if translates(above, below, language)]
        if len(hits) >= fewest and 4 * len(hits) >= 3 * len(pairs):
            return language
        if len(hits) >= 6 and 2 * len(hits) >= len(pairs):
            raise InputError(f"{_DOUBT} {_ASK}", source, hits[0])
    return None
