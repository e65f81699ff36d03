"""From tiers to a conversation: the one way for ELAN, Praat, EXMARaLDA and Transcriber."""

from collections import defaultdict
from collections.abc import Mapping
from math import nan
from typing import Any

import numpy as np

from corpora_adapters import limits
from corpora_adapters.building.accounting import count_words, lost_speakers
from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.talk import UNKNOWN, noted
from corpora_adapters.formats.tiers import names
from corpora_adapters.formats.tiers.choice import language_tiers, speech_tiers
from corpora_adapters.formats.tiers.languages import Tagged, tagged
from corpora_adapters.formats.tiers.model import Annotation, Tier
from corpora_adapters.formats.tiers.tokens import tagged_tokens
from corpora_adapters.formats.tiers.utterances import Utterance, is_silence, renderings, utterances_of
from corpora_adapters.formats.tiers.xml import XmlFile
from corpora_adapters.language.speech import spoken_tokens
from corpora_adapters.options import ReadOptions
from corpora_adapters.speakers.in_file import file_speakers

__all__ = ["Annotation", "Tier", "XmlFile", "tiers_document"]

_OWN_COLUMNS = ("conversation", "utterance", "speaker", "text", "reply_to", "start", "end", "line", "tier", "withheld")


def tiers_document(
    tiers: list[Tier],
    source: Source,
    options: ReadOptions,
    notes: list[Note],
    *,
    people: Mapping[str, Mapping[str, Any]] | None = None,
    timed: bool = True,
) -> Document:
    """One conversation, with the utterances of its speech tiers in the order of their starts.

    Args:
        people: The attributes of speakers, by name.
        timed: Whether the times are real, and do not only give the order.
    """
    if len(tiers) > limits.MAX_TIERS:
        raise InputError(f"it has more than the limit of {limits.MAX_TIERS} tiers.", source)
    speech = speech_tiers(tiers, source, options)
    languages = language_tiers(tiers, speech, source, options)
    used = {one for tier in (*speech, *languages.values()) for one in tier.lineage()}
    others = [tier for tier in tiers if tier not in used and tier.values]
    said = [utterance for tier in speech for utterance in utterances_of(tier, options)]
    if not said:
        raise InputError("its speech tiers hold only pauses.", source)
    said.sort(key=lambda utterance: utterance.parts[0].place[0])
    columns, unread = renderings(others, speech, said)
    notes += _notes(speech, others, unread, said)
    notes += lost_speakers([tier.participant for tier in others if tier.participant], map(names.owner, speech))

    speaker_of = {tier: name or tier.name or UNKNOWN for tier, name in names.speakers(speech).items()}
    ids, speakers = file_speakers([speaker_of[one.tier] for one in said], source)
    for attribute in dict.fromkeys(key for person in (people or {}).values() for key in person):
        known = [(people or {}).get(name, {}).get(attribute) for name in speakers["name"]]
        speakers.setdefault(attribute, np.array(known, dtype=object))
    texts = [_joined(one, {}).text for one in said]
    utterances = {
        "conversation": [source.label] * len(said),
        "speaker": ids,
        "text": texts,
        "start": np.array([one.parts[0].start if timed else nan for one in said]),
        "end": np.array([one.parts[-1].end if timed else nan for one in said]),
        "line": np.array([one.parts[0].line for one in said]),
        "tier": [one.tier.name for one in said],
        **{f"tier_{name}" if name in _OWN_COLUMNS else name: column for name, column in columns.items()},
    }
    if "www" in texts:
        utterances["withheld"] = [text == "www" for text in texts]
    placed = _by_own_tier(speaker_of)
    placed |= {one: Tagged(one.value, one.stretches) for tier in speech for one in tier.filled if one.stretches}
    for tier, language_tier in languages.items():
        placed |= {one: own for one, own in tagged(tier, language_tier, tiers).items() if own.stretches or own.unplaced}
    if not placed:
        return Document(utterances, spoken_tokens(texts, notes, options=options), speakers, notes=notes)
    message = "a language tag covers part of an utterance, and nothing shows which words. They were left untagged."
    notes += noted("unplaced tag", message, [one.line for one, own in placed.items() if own.unplaced])
    tokens = tagged_tokens([_joined(one, placed) for one in said], options, notes)
    return Document(utterances, tokens, speakers, notes=notes)


def _notes(speech: list[Tier], others: list[Tier], unread: list[Annotation], said: list[Utterance]) -> list[Note]:
    listed = ", ".join(tier.name for tier in others[:30])
    words = count_words(one.value for one in unread)
    message = (
        f"not read as speech, but kept as columns where they go with it: {listed}. To choose the tiers, give `tiers=`."
    )
    notes = [Note("other tiers", message, times=len(others), words=words)] if others else []
    empty = [one.line for tier in speech for one in tier.annotations if not one.value or is_silence(one)]
    notes += noted("empty annotation", "an annotation with no text, or only a pause, was left out.", empty)
    joined = [one.parts[0].line for one in said if len(one.parts) > 1]
    message = "words and pieces were joined into utterances, which end at a silence (`pause=`)."
    return notes + noted("joined annotations", message, joined)


def _by_own_tier(speaker_of: dict[Tier, str]) -> dict[Annotation, Tagged]:
    """Where a speaker has a tier for each language. A speaker's only tier says no more than what is usual."""
    own: dict[str, dict[Tier, str]] = defaultdict(dict)
    for tier, speaker in speaker_of.items():
        own[speaker][tier] = tier.language if tier.language not in ("", "und") else names.language_in_name(tier)
    return {
        one: Tagged(one.value, ((0, len(one.value), language),))
        for languages in own.values()
        if len(set(languages.values()) - {""}) > 1
        for tier, language in languages.items()
        for one in tier.filled
    }


def _joined(utterance: Utterance, placed: dict[Annotation, Tagged]) -> Tagged:
    pieces, stretches, length, subdivided = [], [], 0, False
    for part in utterance.parts:
        own = placed.get(part) or Tagged(part.value)
        stretches += [(length + start, length + end, tag) for start, end, tag in own.stretches]
        pieces.append(own.text if part.runs_on else own.text + " ")
        length += len(pieces[-1])
        subdivided |= own.subdivided
    return Tagged("".join(pieces).rstrip(), tuple(stretches), subdivided)
