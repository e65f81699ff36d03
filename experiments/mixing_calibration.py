"""Do the mixing table's intervals cover the truth, and does the model of agreement find effects that are not there?"""

import numpy as np
import pandas as pd

from corpora_adapters import read
from dialogcs import AnalysisError
from dialogcs.mixing import Weights, count_mixing, fit_agreement, matrix_languages
from dialogcs.mixing.indices import level_ratios
from dialogcs.stats.ratios import ratio_intervals
from experiments import DATA
from experiments.mixing import show

RUNS = 1000
MODEL_RUNS = 1000


def coverage(sums: dict[str, np.ndarray]) -> None:
    """Miami's conversations are the population, and each run draws a corpus from them."""
    ratios = {name: level_ratios(sums, Weights())[name] for name in ("mixed_share", "c_avg", "delta", "cc")}
    top, bottom = (np.column_stack(part) for part in zip(*ratios.values(), strict=True))
    truth, rng, rows = top.sum(axis=0) / bottom.sum(axis=0), np.random.default_rng(0), []
    for size in (3, 5, 10, 20, 56):
        covered = []
        for drawn in rng.integers(len(top), size=(RUNS, size)):
            low, high = ratio_intervals(top[drawn], bottom[drawn], 1000, rng)
            covered.append((low <= truth) & (truth <= high))
        rows.append([size, *np.mean(covered, axis=0)])
    show(f"Coverage of 95% intervals, {RUNS:,} runs", pd.DataFrame(rows, columns=["conversations", *ratios]))


def false_effects(sentences: pd.DataFrame) -> None:
    """Miami's conversations are dealt at random into two corpora, which then differ by chance alone."""
    rng, found = np.random.default_rng(0), []
    names = sentences["conversation"].unique()
    for _ in range(MODEL_RUNS):
        first = sentences["conversation"].isin(rng.permutation(names)[: len(names) // 2])
        try:
            model = fit_agreement({"a": sentences[first], "b": sentences[~first]}, folds=2)
        except AnalysisError:
            continue
        found.append([*model.effects["p"].iloc[-2:], *model.fit.pvalues[-2:]])
    rates = (np.array(found) < 0.05).mean(axis=0).reshape(2, 2)
    table = pd.DataFrame(rates, pd.Index(["dialogcs", "ordinary"], name="errors"), ["corpus", "corpus:i_index"])
    show(f"Share of {len(found)} null runs with p < 0.05", table.reset_index())


if __name__ == "__main__":
    miami = read(DATA / "bangor" / "miami-glossed")
    coverage(count_mixing(miami, "conversation", ambiguous=False).tallies["conversation"].sums)
    false_effects(matrix_languages(miami))
