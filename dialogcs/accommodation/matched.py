"""The ``matched`` and ``local`` baselines: triggers against comparable prompts that lack the feature.

The estimate is the trigger's least-squares coefficient for the outcome, over eligible openings, with a fixed
effect for each stratum and the controls of ``controls``.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from corpora_adapters.transcripts import run_starts
from dialogcs.accommodation.inference import DRAWS, flip_test, shift_test, widened
from dialogcs.accommodation.openings import Openings, combine, outcomes

__all__ = ["MIN_CONVERSATIONS", "compare", "controls", "informative", "strata"]

POSITIONS = 8
BLOCK = 5
MIN_CONVERSATIONS = 8
_CHUNK = 2**17
_NOTHING = 1e-9


def strata(openings: Openings, baseline: str = "matched") -> np.ndarray:
    """Conversation × prompter × responder × the responder's previous turn (``local``: block of five turns)."""
    last = openings.before // BLOCK if baseline == "local" else openings.previous
    return combine(openings.thread, openings.conversation, openings.prompter, openings.responder, last)


def controls(openings: Openings) -> np.ndarray:
    """Dummies for 0 to 7 turns of the responder's before this one and after it, and log(1 + the prompt's words)."""
    words = openings.sequence.words
    columns = np.zeros((len(openings), 2 * POSITIONS + (words is not None)))
    for offset, count in ((0, openings.before), (POSITIONS, openings.after)):
        rows = np.flatnonzero(count < POSITIONS)
        columns[rows, offset + count[rows]] = 1
    if words is not None:
        columns[:, -1] = np.log1p(words[openings.prompt])
    return columns


def informative(trigger: np.ndarray, stratum: np.ndarray) -> np.ndarray:
    """Which openings are triggers in a stratum that has non-triggers too."""
    return trigger & (np.bincount(stratum, ~trigger) > 0)[stratum]


class _Design:
    """Outcomes, trigger and controls, demeaned within strata. Large designs are made again, chunk by chunk."""

    def __init__(self, openings: Openings, stratum: np.ndarray, max_n: int) -> None:
        order = np.argsort(stratum, kind="stable")
        self.openings, self.max_n = openings[order], max_n
        self.edges = np.append(np.flatnonzero(run_starts(stratum[order])), len(order))
        cuts = np.searchsorted(self.edges, np.append(np.arange(0, len(order), _CHUNK), len(order)))
        self.cuts = np.unique(cuts).tolist()
        self.only = self._chunk(*self.cuts) if len(self.cuts) == 2 else None

    def __iter__(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        return iter([self.only]) if self.only else map(self._chunk, self.cuts, self.cuts[1:])

    def _chunk(self, first: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
        edges = self.edges[first : stop + 1]
        part, sizes = self.openings[edges[0] : edges[-1]], np.diff(edges)
        block = np.column_stack([outcomes(part.latency, self.max_n), part.trigger, controls(part)])
        block -= np.repeat(np.add.reduceat(block, edges[:-1] - edges[0]) / sizes[:, None], sizes, axis=0)
        return block, sizes


def compare(
    openings: Openings,
    stratum: np.ndarray,
    max_n: int,
    seed: int = 0,
    within: bool = False,
    draws: int = DRAWS,
) -> dict[str, Any]:
    """The columns of a summary, with an item for each outcome, from eligible ``openings``.

    The test flips the signs of conversations (of threads, where there are any). With fewer than eight
    informative ones, or if asked ``within``, it shifts the triggers within strata.
    """
    useful, x = informative(openings.trigger, stratum), max_n + 1
    counts = {
        "triggers": int(openings.trigger.sum()),
        "informative": int(useful.sum()),
        "conversations": len(np.unique(openings.conversation[useful])),
    }
    if not counts["triggers"]:
        return counts | {"reason": "no prompt has the feature"}
    observed = outcomes(openings.latency[openings.trigger], max_n).mean(axis=0)
    if not counts["informative"]:
        return counts | {
            "observed": observed,
            "reason": "no trigger has a comparable prompt without the feature",
        }

    design = _Design(openings, stratum, max_n)
    gram: Any = sum(block.T @ block for block, _ in design)
    values, vectors = np.linalg.eigh(gram[x + 1 :, x + 1 :])
    kept = values > _NOTHING + 1e-13 * values[-1]
    basis = vectors[:, kept] / np.sqrt(values[kept])
    loadings = basis.T @ gram[x + 1 :, : x + 1]
    # Multiplying by this gives the residual outcomes and trigger, then an orthonormal basis of the controls.
    residualise = np.zeros((len(gram), x + 1 + len(loadings)))
    residualise[: x + 1, : x + 1] = np.eye(x + 1)
    residualise[x + 1 :] = np.column_stack([-basis @ loadings, basis])
    moments = gram[: x + 1, : x + 1] - loadings.T @ loadings
    freedom = len(openings) - (len(design.edges) - 1) - len(loadings)
    if moments[x, x] <= _NOTHING * (1 + gram[x, x]):
        return counts | {
            "observed": observed,
            "reason": "too few turns to tell triggers from their position and length",
        }

    constant = np.diag(moments)[:x] <= _NOTHING * (1 + np.diag(gram)[:x])
    estimate = np.where(constant, 0, moments[x, :x] / moments[x, x])
    within = within or len(np.unique(openings.thread[useful])) < MIN_CONVERSATIONS
    if within:
        test = shift_test(((block @ residualise, sizes) for block, sizes in design), x, draws, seed)
        test = widened(test, estimate, observed, counts["informative"])
    else:
        sums = _sums_by_thread(design, residualise[:, : x + 1])
        test = flip_test(sums[:, :x], sums[:, x], seed)
    return counts | {
        "observed": observed,
        "expected": observed - estimate,
        "estimate": estimate,
        "ci_low": np.where(constant, np.nan, test.ci_low),
        "ci_high": np.where(constant, np.nan, test.ci_high),
        "p": np.where(constant, 1, test.p),
        "se": np.where(constant, np.nan, test.se),
        "information": moments[x, x],
        "variance": np.diag(moments)[:x].clip(0) / max(freedom, 1),
        "test": "circular shifts" if within else "sign flips",
        "reason": np.where(constant, "no interval: comparable openings all have the same outcome", None),
    }


def _sums_by_thread(design: _Design, residualise: np.ndarray) -> np.ndarray:
    """The residual trigger times each residual outcome and itself, summed in each thread that has any."""
    by_stratum = []
    for block, sizes in design:
        residuals = block @ residualise
        by_stratum.append(np.add.reduceat(residuals * residuals[:, -1:], np.cumsum(sizes) - sizes))
    threads = np.flatnonzero(run_starts(design.openings.thread[design.edges[:-1]]))
    sums = np.add.reduceat(np.concatenate(by_stratum), threads)
    return sums[sums[:, -1] > _NOTHING**2]
