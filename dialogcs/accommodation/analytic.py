"""The measures of Bawa, Choudhury and Bali (2018), against their analytic baseline.

It takes each speaker's turns for independent draws at one rate, in a conversation without end.
"""

import numpy as np
import pandas as pd
from scipy import special

from dialogcs.accommodation.estimates import Estimates, reason_where
from dialogcs.reasons import Reason
from dialogcs.stats.grouping import combine
from dialogcs.stats.randomisation import ALPHA
from dialogcs.turns.openings import Openings, outcomes

# Triggers this many of the responder's turns apart, or more, count as independent evidence on the MRR.
_MRR_WINDOW = 4


def base_rates(openings: Openings, linked: bool = True) -> np.ndarray:
    """p_s: the share of each speaker's turns that have the feature. The paper links nobody across recordings."""
    speaker = (openings.sequence.speaker if linked else openings.sequence.unlinked).codes
    return np.bincount(speaker, openings.sequence.marked) / np.bincount(speaker)


def chance(p: np.ndarray, max_n: int) -> np.ndarray:
    """The expected outcomes at rate p: 1 - (1 - p)^n (equation 3), and then ``expected_mrr``."""
    within_n = 1 - (1 - p[:, None]) ** np.arange(1, max_n + 1)
    return np.column_stack([within_n, expected_mrr(p)])


def expected_mrr(p: np.ndarray) -> np.ndarray:
    """The MRR of a speaker whose turns have the feature at rate p, whatever came before (equation 6).

    It is Σ (1 - p)^(k - 1) · p / k over all k, which comes to -p·ln(p) / (1 - p).

    >>> expected_mrr(np.array([0, 0.5, 1])).round(3).tolist()
    [0.0, 0.693, 1.0]
    """
    return np.divide(special.entr(p), 1 - p, out=np.ones(len(p)), where=p < 1)


def mean_outcomes(triggers: Openings, unit: np.ndarray, units: int, max_n: int) -> tuple[np.ndarray, np.ndarray]:
    """Each unit's number of triggers, and its mean outcomes over them (NaN with none)."""
    count = np.bincount(unit, minlength=units)
    sums = [np.bincount(unit, column, minlength=units) for column in outcomes(triggers.latency, max_n).T]
    return count, np.transpose(sums) / np.where(count > 0, count, np.nan)[:, None]


def acm_star(openings: Openings, max_n: int) -> Estimates:
    """Acm*_n (equation 4) for each n: the share of triggers answered in kind within n turns, against 1 - (1 - p)^n."""
    triggers = openings[openings.trigger]
    within_n = triggers.latency[:, None] <= np.arange(1, max_n + 1)
    return _over_responders(triggers, within_n, chance(base_rates(openings, linked=False), max_n)[:, :max_n])


def mrr(openings: Openings) -> Estimates:
    """The mean reciprocal rank (section 5): 1 / k for an answer in kind in the k-th turn, against ``expected_mrr``."""
    triggers = openings[openings.trigger]
    reciprocal_rank = 1 / triggers.latency  # 0 if the answer never comes.
    return _over_responders(
        triggers, reciprocal_rank[:, None], expected_mrr(base_rates(openings, linked=False))[:, None]
    )


def _over_responders(triggers: Openings, outcome: np.ndarray, expected: np.ndarray) -> Estimates:
    """Each responder's mean outcome less what is ``expected`` of that speaker, averaged over those with a trigger.

    The test is the paper's, the paired t-test over them: ``p`` is two-sided, and ``p_one_tailed`` as published.
    """
    means = pd.DataFrame(outcome).groupby(triggers.sequence.unlinked.codes[triggers.prompt + 1]).mean()
    observed, expected = means.to_numpy(float), expected[means.index]
    speakers = len(observed)
    found = Estimates(triggers=len(triggers), conversations=len(triggers.sequence.conversation.names))
    if not speakers:
        return found._replace(reason=Reason.NO_TRIGGER)
    estimate = (observed - expected).mean(axis=0)
    found = found._replace(observed=observed.mean(axis=0), expected=expected.mean(axis=0), estimate=estimate)
    if speakers < 2:
        return found._replace(reason=Reason.ONE_RESPONDER)
    se = (observed - expected).std(axis=0, ddof=1) / np.sqrt(speakers)
    se[se < 1e-12] = np.nan
    margin = se * special.stdtrit(speakers - 1, 1 - ALPHA / 2)
    return found._replace(
        ci_low=estimate - margin,
        ci_high=estimate + margin,
        p=2 * special.stdtr(speakers - 1, -np.abs(estimate / se)),
        p_one_tailed=special.stdtr(speakers - 1, -estimate / se),
        test="paired t",
        reason=reason_where(np.isnan(se), Reason.RESPONDERS_ALIKE),
    )


def by_unit(openings: Openings, unit: np.ndarray, responder: np.ndarray, max_n: int) -> Estimates:
    """Acm_n,s (equation 3) and the MRR for each unit (a speaker or a pair), whose ``responder`` is given.

    The test and interval are the exact binomial's. Beyond n = 1, close triggers share their answers, so they
    count for less, and the counts are no whole numbers. So the binomial's tails are taken from the beta function.
    """
    triggers, unit = openings[openings.trigger], unit[openings.trigger]
    count, observed = mean_outcomes(triggers, unit, len(responder), max_n)
    expected = np.where(count[:, None] > 0, chance(base_rates(openings)[responder], max_n), np.nan)
    windows = [*range(1, max_n + 1), _MRR_WINDOW]
    trials = _independent_trials(triggers, unit, count, windows)
    hits, misses = observed * trials, (1 - observed) * trials
    at_least = np.where(hits == 0, 1, special.betainc(hits, misses + 1, expected))
    at_most = np.where(misses == 0, 1, special.betaincc(hits + 1, misses, expected))
    return Estimates(
        observed=observed,
        expected=expected,
        estimate=observed - expected,
        ci_low=np.where(hits == 0, 0, special.betaincinv(hits, misses + 1, ALPHA / 2)) - expected,
        ci_high=np.where(misses == 0, 1, special.betaincinv(hits + 1, misses, 1 - ALPHA / 2)) - expected,
        p=np.minimum(2 * np.minimum(at_least, at_most), 1),
        se=np.sqrt(expected * (1 - expected) / trials),
        information=trials,
        variance=expected * (1 - expected),
        triggers=count[:, None],
        test=np.where(count > 0, "binomial", np.array(None))[:, None],
        reason=reason_where(count == 0, Reason.NO_TRIGGER)[:, None],
    )


def _independent_trials(triggers: Openings, unit: np.ndarray, count: np.ndarray, windows: list[int]) -> np.ndarray:
    """T² / Σ overlap, where the windows of two triggers d turns apart overlap by 1 - d / window."""
    series = combine(unit, triggers.sequence.burst[triggers.prompt])
    order = np.lexsort((triggers.before, series))
    series, before, unit = series[order], triggers.before[order], unit[order]
    overlap = np.tile(np.where(count > 0, count, np.nan), (len(windows), 1))
    for step in range(1, max(windows)):
        distance = before[step:] - before[:-step]
        near = (series[step:] == series[:-step]) & (distance < max(windows))
        for total, window in zip(overlap, windows, strict=True):
            total += 2 * np.bincount(unit[step:][near], (1 - distance[near] / window).clip(0), minlength=len(count))
    return (count.astype(float) ** 2 / overlap).T


def pooled_acm(openings: Openings) -> Estimates:
    """Acm (equation 1): P(feature | the prompt has it) - P(feature), with Fisher's exact test."""
    from scipy.stats import fisher_exact

    trigger, answered = openings.trigger, openings.latency == 1
    if not trigger.any():
        return Estimates(triggers=0)
    observed, expected = answered[trigger].mean(), openings.sequence.marked.mean()
    p = fisher_exact(np.bincount(2 * trigger + answered, minlength=4).reshape(2, 2)).pvalue
    return Estimates(observed, expected, observed - expected, p=p, triggers=trigger.sum())
