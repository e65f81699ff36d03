"""Scene headings and transitions, told by their wording."""

import re

from corpora_adapters.formats.screenplay.lines import Row

_NUMBER = r"[A-Za-z]{0,3}/?\d{1,4}[A-Za-z\d/.+&-]{0,12}"
_LEAD = rf"(?:{_NUMBER}[):]? ?(?:[A-Z]{{1,3}}\.? ?|\(\w{{1,5}}\) ?)?(?:[-–] ?)?|[A-Z]{{1,5}}\. )?"
_PLACE = re.compile(
    rf"{_LEAD}(?:(?i:int|ext|i ?/ ?e|e ?/ ?i)(?:\.(?!:)|/)|EST\. "
    r"|(?P<bare>(?i:int|ext|i ?/ ?e|e ?/ ?i|interior|exterior|innen|aussen)(?:[ .:,–-]|$)))"
)
_TIME = re.compile(r"[ ./,–-](?:day|night|morning|evening|afternoon|dawn|dusk|día|noche|tag|nacht)\W{0,3}$", re.I)
_SCENE = re.compile(
    r"(?:sc|scene|scenes|escena|secuencia|scène|szene|sahne|golygfa|दृश्य|सीन)[ .:#–-]{0,4}(?:no[ .:]{0,3})?"
    r"\d{1,4}[a-z]?\b(?P<rest>.*)",
    re.IGNORECASE,
)
_NUMBERED = re.compile(rf"({_NUMBER})\)? (.+)")
_TRANSITION = re.compile(
    r"(?:[A-Z]+ ){0,2}(?:CUTS?|DISSOLVES?|FADES?|WIPE|INTERCUT)"
    r"(?:[ -](?:BACK|TO|IN|OUT|UP|BLACK|WHITE|WITH)){0,4} ?[:.–-]{0,3}|[A-Z ]{2,30} TO ?:"
    r"|(?i:(?:cut|dissolve|fade)[ -](?:back to|to|in|out|to black) ?[:–-]{1,2})"
)


def is_heading(text: str) -> bool:
    """``INT. HOUSE - DAY``, ``61 A E/I. CAR`` or ``Sc # 10 Night, Int``."""
    text = text[:120]
    if place := _PLACE.match(text):
        # With no full stop, INT may be an interviewer, and Interior a word.
        capitals = text.partition("(")[0][:30].isupper() and not text.endswith(("?", "!"))
        return not text[0].islower() and (capitals or bool(_TIME.search(text))) if place["bare"] else True
    scene = _SCENE.match(text)
    return scene is not None and not text[0].islower() and not scene["rest"].lstrip()[:1].islower()


def is_numbered_heading(row: Row) -> bool:
    """A heading with only its number to tell it by, such as ``80C MONTAGE``.

    The number is in both margins, or stands apart from a title in capitals, or the whole is bold.
    """
    numbered = _NUMBERED.match(row.text[:120]) if row.cells[0].left < 20 else None
    if numbered is None:
        return False
    number, title = numbered.groups()
    apart = row.cells[0].text == number
    if apart and len(row.cells) > 2 and row.cells[-1].text == number:
        return True
    marked = not number.isdigit() and number[-2:].upper() not in ("ST", "ND", "RD", "TH", "AM", "PM")
    capitals = title.split("(")[0].isupper()
    return row.space > 0.3 and ((capitals and (apart or marked)) or (row.bold and marked))


def is_transition(text: str) -> bool:
    """``CUT TO:``, ``FADE OUT.`` and the like."""
    return len(text) < 50 and _TRANSITION.fullmatch(text) is not None
