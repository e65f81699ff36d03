"""A logistic model of the priming table, with an intercept for each speaker in each conversation."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.priming.shortfall import NEEDED, with_shortfall
from dialogcs.priming.tables import EFFECTS
from dialogcs.reasons import Reason
from dialogcs.stats.formula import Formula
from dialogcs.stats.grouping import combine
from dialogcs.stats.independence import Independence, Level
from dialogcs.stats.inference import Effect, estimate
from dialogcs.stats.likelihoods import has_both
from dialogcs.stats.scores import logistic
from dialogcs.turns.people import People

MIN_EVENTS = 10


class Model(NamedTuple):
    """A yes-or-no ``outcome``, the ``terms`` whose effects are reported, and the ``controls`` that are held fixed."""

    outcome: str
    terms: Formula
    controls: Formula

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys([self.outcome, *self.terms.variables, *self.controls.variables, *NEEDED]))

    def for_lme4(self) -> str:
        """The same model as ``glmer`` takes it."""
        controls = self.controls.text.replace("C(", "factor(").replace("**", "^")
        return f"{self.outcome} ~ {self.terms.text} + {controls} + (1 | conversation:speaker)"


def fit_model(table: pd.DataFrame, model: Model, attributes: Collection[str], seed: int) -> pd.DataFrame:
    """A row for each term. A term that cannot be estimated has a reason, and the others are fitted without it.

    Terms that name one of the speakers' ``attributes`` are tested across speakers as well.
    """
    wanted = (table["analysed"] == 1) & table[model.outcome].notna()
    complete = wanted & table[model.variables].notna().all(axis=1)
    people, event = People(table), table[model.outcome].eq(1).to_numpy(bool, na_value=False)
    stratum = combine(people.conversation.codes, people.speaker.codes)

    # Only speakers who have both outcomes in a conversation tell anything. Each one's rows stand together.
    rows = np.flatnonzero(complete)
    rows = rows[has_both(event[rows], stratum[rows])]
    rows = rows[np.argsort(stratum[rows], kind="stable")]
    data, event, stratum = table[model.variables].iloc[rows], event[rows], combine(stratum[rows])
    data = data.assign(**{name: data[name].cat.remove_unused_categories() for name in data.select_dtypes("category")})

    if min(event.sum(), (~event).sum()) < MIN_EVENTS:
        effects = dict.fromkeys(model.terms.variables, Effect(reason=Reason.FEW_OUTCOMES.format(least=MIN_EVENTS)))
    else:
        data = with_shortfall(data, event, stratum)
        effects = _effects(model, data, event, stratum, people.independence()[rows], attributes, seed)
    counts = {"utterances": len(rows), "events": int(event.sum()), "dropped": int((wanted & ~complete).sum())}
    described = [
        {"term": name, "outcome": model.outcome} | effect.as_ratio("odds_ratio") | counts
        for name, effect in effects.items()
    ]
    return EFFECTS.arranged(pd.DataFrame(described)).set_index("term")


def _effects(
    model: Model,
    data: pd.DataFrame,
    event: np.ndarray,
    stratum: np.ndarray,
    independence: Independence,
    attributes: Collection[str],
    seed: int,
) -> dict[str, Effect]:
    columns, controls = model.terms.columns(data), [column.values for column in model.controls.columns(data)]
    terms = logistic(event, {column.name: column.values for column in columns}, stratum, controls)
    effects = {}
    for column in columns:
        about = [Level.PEOPLE] if column.variables & set(attributes) else []
        effects[column.name] = estimate(terms[column.name], independence, seed, about=about)
    # A category with a single level makes no column at all.
    absent = [name for name in model.terms.variables if not any(name in column.variables for column in columns)]
    return effects | dict.fromkeys(absent, Effect(reason=Reason.CONSTANT_TERM.value))
