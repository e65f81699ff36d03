"""False claims around the verdict, and power: ``python -m experiments.claims [--runs N] [--only NAME ...]``."""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from dialogcs import fit_latency, fit_priming, measure_accommodation
from dialogcs.simulate import speak
from experiments import claim_worlds as worlds
from experiments.markdown import show

RESPONSES = ["accommodation", "divergence", "priming"]


def verdict(turns: pd.DataFrame, within: tuple[str, ...] = ()) -> bool:
    return measure_accommodation(turns, within=within).finding in RESPONSES


def speakers(turns: pd.DataFrame) -> bool:
    return bool(measure_accommodation(turns, max_n=1).speakers["finding"].isin(RESPONSES).any())


def hazard_ratio(turns: pd.DataFrame) -> bool:
    return fit_latency(turns).effects["finding"]["trigger"] in RESPONSES


def priming(turns: pd.DataFrame) -> bool:
    return bool(fit_priming(speak(turns)).effects["finding"].isin(RESPONSES).any())


def in_general(turns: pd.DataFrame) -> bool:
    return "does extend to other people" in measure_accommodation(turns).reading


def unread(turns: pd.DataFrame) -> bool:
    return verdict(turns[~turns["reading"]])


# The world, the claim, and the pull whose detection is the power.
CASES: dict[str, tuple[Callable[..., pd.DataFrame], Callable[[pd.DataFrame], bool], float]] = {
    "speakers": (worlds.drift, speakers, 0.5),
    "hazard-ratio": (worlds.drift, hazard_ratio, 0.3),
    "priming": (partial(worlds.drift, shape=(400, 20)), priming, 0.8),
    "four-pairs": (worlds.recurring, in_general, 0.5),
    "questions": (worlds.questions, partial(verdict, within=("kind",)), 0.5),
    "opposite-answers": (worlds.opposite_answers, partial(verdict, within=("kind",)), -0.5),
    "addressees": (worlds.addressees, partial(verdict, within=("addressee",)), 0.5),
    "questions, not within": (worlds.questions, verdict, 0.5),
    "opposite-answers, not within": (worlds.opposite_answers, verdict, -0.5),
    "addressees, not within": (worlds.addressees, verdict, 0.5),
    "bursts": (worlds.bursts, verdict, 0.5),
    "read-aloud": (worlds.read_aloud, unread, 0.5),
    "lessons": (worlds.lessons, verdict, 0.5),
    "short-pauses": (worlds.short_pauses, verdict, 0.5),
    "self-selection": (worlds.self_selection, verdict, 0.5),
}


def share(name: str, runs: int, with_pull: bool = False) -> float:
    world, claims, pull = CASES[name]
    return float(np.mean([claims(world(seed, pull * with_pull)) for seed in range(runs)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500, help="Power takes a fifth as many.")
    parser.add_argument("--only", choices=list(CASES), nargs="+", default=list(CASES))
    arguments = parser.parse_args()
    for name in arguments.only:
        false, power = share(name, arguments.runs), share(name, arguments.runs // 5, with_pull=True)
        show(name, [{"False claims": f"{false:.1%}", "Pull": CASES[name][2], "Power": f"{power:.0%}"}])


if __name__ == "__main__":
    main()
