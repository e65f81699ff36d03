"""The account of a source's words: each is a token, stands in a column, or is counted in one note."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd

from corpora_adapters.errors import Note
from corpora_adapters.language.tokeniser import words_in

_LOST_SPEAKER = "speaker left out"
_FEW = 0.05


def count_words(texts: Iterable[str]) -> int:
    """How many words the texts would have given, if they had been speech."""
    return sum(times * words_in(chunk) for chunk, times in Counter(" ".join(texts).split()).items())


def left_out(topic: str, message: str, texts: Collection[str], lines: Sequence[int] | np.ndarray = ()) -> list[Note]:
    """One note that counts the words of these texts, if there are any texts."""
    line = int(min(lines)) if len(lines) else None
    return [Note(topic, message, line, len(texts), count_words(texts))] if len(texts) else []


def lost_speakers(in_source: Iterable[str], kept: Iterable[str]) -> list[Note]:
    """A note on the speakers whom a source names, and of whom nothing was read."""
    lost = sorted(set(in_source) - set(kept))
    message = f"nothing that {', '.join(lost[:10])} said was read as speech."
    return [Note(_LOST_SPEAKER, message, times=len(lost))] if lost else []


def losses(notes: pd.DataFrame, words_read: int) -> str | None:
    """A sentence on what the readers left out, if that is a speaker or more than 5% of the words."""
    words = notes.groupby("topic")["words"].sum().sort_values(ascending=False)
    total, speakers = words.sum(), notes.loc[notes["topic"] == _LOST_SPEAKER, "times"].sum()
    parts = [f"{speakers:,} speaker{'' if speakers == 1 else 's'}"] if speakers else []
    if total > _FEW * (total + words_read):
        reasons = ", ".join(f"{topic} {count:,}" for topic, count in words[words > 0].head(3).items())
        parts.append(f"{total / (total + words_read):.0%} of the words ({reasons})")
    return f"Left out in reading: {' and '.join(parts)}." if parts else None
