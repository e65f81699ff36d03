"""Transcribers' signs: remarks, and the notations of conversation analysis (Jefferson, GAT 2 and HIAT).

Left in, they split words and become words, which are then taken for switches. A sign is masked and never cut out,
so that every word keeps its place in the text: spaces stand for one between words, and ``FILLER`` for one within.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import regex

from corpora_adapters.building.accounting import count_words, left_out
from corpora_adapters.building.document import Coded
from corpora_adapters.errors import Note
from corpora_adapters.language.commonness import commonness

FILLER = "\u00ad"
"""The soft hyphen, at which the tokeniser does not cut a word."""
BREAK = "\0"
"""What stands between utterances that are masked together. No sign reaches across it."""
PAUSE = r"\((?:\.{1,3}|-{1,3}|\d{0,3}[.,]\d{1,3} ?s?)\)|•"

_EVENTS = (
    "laugh|chuckl|giggl|cough|sigh|pause|silence|inaudible|unintelligible|unclear|crosstalk|noise|music|applause|"
    "clears throat|risa|ríe|pausa|ininteligible|lacht|lachen|unverständlich|rire"
)
_EVENT = rf"(?i:(?:\w{{1,12}} ){{0,2}}(?:{_EVENTS})[\w :.]{{0,20}})"
_LONE_EVENT = rf"(?i:(?:{_EVENTS})\w{{0,4}})"
_DOUBLE = r"\(\([^()\0]{0,300}\)\)"
_SQUARE, _ROUND = r"\[[^\[\]\0]{0,300}\](?!\()", r"\([^()\0]{0,300}\)"
_LONG_ROUND = r"\((?:[^()\s\0]{1,40} ){3,40}[^()\s\0]{1,40}\)"
_FACE = r"(?:(?<=[:;])|(?<=[:;][-'(]))\(+[\s.,]"  # The mouth of :( opens no remark.
_VOICE = r"<<[^<>\0]{1,60}>(?!>)"  # GAT's <<laughing> pues sí>.
_TAG = rf"<(?i:[a-z_-]{{0,20}}(?:{_EVENTS})[a-z_-]{{0,20}}|unk|sil|breath|[a-z]{{1,20}}/)>"  # <v-noise>, <SPK/>.
_NOT_HEARD = r"\b(?:[xX]{3,}|yyy|www)\b(?!\.\w)"
_ALWAYS = rf"{_DOUBLE}|\{{[^{{}}\0]{{0,300}}\}}|{_VOICE}|[<*]{_EVENT}[>*]|{_TAG}|{_NOT_HEARD}"
_HINTS = ("(", "[", "{", "<", "*", "xxx", "XXX", "yyy", "www")

_BREATH = r"°h{1,9}\b|\bh{1,9}°|(?<![\w.])[.·](?:[hH]{1,9}|pt|tch)\b"
_LENGTHENED = r"(?<=[^\W\d_]):{2,9}"
_UNCLOSED = r"\[[^\[\]]{0,300}+(?:\[|$)"
# What shows that a text is in one of the notations.
_SIGN = regex.compile(
    rf"{PAUSE}|{_DOUBLE}|{_VOICE}|{_BREATH}|{_LENGTHENED}|[↑↓⌈⌊˙]|(?<=\p{{Ll}})[:\[\]](?=\p{{Ll}})"
    r"|^=(?=\p{L}{2})|(?<=[\p{L}:])=$|\p{Ll}\p{Lu}{2,9}\p{Ll}|(?<=\p{Lu}{2}):(?=\p{Lu})"
    rf"|{_UNCLOSED}"
)
_ADDRESS = re.compile(r"://\S+|[@#]\w+")  # In t.co/aXYb and @anaDELmar, capitals show no stress.
_CERTAIN_OVERLAP = regex.compile(rf"(?<=\p{{L}})[\[\]](?=\p{{L}})|{_UNCLOSED}")
_ALWAYS_BETWEEN = re.compile(rf"{PAUSE}|°h{{1,9}}\b|\bh{{1,9}}°")
_BETWEEN = regex.compile(
    rf"{_BREATH}|\b[hH]{{2,9}}\b|[=<>‿→]|(?<=\()[^()/\0]{{1,60}}\K/[^()\0]{{1,60}}(?=\))|\(\d{{1,3}}\)"
    r"|(?<=\p{L})_(?=\p{L}{2}|[aeiouy]\b)"  # Words that were run together; but geht_s is one.
)
_WITHIN = regex.compile(
    r"\(h{1,9}\)|(?<=\p{Lu}:{0,9})!(?=\p{L})|!(?=\p{Lu})(?<![\p{L}!]!)|"  # GAT's !WAHN!sinnig.
    r"(?<=[\p{L}\p{M}\])]):{1,40}(?!//)|[\[\]()⌈⌉⌊⌋↑↓^`´ˇˆ¯°£#*~ʔ˙\u0332]"
)
_ALWAYS_WITHIN = re.compile(_LENGTHENED)
# A word that is broken off, and then said in full or has no vowel: "pe- pero", "Au/ Auto", "s- ya".
_FALSE_START = regex.compile(
    r"(?<![\w'’\u00ad-])(?:(\p{L}{1,15}+)[-/ʔ](?=[\s\u00ad]{1,12}\1\p{L})|[b-df-hj-np-tvxz]{1,3}+[-ʔ](?=[\s\0]|$))",
    regex.I,
)
_BROKEN_OFF = re.compile(r"[-/ʔ](?:[\s\0]|$)")
# Of several between two words, the first here counts. A German "Ein- und Ausgang" is no repair.
_BREAKS = {
    "repair": re.compile(r"[-/ʔ—](?<=[^\W\d_].)-?\s(?!und\b|oder\b)|--(?<=\w --)|--(?<=\w--)|—(?<=\w—)|\[/+-?\]"),
    "unclear": re.compile(rf"{_NOT_HEARD}|\( +\)|[(\[<](?i:unk>|inaudible|un?intel+igible|inintel|unclear|unverst)"),
    "pause": re.compile(rf"{PAUSE}|[(\[<][\w ,.]{{0,12}}(?i:paus[ae]|silence)|\(\([\d,.]{{1,6}} ?s\)\)"),
}
_TURKISH = re.compile("[ıİğĞşŞ]")
_SAMPLE = 1000


class Notation(NamedTuple):
    """How one source is written.

    Attributes:
        analytic: It is in Jefferson's notation, GAT or HIAT.
        square: What single square brackets hold: ``speech`` that overlaps, or ``remarks``.
        round: What single round brackets hold: ``speech``, ``remarks``, or ``speech if short``.
    """

    analytic: bool
    square: str
    round: str

    @classmethod
    def of(cls, texts: Sequence[str], *, parentheses: bool = False, brackets: str | None = None) -> "Notation":
        """Tell it from the texts. It takes two signs, and a sign in one text of twenty.

        Args:
            texts: A source's utterances, in order.
            parentheses: Whether round brackets hold remarks where there is no such notation.
            brackets: What the user says single brackets hold.

        Example:
            >>> Notation.of(["tengo dos exá[menes", "[qué pe:na"])
            Notation(analytic=True, square='speech', round='speech if short')
        """
        middle = max(0, (len(texts) - _SAMPLE) // 2)
        texts = texts[middle : middle + _SAMPLE]
        signs = [len(_SIGN.findall(_ADDRESS.sub(" ", text[:2000]))) for text in texts]
        analytic = sum(signs) >= 2 and 20 * sum(map(bool, signs)) >= len(texts)
        if brackets:
            return cls(analytic, brackets, brackets)
        if not analytic:
            return cls(False, "remarks", "remarks" if parentheses else "speech")
        joined = BREAK.join(texts)
        double, events = len(re.findall(_DOUBLE, joined)), len(re.findall(rf"(?<!\()\({_EVENT}\)", joined))
        round = "remarks" if events > double and parentheses else "speech" if double else "speech if short"
        return cls(True, "speech" if _marks_overlap(texts) else "remarks", round)

    def masked(self, text: str, notes: list[Note]) -> str:
        """The text, as long as it was, with nothing in it but speech and punctuation."""
        if any(hint in text for hint in _HINTS) or "•" in text or "°" in text:
            text = _ALWAYS_BETWEEN.sub(_spaces, text)
            text = _noted(self._remarks(), text, "remark", "remarks such as {!r} are not counted as words.", notes)
        if _BROKEN_OFF.search(text):
            text = _noted(_FALSE_START, text, "false start", "false starts such as {!r} are not words.", notes)
        if not self.analytic and self.square == "remarks":
            return _ALWAYS_WITHIN.sub(_filler, text) if "::" in text else text
        message = f"the signs of conversation analysis were taken off the words. Square brackets hold {self.square}"
        message += f", and round ones {self.round} (`brackets=`)."
        notes.append(Note("notation", message, words=count_words(_BETWEEN.findall(text))))
        return _WITHIN.sub(_filler, _BETWEEN.sub(_spaces, text))

    def _remarks(self) -> re.Pattern[str]:
        square = _SQUARE if self.square == "remarks" else rf"\[{_LONE_EVENT}\]"
        round = {"remarks": _ROUND, "speech if short": rf"\({_EVENT}\)|{_LONG_ROUND}", "speech": rf"\({_EVENT}\)"}
        return re.compile(rf"(?!{_FACE})(?:{_ALWAYS}|{square}|(?!\(h+\)){round[self.round]})")


def _marks_overlap(texts: Sequence[str]) -> bool:
    """Overlap opens inside words, is left unclosed, or comes in pairs. Remarks name events, such as laughter."""
    rows = {row for row, text in enumerate(texts) if "[" in text}
    events = sum(bool(re.search(rf"\[{_EVENT}\]", texts[row])) for row in rows)
    certain = sum(bool(_CERTAIN_OVERLAP.search(texts[row][:2000])) for row in rows)
    paired = sum(not rows.isdisjoint((row - 2, row - 1, row + 1, row + 2)) for row in rows)
    return 10 * (certain - events) > len(rows) or (10 * events <= len(rows) and 3 * paired >= 2 * len(rows) > 0)


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _filler(found: re.Match[str]) -> str:
    return FILLER * len(found[0])


def _noted(pattern: re.Pattern[str], text: str, topic: str, message: str, notes: list[Note]) -> str:
    """The text with spaces for what the pattern finds, and a note that quotes the first."""
    if found := [one[0] for one in pattern.finditer(text)]:
        notes += left_out(topic, message.format(found[0][:40].replace(FILLER, "")), found)
    return pattern.sub(_spaces, text) if found else text


def breaks_in(text: str) -> dict[str, np.ndarray]:
    """The places of a text's repairs, unclear speech and pauses."""
    return {kind: np.array([one.start() for one in sign.finditer(text)], dtype=int) for kind, sign in _BREAKS.items()}


def what_precedes(places: np.ndarray, openings: np.ndarray, breaks: Mapping[str, np.ndarray]) -> Coded:
    """The column ``after`` for words at some ``places``, whose utterances begin at their ``openings``."""
    codes = np.zeros(len(places), dtype=np.int8)
    for code, kind in reversed(list(enumerate(_BREAKS, 1))):
        following = np.searchsorted(places, breaks[kind], side="right")
        inside = following < len(places)
        following, own = following[inside], breaks[kind][inside]
        codes[following[openings[following] <= own]] = code
    return Coded(codes, np.array([None, *_BREAKS], dtype=object))


def without_stress(words: Sequence[str]) -> list[str]:
    """A source's words without the capitals that show stress. A capital that only begins a word stays.

    Example:
        >>> without_stress(["maÑAna", "PEna", "MaRÍa", "yaPIyorum", "beNİM", "NICHT"])
        ['mañana', 'pena', 'María', 'yapıyorum', 'benim', 'nicht']
    """
    turkish = any(map(_TURKISH.search, words))
    lowered = [_in_lower_case(word, turkish) for word in words]
    stays = [word[:1].isupper() and not word[1:2].isupper() for word in words]
    return [word[0] + low[1:] if capital else low for word, low, capital in zip(words, lowered, stays, strict=True)]


def _in_lower_case(word: str, turkish: bool) -> str:
    """Turkish has ı for I and i for İ. In a text with Turkish letters, the commoner spelling of a word is taken."""
    dotted, dotless = word.replace("İ", "i").lower(), word.replace("İ", "i").replace("I", "ı").lower()
    if not turkish or dotted == dotless or _TURKISH.search(word):
        return dotless if turkish else dotted
    elsewhere = max(commonness([dotted], language) for language in ("deu", "eng", "nld", "fra"))
    here = commonness([dotless], "tur")
    return dotless if here > elsewhere or (here == elsewhere and not re.search("[eiäöüqwx]", dotless)) else dotted
