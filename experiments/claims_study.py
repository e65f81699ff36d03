"""Every claim of the whole study, on null worlds: ``python -m experiments.claims_study [--runs N] [--only WORLD]``.

No list of analyses is kept here. A claim is any ``finding`` in any table that says that something is there, and any
sentence of the printout or the report that gives a significant p-value or names someone who follows. So a new
analysis is counted without asking for it.
"""

import argparse
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from dialogcs import Runner, Settings, Study, run_study
from dialogcs.cli.answer import show_answer
from dialogcs.report.figures import Gallery
from dialogcs.report.report import Report
from dialogcs.report.sections import section_modules
from dialogcs.simulate import speak
from experiments import claim_worlds as worlds
from experiments.markdown import show

NOTHING = {"no evidence", "too few data", "cannot tell"}
_SIGNIFICANT = re.compile(r"\bp (< 0\.001|= 0\.0[0-4])|\d (follow|diverge)s? \(")
_SHAPE = (160, 16)

WORLDS = {
    "plain": lambda seed: worlds.plain(seed, shape=_SHAPE),
    "drift": lambda seed: worlds.drift(seed, shape=_SHAPE),
    "recurring": lambda seed: worlds.recurring(seed, shape=(80, 36), pairs=6, pull_sd=0),
}
# What is really there. Speakers stay in a language, so their own primes go with mixing; and under a drift partners do
# use the language, and so its words, in the same stretches. Sentences on those are counted by their findings alone.
_ALWAYS = r"priming: association|priming says"
TRUE = {
    "plain": _ALWAYS,
    "recurring": _ALWAYS,
    "drift": rf"{_ALWAYS}|: association|move together|(printout|answer|rivals|latency|alignment|languages) says",
}


def study_of(world: str, seed: int) -> Study:
    """Ages and sexes are drawn at random, and have no effect. Each recording has speakers of its own, to be linked."""
    turns = WORLDS[world](seed)
    people = turns["speaker"].astype(str).to_numpy()
    turns["speaker"] = turns["conversation"].astype(str) + ":" + people
    transcripts = speak(turns, seed=seed)
    speakers = transcripts.speakers
    speakers["person"] = speakers["speaker"].map(
        dict(zip(turns["speaker"], np.char.add("p", people.astype(str)), strict=True))
    )
    speakers[["age", "sex"]] = speakers.groupby("person")[["age", "sex"]].transform("first")
    settings = Settings(compare=("sex", "age"), max_n=2, taus=(0,), extra_models=False, seed=seed)
    return run_study(transcripts, settings, runner=Runner(jobs=1))


def _texts(block: object) -> Iterator[str]:
    """Every string in a block of the report, however it is nested."""
    if isinstance(block, str):
        yield block
    elif isinstance(block, list | tuple):
        for part in block:
            yield from _texts(part)


def sentences(study: Study) -> dict[str, str]:
    """What the command prints, and each section of the report, without drawing its figures."""
    with redirect_stdout(io.StringIO()) as printout:
        show_answer(study)
    titles = [text for found in study.results.values() for text in (*found.printed, *found.notes)]
    with TemporaryDirectory() as folder:
        report = Report(study, Gallery(Path(folder), "svg"), False, {})
        sections = {name: " ".join(_texts(list(one.blocks(report)))) for name, one in section_modules(study).items()}
    return {"printout": " ".join([*printout.getvalue().split(), *titles])} | sections


def claims(study: Study) -> set[str]:
    """The kinds of claim that the study makes."""
    tables = {name: table for name, table in study.tables.items() if "finding" in table}
    made = {
        f"{name}: {finding}" for name, table in tables.items() for finding in set(table["finding"].dropna()) - NOTHING
    }
    return made | {f"{name} says" for name, text in sentences(study).items() if _SIGNIFICANT.search(text)}


def false_claims(world: str, runs: int) -> dict[str, float]:
    """For each kind of claim that was false at all, the share of studies in which it was."""
    counts = Counter(kind for seed in range(runs) for kind in claims(study_of(world, seed)))
    return {kind: count / runs for kind, count in counts.most_common() if not re.search(TRUE[world], kind)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--only", choices=list(WORLDS), nargs="+", default=list(WORLDS))
    arguments = parser.parse_args()
    for world in arguments.only:
        rows = [{"Claim": kind, "False": f"{share:.1%}"} for kind, share in false_claims(world, arguments.runs).items()]
        show(f"{world}: share of {arguments.runs} studies", rows or [{"Claim": "none"}])


if __name__ == "__main__":
    main()
