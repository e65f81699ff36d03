"""What may be said of each term. The model has no test of drift or of repeated words, but the verdict has."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from dialogcs.accommodation.verdict import Finding, limited_by, own_findings
from dialogcs.priming.tables import EFFECTS
from dialogcs.stats.multiplicity import holm
from dialogcs.turns.segmentation import Segmentation, tagged_words


def mixed_turns(transcripts: Transcripts, segmentation: Segmentation, is_prime: np.ndarray) -> pd.DataFrame:
    """The turns, ``marked`` if one of their utterances ``is_prime``. Their rarest language has the words to mask."""
    turns, order = segmentation.turns, segmentation.order
    marked = np.bincount(segmentation.turn[order], is_prime[order], len(turns)) > 0
    counts = turns.filter(regex="^words_")
    rarest = counts.astype(float).replace(0, np.inf).idxmin(axis=1).str.removeprefix("words_")
    tagged = tagged_words(segmentation, transcripts, transcripts.token_rows(), wanted=marked)
    return turns.assign(marked=marked, eligible=turns["words"] >= 2, tagged=tagged, marked_language=rarest)


def with_findings(effects: pd.DataFrame, verdict_on_mixing: Callable[[], str]) -> pd.DataFrame:
    """Add ``p_holm`` and ``finding``.

    Only the partner's prime, and its fading, can be called priming, and only if the verdict finds that mixing is taken
    up from turn to turn. A speaker's own prime cannot be told from a spell of their own, so it is an association.
    """
    p = holm(effects["p"].to_numpy(float))
    direction = np.where(effects.index == "partner_decay", -1, 1) * (effects["odds_ratio"] - 1)
    own = pd.Series(own_findings(p, direction), effects.index)
    verdict = pd.Series(Finding.ASSOCIATION.value, effects.index)
    if own.get("partner_prime") in (Finding.ACCOMMODATION, Finding.DIVERGENCE):
        verdict[effects.index.isin(["partner_prime", "partner_decay"])] = verdict_on_mixing()
    finding = limited_by(own, verdict).replace(Finding.ACCOMMODATION.value, Finding.PRIMING.value)
    return EFFECTS.arranged(effects.assign(p_holm=p, finding=finding))
