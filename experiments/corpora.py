"""Simulated corpora as files, for benchmarks and tests."""

from pathlib import Path

import numpy as np

from corpora_adapters import Transcripts
from dialogcs.turns import join_runs


def write_chat(transcripts: Transcripts, folder: Path) -> None:
    """Write simulated transcripts as a CHAT file for each conversation."""
    tokens, table = transcripts.tokens, transcripts.utterances
    words = tokens["text"].to_numpy() + np.where(tokens["language"] == "spa", "@s", "").astype(object)
    start, end = ((table[name] * 1000).round().astype(int).astype(str) for name in ("start", "end"))
    text = join_runs(words, transcripts.token_rows(), len(table))
    tiers = "*" + table["speaker"].str.upper() + ":\t" + text + " . \x15" + start + "_" + end + "\x15"
    for name, lines in tiers.groupby(table["conversation"]):
        content = "\n".join(["@UTF8", "@Begin", "@Languages:\teng, spa", *lines, "@End", ""])
        (folder / f"{name}.cha").write_text(content, encoding="utf-8")
