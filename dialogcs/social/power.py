"""How likely a planned study is to find accommodation, by simulation."""

from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from corpora_adapters.interface import Progress, quietly
from dialogcs.accommodation import measure_accommodation
from dialogcs.accommodation.result import whole_number
from dialogcs.accommodation.verdict import Finding, judge
from dialogcs.errors import AnalysisError
from dialogcs.simulate import World, simulate_turns
from dialogcs.stats.randomisation import ALPHA

MAX_TURNS = 2_000_000
MAX_RUNS = 100_000


def simulate_power(
    conversations: int | Iterable[int] = (10, 20, 40),
    turns: int | Iterable[int] = (100, 400),
    odds_ratio: float | Iterable[float] = 1.5,
    *,
    rate: float = 0.12,
    speaker_sd: float = 0.7,
    sticky: float = 1.0,
    short: float = 0.0,
    languages: int = 1,
    by_speaker: bool = False,
    runs: int = 200,
    seed: int = 0,
    progress: Progress = quietly,
) -> pd.DataFrame:
    """The share of simulated studies whose verdict finds the effect, for each size of study and of effect.

    Args:
        conversations: The number of conversations, each between two people who are in no other.
        turns: The turns in each, of both speakers together.
        odds_ratio: What a partner's marked turn multiplies the odds of a marked answer by.
        rate: A typical speaker's share of marked turns, when neither they nor their partner has just had one.
        speaker_sd: The standard deviation of speakers' rates, in log odds.
        sticky: What a speaker's own marked turn multiplies the odds of their next by.
        short: The share of turns that are too short to count, such as "mmhm". It is about 0.4 in informal talk.
        languages: How many languages will be tested. The level is 0.05 divided by this, Holm's strictest step.
        by_speaker: Whether to add ``speakers_found``, the share of speakers whose own test finds it (q < 0.05).
        progress: Wraps the list of designs, to show progress.

    Returns:
        ``power``, the share whose finding is accommodation (below an odds ratio of 1, divergence; at 1, either),
        with its exact 95% interval. ``power_matched`` is the share in which ``matched`` alone is significant, as it
        is for an association too. Also the mean ``estimate`` and number of informative ``triggers``.

    Example:
        >>> simulate_power(conversations=10, turns=200, odds_ratio=5, runs=5)["power"].tolist()
        [1.0]
    """
    from scipy.stats import binomtest

    sizes = product(_listed(odds_ratio), _listed(conversations), _listed(turns))
    designs = [{"odds_ratio": odds, "conversations": count, "turns": length} for odds, count, length in sizes]
    if not designs:
        raise AnalysisError("give at least one number of conversations, one of turns and one odds ratio.")
    for design in designs:
        whole_number("conversations", design["conversations"], 1, MAX_TURNS // 2)
        whole_number("turns", design["turns"], 2, MAX_TURNS // design["conversations"])
        _between("odds_ratio", design["odds_ratio"], 0, np.inf)
    _between("rate", rate, 0, 1)
    _between("sticky", sticky, 0, np.inf)
    if speaker_sd != 0:
        _between("speaker_sd", speaker_sd, 0, np.inf)
    if short != 0:
        _between("short", short, 0, 1)
    whole_number("runs", runs, 1, MAX_RUNS)
    whole_number("languages", languages, 1, 100)
    whole_number("seed", seed)

    terms = {"base": special.logit(rate), "speaker_sd": speaker_sd, "sticky": np.log(sticky), "short": short}
    seeds = np.random.default_rng(seed).integers(2**62, size=runs).tolist()
    rows = []
    for design in progress(designs, "Simulating", len(designs)):
        world = World(design["conversations"], design["turns"], effect=np.log(design["odds_ratio"]), **terms)
        studies = pd.DataFrame([_study(world, one, languages, by_speaker) for one in seeds])
        means = studies.mean()
        low, high = binomtest(int(studies["found"].sum()), runs).proportion_ci(1 - ALPHA)
        rows.append(design | {"power": means.pop("found"), "ci_low": low, "ci_high": high, **means, "runs": runs})
    return pd.DataFrame(rows)


def _study(world: World, seed: int, languages: int, by_speaker: bool) -> dict[str, float]:
    """What one simulated study finds."""
    result = measure_accommodation(simulate_turns(world, seed=seed), max_n=1)
    evidence = result.core_evidence.to_dict()
    evidence |= {name: min(evidence[name] * languages, 1) for name in ("p", "local_p")}
    verdict = judge(pd.DataFrame([evidence])).iloc[0]
    matched = verdict["p_holm"] < ALPHA and verdict["estimate"] * world.effect >= 0
    found = matched and verdict["finding"] in (Finding.ACCOMMODATION, Finding.DIVERGENCE)
    row = {"found": found, "power_matched": matched, "estimate": verdict["estimate"]}
    row["triggers"] = verdict["informative"]
    if by_speaker:
        own = result.speakers.query("baseline == 'matched' and n == 1")
        row["speakers_found"] = ((own["q"] < ALPHA) & (own["estimate"] * world.effect >= 0)).mean()
    return row


def _listed(values: Any) -> list[Any]:
    return list(values) if isinstance(values, Iterable) else [values]


def _between(name: str, value: float, low: float, high: float) -> None:
    if not low < value < high:
        below = f" and below {high}" if high < np.inf else ""
        raise AnalysisError(f"`{name}=` must be above {low}{below}, not {value!r}.")
