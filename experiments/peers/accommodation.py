"""Reading CHAT beside pylangacq, and the three transformers beside ConvoKit's Coordination."""

from collections.abc import Iterator

import pylangacq
from convokit import ConvokitPipeline, Coordination

from corpora_adapters import load_corpus, read
from corpora_adapters.formats.chat.words import parse_item
from dialogcs import Accommodation, MarkedCode, ReciprocalRank
from experiments import DATA
from experiments.peers import Race


def races() -> Iterator[Race]:
    for name in ("miami", "siarad"):
        folder = DATA / "bangor" / name
        yield Race(
            f"Read {name.title()}, with its languages",
            lambda folder=folder: (parse_item.cache_clear(), read(folder)),
            "pylangacq, tokens",
            lambda folder=folder: pylangacq.read_chat(str(folder), strict=False).tokens(),
            2,
        )
    corpus = load_corpus(DATA / "bangor" / "miami")
    pipeline = ConvokitPipeline([("marked", MarkedCode("spa")), ("acm", Accommodation()), ("mrr", ReciprocalRank())])
    yield Race(
        "MarkedCode, Accommodation and ReciprocalRank on Miami",
        lambda: pipeline.fit_transform(corpus),
        "Coordination.fit_transform",
        lambda: Coordination().fit_transform(corpus),
        5,
    )
