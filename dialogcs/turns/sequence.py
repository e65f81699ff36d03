"""A user's table of turns, checked and put in the order that openings are read from."""

import warnings
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corpora_adapters.interface import places_in_runs, run_starts
from dialogcs.errors import AnalysisError, DialogcsWarning
from dialogcs.stats.grouping import combine, group_means
from dialogcs.stats.randomisation import Z
from dialogcs.turns.attributes import folded_name, tidy
from dialogcs.turns.bursts import after_silence
from dialogcs.turns.features import Feature, coded_turns, feature_values
from dialogcs.turns.order import removed_before
from dialogcs.turns.people import Coded, People
from dialogcs.turns.schema import merge_rows

LONG = 50


class TurnSequence(People):
    """Turns, one conversation after another. Every array has an item for each row of ``turns``.

    ``by_language`` says that the feature is the choice of a language, and that the table has the words which show it.
    A turn's length, ``words``, then counts its language words. For any other feature it counts all that are spoken,
    tagged or not. ``within`` names the columns in which comparable answers agree.
    """

    def __init__(
        self, turns: pd.DataFrame, marked: np.ndarray, by_language: bool = False, within: Sequence[str] = ()
    ) -> None:
        self.turns, self.marked, self.by_language, self.within = turns, marked, by_language, within
        self.eligible = marked | (feature_values(turns, "eligible") if "eligible" in turns else True)
        self.after_gap = _after_gap(turns)
        self.words: np.ndarray | None = None
        if {"words", "spoken", "tagged"} <= set(turns) and not by_language:
            self.words = _lengths(turns["spoken"])
        elif "words" in turns:
            self.words = pd.to_numeric(turns["words"], errors="coerce").to_numpy(float, na_value=np.nan)
            if not (np.isfinite(self.words) & (self.words >= 0)).all():
                raise AnalysisError("the column 'words' must hold a count for every turn. Fill it in, or drop it.")
        place = places_in_runs(run_starts(pd.factorize(turns["conversation"])[0]))
        super().__init__(turns, [4 * place + 2 * marked + self.eligible, *([] if self.words is None else [self.words])])

    @cached_property
    def burst(self) -> np.ndarray:
        """A code for each conversation or, in a chat, for each burst of one. All that follows is counted within it."""
        conversation = self.conversation.codes
        silences = after_silence(self.turns, conversation)
        return combine(conversation, silences.cumsum()).astype(np.int32) if silences.any() else conversation

    @cached_property
    def kind(self) -> np.ndarray:
        """A code for each combination of values in the columns ``within``. A missing value is one more value."""
        codes = [np.zeros(len(self.turns), dtype=int)]
        for name in self.within:
            values = tidy(self.turns[name])
            codes.append(Coded.of(pd.Series(pd.factorize(values)[0])).ranked_by(self.checksums).codes)
        return combine(*codes)

    @cached_property
    def position(self) -> np.ndarray:
        """How many turns come before each."""
        return places_in_runs(run_starts(self.burst)).astype(np.int32)

    @cached_property
    def answers_someone(self) -> np.ndarray:
        """Whether a turn directly follows another speaker's."""
        return ~run_starts(self.burst) & run_starts(self.speaker.codes) & ~self.after_gap

    @cached_property
    def odd(self) -> np.ndarray:
        """Whether a turn is its conversation's first, third, and so on."""
        return self.position % 2 == 0

    @cached_property
    def length(self) -> np.ndarray:
        """How many turns each turn's conversation has."""
        return np.bincount(self.burst).astype(np.int32)[self.burst]

    @cached_property
    def participant(self) -> np.ndarray:
        """A code for each speaker in each conversation."""
        return combine(self.burst, self.speaker.codes).astype(np.int32)

    def beyond_the_usual(self, values: np.ndarray) -> np.ndarray:
        """Each turn's value, less its speaker's mean in the conversation. Full and short turns have a mean each."""
        return values - group_means(values, 2 * self.participant + self.eligible)

    @cached_property
    def script(self) -> np.ndarray | None:
        """How much more than usual the turns at this turn number have the feature, over all conversations.

        It is ``None`` unless turn numbers differ by more than chance, as they do where all answer the same questions.
        """
        unusual = self.beyond_the_usual(self.marked)
        totals, squares = np.bincount(self.position, unusual), np.bincount(self.position, unusual**2)
        # Twice the sum of the products of different conversations' marks at one turn number, and its variance.
        agreement = (totals**2 - squares).sum()
        variance = 2 * (squares**2 - np.bincount(self.position, unusual**4)).sum()
        if agreement <= Z * np.sqrt(max(variance, 0)) + 1e-9:
            return None
        turns = np.bincount(self.position, self.eligible)
        return np.where(turns > 1, totals / turns.clip(1), 0)[self.position]

    @cached_property
    def own_recent_marks(self) -> np.ndarray:
        """The mean mark of the speaker's earlier eligible turns, with half-lives of 2 and of 10 turns.

        It is 0 for a speaker with fewer than ``LONG`` such turns in the conversation.
        """
        rows = np.flatnonzero(self.eligible)
        rows = rows[np.bincount(self.participant[rows])[self.participant[rows]] >= LONG]
        earlier = pd.Series(self.marked[rows], rows, dtype=float).groupby(self.participant[rows]).shift(fill_value=0)
        means = np.zeros((len(self.marked), 2))
        for column, half_life in enumerate((2, 10)):
            mean = earlier.groupby(self.participant[rows]).ewm(halflife=half_life).mean()
            means[mean.index.get_level_values(-1), column] = mean
        return means


def in_sequence(
    turns: pd.DataFrame, feature: Feature = "marked", merge: bool = True, within: Sequence[str] = ()
) -> TurnSequence:
    """Check ``turns``, gather each conversation's rows, and drop conversations with one speaker.

    With ``merge``, successive rows by one speaker become one turn, which has the feature if any of them has.
    """
    if not isinstance(turns, pd.DataFrame):
        raise AnalysisError(
            f"turns must be a DataFrame, not {type(turns).__name__}. make_turns(transcripts) gives one."
        )
    if missing := [name for name in ("conversation", "speaker") if name not in turns]:
        raise AnalysisError(f"the turns have no column {missing[0]!r}. Their columns are {', '.join(map(str, turns))}.")
    turns = coded_turns(turns, feature)
    by_language = isinstance(feature, str) and feature == "marked" and {"tagged", "marked_language"} <= set(turns)
    within = [_column_named(name, turns) for name in ([within] if isinstance(within, str) else within)]
    conversations, speaker = Coded.of(turns["conversation"]), Coded.of(turns["speaker"]).codes
    rows = _without_monologues(conversations, speaker)
    conversation, marked = conversations.codes[rows], feature_values(turns, feature)[rows]
    removed = removed_before(turns, rows, conversation)
    if removed.any() or not np.array_equal(rows, np.arange(len(turns))):
        turns = turns.iloc[rows].assign(after_gap=_after_gap(turns)[rows] | removed)
    starts = run_starts(conversation, speaker[rows]) | _after_gap(turns)
    if merge and not starts.all():
        starts |= after_silence(turns, conversation)
        turns, marked = merge_rows(turns, starts), np.logical_or.reduceat(marked, np.flatnonzero(starts))
    return TurnSequence(turns, marked, by_language, within)


def _lengths(spoken: pd.Series) -> np.ndarray:
    text = pa.array(spoken.fillna(""), pa.large_string())
    return np.asarray(pc.count_substring(text, " "), float) + (np.asarray(pc.binary_length(text)) > 0)


def _after_gap(turns: pd.DataFrame) -> np.ndarray:
    return feature_values(turns, "after_gap") if "after_gap" in turns else np.zeros(len(turns), bool)


def _column_named(name: str, turns: pd.DataFrame) -> str:
    columns = {folded_name(column): column for column in turns}
    if folded_name(name) not in columns:
        raise AnalysisError(f"`within=` names {name!r}, but the turns' columns are {', '.join(map(str, turns))}.")
    return name if name in turns else columns[folded_name(name)]


def _without_monologues(conversations: Coded, speaker: np.ndarray) -> np.ndarray:
    """The rows, one conversation after another, of those that have two speakers or more."""
    rows = np.argsort(conversations.codes, kind="stable")
    conversation = conversations.codes[rows]
    alone = np.bincount(conversation[run_starts(conversation, speaker[rows])]) < 2
    if alone.any():
        example = conversations.names[alone].tolist()[0]
        message = f"{alone.sum():,} conversation(s) with only one speaker are left out, such as {example!r}."
        warnings.warn(message, DialogcsWarning, stacklevel=5)
    return rows[~alone[conversation]]
