"""How mixed each utterance, turn, speaker, dyad, conversation or corpus is."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import GrowingColumns, as_table, run_starts
from dialogcs.errors import DialogcsWarning
from dialogcs.mixing.arrays import named
from dialogcs.mixing.counts import count_mixing, in_parts
from dialogcs.mixing.groups import Described
from dialogcs.mixing.indices import Weights, index_table, main_languages
from dialogcs.mixing.tally import Tally, follow_matrix, tally_units
from dialogcs.mixing.units import as_unit, check_unit, find_units, names_in, turns_of
from dialogcs.mixing.words import Words, check_tags
from dialogcs.turns.segmentation import Exclusion

__all__ = ["measure_words", "mixing_metrics", "span_lengths"]


def _tally(words: Words, by: str) -> Tally:
    turns = turns_of(words) if by in ("turn", "dyad") else None
    if turns is not None:
        alone = turns.excluded.loc[turns.excluded["reason"] == Exclusion.ONE_SPEAKER, "conversation"]
        if len(alone):
            message = (
                f"{len(alone):,} conversation(s) with only one speaker have no turns or dyads and are left out, "
                f"such as {alone.iloc[0]!r}."
            )
            warnings.warn(message, DialogcsWarning, stacklevel=4)
    return tally_units(words, *find_units(words, by, turns))


def measure_words(words: Words, by: str, weights: Weights, main: list[str] | None = None) -> pd.DataFrame:
    """As ``mixing_metrics``, for words that are coded already. ``main`` are the whole corpus's main languages."""
    table = index_table(_tally(words, by), main or main_languages(words.language_totals()), weights)
    if by == "utterance":
        matrix, delta = follow_matrix(words.majority[0], run_starts(words.conversation))
        table["delta"] = np.where(words.measured, delta, np.nan)
        table["matrix_language"] = named(np.where(words.language_words > 0, matrix, -1), words.languages)
    return table


def _measure_parts(parts: list[Transcripts], by: str, weights: Weights, code: Callable[..., Words]) -> pd.DataFrame:
    """``measure_words`` of a large corpus, with one part coded at a time, and the table never held twice.

    The M-index and the shares go by the whole corpus's main languages. These are taken to be the first part's,
    and if that proves wrong, all is measured again.
    """
    main = None
    while True:
        table, totals, untagged = GrowingColumns(room=sum(len(part.utterances) for part in parts)), [], 0
        for words in map(code, parts):
            totals.append(words.language_totals())
            untagged += words.untagged.sum()
            main = main_languages(totals[0]) if main is None else main
            table.add(measure_words(words, by, weights, main))
            del words  # Before the next part is coded.
        languages = pd.concat(totals).groupby(level=0).sum()
        if main == main_languages(languages):
            check_tags(untagged, languages.sum())
            return as_table(table.take())
        main = main_languages(languages)


def mixing_metrics(
    transcripts: Transcripts,
    by: str | Sequence[str] = "corpus",
    *,
    w_m: float | None = None,
    w_p: float | None = None,
    w_s: float = 5 / 6,
    ambiguous: bool = False,
    vocalisations: Iterable[str] = (),
) -> pd.DataFrame:
    """A row of mixing indices for each unit, which is read as a text of its own.

    No span, switch or matrix language carries from one conversation into another. Untranscribed utterances are
    left out; an utterance without a word of any language has CMI and C_u 0. What is undefined is NaN.

    Args:
        by: ``utterance``, ``turn``, ``speaker``, ``dyad``, ``conversation`` or ``corpus``; or one or more
            attributes of speakers or conversations, such as ``sex`` or ``["role", "condition"]``.
        w_m, w_p: C_u's weights for words outside the matrix language and for switch points. They add up to 1.
        w_s: C_c's weight for the share of mixed utterances.
        ambiguous: Whether words of undetermined language count in N and against the matrix language. They do in
            Gambäck and Das's definition, so set this to compare with their table.
        vocalisations: Words to treat as belonging to no language, such as *mm* and *uh*.

    Returns:
        The unit's name, counts, and:

        - ``cmi``, ``cmi_mixed``, ``cmi_pooled``: ``100·(N - max)/N``, as a mean over all utterances, over the
          mixed ones, and of the unit as one text.
        - ``c_u``: the mean of ``100·(w_m·(N - max) + w_p·P)/N``. ``c_avg`` and ``c_avg_mixed`` add ``100·w_p·δ``
          for mixed utterances, as the published table does.
        - ``p_avg``, ``p_avg_mixed``: the mean of P, the switch points inside an utterance.
        - ``delta``: the share of utterances whose matrix language is not that of the one before. By utterance it
          is 0 or 1, and stands beside ``matrix_language``.
        - ``cc``, comparable with the published table, and ``cc_all_switches``, as the equation is printed.
        - ``m_index``, ``i_index``, ``burstiness``, ``memory``, ``language_entropy``, ``span_entropy``,
          ``span_mean``, ``span_sd`` and ``share_eng`` and so on, over language words only.

        A speaker's or conversation's attributes follow. A group has its ``speakers`` and ``conversations`` counted.

    Raises:
        AnalysisError: If no word has a language tag.

    Example:
        >>> from corpora_adapters import read
        >>> mixing_metrics(read("examples/kitchen.csv"), by="speaker")[["speaker", "cmi", "i_index"]].round(2)
          speaker    cmi  i_index
        0    Rosa  21.67     0.33
        1     Teo  22.50     0.23
    """
    unit, weights, transcripts = as_unit(by), Weights.given(w_m, w_p, w_s), Transcripts.of(transcripts)
    if unit in ("utterance", "turn") and len(parts := list(in_parts(transcripts))) > 1:
        return _measure_parts(parts, unit, weights, partial(Words, ambiguous=ambiguous, vocalisations=vocalisations))
    if unit in ("utterance", "turn", "dyad"):
        return measure_words(Words(transcripts, ambiguous, vocalisations).require_tags(), unit, weights)
    counts = count_mixing(transcripts, unit or "speaker", ambiguous=ambiguous, vocalisations=vocalisations)
    check_tags(counts.untagged, counts.languages.sum())
    if unit is None:
        return Described.of(transcripts, names_in(by)).grouped(counts, names_in(by), weights)
    table = counts.metrics(unit, weights)
    return table if unit == "corpus" else Described.of(transcripts).beside(table, unit)


def span_lengths(transcripts: Transcripts, by: str = "corpus", *, vocalisations: Iterable[str] = ()) -> pd.DataFrame:
    """The number of ``spans`` of each ``language`` and ``length`` in each unit.

    A span is a longest run of language words in one language.

    Args:
        by, vocalisations: As in ``mixing_metrics``.

    Returns:
        The unit's name, ``language``, ``length`` and ``spans``.

    Example:
        >>> from corpora_adapters import read
        >>> span_lengths(read("examples/kitchen.csv")).head(2)
          language  length  spans
        0      eng       1      1
        1      eng       2      2
    """
    by = check_unit(by)
    return _tally(Words(transcripts, vocalisations=vocalisations).require_tags(), by).span_lengths()
