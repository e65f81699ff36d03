"""AccommodationLatency."""

import pandas as pd
from convokit import Corpus

from corpora_adapters.interface import collector_paused, plain
from dialogcs.latency import LatencyResult, fit_latency
from dialogcs.latency.lags import MAX_LAG
from dialogcs.transformers.base import Selector, TableTransformer, annotate_rows, attribute_table
from dialogcs.transformers.marked_code import corpus_turns
from dialogcs.turns.direction import Who
from dialogcs.turns.features import Feature

__all__ = ["AccommodationLatency"]


class AccommodationLatency(TableTransformer):
    """How long an answer in kind takes, and the trigger's hazard ratio.

    It writes, under ``output_field``: on the corpus, the rows of the summary; on the first utterance of each full
    prompt that has a full answer, its ``trigger``, ``duration``, ``event`` and ``seconds``; and on each speaker and
    conversation, the number of ``triggers`` put to them, how many were ``answered``, and the ``mean_latency`` of those.

    Args:
        feature: As in ``Accommodation``.
        formula: Covariates. The speakers' and conversations' metadata are their attributes.
        censor, unit, horizon, max_lag, seed, responder, prompter: As in ``fit_latency``.

    Example:
        >>> from dialogcs.simulate import simulate_transcripts
        >>> corpus = simulate_transcripts(conversations=8, turns=60).to_corpus()
        >>> AccommodationLatency(["always"]).summarize(corpus).index.tolist()
        ['trigger']
    """

    needs_dialogue = True

    def __init__(
        self,
        feature: Feature = "marked",
        formula: str | None = None,
        *,
        censor: str = "end",
        unit: str = "turns",
        horizon: float | None = None,
        max_lag: int = MAX_LAG,
        seed: int = 0,
        responder: Who = None,
        prompter: Who = None,
        output_field: str = "latency",
    ) -> None:
        self.feature = feature
        self.formula = formula
        self.censor = censor
        self.unit = unit
        self.horizon = horizon
        self.max_lag = max_lag
        self.seed = seed
        self.responder = responder
        self.prompter = prompter
        self.output_field = output_field

    def result(self, corpus: Corpus, selector: Selector = None) -> LatencyResult:
        """What ``fit_latency`` gives for the corpus, with ``.table``, ``.curves``, ``.lags`` and the rest."""
        turns, feature = corpus_turns(corpus, self.feature, selector)
        return fit_latency(
            turns,
            feature,
            self.formula,
            speakers=attribute_table(corpus, "speaker"),
            conversations=attribute_table(corpus, "conversation"),
            censor=self.censor,
            unit=self.unit,
            horizon=self.horizon,
            max_lag=self.max_lag,
            seed=self.seed,
            responder=self.responder,
            prompter=self.prompter,
        )

    def summarize(self, corpus: Corpus, selector: Selector = None) -> pd.DataFrame:
        """The hazard ratios, indexed by term."""
        return self.result(corpus, selector).effects

    @collector_paused()
    def transform(self, corpus: Corpus, selector: Selector = None) -> Corpus:
        result, field = self.result(corpus, selector), self.output_field
        corpus.meta[field] = plain(result.effects.reset_index())
        table = result.table.astype({"trigger": bool, "event": bool})
        spells = table.reindex(columns=["trigger", "duration", "event", "seconds"])
        annotate_rows(corpus, "utterance", field, table["utterance"], spells)
        triggers = table[table["trigger"]]
        latency = triggers["duration"].where(triggers["event"])
        for kind, key in (("speaker", "responder"), ("conversation", "thread")):
            rows = latency.groupby(triggers[key]).agg(triggers="size", answered="count", mean_latency="mean")
            annotate_rows(corpus, kind, field, rows.index, rows)
        return corpus
