"""The tokens of utterances in which tiers have tagged stretches."""

import re

import numpy as np
import pandas as pd

from corpora_adapters.errors import Note
from corpora_adapters.formats.tiers.languages import Tagged
from corpora_adapters.language.speech import spoken_tokens
from corpora_adapters.language.utterance_tags import tagged_by_utterance
from corpora_adapters.options import ReadOptions

_Tokens = dict[str, np.ndarray]
_ONE_WORD = re.compile(r"[^\W\d_][^\s.,;:!?()\[\]<>{}/=\"“”«»。，？！]*")


def tagged_tokens(said: list[Tagged], options: ReadOptions, notes: list[Note]) -> _Tokens:
    """The tokens, each with the tag of its own mark, or else of its stretch, or else the one for unmarked words."""
    tokens = spoken_tokens([one.text for one in said], notes, options=options)
    offsets = np.cumsum([0, *(len(one.text) + 1 for one in said)])
    stretches = _stretches(said, offsets.tolist())
    stretch = _stretch_at(offsets[tokens["row"]] + tokens["char_start"], stretches)
    tokens = _with_whole_words(tokens | {"stretch": stretch}, stretches["word"].to_numpy())

    stretch, tags = tokens["stretch"], stretches["tag"].to_numpy()
    tag = tagged_by_utterance({"row": stretch, "kind": tokens["kind"]}, tags, options.tags, notes)["tag"]
    if "tag" in tokens:
        own = np.where(pd.notna(tokens["language"]), tokens["language"], tokens["kind"])
        tag = np.where(pd.notna(tokens["tag"]), own, tag)
    # A word tier's words need not be spelt as in the utterance's text, so they have no place in it.
    places = () if any(one.subdivided for one in said) else ("char_start", "char_end")
    return {name: tokens[name] for name in ("row", "text", "after", *places) if name in tokens} | {"tag": tag}


def _stretches(said: list[Tagged], offsets: list[int]) -> pd.DataFrame:
    """Every stretch, counted through all the texts. The first is empty, and stands for what is in none.

    ``word`` is a stretch's text if a word tier gave it as one word.
    """
    rows = [(-1, -1, "", "")]
    for one, offset in zip(said, offsets, strict=False):
        for start, end, tag in one.stretches:
            word = one.text[start:end] if one.subdivided and _ONE_WORD.fullmatch(one.text, start, end) else ""
            rows.append((offset + start, offset + end, tag, word))
    return pd.DataFrame(sorted(rows), columns=["start", "end", "tag", "word"])


def _stretch_at(places: np.ndarray, stretches: pd.DataFrame) -> np.ndarray:
    latest = np.searchsorted(stretches["start"], places, side="right") - 1
    return np.where(places < stretches["end"].to_numpy()[latest], latest, 0)


def _with_whole_words(tokens: _Tokens, words: np.ndarray) -> _Tokens:
    """The tokeniser cuts 旅行 and ice+cream, which the annotator gave as one word."""
    word, stretch = words[tokens["stretch"]], pd.Series(tokens["stretch"])
    cut = (word != "") & stretch.duplicated(keep=False).to_numpy()
    kept = ~(cut & stretch.duplicated().to_numpy())
    tokens = tokens | {"text": np.where(cut, word, tokens["text"])}
    return {name: column[kept] for name, column in tokens.items()}
