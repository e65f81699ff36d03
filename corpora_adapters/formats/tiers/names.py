"""What a tier's name says it holds, and whose speech it is."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection

import regex

from corpora_adapters.formats.tiers.model import Tier
from corpora_adapters.language.tags import meaning_in_file, names_a_language

SPEECH = re.compile(
    r"tx|txt|text|transcri.*|transkri.*|ort|ortho?(graph.*)?|utt(erances?)?|speech|spch|verbal|sentences?|phrases?|words?"
)
LANGUAGE = re.compile(r"lang(uage|id|ue)?s?|lid|lg|idioma|lengua|sprache|iaith")
TRANSLATION = re.compile(r"trans|transl(?!it).*|tradu[ckz].*|übersetz.*|перевод|cyfieith.*|free|ft[a-z]?")
GLOSS = re.compile(r"gloss.*|glos[ae]s?|gl|gls|ge")
_WORD = regex.compile(r"\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}+(?!\p{Ll})")
_NOT_SPEECH = re.compile(
    r"transl.*|tradu[ckz].*|übersetz.*|перевод|cyfieith.*|free|gloss.*|glos[ae]s?|morph.*|notes?|notas?|comm?ent.*|"
    r"kommentar.*|gest(ure|o|e|ik)?s?|gaze|actions?|activity|events?|noises?|topics?|title|phonetics?|phonemes?|"
    r"phones?|prosody|intonation|nonverbal|non|hands?|head|posture|situation|context|coding|codes|segnum|"
    r"meta(data)?|pauses?|laugh(ter|s)?|tasks?|stimul.*|remarks?|switch(es|ing)?|codeswitch.*|syll.*|segments|tones?"
)
# These could be someone's initials, so they count only in lower case, or under another tier.
_SHORT = re.compile(r"ft[a-z]?|gl|gls|ge|gn|mb|ps|pos|nt|ph|ipa|lit|ref|id|cs")
_SOUNDS = re.compile("phon(e|eme)s?|segments|syll.*")
_WEBMAUS = ("KAN-MAU", "KAS-MAU", "MAU", "MAS", "TRN")


def words(tier: Tier, kind: bool = True) -> list[str]:
    """The words of a tier's name, less its participant's, and of its type's name."""
    own = _WORD.findall(tier.participant)
    name = [word for word in _WORD.findall(tier.name.partition("@")[0]) if word not in own]
    return name + _WORD.findall(tier.kind) if kind else name


def says(pattern: re.Pattern[str], tier: Tier, kind: bool = True) -> bool:
    return any(pattern.fullmatch(word.lower()) for word in words(tier, kind))


def is_about_language(tier: Tier) -> bool:
    """Whether it is named for languages, and holds tags. Someone who is called Lang says more than that."""
    if not says(LANGUAGE, tier) or len(items := Counter(" ".join(tier.values).split())) > 40:
        return False
    tags = sum(
        times for item, times in items.items() if len(item) == 1 or meaning_in_file(item, {}) or item[-1].isdigit()
    )
    return tier.parent is not None or 4 * tags >= 3 * items.total() or items.total() < 1.5 * len(tier.values)


def is_other(tier: Tier) -> bool:
    """Whether the format, its name or its type says that it holds something other than speech."""
    if tier.is_speech is not None:
        return not tier.is_speech
    short = any(_SHORT.fullmatch(word.lower() if tier.parent else word) for word in words(tier))
    return short or is_about_language(tier) or says(_NOT_SPEECH, tier) or tier.name in _WEBMAUS


def column_name(tier: Tier, speakers: Collection[str]) -> str | None:
    """``addressee`` for ``Addressee@Ana`` and ``Ana-addressee``; ``None`` for one that spells out the speech."""
    if says(SPEECH, tier, kind=False) or says(_SOUNDS, tier) or tier.name in _WEBMAUS:
        return None
    name = tier.name.partition("@")[0]
    for speaker in sorted({*speakers, tier.participant}, key=len, reverse=True):
        name = re.sub(rf"(?<![^\W_]){re.escape(speaker)}(?![a-z\d])", "", name)
    return "_".join(_parts(name) or _parts(tier.kind)).lower() or None


def _parts(name: str) -> list[str]:
    return [part for part in re.split(r"[\s_-]+", name) if part]


def language_in_name(tier: Tier) -> str:
    """The ``spa`` of ``Ana-spa`` or ``spa@Ana``, or the whole of ``English``. ``Ben`` is a person, and not Bengali."""
    last = "".join(_parts(tier.name.partition("@")[0])[-1:])
    written_as_one = last.isalpha() and (
        len(last) > 5 or (last.islower() and (last != tier.name or bool(tier.participant)))
    )
    return last if written_as_one and last.lower() != tier.participant.lower() and names_a_language(last, {}) else ""


def _person_in_name(tier: Tier) -> str:
    """``Ana`` in ``tx@Ana``, ``Ana-transcription`` or ``Ana-spa``; ``""`` if the name is only ``words``."""
    for name in (one.name for one in tier.lineage() if "@" in one.name):
        return name.rpartition("@")[2].strip() or name
    top = tier.lineage()[-1]
    parts = _parts(top.name)
    own = [part for part in parts if not (SPEECH.fullmatch(part.lower()) or LANGUAGE.fullmatch(part.lower()))]
    own = own[:-1] if own[-1:] == [language_in_name(top)] else own
    return " ".join(own) if len(own) < len(parts) else top.name


def owner(tier: Tier) -> str:
    """The participant, or else the person in the tier's name, or else ``""``."""
    return tier.participant or _person_in_name(tier)


def speakers(tiers: list[Tier]) -> dict[Tier, str]:
    """Each speech tier's speaker. Where tiers named for several people share a participant, the names tell."""
    people = defaultdict(set)
    for tier in tiers:
        people[tier.participant].add(_person_in_name(tier).casefold())
    shared = {
        participant
        for participant, names in people.items()
        if len(names - {""}) > 1 and not any(name and participant.casefold().startswith(name[:3]) for name in names)
    }
    return {tier: (_person_in_name(tier) if tier.participant in shared else "") or owner(tier) for tier in tiers}
