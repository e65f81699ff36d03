"""All the tables of mixing for a corpus that is read part by part."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from corpora_adapters.transcripts import Transcripts
from dialogcs.errors import AnalysisError
from dialogcs.mixing.arrays import key_codes
from dialogcs.mixing.counts import MixingCounts, count_words
from dialogcs.mixing.indices import Weights, index_table, main_languages
from dialogcs.mixing.matrix import METHODS, PREDICTORS, matrix_agreement, sentence_table, sentence_tally
from dialogcs.mixing.model import fit_agreement
from dialogcs.mixing.switches import count_switches, locate_switches, switch_table
from dialogcs.mixing.tally import Tally
from dialogcs.mixing.words import Words
from dialogcs.turns import Segmentation

__all__ = ["MixingStudy", "MixingSummary", "ambiguity_note", "model_tables", "summarise_mixing"]


@dataclass
class MixingStudy:
    """Named tables, and a sentence on each thing that could not be done."""

    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def _added(tables: Sequence[pd.DataFrame], count: str, keys: Sequence[str] | None = None) -> pd.DataFrame:
    """The tables as one, with ``count`` summed over the rows that agree in ``keys``: by default, in all else."""
    stacked = pd.concat([table for table in tables if len(table)] or tables[:1], ignore_index=True)
    codes, rows = key_codes(stacked[list(keys)] if keys else stacked.drop(columns=count))
    return rows.assign(**{count: np.bincount(codes, stacked[count], len(rows)).astype(np.int64)})


def ambiguity_note(metrics: pd.Series) -> str:
    """A caution if over a fifth of a corpus's mixed utterances have no switch between words."""
    mixed, bilingual = int(metrics["mixed_utterances"]), int(metrics["bilingual_utterances"])
    if 5 * (mixed - bilingual) <= mixed:
        return ""
    return (
        f"Of {mixed:,} mixed utterances only {bilingual:,} have words of two languages. The others count for CMI "
        "and C_c through an ambiguous or mixed word, as Gambäck and Das define them. If names are tagged as "
        "ambiguous, as in the Bangor corpora, leave those words out: dialogcs mixing --no-ambiguous."
    )


def model_tables(sentences: Mapping[str, pd.DataFrame], seed: int = 0) -> MixingStudy:
    """The logistic model's two tables, or the reason why it cannot be fitted."""
    try:
        model = fit_agreement(sentences, seed=seed)
    except AnalysisError as error:
        return MixingStudy(notes=[f"The model of agreement was not fitted: {error}"])
    tables = {"matrix_model": model.effects, "matrix_model_scores": model.scores}
    return MixingStudy({name: table.reset_index() for name, table in tables.items()})


@dataclass
class MixingSummary:
    """What is kept of a part: counts, which quote no text.

    Attributes:
        counts: For the indices.
        switches: The number of switches of each kind by each speaker.
        verdicts: The number of mixed sentences with each set of verdicts on their matrix language.
        sentences: The mixed sentences that have parts of speech, for the logistic model.
    """

    counts: MixingCounts
    switches: pd.DataFrame
    verdicts: pd.DataFrame
    sentences: list[Tally]

    @staticmethod
    def merge(parts: Sequence["MixingSummary"]) -> "MixingSummary":
        return MixingSummary(
            MixingCounts.merge(part.counts for part in parts),
            _added([part.switches for part in parts], "switches"),
            _added([part.verdicts for part in parts], "sentences"),
            [tally for part in parts for tally in part.sentences],
        )

    def model_sentences(self) -> pd.DataFrame:
        """The rows that ``fit_agreement`` takes."""
        main = main_languages(self.counts.languages)
        tables = [index_table(tally, main, Weights())[[*tally.keys, *PREDICTORS]] for tally in self.sentences]
        return pd.concat([table for table in tables if len(table)] or tables[:1], ignore_index=True)

    def switch_types(self) -> pd.DataFrame:
        """The number of switches of each type, extent and direction, the commonest first."""
        table = _added([self.switches], "switches", ["type", "extent", "from_language", "to_language"])
        table = table.sort_values(["switches", *table.columns[:4]], ascending=[False, *[True] * 4])
        return table.assign(share=table["switches"] / table["switches"].sum()).reset_index(drop=True)

    def study(self, *, weights: Weights | None = None, model: bool = True, seed: int = 0) -> MixingStudy:
        """The tables ``mixing`` (the corpus), ``mixing_conversations``, ``mixing_speakers``, ``mixing_dyads``,
        ``span_lengths``, ``switch_types``, ``switch_types_speakers``, ``matrix_language``,
        ``matrix_language_speakers`` and, where it can be fitted, ``matrix_model`` and ``matrix_model_scores``."""
        agreement = matrix_agreement(self.verdicts)
        study = MixingStudy(
            {
                "mixing": self.counts.metrics("corpus", weights),
                **{f"mixing_{by}s": self.counts.metrics(by, weights) for by in self.counts.tallies},
                "span_lengths": self.counts.span_lengths(),
                "switch_types": self.switch_types(),
                "switch_types_speakers": self.switches,
                "matrix_language": agreement,
                "matrix_language_speakers": matrix_agreement(self.verdicts, "speaker").drop(columns="note"),
            }
        )
        if note := ambiguity_note(study.tables["mixing"].iloc[0]):
            study.notes.append(note)
        if note := agreement["note"].iloc[0]:
            study.notes.append(f"Matrix language: {note}")
        elif model:
            fitted = model_tables({"the corpus": self.model_sentences()}, seed)
            study.tables |= fitted.tables
            study.notes += fitted.notes
        return study


def summarise_mixing(
    transcripts: Transcripts,
    turns: Segmentation | None = None,
    *,
    quote: bool = False,
    ambiguous: bool = True,
    vocalisations: Iterable[str] = (),
    tag_phrases: Mapping[str, Iterable[str]] | None = None,
) -> tuple[MixingSummary, dict[str, pd.DataFrame]]:
    """Count one part of a corpus. ``turns`` is its ``segment``, if that is at hand.

    With ``quote``, the second result holds the part's rows of the long tables ``switches``, which quotes the
    text, and ``matrix_sentences``. Otherwise it is empty.
    """
    words = Words(transcripts, ambiguous, vocalisations)
    switches = locate_switches(words, tag_phrases)
    rows = np.flatnonzero(words.switch_points > 0)
    sentences = sentence_table(words, rows)
    verdicts = sentences[["speaker", *METHODS, "agree"]].assign(
        verbs=sentences["verbs"].clip(upper=1), sentences=1
    )
    tagged = sentences["agree"].notna().to_numpy()
    keys = sentences.loc[tagged, ["conversation", "agree"]].reset_index(drop=True)
    summary = MixingSummary(
        count_words(words, turns=turns),
        count_switches(words, switches),
        _added([verdicts], "sentences"),
        [sentence_tally(words, rows[tagged], keys)],
    )
    return summary, {
        "switches": switch_table(words, switches),
        "matrix_sentences": sentences,
    } if quote else {}
