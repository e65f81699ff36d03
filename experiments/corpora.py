"""Simulated corpora as files, for benchmarks and tests."""

from pathlib import Path

import numpy as np

from corpora_adapters import Transcripts
from corpora_adapters.formats import native
from dialogcs.simulate import simulate_turns, speak
from dialogcs.turns.schema import join_runs


def write_chat(transcripts: Transcripts, folder: Path) -> None:
    """Write simulated transcripts as a CHAT file for each conversation."""
    tokens, table = transcripts.tokens, transcripts.utterances
    words = tokens["text"].to_numpy() + np.where(tokens["language"] == "spa", "@s", "").astype(object)
    start, end = ((table[name] * 1000).round().astype(int).astype(str) for name in ("start", "end"))
    text = join_runs(words, np.searchsorted(transcripts.token_rows(), np.arange(len(table))))
    tiers = "*" + table["speaker"].str.upper() + ":\t" + text + " . \x15" + start + "_" + end + "\x15"
    for name, lines in tiers.groupby(table["conversation"]):
        content = "\n".join(["@UTF8", "@Begin", "@Languages:\teng, spa", *lines, "@End", ""])
        (folder / f"{name}.cha").write_text(content, encoding="utf-8")


def write_shards(folder: Path, shards: int, **world: object) -> None:
    """Write Parquet shards of simulated transcripts. With ``characters``, they share their speakers."""
    folder.mkdir(parents=True, exist_ok=True)
    for shard in range(shards):
        turns = simulate_turns(seed=shard, effect=0.3, **world)
        for name in ("conversation", "speaker")[: 1 if "characters" in world else 2]:
            turns[name] = f"{shard}-" + turns[name]
        native.write_parquet(speak(turns, seed=shard), folder / f"{shard}.parquet")
