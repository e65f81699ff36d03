"""``fit_priming`` and its result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from dialogcs.accommodation import measure_accommodation
from dialogcs.errors import AnalysisError
from dialogcs.mixing import mixing_by_utterance
from dialogcs.priming.findings import mixed_turns, with_findings
from dialogcs.priming.formulas import read_models
from dialogcs.priming.model import Model, fit_model
from dialogcs.priming.tables import UTTERANCES
from dialogcs.priming.utterances import describe_utterances
from dialogcs.priming.words import priming_in_words
from dialogcs.result import Result
from dialogcs.turns.attributes import Attributes, Whose, as_groups, folded_name, tidy
from dialogcs.turns.direction import Who, is_by
from dialogcs.turns.segmentation import make_turns, segment, with_attributes
from dialogcs.turns.words import VOCALISATIONS


@dataclass(frozen=True, repr=False, eq=False)
class PrimingResult(Result):
    """What ``fit_priming`` finds. ``dialogcs.priming.tables`` describes the columns.

    Attributes:
        table: A row for each utterance that has words, with its speaker's and conversation's attributes.
        effects: A row for each term, by name: its ``finding``, ``odds_ratio``, interval and ``p``, or a ``reason``.
        lme4: The first model as R's ``glmer`` takes it, for the rows of ``table`` that are ``analysed``.
    """

    table: pd.DataFrame
    effects: pd.DataFrame
    lme4: str
    shown = ("term", "finding", "odds_ratio", "ci_low", "ci_high", "p_holm", "reason")

    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables by the names of their files."""
        return {"priming": self.effects.reset_index(), "priming_utterances": self.table}

    @property
    def summary(self) -> pd.DataFrame:
        """The ``effects``."""
        return self.effects

    @property
    def reading(self) -> str:
        """What the two primes show."""
        return priming_in_words(self.effects)


def fit_priming(
    transcripts: Transcripts,
    formula: str | None = None,
    *,
    cognates: Iterable[str] = (),
    responder: Who = None,
    prompter: Who = None,
    within: Sequence[str] = (),
    vocalisations: Iterable[str] = VOCALISATIONS,
    seed: int = 0,
) -> PrimingResult:
    """Is an utterance likelier to be mixed after a mixed one, as in Fricke and Kootstra (2016)?

    A prime is the last mixed one of the speaker's last five utterances, or of the last five that they heard. The model
    is logistic, with an intercept for each speaker in each conversation. It holds the utterance's length and position
    fixed, and its tests allow for all that the utterances of one conversation share.

    Args:
        transcripts: With language tags; or a ConvoKit corpus.
        formula: The terms, made of the table's columns, such as ``"own_prime + partner_prime + triggers"``. A dot
            stands for the default ones: ``". + partner_prime:age"``. A left side names what is primed in place of
            ``mixed``: ``"has_insertion ~ ."``. By default, priming of the matrix language is fitted as well.
        cognates: Words to count as triggers, beside names and ambiguous words.
        responder, prompter: Analyse only these speakers' utterances, or only those addressed to these, such as
            ``"role=human"``.
        within: Columns such as the addressee. The verdict that the `finding` rests on holds them fixed.
        vocalisations: Words that count for no language.
        seed: For the randomisation tests.

    Returns:
        The ``table`` of utterances and the ``effects``. ``own_prime`` and ``partner_prime`` are the odds ratios
        right after a prime, and ``own_decay`` and ``partner_decay`` multiply them each time that the distance
        doubles. ``word_boost`` and ``own_word_boost`` multiply them if a word of the prime is used again.

    Raises:
        AnalysisError: If no word has a language tag, or the formula cannot be read or names no column.

    Example:
        >>> from dialogcs.simulate import simulate_transcripts
        >>> effects = fit_priming(simulate_transcripts(conversations=12, turns=300, effect=1.5)).effects
        >>> bool(effects.loc["partner_prime", "ci_low"] > 1)
        True
    """
    models, transcripts = read_models(formula), Transcripts.of(transcripts)
    cognates, vocalisations = (
        [words] if isinstance(words, str) else list(words) for words in (cognates, vocalisations)
    )
    segmentation = segment(transcripts, vocalisations=vocalisations)
    mixing, primed = mixing_by_utterance(transcripts, vocalisations=vocalisations), models[0].outcome
    table = describe_utterances(
        transcripts, segmentation, mixing, feature=primed, cognates=cognates, vocalisations=vocalisations
    )
    table, effects = _fitted(table, models, transcripts, responder, prompter, seed)

    def verdict_on_mixing() -> str:
        turns = with_attributes(mixed_turns(transcripts, segmentation, mixing[primed].to_numpy(bool)), transcripts)
        turns = make_turns(transcripts, vocalisations=vocalisations).assign(**turns) if within else turns
        options: dict[str, Any] = {"speakers": transcripts.speakers, "conversations": transcripts.conversations}
        options |= {"responder": responder, "prompter": prompter, "within": within}
        return measure_accommodation(turns, seed=seed, **options).finding

    return PrimingResult(table, with_findings(effects, verdict_on_mixing), models[0].for_lme4())


def _fitted(
    table: pd.DataFrame, models: Sequence[Model], described: Transcripts, responder: Who, prompter: Who, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A table of ``describe_utterances`` with its attributes, and the models' effects."""
    known = Attributes(table, described.speakers, described.conversations)
    chosen = is_by(responder, table, described.speakers, described.conversations)
    if prompter:
        prompts = table[is_by(prompter, table, described.speakers, described.conversations)]
        prompters = pd.MultiIndex.from_frame(prompts[["conversation", "speaker"]].drop_duplicates())
        chosen &= pd.MultiIndex.from_frame(table[["conversation", "partner"]]).isin(prompters)
    attributes = _attributes(table, known)
    table = table.assign(analysed=(table["analysed"] * chosen).astype(np.int8), **attributes)

    effects = []
    for model in models:
        variables = {name: _variable(table, known, name, model) for name in model.terms.variables}
        personal = [name for name in variables if folded_name(name) in attributes or _place(known, name)]
        effects.append(fit_model(table.assign(**variables), model, personal, seed))
    return table, pd.concat(effects)


def _attributes(table: pd.DataFrame, known: Attributes) -> dict[str, pd.Series]:
    """The speakers' and conversations' attributes, under names that a formula can have."""
    found: dict[str, pd.Series] = {}
    for source in (Whose.SPEAKER, Whose.CONVERSATION):
        for column in known.table(source):
            name = folded_name(column)
            if name in found or UTTERANCES.column(name):
                name = f"{source}_{name}"
            if name not in table:
                found[name] = known.values(source, column)
    return found


def _place(known: Attributes, name: str) -> tuple[Whose, str] | None:
    """Where a name of the formula is found, if it is an attribute of speakers or conversations."""
    return None if UTTERANCES.column(name) else known.locate(name, (Whose.SPEAKER, Whose.CONVERSATION))


def _variable(table: pd.DataFrame, known: Attributes, name: str, model: Model) -> pd.Series:
    """A column as numbers or categories, whatever the letter case of its name."""
    columns = list(map(str, table))
    found = [name] if name in columns else [column for column in columns if folded_name(column) == folded_name(name)]
    if not found:
        close = "".join(f"Did you mean {one!r}? " for one in get_close_matches(name, columns, 1))
        raise AnalysisError(f"the priming table has no column {name!r}. {close}It has {', '.join(columns)}.")
    values = tidy(table[found[0]])
    place = _place(known, name)
    is_code = place and name not in model.terms.computed and known.is_code(*place)
    return as_groups(values) if is_code else values
