"""What a study keeps of a corpus. A part's summary is small, and those of many parts merge into one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import coded, concatenate, stacked
from dialogcs.lid.completing import count_without_tags
from dialogcs.mixing import MIXING_COVARIATES, MIXING_FEATURES, add_mixing
from dialogcs.study.analysis import Analysis, CorpusPart
from dialogcs.study.packing import Kept, packed
from dialogcs.study.settings import Settings
from dialogcs.study.slimming import slimmed
from dialogcs.turns.features import feature_values
from dialogcs.turns.schema import languages_of
from dialogcs.turns.segmentation import segment, with_content

__all__ = ["CorpusSummary", "count_tokens"]


@dataclass
class CorpusSummary:
    """A corpus, cut into turns and counted.

    Attributes:
        turns: As ``make_turns`` gives them, with ``marked`` if the feature is not a language. Without the text,
            as ``slimmed`` leaves them.
        excluded: As in ``Segmentation``.
        tokens: From ``count_tokens``.
        utterances: How many were read.
        without_tags: How many words have no tag at all, not even one that says that their language is unknown.
        transcripts: With the text, everything; without it, only speakers, conversations and notes.
        has_text: Whether the text is kept.
        kept: By an analysis's name, what its ``keep`` made of each part.
    """

    turns: pd.DataFrame
    excluded: pd.DataFrame
    tokens: pd.DataFrame
    utterances: int
    without_tags: int
    transcripts: Transcripts
    has_text: bool
    kept: Kept

    @classmethod
    def of(
        cls,
        transcripts: Transcripts,
        settings: Settings,
        keep_text: bool = True,
        analyses: Sequence[Analysis] = (),
        corpus_size: int = 0,
    ) -> "CorpusSummary":
        """Summarise one part, for these ``analyses``."""
        rows = transcripts.token_rows()
        found = segment(transcripts, vocalisations=settings.vocalisations, dyads_only=settings.dyads_only, rows=rows)
        turns = _with_features(with_content(found, transcripts, rows), transcripts, settings)
        part = CorpusPart(transcripts, found, turns, settings, keep_text, corpus_size)
        values = {analysis.name: analysis.keep(part) for analysis in analyses if analysis.keep}
        kept = Kept({name: [value if keep_text else packed(value)] for name, value in values.items()})
        tokens, size = count_tokens(transcripts.tokens), len(transcripts.utterances)
        without_tags = count_without_tags(transcripts.tokens)
        if not keep_text:
            turns = slimmed(turns, settings)
            empty = {"tokens": transcripts.tokens[:0].copy(), "utterances": transcripts.utterances[:0].copy()}
            transcripts = replace(transcripts, **empty)
        return cls(turns, found.excluded, tokens, size, without_tags, transcripts, keep_text, kept)

    @classmethod
    def merge(cls, parts: Sequence["CorpusSummary"]) -> "CorpusSummary":
        """The summary of all the parts, one after another."""
        if len(parts) == 1:
            return parts[0]
        names = (next(iter(part.transcripts.conversations["source"]), "") for part in parts)
        tokens = pd.concat([part.tokens for part in parts])
        languages = sorted({code for part in parts for code in languages_of(part.turns).index})
        return cls(
            stacked([_with_languages(part.turns, languages) for part in parts]),
            stacked([part.excluded for part in parts]),
            tokens.groupby(["kind", "language", "automatic"], dropna=False, as_index=False).sum(),
            sum(part.utterances for part in parts),
            sum(part.without_tags for part in parts),
            concatenate([(name, part.transcripts) for name, part in zip(names, parts, strict=True)]),
            parts[0].has_text,
            Kept.merge([part.kept for part in parts]),
        )

    def dyads(self) -> "CorpusSummary":
        """The same, with the turns of two-person conversations only."""
        speakers = self.turns.groupby("conversation", observed=True)["speaker"].transform("nunique")
        return replace(self, turns=self.turns[speakers == 2].reset_index(drop=True))


def count_tokens(tokens: pd.DataFrame) -> pd.DataFrame:
    """The number of ``tokens`` of each ``kind`` and ``language``, and whether their tags are ``automatic``."""
    kind, kinds = coded(tokens["kind"].to_numpy())
    language, languages = pd.factorize(tokens["language"].to_numpy(), use_na_sentinel=False)
    automatic = tokens["automatic"].eq(True).to_numpy(bool, na_value=False) if "automatic" in tokens else 0
    counts = np.bincount((kind * len(languages) + language) * 2 + automatic, minlength=2 * len(kinds) * len(languages))
    cells = pd.MultiIndex.from_product([kinds, languages, [False, True]], names=["kind", "language", "automatic"])
    return pd.Series(counts, cells, name="tokens")[counts > 0].reset_index()


def _with_features(turns: pd.DataFrame, transcripts: Transcripts, settings: Settings) -> pd.DataFrame:
    """Add the measures of mixing that the settings name, and ``marked`` for a feature that is no language."""
    if settings.columns_wanted & ({*MIXING_FEATURES, *MIXING_COVARIATES} - set(turns)):
        turns = add_mixing(turns, transcripts, vocalisations=settings.vocalisations)
        if settings.column in MIXING_FEATURES and settings.column != "mixed":
            # Compared with all prompts, a way of mixing would only show that speakers follow the language.
            turns["eligible"] = turns["mixed"] | turns[settings.column]
    if settings.feature is not None:
        turns["marked"] = feature_values(turns, settings.feature)
    return turns


def _with_languages(turns: pd.DataFrame, languages: Sequence[str]) -> pd.DataFrame:
    """The turns with a count for each of these languages, straight after ``words`` as the schema has them."""
    names = [f"words_{code}" for code in languages]
    others = [name for name in turns if name not in names]
    after_words = others.index("words") + 1
    return turns.reindex(columns=others[:after_words] + names + others[after_words:], fill_value=np.int32(0))
