"""From files to MLU against pylangacq, and to the table of choices against Lingua.

``python -m experiments.peers.designs`` gives the processor times, and compares the MLUs of wholly English recordings.
"""

import json
import re
import time
import timeit
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from corpora_adapters import read
from dialogcs import Tagger, make_turns, measure_choice, measure_development
from dialogcs.lid import tag_transcripts
from experiments import DATA
from experiments.markdown import show
from experiments.peers import Race

CHILDREN, CHATS = DATA / "children", DATA / "chat-models" / "switching.jsonl"


def our_mlu() -> pd.DataFrame:
    return measure_development(read(CHILDREN, unmarked="eng")).summary


def their_chat(path: Path) -> object:
    import pylangacq

    with warnings.catch_warnings(action="ignore"):  # Of each %mor tier that it cannot align.
        return pylangacq.read_chat(str(path), strict=False)


def their_mlu(path: Path = CHILDREN) -> list[float]:
    return their_chat(path).mluw(n=None)


def their_words_by_our_rule(path: Path) -> float:
    """Without unintelligible and wordless utterances, commas, marks of breaking off, and the tokens of clitics."""
    said = [one for one in their_chat(path).utterances() if one.participant == "CHI"]
    said = [one for one in said if not re.search(r"\b(xxx|yyy|www)\b", one.tiers["CHI"])]
    lengths = pd.Series([sum(any(map(str.isalnum, token.word)) for token in one.tokens) for one in said])
    return lengths[lengths > 0].mean()


def our_choices() -> pd.DataFrame:
    chats = tag_transcripts(read(CHATS), Tagger.for_languages(["spa", "eng"]))
    return measure_choice(make_turns(chats), "model", responder="role=model").summary


def their_choices() -> dict[tuple, list[bool]]:
    from lingua import Language, LanguageDetectorBuilder

    lingua, followed = (
        LanguageDetectorBuilder.from_languages(Language.SPANISH, Language.ENGLISH).build(),
        defaultdict(list),
    )
    for chat in map(json.loads, CHATS.read_text("utf-8").splitlines()):
        said = [lingua.detect_language_of(message["content"]) for message in chat["messages"]]
        for at in range(3, len(said), 2):
            followed[chat["model"], said[at - 1], said[at - 2] == said[at - 1]].append(said[at] == said[at - 1])
    return followed


def races() -> Iterator[Race]:
    yield Race("MLU of 247 CHAT files", our_mlu, "pylangacq", their_mlu)
    yield Race("Which of five chat models follows", our_choices, "Lingua", their_choices)


if __name__ == "__main__":
    for race in races():
        jobs = {"dialogcs": race.ours, race.peer_name: race.peer}
        seconds = {name: timeit.repeat(job, timer=time.process_time, repeat=2, number=1) for name, job in jobs.items()}
        show(race.job, [{name: min(rounds) for name, rounds in seconds.items()}])
    ours = our_mlu().query("tracked and language == 'eng' and share == 1").set_index("conversation")["mlu"]
    files = {path.stem: path for path in CHILDREN.glob("*/*.cha") if path.stem in ours}
    counts = {"mluw": lambda path: their_mlu(path)[0], "its words, by our rule": their_words_by_our_rule}
    gaps = pd.DataFrame({name: ours - pd.Series(files).map(count) for name, count in counts.items()}).dropna().abs()
    show("The gap to pylangacq's MLU", gaps.agg(["count", "median", "max"]).T.reset_index(names="Against"))
