"""The level of the tests on turns' main language, on labels and on age: ``python -m experiments.designs``.

Nothing in these worlds has the effect that is tested, so each figure should be at most about 5%.
"""

import argparse
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit

from dialogcs import marked_code, measure_accommodation, measure_choice
from dialogcs.choice.differences import within_speakers
from dialogcs.development.trends import find_trends
from dialogcs.simulate import WORLDS
from dialogcs.simulate.marks import simulate_marks
from dialogcs.turns.people import People
from experiments.markdown import show
from experiments.rejections import rejections

_DYADS = replace(WORLDS["sticky"], conversations=20, turns=150, base=-1.0, sticky=1)
# Each world, the mean length of its turns, and the share of answers that copy words of the prompt.
VOICED = {name: (world, 4, 0.0) for name, world in WORLDS.items() if name not in ("listeners", "family")} | {
    "repetition": (WORLDS["repetition"], 4, 0.1),
    "one-word turns": (_DYADS, 1, 0.0),
    "imitation, one word": (_DYADS, 1, 0.25),
    "imitation, three words": (_DYADS, 3, 0.25),
    "turns of 300 words": (replace(_DYADS, conversations=30, turns=12, sticky=2), 300, 0.0),
    "five children": (replace(_DYADS, conversations=40, recordings=8, conversation_sd=1, effect_sd=0), 2, 0.0),
}
del VOICED["wrong-speaker"]  # Its fault is made by `speak`, in longer turns.


def voiced(name: str, seed: int) -> pd.DataFrame:
    """The world's turns, in words of Zipf's frequencies, of which one in twenty strays into the other language."""
    (world, length, imitation), rng = VOICED[name], np.random.default_rng(seed)
    marks = simulate_marks(world, seed)
    sizes = (1 + rng.poisson(length - 1, len(marks))) * marks.get("eligible", True)
    spanish = np.repeat(marks["marked"].to_numpy(), sizes) ^ (rng.random(sizes.sum()) < 0.05)
    vocabulary = np.array([[f"w{rank}/{code}" for rank in range(2_000)] for code in ("eng", "spa")], dtype=object)
    words = vocabulary[1 * spanish, rng.zipf(1.2, len(spanish)) % 2_000]
    said = [list(turn) for turn in np.split(words, np.cumsum(sizes)[:-1])]
    for at in np.flatnonzero((rng.random(len(marks)) < imitation) & marks["conversation"].duplicated()):
        said[at] = said[at - 1][-2:] + said[at][2:]
    turns = marks[["conversation", "speaker"]].assign(words=list(map(len, said)), tagged=list(map(" ".join, said)))
    spanish_words = turns["tagged"].str.count("/spa")
    return turns.assign(words_eng=turns["words"] - spanish_words, words_spa=spanish_words)


def of_turns(name: str, seed: int) -> pd.Series:
    """The verdict on ``main``; groups of people drawn by lot; and a label that comes in runs of about ten turns."""
    turns, rng = voiced(name, seed), np.random.default_rng([seed, 1])
    verdict = measure_accommodation(marked_code(turns, "main"), max_n=1, seed=seed).verdict
    people = People(turns)
    group = rng.permutation(len(people.speaker.names))[people.speaker.codes] % 2
    choices = measure_choice(turns.assign(group=np.array(["a", "b"])[group]), "group", seed=seed).summary
    label, spanish = np.cumsum(rng.random(len(turns)) < 0.1) % 2 == 1, turns["words_spa"] > turns["words_eng"]
    within = within_speakers(spanish.to_numpy(), label, people.speaker.codes, people.independence(), seed)
    between = choices.dropna(subset="p").query("before == 'other'")["p"]
    claimed = 1.0 * (verdict["finding"] != "accommodation")
    return pd.Series({"main": claimed, "groups": next(iter(between), np.nan), "label": within.get("p")}, dtype=float)


def of_models(rate: float, sizes: tuple[int, int], same_prompts: bool, seed: int) -> pd.Series:
    """Two models that follow alike, and some questions that are harder than others."""
    rng = np.random.default_rng(seed)
    model, question = np.repeat(["a", "b"], sizes), np.concatenate([np.arange(size) for size in sizes])
    question = question if same_prompts else np.arange(len(model))
    follows = rng.random(len(model)) < expit(np.log(rate / (1 - rate)) + rng.normal(0, 1, len(model))[question])
    english = np.column_stack([np.ones(len(model), int), follows]).ravel()
    chats = pd.DataFrame({"conversation": range(len(model)), "model": model, "text": question})
    turns = chats.loc[chats.index.repeat(2)].reset_index(drop=True).assign(speaker=range(len(english)))
    turns = turns.assign(words=1, words_eng=english, words_spa=1 - english)
    return pd.Series({"groups": measure_choice(turns, "model", seed=seed).summary["p"].min()})


def of_ages(children: int, slope_sd: float, seed: int) -> pd.Series:
    """Children who start later mix more, and hear more mixing. Each wanders, and has a slope, whose mean is 0."""
    rng, tables = np.random.default_rng(seed), []
    for child in range(children):
        size = rng.integers(15, 60)
        years = 1.5 + 0.4 * child + np.sort(rng.random(size)) * rng.uniform(0.7, 2)
        own, heard = (lfilter([1], [1, -0.5], rng.normal(0, 0.02, size)) + 0.03 * child for _ in range(2))
        own += rng.normal(0, slope_sd) * (years - years.mean())
        ids = {"person": child, "speaker": child, "conversation": 100 * child + np.arange(size)}
        tables.append(pd.DataFrame(ids | {"years": years, "mixed_share": own, "input_mixed_share": heard}))
    unused = dict.fromkeys(["share", "mlu", "diversity"], np.nan)
    table = pd.concat(tables, ignore_index=True).assign(language="eng", tracked=True, utterances=50, **unused)
    tests = find_trends(table.assign(input_share=0.5))
    return tests.query("outcome == 'mixed_share'").set_index("term")["p"].astype(float)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--only", nargs="*", help="age, models, or the names of worlds")
    options = parser.parse_args()
    ages = {
        f"{n} children, slopes' SD {sd}": partial(of_ages, n, sd) for n, sd in ((5, 0), (5, 0.05), (3, 0.05), (1, 0))
    }
    designs = [(0.5, (60, 60), True), (0.97, (100, 100), True), (0.5, (10, 60), False), (0.97, (20, 300), False)]
    models = {f"rate {one[0]}, sizes {one[1]}, same prompts: {one[2]}": partial(of_models, *one) for one in designs}
    worlds = {name: partial(of_turns, name) for name in VOICED if name in (options.only or VOICED)}
    for title, part in {"age": ages, "models": models, "worlds": worlds}.items():
        if part and (title == "worlds" or title in (options.only or [title])):
            show(title, ({"World": name} | rejections(run, options.runs) for name, run in part.items()))


if __name__ == "__main__":
    main()
