"""Do the mixing table's intervals cover the truth, and does the model of agreement find effects that are not there?"""

from dataclasses import replace

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts, read
from dialogcs import AnalysisError, fit_switching, word_boundaries
from dialogcs.mixing import Weights, fit_agreement, matrix_languages, mixing_by_utterance
from dialogcs.mixing.counts import count_words
from dialogcs.mixing.indices import level_ratios
from dialogcs.mixing.sites import SITE, count_sites, site_table
from dialogcs.mixing.words import Words
from dialogcs.sites.groups import site_outcomes
from dialogcs.stats.ratios import ratio_intervals
from dialogcs.turns.segmentation import segment
from dialogcs.usage.counts import count_usage
from dialogcs.usage.result import UsageTests
from experiments import DATA
from experiments.mixing import show

RUNS = 1000
MODEL_RUNS = 1000
SITE_RUNS = 200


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


def sites(talk: Transcripts) -> None:
    """Coverage at the sites with 30 switches, and false findings for a made-up attribute and a made-up term."""
    rng, counts, boundaries = np.random.default_rng(0), count_sites(talk), word_boundaries(talk)
    truth = site_table(counts, pd.DataFrame()).query("switches >= 30").set_index(SITE)["rate"]
    own, rows = [rows for _, rows in counts.groupby("conversation")], []
    for size in (3, 10, 56):
        covered = []
        for drawn in rng.integers(len(own), size=(SITE_RUNS, size)):
            corpus = pd.concat([own[one] for one in drawn], keys=range(size), names=["draw"]).reset_index(level=0)
            corpus = corpus.assign(conversation=corpus["draw"], speaker=corpus["speaker"] + corpus["draw"].astype(str))
            found = (
                site_table(corpus, pd.DataFrame()).dropna(subset="ci_low").join(truth.rename("truth"), SITE, "inner")
            )
            covered += found["truth"].between(found["ci_low"], found["ci_high"]).tolist()
        rows.append([f"coverage with {size} conversations", np.mean(covered)])

    participants = count_usage(talk, mixing_by_utterance(talk))
    outcomes, turns = site_outcomes(counts, participants), segment(talk, vocalisations=()).turns
    nouns, groups, terms = boundaries[boundaries["pos"] == "NOUN"], [], []
    people = pd.factorize(talk.speakers["person"])[0]
    for _ in range(SITE_RUNS):
        speakers = talk.speakers.assign(team=rng.choice(["a", "b"], len(people))[people])
        table = UsageTests(participants, turns, replace(talk, speakers=speakers)).groups(outcomes, "team")
        groups.append((table["p_holm"] < 0.05).any())
        moved = np.roll(nouns["frequency"], rng.integers(2000, len(nouns) - 2000))  # Another conversation's.
        terms.append(fit_switching(nouns.assign(moved=moved), "moved")["p"].item() < 0.05)
    rows += [["a false difference at any site", np.mean(groups)], ["a false term", np.mean(terms)]]
    show(f"Sites of switches, {SITE_RUNS} runs", pd.DataFrame(rows, columns=["what", "share"]))


if __name__ == "__main__":
    miami = read(DATA / "bangor" / "miami-glossed")
    coverage(count_words(Words(miami), ()).tallies["conversation"].sums)
    false_effects(matrix_languages(miami))
    sites(miami)
