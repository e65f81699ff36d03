"""The whole study as one process, beside the nearest route without dialogcs, which gives far less."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

from experiments import DATA
from experiments.peers import Race

ROUTE = """
import sys

import pylangacq
from convokit import Coordination, Corpus, Speaker, Utterance

utterances = []
for number, said in enumerate(pylangacq.read_chat(sys.argv[1], strict=False).utterances(by_file=True)):
    speakers, previous = {}, None
    for at, one in enumerate(one for one in said if one.participant):
        if one.participant not in speakers:
            speakers[one.participant] = Speaker(id=f"{number}:{one.participant}")
        text = " ".join(token.word for token in one.tokens)
        utterances.append(Utterance(None, f"{number}:{at}", speakers[one.participant], str(number), previous, at, text))
        previous = utterances[-1].id
Coordination().fit_transform(Corpus(utterances=utterances, backend="mem"))
"""


def races() -> Iterator[Race]:
    miami, run = str(DATA / "bangor" / "miami"), partial(subprocess.run, check=True, capture_output=True)
    with tempfile.TemporaryDirectory() as out:
        for flags in ("--tables-only --only accommodation", "--tables-only"):
            yield Race(
                f"`dialogcs analyze {flags}` on Miami, whole process",
                partial(run, [sys.executable, "-m", "dialogcs", "analyze", miami, "--out", out, *flags.split()]),
                "pylangacq, a ConvoKit corpus, Coordination",
                partial(run, [sys.executable, "-c", ROUTE, miami]),
            )
