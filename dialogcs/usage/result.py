"""``compare_usage`` and its result."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import run_starts
from dialogcs.mixing import mixing_by_utterance
from dialogcs.result import Result
from dialogcs.stats.grouping import combine
from dialogcs.stats.multiplicity import holm
from dialogcs.turns.attributes import Attribute, Attributes, Whose
from dialogcs.turns.direction import Who, is_by
from dialogcs.turns.people import People
from dialogcs.turns.segmentation import segment
from dialogcs.turns.words import VOCALISATIONS
from dialogcs.usage.counts import Outcome, count_usage, merge_counts, outcomes_of
from dialogcs.usage.groups import PER_UNIT, Comparison, Participants, compare_levels
from dialogcs.usage.proximity import ANY_STRANGERS, Pairs, Proximity, measure_proximity
from dialogcs.usage.reading import for_printing, read_groups, read_proximity

__all__ = ["UsageResult", "compare_counts", "compare_usage"]

_SHOWN = ["outcome", "attribute", "level", "reference", "estimate", "ci_low", "ci_high", "r", "p_holm", "reason"]


@dataclass(frozen=True, repr=False, eq=False)
class UsageResult(Result):
    """What ``compare_usage`` finds. ``dialogcs.usage.tables`` describes the columns.

    Attributes:
        groups: A row for each ``outcome``, ``attribute`` and ``level``, compared with the ``reference``.
        proximity: For each outcome, whether partners are more alike than strangers: any, and ``within`` an attribute.
        speakers: Each speaker's outcomes in each conversation, with the attributes that were compared.
    """

    groups: pd.DataFrame
    proximity: pd.DataFrame
    speakers: pd.DataFrame

    @property
    def summary(self) -> pd.DataFrame:
        """``groups``; or ``proximity``, if no attribute was compared."""
        return self.groups if len(self.groups) else self.proximity

    @property
    def reading(self) -> str:
        """A paragraph on each attribute, and one on proximity."""
        groups = (read_groups(rows) for _, rows in self.groups.groupby("attribute", sort=False))
        return "\n\n".join([*groups, read_proximity(self.proximity)])

    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables by the names of their files. There is no ``usage`` if no attribute was compared."""
        return ({"usage": self.groups} if len(self.groups) else {}) | {"proximity": self.proximity}

    @property
    def plotted(self) -> pd.DataFrame:
        """The rows of the first attribute that has groups; or, if none has, ``proximity``."""
        groups = self.groups[self.groups["level"] != PER_UNIT].dropna(subset="ci_low")
        return groups[groups["attribute"] == groups["attribute"].iloc[0]] if len(groups) else self.proximity

    @property
    def figure(self) -> str:  # type: ignore[override]
        return "plot_proximity" if self.plotted is self.proximity else "plot_usage"

    def _printed(self) -> tuple[pd.DataFrame, str]:
        table, rest = super()._printed()
        return for_printing(table[_SHOWN] if len(self.groups) else table), rest


def compare_usage(
    transcripts: Transcripts,
    by: str | Sequence[str] = (),
    *,
    responder: Who = None,
    prompter: Who = None,
    vocalisations: Iterable[str] = VOCALISATIONS,
    seed: int = 0,
) -> UsageResult:
    """Who uses each language more, who mixes more, and in which way? And are partners alike in that?

    Each speaker counts once at each level, however much they say. The errors allow for what people who are linked by
    conversations have in common.

    Args:
        transcripts: With language tags; or a ConvoKit corpus.
        by: Attributes of speakers or conversations, such as ``"sex"``, ``"age"`` or ``"condition"``, each compared by
            itself. ``"condition=control"`` names the reference level, and ``"prompter_sex"`` is the main partner's.
        responder, prompter: Only these speakers, or only those who answer these, such as ``"role=human"``.
        vocalisations: Words that count for no language.
        seed: For the choice of strangers, and their test.

    Returns:
        The ``groups``' differences, and the partners' ``proximity``.

    Raises:
        AnalysisError: If no word has a language tag, or an attribute or its reference is unknown.

    Example:
        >>> from dialogcs.simulate import simulate_transcripts
        >>> usage = compare_usage(simulate_transcripts(conversations=12, turns=40), ["sex", "age"])
        >>> usage.groups.query("outcome == 'mixed_share'")["attribute"].tolist()
        ['sex', 'age']
    """
    transcripts, by = Transcripts.of(transcripts), [by] if isinstance(by, str) else list(by)
    mixing = mixing_by_utterance(transcripts, vocalisations=vocalisations)
    counts = merge_counts([count_usage(transcripts, mixing)])
    turns = segment(transcripts, vocalisations=()).turns
    return compare_counts(counts, turns, transcripts, by, responder=responder, prompter=prompter, seed=seed)


def compare_counts(
    counts: pd.DataFrame,
    turns: pd.DataFrame,
    described: Transcripts,
    by: Sequence[str],
    *,
    responder: Who,
    prompter: Who,
    seed: int,
) -> UsageResult:
    """As ``compare_usage``, from ``merge_counts`` and the turns. ``described`` has the speakers and conversations."""
    known = Attributes(counts, described.speakers, described.conversations)
    chosen, prompts = (is_by(who, counts, described.speakers, described.conversations) for who in (responder, prompter))
    pairs = _who_answers_whom(counts, turns)
    if prompter:
        pairs = pairs.where(prompts[pairs.partner])
        chosen &= np.bincount(pairs.own, minlength=len(counts)) > 0
    pairs = pairs.where(chosen[pairs.own])
    participants = Participants(People(counts).independence(), counts["language_words"].to_numpy(), chosen)

    outcomes = outcomes_of(counts)
    wanted = [_attribute(known, name, pairs, len(counts)) for name in dict.fromkeys(by)]
    groups = [
        (outcome.name, attribute.name, comparison)
        for attribute in wanted
        for outcome in outcomes
        for comparison in compare_levels(participants, outcome, attribute)
    ]
    proximity = [
        (outcome.name, within, measure_proximity(participants, pairs, outcome, kind, seed))
        for within, kind in _kinds(known, wanted, len(counts))
        for outcome in outcomes
    ]
    speakers = counts[["conversation", "speaker", "language_words", "utterances"]].assign(
        **{outcome.name: pd.Series(outcome.total) / outcome.base for outcome in outcomes},
        **{attribute.name: attribute.values for attribute in wanted},
    )
    by_level = _corrected(_table(groups, "attribute", Comparison._fields), "p", ["attribute", "level"], outcomes)
    return UsageResult(
        _corrected(by_level, "p_any", ["attribute"], outcomes),
        _corrected(_table(proximity, "within", Proximity._fields), "p", ["within"], outcomes),
        speakers[chosen].reset_index(drop=True),
    )


def _who_answers_whom(counts: pd.DataFrame, turns: pd.DataFrame) -> Pairs:
    """Each directed pair of rows of ``counts``, once. A speaker's pairs begin with the partner they answer most."""
    participants = pd.MultiIndex.from_frame(counts[["conversation", "speaker"]])
    participant = participants.get_indexer(pd.MultiIndex.from_frame(turns[["thread", "speaker"]]))
    answers = np.flatnonzero(~run_starts(pd.factorize(turns["conversation"])[0]) & ~turns["after_gap"].to_numpy(bool))
    every = Pairs(participant[answers], participant[answers - 1])
    every = every.where((every.own >= 0) & (every.partner >= 0) & (every.own != every.partner))
    _, first, times = np.unique(combine(*every), return_index=True, return_counts=True)
    return every.where(first[np.lexsort((-times, every.own[first]))])


def _attribute(known: Attributes, name: str, pairs: Pairs, participants: int) -> Attribute:
    """An attribute for each participant. One of the prompter or the pair is about the speaker's main partner."""
    main = pairs.where(run_starts(pairs.own))
    partner = np.arange(participants)
    partner[main.own] = main.partner
    found = known.between(name, partner, np.arange(participants))
    if found.of in (Whose.PROMPTER, Whose.PAIR):
        return found._replace(values=found.values.where(partner != np.arange(participants)))
    return found


def _kinds(known: Attributes, attributes: Sequence[Attribute], participants: int) -> Iterator[tuple[str, np.ndarray]]:
    """The ways to choose strangers, each with a code for every row. A stranger always has the partner's role."""
    role = (
        pd.factorize(known.find("role").values, sort=True)[0] + 1
        if known.locate("role")
        else np.zeros(participants, int)
    )
    yield ANY_STRANGERS, role
    for attribute in attributes:
        if attribute.values.dtype != float and attribute.values.nunique() > 1:
            level = pd.factorize(attribute.values, sort=True)[0]
            yield attribute.name, np.where(level < 0, -1, combine(role, level + 1))


def _table(rows: Sequence[tuple[str, str, Comparison | Proximity]], key: str, fields: Sequence[str]) -> pd.DataFrame:
    table = pd.DataFrame([(outcome, name, *row) for outcome, name, row in rows], columns=["outcome", key, *fields])
    return table.assign(reason=[row.reason and str(row.reason) for _, _, row in rows])


def _corrected(table: pd.DataFrame, p: str, test: list[str], outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """The table with Holm's correction of the column ``p``. Rows that agree in the columns ``test`` and in the outcome
    are one test, and so are the shares of two languages."""
    outcome = table["outcome"].replace({one.name: outcomes[0].name for one in outcomes if one.mirrors})
    tests = table[p].astype(float).groupby([outcome, *(table[name] for name in test)], dropna=False)
    table.insert(table.columns.get_loc(p) + 1, f"{p}_holm", holm(tests.max().to_numpy())[tests.ngroup()])
    return table
