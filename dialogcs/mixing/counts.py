"""Counts of one part of a corpus. Merged, those of all parts give the same indices as the whole would."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import run_starts
from dialogcs.mixing.indices import Weights, index_table, level_ratios, main_languages
from dialogcs.mixing.tally import Tally, tally_units, utterance_sums
from dialogcs.mixing.units import find_units
from dialogcs.mixing.words import Words
from dialogcs.turns.segmentation import Segmentation

ADDITIVE = ("conversation", "speaker", "dyad")
BLOCKS = 20
SHORTEST_BLOCK = 10


@dataclass
class MixingCounts:
    """What ``count_words`` gives: small, additive and picklable.

    Attributes:
        tallies: The counts by each kind of unit. A speaker has a row for each of their conversations.
        languages: The number of words in each language.
        untagged: The number of utterances that have no language tags.
        blocks: If there is only one conversation, and it is long enough, its sums in 20 successive blocks.
    """

    tallies: dict[str, Tally]
    languages: pd.Series
    untagged: int = 0
    blocks: dict[str, np.ndarray] | None = None

    @staticmethod
    def merge(parts: Iterable["MixingCounts"]) -> "MixingCounts":
        """The counts of all the parts, each of which holds whole conversations."""
        every = list(parts)
        if len(every) == 1:
            return every[0]
        return MixingCounts(
            {by: Tally.merge([part.tallies[by] for part in every]) for by in every[0].tallies},
            pd.concat([part.languages for part in every]).groupby(level=0).sum(),
            sum(part.untagged for part in every),
        )

    def tally(self, by: str) -> Tally:
        if by == "corpus":
            return Tally.merge([self.tallies["conversation"]], keys=[])
        return Tally.merge([self.tallies[by]], keys=[by]) if by == "speaker" else self.tallies[by]

    def metrics(self, by: str = "corpus", weights: Weights | None = None) -> pd.DataFrame:
        """The table of ``mixing_metrics``, without attributes."""
        table = index_table(self.tally(by), main_languages(self.languages), weights or Weights())
        if "matrix_language" in table:  # An utterance's δ depends on the one before, which its own sums do not.
            table["delta"], table["matrix_language"] = table.pop("changed"), table.pop("matrix_language")
        return table


def _blocks(words: Words) -> dict[str, np.ndarray] | None:
    rows = np.flatnonzero(words.measured)
    if len(words.conversations) > 1 or len(rows) < BLOCKS * SHORTEST_BLOCK:
        return None
    block = np.arange(len(rows)) * BLOCKS // len(rows)
    sums = utterance_sums(words, rows, run_starts(words.conversation[rows]))
    return {name: np.bincount(block, terms) for name, terms in sums.items()}


def count_words(words: Words, by: Sequence[str] = ADDITIVE, turns: Segmentation | None = None) -> MixingCounts:
    """Count one part of a corpus by conversation, and by the other units that ``by`` names."""
    kinds = dict.fromkeys(["conversation", *(unit for unit in by if unit != "corpus")])
    tallies = {unit: tally_units(words, *find_units(words, unit, turns)) for unit in kinds}
    return MixingCounts(tallies, words.language_totals(), int(words.untagged.sum()), _blocks(words))


def mixing_totals(transcripts: Transcripts, vocalisations: Iterable[str] = ()) -> pd.DataFrame:
    """For each speaker in each conversation, the totals that ``mixed_share`` and ``cmi`` are the means of.

    Both are means over ``utterances``: of ``mixed_utterances`` and of ``cmi_total``.

    Example:
        >>> from corpora_adapters import read
        >>> mixing_totals(read("examples/kitchen.csv")).columns.tolist()
        ['speaker', 'conversation', 'utterances', 'mixed_utterances', 'cmi_total']
    """
    words = Words(transcripts, vocalisations=vocalisations)
    tally = tally_units(words, *find_units(words, "speaker"))
    ratios = level_ratios(tally.sums, Weights())
    mixed, utterances = ratios["mixed_share"]
    return tally.keys.assign(utterances=utterances, mixed_utterances=mixed, cmi_total=ratios["cmi"][0])
