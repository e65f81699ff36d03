"""The ``matched`` baseline's controls, in a form that a hazard model can bear on little data and on much."""

from collections.abc import Collection

import numpy as np

from dialogcs.accommodation import matched
from dialogcs.turns.openings import Openings

_RAREST_LEVEL = 8


def positions(openings: Openings) -> dict[str, np.ndarray]:
    """The responder's full turns ``before`` and ``after`` each opening: 0 to 7 at even turns, 8 to 15 at odd ones.

    The two sides have levels of their own, for the reason that ``matched.by_side`` gives. A count of 8 or more is
    -1, and so is a level with fewer than eight openings, which would only fit their noise.
    """
    side, found = matched.POSITIONS * openings.sequence.odd[openings.prompt], {}
    for name, count in (("before", openings.before), ("after", openings.after)):
        level = np.where(count < matched.POSITIONS, count + side, -1)
        found[name] = np.where(np.bincount(level + 1)[level + 1] >= _RAREST_LEVEL, level, -1).astype(np.int8)
    return found


def measures(openings: Openings, few: bool) -> dict[str, np.ndarray]:
    """The controls that are numbers. With ``few`` conversations, the responder's recent marks are among them."""
    found = matched.measures(openings)
    if few:
        found |= dict(zip(("recent_marks", "earlier_marks"), matched.own_history(openings).T, strict=True))
    return found


def control_columns(openings: Openings, few: bool, without: Collection[str] = ()) -> list[np.ndarray]:
    """A dummy for each level of ``positions``, and each of the ``measures`` at even turns and at odd ones."""
    columns = [
        levels == level
        for levels in positions(openings).values()
        for level in np.flatnonzero(np.bincount(levels + 1)[1:])
    ]
    odd = openings.sequence.odd[openings.prompt]
    for name, values in measures(openings, few).items():
        if name not in without and values.any():
            columns += [np.where(side, values.astype(np.float32), 0) for side in (~odd, odd) if side.any()]
    return columns
