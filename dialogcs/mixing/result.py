"""All the tables of mixing, for one corpus or several."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from corpora_adapters.interface import stacked
from dialogcs.errors import AnalysisError
from dialogcs.mixing.borrowing import WordLists, lone_word_table
from dialogcs.mixing.clauses import verb_shares
from dialogcs.mixing.comparison import corpus_levels
from dialogcs.mixing.counts import ADDITIVE
from dialogcs.mixing.indices import Weights
from dialogcs.mixing.matrix import matrix_agreement
from dialogcs.mixing.model import fit_agreement, usable_sentences
from dialogcs.mixing.reading import MixingNote, Topic, ambiguity_notes, automatic_notes, kinds_in_words, level_in_words
from dialogcs.mixing.sites import site_table
from dialogcs.mixing.summary import MixingSummary
from dialogcs.mixing.words import check_tags
from dialogcs.result import Result


@dataclass(repr=False)
class MixingResult(Result):
    """What ``measure_mixing`` gives. ``dialogcs.mixing.tables`` declares every table.

    Attributes:
        notes: A sentence on each thing that could not be done, or that bears on the figures.
        reader_notes: What the readers dropped or repaired, as in ``Transcripts.notes``.
    """

    _tables: dict[str, pd.DataFrame]
    _long_tables: dict[str, pd.DataFrame]
    notes: list[MixingNote] = field(default_factory=list)
    reader_notes: pd.DataFrame | None = None

    shown = ("corpus", "utterances", "mixed_share", "cmi", "cc", "cc_low", "cc_high", "m_index", "i_index")
    figure = "plot_mixing"

    @property
    def summary(self) -> pd.DataFrame:
        """The table ``mixing``: the indices of each corpus."""
        return self._tables["mixing"]

    @property
    def plotted(self) -> pd.DataFrame:
        return self._tables["mixing_conversations"]

    @property
    def reading(self) -> str:
        """How much each corpus mixes and in what ways, and then the notes."""
        paragraphs, types = [], self._tables["switch_types"]
        for _, row in self.summary.iterrows():
            own = types[types["corpus"] == row["corpus"]] if "corpus" in row else types
            name = f"{row['corpus']}: " if len(self.summary) > 1 else ""
            paragraphs.append(f"{name}{level_in_words(row)} {kinds_in_words(own)}")
        return "\n\n".join([*paragraphs, *(note.text for note in self.notes)])

    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables that quote no text, by the names of their files."""
        return dict(self._tables)

    def quoted(self) -> dict[str, pd.DataFrame]:
        """The tables that point into the text or quote it, such as ``switches`` and ``lone_words``."""
        return dict(self._long_tables)

    @classmethod
    def of(
        cls,
        summary: MixingSummary,
        *,
        weights: Weights | None = None,
        model: bool = True,
        seed: int = 0,
        word_lists: WordLists = None,
    ) -> "MixingResult":
        """The tables of one corpus, with the ``model`` of agreement where it can be fitted."""
        counts, agreement = summary.counts, matrix_agreement(summary.verdicts)
        tables = {
            "mixing": counts.metrics("corpus", weights),
            "mixing_published": summary.published.metrics("corpus", weights),
            "mixing_conversations": summary.described.beside(counts.metrics("conversation", weights), "conversation"),
            "mixing_speakers": summary.described.beside(counts.metrics("speaker", weights), "speaker"),
            "mixing_dyads": counts.metrics("dyad", weights),
            "span_lengths": counts.tally("corpus").span_lengths(),
            "switch_types": summary.switch_types(),
            "switch_types_speakers": summary.switches,
            "matrix_language": agreement,
            "matrix_language_speakers": matrix_agreement(summary.verdicts, "speaker").drop(columns="note"),
        }
        if summary.sites:
            tables["switch_sites"] = site_table(stacked(summary.sites), summary.described.speakers)
        small_units = {f"mixing_{by}s": counts.metrics(by, weights) for by in counts.tallies if by not in ADDITIVE}
        long_tables = quoted_tables(summary.long_tables, summary.lone_uses, word_lists) | small_units
        if len(summary.clauses):
            tables["matrix_verbs"] = verb_shares(summary.clauses, [])
            tables["matrix_verbs_speakers"] = verb_shares(summary.clauses, ["speaker"])
        result = cls(tables, long_tables, ambiguity_notes(tables["mixing"].iloc[0], tables["mixing_published"].iloc[0]))
        if why := agreement["note"].item():
            topic = Topic.NO_POS if agreement["sentences"].item() else Topic.NO_MIXED_SENTENCE
            result.notes.append(MixingNote(topic, f"Matrix language: {why}"))
        if model:
            result._add_model({"the corpus": summary}, seed)
        return result

    @classmethod
    def comparing(
        cls,
        summaries: Mapping[str, MixingSummary],
        attributes: Sequence[str],
        *,
        weights: Weights,
        resamples: int,
        seed: int,
        word_lists: WordLists = None,
    ) -> "MixingResult":
        """The tables of several corpora, each with a column ``corpus``, and one model of them all.

        With ``attributes``, ``mixing_groups`` has the indices for each of their values.
        """
        own = {}
        for name, summary in summaries.items():
            own[name] = cls.of(summary, weights=weights, model=False, word_lists=word_lists)
            try:
                check_tags(summary.counts.untagged, summary.counts.languages.sum())
                if attributes:
                    own[name]._tables["mixing_groups"] = summary.described.grouped(summary.counts, attributes, weights)
            except AnalysisError as error:
                raise AnalysisError(error.message, name) from None
        tables = _by_corpus({name: one.tables() for name, one in own.items()})
        result = cls(tables, _by_corpus({name: one.quoted() for name, one in own.items()}))
        levels = partial(corpus_levels, weights=weights, resamples=resamples, seed=seed)
        automatic = {name: one.tags["automatic"] / max(one.tags["tagged"], 1) for name, one in summaries.items()}
        tables["mixing"] = levels({name: one.counts for name, one in summaries.items()})
        tables["mixing"]["automatic_share"] = list(automatic.values())
        tables["mixing_published"] = levels({name: one.published for name, one in summaries.items()})
        matrix = tables["matrix_language"]
        leading = list(matrix.filter(regex="^matrix_"))
        tables["matrix_language"] = matrix[[*matrix.columns.drop([*leading, "note"]), *leading, "note"]]
        for note in dict.fromkeys(note for one in own.values() for note in one.notes):
            concerned = ", ".join(name for name in own if note in own[name].notes)
            result.notes.append(MixingNote(note.topic, f"{concerned}: {note.text}"))
        result._add_model(summaries, seed)
        result.notes += automatic_notes("Language tags", automatic)
        shares = {name: one.tags["pos_automatic"] / max(one.tags["tagged"], 1) for name, one in summaries.items()}
        result.notes += automatic_notes("Parts of speech", shares)
        return result

    def _add_model(self, summaries: Mapping[str, MixingSummary], seed: int) -> None:
        """Fit the logistic model to the corpora that allow it, and say why others with parts of speech do not."""
        usable = {}
        for name, summary in summaries.items():
            tagged, mixed = sum(len(tally.keys) for tally in summary.sentences), summary.verdicts["sentences"].sum()
            try:
                if 0 < tagged < mixed / 10:
                    raise AnalysisError(f"in {name} only {tagged:,} of {mixed:,} mixed sentences have parts of speech.")
                if tagged:
                    usable[name] = usable_sentences(summary.model_sentences(), name)
            except AnalysisError as error:
                self.notes.append(MixingNote(Topic.NO_MODEL, f"Left out of the model of agreement: {error}"))
        try:
            if usable:
                model = fit_agreement(usable, seed=seed)
                self._tables["matrix_model"] = model.effects.reset_index()
                self._tables["matrix_model_scores"] = model.scores.reset_index()
        except AnalysisError as error:
            self.notes.append(MixingNote(Topic.NO_MODEL, f"Agreement was not modelled: {error}"))


def quoted_tables(
    long_tables: dict[str, pd.DataFrame], lone_uses: pd.DataFrame, word_lists: WordLists
) -> dict[str, pd.DataFrame]:
    """Any long tables of a whole corpus, with ``lone_words``. A corpus without glosses has no ``matrix_clauses``."""
    tables = {name: table for name, table in long_tables.items() if len(table) or name != "matrix_clauses"}
    return tables | {"lone_words": lone_word_table(lone_uses, word_lists)} if tables else {}


def _by_corpus(tables: Mapping[str, Mapping[str, pd.DataFrame]]) -> dict[str, pd.DataFrame]:
    """Each corpus's tables, one under another."""
    pieces = defaultdict(list)
    for corpus, own in tables.items():
        for name, table in own.items():
            pieces[name].append(table.assign(corpus=corpus)[["corpus", *table]])
    return {name: stacked(alike) for name, alike in pieces.items()}
