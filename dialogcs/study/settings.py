"""The analyst's choices."""

import re
from dataclasses import dataclass, fields
from typing import get_origin

from corpora_adapters.interface import language_code
from dialogcs.accommodation.result import check_options
from dialogcs.errors import AnalysisError
from dialogcs.turns.direction import conditions
from dialogcs.turns.features import MAIN, MIN_WORDS, OVERALL, TAUS, THRESHOLD, Feature, check_tau, check_threshold
from dialogcs.turns.words import VOCALISATIONS


@dataclass(frozen=True)
class Settings:
    """How a study is run.

    Attributes:
        marked: The languages to analyse. By default, each with at least 1% of the language words. The
            subject ``overall``, which takes every bilingual conversation, comes first unless languages are named.
            ``main``, a turn's main language, comes last; or before all, if the turns are very short or long.
        taus: The shares of a turn's language words that the language must exceed. The verdict uses the lowest.
        threshold: The largest share of a conversation's language words at which a language is marked in it.
        min_words: The fewest language words that a marked turn has.
        vocalisations: Words that count for no language.
        dyads_only: Leave out conversations of more than two.
        words, pattern, column: One of these studies another feature in place of language choice: a list of words
            and phrases, a regular expression, or a yes-or-no column of the utterances.
        loans: Words that count for the language around them; or ``"widespread"``, for those that many speakers use.
        leave_untagged: In a partly tagged corpus, let the words without a tag count for no language.
        responder, prompter: Take only the openings in which these speakers respond, or prompt: ``"role=human"``.
        max_n: The largest number of the responder's turns within which an answer counts.
        formula: Covariates of latency.
        censor_at_trigger: Whether latency is censored at the next trigger.
        within: Columns of the utterances, such as the addressee. Only answers that agree in them are compared.
        compare: Attributes by which to compare groups of speakers; or labels of utterances, ``partner`` or
            ``present``, by which to compare each speaker with themselves.
        control: Attributes to hold fixed in those comparisons.
        priming_formula, cognates: As the formula and the cognates of ``fit_priming``.
        switch_formula, switch_before: As ``formula`` and ``before`` of ``measure_sites``.
        align: Columns of numbers, such as ``pitch`` or ``cmi``, whose alignment is measured beside that of words.
        extra_models: Whether to fit the models that need lifelines or statsmodels, whose import takes seconds: the
            Weibull and log-normal latency models, and the logistic model of the matrix language.
        seed: For the randomisation tests.
        keep_labels: Attributes whose values name nobody, such as ``condition``, and stay in anonymous results.
        only: Make just these analyses beside the verdict, such as ``"accommodation"``. By default, all.

    Example:
        >>> Settings(marked="es", taus=(0.5, 0)).marked
        ('spa',)
    """

    marked: tuple[str, ...] = ()
    taus: tuple[float, ...] = TAUS
    threshold: float = THRESHOLD
    min_words: int = MIN_WORDS
    vocalisations: tuple[str, ...] = VOCALISATIONS
    dyads_only: bool = False
    words: tuple[str, ...] = ()
    pattern: str | None = None
    column: str | None = None
    max_n: int = 8
    formula: str | None = None
    censor_at_trigger: bool = False
    compare: tuple[str, ...] = ()
    extra_models: bool = True
    seed: int = 0
    loans: tuple[str, ...] = ()
    leave_untagged: bool = False
    responder: tuple[str, ...] = ()
    prompter: tuple[str, ...] = ()
    priming_formula: str | None = None
    cognates: tuple[str, ...] = ()
    align: tuple[str, ...] = ()
    control: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    within: tuple[str, ...] = ()
    keep_labels: tuple[str, ...] = ()
    switch_formula: str | None = None
    switch_before: str | None = None

    def __post_init__(self) -> None:
        """Refuse bad settings before any work is done."""
        lists = [one.name for one in fields(self) if get_origin(one.type) is tuple]
        for name in (name for name in lists if name not in ("responder", "prompter")):
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str | int | float) else tuple(value))
        for name in ("responder", "prompter"):
            wanted = conditions(getattr(self, name)).items()
            object.__setattr__(self, name, tuple(f"{what}={value}" for what, values in wanted for value in values))
        if self.control and not self.compare:
            raise AnalysisError("`control=` holds attributes fixed in a comparison, so give `compare=` too.")
        if len(self.compare) == 1 and self.compare[0].casefold() in map(str.casefold, self.control):
            raise AnalysisError(f"{self.compare[0]} cannot be both compared and held fixed. Take it out of `control=`.")
        codes = (name if name in (OVERALL, MAIN) else language_code(name) for name in self.marked)
        object.__setattr__(self, "marked", tuple(dict.fromkeys(codes)))
        object.__setattr__(self, "taus", tuple(sorted(set(map(float, self.taus or TAUS)))))
        for tau in self.taus:
            check_tau(tau)
        check_threshold(self.threshold)
        check_options(self.max_n, self.seed)
        if sum(map(bool, (self.marked, self.words, self.pattern, self.column))) > 1:
            raise AnalysisError("give only one of `marked=`, `words=`, `pattern=` and `column=`.")
        try:
            re.compile(self.pattern or "")
        except re.error as error:
            raise AnalysisError(f"the pattern {self.pattern!r} is not a regular expression: {error}.") from error

    @property
    def feature(self) -> Feature | None:
        """The feature that is studied in place of language choice, if any."""
        return self.words or self.column or (re.compile(self.pattern) if self.pattern else None)

    @property
    def columns_wanted(self) -> set[str]:
        """The names that the settings may ask the turn table for."""
        return {
            *re.findall(r"\w+", self.formula or ""),
            *filter(None, [self.column]),
            *self.align,
            *self.attributes_wanted,
        }

    @property
    def attributes_wanted(self) -> list[str]:
        """The attributes by which speakers are compared or chosen."""
        roles = ["role"] if any(name.startswith(("partner", "present")) for name in self.compare) else []
        return [*self.compare, *roles, *self.control, *conditions(self.responder), *conditions(self.prompter)]

    @property
    def feature_name(self) -> str:
        return ", ".join(self.words) or self.column or self.pattern or ""
