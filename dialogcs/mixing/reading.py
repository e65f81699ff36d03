"""What the tables of mixing show, in words."""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import NamedTuple

import pandas as pd

from corpora_adapters.interface import language_name
from dialogcs.mixing.indices import MAIN_SHARE
from dialogcs.mixing.sites import ANY
from dialogcs.mixing.switches import count_kinds
from dialogcs.wording import count, interval, listing, number, percent

_KINDS = {
    "between sentences": "between sentences",
    "insertion": "insertions of a word or phrase",
    "alternation": "alternations of clauses or adjuncts",
    "tag": "tags such as “you know”",
    "mixed word": "within a word",
    "unclear": "unclear",
}
_PARTS_OF_SPEECH = {
    "ADJ": "adjective",
    "ADP": "adposition",
    "ADV": "adverb",
    "AUX": "auxiliary",
    "CCONJ": "conjunction",
    "DET": "determiner",
    "INTJ": "interjection",
    "NOUN": "noun",
    "NUM": "numeral",
    "PART": "particle",
    "PRON": "pronoun",
    "PROPN": "name",
    "SCONJ": "subordinator",
    "VERB": "verb",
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
    """Sentences on the table ``switch_types`` of one corpus."""
    kinds = count_kinds(switch_types)
    shares = [f"{percent(kinds[kind] / kinds.sum())} are {words}" for kind, words in _KINDS.items() if kinds[kind]]
    if not shares:
        return "Nobody switches."
    said = f"Of {count(kinds.sum(), 'switch', 'switches')}, {listing(shares)}. A switch and its return count once."
    if between := switch_types.loc[~switch_types["same_speaker"].astype(bool), "switches"].sum():
        said += (
            f" Of those between sentences, {number(between)} {'is' if between == 1 else 'are'} at a change of speaker."
        )
    if repairs := switch_types.loc[switch_types["repair"].astype(bool), "switches"].sum():
        said += f" {count(repairs, 'switch crosses', 'switches cross')} a repair, where the speaker began again."
    return said


def site_in_words(row: pd.Series) -> str:
    """A site's name, such as "Spanish determiner → noun"."""
    if row["pos"] == ANY:
        return f"{language_name(row['language_before'])}, all sites"
    before, after = (_PARTS_OF_SPEECH.get(row[name], "unclassified word") for name in ("pos_before", "pos"))
    return f"{language_name(row['language_before'])} {before} → {after}"


def sites_in_words(sites: pd.DataFrame) -> str:
    """A paragraph on the table ``switch_sites`` of one corpus."""
    overall, tagged = sites[sites["pos"] == ANY], sites[sites["pos"] != ANY]
    if not overall["switches"].any():
        return "No switch falls between two successive words of a sentence."
    main = overall[overall["boundaries"] >= MAIN_SHARE * overall["boundaries"].sum()]
    rates = [f"from {language_name(row['language_before'])} at {_rate(row)}" for _, row in main.iterrows()]
    said = [f"Inside sentences, and counting returns, speakers switched {listing(rates)}."]
    if tagged["switches"].any():
        top = tagged.iloc[0]
        alike = tagged[(tagged["pos_before"] == top["pos_before"]) & (tagged["pos"] == top["pos"])]
        said.append(f"No site had more switches than “{site_in_words(top)}”, with {_rate(top)}.")
        said += [f"“{site_in_words(row)}” had {_rate(row)}." for _, row in alike[1:2].iterrows()]
    elif tagged.empty:
        said.append("To tell the sites apart, give the words parts of speech with `pos=`.")
    if left_out := overall["left_out"].sum():
        said.append(f"This leaves out {count(left_out, 'boundary', 'boundaries')} across a repair or unclear speech.")
    if automatic := overall["pos_automatic"].sum() / overall["boundaries"].sum():
        said.append(f"Parts of speech are automatic at {percent(automatic, 0)} of the boundaries; check a sample.")
    return " ".join(said)


def _rate(row: pd.Series) -> str:
    limits = (
        f"; 95% interval {interval(percent(row['ci_low']), percent(row['ci_high']))}" if pd.notna(row["ci_low"]) else ""
    )
    boundaries = count(row["boundaries"], "boundary", "boundaries")
    return f"{number(row['switches'])} of {boundaries} ({percent(row['rate'])}{limits})"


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


def automatic_notes(what: str, shares: Mapping[str, float]) -> list[MixingNote]:
    """A note if any corpus has a share of words whose language tags, or parts of speech, are automatic."""
    told = [f"{share:.1%} of the words in {name}" for name, share in shares.items() if share]
    text = (
        f"{what} are automatic for {', '.join(told)}. The figures include the tagger's errors, and the "
        "intervals do not allow for them. `dialogcs tag` can list the words to check."
    )
    return [MixingNote(Topic.AUTOMATIC, text)] if told else []
