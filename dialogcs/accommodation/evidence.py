"""The figures that a verdict rests on: the test of the next turn, and the same with each rival explanation removed."""

from typing import Any

import numpy as np
import pandas as pd

from dialogcs.accommodation import analytic, sides
from dialogcs.accommodation.estimates import Estimates
from dialogcs.accommodation.masks import MarkedWords
from dialogcs.accommodation.matched import Comparison
from dialogcs.accommodation.topics import topics_ruled_out
from dialogcs.reasons import Reason

__all__ = ["deciding_evidence", "gather_evidence"]

_TEST = ("estimate", "ci_low", "ci_high", "p")
_COUNTS = ("triggers", "informative", "conversations", "test", "clusters", "reason")


def gather_evidence(comparison: Comparison, speakers: pd.DataFrame | None = None) -> dict[str, Any]:
    """The columns of ``verdict.csv`` that need no other subject's figures."""
    found = deciding_evidence(comparison)
    if found["test"]:
        found["topics_ruled_out"] = topics_ruled_out(comparison.openings, comparison.seed)
    return found | sides.describe(comparison.openings, speakers)._asdict()


def deciding_evidence(comparison: Comparison) -> dict[str, Any]:
    """Only those that the finding depends on. Topics and the sides' names can be left out to save time."""
    openings, full = comparison.openings, comparison.full
    words = MarkedWords(full) if openings.sequence.by_language else None
    answers = np.column_stack([full.latency == 1, *([words.beyond_repeats()] if words else [])])
    matched, local = (comparison.of(baseline, answers) for baseline in ("matched", "local"))
    tests = dict.fromkeys(("masked", "masked_local", "edges", "far_edges"), Estimates())
    tests["local"] = local.of_outcome(0)
    if words:
        tests |= {"masked": matched.of_outcome(1), "masked_local": local.of_outcome(1)}
        tests["edges"] = _local_with(comparison, *words.away_from_the_change())
        tests["far_edges"] = _local_with(comparison, *words.away_from_the_far_ends())

    main, paper = matched.of_outcome(0), analytic.acm_star(openings, 1).of_outcome(0)
    if not len(openings):
        main = main._replace(reason=Reason.NO_CONVERSATIONS)
    return {
        **{name: main.column(name) for name in ("observed", "expected", *_TEST, *_COUNTS)},
        **{f"{test}_{name}": found.column(name) for test, found in tests.items() for name in _TEST},
        "marked_language": _one_language(openings.sequence.turns),
        "has_words": words is not None,
        "topics_ruled_out": np.nan,
        "variation": sides.variation(openings),
        "analytic_estimate": paper.estimate,
        "analytic_p": paper.p,
    }


def _one_language(turns: pd.DataFrame) -> str | None:
    languages = turns["marked_language"].unique() if "marked_language" in turns else []
    return languages[0] if len(languages) == 1 else None


def _local_with(comparison: Comparison, triggers: np.ndarray, answers: np.ndarray) -> Estimates:
    return comparison.of("local", answers[:, None], triggers).of_outcome(0)
