"""How much each speaker uses and mixes the languages in each conversation, and the outcomes that follow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import COLUMNS
from dialogcs.mixing import mixing_totals
from dialogcs.mixing.indices import main_languages
from dialogcs.turns.attributes import Attributes

MIN_WORDS = 5
"""The fewest language words from which someone's use of the languages is judged."""

_PATTERNS = ("insertion", "alternation", "tag")
_PARTICIPANT = ["conversation", "speaker"]


class Outcome(NamedTuple):
    """A ``total`` out of a ``base`` for each speaker in each conversation. Their ratio is at most ``highest``.

    One that ``mirrors`` another is 1 less that one, as the share of the second of two languages is.
    """

    name: str
    total: np.ndarray
    base: np.ndarray
    highest: float = 1
    mirrors: bool = False


def count_usage(transcripts: Transcripts, mixing: pd.DataFrame) -> pd.DataFrame:
    """A row of counts for each speaker in each conversation. ``mixing`` has a row for each utterance.

    The utterances' own columns are kept where they never change while a speaker talks: they may be attributes.
    """
    summed = ["language_words", *mixing.filter(regex="^words_"), "mixed", *(f"has_{one}" for one in _PATTERNS)]
    spoken = (mixing["measured"] & ((mixing["language_words"] > 0) | mixing["mixed"])).to_numpy(bool)
    counts = mixing.loc[spoken, [*_PARTICIPANT, *summed]].groupby(_PARTICIPANT).sum()
    counts = counts.join(mixing_totals(transcripts).set_index(_PARTICIPANT))
    utterances = transcripts.utterances
    own = utterances.columns.difference([*COLUMNS["utterances"], "line", "withheld", *counts], sort=False)
    steady = list(filter(Attributes(utterances).is_steady, own))
    return counts.join(
        utterances[[*_PARTICIPANT, *steady]].drop_duplicates(_PARTICIPANT).set_index(_PARTICIPANT)
    ).reset_index()


def merge_counts(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The counts of all the parts of a corpus, in an order that does not depend on theirs."""
    counts = pd.concat(parts).sort_values(_PARTICIPANT, ignore_index=True)
    return counts.fillna(dict.fromkeys(counts.filter(regex="^words_"), 0))


def outcomes_of(counts: pd.DataFrame) -> list[Outcome]:
    """Each main language's share of their words; mixing; and each way of mixing, among the mixed utterances."""

    def column(name: str) -> np.ndarray:
        return counts[name].to_numpy(float)

    words = counts.filter(regex="^words_").sum().rename(lambda name: name.removeprefix("words_"))
    languages = main_languages(words)
    in_any = sum(column(f"words_{code}") for code in languages)
    shares = [
        Outcome(f"share_{code}", column(f"words_{code}"), np.asarray(in_any), mirrors=(place, len(languages)) == (1, 2))
        for place, code in enumerate(languages)
    ]
    return [
        *shares,
        Outcome("mixed_share", column("mixed_utterances"), column("utterances")),
        Outcome("cmi", column("cmi_total"), column("utterances"), highest=100),
        *(Outcome(f"{pattern}_share", column(f"has_{pattern}"), column("mixed")) for pattern in _PATTERNS),
    ]
