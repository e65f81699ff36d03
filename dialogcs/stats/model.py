"""What ``inference.estimate`` needs of a model. Arrays of figures have an item for each of its outcomes."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

import numpy as np

from dialogcs.stats.independence import Independence
from dialogcs.stats.randomisation import Series, Sums, Test


class Fitted(NamedTuple):
    """One term's ``estimate``, and what its tests rearrange.

    Attributes:
        sums: The contributions of the clusters that the fit was given.
        information: How many independent rows the estimate is worth, each with this ``variance``.
        series: Gives the rows as series in time, if the term can be shifted against the outcome.
        floor: Gives the model's own test of a value, which takes rows for independent. No result is surer than that.
    """

    estimate: np.ndarray
    sums: Sums
    information: float
    variance: np.ndarray
    series: Callable[[Independence], Iterable[Series]] | None = None
    floor: Callable[[np.ndarray], Test] | None = None


class Model(Protocol):
    """The statement of one term's effect."""

    @property
    def bound(self) -> float:
        """The largest size that the effect can have."""

    @property
    def informative(self) -> np.ndarray:
        """Which rows tell anything about it."""

    def fit(self, cluster: np.ndarray, few: bool) -> Fitted:
        """The fit, with its sums for each ``cluster``. If clusters are too ``few``, these are stretches of time.

        Raises:
            NotEstimable: If the data allow no estimate or no test.
        """
