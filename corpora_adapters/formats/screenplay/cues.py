"""A cue, taken apart into the character's name and what is added to it."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

_LONGEST = 200
_EXTENSIONS = {
    "V.O.": r"V[./ ]{0,2}[O0]|VOICE[- ]?OVER",
    "O.S.": r"[O0][./ ]{0,2}S|OFF(?:[- ]?SCREEN)?",
    "O.C.": r"O[./ ]{0,2}C|OFF[- ]?CAMERA",
    "CONT'D": r"CONT(?:['.]? ?D|INUED|INUING)?",
}
_ANY = "|".join(f"({pattern})" for pattern in _EXTENSIONS.values())
_EXTENSION = re.compile(rf"(?:{_ANY})\.?", re.IGNORECASE)
_SUFFIX = re.compile(rf"(?:^|[ ,-])(?:{_ANY})\.?$", re.IGNORECASE)
_BRACKET = re.compile(r"[(\[]([^()\[\]]*)[)\]]?")
_NOT_A_NAME = re.compile(
    r"(?:SUPER|SUPERIMPOSE|TITLES?|SUBTITLES?|CAPTION|CARD|INSERT|NOTE|SFX|VFX|MONTAGE|FLASHBACK|INTERCUT|INTERVAL"
    r"|INTERMISSION|LATER|(?:THE )?END|OMITTED|BEAT|LOCATION|TIME|CAST|CHARACTERS|TITLE (?:CARD|OVER)"
    r"|IMAGES?|SHOTS?|SOUND|MUSIC|POV|SLOW MOTION|FADE \w+)$"
    r"|(?:CLOSE|WIDE|ANGLE|BACK|PUSH|PAN|SERIES|END) (?:ON|UP|TO|IN|OF)\b"
    r"|(?:ON|AT|IN|UNDER|INSIDE|OUTSIDE|ACROSS|THROUGH|BEHIND) (?:THE|A|HIS|HER)\b|.* (?:SHOTS?|POV|ANGLE)$",
    re.IGNORECASE,
)
_SUBJECT = re.compile(r"(?:He|She|They|The|We|A) [a-z]")
_JOINING = {"and", "the", "of", "in", "on", "at", "de", "la", "el", "y", "van", "von", "ji", "ki", "ka"}


class Cue(NamedTuple):
    """``key`` is the same for names that differ only in case, spacing or punctuation."""

    name: str
    key: str
    extensions: tuple[str, ...]
    directions: tuple[str, ...]
    continued: bool
    capitals: bool
    plausible: bool
    """Short, and not worded or punctuated as a sentence or a camera direction is."""
    titled: bool
    """Every word begins with a capital, if its alphabet has them."""


@lru_cache(maxsize=4096)
def parse_cue(text: str) -> Cue:
    """Take apart ``MoM (to Rani) (CONT'D)``, ``AMAR VO:`` or ``V.O. (SONAL)``.

    A cue that is only an extension, such as ``(V.O.)``, has that for its name.
    """
    text = " ".join(text[:_LONGEST].replace("’", "'").replace("‘", "'").split())
    extensions, directions = [], []
    for inside in _BRACKET.findall(text):
        parts = [_EXTENSION.fullmatch(part.strip()) for part in inside.split(",")]
        if all(parts):
            extensions += [_standard(part) for part in parts if part]
        elif inside.strip():
            directions.append(inside.strip())
    name = " ".join(_BRACKET.sub(" ", text).split()).strip(" :^*").removesuffix("—").removesuffix(" -").rstrip(" –")
    while suffix := _SUFFIX.search(name):
        if not (suffix[0].isupper() or "." in suffix[0] or suffix.lastindex == len(_EXTENSIONS)):
            break
        extensions.insert(0, _standard(suffix))
        name = name[: suffix.start()].rstrip(" :,-–")
    continued = "CONT'D" in extensions
    extensions = [extension for extension in dict.fromkeys(extensions) if extension != "CONT'D"]
    if not name and extensions:
        name = directions.pop() if len(directions) == 1 and text[0] not in "([" else extensions[0]
    sentence = name.endswith(("..", "…", "!", "?", ",", ";", "--", "।"))
    name = name.rstrip(" -–") if name.count(".") > 1 and name[-3:-2] == "." else name.rstrip(" .-–")
    words = [word for word in name.split() if word[0].isalpha()]
    upper, lower = sum(map(str.isupper, name)), sum(map(str.islower, name))
    plausible = bool(words) and len(words) <= 6 and len(name) <= 45 and name[0].isalnum() and not sentence
    return Cue(
        name.upper(),
        re.sub(r"[\s.#'_-]", "", name.upper()),
        tuple(extensions),
        tuple(directions),
        continued,
        capitals=upper > 0 and upper >= 2 * lower,
        plausible=plausible and not _NOT_A_NAME.match(name) and not re.search(r'[!?:"“”]', name),
        titled=not name[:1].islower() and all(not word[0].islower() or word in _JOINING for word in words),
    )


def opens_as_action(text: str, names: Counter[str]) -> bool:
    """Whether the text opens as "She turns" and "Rani looks" do. ``names`` counts the cues' keys."""
    name, _, rest = text[:60].partition(" ")
    return bool(_SUBJECT.match(text)) or (names[name.upper()] > 1 and rest[:1].islower())


def _standard(match: re.Match[str]) -> str:
    return list(_EXTENSIONS)[(match.lastindex or 1) - 1]
