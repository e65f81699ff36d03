"""Fountain, the plain-text markup for screenplays (fountain.io/syntax).

The library screenplain is not used. It gives no line numbers and discards notes, so errors could name no place and
``script_lines`` could not show each line's role. It would also bring in ReportLab.
"""

import re

from corpora_adapters.formats.screenplay.headings import is_heading, is_transition
from corpora_adapters.formats.screenplay.lines import Line, Role

_TITLE_KEY = re.compile(r"\s*(?:title|credit|authors?|source|draft date|contact|copyright|notes):", re.IGNORECASE)
_HIDDEN = re.compile(r"(?s)/\*(?:(?!/\*).)*?\*/|\[\[(?:(?!\[\[).)*?\]\]")  # The boneyard, and notes.
_EMPHASIS = re.compile(r"\\([*_\\])|(?<![*\s])\*{1,3}(?!\*)|(?<!\*)\*{1,3}(?![*\s])|(?<![^\W_])_|_(?![^\W_])")
_CENSORED = re.compile(r"(?<=\w)\*+(?=\w)")
_SCENE_NUMBER = re.compile(r" ?#[\w.-]{1,12}#$")
_GONE = "\0"  # Stands where a note was, so that its line does not count as empty.


def has_title_page(text: str) -> bool:
    """Whether the text opens with Fountain's ``Title:`` block."""
    return _TITLE_KEY.match(text[:200]) is not None


def fountain_lines(source_lines: list[str]) -> list[Line]:
    """A line for each line that is not empty. Notes, the boneyard and the title page are ``OTHER``."""
    visible = _HIDDEN.sub(_gone, "\n".join(source_lines)).split("\n")
    lines: list[Line] = []
    title, speaking, dual, after_empty = has_title_page("\n".join(visible[:5])), False, False, True
    last_cue = 0
    for at, raw in enumerate(visible):
        text = raw.replace(_GONE, "").strip()
        if not text:
            if _GONE in raw and source_lines[at].strip():
                lines.append(Line(None, at + 1, source_lines[at].strip(), Role.OTHER))
            elif _GONE not in raw and not (speaking and raw == "  "):
                title, speaking, after_empty = title and not lines, False, True
            continue
        followed = at + 1 < len(visible) and bool(visible[at + 1].strip())
        if title or (not speaking and text[0] in "#="):
            role = Role.OTHER
        elif speaking:
            role, text = Role.DIALOGUE, text.removeprefix("~")
        else:
            role, text = _element(text, after_empty, followed)
        if role is Role.CUE:
            speaking, dual = True, text.endswith("^")
            for line in lines[last_cue:] if dual else ():
                line.dual = line.role in (Role.CUE, Role.DIALOGUE)
            last_cue = len(lines)
        italic = text.startswith("*") and text.endswith("*") and text.count("*") == 2
        lines.append(Line(None, at + 1, _plain(text), role, italic=italic, dual=dual and speaking))
        after_empty = role is Role.OTHER
    return [line for line in lines if line.text]


def _element(text: str, after_empty: bool, followed: bool) -> tuple[Role, str]:
    """The role of a line outside a speech, and its text without the mark that forces the role."""
    if text[0] in "!~":
        return Role.ACTION, text[1:]
    if text[0] == "@":
        return Role.CUE, text[1:]
    if text[0] == ">":
        return Role.ACTION if text.endswith("<") else Role.TRANSITION, text.strip("<> ")
    if text[0] == "." and text[1:2].isalnum():
        return Role.HEADING, _SCENE_NUMBER.sub("", text[1:])
    plain = _plain(text)
    if after_empty and (is_heading(plain) or plain[:4].lower() in ("int ", "ext ", "est.")):
        return Role.HEADING, _SCENE_NUMBER.sub("", text)
    if after_empty and plain.isupper() and (plain.endswith("TO:") or (is_transition(plain) and not followed)):
        return Role.TRANSITION, text
    if after_empty and followed and plain.partition("(")[0].isupper() and not plain.startswith("FADE IN"):
        return Role.CUE, text
    return Role.ACTION, text


def _plain(text: str) -> str:
    """Without the marks of emphasis. A lone asterisk, or those inside a word, are text."""
    if text.count("*") + text.count("_") > 1 or "\\" in text:
        text = _EMPHASIS.sub(lambda mark: mark[1] or "", _CENSORED.sub(lambda stars: "\\*" * len(stars[0]), text))
    return text.strip()


def _gone(hidden: re.Match[str]) -> str:
    """A mark for each of its lines, so that the line count stays."""
    return "\n".join(_GONE for _ in hidden[0].split("\n"))
