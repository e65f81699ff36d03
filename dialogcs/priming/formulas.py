"""The models of priming: the default ones, and a user's."""

import re
import warnings

from dialogcs.errors import AnalysisError, DialogcsWarning
from dialogcs.priming.model import Model
from dialogcs.priming.utterances import FEATURES
from dialogcs.stats.formula import Formula

DEFAULT_TERMS = "own_prime + partner_prime + own_decay + partner_decay + own_word_boost + word_boost"

_CONTROLS = {
    "words": "log(words) + I(log(words)**2)",
    "new_turn": "new_turn",
    "said": "C(said)",
    "heard": "C(heard)",
}
_INTERCEPTS = re.compile(r"\+\s*\(\s*1\s*\|[\s:/]*(?:(?:speaker|conversation)[\s:/]*)+\)")
_UNCORRECTED = {
    "shared_words": "A mixed utterance shares more words with any other mixed one; word_boost allows for that.",
    "prime_distance": "In short conversations it is biased; own_decay and partner_decay are not.",
    "prime_is_own": "In short conversations it is biased; own_prime and partner_prime are not.",
}


def read_models(formula: str | None) -> list[Model]:
    """The user's model, or by default that of mixing and that of the matrix language.

    The left side, if there is one, is what is primed. A dot on the right stands for the default terms.
    """
    if formula is None:
        frames = Formula("own_matrix_prime + partner_matrix_prime"), Formula("own_language + partner_language")
        return [_with_controls("mixed", DEFAULT_TERMS), Model("main_matrix", *frames)]
    if not isinstance(formula, str):
        raise AnalysisError(f"a formula is text, such as 'own_prime + partner_prime + triggers', not {formula!r}.")
    outcome, _, terms = (side.strip() for side in formula.rpartition("~"))
    if outcome and outcome not in FEATURES:
        raise AnalysisError(f"the left side of a priming formula is one of {', '.join(FEATURES)}, not {outcome!r}.")
    terms = re.sub(r"^\.(?=\s|\+|-|$)", DEFAULT_TERMS, _INTERCEPTS.sub("", terms).strip())
    if "|" in terms:
        raise AnalysisError(
            "each speaker in each conversation has an intercept, and no other random effect can be fitted. "
            "Leave it out, or give the table to lme4."
        )
    model = _with_controls(outcome or "mixed", terms)
    if not model.terms.variables:
        raise AnalysisError(f"the priming formula {formula!r} has no terms. Try 'own_prime + partner_prime'.")
    for name in _UNCORRECTED.keys() & model.terms.variables:
        message = f"{name} can seem to have an effect where there is no priming. {_UNCORRECTED[name]}"
        warnings.warn(message, DialogcsWarning, stacklevel=3)
    return [model]


def _with_controls(outcome: str, text: str) -> Model:
    """Length and position are held fixed, but for what the terms themselves name."""
    terms = Formula(text)
    controls = [control for name, control in _CONTROLS.items() if name not in terms.variables]
    return Model(outcome, terms, Formula(" + ".join(controls) or "1"))
