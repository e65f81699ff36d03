"""Alignment where there is none, and where it is planted: ``python -m experiments.alignment [RUNS] [WORLD ...]``."""

import sys
from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

from corpora_adapters import read
from dialogcs import make_turns
from dialogcs.alignment.result import measure_features
from dialogcs.simulate import rotated
from experiments import DATA
from experiments.markdown import show
from experiments.rejections import rejections

FEATURES = ("words", "bigrams", "syntax", "length")
CONTENT = ["text", "spoken", "pos", "words", "words_eng", "words_spa"]


@cache
def miami() -> pd.DataFrame:
    return make_turns(read(DATA / "bangor" / "miami-glossed"))[["conversation", "speaker", *CONTENT]]


def strangers(seed: int, same_length: bool = False) -> pd.DataFrame:
    """Each turn replaced by one from another conversation that has the same languages, and perhaps length."""
    turns, rng = miami(), np.random.default_rng(seed)
    kind = [turns["words_eng"] > 0, turns["words_spa"] > 0, turns["words_eng"] > turns["words_spa"]]
    if same_length:
        kind.append(turns["spoken"].str.split().str.len().clip(upper=30))
    conversation, source = pd.factorize(turns["conversation"])[0], np.arange(len(turns))
    for rows in turns.groupby(kind).indices.values():
        for _ in range(20):
            own = rows[conversation[source[rows]] == conversation[rows]]
            source[own] = rng.choice(rows, len(own))
    return turns.assign(**{name: turns[name].to_numpy()[source] for name in CONTENT})


def one_recording(seed: int) -> pd.DataFrame:
    names = miami()["conversation"].unique()
    return rotated(miami()[miami()["conversation"] == names[seed % len(names)]], seed=seed)


def planted(seed: int, share: float = 0.02) -> pd.DataFrame:
    """Rotated Miami, in which a share of the answers end with a word of their prompt in place of their own."""
    turns, rng = rotated(miami(), seed=seed), np.random.default_rng([seed, 1])
    words = turns["spoken"].str.split().tolist()
    for answer in 1 + np.flatnonzero(rng.random(len(turns) - 1) < share):
        words[answer][-1] = rng.choice(words[answer - 1])
    return turns.assign(spoken=list(map(" ".join, words)))


WORLDS = {
    "strangers of the same language": strangers,
    "strangers of the same language and length": lambda seed: strangers(seed, True),
    "rotated Miami": lambda seed: rotated(miami(), seed=seed),
    "one rotated recording": one_recording,
    "a word repeated in 2% of answers": planted,
}


def p_values(world: Callable[[int], pd.DataFrame]) -> Callable[[int], pd.Series]:
    def of_run(seed: int) -> pd.Series:
        p = {}
        for result in measure_features(world(seed), FEATURES, seed=seed):
            for table in (result.summary, result.dynamics):
                p |= {f"{result.feature}, {row[0]}": row.p for row in table.itertuples(index=False)}
        return pd.Series(p)

    return of_run


if __name__ == "__main__":
    runs, names = int(sys.argv[1]) if sys.argv[1:] else 400, sys.argv[2:] or WORLDS
    table = pd.DataFrame({name: rejections(p_values(WORLDS[name]), runs) for name in names})
    show(f"Share of {runs} runs with p < 0.05", table.reset_index(names="Test"))
