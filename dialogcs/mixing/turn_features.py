"""How each turn mixes, as features and covariates of accommodation."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from corpora_adapters.transcripts import Transcripts
from dialogcs.errors import AnalysisError
from dialogcs.mixing.indices import Weights, index_table, main_languages
from dialogcs.mixing.switches import Switches, locate_switches
from dialogcs.mixing.tally import tally_units
from dialogcs.mixing.units import find_units, turns_of
from dialogcs.mixing.words import Words
from dialogcs.turns import VOCALISATIONS

__all__ = ["MIXING_COVARIATES", "MIXING_FEATURES", "add_mixing", "utterance_features"]

MIXING_FEATURES = ("mixed", "has_insertion", "has_stretch", "has_tag", "has_mixed_word")
MIXING_COVARIATES = ("cmi", "c_u", "switch_points", "switches", "m_index", "i_index")


def utterance_features(switches: Switches, size: int) -> dict[str, np.ndarray]:
    """Whether each of ``size`` utterances has each of ``MIXING_FEATURES``."""
    within = switches.type == "intrasentential"
    kinds = (
        switches.type != "intersentential",
        within & (switches.extent == "insertion"),
        within & (switches.extent == "stretch"),
        switches.type == "tag",
        switches.type == "intraword",
    )
    return {
        name: np.bincount(switches.row[chosen], minlength=size) > 0
        for name, chosen in zip(MIXING_FEATURES, kinds, strict=True)
    }


def add_mixing(
    turns: pd.DataFrame,
    transcripts: Transcripts,
    *,
    vocalisations: Iterable[str] = VOCALISATIONS,
    tag_phrases: Mapping[str, Iterable[str]] | None = None,
) -> pd.DataFrame:
    """``turns``, any rows of ``make_turns(transcripts)``, with columns that say how each turn mixes.

    The features are ``mixed`` (it switches inside a sentence or a word), ``has_insertion``, ``has_stretch``,
    ``has_tag`` and ``has_mixed_word``, after ``find_switches``. The covariates are ``cmi``, ``c_u``,
    ``switch_points``, ``switches``, ``m_index`` and ``i_index``. The last two are NaN in a turn too short for
    them. As in every feature of a turn, ambiguous words and ``vocalisations`` count for nothing.

    If ``turns`` has no column ``eligible``, it gains one: the turn is mixed, or has the two words that it takes.
    """
    words = Words(transcripts, False, vocalisations).require_tags()
    found = turns_of(words)
    if "utterance" not in turns:
        raise AnalysisError("the turns have no column 'utterance'. Make them with make_turns(transcripts).")
    at = pd.Index(found.turns["utterance"]).get_indexer(turns["utterance"])
    if (at < 0).any():
        raise AnalysisError(
            f"no turn of these transcripts begins with the utterance {turns['utterance'].iloc[at.argmin()]!r}. "
            "Give the transcripts that the turns were made from."
        )
    tally = tally_units(words, *find_units(words, "turn", found))
    indices = index_table(tally, main_languages(words.language_totals()), Weights())
    added = {
        name: np.bincount(found.turn[found.order], flags[found.order], len(found.turns))[at] > 0
        for name, flags in utterance_features(locate_switches(words, tag_phrases), words.size).items()
    }
    added |= {name: indices[name].to_numpy()[at] for name in MIXING_COVARIATES}
    if "eligible" not in turns:
        added["eligible"] = added["mixed"] | (indices["language_words"].to_numpy()[at] > 1)
    return turns.assign(**added)
