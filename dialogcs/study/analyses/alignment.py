"""Whether answers take up their prompts' words, syntax and length, and any numbers that the settings name."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters.interface import stacked
from dialogcs.alignment.baselines import STRANGERS
from dialogcs.alignment.estimates import Groups
from dialogcs.alignment.features import BUILT_IN, Reason
from dialogcs.alignment.result import AlignmentResult, Scored, score_features, unmarked_openings
from dialogcs.alignment.tables import SCHEMAS
from dialogcs.stats.grouping import circles
from dialogcs.study.analysis import Analysis, CorpusPart, Results
from dialogcs.study.settings import Settings
from dialogcs.turns.direction import is_by
from dialogcs.turns.openings import Openings
from dialogcs.turns.sequence import Coded

if TYPE_CHECKING:
    from dialogcs.study.study import Study

__all__ = ["ANALYSIS"]

_PRINTED = ["aligned", "baseline", "observed", "expected", "estimate", "ci_low", "ci_high", "p", "reason"]
_TITLE = (
    "Alignment (alignment.csv). The likeness of two numbers is minus their gap, and an estimate above 0 is alignment. "
    "Report matched, which compares the prompt with the same partner’s other turns:"
)


class _Sums(NamedTuple):
    """One feature's scores in one part, added up for each thread and, if a direction is chosen, each directed pair."""

    name: str
    is_number: bool
    scores: pd.DataFrame | Reason


def _scored(openings: Openings, settings: Settings, strangers: int = STRANGERS) -> Iterator[Scored]:
    return score_features(openings, dict.fromkeys([*BUILT_IN, *settings.align]), settings.seed, strangers)


def keep(part: CorpusPart) -> list[_Sums]:
    """Nothing, unless the text is about to be dropped. Strangers then come from the same part.

    Several strangers for each prompt only lessen the noise of the draw, so among so many openings one is enough.
    """
    if part.keep_text or part.turns.empty:
        return []
    kept, settings = [], part.settings
    for name, is_number, openings, scores in _scored(unmarked_openings(part.turns), settings, strangers=1):
        if not isinstance(scores, Reason):
            sequence = openings.sequence
            keys = {"thread": sequence.thread.names[openings.thread]}
            if settings.responder or settings.prompter:
                keys |= {role: sequence.speaker.names[getattr(openings, role)] for role in ("prompter", "responder")}
            scores = scores.assign(**keys).groupby(list(keys)).sum()
        kept.append(_Sums(name, is_number, scores))
    return kept


def _in_direction(scores: pd.DataFrame, study: "Study") -> pd.DataFrame:
    described, kept = study.corpus.transcripts, np.ones(len(scores), dtype=bool)
    for who, other in ((study.settings.prompter, "responder"), (study.settings.responder, "prompter")):
        if who:
            seats = study.turns.drop_duplicates(["thread", "speaker"])
            seats = seats[is_by(who, seats, described.speakers, described.conversations)]
            kept &= scores.index.droplevel(other).isin(pd.MultiIndex.from_frame(seats[["thread", "speaker"]]))
    return scores[kept]


def _from_parts(study: "Study") -> Iterator[AlignmentResult]:
    thread = Coded(study.turns["thread"])
    circle = np.zeros(len(thread.names), dtype=np.int64)
    circle[thread.codes] = circles(thread.codes, Coded(study.turns["speaker"]).codes)
    for parts in zip(*filter(None, study.corpus.kept["alignment"]), strict=True):
        (name, is_number, scores), codes = parts[0], thread.codes[:0]
        if sums := [part.scores for part in parts if not isinstance(part.scores, Reason)]:
            chosen = _in_direction(pd.concat(sums), study)
            codes = pd.Index(thread.names).get_indexer(chosen.index.get_level_values(0))
            scores = chosen if len(chosen) else Reason.NO_OPENINGS
        groups = Groups(circle[codes], codes, in_time=False)
        yield AlignmentResult.of(name, is_number, scores, groups, study.settings.seed, pd.DataFrame())


def _from_turns(study: "Study") -> Iterator[AlignmentResult]:
    settings, described = study.settings, study.corpus.transcripts
    openings = unmarked_openings(
        study.turns, settings.responder, settings.prompter, described.speakers, described.conversations
    )
    return (AlignmentResult.of_openings(scored, settings.seed) for scored in _scored(openings, settings))


def run(study: "Study") -> Results:
    settings, results = study.settings, _from_turns(study) if study.corpus.has_text else _from_parts(study)
    each = [result.tables() for result in results]
    tables = {schema.name: stacked([one[schema.name] for one in each if len(one[schema.name])]) for schema in SCHEMAS}
    asked = tables["alignment"][tables["alignment"]["aligned"].isin(settings.align)]
    return Results(tables, printed={_TITLE: asked[_PRINTED]} if len(asked) else {})


ANALYSIS = Analysis("alignment", SCHEMAS, run, keep)
