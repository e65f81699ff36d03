"""Counts of one part of a corpus. Merged, those of all parts give the same indices as the whole would."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import run_starts
from dialogcs.errors import AnalysisError
from dialogcs.mixing.indices import Weights, index_table, main_languages
from dialogcs.mixing.tally import Tally, tally_units, utterance_sums
from dialogcs.mixing.units import check_unit, find_units
from dialogcs.mixing.words import Words
from dialogcs.turns.segmentation import Segmentation

__all__ = ["MixingCounts", "count_mixing", "count_words", "in_parts"]

ADDITIVE = ("conversation", "speaker", "dyad")
BLOCKS = 20
SHORTEST_BLOCK = 10
TOKENS_AT_ONCE = 250_000


@dataclass
class MixingCounts:
    """What ``count_mixing`` gives: small, additive and picklable.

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
        if not every:
            raise AnalysisError("there are no counts to merge.")
        if len(every) == 1:
            return every[0]
        shared = [by for by in every[0].tallies if all(by in part.tallies for part in every)]
        return MixingCounts(
            {by: Tally.merge([part.tallies[by] for part in every]) for by in shared},
            pd.concat([part.languages for part in every]).groupby(level=0).sum(),
            sum(part.untagged for part in every),
        )

    def tally(self, by: str) -> Tally:
        by = check_unit(by, (*self.tallies, "corpus"))
        if by == "corpus":
            return Tally.merge([self.tallies["conversation"]], keys=[])
        return Tally.merge([self.tallies[by]], keys=[by]) if by == "speaker" else self.tallies[by]

    def metrics(self, by: str = "corpus", weights: Weights | None = None) -> pd.DataFrame:
        """The table of ``mixing_metrics``, without attributes."""
        return index_table(self.tally(by), main_languages(self.languages), weights or Weights())


def _blocks(words: Words) -> dict[str, np.ndarray] | None:
    rows = np.flatnonzero(words.measured)
    if len(words.conversations) > 1 or len(rows) < BLOCKS * SHORTEST_BLOCK:
        return None
    block = np.arange(len(rows)) * BLOCKS // len(rows)
    sums = utterance_sums(words, rows, run_starts(words.conversation[rows]))
    return {name: np.bincount(block, terms) for name, terms in sums.items()}


def count_words(words: Words, by: Sequence[str] = ADDITIVE, turns: Segmentation | None = None) -> MixingCounts:
    """As ``count_mixing``, for words that are coded already."""
    kinds = dict.fromkeys(["conversation", *(check_unit(unit, (*ADDITIVE, "corpus")) for unit in by)])
    tallies = {
        unit: tally_units(words, *find_units(words, "member" if unit == "speaker" else unit, turns))
        for unit in kinds
        if unit != "corpus"
    }
    return MixingCounts(tallies, words.language_totals(), int(words.untagged.sum()), _blocks(words))


def count_mixing(
    transcripts: Transcripts,
    by: str | Sequence[str] = ADDITIVE,
    *,
    ambiguous: bool = False,
    vocalisations: Iterable[str] = (),
) -> MixingCounts:
    """Count one part of a corpus by conversation, and by speaker and dyad if ``by`` names them.

    Args:
        ambiguous, vocalisations: As in ``mixing_metrics``.

    Returns:
        Counts that ``MixingCounts.merge`` adds to those of other conversations.

    Example:
        >>> from corpora_adapters import read
        >>> count_mixing(read("examples/kitchen.csv")).metrics("speaker")["speaker"].tolist()
        ['Rosa', 'Teo']
    """
    vocalisations = vocalisations if isinstance(vocalisations, str) else tuple(vocalisations)
    units = [by] if isinstance(by, str) else by
    parts = in_parts(Transcripts.of(transcripts))
    return MixingCounts.merge(count_words(Words(part, ambiguous, vocalisations), units) for part in parts)


def _conversation_starts(table: pd.DataFrame) -> pd.Series:
    """Where each run of one conversation begins, by its name."""
    names = table["conversation"].array
    starts = np.append(0, np.flatnonzero(names[1:] != names[:-1]) + 1)
    return pd.Series(starts, np.asarray(names[starts]))


def in_parts(transcripts: Transcripts) -> Iterator[Transcripts]:
    """Views of whole conversations, so that coding a large corpus takes little memory beside its own."""
    tokens, utterances = transcripts.tokens, transcripts.utterances
    if len(tokens) <= TOKENS_AT_ONCE or utterances.empty:
        yield transcripts
        return
    token_starts, row_starts = _conversation_starts(tokens), _conversation_starts(utterances)
    contiguous = token_starts.index.is_unique and row_starts.index.is_unique
    if not (contiguous and row_starts.reindex(token_starts.index).is_monotonic_increasing):  # Sorted anew, or filtered.
        yield transcripts
        return
    cuts = token_starts[run_starts(token_starts.to_numpy() // TOKENS_AT_ONCE)][1:]
    bounds = [(0, 0), *zip(cuts, row_starts[cuts.index], strict=True), (len(tokens), len(utterances))]
    for (token, row), (token_stop, row_stop) in pairwise(bounds):
        yield replace(transcripts, tokens=tokens.iloc[token:token_stop], utterances=utterances.iloc[row:row_stop])
