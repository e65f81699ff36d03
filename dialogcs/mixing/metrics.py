"""How mixed each utterance, turn, speaker, dyad, conversation or corpus is."""

import warnings
from collections.abc import Iterable, Sequence

import pandas as pd

from corpora_adapters import Transcripts
from dialogcs.errors import DialogcsWarning
from dialogcs.mixing.counts import MixingCounts, count_words
from dialogcs.mixing.groups import Described
from dialogcs.mixing.indices import Weights
from dialogcs.mixing.units import as_unit, check_unit, names_in, turns_of
from dialogcs.mixing.words import Words
from dialogcs.turns.segmentation import Exclusion


def _count(words: Words, by: str) -> MixingCounts:
    turns = turns_of(words) if by in ("turn", "dyad") else None
    if turns is not None:
        alone = turns.excluded.loc[turns.excluded["reason"] == Exclusion.ONE_SPEAKER, "conversation"]
        if len(alone):
            message = (
                f"{len(alone):,} conversation(s) with only one speaker have no turns or dyads and are left out, "
                f"such as {alone.iloc[0]!r}."
            )
            warnings.warn(message, DialogcsWarning, stacklevel=3)
    return count_words(words, [by], turns)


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
            attributes of speakers or conversations, such as ``sex`` or ``["role", "condition"]``. Among several,
            ``speaker`` and ``conversation`` may stand too: ``["speaker", "conversation"]``, ``["speaker", "topic"]``.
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
    counts = _count(Words(transcripts, ambiguous, vocalisations).require_tags(), unit or "speaker")
    if unit is None:
        return Described.of(transcripts, names_in(by)).grouped(counts, names_in(by), weights)
    table = counts.metrics(unit, weights)
    return Described.of(transcripts).beside(table, unit) if unit in ("speaker", "conversation") else table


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
    spans = _count(Words(transcripts, vocalisations=vocalisations).require_tags(), by).tally(by).span_lengths()
    return spans.drop(columns=["matrix_language", "changed"], errors="ignore")
