"""``measure_alignment`` and its result."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dialogcs.accommodation.verdict import Finding
from dialogcs.alignment.baselines import BASELINES, stand_ins
from dialogcs.alignment.estimates import Lead, lead_over, mean_lead
from dialogcs.alignment.features import OF_WORDING, AlignmentFeature, Measure, Measures, feature_name
from dialogcs.alignment.reading import read_alignment
from dialogcs.alignment.tables import DYNAMICS, SUMMARY
from dialogcs.reasons import Reason
from dialogcs.result import Result
from dialogcs.social.convergence import MEASURES, convergence
from dialogcs.social.findings import Claim, findings
from dialogcs.social.reading import read_convergence
from dialogcs.social.strangers import count_people
from dialogcs.stats.columns import as_declared
from dialogcs.stats.randomisation import ALPHA
from dialogcs.turns.direction import Who
from dialogcs.turns.openings import Openings, find_openings


class AlignmentResult(Result):
    """What ``measure_alignment`` finds about one ``feature``. ``dialogcs.alignment.tables`` describes the columns."""

    figure = "plot_alignment"
    shown = ("baseline", "observed", "expected", "estimate", "ci_low", "ci_high", "p", "finding", "reason")

    def __init__(self, feature: str, openings: Openings, measure: Measure | Reason, seed: int) -> None:
        self.feature, self._measure, self._seed = feature, measure, seed
        self._openings, self._similarity = openings[:0], np.zeros(0)
        self._leads: dict[str, Lead] = {}
        if isinstance(measure, Reason):
            return
        self._openings = openings = openings[measure.known[openings.prompt] & measure.known[openings.prompt + 1]]
        if not len(openings):
            self._measure = Reason.NO_VALUES
            return
        self._similarity = measure.similarity(openings.prompt, openings.prompt + 1)
        for baseline in BASELINES:
            others = stand_ins(baseline, openings, measure.classes, seed)
            self._leads[baseline] = lead_over(others, openings, measure, self._similarity)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each ``baseline``: ``observed``, ``expected``, ``estimate``, ``ci_low``, ``ci_high``, ``p``.

        That of ``matched`` has the ``finding``. It is only an association unless ``local`` agrees.
        """
        if isinstance(self._measure, Reason):
            rows = pd.DataFrame({"baseline": BASELINES, "reason": self._measure.value})
        else:
            rows = pd.DataFrame(mean_lead(*lead, self._openings, self._seed) for lead in self._leads.items())
            rows["observed"] = self._similarity.mean()
            rows["expected"] = rows["observed"] - rows["estimate"]
        rows = rows.assign(openings=len(self._openings), people=count_people(self._openings.independence))
        rows = as_declared(rows, SUMMARY.columns[1:])
        matched, local = rows[:1], rows.iloc[1]
        nearby_too = (local["p"] < ALPHA) & (matched["estimate"] * local["estimate"] > 0)
        claim = np.where(matched["estimate"] > 0, Claim.ALIKE, Claim.UNLIKE)
        finding = findings(matched["p"], claim, [(Finding.ASSOCIATION, nearby_too)])
        return rows.assign(p_holm=matched["p"], finding=pd.Series(finding))

    @cached_property
    def dynamics(self) -> pd.DataFrame:
        """For a number, a row for the ``measure`` convergence and one for synchrony. Otherwise it is empty."""
        rows = pd.DataFrame()
        if isinstance(self._measure, Measure) and self._measure.values is not None:
            rows = convergence(self._openings, self._seed, self._measure.values).summary
        elif self.feature not in OF_WORDING:
            rows = pd.DataFrame({"measure": list(MEASURES), "dyads": 0, "reason": str(self._measure)})
            rows["finding"] = Finding.TOO_FEW_DATA.value
        return as_declared(rows, DYNAMICS.columns[1:])

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each opening: who and where, the answer's ``similarity`` to its prompt, and its mean similarity
        to the stand-ins of ``matched``, ``local`` and ``surrogate``."""
        openings, sequence, answer = self._openings, self._openings.sequence, self._openings.prompt + 1
        columns = {
            "conversation": sequence.conversation.names[openings.conversation],
            "thread": sequence.thread.names[openings.thread],
            "turn": sequence.position[answer],
            "utterance": sequence.turns["utterance"].to_numpy()[answer] if "utterance" in sequence.turns else None,
            "prompter": sequence.speaker.names[openings.prompter],
            "responder": sequence.speaker.names[openings.responder],
            "similarity": self._similarity,
        }
        others = {baseline: self._similarity - lead.size for baseline, lead in self._leads.items()}
        return pd.DataFrame(columns | others).reindex(columns=[*columns, *BASELINES])

    @property
    def reading(self) -> str:
        """What ``matched`` shows and, for a number, how partners' values move."""
        moves = read_convergence(self.dynamics, f"values of {self.feature}")
        return " ".join([*read_alignment(self.tables()["alignment"]), *moves])

    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables by the names of their files, with the feature's name as ``aligned``."""
        named = {"alignment": self.summary, "alignment_dynamics": self.dynamics}
        return {name: table.assign(aligned=self.feature)[["aligned", *table]] for name, table in named.items()}


def measure_alignment(
    turns: pd.DataFrame,
    feature: AlignmentFeature = "words",
    *,
    responder: Who = None,
    prompter: Who = None,
    speakers: pd.DataFrame | None = None,
    conversations: pd.DataFrame | None = None,
    seed: int = 0,
) -> AlignmentResult:
    """Is an answer more like its prompt than like the partner's other turns?

    Two turns in one language share more words than two in different ones, and long turns more than short ones. So
    ``matched`` puts the same partner's other turns of like language and length in the prompt's place, and ``local``
    those of them that are nearby. ``surrogate`` is ALIGN's baseline, strangers' turns, and allows for neither.

    Args:
        turns: As ``make_turns`` gives them. A table of your own needs ``conversation``, ``speaker`` and the text or
            the number; languages are matched only if it has counts such as ``words_eng``.
        feature: ``"words"``, ``"bigrams"`` or ``"syntax"``, for ALIGN's cosines. Or a number of each turn, for
            minus the gap between the two: ``"length"`` (log₂ of its words), the name of a column, or a function of
            its text. A turn whose number is missing is left out.
        responder, prompter: Only the openings with these, such as ``"role=human"``.
        speakers, conversations: The tables that have such attributes.
        seed: For the choice of strangers, and the randomisation tests.

    Returns:
        The ``summary``, in which an estimate above 0 is alignment, and for a number the ``dynamics``. A figure that
        the data cannot give, as syntax without parts of speech, is NaN and has a ``reason``.

    Raises:
        AnalysisError: If the turns lack the text or the column, or the column holds other things than numbers.

    Example:
        >>> talk = ["quieres café", "sí café", "see you", "see you later"]
        >>> turns = pd.DataFrame({"conversation": 1, "speaker": ["Ana", "Ben"] * 2, "text": talk})
        >>> measure_alignment(turns, "words").table["similarity"].round(2).tolist()
        [0.5, 0.0, 0.82]
    """
    whom = {"responder": responder, "prompter": prompter, "speakers": speakers, "conversations": conversations}
    return next(measure_features(turns, [feature], seed=seed, **whom))


def measure_features(
    turns: pd.DataFrame, features: Iterable[AlignmentFeature], *, seed: int = 0, **whom: Any
) -> Iterator[AlignmentResult]:
    """``measure_alignment`` of each feature in turn. The words are read only once."""
    unmarked = np.zeros(len(turns) if isinstance(turns, pd.DataFrame) else 0, dtype=bool)
    openings = find_openings(turns, unmarked, **whom)
    measures = Measures(openings.sequence.turns)
    for feature in features:
        yield AlignmentResult(feature_name(feature), openings, measures.of(feature), seed)
