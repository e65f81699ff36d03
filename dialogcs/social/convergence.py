"""Convergence and synchrony: how a number, such as a language's share, moves for two partners through their talk."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.accommodation.verdict import Finding
from dialogcs.reasons import Reason
from dialogcs.social.findings import Claim, findings
from dialogcs.social.strangers import count_people, parts, strangers
from dialogcs.social.tables import CONVERGENCE, by_name
from dialogcs.stats.columns import as_declared
from dialogcs.stats.comparisons import Comparisons
from dialogcs.stats.grouping import combine
from dialogcs.stats.independence import MIN_CLUSTERS
from dialogcs.stats.inference import estimate
from dialogcs.stats.means import Mean
from dialogcs.stats.multiplicity import false_discovery, holm
from dialogcs.turns.openings import Openings, everyones_openings
from dialogcs.turns.sequence import TurnSequence
from dialogcs.turns.vocabulary import in_batches

WINDOWS = 10
MIN_TURNS = 20
MIN_STRANGERS = 20
MOST_STRANGERS = 100
_NOTHING = 1e-12


class Convergence(NamedTuple):
    """Two measures of how partners' shares move over the tenths of a conversation.

    ``convergence`` is minus the correlation between time and the gap between their shares, and ``synchrony`` is
    the correlation between their shares. ``expected`` is the mean when a stranger takes the place of one of them.

    Attributes:
        summary: A row for each ``measure``, averaged over dyads. ``p_holm`` corrects for there being two.
        dyads: A row for each measure and each two speakers in a conversation. ``p`` is the pair's rank among its
            ``strangers``. ``gap_start`` and ``gap_end`` are the mean gaps in the first and second half.
        shares: The two speakers' shares in each ``window``, from 1 to 10.
    """

    summary: pd.DataFrame
    dyads: pd.DataFrame
    shares: pd.DataFrame


def _correlation(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Pearson's r of each row with its counterpart; NaN if either is constant."""
    one, other = (series - series.mean(axis=1, keepdims=True) for series in (one, other))
    lengths = [np.linalg.norm(series, axis=1) for series in (one, other)]
    varies = np.minimum(*lengths) > _NOTHING
    return (one * other).sum(axis=1) / np.where(varies, lengths[0] * lengths[1], np.nan)


def _closing(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return -_correlation(np.abs(one - other), np.broadcast_to(np.arange(WINDOWS), one.shape))


# Both are correlations, so that a short or noisy dyad can be set beside long and steady ones.
MEASURES = {"convergence": _closing, "synchrony": _correlation}


def convergence(openings: Openings, seed: int = 0, values: np.ndarray | None = None) -> Convergence:
    """Compare each dyad with the pairs made by swapping one of the two for a stranger.

    ``values`` has a number for each turn, or NaN. By default they are the shares of full answers: of their words, if
    the turns have ``share`` and ``words``, and otherwise of those with the feature. Each speaker must give 20. Both
    measures need both speakers, so a dyad is taken whole if the ``openings`` have either direction of it.
    """
    sequence = openings.sequence
    values, weights = _language_shares(sequence) if values is None else (values, np.ones(len(values)))
    exchanges, dyad = _whole_dyads(openings)
    dyads = exchanges[np.unique(dyad, return_index=True)[1]]  # A dyad's first prompter is its first speaker.
    answer, is_second = exchanges.prompt + 1, exchanges.responder != dyads.prompter[dyad]
    answers = pd.DataFrame({"dyad": dyad, "side": 1 * is_second, "value": values[answer], "weight": weights[answer]})
    answers = answers.dropna()
    given = np.bincount(2 * answers["dyad"] + answers["side"], minlength=2 * len(dyads))
    long = given.reshape(-1, 2).min(axis=1) >= MIN_TURNS
    series = _by_window(answers[long[answers["dyad"]]])

    names = pd.DataFrame(
        {
            "conversation": sequence.conversation.names[dyads.conversation],
            "first": sequence.speaker.names[dyads.prompter],
            "second": sequence.speaker.names[dyads.responder],
        }
    )
    swaps, summary, each = _swaps(dyads[long], seed), [], []
    for measure in MEASURES:
        figures = _among_strangers(measure, series, swaps)
        summary.append({"measure": measure} | _mean_over_dyads(figures, dyads[long], seed))
        figures = names.assign(measure=measure).join(figures.set_axis(names.index[long]))
        each.append(figures.assign(strangers=figures["strangers"].fillna(0).astype(int), reason=_reason(figures)))
    table = pd.concat(each).sort_index(kind="stable", ignore_index=True)
    table.insert(4, "finding", _findings(table, table["q"]))
    shares = names[long].merge(pd.DataFrame({"window": range(1, WINDOWS + 1)}), how="cross")
    shares["first_share"], shares["second_share"] = series[0::2].ravel(), series[1::2].ravel()
    means = as_declared(pd.DataFrame(summary), CONVERGENCE)
    corrected = holm(means["p"].to_numpy(float))
    return Convergence(
        means.assign(p_holm=corrected, finding=_findings(means, corrected)), by_name(table), by_name(shares)
    )


def _findings(rows: pd.DataFrame, p: pd.Series | np.ndarray) -> np.ndarray:
    """The partners' own movement must agree: a gap that widens less than strangers' does is no convergence."""
    more, of_gap = rows["estimate"] > 0, rows["measure"] == "convergence"
    claim = np.select([of_gap & more, of_gap, more], [Claim.CONVERGE, Claim.DIVERGE, Claim.TOGETHER], Claim.OPPOSITELY)
    return findings(p, claim, [(Finding.NO_EVIDENCE, rows["estimate"] * rows["observed"] > 0)])


def _reason(figures: pd.DataFrame) -> np.ndarray:
    cases = {
        Reason.FEW_ANSWERS.format(least=MIN_TURNS): figures["gap_start"].isna(),
        Reason.STEADY_SHARE.value: figures["observed"].isna(),
        Reason.FEW_STRANGERS.format(least=MIN_STRANGERS): figures["p"].isna(),
    }
    return np.select(list(cases.values()), list(cases), np.array(None))


def _language_shares(sequence: TurnSequence) -> tuple[np.ndarray, np.ndarray]:
    """Each full turn's share of the language, and its weight."""
    turns, shares, weights = sequence.turns, sequence.marked, np.ones(len(sequence.marked))
    by_language = {"share", "marked"} <= set(turns) and np.array_equal(turns["marked"], sequence.marked)
    if by_language and sequence.words is not None:
        shares, weights = turns["share"].to_numpy(float), sequence.words
    return np.where(sequence.eligible, shares, np.nan), weights


def _whole_dyads(openings: Openings) -> tuple[Openings, np.ndarray]:
    """The openings in both directions between any two speakers who have one, and a code for each one's dyad."""
    everyones = everyones_openings(openings)
    one, other = np.sort([everyones.prompter, everyones.responder], axis=0)
    dyad = combine(everyones.conversation, one, other)
    studied = np.isin(dyad, dyad[np.isin(everyones.prompt, openings.prompt)])
    return everyones[studied], combine(dyad[studied])


def _by_window(answers: pd.DataFrame) -> np.ndarray:
    """The mean in each tenth of a dyad's answers, with a row for its first speaker and then one for its second.

    A window in which a speaker has no word takes their overall mean.
    """
    own = answers.groupby("dyad")["value"]
    answers = answers.assign(
        window=own.cumcount() * WINDOWS // own.transform("size"), total=answers["value"] * answers["weight"]
    )
    totals, weights = (
        answers.groupby(["dyad", "side", "window"])[name].sum().unstack().reindex(columns=range(WINDOWS))
        for name in ("total", "weight")
    )
    overall = (totals.sum(axis=1) / weights.sum(axis=1)).fillna(0)
    return (totals / weights).mask(~(weights > 0), overall, axis=0).to_numpy(float)


def _swaps(dyads: Openings, seed: int) -> Comparisons:
    """Rows of ``_by_window`` that never were a dyad: a speaker's, and that of a stranger in the partner's part."""
    sequence = dyads.sequence
    turn = np.column_stack([dyads.prompt, dyads.prompt + 1]).ravel()
    partner = np.arange(len(turn)).reshape(-1, 2)[:, ::-1].ravel()
    who, part = sequence.independence(turn, turn[partner]), parts(sequence)[turn[partner]]
    found = strangers(who, part, sequence.independence(), MOST_STRANGERS, seed)
    return found._replace(other=partner[found.other])


def _among_strangers(measure: str, series: np.ndarray, swaps: Comparisons) -> pd.DataFrame:
    """For each dyad, its figure and the mean of its strangers'. ``p`` is the share of them that are as far out."""
    first, second = series[0::2], series[1::2]
    observed = MEASURES[measure](first, second)
    swapped = in_batches(lambda one, other: MEASURES[measure](series[one], series[other]), swaps.row, swaps.other)
    known = ~np.isnan(swapped)
    dyad, swapped = swaps.row[known] // 2, swapped[known]
    count, total = np.bincount(dyad, minlength=len(first)), np.bincount(dyad, swapped, len(first))
    expected, centre = total / np.where(count > 0, count, np.nan), (total + observed) / (count + 1)
    as_far = np.abs(swapped - centre[dyad]) >= np.abs(observed - centre)[dyad] - _NOTHING
    p = (1 + np.bincount(dyad, as_far, len(first))) / (1 + count)
    p[np.isnan(observed) | (count < MIN_STRANGERS)] = np.nan
    first_half, second_half = np.hsplit(np.abs(first - second), 2)
    return pd.DataFrame({"observed": observed, "expected": expected, "estimate": observed - expected, "p": p}).assign(
        q=false_discovery(p), strangers=count, gap_start=first_half.mean(axis=1), gap_end=second_half.mean(axis=1)
    )


def _mean_over_dyads(figures: pd.DataFrame, dyads: Openings, seed: int) -> dict[str, object]:
    known = figures["estimate"].notna().to_numpy()
    figures, dyads = figures[known], dyads[known]
    row = figures[["observed", "expected", "estimate"]].mean().to_dict() | {"dyads": len(dyads)}
    # Each speaker also serves as a stranger to others, so their own trend counts twice.
    excess = figures["estimate"] - (figures["expected"] - row["expected"])
    found = estimate(Mean(excess.to_numpy()), dyads.independence, seed)
    reason = found.reason and Reason.FEW_DYADS.format(least=MIN_CLUSTERS, turns=MIN_TURNS)
    return found._asdict() | row | {"people": count_people(dyads.independence), "reason": reason}
