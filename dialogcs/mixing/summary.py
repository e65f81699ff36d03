"""What is kept of each part of a corpus. The summaries of all parts merge into that of the whole."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import stacked
from dialogcs.mixing.arrays import is_true, key_codes
from dialogcs.mixing.borrowing import lone_uses
from dialogcs.mixing.clauses import clause_table, quote_clauses
from dialogcs.mixing.counts import ADDITIVE, MixingCounts, count_words
from dialogcs.mixing.groups import Described
from dialogcs.mixing.indices import Weights, index_table, main_languages
from dialogcs.mixing.matrix import METHODS, PREDICTORS, sentence_table, sentence_tally
from dialogcs.mixing.sites import count_sites
from dialogcs.mixing.stretches import Phrases, find_stretches
from dialogcs.mixing.switches import KIND, locate_switches, switch_table
from dialogcs.mixing.tally import Tally
from dialogcs.mixing.words import Words
from dialogcs.turns.segmentation import Segmentation
from dialogcs.turns.words import VOCALISATIONS


def _added_up(table: pd.DataFrame, count: str) -> pd.DataFrame:
    """``count``, summed over the rows that agree in all other columns."""
    codes, rows = key_codes(table.drop(columns=count))
    return rows.assign(**{count: np.bincount(codes, table[count], len(rows)).astype(np.int64)})


class Findings:
    """The switches, lone words, mixed sentences and mixed clauses of some words, before they are counted or quoted."""

    def __init__(self, words: Words, tag_phrases: Phrases = None) -> None:
        stretches = find_stretches(words, tag_phrases)
        self.words, self.switches = words, locate_switches(words, stretches)
        self.lone_uses = _added_up(lone_uses(words, stretches), "times")
        self.rows = np.flatnonzero(words.switch_points > 0)
        self.sentences = sentence_table(words, self.rows)
        self.clauses = clause_table(words, words.mixed_rows).query("mixed")

    def long_tables(self) -> dict[str, pd.DataFrame]:
        return {
            "switches": switch_table(self.words, self.switches),
            "matrix_sentences": self.sentences,
            "matrix_clauses": quote_clauses(self.words, self.clauses).drop(columns="mixed"),
        }


@dataclass
class MixingSummary:
    """The counts of a corpus, or of some of its conversations. ``MixingResult.of`` makes tables of them.

    Attributes:
        counts: For the indices.
        published: The same by conversation, with ambiguous words in N, as Gambäck and Das have them.
        described: The speakers' and conversations' attributes.
        switches: The number of counted switches of each kind by each speaker.
        verdicts: The number of mixed sentences with each set of verdicts on their matrix language.
        sentences: The mixed sentences that have parts of speech, for the logistic model.
        clauses: The number of each speaker's mixed clauses with each matrix language, by the finite verb.
        lone_uses: How often each speaker inserts each lone word in each conversation.
        tags: The numbers of words that are ``tagged``, by an ``automatic`` tagger, and with ``pos_automatic``.
        long_tables: The tables with a row for each switch or sentence, if they were asked for.
        sites: What ``count_sites`` gave for each part, if it was asked for.
    """

    counts: MixingCounts
    published: MixingCounts
    described: Described
    switches: pd.DataFrame
    verdicts: pd.DataFrame
    sentences: list[Tally]
    clauses: pd.DataFrame
    lone_uses: pd.DataFrame
    tags: Counter[str]
    long_tables: dict[str, pd.DataFrame]
    sites: list[pd.DataFrame]

    @classmethod
    def of(
        cls,
        transcripts: Transcripts,
        turns: Segmentation | None = None,
        *,
        quote: bool = False,
        ambiguous: bool = False,
        vocalisations: Iterable[str] = (),
        tag_phrases: Phrases = None,
        attributes: Sequence[str] = (),
        units: Sequence[str] = (),
        sites: bool = False,
    ) -> "MixingSummary":
        """Count whole conversations.

        Args:
            turns: Their ``segment``, if that is at hand.
            quote: Whether to keep the long tables, of which ``switches`` quotes the text.
            ambiguous, vocalisations, tag_phrases: As in ``measure_mixing``.
            attributes: Columns of the utterances to keep, for grouping by them.
            units: More units to count by, beside conversations, speakers and dyads.
            sites: Whether to count the sites of switches. A study has an analysis of its own for those.
        """
        words = Words(transcripts, ambiguous, vocalisations)
        found = Findings(words, tag_phrases)
        sentences, clauses = found.sentences, found.clauses
        verdicts = sentences[["speaker", *METHODS, "agree"]].assign(verbs=sentences["verbs"].clip(upper=1))
        tagged = sentences["agree"].notna().to_numpy()
        keys = sentences.loc[tagged, ["conversation", "agree"]].reset_index(drop=True)
        by_verb = words.places(clauses["row"].to_numpy()).assign(language=clauses["matrix_language"].to_numpy())
        return cls(
            count_words(words, [*ADDITIVE, *units], turns),
            count_words(words.counting_ambiguous(), ()),
            Described.of(transcripts, attributes),
            _added_up(found.switches.query("counted")[["speaker", *KIND, "repair"]].assign(switches=1), "switches"),
            _added_up(verdicts.assign(sentences=1), "sentences"),
            [sentence_tally(words, found.rows[tagged], keys)],
            _added_up(by_verb[["speaker", "language"]].assign(clauses=1), "clauses"),
            found.lone_uses,
            _count_tags(words.transcripts.tokens),
            found.long_tables() if quote else {},
            [count_sites(transcripts, vocalisations or VOCALISATIONS)] if sites else [],
        )

    @classmethod
    def merge(cls, parts: Sequence["MixingSummary"]) -> "MixingSummary":
        """The summary of all these parts."""
        return cls(
            MixingCounts.merge(part.counts for part in parts),
            MixingCounts.merge(part.published for part in parts),
            Described.merge([part.described for part in parts]),
            _added_up(stacked([part.switches for part in parts]), "switches"),
            stacked([part.verdicts for part in parts]),
            [tally for part in parts for tally in part.sentences],
            stacked([part.clauses for part in parts]),
            stacked([part.lone_uses for part in parts]),
            sum((part.tags for part in parts), Counter()),
            {name: stacked([part.long_tables[name] for part in parts]) for name in parts[0].long_tables},
            [counts for part in parts for counts in part.sites],
        )

    def model_sentences(self) -> pd.DataFrame:
        """The rows that ``fit_agreement`` takes."""
        main = main_languages(self.counts.languages)
        return stacked([index_table(tally, main, Weights())[[*tally.keys, *PREDICTORS]] for tally in self.sentences])

    def switch_types(self) -> pd.DataFrame:
        """The number of switches of each type, pattern, extent and direction, the commonest first."""
        table = _added_up(self.switches.drop(columns="speaker"), "switches")
        kinds = table.sort_values(list(table))  # Ties then do not depend on the order of the conversations.
        table = kinds.sort_values("switches", ascending=False, kind="stable", ignore_index=True)
        return table.assign(share=table["switches"] / table["switches"].sum())


def _count_tags(tokens: pd.DataFrame) -> Counter[str]:
    tagged = ~tokens["kind"].isin(["other", "untagged"]).to_numpy()
    automatic = {name: int(is_true(tokens, name)[tagged].sum()) for name in ("automatic", "pos_automatic")}
    return Counter(tagged=int(tagged.sum()), **automatic)
