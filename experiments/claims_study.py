"""Every claim of the whole study, on null worlds: ``python -m experiments.claims_study [--runs N] [--only WORLD]``.

No list of analyses is kept here. A claim is any ``finding`` in any table that says that something is there, and any
sentence of the printout or the report that gives a significant p-value or claims a response. So a new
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
# A p-value in a sentence, and not in a table's column; or words that claim a response without one.
_SIGNIFICANT = re.compile(r"[(;,] ?(corrected )?p (< 0\.001|= 0\.0[0-4])")
_RESPONSE = re.compile(r"speakers accommodate|tend to match|is shown for \d|followed more in|come sooner|holds beyond")
_SHAPE = (160, 16)

WORLDS = {
    "plain": lambda seed: worlds.plain(seed, shape=_SHAPE),
    "drift": lambda seed: worlds.drift(seed, shape=_SHAPE),
    "recurring": lambda seed: worlds.recurring(seed, shape=(80, 36), pairs=6, pull_sd=0),
}
# What is really there. Speakers stay in a language, so their own primes go with mixing. Under a drift partners do use
# the language, and so its words, in the same stretches and talks: a figure on that is true, and a word on a
# response is not. The paper's baseline is quoted only to say that it is not the one to report.
_ALWAYS = r"priming: association|speaker's own prime|analytic baseline disagrees"
_STRETCHES = (
    r": association|move together|rise and fall together|than after a comparable turn|points become|"
    r"hazard ratio is|a partner's prime, the odds|are unequal|proximity: alike|apart on average"
)
TRUE = {"plain": _ALWAYS, "recurring": _ALWAYS, "drift": f"{_ALWAYS}|{_STRETCHES}"}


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
        sections = {name: "\n".join(_texts(list(one.blocks(report)))) for name, one in section_modules(study).items()}
    return {"printout": "\n".join([" ".join(printout.getvalue().split()), *titles])} | sections


def claims(study: Study, true: str = "^$") -> set[str]:
    """The kinds of claim that the study makes, but for the findings and sentences that match the pattern ``true``."""
    tables = {name: table for name, table in study.tables.items() if "finding" in table}
    found = {f"{name}: {one}" for name, table in tables.items() for one in set(table["finding"].dropna()) - NOTHING}
    return {kind for kind in found if not re.search(true, kind)} | claims_in_words(sentences(study), true)


def claims_in_words(texts: dict[str, str], true: str) -> set[str]:
    """A sentence's kind is its words of response, or else its first three words. Where it stands is no matter."""
    made = set()
    for sentence in re.split(r"\n|(?<=\.) +(?=[A-Z])", "\n".join(texts.values())):
        if response := _RESPONSE.search(sentence):
            made.add(f"says: {response[0].rstrip('0123456789 ')}")
        elif _SIGNIFICANT.search(sentence) and not re.search(true, sentence):
            made.add(f"says: {' '.join(sentence.split()[:3])}")
    return made


def false_claims(world: str, runs: int) -> dict[str, float]:
    """For each kind of claim that was false at all, the share of studies in which it was."""
    counts = Counter(kind for seed in range(runs) for kind in claims(study_of(world, seed), TRUE[world]))
    return {kind: count / runs for kind, count in counts.most_common()}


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
