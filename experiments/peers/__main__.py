"""Time dialogcs beside its peers, in one run: ``python -m experiments.peers [MODULE ...]``."""

import gc
import pkgutil
import statistics
import sys
import time
from collections.abc import Callable
from importlib import import_module

from experiments import peers

ROUNDS = 3


def seconds(job: Callable[[], object]) -> float:
    gc.collect()
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def main(names: list[str]) -> None:
    print("| Job | dialogcs | Peer | Peer's time | Times as fast | Target |\n|---|---|---|---|---|---|")
    for name in names or [m.name for m in pkgutil.iter_modules(peers.__path__) if m.name != "__main__"]:
        for race in import_module(f"experiments.peers.{name}").races():
            rounds = [(seconds(race.ours), seconds(race.peer)) for _ in range(ROUNDS)]
            ours, peer = map(statistics.median, zip(*rounds, strict=True))
            print(
                f"| {race.job} | {ours:.3f} s | {race.peer_name} | {peer:.3f} s | {peer / ours:.1f} | {race.target:g} |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
