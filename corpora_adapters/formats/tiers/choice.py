"""Which tiers hold speech, and which give its languages."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase

from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.tiers import names
from corpora_adapters.formats.tiers.model import Tier, covering
from corpora_adapters.language.commonness import words_of
from corpora_adapters.language.tags import names_a_language
from corpora_adapters.options import ReadOptions

# What listeners say, and the parts of speech of the Penn Treebank, that are also languages' codes.
_NO_LANGUAGE = re.compile("(?i:ja|da|si|so|n[aeo]|h[aeio]|ok|mm|mh|aa|ay|oj)|NN|IN|TO")
_REFERENCE = re.compile(r"\S*\d[a-z]?")


def _named(tiers: list[Tier], patterns: Sequence[str]) -> list[Tier]:
    return [
        tier
        for tier in tiers
        if any(tier.name == name or fnmatchcase(tier.name.lower(), name.lower()) for name in patterns)
    ]


def speech_tiers(tiers: list[Tier], source: Source, options: ReadOptions) -> list[Tier]:
    """The tiers that the user names; or else each top tier that is speech, or the text under one that numbers it."""
    if options.tiers:
        found = _named(tiers, options.tiers)
    elif any(tier.is_speech for tier in tiers):
        found = [tier for tier in tiers if tier.is_speech]
    else:
        children: dict[Tier | None, list[Tier]] = defaultdict(list)
        for tier in tiers:
            children[tier.parent].append(tier)
        labels = {name for tier in tiers for name in (tier.name, tier.participant)}
        texts = filter(None, [_text_of(tier, children) for tier in children[None]])
        found = [
            tier
            for tier in texts
            if not _named([tier], options.language_tiers) and not _holds_codes(tier, labels, options)
        ]
        found = _without_copies(_without_word_tiers(found))
        _check_partner(found, children[None], source, options)
    if not any(tier.values for tier in found):
        raise InputError(
            f"no tier {'of those named ' if options.tiers else ''}holds speech. Its tiers are "
            f"{', '.join(tier.name for tier in tiers[:20]) or 'none'}. Name those to read with `tiers=`.",
            source,
        )
    return found


def _check_partner(speech: list[Tier], top: list[Tier], source: Source, options: ReadOptions) -> None:
    """Ask, if only its name tells against a tier that takes turns with the one speaker who is left."""
    if len(set(names.speakers(speech).values())) != 1:
        return
    said = sorted((one for tier in speech for one in tier.filled), key=lambda one: one.place)
    for tier in top:
        if tier.parent or tier.is_speech is False or any(tier in one.lineage() for one in speech):
            continue
        during = covering(tier.filled, said)
        turns = sum(whole is None and " " in one.value for one, whole in zip(tier.filled, during, strict=True))
        if turns > max(1, len(tier.filled) / 2, len(said) / 4) and not _named([tier], options.language_tiers):
            advice = "Name the tiers that hold speech with `tiers=`."
            raise InputError(f"the tier {tier.name!r} may be a second speaker, or may hold notes. {advice}", source)


def _text_of(tier: Tier, children: dict[Tier | None, list[Tier]]) -> Tier | None:
    numbering = all(map(_REFERENCE.fullmatch, tier.values)) or re.match(r"(?i)ref\b", tier.name)
    if not numbering:
        transcript = (
            one for one in children[tier] if names.says(names.SPEECH, one, kind=False) and not names.is_other(one)
        )
        return tier if not names.is_other(tier) else next(transcript, None)
    below = sorted(
        children[tier],
        key=lambda child: (not names.says(names.SPEECH, child), child.constraint != "Symbolic_Association"),
    )
    return next(filter(None, (_text_of(child, children) for child in below)), None)


def _holds_codes(tier: Tier, labels: set[str], options: ReadOptions) -> bool:
    """Whether its values are only the ``labels`` of tiers and speakers, or languages, or a few codes in capitals."""
    distinct = set(tier.values)
    few = 1 < len(distinct) <= len(tier.values) / 5
    languages = 1 < len(distinct) < 10 and all(_is_code(value, options) for value in distinct)
    return distinct <= labels or languages or (few and all(value.isupper() and " " not in value for value in distinct))


def _is_code(value: str, options: ReadOptions) -> bool:
    """Whether it names a language, and nothing likelier: ``ja`` is no Japanese, and ``NN`` no Nynorsk."""
    return not _NO_LANGUAGE.fullmatch(value) and names_a_language(value, options.tags)


def _without_word_tiers(tiers: list[Tier]) -> list[Tier]:
    """Less the tiers that align the words of another. Each becomes that tier's child."""
    for words in (tier for tier in tiers if tier.holds_words and tier.parent is None):
        sample = words.filled[:100]
        for tier in (tier for tier in tiers if not tier.holds_words):
            found = zip(sample, covering(sample, tier.annotations), strict=True)
            inside = sum(
                bool(whole) and set(words_of(word.value)) <= set(words_of(whole.value[:5000]))
                for word, whole in found
                if whole and whole.value
            )
            if inside > 0.7 * len(sample) and names.owner(words) in ("", names.owner(tier)):
                words.parent, words.constraint, words.is_speech = tier, "Included_In", False
                for word, whole in zip(words.annotations, covering(words.annotations, tier.annotations), strict=True):
                    word.parent = whole
                break
    return [tier for tier in tiers if tier.is_speech is not False]


def _without_copies(tiers: list[Tier]) -> list[Tier]:
    """Less the tiers that run alongside another of the same speaker, or of nobody, as a translation does."""

    def doubt(tier: Tier) -> tuple[bool, bool, bool, bool, int]:
        further_words = len(names.words(tier, kind=False)) if tier.participant else 0
        in_english = names.language_in_name(tier).lower() in ("en", "eng", "english")
        return not tier.participant, not names.says(names.SPEECH, tier), tier.holds_words, in_english, further_words

    kept = set()
    kinds, speakers = {tier.kind for tier in tiers if tier.participant}, names.speakers(tiers)
    spoken: dict[str, Tier] = {}
    spans: dict[str, set[tuple[float, float]]] = defaultdict(set)
    for tier in sorted(tiers, key=doubt):
        own = {(annotation.start, annotation.end) for annotation in tier.filled}
        if (rival := spoken.setdefault(speakers[tier], tier)) is not tier:
            alongside = sum(bool(one and one.value) for one in covering(tier.filled, rival.annotations))
            copy = 2 * alongside > len(tier.filled)
        else:
            odd_type = not tier.participant and bool(kinds) and tier.kind not in kinds
            foreign = odd_type and not names.says(names.SPEECH, tier)
            copy = foreign or len(own & spans[tier.participant]) > 0.8 * len(own)
        if not copy:
            kept.add(tier)
            spans[tier.participant] |= own
            spans[""] |= own
    return [tier for tier in tiers if tier in kept]


def language_tiers(tiers: list[Tier], speech: list[Tier], source: Source, options: ReadOptions) -> dict[Tier, Tier]:
    """For each speech tier that has one, the tier with its languages: below it, or its speaker's, or everyone's."""
    others = [tier for tier in tiers if tier not in speech]
    people = set(map(names.owner, speech))
    if options.language_tiers:
        if not (found := _named(others, options.language_tiers)):
            listed = ", ".join(tier.name for tier in others[:20]) or "none"
            raise InputError(f"`language_tiers=` names none of its tiers. Beside the speech it has {listed}.", source)
    else:
        found = [tier for tier in others if tier.values and _holds_languages(tier, people, options)]
    found.sort(key=lambda tier: (len(tier.values), tier.name))
    by_root = {tier.lineage()[-1]: tier for tier in found}
    by_owner = {
        names.owner(tier) if names.owner(tier) in people or tier.participant else "": tier
        for tier in found
        if tier.parent is None
    }
    pairs = {
        tier: by_root.get(tier.lineage()[-1]) or by_owner.get(names.owner(tier)) or by_owner.get("") for tier in speech
    }
    return {tier: languages for tier, languages in pairs.items() if languages}


def _holds_languages(tier: Tier, people: set[str], options: ReadOptions) -> bool:
    uses = Counter(tag for value in tier.values for tag in value.split())
    if len(uses) > 40:
        return False
    if names.is_about_language(tier) and not names.says(names.TRANSLATION, tier):
        return True
    share = sum(count for tag, count in uses.items() if tag not in people and _is_code(tag, options)) / uses.total()
    return share > (0.5 if tier.parent else 0.9) and not names.says(names.SPEECH, tier, kind=False)
