"""The survival table, with plain names and numbers so that R's ``survival`` reads it as it is."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from dialogcs.accommodation.matched import POSITIONS
from dialogcs.latency.controls import measures, positions
from dialogcs.latency.covariates import Covariates
from dialogcs.latency.curves import curve_weights
from dialogcs.latency.spells import Spells

_SIDES = np.array(["a", "b"], dtype=object)
_LEVELS = np.array([f"{count}{side}" for side in _SIDES for count in range(POSITIONS)] + ["other"], dtype=object)


def survival_table(spells: Spells, covariates: Covariates, variables: Iterable[str] = ()) -> pd.DataFrame:
    """A row for each full opening, in spoken order, with the usual attributes and those in ``variables``.

    ``before`` and ``after`` are the controls for position, as labels. ``weight`` is the
    row's in the ``trigger`` or ``matched`` curve.
    """
    openings, sequence = spells.openings, spells.openings.sequence
    weights = curve_weights(spells)
    table = {
        "conversation": sequence.conversation.names[openings.conversation],
        "thread": sequence.thread.names[openings.thread],
        "prompter": sequence.speaker.names[openings.prompter],
        "responder": sequence.speaker.names[openings.responder],
    }
    table |= {name: covariates[name] for name in ("utterance", "page", "line") if name in sequence.turns}
    table["duration"] = spells.duration
    if not np.isnan(spells.seconds).all():
        table["seconds"] = spells.seconds
    table |= {
        "event": spells.event.astype(int),
        "trigger": openings.trigger.astype(int),
        "stratum": spells.stratum + 1,
        "previous": openings.previous.astype(int),
        **{name: _LEVELS[levels] for name, levels in positions(openings).items()},
        "side": _SIDES[sequence.odd[openings.prompt].astype(int)],
        **measures(openings, spells.few),
        "weight": weights["trigger"] + weights["matched"],
    }
    own = set(table) | {"seconds"}
    for name in (*covariates.usual, *variables):
        if name not in ("utterance", "page", "line", "position", "length"):
            table[f"{name}_" if name in own else name] = covariates[name]
    return pd.DataFrame(table, copy=False)
