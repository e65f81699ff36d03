"""What glosses say of a word: its Universal Dependencies tag, its gender, and whether it is a finite verb.

The glosses are the Bangor Autoglosser's (``%aut``), those written in the manner of Siarad's (``%gls``), and CHAT's
``%mor``. A word with clitics takes the tag of its host, and is finite if any part is: ``she's`` is a finite pronoun.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

_UD_TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
UD_TAGS = frozenset(_UD_TAGS.split())


def _by_code(codes: dict[str, str]) -> dict[str, str]:
    return {code: tag for tag, listed in codes.items() for code in listed.split()}


_BANGOR = _by_code(
    {
        "ADJ": "ADJ ORD",
        "ADP": "PREP",
        "ADV": "ADV",
        "DET": "DET DEM QUAN ADJ.POSS ADJ.DEM ADJ.INT",
        "INTJ": "IM E",
        "NOUN": "N",
        "NUM": "NUM",
        "PART": "PRT",
        "PRON": "PRON REL INT",
        "SCONJ": "CONJ",
        "VERB": "V SV AV ASV",
    }
)
# What a gloss's lemma adds to its code. Lemmas are English whatever the word's language, so "have" and "do",
# which also gloss tener and hacer, stay verbs.
_BY_LEMMA = {
    "VERB": _by_code(
        {"AUX": "be am is are was were been being be_able can could will would shall should may might must"}
    ),
    "SCONJ": _by_code({"CCONJ": "and but or nor yet either neither"}),
    "PRON": _by_code({"ADV": "how when whenever where wherever why"}),
}
# Endings that decide: doesn't, really, graduated.
_BY_ENDING = {"NEG": "AUX", "ADV": "ADV", "AV": "VERB"}
_GRAMMATICAL = {"VERB": "verb"} | dict.fromkeys(("AUX", "CCONJ", "DET", "PRON", "SCONJ"), "function word")

_MOR = {tag.lower(): tag for tag in UD_TAGS} | _by_code(
    {
        "ADP": "prep post",
        "AUX": "cop mod v:aux v:cop v:mod v:mdl",
        "CCONJ": "coord conj:coo conj:coord",
        "DET": "art qn quant dem poss pro:poss:det",
        "INTJ": "co int on fil",
        "NOUN": "n",
        "NUM": "det:num",
        "PART": "inf neg ptl sfp",
        "PRON": "pro rel que wh",
        "PROPN": "n:prop",
        "SCONJ": "conj comp",
        "VERB": "v ger vcond vfut vger vimp vinf vpart vpas vpres vpret vsub",
    }
)
_PARTICIPLE = re.compile(r"[-&:](PROG|PRESP|PASTP|PERF|ING|PP|P(RES|AST)_?PART)")
_AUT_FINITE = re.compile(r"[.+][AS]*V[. ][^+]*\b(PRES|PAST|IMPERF|FUT|COND|SUBJ|IMPER)\b")
_GLS_TENSES = frozenset(
    ["PRES", "PAST", "NONPAST", "PST", "PRS", "IMP", "IMPERF", "FUT", "COND", "CONDIT", "IMPER", "SUBJ"]
)
_GLS_NOT_FINITE = frozenset(["NONFIN", "INF", "INFIN", "PTCP", "GER"])
_GLS_CLASSES = {"PRON": "PRON", "DET": "DET", "POSS": "DET", "PRT": "PART", "NEG": "PART", "IM": "INTJ", "TAG": "INTJ"}
_MOR_FINITE = re.compile(r"^(v:)?(mod|mdl)\b|[-&](Fin|[123]+[SPsp]|PRES|PAST|PRET|PAS|IMP|FUT|COND|SUB)\b")
_MOR_NOT_FINITE = re.compile(r"^(part|v?inf|v?ger|vpart)\b|[-&](Inf|INF|Ger|Part)\b")
_GENDERS = {"M": "Masc", "F": "Fem", "NT": "Neut", "MASC": "Masc", "FEM": "Fem", "NEUT": "Neut"}
_HABER_PRESENT = ("he", "has", "ha", "hemos", "habéis", "han")
_HABER_OTHER = re.compile(r"hab(er|iendo|r?[ií]a|r[aáeé])\w*|hub[eoi]\w*|haya\w*")


class Gloss(NamedTuple):
    """A word's ``lemma``, its UD ``tag``, whether it is ``finite``, and its ``gender`` as UD names it.

    ``None`` is what the gloss leaves open. ``third_person`` tells English *has* from Spanish *has*.
    """

    lemma: str
    tag: str | None
    finite: bool | None
    gender: str | None = None
    third_person: bool = False


NO_GLOSS = Gloss("", None, None)


def _gender(codes: Iterable[str]) -> str | None:
    found = {_GENDERS[code.upper()] for code in codes if code.upper() in _GENDERS}
    return found.pop() if len(found) == 1 else None


def tag_in_context(gloss: Gloss, word: str, following: Gloss) -> str | None:
    """A word's tag. *Haber* and *tener* are both glossed "have", and only the first is an auxiliary.

    Outside the present, it is one only before a verb: *había un problema* is "there was a problem".
    """
    if gloss.lemma != "have" or gloss.tag != "VERB" or (word.lower() == "has" and gloss.third_person):
        return gloss.tag
    before_verb = _HABER_OTHER.fullmatch(word.lower()) and following.tag in ("VERB", "AUX")
    return "AUX" if word.lower() in _HABER_PRESENT or before_verb else "VERB"


@lru_cache(maxsize=1 << 16)
def read_features(tag: str, features: str) -> Gloss:
    """A word of CoNLL-U, from its UPOS and FEATS. A verb with a mood and no ``VerbForm`` is finite, as in Turkish."""
    values = dict(item.partition("=")[::2] for item in features.split("|"))
    form = values.get("VerbForm", "Fin" if "Mood" in values else None)
    finite = (form.startswith("Fin") if form else None) if tag in ("VERB", "AUX") else False
    return Gloss("", tag, finite, _gender(values.get("Gender", "").split(",")))


def _reading(reading: str) -> str:
    lemma, _, codes = reading.partition(".")
    host, _, added = codes.partition("+")
    parts, lemma = host.split("."), lemma.strip().lower()
    tag = _BANGOR.get(".".join(parts[:2])) or _BANGOR.get(parts[0].rstrip(","), "X")
    if tag == "DET" and ".V." in added:
        return "PRON"
    return _BY_ENDING.get(added) or _BY_LEMMA.get(tag, {}).get(lemma, tag)


@lru_cache(maxsize=1 << 16)
def aut_gloss(gloss: str) -> Gloss:
    """One gloss of the Bangor Autoglosser.

    Of several readings (``.[or].``) the first is taken, whole words before those with a suffix cut off. If
    they leave open whether the word is a verb, a function word or neither, the tag is ``X``, as for ``unk``.

    Example:
        >>> aut_gloss("she.PRON.SUB.F.3S+BE.V.3S.PRES")[:4]
        ('she', 'PRON', True, 'Fem')
    """
    lemma, gloss = gloss.partition(".")[0].lower(), gloss.strip()
    if gloss in ("", "name"):
        return Gloss(lemma, "PROPN", False) if gloss else NO_GLOSS
    readings = gloss.split(".[or].")
    readings = [reading for reading in readings if "+" not in reading] or readings
    tags = list(map(_reading, readings))
    finite = {bool(_AUT_FINITE.search(reading)) for reading in readings}
    tag = tags[0] if len({_GRAMMATICAL.get(tag) for tag in tags}) == 1 else "X"
    genders = {_gender(reading.partition("+")[0].split(".")[1:]) for reading in readings}
    return Gloss(
        lemma,
        tag,
        finite.pop() if len(finite) == 1 and gloss != "unk" else None,
        genders.pop() if len(genders) == 1 else None,
        third_person=".3S" in gloss,
    )


@lru_cache(maxsize=1 << 16)
def gls_gloss(gloss: str) -> Gloss:
    """One word of an interlinear gloss. Only its codes tell its class, so ``boat`` has no tag.

    Example:
        >>> gls_gloss("go.1S.PAST")[:3], gls_gloss("PRT.PAST").finite
        (('go', 'VERB', True), False)
    """
    lemma, *codes = re.split(r"[.-]", gloss)
    if lemma in _GLS_CLASSES:
        return Gloss("", _GLS_CLASSES[lemma], False)
    if _GLS_TENSES.isdisjoint(codes) and _GLS_NOT_FINITE.isdisjoint(codes):
        return Gloss(lemma.lower(), None, False)
    return Gloss(lemma.lower(), _BY_LEMMA["VERB"].get(lemma, "VERB"), _GLS_NOT_FINITE.isdisjoint(codes))


@lru_cache(maxsize=1 << 16)
def mor_gloss(item: str) -> Gloss:
    """One word of ``%mor``, in the older codes (``v:cop|be&3S``) or UD's (``aux|be-Fin``).

    Example:
        >>> mor_gloss("v|want")[:3]
        ('want', 'VERB', None)
    """
    host = item.split("~")[0].split("$")[-1]
    finite = set(map(_mor_finite, re.split(r"[~$]", item)))
    lemma = re.split(r"[-&=]", host.partition("|")[2])[0].lower()
    gender = _gender(re.split(r"[-&]", host.partition("=")[0])[1:])
    return Gloss(lemma, _mor_tag(host), True if True in finite else None if None in finite else False, gender)


def _mor_tag(part: str) -> str:
    category, _, stem = part.partition("|")
    codes = category.split("#")[-1].lower().split(":")
    known = (_MOR.get(":".join(codes[:length])) for length in range(min(len(codes), 3), 0, -1))
    tag = next(filter(None, known), "X")
    # In the older codes, "part" is a participle, and "inf" an infinitive unless it is the word "to".
    verb = _PARTICIPLE.search(stem) or (codes == ["inf"] and stem not in ("to", "zu", "te"))
    return "VERB" if tag == "PART" and verb else tag


def _mor_finite(part: str) -> bool | None:
    tag = _mor_tag(part)
    if tag not in ("VERB", "AUX", "X") or _MOR_NOT_FINITE.search(part) or _PARTICIPLE.search(part):
        return False
    return True if tag != "X" and _MOR_FINITE.search(part) else None
