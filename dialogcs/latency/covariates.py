"""What a formula can name: facts about each opening's prompt, its two speakers and its conversation."""

from difflib import get_close_matches

import numpy as np
import pandas as pd

from dialogcs.accommodation import matched
from dialogcs.errors import AnalysisError
from dialogcs.stats.grouping import combine
from dialogcs.stats.independence import Level
from dialogcs.turns.attributes import Attributes, Whose
from dialogcs.turns.openings import Openings

_ROLES = (Whose.RESPONDER, Whose.PROMPTER)


class Covariates:
    """Variables with a value for each of the ``openings``, read when asked for.

    They are ``trigger``, ``position`` (of the answer, from 0 at a conversation's start to 1), ``length``
    (log(1 + the prompt's words)), the prompt's own columns, the columns of ``conversations``, and
    ``responder_NAME`` and ``prompter_NAME`` for each column of ``speakers`` or of the turns.

    Attributes:
        usual: The names that the survival table has by default.
    """

    def __init__(
        self, openings: Openings, speakers: pd.DataFrame | None = None, conversations: pd.DataFrame | None = None
    ) -> None:
        self.openings, turns = openings, openings.sequence.turns
        self._attributes = Attributes(turns, speakers, conversations)
        needs = {"words": "words", "length": "words", "share": "share"}
        self._own = ["trigger", "position", *(name for name, column in needs.items() if column in turns)]
        self.usual = self._own[1:]
        self.usual += [f"conversation_{n}" if n in self._own else n for n in self._grouping(Whose.CONVERSATION)]
        self.usual += [f"{role}_{name}" for role in _ROLES for name in self._grouping(Whose.SPEAKER)]

    def __getitem__(self, name: str) -> pd.Series:
        openings = self.openings
        if name == "trigger":
            return pd.Series(openings.trigger, dtype=float)
        if name in ("position", "length") and name in self._own:
            return pd.Series(matched.measures(openings)[name])
        whose, source, column = self._locate(name)
        if whose == Whose.RESPONDER and source == Whose.ROW and not self._attributes.is_steady(column):
            raise AnalysisError(
                f"{name} is no covariate: {column!r} changes from one of a speaker's turns to the next, "
                f"and the responder's turn is the outcome. For the prompt's value, write {column}."
            )
        return self._attributes.values(source, column, openings.prompt + (whose == Whose.RESPONDER))

    def is_code(self, name: str) -> bool:
        """Whether the variable is an attribute of speakers or conversations whose numbers stand for groups."""
        if name in self._own or not self.about(name):
            return False
        return self._attributes.is_code(*self._locate(name)[1:])

    def about(self, name: str) -> set[Level]:
        """Whose attribute the variable is, if anyone's: a responder's, a prompter's or a conversation's."""
        if name in ("trigger", "position", "length"):
            return set()
        whose, openings = self._locate(name)[0], self.openings
        if whose in _ROLES:
            return {Level.PEOPLE if whose == Whose.RESPONDER else Level.PARTNERS}
        values = pd.factorize(self[name], use_na_sentinel=False)[0]
        if is_fixed(values, openings.conversation):
            return {Level.CONVERSATIONS}
        return {Level.PARTNERS} if is_fixed(values, combine(openings.conversation, openings.prompter)) else set()

    def _locate(self, name: str) -> tuple[Whose, Whose, str]:
        """Whom a name describes, the table that has it, and its column there."""
        locate, (prefix, _, rest) = self._attributes.locate, name.partition("_")
        if prefix in _ROLES and (found := locate(rest, (Whose.SPEAKER, Whose.ROW))):
            return Whose(prefix), *found
        found = locate(name, (Whose.ROW,) if name in self._own else (Whose.CONVERSATION, Whose.ROW))
        if not found and prefix == "conversation":
            found = locate(rest, (Whose.CONVERSATION,))
        if found:
            return found[0], *found
        if locate(name):
            hint = f"Say whose it is: responder_{name} or prompter_{name}."
        elif close := get_close_matches(name, self.usual, 1, 0.75):
            hint = f"Did you mean {close[0]!r}?"
        else:
            hint = "Attributes come from the columns of the turns, of the speakers and of the conversations."
        usual = ", ".join(self.usual)
        raise AnalysisError(f"`formula=` names {name!r}, which the data do not have. {hint} They have {usual}.")

    def _grouping(self, source: Whose) -> list[str]:
        """The columns with numbers or groups, and not names, paths or descriptions, which differ in most rows."""
        return [
            str(name)
            for name, column in self._attributes.table(source).items()
            if column.dtype.kind in "biuf" or 0 < column.dropna().astype(str).nunique() <= max(2, column.count() // 2)
        ]


def is_fixed(values: np.ndarray, group: np.ndarray) -> bool:
    """Whether the ``values`` are the same throughout each group."""
    one = np.zeros(group.max(initial=0) + 1, dtype=values.dtype)
    one[group] = values
    return bool((one[group] == values).all())
