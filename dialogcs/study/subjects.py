"""What a study asks about: the choice of language overall, that of one language, or another feature of turns."""

import hashlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from corpora_adapters.interface import language_name
from dialogcs.study.settings import Settings
from dialogcs.turns.features import (
    MAIN,
    OVERALL,
    analysed_languages,
    code_choice,
    is_marked,
    marked_code,
    marked_in,
    unsuited_lengths,
)
from dialogcs.turns.schema import languages_of
from dialogcs.wording import shortened

NONE_LEFT = "no conversation is left to analyse"
# The columns that decide which turns are marked.
_DEFINING = "^(conversation|turn_number|words(_[a-z]{3})?|eligible|marked)$"


@dataclass(frozen=True)
class Subject(ABC):
    """Something that a turn can have, and a responder can take up.

    Attributes:
        id: What stands for it in the tables, in the column ``key``.
        name: What a sentence calls it.
        title: What a heading calls it.
        slug: Its part in a file's name.
        by_speaker: Whether single speakers, pairs and groups are analysed too.
        varied: The settings that change which turns have it. The sensitivity analysis varies them.
    """

    id: str
    name: str
    title: str
    slug: str
    by_speaker: bool = True
    key: ClassVar[str]
    varied: ClassVar[tuple[str, ...]]

    @abstractmethod
    def marked_turns(self, turns: pd.DataFrame, settings: Settings, tau: float) -> pd.DataFrame:
        """The turns that are analysed, with the column ``marked``."""

    def any_use(self, turns: pd.DataFrame) -> pd.DataFrame | None:
        """All the turns, ``marked`` where they have the least trace of it; ``None`` if that is not measured."""
        return None

    @abstractmethod
    def is_analysed(self, conversations: pd.DataFrame, settings: Settings) -> pd.Series:
        """For each row of a study's ``conversations``, whether its turns are analysed."""

    def why_absent(self, conversations: pd.DataFrame, settings: Settings) -> str:
        """The reason to give if no conversation is analysed."""
        return NONE_LEFT

    def fingerprint(self, turns: pd.DataFrame, settings: Settings) -> bytes:
        """What is the same for two subjects, or under two settings, exactly if they mark the same turns."""
        marked = self.marked_turns(turns.filter(regex=_DEFINING), settings, settings.taus[0])
        rows = pd.util.hash_pandas_object(marked.drop(columns="share", errors="ignore"), index=False)
        return hashlib.sha256(rows.to_numpy().tobytes()).digest()

    def labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table, after a column that says that it is about this subject."""
        table = table.copy(deep=False)
        table.index = pd.RangeIndex(len(table))
        table.insert(0, self.key, self.id)
        return table

    def with_tau(self, table: pd.DataFrame, tau: float) -> pd.DataFrame:
        """The table, after a column ``tau`` if that bears on this subject."""
        return table.assign(tau=tau)[["tau", *table]] if "taus" in self.varied else table


class Language(Subject):
    """One language, in the conversations where it is the marked code."""

    key = "language"
    varied = ("threshold", "min_words", "taus", "vocalisations", "loans", "tags", "dyads_only")

    def marked_turns(self, turns: pd.DataFrame, settings: Settings, tau: float) -> pd.DataFrame:
        if not np.any(turns.get(f"words_{self.id}", 0)):
            return turns[:0].assign(marked=False)
        return marked_code(turns, self.id, tau, threshold=settings.threshold, min_words=settings.min_words)

    def any_use(self, turns: pd.DataFrame) -> pd.DataFrame:
        return code_choice(turns, self.id)

    def is_analysed(self, conversations: pd.DataFrame, settings: Settings) -> pd.Series:
        return pd.Series(is_marked(conversations[f"share_{self.id}"].to_numpy(), settings.threshold))

    def why_absent(self, conversations: pd.DataFrame, settings: Settings) -> str:
        shares = conversations[f"share_{self.id}"]
        if not (shares > 0).any():
            return super().why_absent(conversations, settings)
        return (
            f"it is marked in no conversation: wherever it occurs it has {shares[shares > 0].min():.0%} of the words "
            f"or more, and the threshold is {settings.threshold:.0%}"
        )


class Overall(Subject):
    """In each bilingual conversation its second most used language, whatever its share."""

    key = "language"
    varied: ClassVar[tuple[str, ...]] = ("min_words", "taus", "vocalisations", "loans", "tags", "dyads_only")

    def marked_turns(self, turns: pd.DataFrame, settings: Settings, tau: float) -> pd.DataFrame:
        if np.count_nonzero(languages_of(turns)) < 2:
            return turns[:0].assign(marked=False)
        return marked_code(turns, OVERALL, tau, min_words=settings.min_words)

    def is_analysed(self, conversations: pd.DataFrame, settings: Settings) -> pd.Series:
        return conversations["second_language"].notna()

    def why_absent(self, conversations: pd.DataFrame, settings: Settings) -> str:
        return "no conversation has words of two languages"


class Main(Overall):
    """Turns that are mainly in their conversation's second language, however short or long."""

    varied = ("vocalisations", "loans", "dyads_only")

    def marked_turns(self, turns: pd.DataFrame, settings: Settings, tau: float) -> pd.DataFrame:
        if np.count_nonzero(languages_of(turns)) < 2:
            return turns[:0].assign(marked=False)
        return marked_code(turns, MAIN)


class OtherFeature(Subject):
    """A list of words, a pattern or a column. The corpus's turns have it as ``marked`` already."""

    key = "feature"
    varied = ("dyads_only",)

    def marked_turns(self, turns: pd.DataFrame, settings: Settings, tau: float) -> pd.DataFrame:
        return turns

    def any_use(self, turns: pd.DataFrame) -> pd.DataFrame:
        return turns

    def is_analysed(self, conversations: pd.DataFrame, settings: Settings) -> pd.Series:
        return pd.Series(True, conversations.index)


def subjects_of(turns: pd.DataFrame, settings: Settings) -> list[Subject]:
    """What these settings ask about in these turns."""
    if name := settings.feature_name:
        return [OtherFeature(name, "the feature", f"The feature ({shortened(name, 60)})", "feature")]
    codes = analysed_languages(turns, [code for code in settings.marked if code not in (OVERALL, MAIN)])
    leads = _main_leads(turns, settings)
    subjects: dict[str, Subject] = {
        OVERALL: Overall(OVERALL, "the second language", "Overall", OVERALL),
        **{code: Language(code, language_name(code), language_name(code), code) for code in codes},
        MAIN: Main(MAIN, "mainly the second language", "Main language", MAIN, leads or MAIN in settings.marked),
    }
    order = [*settings.marked, OVERALL] if settings.marked else list(subjects)
    return [subjects[id] for id in dict.fromkeys([MAIN, *order] if leads else order)]


def _main_leads(turns: pd.DataFrame, settings: Settings) -> bool:
    """The lengths of the turns alone decide: of all, or of those of the bilingual conversations."""
    samples = [turns[["speaker", "words"]]]
    if np.count_nonzero(languages_of(turns)) > 1:
        samples.append(samples[0][marked_in(turns, OVERALL)])
    return any(unsuited_lengths(sample, settings.min_words) for sample in samples)
