"""Who follows whom: each dyad's asymmetry, and each speaker's leader-follower score."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.reasons import Reason
from dialogcs.social.findings import Claim, findings
from dialogcs.social.fourfold import Fourfold, log_odds_ratio
from dialogcs.stats.grouping import combine
from dialogcs.stats.multiplicity import false_discovery
from dialogcs.stats.randomisation import Test, t_test
from dialogcs.turns.openings import Openings

MIN_TRIGGERS = 5
MIN_ANSWERS = 3
_BLANK = np.array(None)
_TOO_FEW = Reason.FEW_TRIGGERS_EACH_WAY.format(triggers=MIN_TRIGGERS, answers=MIN_ANSWERS)


class Pull(NamedTuple):
    """For each speaker or directed pair, the log odds ratio; NaN if it rests on too little."""

    estimate: np.ndarray
    variance: np.ndarray
    triggers: np.ndarray


def asymmetry(fourfold: Fourfold, openings: Openings, edges: pd.DataFrame) -> pd.DataFrame:
    """A row for each two speakers, of whom the ``second`` is the first to answer the other in ``openings``.

    ``asymmetry`` is the log of the odds ratio with which the second follows the first, less that of the
    reverse: above 0, the first leads. It has a 95% interval, ``p`` and ``q``, and ``leader`` is named where the
    ``finding`` is that one leads. ``first_follows`` and ``second_follows`` are the ``matched`` estimates of ``edges``,
    and ``difference`` is the second less the first, with Newcombe's interval.
    """
    names = openings.sequence.speaker.names
    in_time = np.argsort(openings.conversation, kind="stable")
    dyad = combine(*np.sort([openings.prompter, openings.responder], axis=0))[in_time]
    earliest = openings[in_time[np.unique(dyad, return_index=True)[1]]]
    dyads = pd.MultiIndex.from_arrays([earliest.prompter, earliest.responder])
    first, second = (names[dyads.get_level_values(side)] for side in (0, 1))

    def directions(tables: pd.DataFrame) -> list[Pull]:
        roles = (["prompter", "responder"], ["responder", "prompter"])
        return [_pull(tables, dyads.get_indexer(pd.MultiIndex.from_frame(tables[own])), len(dyads)) for own in roles]

    led, followed = directions(fourfold.tables())
    estimate = led.estimate - followed.estimate
    test = _tested(led, followed, np.array(Claim.LEADS), directions, fourfold)

    edges = edges.set_index(["prompter", "responder"])[["estimate", "ci_low", "ci_high"]].astype(float)
    forth, forth_low, forth_high = edges.reindex(pd.MultiIndex.from_arrays([first, second])).to_numpy().T
    back, back_low, back_high = edges.reindex(pd.MultiIndex.from_arrays([second, first])).to_numpy().T
    return pd.DataFrame({"first": first, "second": second, "asymmetry": estimate} | test).assign(
        leader=np.where(test["finding"] == Claim.LEADS, np.where(estimate > 0, first, second), _BLANK),
        first_follows=back,
        second_follows=forth,
        difference=forth - back,
        difference_low=forth - back - np.hypot(forth - forth_low, back_high - back),
        difference_high=forth - back + np.hypot(forth_high - forth, back - back_low),
        first_triggers=led.triggers,
        second_triggers=followed.triggers,
        reason=np.where(np.isnan(estimate), _TOO_FEW, _BLANK),
    )


def leaders(fourfold: Fourfold) -> pd.DataFrame:
    """A row for each ``speaker``: how much more they are followed than they follow.

    ``followed`` is the odds ratio of their partners' answers to them, and ``follows`` that of their own
    answers. ``lead`` is log(followed / follows), with a 95% interval, ``p`` and ``q``. The ``score`` is
    lead / (1 + its variance), which draws a speaker with few triggers towards 0: rank speakers by it.
    """
    names = fourfold.openings.sequence.speaker.names

    def directions(tables: pd.DataFrame) -> list[Pull]:
        return [_pull(tables, tables[role].to_numpy(), len(names)) for role in ("prompter", "responder")]

    led, followed = directions(fourfold.tables())
    estimate, variance = led.estimate - followed.estimate, led.variance + followed.variance
    return pd.DataFrame({"speaker": names, "score": estimate / (1 + variance), "lead": estimate}).assign(
        **_tested(led, followed, np.where(estimate > 0, Claim.LEADS, Claim.FOLLOWS), directions, fourfold),
        followed=np.exp(led.estimate),
        follows=np.exp(followed.estimate),
        triggers_given=led.triggers,
        triggers_received=followed.triggers,
        reason=np.where(np.isnan(estimate), _TOO_FEW, _BLANK),
    )


def _pull(tables: pd.DataFrame, group: np.ndarray, groups: int) -> Pull:
    """The pull in each ``group`` of tables. Those whose group is -1 are left out."""
    tables, group = tables[group >= 0], group[group >= 0]
    estimate, variance = log_odds_ratio(tables, group, groups)
    sums = tables.groupby(group)[["triggers", "answers", "R", "S"]].sum().reindex(range(groups), fill_value=0)
    enough = (sums["triggers"] >= MIN_TRIGGERS) & (sums["answers"] >= MIN_ANSWERS) & (sums["R"] + sums["S"] > 0)
    return Pull(np.where(enough, estimate, np.nan), variance, sums["triggers"].to_numpy(int))


def _tested(
    led: Pull, followed: Pull, claim: np.ndarray, directions: Callable[[pd.DataFrame], list[Pull]], fourfold: Fourfold
) -> dict[str, np.ndarray]:
    """The columns of Wald's test of the difference. The two directions rest on different answers."""
    sign = np.sign(led.estimate - followed.estimate)

    def difference(one: Pull, other: Pull) -> Test:
        return t_test(sign * (one.estimate - other.estimate), np.sqrt(one.variance + other.variance))

    test = t_test(led.estimate - followed.estimate, np.sqrt(led.variance + followed.variance))
    q = false_discovery(test.p)
    rivals = ((name, difference(*directions(other.tables())).ci_low > 0) for name, other in fourfold.without_rivals())
    return {"ci_low": test.ci_low, "ci_high": test.ci_high, "p": test.p, "q": q, "finding": findings(q, claim, rivals)}
