"""``compare_usage`` and its result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import run_starts
from dialogcs.mixing import mixing_by_utterance
from dialogcs.result import Result
from dialogcs.social.findings import Claim, findings
from dialogcs.stats.columns import as_declared
from dialogcs.stats.grouping import combine
from dialogcs.stats.multiplicity import holm
from dialogcs.stats.randomisation import ALPHA
from dialogcs.turns.attributes import Attribute, Attributes, Whose, other_than
from dialogcs.turns.direction import Who, is_by
from dialogcs.turns.people import People
from dialogcs.turns.segmentation import segment
from dialogcs.turns.words import VOCALISATIONS
from dialogcs.usage.counts import Outcome, count_usage, merge_counts, outcomes_of
from dialogcs.usage.groups import PER_UNIT, Participants, compare_levels
from dialogcs.usage.proximity import ANY_STRANGERS, Pairs, measure_proximity
from dialogcs.usage.reading import for_printing, read_groups, read_proximity
from dialogcs.usage.tables import PROXIMITY, USAGE
from dialogcs.wording import listing

SHOWN = ["outcome", "attribute", "level", "compares", "reference", "estimate", "ci_low", "ci_high"]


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
        return for_printing(table[[*SHOWN, "p_holm", "finding", "reason"]] if len(self.groups) else table), rest


def compare_usage(
    transcripts: Transcripts,
    by: str | Sequence[str] = (),
    *,
    control: str | Sequence[str] = (),
    responder: Who = None,
    prompter: Who = None,
    vocalisations: Iterable[str] = VOCALISATIONS,
    seed: int = 0,
) -> UsageResult:
    """Who uses each language more, who mixes more, and in which way? And are partners alike in that?

    Each person counts once at each level, however much they say. The errors allow for what people who are linked by
    conversations have in common.

    Args:
        transcripts: With language tags; or a ConvoKit corpus.
        by: Attributes of speakers or conversations, such as ``"sex"``, ``"age"`` or ``"condition"``, each compared by
            itself. ``"condition=control"`` names the reference level, and ``"prompter_sex"`` is the main partner's.
        control: Attributes to hold fixed in those comparisons.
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
    transcripts = Transcripts.of(transcripts)
    mixing = mixing_by_utterance(transcripts, vocalisations=vocalisations)
    counts = merge_counts([count_usage(transcripts, mixing)])
    turns = segment(transcripts, vocalisations=()).turns
    return compare_counts(
        counts, turns, transcripts, by, control=control, responder=responder, prompter=prompter, seed=seed
    )


def compare_counts(
    counts: pd.DataFrame,
    turns: pd.DataFrame,
    described: Transcripts,
    by: str | Sequence[str],
    *,
    control: str | Sequence[str] = (),
    seed: int = 0,
    **direction: Who,
) -> UsageResult:
    """As ``compare_usage``, from ``merge_counts`` and the turns. ``described`` has the speakers and conversations."""
    tests, outcomes = UsageTests(counts, turns, described, **direction), outcomes_of(counts)
    speakers = counts[["conversation", "speaker", "language_words", "utterances"]].assign(
        **{outcome.name: pd.Series(outcome.total) / outcome.base for outcome in outcomes},
        **{attribute.name: attribute.values for attribute in tests.attributes(by)},
    )
    speakers = speakers[tests.participants.chosen].reset_index(drop=True)
    return UsageResult(tests.groups(outcomes, by, control), tests.proximity(outcomes, by, seed), speakers)


class UsageTests:
    """Tests of any outcomes that are counted for each ``speaker`` in each ``conversation``.

    ``counts`` has those two columns and ``language_words``. The ``turns`` show who answers whom.
    """

    def __init__(
        self,
        counts: pd.DataFrame,
        turns: pd.DataFrame,
        described: Transcripts,
        responder: Who = None,
        prompter: Who = None,
    ) -> None:
        tables, rows = (described.speakers, described.conversations), np.arange(len(counts))
        self._known = Attributes(counts, *tables)
        pairs = _who_answers_whom(counts, turns)
        pairs = pairs.where(is_by(prompter, counts, *tables)[pairs.partner])
        chosen = is_by(responder, counts, *tables) & (np.isin(rows, pairs.own) if prompter else True)
        self._pairs = pairs.where(chosen[pairs.own])
        main, self._partner = self._pairs.where(run_starts(self._pairs.own)), rows.copy()
        self._partner[main.own] = main.partner

        person = self._known.locate("person", [Whose.SPEAKER])
        who = People(counts.assign(person=self._known.values(*person)) if person else counts).independence()
        who = replace(who, partner=who.person[self._partner])
        self.participants = Participants(who, counts["language_words"].to_numpy(), chosen)

    def attributes(self, names: str | Sequence[str]) -> list[Attribute]:
        """Their values in each row. One of the prompter or the pair is about the speaker's main partner."""
        rows, attributes = np.arange(len(self._partner)), []
        for name in [names] if isinstance(names, str) else dict.fromkeys(names):
            found = self._known.between(name, self._partner, rows)
            if found.of in (Whose.PROMPTER, Whose.PAIR):
                found = found._replace(values=found.values.where(self._partner != rows))
            attributes.append(found)
        return attributes

    def groups(
        self, outcomes: list[Outcome], by: str | Sequence[str], control: str | Sequence[str] = ()
    ) -> pd.DataFrame:
        """The table ``usage``."""
        rows, controls = [], self.attributes(control)
        for attribute in self.attributes(by):
            held = other_than(attribute, controls)
            about = {"attribute": attribute.name, "control": listing(one.name for one in held) or None}
            for outcome in outcomes:
                found = compare_levels(self.participants, outcome, attribute, held)
                rows += [row | about | {"outcome": outcome.name} for row in found]
        table = _corrected(as_declared(pd.DataFrame(rows), USAGE), "p_any", ["attribute", "compares"], outcomes)
        table = _corrected(table, "p", ["attribute", "level", "compares"], outcomes)
        claim = np.where(table["p_holm"] < ALPHA, Claim.DIFFER, Claim.SOME_DIFFER)
        return table.assign(finding=findings(table["p_any_holm"].where(table["p"].notna()), claim))

    def proximity(self, outcomes: list[Outcome], by: str | Sequence[str], seed: int) -> pd.DataFrame:
        """The table ``proximity``. A stranger always has the partner's role."""
        role = np.zeros(len(self._partner), int)
        if self._known.locate("role"):
            role = pd.factorize(self._known.find("role").values, sort=True)[0] + 1
        kinds = {ANY_STRANGERS: role}
        for attribute in self.attributes(by):
            if attribute.values.dtype != float and attribute.values.nunique() > 1:
                level = pd.factorize(attribute.values, sort=True)[0]
                kinds[attribute.name] = np.where(level < 0, -1, combine(role, level + 1))
        rows = [
            measure_proximity(self.participants, self._pairs, outcome, kind, seed)
            | {"outcome": outcome.name, "within": within}
            for within, kind in kinds.items()
            for outcome in outcomes
        ]
        table = _corrected(as_declared(pd.DataFrame(rows), PROXIMITY), "p", ["within"], outcomes)
        return table.assign(
            finding=findings(table["p_holm"], np.where(table["estimate"] > 0, Claim.ALIKE, Claim.UNLIKE))
        )


def _who_answers_whom(counts: pd.DataFrame, turns: pd.DataFrame) -> Pairs:
    """Each directed pair of rows of ``counts``, once. A speaker's pairs begin with the partner they answer most."""
    participants = pd.MultiIndex.from_frame(counts[["conversation", "speaker"]])
    participant = participants.get_indexer(pd.MultiIndex.from_frame(turns[["thread", "speaker"]]))
    answers = np.flatnonzero(~run_starts(pd.factorize(turns["conversation"])[0]) & ~turns["after_gap"].to_numpy(bool))
    every = Pairs(participant[answers], participant[answers - 1])
    every = every.where((every.own >= 0) & (every.partner >= 0) & (every.own != every.partner))
    _, first, times = np.unique(combine(*every), return_index=True, return_counts=True)
    return every.where(first[np.lexsort((first, -times, every.own[first]))])


def _corrected(table: pd.DataFrame, p: str, test: list[str], outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """The table with Holm's correction of the column ``p``. Rows that agree in the columns ``test`` and in the outcome
    are one test, and so are the shares of two languages."""
    outcome = table["outcome"].replace({one.name: outcomes[0].name for one in outcomes if one.mirrors})
    tests = table[p].astype(float).groupby([outcome, *(table[name] for name in test)], dropna=False)
    return table.assign(**{f"{p}_holm": holm(tests.max().to_numpy())[tests.ngroup()]})
