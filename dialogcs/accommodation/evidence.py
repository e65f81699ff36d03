"""The figures that a verdict rests on: the test of the next turn, and the same with each rival explanation removed."""

from typing import Any

import numpy as np
import pandas as pd

from dialogcs.accommodation import analytic, matched, sides
from dialogcs.accommodation.estimates import Estimates
from dialogcs.accommodation.masks import masked
from dialogcs.accommodation.matched import Comparison
from dialogcs.accommodation.topic_length import topic_length
from dialogcs.accommodation.topics import topics_ruled_out
from dialogcs.reasons import Reason
from dialogcs.stats.grouping import combine
from dialogcs.stats.independence import Level
from dialogcs.stats.inference import estimate
from dialogcs.stats.least_squares import informative
from dialogcs.stats.randomisation import ALPHA
from dialogcs.stats.scores import logistic
from dialogcs.turns.features import MIN_WORDS, unsuited_lengths
from dialogcs.turns.sequence import TurnSequence

_TEST = ("estimate", "ci_low", "ci_high", "p")
_COUNTS = ("triggers", "informative", "conversations", "test", "clusters", "reason")


def deciding_evidence(comparison: Comparison) -> dict[str, Any]:
    """The columns of ``verdict.csv`` that the finding depends on."""
    openings, full = comparison.openings, comparison.full
    is_main = "by_main_language" in openings.sequence.turns
    words = masked(full) if openings.sequence.by_language else None
    answers = np.column_stack([full.latency == 1, *([words.answer_without_repeats] if words else [])])
    among_all, local = comparison.of("matched", answers), comparison.of("local", answers)
    tests = dict.fromkeys(("masked", "masked_local", "edges", "far_edges"), Estimates())
    tests["local"] = local.of_outcome(0)
    if words:
        tests |= {"masked": among_all.of_outcome(1), "masked_local": local.of_outcome(1)}
        tests["edges"] = _local_with(comparison, words.prompt_without_end, words.answer_without_start)
        # The same mask at the turns' other ends shows what any such mask costs.
        tests["far_edges"] = _local_with(comparison, words.prompt_without_start, words.answer_without_end)

    main, paper = among_all.of_outcome(0), analytic.acm_star(openings, 1).of_outcome(0)
    if not len(openings):
        main = main._replace(reason=Reason.NO_CONVERSATIONS)
    return {
        **{name: main.column(name) for name in ("observed", "expected", *_TEST, *_COUNTS)},
        **{f"{test}_{name}": found.column(name) for test, found in tests.items() for name in _TEST},
        "marked_language": _one_language(openings.sequence.turns),
        "has_words": words is not None,
        "turn_lengths": _unsuited(openings.sequence) if words and not is_main else None,
        "variation": sides.variation(openings),
        "analytic_estimate": paper.estimate,
        "analytic_p": paper.p,
    }


def further_evidence(comparison: Comparison, deciding: pd.Series, speakers: pd.DataFrame | None) -> dict[str, Any]:
    """The other columns that need no other subject's figures: whom the finding is about, and how far it carries."""
    openings, full = comparison.openings, comparison.full
    useful = informative(full.trigger, matched.strata(full))
    found = sides.describe(openings, speakers)._asdict() | {"in_kind": int((useful & (full.latency == 1)).sum())}
    if not deciding["test"]:
        return found
    turns, within = openings.sequence.turns, list(openings.sequence.within)
    found["uncoded_share"] = turns[within].isna().any(axis=1).to_numpy()[full.prompt + 1].mean()
    voices = pd.Series(openings.sequence.speaker.codes).groupby(openings.sequence.conversation.codes).nunique()
    found["group_share"] = (voices.to_numpy()[full.conversation] > 2).mean()
    found |= {"topics_ruled_out": topics_ruled_out(openings, comparison.seed), "e_value": _e_value(deciding)}
    if deciding["p"] < ALPHA:
        found |= topic_length(openings.sequence, comparison.seed)._asdict()
    found["circles"] = len(np.unique(full.independence.circle[useful]))
    if deciding["clusters"] != Level.CIRCLES:
        general = comparison.in_general()
        found |= {f"general_{name}": getattr(general, name) for name in _TEST}
    return found | _plain_logistic(comparison)


def _unsuited(sequence: TurnSequence) -> str | None:
    """Whether the turns are too short to count, or too long for any word to mean a choice, under these settings."""
    turns, eligible = sequence.turns, sequence.eligible
    if sequence.words is None or "share" not in turns:
        return None
    lengths = unsuited_lengths(turns, int(sequence.words[eligible].min(initial=MIN_WORDS)))
    needs_more_than_a_word = (eligible & ~sequence.marked & (turns["share"].to_numpy() > 0)).any()
    return None if lengths == "long" and needs_more_than_a_word else lengths


def _one_language(turns: pd.DataFrame) -> str | None:
    languages = turns["marked_language"].unique() if "marked_language" in turns else []
    return languages[0] if len(languages) == 1 else None


def _local_with(comparison: Comparison, triggers: np.ndarray, answers: np.ndarray) -> Estimates:
    return comparison.of("local", answers[:, None], triggers).of_outcome(0)


def _e_value(deciding: pd.Series) -> float:
    """The least risk ratio, with prompt and with answer, by which a hidden cause could make the whole effect
    (VanderWeele and Ding 2017)."""
    rates = np.array([deciding["observed"], deciding["expected"]], dtype=float)
    if not rates.min() > 0:
        return np.nan
    ratio = rates.max() / rates.min()
    return float(ratio + np.sqrt(ratio * (ratio - 1)))


def _plain_logistic(comparison: Comparison) -> dict[str, float]:
    """The model that referees know: the prompt, the responder's last turn, both lengths, an intercept for each pair."""
    full, words = comparison.full, comparison.full.sequence.words
    lengths = [] if words is None else [np.log1p(words[full.prompt]), np.log1p(words[full.prompt + 1])]
    pair = combine(full.conversation, full.prompter, full.responder)
    model = logistic(full.latency == 1, {"trigger": full.trigger}, pair, controls=[full.previous, *lengths])["trigger"]
    found = estimate(model, full.independence, comparison.seed, among=[Level.CONVERSATIONS]).as_ratio("odds_ratio")
    return {f"logistic_{name}": found[name] for name in ("odds_ratio", "ci_low", "ci_high", "p")}
