"""The indices of Gambäck and Das (2016) and of Bullock and colleagues (2018), from counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dialogcs.errors import AnalysisError
from dialogcs.mixing.arrays import Histogram, majority
from dialogcs.mixing.tally import Tally
from dialogcs.stats.ratios import ratio

MAIN_SHARE = 0.01


@dataclass(frozen=True)
class Weights:
    """Gambäck and Das's weights: ``m`` of the words outside the matrix language, ``p`` of the switch points,
    and ``s`` of the share of mixed utterances in C_c."""

    m: float = 1 / 2
    p: float = 1 / 2
    s: float = 5 / 6

    def __post_init__(self) -> None:
        if not (self.m >= 0 and self.p >= 0 and abs(self.m + self.p - 1) < 1e-9):
            raise AnalysisError(
                f"the weights `w_m=` and `w_p=` must lie between 0 and 1 and add up to 1, not {self.m:g} and "
                f"{self.p:g}. Give one of them, and the other follows."
            )
        if not 0 <= self.s < np.inf:
            raise AnalysisError(f"the weight `w_s=` must be 0 or more, not {self.s:g}.")

    @classmethod
    def given(cls, w_m: float | None = None, w_p: float | None = None, w_s: float = 5 / 6) -> "Weights":
        """The weights, with whichever of ``w_m`` and ``w_p`` is missing made up to 1."""
        m = w_m if w_m is not None else 1 / 2 if w_p is None else 1 - w_p
        return cls(m, 1 - m if w_p is None else w_p, w_s)


def main_languages(totals: pd.Series) -> list[str]:
    """The languages that have at least 1% of a corpus's language words, given the words in each."""
    return sorted(totals.index[(totals > 0) & (totals / max(totals.sum(), 1) >= MAIN_SHARE)])


def level_ratios(sums: Mapping[str, np.ndarray], w: Weights) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Each of Gambäck and Das's averages, as a sum and the number of utterances that it is divided by.

    With ``f_m = (N - max)/N`` and ``f_p = P/N``, an utterance has ``CMI = 100·f_m`` and
    ``C_u = 100·(w_m·f_m + w_p·f_p)``, both 0 when N is. Their equation 10 is ``cc_all_switches``. Their table
    and program count δ only for mixed utterances, and fold it into ``c_avg``; so does ``cc``.
    """
    u, s = sums["utterances"], sums["mixed"]
    c_u = 100 * (w.m * sums["f_m"] + w.p * sums["f_p"])
    c_avg = c_u + 100 * w.p * sums["delta_mixed"]
    return {
        "mixed_share": (s, u),
        "cmi": (100 * sums["f_m"], u),
        "cmi_mixed": (100 * sums["f_m"], s),
        "c_u": (c_u, u),
        "c_avg": (c_avg, u),
        "c_avg_mixed": (c_avg, s),
        "p_avg": (sums["points"], u),
        "p_avg_mixed": (sums["points"], s),
        "delta": (sums["delta"], u),
        "cc": (c_avg + 100 * w.s * s, u),
        "cc_all_switches": (c_u + 100 * w.p * sums["delta"] + 100 * w.s * s, u),
    }


def m_index(words: Histogram, is_main: np.ndarray, k: int, units: int) -> np.ndarray:
    """``(1 - Σp²) / ((k - 1)·Σp²)``, with p the shares of the main languages; NaN with no word in them."""
    main = is_main[words.value]
    squares = words.totals(units, main * words.times.astype(float))
    return ratio(words.totals(units, main) ** 2 - squares, (max(k, 2) - 1) * squares)


def _mean_and_sd(spans: Histogram, units: int) -> tuple[np.ndarray, np.ndarray]:
    count = spans.totals(units)
    mean = ratio(spans.totals(units, spans.value), count)
    return mean, np.sqrt(ratio(spans.totals(units, (spans.value - mean[spans.unit]) ** 2), count - 1))


def burstiness(mean: np.ndarray, sd: np.ndarray) -> np.ndarray:
    """``(sd - mean) / (sd + mean)`` of span lengths, with the sample sd; NaN with fewer than two spans."""
    return (sd - mean) / (sd + mean)


def _memory(sums: Mapping[str, np.ndarray]) -> np.ndarray:
    """The correlation of each span's length with the next one's; NaN if either does not vary."""
    n, x, y = sums["switches"], sums["x"], sums["y"]
    spread = np.sqrt(np.maximum((n * sums["xx"] - x * x) * (n * sums["yy"] - y * y), 0))
    return np.clip(ratio(n * sums["xy"] - x * y, spread), -1, 1)


def index_table(tally: Tally, main: Sequence[str], weights: Weights) -> pd.DataFrame:
    """A row of indices for each unit. ``main`` are the corpus's main languages, whose number is k."""
    sums, units = tally.sums, len(tally.keys)
    by_language, by_length = tally.margins()
    words = by_language.totals(units)
    mean, sd = _mean_and_sd(by_length, units)
    counts = {
        "utterances": sums["utterances"],
        "words": sums["words"],
        "language_words": words,
        "mixed_utterances": sums["mixed"],
        "bilingual_utterances": sums["bilingual"],
        "switch_points": sums["points"],
        "switches": sums["switches"],
        "spans": sums["switches"] + sums["texts"],
    }
    pooled = 100 * ratio(sums["n"] - majority(by_language, units)[1], sums["n"], 0.0)
    columns = {name: tally.keys[name] for name in tally.keys}
    columns |= {name: count.astype(np.int64) for name, count in counts.items()}
    columns |= {name: ratio(*terms) for name, terms in level_ratios(sums, weights).items()}
    columns |= {
        "cmi_pooled": np.where(sums["utterances"] > 0, pooled, np.nan),
        "m_index": m_index(by_language, np.isin(tally.languages, main), len(main), units),
        "i_index": ratio(sums["switches"], words - sums["texts"]),
        "burstiness": burstiness(mean, sd),
        "memory": _memory(sums),
        "language_entropy": by_language.entropy(units),
        "span_entropy": by_length.entropy(units),
        "span_mean": mean,
        "span_sd": sd,
    }
    for code in main:
        own = by_language.totals(units, (tally.languages == code)[by_language.value])
        columns[f"share_{code}"] = ratio(own, words)
    return pd.DataFrame(columns, copy=False)
