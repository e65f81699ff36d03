"""The rate of switching at each kind of boundary, out of all the boundaries of that kind."""

from collections.abc import Iterable

import pandas as pd

from corpora_adapters import Transcripts
from dialogcs.mixing.boundaries import boundary_table, with_person
from dialogcs.mixing.indices import main_languages
from dialogcs.mixing.words import Words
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
    table = boundary_table(Words(transcripts, vocalisations=vocalisations))
    table = table[table["language_before"].notna() & table["language"].notna() & ~table["new_sentence"]]
    broken = table["repair"] | table["unclear"]
    table = table.assign(boundaries=~broken, switches=table["switch"] & ~broken, left_out=broken)
    table["pos_automatic"] &= ~broken
    keys = ["conversation", "speaker", *SITE]
    sites = table.groupby(keys, dropna=False, as_index=False, sort=False)[_COUNTS].sum()
    overall = sites.assign(pos_before=ANY, pos=ANY).groupby(keys, dropna=False, as_index=False, sort=False).sum()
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
