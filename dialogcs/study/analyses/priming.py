"""Whether a mixed utterance makes the next ones likelier to be mixed."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters.interface import stacked
from dialogcs.priming.formulas import read_models
from dialogcs.priming.model import CAUTION, Model
from dialogcs.priming.result import fit_table
from dialogcs.priming.tables import SCHEMAS
from dialogcs.priming.utterances import describe_utterances
from dialogcs.study.analysis import Analysis, CorpusPart, Results
from dialogcs.study.settings import Settings
from dialogcs.turns.attributes import folded_name
from dialogcs.turns.segmentation import segment

if TYPE_CHECKING:
    from dialogcs.study.study import Study

__all__ = ["ANALYSIS"]

FIT_LIMIT = 128 * 2**20
"""The models are fitted to a sample with about this many bytes of text, or a million utterances, at most."""
_NAMES = ["conversation", "thread", "speaker", "partner"]
_PRINTED = ["term", "odds_ratio", "ci_low", "ci_high", "p", "reason"]


class _Sample(NamedTuple):
    """The priming ``table`` of a random ``share`` of a part's conversations."""

    table: pd.DataFrame
    share: float


def keep(part: CorpusPart) -> _Sample | None:
    """The priming table. Of a very large corpus, only the rows and columns that the models take."""
    transcripts, segmentation, mixing = part.transcripts, part.segmentation, part.utterance_mixing
    if mixing is None:
        return None
    models, settings = read_models(part.settings.priming_formula), part.settings
    share = FIT_LIMIT / max(part.corpus_size, FIT_LIMIT)
    if share < 1:
        drawn = _drawn(transcripts.conversations["conversation"], share, settings.seed)
        transcripts, mixing = transcripts.select(drawn), mixing[mixing["conversation"].isin(drawn)]
        segmentation = segment(transcripts, vocalisations=settings.vocalisations, dyads_only=settings.dyads_only)
    if mixing.empty:
        return None
    table = describe_utterances(
        transcripts,
        segmentation,
        mixing,
        feature=models[0].outcome,
        cognates=settings.cognates,
        vocalisations=settings.vocalisations,
    )
    if settings.dyads_only:
        table["analysed"] *= table["conversation"].isin(part.turns["conversation"])
    return _Sample(table if part.keep_text else _slimmed(table, models, settings), share)


def _drawn(conversations: pd.Series, share: float, seed: int) -> pd.Series:
    """About this share of the conversations, drawn by their names, so that it does not matter how they are parted."""
    draws = pd.util.hash_pandas_object(conversations, index=False, hash_key=f"{seed:016}"[-16:])
    return conversations[draws / 2**64 < share]


def _slimmed(table: pd.DataFrame, models: list[Model], settings: Settings) -> pd.DataFrame:
    named = [name for model in models for name in model.variables] + settings.attributes_wanted
    wanted = {"analysed", *_NAMES, *map(folded_name, named)}
    table = table.loc[table["analysed"] == 1, [one for one in table if folded_name(one) in wanted]]
    smaller = dict.fromkeys(table.select_dtypes(float), np.float32) | {"words": np.int32}
    return table.astype(smaller | dict.fromkeys(_NAMES, "category"))


def run(study: "Study") -> Results:
    settings, parts = study.settings, [sample for sample in study.corpus.kept["priming"] if sample is not None]
    if not parts:
        return Results()
    share = parts[0].share
    notes = [f"Priming is fitted to a random {share:.0%} of the conversations."] if share < 1 else []
    found = fit_table(
        stacked([sample.table for sample in parts]),
        read_models(settings.priming_formula),
        study.corpus.transcripts,
        responder=settings.responder,
        prompter=settings.prompter,
        seed=settings.seed,
    )
    tables = found.tables()
    quoted = {"priming_utterances": tables.pop("priming_utterances")}
    title = f"Priming of switches (priming.csv). {CAUTION}"
    printed = {title: tables["priming"][_PRINTED]} if settings.priming_formula else {}
    return Results(tables, quoted if study.corpus.has_text else {}, printed, notes)


ANALYSIS = Analysis("priming", SCHEMAS, run, keep)
