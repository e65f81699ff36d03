"""AccommodationLatency."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from convokit import Corpus

from dialogcs.latency import LatencyResult, fit_latency
from dialogcs.latency.lags import MAX_LAG
from dialogcs.transformers.base import AnalysisTransformer, Selector, annotate_rows, attribute_tables
from dialogcs.transformers.marked_code import corpus_turns
from dialogcs.turns.direction import Who
from dialogcs.turns.features import Feature


@dataclass(repr=False, eq=False)
class AccommodationLatency(AnalysisTransformer):
    """How long an answer in kind takes, and the trigger's hazard ratio.

    It writes, under ``output_field``: on the corpus, the rows of the summary; on the first utterance of each full
    prompt that has a full answer, its ``trigger``, ``duration``, ``event`` and ``seconds``; and on each speaker and
    conversation, the number of ``triggers`` put to them, how many were ``answered``, and the ``mean_latency`` of those.

    Args:
        feature: As in ``Accommodation``.
        formula: Covariates, from the metadata of utterances, speakers and conversations.
        censor, unit, horizon, max_lag, seed, responder, prompter, within: As in ``fit_latency``.

    Example:
        >>> from dialogcs.simulate import simulate_transcripts
        >>> corpus = simulate_transcripts(conversations=8, turns=60).to_corpus()
        >>> AccommodationLatency(["always"]).summarize(corpus).index.tolist()
        ['trigger']
    """

    feature: Feature = "marked"
    formula: str | None = None
    _: KW_ONLY
    censor: str = "end"
    unit: str = "turns"
    horizon: float | None = None
    max_lag: int = MAX_LAG
    seed: int = 0
    responder: Who = None
    prompter: Who = None
    within: Sequence[str] = ()
    output_field: str = "latency"

    def result(self, corpus: Corpus, selector: Selector = None) -> LatencyResult:
        """What ``fit_latency`` gives for the corpus, with ``.table``, ``.curves``, ``.lags`` and the rest."""
        turns, feature = corpus_turns(corpus, self.feature, selector)
        return fit_latency(turns, feature, **attribute_tables(corpus), **self.options(without=["feature"]))

    def write(self, corpus: Corpus, result: LatencyResult) -> None:
        super().write(corpus, result)
        field = self.output_field
        table = result.table.astype({"trigger": bool, "event": bool})
        spells = table.reindex(columns=["trigger", "duration", "event", "seconds"])
        annotate_rows(corpus, "utterance", field, table["utterance"], spells)
        triggers = table[table["trigger"]]
        latency = triggers["duration"].where(triggers["event"])
        for kind, key in (("speaker", "responder"), ("conversation", "thread")):
            rows = latency.groupby(triggers[key]).agg(triggers="size", answered="count", mean_latency="mean")
            annotate_rows(corpus, kind, field, rows.index, rows)
