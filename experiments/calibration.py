"""How often each test rejects where the truth is known: ``python -m experiments.calibration [--runs N]``."""

import argparse
from collections.abc import Callable
from functools import cache, partial

import numpy as np
import pandas as pd

from corpora_adapters import read
from dialogcs import Tagger, make_turns, marked_code, measure_accommodation
from dialogcs.accommodation.verdict import judge
from dialogcs.lid import tag_transcripts
from dialogcs.simulate import WORLDS, rotated, shuffled, simulate_turns
from experiments import DATA
from experiments.markdown import show

CELLS = {
    f"{baseline} {name}": (baseline, outcome)
    for baseline, outcomes in {"analytic": (0, 4), "matched": (0, 4, 8), "local": (0, 4, 8)}.items()
    for outcome in outcomes
    for name in ["MRR" if outcome == 8 else f"n={outcome + 1}"]
}


@cache
def miami(language: str) -> pd.DataFrame:
    turns = make_turns(read(DATA / "bangor" / "miami"))
    return marked_code(turns, language)[["conversation", "speaker", "words", "eligible", "marked"]]


@cache
def film(language: str) -> pd.DataFrame:
    """A film's short scenes leave few informative triggers, which is hard on a test."""
    script = tag_transcripts(read(DATA / "screenplays" / "hindi" / "Queen.pdf"), Tagger.for_languages(["hin", "eng"]))
    return marked_code(make_turns(script), language)[["conversation", "speaker", "words", "eligible", "marked"]]


def from_miami(
    surrogate: Callable[..., pd.DataFrame], seed: int, language: str = "spa", one: bool = False
) -> pd.DataFrame:
    turns = miami(language)
    if one:
        names = turns["conversation"].unique()
        turns = turns[turns["conversation"] == names[seed % len(names)]]
    return surrogate(turns, seed=seed)


def row(
    make: Callable[..., pd.DataFrame], runs: int, second: Callable[..., pd.DataFrame] | None = None
) -> dict[str, str]:
    """The mean estimate and the share of runs with p < 0.05. ``second`` makes the verdict's second language."""
    estimates, rejections, verdicts = [], [], []
    for seed in range(runs):
        summary = measure_accommodation(make(seed=seed), seed=seed).summary
        cells = summary.set_index(["baseline", summary.index % 9]).loc[list(CELLS.values())]
        estimates.append(cells["corrected"].where(cells["p_one_tailed"].isna(), cells["estimate"]).to_numpy())
        rejections.append(cells["p"].to_numpy() < 0.05)
        if second:
            other = measure_accommodation(second(seed=runs + seed), max_n=1, baselines="matched", seed=seed).summary
            both = pd.concat([summary.assign(language="one"), other.assign(language="two")]).assign(tau=0.0)
            verdicts.append(judge(both)["finding"].isin(["accommodation", "divergence"]).any())
    means, shares = np.nanmean(estimates, axis=0), np.mean(rejections, axis=0)
    shown = {name: f"{mean + 0:+.2f} / {share:.1%}" for name, mean, share in zip(CELLS, means, shares, strict=True)}
    return shown | {"verdict": f"{np.mean(verdicts):.1%}" if second else ""}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--only", choices=["corpus", "small", "power"])
    arguments = parser.parse_args()
    surrogates = {"rotated Miami": rotated, "shuffled Miami": shuffled} if DATA.is_dir() else {}

    corpus = {name: partial(row, make, second=make) for name in WORLDS for make in [partial(simulate_turns, name)]}
    small = {
        f"{name}, {turns} turns": partial(row, partial(simulate_turns, name, conversations=1, turns=turns))
        for name, turns in [
            ("independent", 400),
            ("sticky", 400),
            ("independent", 60),
            ("sticky", 60),
            ("moods", 400),
            ("drift", 400),
        ]
    }
    small["seven sticky dyads"] = partial(row, partial(simulate_turns, "sticky", conversations=7, turns=100))
    for name, world, size, turns in [
        ("eight short dyads", "independent", 8, 60),
        ("four dyads with moods", "moods", 4, 200),
        ("30 scenes", "varied-scenes", 30, 10),
    ]:
        small[name] = partial(row, partial(simulate_turns, world, conversations=size, turns=turns))
    for name, surrogate in surrogates.items():
        make = partial(from_miami, surrogate)
        corpus[name] = partial(row, make, second=partial(make, language="eng"))
        small[f"{name}, one conversation"] = partial(row, partial(make, one=True))
    for language in ("hin", "eng") if DATA.is_dir() else ():
        small[f"shuffled Queen, {language}"] = partial(row, lambda seed, code=language: shuffled(film(code), seed=seed))
    power = {"independent, +0.3": partial(row, partial(simulate_turns, effect=0.3))}
    for name, rows in {"corpus": corpus, "small": small, "power": power}.items():
        if arguments.only in (None, name):
            title = f"{name}: mean estimate / share of {arguments.runs} runs with p < 0.05"
            show(title, ({"World": world} | run(runs=arguments.runs) for world, run in rows.items()))


if __name__ == "__main__":
    main()
