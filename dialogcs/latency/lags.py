"""The discrete-time hazard model: a trigger's effect on each of the responder's next turns.

At lag k the rows are the openings still unanswered after k - 1 full turns, and the outcome is whether the k-th
has the feature. Two things would make a purely immediate effect look lasting. A prompter may keep to a language,
so the prompt before the trigger and all those since are controls. And one row's trigger may be another's
control, which biases small strata, so only openings a multiple of k own turns apart are compared.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dialogcs.latency.controls import control_columns
from dialogcs.latency.spells import Spells, require_answers
from dialogcs.latency.tables import LAGS
from dialogcs.stats.grouping import combine
from dialogcs.stats.inference import Effect, estimate
from dialogcs.stats.likelihoods import Columns, has_both
from dialogcs.stats.multiplicity import holm
from dialogcs.stats.scores import logistic
from dialogcs.stats.solver import NotEstimable

BASELINES = ("matched", "local")
MAX_LAG = 8
# Under ``local``, a stratum spans this many times the lag in own turns, and at least twice this many.
BLOCK = 6


class LagDesign(NamedTuple):
    """One lag's regression. ``x`` has the trigger and then the controls, and ``rows`` are places in the spells."""

    x: Columns
    event: np.ndarray
    stratum: np.ndarray
    rows: np.ndarray


def lag_design(spells: Spells, lag: int, baseline: str = "matched") -> LagDesign:
    """The openings at risk at ``lag``, in the strata where some are answered then and some are not."""
    openings = spells.openings
    rows = np.flatnonzero((openings.latency >= lag) & (openings.after >= lag - 1))
    keys = [spells.stratum]
    if baseline == "local":  # As in the verdict's, the blocks take the place of the prompt's length.
        keys = [openings.pair, openings.previous, openings.before // (BLOCK * max(lag, 2))]
    event, stratum = openings.latency[rows] == lag, combine(*(key[rows] for key in keys), openings.before[rows] % lag)
    useful = has_both(event, stratum)
    rows = rows[useful]
    columns = [spells.prompted(offset, rows) for offset in (0, -1, *range(1, lag))]
    if lag > 1 and openings.sequence.words is not None:
        answer = spells.turn(lag - 1)[rows]
        columns += [np.log1p(openings.sequence.words[turn]) for turn in (answer - 1, answer)]
    return LagDesign(columns + control_columns(openings[rows], spells.few), event[useful], stratum[useful], rows)


def lag_profile(spells: Spells, max_lag: int = MAX_LAG, seed: int = 0) -> pd.DataFrame:
    """The trigger's ``odds_ratio`` at each ``lag``, under ``matched`` and, free of slow drift, under ``local``."""
    lags = pd.DataFrame([_row(spells, lag, baseline, seed) for baseline in BASELINES for lag in range(1, max_lag + 1)])
    return LAGS.arranged(lags.assign(p_holm=holm(lags["p"].to_numpy())))


def _row(spells: Spells, lag: int, baseline: str, seed: int) -> dict[str, Any]:
    x, event, stratum, rows = lag_design(spells, lag, baseline)
    useful = has_both(x[0], stratum)
    counts = {"triggers": int(x[0][useful].sum()), "answers": int(event[useful].sum())}
    try:
        require_answers(**counts)
        model = logistic(event, {"trigger": x[0]}, stratum, controls=x[1:])["trigger"]
        effect = estimate(model, spells.openings.independence[rows], seed, bias_in_errors=spells.bias)
    except NotEstimable as error:
        effect = Effect(reason=str(error))
    return {"baseline": baseline, "lag": lag} | effect.as_ratio("odds_ratio") | counts
