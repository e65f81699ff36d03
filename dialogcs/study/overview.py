"""What a corpus holds, and what of it is left out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from dialogcs.study.analysis import Data
from dialogcs.study.subjects import NONE_LEFT, Language
from dialogcs.turns.features import is_marked
from dialogcs.turns.schema import languages_of

if TYPE_CHECKING:
    from dialogcs.study.summary import CorpusSummary


def counts(corpus: "CorpusSummary") -> dict[str, int]:
    turns = corpus.turns
    return {
        "conversations_read": len(corpus.transcripts.conversations),
        "speakers_read": len(corpus.transcripts.speakers),
        "utterances_read": corpus.utterances,
        "conversations": turns["thread"].nunique(),
        "speakers": turns["speaker"].nunique(),
        "turns": len(turns),
        "language_words": int(turns["words"].sum()),
        "openings": len(turns) - turns["conversation"].nunique() - int(turns["after_gap"].sum()),
        "gaps": int(turns["after_gap"].sum()),
        "openings_across_withheld": int(turns["after_withheld"].sum()),
    }


def conversations(
    turns: pd.DataFrame, described: pd.DataFrame, languages: Sequence[str] | None, threshold: float
) -> pd.DataFrame:
    """A row for each conversation or chain in ``turns``. ``marked`` lists which of ``languages`` are marked in it."""
    groups = turns.groupby("conversation", sort=False)
    table = groups.agg(source=("thread", "first"), speakers=("speaker", "nunique"), turns=("words", "size"))
    table["source"] = table["source"].map(described.set_index("conversation")["source"])
    table["words"] = groups["words"].sum()
    for code in dict.fromkeys([*languages_of(turns).index, *(languages or ())]):  # Loans can leave one no word.
        own = groups[f"words_{code}"].sum() if f"words_{code}" in turns else 0
        table[f"share_{code}"] = own / table["words"].where(table["words"] > 0)
    table = table.reset_index()
    if languages is None or not len(languages_of(turns)):
        return table
    shares = table.filter(like="share_").fillna(0).to_numpy()
    codes = np.array([*languages_of(turns).index, None])
    ranked = np.argsort(-np.column_stack([shares, np.zeros(len(table))]), axis=1, kind="stable")
    table["second_language"] = codes[np.where((shares > 0).sum(axis=1) > 1, ranked[:, 1], -1)]
    marked = np.full(len(table), "", dtype=object)
    for code in languages:
        here = is_marked(table[f"share_{code}"].to_numpy(), threshold)
        marked[here] = np.where(marked[here] == "", code, marked[here] + f" {code}")
    return table.assign(marked=marked)


def study_conversations(data: Data) -> pd.DataFrame:
    """``conversations``, for a study's subjects and threshold."""
    languages = [subject.id for subject in data.subjects if isinstance(subject, Language)]
    about_language = data.subjects[0].key == "language"
    return conversations(data.turns, data.conversations, languages if about_language else None, data.settings.threshold)


def with_absences(table: pd.DataFrame, data: Data, conversations: pd.DataFrame) -> pd.DataFrame:
    """A table of subjects, with the ``reason`` why any of them is analysed in none of the ``conversations``."""
    table = table.astype({"reason": object})
    for subject in data.subjects:
        if not subject.is_analysed(conversations, data.settings).any():
            reason = subject.why_absent(conversations, data.settings) if len(conversations) else NONE_LEFT
            table.loc[table[subject.key] == subject.id, "reason"] = reason
    return table


def exclusions(excluded: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """``excluded``, and those of the conversations in ``table`` in which no language is marked, not even overall."""
    if "marked" not in table or (unmarked := table[(table["marked"] == "") & table["second_language"].isna()]).empty:
        return excluded
    reasons = np.where(
        unmarked["words"] > 0, "no marked language: monolingual", "no marked language: no language words"
    )
    added = pd.DataFrame({"conversation": unmarked["conversation"], "reason": reasons})
    return pd.concat([excluded.astype({"utterances": "Int64"}), added], ignore_index=True)
