"""What the tables of mixing show, in words."""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import NamedTuple

import pandas as pd

from dialogcs.mixing.switches import count_kinds
from dialogcs.wording import count, interval, listing, percent

__all__ = ["MixingNote", "Topic", "ambiguity_notes", "automatic_notes", "kinds_in_words", "level_in_words"]

_KINDS = {
    "between sentences": "between sentences",
    "insertion": "insertions of a word or phrase",
    "alternation": "alternations of clauses or adjuncts",
    "tag": "tags such as “you know”",
    "mixed word": "within a word",
    "unclear": "unclear",
}


class Topic(StrEnum):
    """What a note is about."""

    AMBIGUOUS = auto()
    AUTOMATIC = auto()
    LOANS = auto()
    NO_MIXED_SENTENCE = auto()
    NO_POS = auto()
    NO_MODEL = auto()


class MixingNote(NamedTuple):
    topic: Topic
    text: str


def level_in_words(row: pd.Series) -> str:
    """A sentence on a row of the table ``mixing``."""
    limits = ""
    if pd.notna(row.get("mixed_share_low")):
        ends = interval(percent(row["mixed_share_low"]), percent(row["mixed_share_high"]))
        limits = f" (95% interval {ends}, {row['intervals']})"
    return f"Of {count(row['utterances'], 'transcribed utterance')}, {percent(row['mixed_share'])} are mixed{limits}."


def kinds_in_words(switch_types: pd.DataFrame) -> str:
    """A sentence on the table ``switch_types`` of one corpus."""
    kinds = count_kinds(switch_types)
    shares = [f"{percent(kinds[kind] / kinds.sum())} are {words}" for kind, words in _KINDS.items() if kinds[kind]]
    return f"Of {count(kinds.sum(), 'switch', 'switches')}, {listing(shares)}." if shares else "Nobody switches."


def ambiguity_notes(ours: pd.Series, published: pd.Series) -> list[MixingNote]:
    """A note if, by the published definition, over a tenth of the mixed utterances have only an ambiguous word."""
    if 10 * ours["mixed_utterances"] >= 9 * published["mixed_utterances"]:
        return []
    text = (
        "Words that could be of either language are not counted as mixing. Gambäck and Das do count them, and by "
        f"their definition {published['mixed_share']:.1%} of utterances are mixed, CMI is {published['cmi']:.2f} and "
        f"C_c is {published['cc']:.2f} (mixing_published.csv). Use those figures only to compare with their table."
    )
    return [MixingNote(Topic.AMBIGUOUS, text)]


def automatic_notes(shares: Mapping[str, float]) -> list[MixingNote]:
    """A note if any corpus has a share of automatic tags."""
    told = [f"{share:.1%} of the words in {name}" for name, share in shares.items() if share]
    text = (
        f"Language tags are automatic for {', '.join(told)}. The figures include the tagger's errors, and the "
        "intervals do not allow for them. `dialogcs tag` can list the words to check."
    )
    return [MixingNote(Topic.AUTOMATIC, text)] if told else []
