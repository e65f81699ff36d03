"""The turns that an answer is compared with in place of its prompt."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from dialogcs.social.strangers import parts, strangers
from dialogcs.stats.comparisons import Comparisons, within_strata
from dialogcs.stats.grouping import combine
from dialogcs.turns.openings import Openings
from dialogcs.turns.schema import languages_of

BASELINES = ("matched", "local", "surrogate")
OTHER_TURNS = 6
STRANGERS = 4
BLOCK = 10


def language_class(turns: pd.DataFrame, by_mixing: bool) -> np.ndarray:
    """A code for each turn's main language, if one leads.

    With ``by_mixing``, the code also tells whether other languages have none of its words, up to a quarter, or more.
    """
    counts = turns[[f"words_{code}" for code in sorted(languages_of(turns).index)]].to_numpy(float)
    if not counts.size:
        return np.zeros(len(turns), dtype=np.int64)
    most, total = counts.max(axis=1), counts.sum(axis=1)
    leads = ((counts == most[:, None]).sum(axis=1) == 1) & (total > 0)
    main = np.where(leads, counts.argmax(axis=1) + 1, 0)
    mixing = np.select([most == total, most >= 0.75 * total], [0, 1], 2)
    return combine(main, mixing) if by_mixing else main


def length_class(words: np.ndarray) -> np.ndarray:
    """A code for each length: 1, 2, 3, 4 to 5, 6 to 7, 8 to 11, 12 to 15, and so on, two to each doubling."""
    return np.floor(2 * np.log2(np.maximum(words, 0.5))).astype(np.int64) + 2


def stand_ins(baseline: str, openings: Openings, classes: Sequence[np.ndarray], seed: int) -> Comparisons:
    """Pairs of an opening (the ``row``) and a turn that stands in for its prompt (the ``other``).

    For ``matched``, they are the same partner's other prompts in the conversation that have the same ``classes``. For
    ``local``, those of them within a block of ten of the responder's turns. For ``surrogate``, strangers' turns.

    The partner's next turn is not among them, for it may repeat the answer. Nor, to keep the balance, is the one
    before the prompt.
    """
    if baseline == "surrogate":
        return _strangers_turns(openings, seed)
    stratum = combine(openings.pair, *(codes[openings.prompt] for codes in classes))
    if baseline == "local":
        stratum = combine(stratum, openings.before // BLOCK)
    pairs = within_strata(stratum, OTHER_TURNS)
    pairs = pairs.where(np.abs(openings.prompt[pairs.other] - openings.prompt[pairs.row]) > 2)
    return pairs._replace(other=openings.prompt[pairs.other])


def _strangers_turns(openings: Openings, seed: int) -> Comparisons:
    """As ALIGN weaves them in: a stranger's nth turn for the prompter's nth. One with fewer turns starts again."""
    sequence, participant = openings.sequence, openings.sequence.participant
    found = strangers(openings.independence, parts(sequence)[openings.prompt], sequence.independence(), STRANGERS, seed)
    number = pd.Series(participant).groupby(participant).cumcount().to_numpy()[openings.prompt[found.row]]
    stranger = participant[openings.prompt[found.other]]
    lined_up, turns_of = np.argsort(participant, kind="stable"), np.bincount(participant)
    first_turn = np.cumsum(turns_of) - turns_of
    return found._replace(other=lined_up[first_turn[stranger] + number % turns_of[stranger]])
