"""Users' text in figures: it stays text, and it gets a font that has its letters."""

import unicodedata
from functools import cache, lru_cache
from typing import Any

from matplotlib import font_manager, rcParams
from matplotlib.ft2font import FT2Font

from dialogcs.wording import shortened


def literal(text: object, most: int = 24) -> dict[str, Any]:
    """The properties of a ``Text`` that shows ``text`` as it is, on one line of ``most`` characters at most."""
    shown = shortened(text, most)
    properties: dict[str, Any] = {"text": shown, "parse_math": False, "usetex": False}
    if not shown.isascii():
        spare = dict.fromkeys(family for letter in shown if (family := _family_with(letter)))
        properties["fontfamily"] = [*rcParams["font.family"], *spare]
    return properties


@lru_cache(maxsize=1)
def _faces() -> list[tuple[str, str]]:
    """The upright face of each installed family: matplotlib's own first, then the sans-serif ones."""
    files = {
        font.name: font.fname
        for font in sorted(font_manager.fontManager.ttflist, key=lambda font: font.fname, reverse=True)
        if font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name
    }
    order = sorted(files, key=lambda name: (name != "DejaVu Sans", "Sans" not in name, len(name), name))
    return [(name, files[name]) for name in order]


@cache
def _letters(file: str) -> frozenset[int]:
    try:
        return frozenset(FT2Font(file).get_charmap())
    except (OSError, RuntimeError):  # Removed since matplotlib listed it, or not scalable.
        return frozenset()


@lru_cache(maxsize=4096)
def _family_with(letter: str) -> str | None:
    """A family that has the letter, by preference one named after its script."""
    script = unicodedata.name(letter, "?").split()[0].lower()
    faces = _faces()
    named = [face for face in faces if script in face[0].lower()]
    return next((name for name, file in [*faces[:1], *named, *faces] if ord(letter) in _letters(file)), None)
