"""``measure_sites`` and its result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import UD_TAGS
from dialogcs.choice.labels import labels_among
from dialogcs.errors import AnalysisError
from dialogcs.mixing.borrowing import WordLists
from dialogcs.mixing.boundaries import word_boundaries
from dialogcs.mixing.features import mixing_by_utterance
from dialogcs.mixing.reading import sites_in_words
from dialogcs.mixing.sites import ANY, count_sites, site_table
from dialogcs.mixing.words import Words
from dialogcs.result import Result
from dialogcs.sites.groups import groups_in_words, site_outcomes
from dialogcs.sites.model import fit_switching, model_in_words
from dialogcs.turns.direction import Who
from dialogcs.turns.segmentation import segment
from dialogcs.turns.words import VOCALISATIONS
from dialogcs.usage.counts import count_usage
from dialogcs.usage.result import UsageTests


@dataclass(frozen=True, repr=False, eq=False)
class SitesResult(Result):
    """What ``measure_sites`` finds. ``dialogcs.sites.tables`` describes the columns.

    Attributes:
        sites: The rate of switching for each pair of parts of speech, in each direction.
        groups: The differences between groups of speakers, if any were compared.
        effects: The terms of the formula, if there is one.
    """

    sites: pd.DataFrame
    groups: pd.DataFrame = field(default_factory=pd.DataFrame)
    effects: pd.DataFrame = field(default_factory=pd.DataFrame)

    shown = ("direction", "pos_before", "pos", "switches", "boundaries", "rate", "ci_low", "ci_high")
    figure = "plot_switch_sites"

    @property
    def summary(self) -> pd.DataFrame:
        """``sites``."""
        return self.sites

    @property
    def reading(self) -> str:
        """A paragraph on each of the tables."""
        further = (" ".join(groups_in_words(self.groups)), " ".join(model_in_words(self.effects)))
        return "\n\n".join([sites_in_words(self.sites), *filter(None, further)])

    def tables(self) -> dict[str, pd.DataFrame]:
        more = {"switch_sites_groups": self.groups, "switch_sites_model": self.effects}
        return {"switch_sites": self.sites} | {name: table for name, table in more.items() if len(table)}


def measure_sites(
    transcripts: Transcripts,
    by: str | Sequence[str] = (),
    *,
    control: str | Sequence[str] = (),
    responder: Who = None,
    prompter: Who = None,
    formula: str | None = None,
    before: str | None = None,
    cognates: Iterable[str] = (),
    vocalisations: Iterable[str] = VOCALISATIONS,
    word_lists: WordLists = None,
    seed: int = 0,
) -> SitesResult:
    """How often people switch at each kind of boundary between words, and what makes that likelier.

    Args:
        transcripts: With language tags and, to tell the sites apart, parts of speech; or a ConvoKit corpus.
        by, control, responder, prompter: Whom to compare, and by which attributes, as in ``compare_usage``.
        formula, seed: As in ``fit_switching``.
        before: Fit the formula only to the boundaries before this part of speech, such as ``"NOUN"``.
        cognates, vocalisations, word_lists: As in ``word_boundaries``.

    Returns:
        The ``sites``, and any ``groups`` and ``effects``.

    Example:
        >>> from corpora_adapters import read
        >>> measure_sites(read("examples/kitchen.csv")).sites.query("pos == 'NOUN'")["switches"].sum().item()
        2
    """
    talk = Words(transcripts).require_tags().transcripts
    counts, groups, effects = count_sites(talk, vocalisations), pd.DataFrame(), pd.DataFrame()
    if labels := labels_among([by] if isinstance(by, str) else by, talk):
        raise AnalysisError(f"sites are compared between speakers, so not by the label {labels[0]!r}.")
    if by:
        participants = count_usage(talk, mixing_by_utterance(talk, vocalisations=vocalisations))
        tests = UsageTests(participants, segment(talk, vocalisations=()).turns, talk, responder, prompter)
        groups = tests.groups(site_outcomes(counts, participants), by, control)
    if formula or before:
        boundaries = word_boundaries(talk, cognates=cognates, vocalisations=vocalisations, word_lists=word_lists)
        effects = model_of(boundaries, formula, before, seed)
    return SitesResult(site_table(counts, talk.speakers), groups, effects)


def model_of(boundaries: pd.DataFrame, formula: str | None, before: str | None, seed: int) -> pd.DataFrame:
    """``fit_switching`` of all the boundaries, or of those ``before`` one part of speech."""
    if not formula:
        raise AnalysisError("a part of speech chooses the boundaries for a formula. Give the formula too.")
    if not before:
        return fit_switching(boundaries, formula, seed=seed).assign(before=ANY)
    if (pos := before.upper()) not in UD_TAGS:
        raise AnalysisError(f"{before!r} is no part of speech. Give one of {', '.join(sorted(UD_TAGS))}.")
    if (chosen := boundaries[boundaries["pos"] == pos]).empty:
        raise AnalysisError(f"no word is tagged {pos}. `pos=` gives words their parts of speech.")
    return fit_switching(chosen, formula, seed=seed).assign(before=pos)
