"""The units that mixing is measured by, and the utterances that belong to each."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from corpora_adapters.interface import run_starts
from dialogcs.errors import AnalysisError
from dialogcs.mixing.arrays import key_codes, named
from dialogcs.mixing.tally import follow_matrix
from dialogcs.mixing.words import Words
from dialogcs.turns.segmentation import Segmentation, segment

UNITS = ("utterance", "turn", "speaker", "dyad", "conversation", "corpus")


def as_unit(by: str | Sequence[str]) -> str | None:
    """The unit that ``by`` names, in the singular or the plural; ``None`` if it names attributes."""
    names = [name.strip().lower() for name in names_in(by)]
    return next((unit for unit in UNITS if names in ([unit], [f"{unit}s"])), None)


def names_in(by: str | Sequence[str]) -> list[str]:
    if not (names := list(dict.fromkeys([by] if isinstance(by, str) else map(str, by)))):
        raise AnalysisError(f"`by=` is one of {', '.join(UNITS)}, or an attribute. It cannot be empty.")
    return names


def check_unit(by: str) -> str:
    if not (unit := as_unit(by)):
        raise AnalysisError(f"`by=` is one of {', '.join(UNITS)}, not {by!r}.")
    return unit


def turns_of(words: Words) -> Segmentation:
    return segment(words.transcripts, vocalisations=(), rows=words.token_row)


def _dyads(turns: pd.DataFrame) -> tuple[np.ndarray, pd.DataFrame]:
    """A turn belongs to its speaker and the one before; a conversation's first turn, to the one after."""
    speaker, names = pd.factorize(turns["speaker"].to_numpy(), sort=True, use_na_sentinel=False)
    partner = np.where(run_starts(turns["conversation"].to_numpy()), np.roll(speaker, -1), np.roll(speaker, 1))
    pairs = {"speaker_a": np.minimum(speaker, partner), "speaker_b": np.maximum(speaker, partner)}
    dyad, keys = key_codes(pd.DataFrame(pairs))
    return dyad, pd.DataFrame({column: names[keys[column]] for column in keys})


def find_units(words: Words, by: str, turns: Segmentation | None = None) -> tuple[np.ndarray, pd.DataFrame]:
    """Each utterance's unit (-1 for none), and a row that names each unit.

    A ``speaker`` is a unit in each of their conversations. ``MixingCounts.tally`` adds those up.
    """
    if by == "utterance":
        matrix, changed = follow_matrix(words.majority[0], run_starts(words.conversation))
        return np.arange(words.size), words.places(np.arange(words.size)).assign(
            matrix_language=named(np.where(words.language_words > 0, matrix, -1), words.languages),
            changed=np.where(words.measured, changed, np.nan),
        )
    if by == "speaker":
        return key_codes(words.transcripts.utterances[["speaker", "conversation"]])
    if by == "conversation":
        return words.conversation, pd.DataFrame({"conversation": words.conversations})
    turns = turns or turns_of(words)
    if by == "turn":
        return turns.turn, turns.turns[["conversation", "utterance", "speaker"]]
    dyad, keys = _dyads(turns.turns)
    return np.append(dyad, -1)[turns.turn], keys
