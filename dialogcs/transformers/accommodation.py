"""Accommodation and ReciprocalRank."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from convokit import Corpus

from corpora_adapters.interface import plain
from dialogcs.accommodation import BASELINES, AccommodationResult, analytic, measure_accommodation
from dialogcs.accommodation.responders import ResponderTables
from dialogcs.transformers.base import (
    AnalysisTransformer,
    Selector,
    annotate,
    annotate_rows,
    attribute_tables,
    remembered,
)
from dialogcs.transformers.marked_code import corpus_turns, stored_turns
from dialogcs.turns.direction import Who
from dialogcs.turns.features import Feature
from dialogcs.turns.openings import Openings, outcomes

_BY_SPEAKER = ["observed", "expected", "estimate", "ci_low", "ci_high", "p", "q", "shrunken", "triggers"]


@dataclass(repr=False, eq=False)
class _Measure(AnalysisTransformer):
    measure: ClassVar[str]
    feature: Feature = "marked"
    _: KW_ONLY
    baselines: Sequence[str] = BASELINES
    seed: int = 0
    responder: Who = None
    prompter: Who = None
    within: Sequence[str] = ()

    def result(self, corpus: Corpus, selector: Selector = None) -> AccommodationResult:
        """What ``measure_accommodation`` gives for the corpus, with ``.verdict``, ``.speakers`` and ``.dyads``."""
        return self._measure(corpus, *corpus_turns(corpus, self.feature, selector))

    def _measure(self, corpus: Corpus, turns: pd.DataFrame, feature: Feature) -> AccommodationResult:
        options: dict[str, Any] = {"max_n": 1} | self.options(without=["feature"])
        return measure_accommodation(turns, feature, **attribute_tables(corpus), **options)

    def _quick_result(self, corpus: Corpus, selector: Selector) -> AccommodationResult:
        """The same figures from the stored turns, unless a parameter may name another column."""
        naming = self.options(without=["feature", "max_n", "baselines", "seed"])
        if any(naming.values()) or (turns := stored_turns(corpus, self.feature, selector)) is None:
            return self.result(corpus, selector)
        return self._measure(corpus, turns, "marked")

    def verdict(self, corpus: Corpus, selector: Selector = None) -> pd.Series:
        """The finding and its rival explanations. ``result(corpus).reading`` has them in words."""
        return self.result(corpus, selector).verdict

    def summarize(self, corpus: Corpus, selector: Selector = None) -> pd.DataFrame:
        """This measure's rows of the summary."""
        return self._own(self._quick_result(corpus, selector).summary)

    def _own(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[table["measure"] == self.measure].reset_index(drop=True)

    def transform(self, corpus: Corpus, selector: Selector = None) -> Corpus:
        result, field = self._quick_result(corpus, selector), self.output_field
        corpus.meta[field] = plain(self._own(result.summary))

        triggers, column = result.openings[result.openings.trigger], 0 if self.measure == "acm" else 1
        sequence, outcome = triggers.sequence, outcomes(triggers.latency, 1)[:, column]
        answers = sequence.turns["utterance"].to_numpy()[triggers.prompt + 1]
        annotate(corpus, "utterance", answers.tolist(), {field: plain(outcome.astype(float if column else bool))})

        expected = analytic.chance(analytic.base_rates(triggers), 1)[triggers.responder, column]
        rows = pd.DataFrame({"observed": outcome, "expected": expected, "estimate": outcome - expected})
        threads = (
            rows.groupby(triggers.thread).mean().assign(triggers=np.unique(triggers.thread, return_counts=True)[1])
        )
        annotate_rows(corpus, "conversation", field, sequence.thread.names[threads.index.to_numpy(int)], threads)

        # Both measures come from the same fits, which are the slowest part.
        inputs = self.options(without=["feature", "max_n", "baselines"]), _content(result.openings)
        speakers = self._own(
            remembered(corpus, "speakers", inputs, ResponderTables(result.openings, 1, self.seed).speakers)
        )
        found: dict[str, dict[str, object]] = {}
        for speaker, baseline, row in zip(
            speakers["speaker"], speakers["baseline"], plain(speakers[_BY_SPEAKER]), strict=True
        ):
            found.setdefault(speaker, {})[baseline] = row
        annotate(corpus, "speaker", list(found), {field: list(found.values())})
        return corpus


def _content(openings: Openings) -> list[object]:
    """All that the speakers' table depends on, in a form that can be compared."""
    turns = openings.sequence
    columns = (
        turns.burst,
        turns.kind,
        turns.speaker.codes,
        turns.marked,
        turns.eligible,
        turns.after_gap,
        turns.words,
    )
    return [turns.speaker.names.tolist(), *(np.asarray(one).tobytes() for one in (*columns, openings.prompt))]


@dataclass(repr=False, eq=False)
class Accommodation(_Measure):
    """Acm*_n: whether a trigger is answered in kind within n turns, against each baseline.

    It writes, under ``output_field``: on the corpus, its rows of the summary; and for n = 1, on the first
    utterance after each trigger, whether that turn has the feature; on each speaker, their figures under
    ``analytic`` and ``matched``; and on each conversation, its mean over triggers against the analytic baseline.

    Args:
        feature: The field that ``MarkedCode`` wrote, any boolean field of the utterances, a list of words, a
            compiled pattern, or a function of a turn's text.
        max_n, baselines, seed, responder, prompter, within: As in ``measure_accommodation``. The speakers' and
            conversations' metadata are their attributes.

    Example:
        >>> from dialogcs.simulate import simulate_transcripts
        >>> corpus = simulate_transcripts(conversations=10, turns=100).to_corpus()
        >>> Accommodation(["always"]).verdict(corpus)["finding"]
        'no evidence'
    """

    max_n: int = 8
    _: KW_ONLY
    output_field: str = "accommodation"

    measure = "acm"


@dataclass(repr=False, eq=False)
class ReciprocalRank(_Measure):
    """The mean reciprocal rank of the first answer in kind, against each baseline.

    It takes and writes what ``Accommodation`` does. The first utterance after each trigger gets 1/k, or 0 if
    the conversation ends without an answer in kind.

    Args:
        feature, baselines, seed, responder, prompter, within: As in ``Accommodation``.

    Example:
        >>> from dialogcs.simulate import simulate_transcripts
        >>> ReciprocalRank(["always"]).summarize(simulate_transcripts(conversations=2).to_corpus())["baseline"].tolist()
        ['analytic', 'matched', 'local']
    """

    _: KW_ONLY
    output_field: str = "reciprocal_rank"

    measure = "mrr"
