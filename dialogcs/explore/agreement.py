"""How far two coders agree."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from corpora_adapters.interface import PathLike
from dialogcs.errors import AnalysisError
from dialogcs.explore.codes import categories, read_codes
from dialogcs.result import Result
from dialogcs.wording import count, number, percent

_DRAWS = 2000


def _kappa(shares: np.ndarray) -> np.ndarray:
    """Cohen's (1960) kappa of each square table of shares."""
    by_chance = (shares.sum(axis=-1) * shares.sum(axis=-2)).sum(axis=-1)
    return (np.trace(shares, axis1=-2, axis2=-1) - by_chance) / (1 - by_chance)


def kappa_with_interval(counts: np.ndarray) -> tuple[float, float, float]:
    """Kappa and its 95% interval, from a square table of the two coders' codes. All are NaN if it has one code.

    The interval is the Bayesian bootstrap's, with two more agreements and one more disagreement spread over the cells.
    Unlike the usual formula, it does not shrink to a point when the coders agree throughout.
    """
    codes = len(counts)
    if np.count_nonzero(counts + counts.T) < 2:
        return np.nan, np.nan, np.nan
    added = np.where(np.eye(codes), 2 / codes, 1 / (codes * (codes - 1)))
    drawn = _kappa(np.random.default_rng(0).dirichlet((counts + added).ravel(), _DRAWS).reshape(-1, codes, codes))
    kappa, (low, high) = float(_kappa(counts / counts.sum())), np.quantile(drawn, [0.025, 0.975])
    return kappa, min(low, kappa), max(high, kappa)


@dataclass(repr=False)
class Agreement(Result):
    """``summary`` has a row for each category, and ``disagreements`` one for each item and category that differ."""

    by_category: pd.DataFrame
    disagreements: pd.DataFrame

    @property
    def summary(self) -> pd.DataFrame:
        return self.by_category

    @property
    def reading(self) -> str:
        return "\n\n".join(_in_words(row) for _, row in self.summary.iterrows())

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"agreement": self.summary, "disagreements": self.disagreements}


def _in_words(row: pd.Series) -> str:
    kappa, low, high = (number(row[name], 2) for name in ("kappa", "ci_low", "ci_high"))
    said = f"For {row['category']}, the coders agree on {percent(row['agreed'])} of {count(row['items'], 'item')}. "
    said += "Kappa needs two codes." if pd.isna(row["kappa"]) else f"Kappa is {kappa} (95% interval {low} to {high})."
    return f"{said} Left out: {count(row['unpaired'], 'item')} that only one coded." if row["unpaired"] else said


def coder_agreement(first: PathLike, second: PathLike) -> Agreement:
    """Cohen's kappa for each category, over the items that both coders coded, and their disagreements.

    Args:
        first, second: Each coder's ``codes.csv``.

    Returns:
        The result, with its ``summary`` and ``disagreements``.

    Example:
        >>> coder_agreement("examples/codes-ana.csv", "examples/codes-ben.csv").summary["kappa"].round(2).tolist()
        [0.67]
    """
    one, other = read_codes(first), read_codes(second)
    both = one.merge(other, "outer", on=["utterance", "position"], suffixes=("", " second")).fillna("")
    changed = both[(both["text"] != "") & (both["text second"] != "") & (both["text"] != both["text second"])]
    if len(changed):
        where = changed["utterance"].iloc[0]
        raise AnalysisError(f"the files quote {where} differently. Both coders must have the same transcripts.")
    rows, differing = [], []
    for name in [name for name in categories(one) if name in categories(other)]:
        pairs = both.assign(category=name, first=both[name], second=both[f"{name} second"])
        coders = (pairs[["first", "second"]] != "").sum(axis=1)
        pairs = pairs[coders == 2]
        if pairs.empty:
            continue
        code, codes = pd.factorize(pd.concat([pairs["first"], pairs["second"]]).str.casefold())
        firsts, seconds = np.split(code, 2)
        counts = np.zeros((len(codes), len(codes)))
        np.add.at(counts, (firsts, seconds), 1)
        rows.append([name, len(pairs), (coders == 1).sum(), np.mean(firsts == seconds), *kappa_with_interval(counts)])
        differing.append(pairs[firsts != seconds])
    if not rows:
        raise AnalysisError("the two files have no item that is coded in the same category.")
    summary = pd.DataFrame(rows, columns=["category", "items", "unpaired", "agreed", "kappa", "ci_low", "ci_high"])
    table = pd.concat(differing, ignore_index=True).rename(columns={"note": "first_note", "note second": "second_note"})
    shown = ["category", "utterance", "position", "word", "first", "second", "text", "first_note", "second_note"]
    return Agreement(summary, table[shown])
