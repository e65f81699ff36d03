"""The rate of switching at each kind of boundary, out of all the boundaries of that kind."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import run_starts
from dialogcs.mixing.arrays import example_rows, is_true, key_codes, named
from dialogcs.mixing.boundaries import spoken_tokens, with_person
from dialogcs.mixing.indices import main_languages
from dialogcs.mixing.stretches import sentence_numbers
from dialogcs.mixing.words import Words
from dialogcs.stats.grouping import combine
from dialogcs.stats.rates import rate_intervals
from dialogcs.turns.people import People
from dialogcs.turns.words import VOCALISATIONS

ANY = "any"
SITE = ["language_before", "pos_before", "pos"]
_COUNTS = ["boundaries", "switches", "left_out", "pos_automatic"]


def count_sites(transcripts: Transcripts, vocalisations: Iterable[str] = VOCALISATIONS) -> pd.DataFrame:
    """For each speaker, conversation and site, its ``boundaries`` and ``switches``, and how many were ``left_out``.

    A site lies inside a sentence, between two words that each have a language. Those across a repair or unclear speech
    are left out. Every boundary also counts for the site whose parts of speech are ``ANY``.
    """
    words = Words(transcripts, vocalisations=vocalisations)
    tokens, spoken, language = words.transcripts.tokens, spoken_tokens(words), words.token_language
    sentence = np.cumsum(run_starts(words.token_row, sentence_numbers(words)))
    before, token = spoken[:-1], spoken[1:]
    is_site = (sentence[before] == sentence[token]) & (language[before] >= 0) & (language[token] >= 0)
    before, token = before[is_site], token[is_site]
    whole = ~(words.follows("repair", before, token) | words.follows("unclear", before, token))
    automatic = is_true(tokens, "pos_automatic")
    terms = (
        whole,
        whole & (language[before] != language[token]),
        ~whole,
        whole & (automatic[before] | automatic[token]),
    )
    member, members = key_codes(words.transcripts.utterances[["conversation", "speaker"]])
    member = member[words.token_row[token]]

    def counted(pos: np.ndarray, names: Iterable[str]) -> pd.DataFrame:
        cell = combine(member, language[before], pos[before] + 1, pos[token] + 1)
        one = example_rows(cell)
        return members.iloc[member[one]].assign(
            language_before=words.languages[language[before[one]]],
            pos_before=named(pos[before[one]], names),
            pos=named(pos[token[one]], names),
            **{name: np.bincount(cell, term).astype(int) for name, term in zip(_COUNTS, terms, strict=True)},
        )

    overall, sites = counted(np.zeros(len(tokens), dtype=int), [ANY]), counted(*pd.factorize(tokens["pos"]))
    return pd.concat([overall, sites.dropna(subset=SITE)], ignore_index=True)


def site_table(counts: pd.DataFrame, speakers: pd.DataFrame) -> pd.DataFrame:
    """The table ``switch_sites``, from ``count_sites``: the sites with the most switches first."""
    sites, who = counts.groupby(SITE), People(with_person(counts, speakers)).independence()
    table = sites[_COUNTS].sum().reset_index()
    table["rate"] = table["switches"] / table["boundaries"]
    table["ci_low"], table["ci_high"] = rate_intervals(
        counts["switches"].to_numpy(), counts["boundaries"].to_numpy(), sites.ngroup().to_numpy(), who
    )
    main = main_languages(table[table["pos"] == ANY].set_index("language_before")["boundaries"])
    others = {language: "|".join(sorted(set(main) - {language})) or "?" for language in table["language_before"]}
    table.insert(1, "direction", [f"{language}>{others[language]}" for language in table["language_before"]])
    return table.sort_values(["switches", "boundaries"], ascending=False, kind="stable", ignore_index=True)
