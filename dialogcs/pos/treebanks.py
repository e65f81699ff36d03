"""Treebanks as the tagger learns from them: like transcripts, without punctuation, and with or without capitals."""

import gzip
import warnings
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts, read
from corpora_adapters.interface import MAX_UNPACKED_BYTES, language_name, run_starts
from dialogcs.errors import DialogcsWarning, InputError
from dialogcs.mixing.arrays import key_codes, mapped
from dialogcs.mixing.tag_phrases import is_interjection, plain_spelling

CONVENTIONS = {"@cym NOUN VerbForm=Vnoun": "VERB", "yn@cym AUX": "PART", "'n@cym AUX": "PART", "wedi@cym AUX": "PART"}
"""Remappings that always apply. The Welsh treebank calls verb-nouns nouns, and particles of aspect auxiliaries."""

_COMMON = 100
_FEWEST_USES = 5


def read_treebanks(files: Mapping[str, Sequence[Path]], remap: Mapping[str, str]) -> pd.DataFrame:
    """A row for each word: its ``sentence``, ``text``, ``word`` (its plain spelling), ``language`` and grammar."""
    words = pd.concat([_read(path, language) for language in files for path in files[language]], ignore_index=True)
    words["sentence"] = np.cumsum(words.pop("opens"))
    kind, kinds = key_codes(words[["word", "language", "pos", "features"]])
    facts = [
        {word, f"{word}@{language}", f"@{language}", pos, *features.split("|")}
        for word, language, pos, features in kinds.fillna("").itertuples(index=False)
    ]
    remapped = kinds["pos"].to_numpy(dtype=object, copy=True)
    for condition, tag in reversed([*remap.items(), *CONVENTIONS.items()]):
        fits = list(map(set(condition.split()).issubset, facts))
        remapped[fits] = tag
        if condition in remap and not any(fits):
            warnings.warn(
                f"no word of the treebanks is {condition!r}, so none was remapped.", DialogcsWarning, stacklevel=2
            )
    return words.assign(pos=remapped[kind])


def read_conllu(path: Path) -> Transcripts:
    """A CoNLL-U file, which may be packed with gzip."""
    if path.suffix.lower() != ".gz":
        return read(path, "conll")
    try:
        with gzip.open(path) as packed:
            data = packed.read(MAX_UNPACKED_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot be unpacked ({error}).", path) from error
    if len(data) > MAX_UNPACKED_BYTES:
        raise InputError("it is too large when unpacked. Give a part of it.", path)
    with TemporaryDirectory() as folder:
        (unpacked := Path(folder, path.stem)).write_bytes(data)
        return read(unpacked, "conll")


def _read(path: Path, language: str) -> pd.DataFrame:
    tokens = read_conllu(path).tokens
    tokens = tokens[tokens["pos"].notna() & (tokens["pos"] != "PUNCT")]
    if tokens["pos"].nunique() < 2:
        message = f"it has no parts of speech to learn {language_name(language)} from. Give a CoNLL-U file."
        raise InputError(message, path)
    words = tokens.reindex(columns=["text", "pos", "gender", "finite", "features"]).astype(object)
    words["word"] = mapped(plain_spelling, words["text"].to_numpy())
    opens = run_starts(tokens["utterance"].to_numpy())
    # Some transcribers write a capital to open a sentence or a German noun, and others only for names. Both are learnt.
    every_other = np.cumsum(opens) % 2 == 0
    lowered = every_other & (opens | (words["pos"] == "NOUN")) & (words["pos"] != "PROPN")
    return words.assign(text=words["text"].mask(lowered, words["text"].str.lower()), language=language, opens=opens)


def vocabulary_facts(words: pd.DataFrame) -> dict[str, Any]:
    """What a tagger keeps of the treebanks' words, beside its model.

    These are each language's ``common_words``; for ``homographs``, the tags that they have in each language, so that
    Spanish *a* is never a determiner; and the words that look like fillers but are ``no_fillers``, as German *um*.
    """
    counts = {language: own.value_counts() for language, own in words.groupby("language")["word"]}
    shared = words[words.groupby("word")["language"].transform("nunique") > 1]
    tags = shared["pos"].groupby(shared["word"] + "@" + shared["language"]).agg(list)
    uses = words["word"][words["pos"] != "INTJ"].value_counts()
    return {
        "common_words": {language: own.index[:_COMMON].tolist() for language, own in counts.items()},
        "homographs": {word: sorted(set(own)) for word, own in tags.items() if len(own) >= _FEWEST_USES},
        "no_fillers": [word for word in uses.index[uses >= _FEWEST_USES] if is_interjection(word, "")],
    }
