"""``measure_accommodation`` and what it returns."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import inf
from numbers import Integral

import pandas as pd

from dialogcs.accommodation import analytic
from dialogcs.accommodation.estimates import Estimates
from dialogcs.accommodation.evidence import deciding_evidence, further_evidence
from dialogcs.accommodation.matched import Comparison
from dialogcs.accommodation.responders import ResponderTables
from dialogcs.accommodation.tables import ACCOMMODATION
from dialogcs.accommodation.verdict import Finding, judge, limited_by
from dialogcs.accommodation.words import in_words, rivals_in_words
from dialogcs.errors import AnalysisError
from dialogcs.reasons import Reason
from dialogcs.result import Result
from dialogcs.turns.direction import Who, described
from dialogcs.turns.features import MAIN, OVERALL, Feature
from dialogcs.turns.openings import Openings, find_openings, outcome_labels, outcomes
from dialogcs.wording import listing

BASELINES = ("analytic", "matched", "local")
MAX_N = 100
_POOLED = ["observed", "expected", "estimate", "p", "triggers"]


class AccommodationResult(Result):
    """Accommodation to one feature, and the ``verdict`` on it. Each table is computed when it is first asked for."""

    shown = ("measure", "n", "baseline", "observed", "expected", "estimate", "ci_low", "ci_high", "p", "reason")
    figure = "plot_accommodation"

    def __init__(
        self,
        openings: Openings,
        max_n: int = 8,
        baselines: Sequence[str] = BASELINES,
        seed: int = 0,
        about: Mapping[str, str | None] | None = None,
        speakers: pd.DataFrame | None = None,
    ) -> None:
        self.openings, self.max_n, self.baselines, self.seed = openings, max_n, tuple(baselines), seed
        self.about, self._speakers = dict(about or {"feature": "marked"}), speakers

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each ``measure`` (``acm`` at each ``n``, and ``mrr``) under each ``baseline``.

        ``estimate`` is ``observed`` minus ``expected``, with a 95% interval and a two-sided ``p``.
        ``p_one_tailed`` is the paper's test. ``informative`` counts the ``triggers`` that have a comparable
        non-trigger; under ``matched`` and ``local``, ``conversations`` counts those with such a trigger.
        """
        labels, rows = pd.DataFrame(outcome_labels(self.max_n)).to_dict("records"), []
        for baseline in self.baselines:
            for label, found in zip(labels, self._estimates(baseline), strict=True):
                if not len(self.openings):
                    found = found._replace(reason=Reason.NO_CONVERSATIONS)
                rows.append(label | {"baseline": baseline} | {name: found.column(name) for name in found._fields})
        return pd.DataFrame(rows, columns=[column.name for column in ACCOMMODATION.columns])

    def _estimates(self, baseline: str) -> list[Estimates]:
        """Those of Acm at each n, and then those of the MRR."""
        if baseline != "analytic":
            found = self._comparison.of(baseline, outcomes(self.openings.full.latency, self.max_n))
            return list(map(found.of_outcome, range(self.max_n + 1)))
        acm, mrr = analytic.acm_star(self.openings, self.max_n), analytic.mrr(self.openings)
        return [*map(acm.of_outcome, range(self.max_n)), mrr.of_outcome(0)]

    @cached_property
    def evidence(self) -> pd.Series:
        """The figures that the verdict rests on. ``judge`` takes those of several languages together."""
        further = further_evidence(self._comparison, self.core_evidence, self._speakers)
        return pd.Series(self.core_evidence.to_dict() | further, dtype=object)

    @cached_property
    def core_evidence(self) -> pd.Series:
        """As much of ``evidence`` as the finding depends on."""
        return pd.Series(self.about | deciding_evidence(self._comparison), dtype=object)

    @cached_property
    def finding(self) -> str:
        """The verdict's finding alone."""
        return str(judge(pd.DataFrame([self.core_evidence.to_dict()]))["finding"].item())

    def limited(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table of other tests on the same openings, whose column ``finding`` claims no more than the verdict."""
        if not table["finding"].isin([Finding.ACCOMMODATION, Finding.DIVERGENCE]).any():
            return table
        return table.assign(finding=limited_by(table["finding"], self.finding))

    @cached_property
    def verdict(self) -> pd.Series:
        """The ``finding``, its ``estimate``, ``ci_low``, ``ci_high`` and ``p``, and what became of the rival
        explanations: a row of ``verdict.csv``, but not corrected for testing several languages."""
        return judge(pd.DataFrame([self.evidence.to_dict()])).iloc[0].rename("verdict")

    @property
    def reading(self) -> str:
        """The verdict in plain words."""
        return in_words(pd.DataFrame([self.verdict.to_dict()]))[0]

    @property
    def rivals(self) -> pd.DataFrame:
        """The rival explanations in plain words: each ``rival``, its ``status``, and the ``words``."""
        return rivals_in_words(self.verdict)

    @cached_property
    def _comparison(self) -> Comparison:
        return Comparison(self.openings, self.seed)

    @cached_property
    def pooled(self) -> pd.Series:
        """The paper's pooled Acm (equation 1), with Fisher's exact test."""
        return pd.Series(analytic.pooled_acm(self.openings)._asdict(), name="Acm")[_POOLED].astype(float)

    @cached_property
    def speakers(self) -> pd.DataFrame:
        """The summary for each ``speaker`` as a responder, under ``analytic`` and ``matched``.

        ``finding`` is what may be said of the row. ``q`` is ``p`` corrected for false discoveries among the speakers.
        ``shrunken`` is the estimate drawn towards their mean, the further the larger its ``se``: rank speakers by it.
        """
        return self.limited(self._responders.speakers())

    @cached_property
    def dyads(self) -> pd.DataFrame:
        """As ``speakers``, for each ``prompter`` and ``responder``."""
        return self.limited(self._responders.dyads())

    @cached_property
    def _responders(self) -> ResponderTables:
        return ResponderTables(self.openings, self.max_n, self.seed)

    def _printed(self) -> tuple[pd.DataFrame, str]:
        table, rest = super()._printed()
        return table.assign(n=table["n"].map("{:.0f}".format, na_action="ignore")), rest

    def tables(self) -> dict[str, pd.DataFrame]:
        """The verdict, its ``rivals``, ``summary``, ``speakers`` and ``dyads``, by the names of their files."""
        verdict = {"verdict": pd.DataFrame([self.verdict.to_dict()]), "rivals": self.rivals}
        return verdict | {"accommodation": self.summary, "speakers": self.speakers, "dyads": self.dyads}


def measure_accommodation(
    turns: pd.DataFrame,
    feature: Feature = "marked",
    max_n: int = 8,
    *,
    baselines: Sequence[str] = BASELINES,
    seed: int = 0,
    merge: bool = True,
    responder: Who = None,
    prompter: Who = None,
    within: Sequence[str] = (),
    speakers: pd.DataFrame | None = None,
    conversations: pd.DataFrame | None = None,
) -> AccommodationResult:
    """How much likelier a turn is to have a feature after a partner's turn that has it.

    Args:
        turns: ``conversation``, ``speaker`` and the feature, in spoken order. It may have ``words`` (the turn's
            length, to control for), ``eligible`` (whether it is long enough to have the feature) and ``thread``
            (conversations that are not independent of each other share one).
        feature: A boolean column, a list of words, a compiled pattern, or a function of the turn's ``text``.
        max_n: The largest number of the responder's turns within which an answer counts.
        baselines: Any of ``analytic`` (the paper's), ``matched`` and ``local``.
        seed: For the randomisation tests.
        merge: Whether successive rows by one speaker are one turn, as they are by definition.
        responder, prompter: Take only the openings in which these speakers respond, or prompt: ``"role=human"``.
        within: Columns, such as the addressee or the activity. Only answers that agree in them are compared.
        speakers, conversations: Tables of attributes, as ``Transcripts`` has. ``make_turns`` brings the speakers'.

    Returns:
        An ``AccommodationResult``, with the ``verdict``, its ``reading`` in words, and the tables ``rivals``,
        ``summary``, ``speakers`` and ``dyads``.

    Example:
        >>> from dialogcs.simulate import simulate_turns
        >>> verdict = measure_accommodation(simulate_turns(effect=1)).verdict
        >>> print(verdict["finding"], round(verdict["estimate"], 1))
        accommodation 0.2
    """
    check_options(max_n, seed)
    baselines = [baselines] if isinstance(baselines, str) else baselines
    if not baselines or set(baselines) - set(BASELINES):
        raise AnalysisError(f"baselines are any of {', '.join(BASELINES)}, not {baselines!r}.")
    attributes = {"speakers": speakers, "conversations": conversations}
    openings = find_openings(turns, feature, merge, responder=responder, prompter=prompter, within=within, **attributes)
    about = _subject(turns, feature) | {
        "responder": described(responder) or None,
        "prompter": described(prompter) or None,
        "within": listing(openings.sequence.within) or None,
    }
    return AccommodationResult(openings, int(max_n), baselines, int(seed), about, speakers)


def _subject(turns: pd.DataFrame, feature: Feature) -> dict[str, str | None]:
    """What the verdict is about: a ``language``, which may be ``overall``, or a ``feature``."""
    if not isinstance(feature, str):
        return {"feature": "the feature"}
    if feature != "marked" or "marked_language" not in turns:
        return {"feature": feature}
    if "by_main_language" in turns:
        return {"language": MAIN}
    languages = turns["marked_language"].astype("category").cat.categories  # All of them, for "overall".
    return {"language": languages[0] if len(languages) == 1 else OVERALL}


def check_options(max_n: int, seed: int) -> None:
    whole_number("max_n", max_n, 1, MAX_N)
    whole_number("seed", seed)


def whole_number(name: str, value: int, least: int = 0, most: float = inf) -> int:
    """The value of the argument of this ``name``, if it is one that may be given."""
    if not isinstance(value, Integral) or not least <= value <= most:
        allowed = f" from {least} to {most:,}" if most < inf else f", {least} or more"
        raise AnalysisError(f"`{name}=` is a whole number{allowed}, not {value!r}.")
    return int(value)
