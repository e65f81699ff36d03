"""The sums from which every index follows. Those of two sets of conversations add up to those of both."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from corpora_adapters.interface import run_starts
from dialogcs.mixing.arrays import Histogram, key_codes
from dialogcs.mixing.words import Words
from dialogcs.stats.ratios import ratio


@dataclass
class Tally:
    """Counts for some units, such as speakers.

    Attributes:
        keys: A row that names each unit.
        sums: For each unit, the sums of ``utterance_sums`` and of ``_span_sums``.
        languages: The languages' codes, sorted.
        spans: Each unit's number of spans of each length and language, as ``length·len(languages) + language``.
    """

    keys: pd.DataFrame
    sums: dict[str, np.ndarray]
    languages: np.ndarray
    spans: Histogram

    @staticmethod
    def merge(tallies: Sequence["Tally"], keys: Sequence[str] | None = None) -> "Tally":
        """Add up the units that agree in ``keys``: by default in all their keys. With none, all are one unit."""
        stacked = pd.concat([tally.keys for tally in tallies], ignore_index=True)
        unit, merged = key_codes(stacked if keys is None else stacked[list(keys)])
        if not len(merged.columns):
            merged = pd.DataFrame(index=range(1))
        units = np.split(unit, np.cumsum([len(tally.keys) for tally in tallies])[:-1])
        languages = np.array(sorted({code for tally in tallies for code in tally.languages}), dtype=object)
        spans = []
        for tally, new in zip(tallies, units, strict=True):
            length, language = tally.kinds
            kind = length * len(languages) + np.searchsorted(languages, tally.languages)[language]
            spans.append((new[tally.spans.unit], kind, tally.spans.times))
        sums = {
            name: np.bincount(unit, np.concatenate([tally.sums[name] for tally in tallies]), len(merged))
            for name in tallies[0].sums
        }
        return Tally(merged, sums, languages, Histogram.of(*np.hstack(spans)))

    @property
    def kinds(self) -> tuple[np.ndarray, np.ndarray]:
        """The length and the language of each cell of ``spans``."""
        return np.divmod(self.spans.value, max(len(self.languages), 1))

    def margins(self) -> tuple[Histogram, Histogram]:
        """Each unit's number of words in each language, and of spans of each length."""
        (unit, _, times), (length, language) = self.spans, self.kinds
        return Histogram.of(unit, language, length * times), Histogram.of(unit, length, times)

    def span_lengths(self) -> pd.DataFrame:
        length, language = self.kinds
        order = np.lexsort((length, language, self.spans.unit))
        table = self.keys.iloc[self.spans.unit[order]].reset_index(drop=True)
        return table.assign(
            language=self.languages[language[order]], length=length[order], spans=self.spans.times[order]
        )


def follow_matrix(majority: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Gambäck and Das's matrix language (-1 for none yet) and δ, for utterances in order.

    An utterance with no ``majority`` keeps the matrix language of the one before it. δ is 1 where the matrix
    language changes. Nothing is carried into an utterance that ``starts`` a text.
    """
    decided = np.where((majority >= 0) | starts, np.arange(len(majority)), 0)
    matrix = majority[np.maximum.accumulate(decided)]
    before = np.roll(matrix, 1)
    return matrix, (matrix != before) & (before >= 0) & ~starts


def utterance_sums(words: Words, rows: np.ndarray, starts: np.ndarray) -> dict[str, np.ndarray]:
    """Gambäck and Das's terms for each of these rows, read in this order as texts that begin at ``starts``."""
    majority, most = (column[rows] for column in words.majority)
    n = (words.language_words + words.shared)[rows]
    points = words.switch_points[rows]
    delta = follow_matrix(majority, starts)[1]
    return {
        "utterances": np.ones(len(rows)),
        "words": words.words[rows],
        "n": n,
        "mixed": n > most,
        "bilingual": points > 0,
        "f_m": ratio(n - most, n, 0.0),
        "f_p": ratio(points, n, 0.0),
        "points": points,
        "delta": delta,
        "delta_mixed": delta & (n > most),
    }


def _span_sums(unit: np.ndarray, length: np.ndarray, first: np.ndarray, units: int) -> dict[str, np.ndarray]:
    """Sums over the pairs of successive spans (x, y) of one text, which are its switches."""
    second = np.flatnonzero(~first)
    x, y = length[second - 1].astype(float), length[second].astype(float)
    terms = {"switches": None, "x": x, "y": y, "xx": x * x, "yy": y * y, "xy": x * y}
    sums = {name: np.bincount(unit[second], term, units) for name, term in terms.items()}
    return sums | {"texts": np.bincount(unit[first], minlength=units)}


def tally_units(words: Words, unit: np.ndarray, keys: pd.DataFrame) -> Tally:
    """Count each unit as a text of its own: its utterances in order, begun anew in each conversation.

    ``unit`` is each row's position in ``keys``, or -1 to leave it out.
    """
    units = len(keys)
    rows = np.flatnonzero((unit >= 0) & words.measured)
    rows = rows[np.lexsort((words.conversation[rows], unit[rows]))]
    row_unit = unit[rows]
    starts = run_starts(row_unit, words.conversation[rows])
    sums = {name: np.bincount(row_unit, terms, units) for name, terms in utterance_sums(words, rows, starts).items()}

    place = np.full(words.size, -1)
    place[rows] = np.arange(len(rows))
    place = place[words.runs.row]
    runs = np.flatnonzero(place >= 0)
    runs = runs[np.argsort(place[runs], kind="stable")]
    place, language, length = place[runs], words.runs.language[runs], words.runs.length[runs]
    text = np.cumsum(starts)[place]
    begins = np.flatnonzero(run_starts(text, language))
    span_unit, length = row_unit[place[begins]], np.add.reduceat(length, begins)
    sums |= _span_sums(span_unit, length, run_starts(text[begins]), units)
    spans = Histogram.of(span_unit, length * len(words.languages) + language[begins])
    return Tally(keys, sums, words.languages, spans)
