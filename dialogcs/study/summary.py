"""What a study keeps of a corpus. The summaries of many parts merge into one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import concatenate, stacked, with_people
from dialogcs.mixing import MIXING_COVARIATES, MIXING_FEATURES, add_mixing
from dialogcs.study.analysis import Analysis
from dialogcs.study.settings import Settings
from dialogcs.study.size import compact, drawn
from dialogcs.turns.features import coded_turns, feature_values
from dialogcs.turns.schema import languages_of
from dialogcs.turns.segmentation import segment, with_attributes, with_content


@dataclass
class CorpusSummary:
    """A corpus, cut into turns and counted.

    Attributes:
        turns: As ``make_turns`` gives them, with ``marked`` if the feature is not a language. The speakers'
            attributes are added when the parts are merged.
        excluded: As in ``Segmentation``.
        tokens: From ``count_tokens``.
        utterances: How many were read.
        transcripts: All the speakers, conversations and notes; and the utterances and words of the ``sample``.
        whole: Whether all the words are kept. There is then no sample, and nothing in ``kept``.
        sample: The conversations whose words are kept.
        kept: What the ``keep`` of each task made of each part, by the analysis's name and the task's place in it.
    """

    turns: pd.DataFrame
    excluded: pd.DataFrame
    tokens: pd.DataFrame
    utterances: int
    transcripts: Transcripts
    whole: bool = True
    sample: list[str] = field(default_factory=list)
    kept: dict[tuple[str, int], list[Any]] = field(default_factory=dict)

    @classmethod
    def of(
        cls, transcripts: Transcripts, settings: Settings, share: float = 1, analyses: Sequence[Analysis] = ()
    ) -> "CorpusSummary":
        """Summarise one part for these ``analyses``, and keep the words of this ``share`` of its conversations."""
        rows = transcripts.token_rows()
        found = segment(transcripts, vocalisations=settings.vocalisations, dyads_only=settings.dyads_only, rows=rows)
        turns = _with_features(with_content(found, transcripts, rows), transcripts, settings)
        summary = cls(turns, found.excluded, count_tokens(transcripts.tokens), len(transcripts.utterances), transcripts)
        if share == 1:
            return summary
        kept = {
            (analysis.name, place): [task.keep(transcripts, settings)]
            for analysis in analyses
            for place, task in enumerate(analysis.tasks)
            if task.keep
        }
        sample = drawn(transcripts.conversations["conversation"], share, settings.seed)
        some = transcripts.select(sample)
        transcripts = replace(transcripts, tokens=some.tokens, utterances=some.utterances)
        return replace(summary, turns=compact(turns), transcripts=transcripts, whole=False, sample=sample, kept=kept)

    @classmethod
    def merge(cls, parts: Sequence["CorpusSummary"], notes: pd.DataFrame) -> "CorpusSummary":
        """The summary of all the parts, one after another, with the ``notes`` of the whole and its people linked."""
        names = (next(iter(part.transcripts.conversations["source"]), "") for part in parts)
        transcripts = concatenate([(name, part.transcripts) for name, part in zip(names, parts, strict=True)])
        transcripts = with_people(replace(transcripts, notes=notes))
        if len(parts) == 1:
            return replace(parts[0], transcripts=transcripts, turns=with_attributes(parts[0].turns, transcripts))
        tokens = pd.concat([part.tokens for part in parts])
        languages = sorted({code for part in parts for code in languages_of(part.turns).index})
        turns = stacked([_with_languages(part.turns, languages) for part in parts])
        return cls(
            with_attributes(turns, transcripts),
            stacked([part.excluded for part in parts]),
            tokens.groupby(["kind", "language", "automatic"], dropna=False, as_index=False).sum(),
            sum(part.utterances for part in parts),
            transcripts,
            parts[0].whole,
            [name for part in parts for name in part.sample],
            {key: [value for part in parts for value in part.kept[key]] for key in parts[0].kept},
        )


def count_tokens(tokens: pd.DataFrame) -> pd.DataFrame:
    """The number of ``tokens`` of each ``kind`` and ``language``, and whether their tags are ``automatic``."""
    kind, kinds = pd.factorize(tokens["kind"].to_numpy())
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
        turns = coded_turns(turns, settings.feature)
        turns["marked"] = feature_values(turns, settings.feature)
    return turns


def _with_languages(turns: pd.DataFrame, languages: Sequence[str]) -> pd.DataFrame:
    """The turns with a count for each of these languages, straight after ``words`` as the schema has them."""
    names = [f"words_{code}" for code in languages]
    others = [name for name in turns if name not in names]
    after_words = others.index("words") + 1
    return turns.reindex(columns=others[:after_words] + names + others[after_words:], fill_value=0)
