"""False claims about groups, pairs and people, in worlds that invite them, and how often true ones are made.

``python -m experiments.claims_about_people [RUNS] [WORLD ...]``
"""

import sys
from functools import partial

import numpy as np
import pandas as pd
from scipy import signal, special

from corpora_adapters import Transcripts
from corpora_adapters.interface import with_people
from dialogcs import measure_accommodation
from dialogcs.social import compare_speakers
from dialogcs.social.convergence import convergence
from dialogcs.turns.openings import find_openings
from dialogcs.usage.counts import Outcome
from dialogcs.usage.result import UsageTests
from experiments.markdown import show

DYADS, TURNS = 40, 450


def dyads(seed, pull=(0, 0), drift=(0, 0), sticky=(1, 1), rise=0.0, closing=0.0, alike=0.0) -> pd.DataFrame:
    """Forty dyads in two groups, for which the pairs of terms are given. The drift's time constant is 60 turns.

    Everyone's log odds ``rise`` from start to end, and the gap between partners' shrinks by the share ``closing``.
    """
    rng, group, time = np.random.default_rng(seed), np.arange(DYADS) % 2, np.linspace(0, 1, TURNS)[:, None]
    own = rng.normal(0, 0.6 + 0.6 * closing, (2, DYADS))[np.arange(TURNS) % 2]
    own += closing * time * (own[:2].mean(axis=0) - own)
    rho = np.exp(-1 / 60)
    shared = signal.lfilter([np.sqrt(1 - rho**2)], [1, -rho], rng.normal(size=(TURNS + 300, DYADS)), axis=0)[300:]
    margin = -1.8 + own + rng.normal(0, alike, DYADS) + rise * time + np.take(drift, group) * shared
    margin -= rng.logistic(size=margin.shape)
    marked = np.zeros((TURNS + 2, DYADS), dtype=bool)
    for turn in range(TURNS):
        terms = np.take(sticky, group) * marked[turn] + np.take(pull, group) * marked[turn + 1]
        marked[turn + 2] = margin[turn] + terms > 0
    dyad = np.repeat(np.arange(DYADS), TURNS)
    turns = {"conversation": dyad, "speaker": 2 * dyad + np.arange(len(dyad)) % 2, "marked": marked[2:].T.ravel()}
    return pd.DataFrame(turns).assign(group=np.array(["a", "b"])[group[dyad]])


def groups_differ(seed, **world) -> bool:
    return compare_speakers(measure_accommodation(dyads(seed, **world))).groups("group")["finding"][0] == "differ"


def speakers_differ(seed, **world) -> bool:
    return compare_speakers(measure_accommodation(dyads(seed, **world))).heterogeneity["finding"][0] == "differ"


def someone_leads(seed, **world) -> bool:
    return bool((compare_speakers(measure_accommodation(dyads(seed, **world))).leaders["finding"] == "leads").any())


def partners_move(seed, claims=("converge", "diverge"), **world) -> bool:
    """Whether the finding on convergence is one of the ``claims``."""
    row = convergence(find_openings(dyads(seed, **world))).summary.iloc[0]
    return row["finding"] in claims


def usage(speakers: pd.DataFrame, log_odds: np.ndarray, rng, conversations=None) -> tuple[UsageTests, list[Outcome]]:
    """Each row of ``speakers`` says 500 words in its ``conversation``, to whoever else is there."""
    counts = speakers[["conversation", "speaker"]].assign(language_words=500)
    turns = pd.concat([counts, counts]).sort_values("conversation", kind="stable").assign(after_gap=False)
    turns["thread"] = turns["conversation"]
    conversations = counts[["conversation"]].drop_duplicates() if conversations is None else conversations
    described = with_people(Transcripts(None, None, speakers.drop(columns="conversation"), conversations))
    share = Outcome("share_eng", rng.binomial(500, special.expit(log_odds)), counts["language_words"].to_numpy())
    return UsageTests(counts, turns, described), [share]


def families(seed, count=6, difference=0.0, slope=0.0, investigator=False, by="site", control=()) -> pd.DataFrame:
    """A named child and a nameless mother in ten files each. Only the evidence in the files links them."""
    rng, rows = np.random.default_rng(seed), []
    for family in range(count):
        level, own, first_age = rng.normal(0, 0.6), rng.normal(0, 0.3, 2), rng.uniform(1.5, 4)
        own_slope = slope + rng.normal(0, 0.3)
        cast = [("CHI", f"Name{family}", "Target_Child", level + own[0]), ("MOT", "MOT", "Mother", level + own[1])]
        for file in range(10):
            day, mean = rng.normal(0, 0.3), difference * (family % 2) + own_slope * (file - 4.5) / 5
            for code, name, role, base in cast + [("INV", "Linda", "Investigator", 0)] * investigator:
                age, site = first_age + file / 5 if code == "CHI" else None, "ab"[family % 2] if code != "INV" else None
                id = f"f{family}-{file}"
                rows.append((id, f"{id}:{code}", code, name, role, age, site, base + day + mean))
    speakers = pd.DataFrame(rows, columns=["conversation", "speaker", "code", "name", "role", "age", "site", "odds"])
    tests, outcomes = usage(speakers.assign(corpus="families"), speakers["odds"].to_numpy(), rng)
    return tests.groups(outcomes, by, control)


def families_differ(seed, **world) -> bool:
    return families(seed, **world)["finding"].iloc[-1] == "differ"


def age_matters(seed, slope=0.0, control="generation") -> bool:
    """Forty dyads. The first generation is 15 years older, and uses the language less."""
    rng = np.random.default_rng(seed)
    first = rng.random(2 * DYADS) < 0.5
    age = (rng.normal(35, 10, 2 * DYADS) + 15 * first).round()
    speakers = pd.DataFrame({"conversation": np.arange(2 * DYADS) // 2, "speaker": np.arange(2 * DYADS), "age": age})
    log_odds = rng.normal(-0.5, 0.6, 2 * DYADS) - 0.7 * first + slope * (age - 40)
    tests, outcomes = usage(speakers.assign(generation=np.where(first, "first", "second")), log_odds, rng)
    return tests.groups(outcomes, "age", control)["finding"].item() == "differ"


def partners_alike(seed, occasion=0.0) -> bool:
    """Partners who are paired at random, and may share an occasion."""
    rng, dyad = np.random.default_rng(seed), np.arange(2 * DYADS) // 2
    speakers = pd.DataFrame({"conversation": dyad, "speaker": np.arange(2 * DYADS)})
    tests, outcomes = usage(speakers, rng.normal(-1.8, 0.6, 2 * DYADS) + rng.normal(0, occasion, DYADS)[dyad], rng)
    return tests.proximity(outcomes, (), seed)["finding"].item() == "alike"


ALIKE, DRIFTS = {"pull": (0.5, 0.5)}, {"pull": (0.5, 0.5), "drift": (1.1, 0.3)}
NULL = {
    "groups: one drifts more": partial(groups_differ, **DRIFTS),
    "groups: one keeps to its language more": partial(groups_differ, sticky=(2, 0), **ALIKE),
    "speakers differ: one group drifts more": partial(speakers_differ, **DRIFTS),
    "someone leads: drift": partial(someone_leads, drift=(0.9, 0.9)),
    "draw closer: everyone rises": partial(partners_move, claims=["converge"], rise=1.5, alike=0.8),
    "draw apart: everyone falls": partial(partners_move, claims=["diverge"], rise=-1.5, alike=0.8),
    "usage: six families": families_differ,
    "usage: four families": partial(families_differ, count=4),
    "usage: six families, one investigator": partial(families_differ, investigator=True),
    "usage: age within six children": partial(families_differ, by="age"),
    "usage: age, generation held fixed": age_matters,
    "usage: age, nothing held fixed": partial(age_matters, control=()),
    "proximity: nothing shared": partners_alike,
    "proximity: a shared occasion": partial(partners_alike, occasion=0.4),
}
REAL = {
    "groups: one follows more (+0.7)": partial(groups_differ, pull=(0.3, 1), drift=(0.7, 0.7)),
    "speakers differ: the same": partial(speakers_differ, pull=(0.3, 1), drift=(0.7, 0.7)),
    "draw closer: the gap closes": partial(partners_move, claims=["converge"], closing=1),
    "usage: six families (+1.5)": partial(families_differ, difference=1.5),
    "usage: age within six children (+0.5 a year)": partial(families_differ, by="age", slope=0.5),
    "usage: age (+0.02 a year), generation held fixed": partial(age_matters, slope=0.02),
}

if __name__ == "__main__":
    runs, wanted = int(sys.argv[1]) if sys.argv[1:] else 500, sys.argv[2:] or [""]
    for title, worlds, size in (("No effect", NULL, runs), ("A real effect", REAL, runs * 2 // 5)):
        chosen = {name: world for name, world in worlds.items() if name.startswith(tuple(wanted))}
        shares = (
            {"World": name, "Claimed": f"{np.mean(list(map(one, range(size)))):.1%}"} for name, one in chosen.items()
        )
        show(f"{title}, {size} runs", shares)
