"""From a speech tier's annotations to utterances, with their translations, glosses and codes."""

import re
from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from corpora_adapters.formats.tiers import names
from corpora_adapters.formats.tiers.model import Annotation, Tier, under
from corpora_adapters.language.commonness import RUNNING_TEXT, commonness, words_of
from corpora_adapters.language.notation import PAUSE
from corpora_adapters.language.tags import language_code
from corpora_adapters.options import ReadOptions

_SILENCE = re.compile(rf"(?:{PAUSE}|\s)+|sil|sp|spn|<(?:p:|sil|eps|SIL|p)>|[#_]")
_WHOLE = re.compile(r"utt(erances?)?|sentences?|phrases?")
_SENTENCE_END = re.compile(r"[.?!…˙;]\W{0,3}$")


class Utterance(NamedTuple):
    """One annotation of a tier, or several in a row."""

    tier: Tier
    parts: list[Annotation]


def is_silence(annotation: Annotation) -> bool:
    """Whether it has nothing but a pause, or an aligner's label for one."""
    return bool(_SILENCE.fullmatch(annotation.value))


def utterances_of(tier: Tier, options: ReadOptions) -> list[Utterance]:
    """An annotation each, unless they are words or the pieces of a timeline.

    Those are joined: by the annotation that they divide, or else up to a silence of ``pause`` seconds or the end of
    a sentence.
    """
    spoken = [one for one in tier.filled if not is_silence(one)]
    if tier.constraint == "Symbolic_Subdivision" or (tier.holds_words and tier.constraint == "Time_Subdivision"):
        return [Utterance(tier, list(parts)) for _, parts in groupby(spoken, lambda one: one.parent)]
    if not (tier.cut_at_overlaps or _is_word_aligned(tier, spoken)):
        return [Utterance(tier, [one]) for one in spoken]
    found, pause = list[Utterance](), options.pause
    for before, one in zip([None, *spoken], spoken, strict=False):
        if before and round(one.start - before.end, 6) < pause and not _SENTENCE_END.search(before.value):
            found[-1].parts.append(one)
        else:
            found.append(Utterance(tier, [one]))
    return found


def _is_word_aligned(tier: Tier, spoken: list[Annotation]) -> bool:
    """A listener's tier has single words too, but they are whole utterances, which are longer or are called so."""
    whole = tier.is_speech or tier.constraint == "Symbolic_Association" or names.says(_WHOLE, tier)
    return tier.holds_words and not whole and 2 * sum(one.end - one.start <= 1 for one in spoken) > len(spoken)


def renderings(
    others: list[Tier], speech: list[Tier], said: list[Utterance]
) -> tuple[dict[str, list[str | None]], list[Annotation]]:
    """The other tiers as columns of the utterances, and their annotations that have no place in one.

    Translations and glosses are the columns ``translation`` and ``gloss``. Of two tiers for one, the first counts.
    """
    speakers, unplaced = set(names.speakers(speech).values()), list[Annotation]()
    row_of: dict[Annotation | None, int] = {part: row for row, utterance in enumerate(said) for part in utterance.parts}
    columns: dict[str, list[str | None]] = {}
    for tier in others:
        if (role := _role(tier) or names.column_name(tier, speakers)) is None:
            unplaced += [] if tier.holds_words or tier.parent else tier.filled
            continue
        rows: dict[Annotation, tuple[float, int]] = {}  # Where speakers overlap, the one that starts nearest.
        for spoken in _rendered(tier, speech):
            for part, own in under(tier, spoken).items():
                for one in own if part in row_of else ():
                    rival = abs(said[row_of[part]].parts[0].place[0] - one.place[0]), row_of[part]
                    rows[one] = min(rival, rows.get(one, rival))
        texts: dict[int, list[Annotation]] = defaultdict(list)
        for one in tier.filled:
            (texts[rows[one][1]] if one in rows else unplaced).append(one)
        for row, own in texts.items():
            column = columns.get(role) or columns.setdefault(role, [None] * len(said))
            unplaced += own if column[row] else []
            column[row] = column[row] or " ".join(one.value for one in own)
    return columns, unplaced


def _role(tier: Tier) -> str | None:
    glossing = names.says(names.GLOSS, tier)
    if names.says(names.TRANSLATION, tier) or (glossing and "phrase" in names.words(tier)):  # FLEx's phrase-gls.
        return "translation"
    if glossing:
        return "gloss"
    if not (language := names.language_in_name(tier)):
        return None
    # EXMARaLDA's nv is no translation into Navajo.
    in_it = commonness(words_of(" ".join(tier.values[:200])), language_code(language)) > RUNNING_TEXT
    return "translation" if in_it and any(" " in value for value in tier.values) else None


def _rendered(tier: Tier, speech: list[Tier]) -> list[Tier]:
    """The speech tiers that it may render: that of its family, or else its speaker's, or else any."""
    family = [one for one in speech if one.lineage()[-1] is tier.lineage()[-1]]
    return family or [one for one in speech if names.owner(one) == names.owner(tier) != ""] or speech
