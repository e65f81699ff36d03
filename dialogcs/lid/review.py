"""Checking automatic tags: counts, and the round trip of uncertain words and names through a spreadsheet."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from corpora_adapters import InputError, Transcripts
from corpora_adapters.interface import WORKBOOK_SUFFIXES, PathLike, Source, interpret, read_sheet, run_starts
from dialogcs.errors import AnalysisError
from dialogcs.lid.corrections import Tokens, with_columns
from dialogcs.lid.tagging import confidences, token_labels
from dialogcs.lid.untrained.forms import folded
from dialogcs.turns.features import MIN_WORDS, OVERALL, code_choice
from dialogcs.turns.segmentation import segment

_WORD_HEADERS = ("word", "token", "text", "form")
_LABEL_HEADERS = ("correction", "override", "language", "lang", "tag", "label")
_PLACE_HEADERS = ("utterance", "position")
_NAME_HEADERS = ("name", "names", "word")
_UNCERTAIN_COLUMNS = [
    "word",
    "correction",
    "guess",
    "marked_turns",
    "share",
    "confidence",
    "uncertain",
    "times",
    "example",
]
_CONTEXT = 6
_UNCERTAIN = 0.9


def word_table(transcripts: Transcripts) -> pd.DataFrame:
    """A row for each token, with its speaker and times, in a form that ``read`` takes again.

    Args:
        transcripts: Tagged transcripts.

    Returns:
        The table. ``language`` holds the token's language, or else its kind, so that one column is all there is to
        correct. ``guess`` repeats each automatic tag, so that ``read`` can tell which have been corrected since.
        ``order`` numbers the utterances and ``position`` their words, so the table may be sorted.

    Example:
        >>> from corpora_adapters import read
        >>> from dialogcs.lid import Tagger, tag_transcripts
        >>> talk = read(pd.DataFrame({"speaker": ["Ana"], "text": ["tengo un meeting"]}))
        >>> tagged = tag_transcripts(talk, Tagger.for_languages("spa,eng"))
        >>> word_table(tagged)[["word", "language"]].to_numpy().tolist()
        [['tengo', 'spa'], ['un', 'spa'], ['meeting', 'eng']]
    """
    tokens, utterances = transcripts.tokens, transcripts.utterances.reset_index(drop=True)
    context = utterances.reindex(transcripts.token_rows()).set_axis(tokens.index)
    table = tokens[["conversation", "utterance"]].assign(speaker=context["speaker"], word=tokens["text"])
    table["language"] = token_labels(tokens)
    if "confidence" in tokens:
        table = table.assign(confidence=tokens["confidence"].round(3), automatic=tokens["automatic"])
        table["guess"] = table["language"].where(table["automatic"].eq(True).fillna(False), None)
    optional = [tokens.filter(["pos", "gender", "finite", "pos_automatic", "after"]), context[["start", "end"]]]
    table = pd.concat([table, *(columns.dropna(axis=1, how="all") for columns in optional)], axis=1)
    previous = utterances.groupby("conversation")["utterance"].shift()
    if (utterances["reply_to"].fillna("") != previous.fillna("")).any():
        table["reply_to"] = context["reply_to"]
    by_utterance = tokens.groupby("utterance", sort=False)
    return table.assign(order=by_utterance.ngroup() + 1, position=by_utterance.cumcount())


def tag_counts(transcripts: Transcripts, below: float = _UNCERTAIN) -> pd.DataFrame:
    """How many words each language and kind has.

    Args:
        transcripts: Tagged transcripts.
        below: The confidence below which a tag is uncertain.

    Returns:
        For each language and kind (``label``): its ``words``, their ``share``, how many of them the tagger tagged
        (``automatic``), and how many of those are ``uncertain``.

    Example:
        >>> from corpora_adapters import read
        >>> from dialogcs.lid import Tagger, tag_transcripts
        >>> talk = read(pd.DataFrame({"speaker": ["Ana"], "text": ["tengo un meeting"]}))
        >>> tagged = tag_transcripts(talk, Tagger.for_languages("spa,eng"))
        >>> tag_counts(tagged)[["label", "words"]].to_numpy().tolist()
        [['spa', 2], ['eng', 1]]
    """
    confidence, label = confidences(transcripts), token_labels(transcripts.tokens).to_numpy()
    words = pd.DataFrame({"label": label, "words": 1, "automatic": confidence >= 0, "uncertain": confidence < below})
    table = words[label != "other"].groupby("label").sum().sort_values("words", ascending=False, kind="stable")
    table.insert(1, "share", table["words"] / table["words"].sum())
    return table.reset_index()


def uncertain_words(transcripts: Transcripts, below: float = _UNCERTAIN, top: int | None = 200) -> pd.DataFrame:
    """The words that the tagger was unsure of, with an empty column ``correction`` to fill in.

    Args:
        transcripts: Transcripts from ``tag_transcripts``.
        below: The confidence below which a tag is uncertain.
        top: How many words to list; ``None`` for all.

    Returns:
        For each ``word``, in lower case: how often it was ``uncertain``, how often it was tagged (``times``), its
        commonest ``guess`` with the ``share`` of times that it got it, its mean ``confidence``, and the least
        certain ``example``. The order is by ``marked_turns``: how many turns are marked by this word alone, with
        the default settings.

    Example:
        >>> from corpora_adapters import read
        >>> from dialogcs.lid import Tagger, tag_transcripts
        >>> talk = read(pd.DataFrame({"speaker": ["Ana"], "text": ["no"]}))
        >>> tagged = tag_transcripts(talk, Tagger.for_languages("spa,eng"))
        >>> uncertain_words(tagged)["word"].tolist()
        ['no']
    """
    tokens = transcripts.tokens.reset_index(drop=True)
    if "confidence" not in tokens:
        raise AnalysisError("these transcripts have no automatic tags. Tag them first.")
    words = tokens[["text"]].assign(guess=token_labels(tokens), confidence=confidences(transcripts)).dropna()
    words = words.assign(word=words["text"].map(cache(folded)), uncertain=words["confidence"] < below)
    table = words.groupby("word").agg(
        uncertain=("uncertain", "sum"), times=("guess", "size"), confidence=("confidence", "mean")
    )
    table["marked_turns"] = _marked_alone(transcripts, words["word"]).reindex(table.index, fill_value=0)
    order = ["marked_turns", "uncertain", "times"]
    table = table[table["uncertain"] > 0].sort_values(order, ascending=False, kind="stable")[:top]
    words = words[words["word"].isin(table.index)]
    guesses = words.groupby(["word", "guess"]).size().sort_values(ascending=False, kind="stable")
    commonest = guesses.reset_index(name="count").drop_duplicates("word").set_index("word").reindex(table.index)
    weakest = words.groupby("word")["confidence"].idxmin().reindex(table.index)
    return table.assign(
        correction="",
        guess=commonest["guess"],
        share=(commonest["count"] / table["times"]).round(2),
        confidence=table["confidence"].round(2),
        example=[_example(tokens, at) for at in weakest],
    ).reset_index()[_UNCERTAIN_COLUMNS]


def _language_words(transcripts: Transcripts) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The turns; and the ``turn`` and ``language`` of each word that counts in one, by its token's position."""
    found = segment(transcripts)
    turn = np.append(found.turn, -1)[transcripts.token_rows()]
    words = pd.DataFrame({"turn": turn, "language": found.token_language})
    return found.turns, words[(turn >= 0) & words["language"].notna()]


def _marked_alone(transcripts: Transcripts, word: pd.Series) -> pd.Series:
    """How many marked turns have no word of the marked language but this ``word``, which some tokens have."""
    turns, words = _language_words(transcripts)
    if words["language"].nunique() < 2:
        return pd.Series(dtype=int)
    turns = code_choice(turns, OVERALL, min_words=MIN_WORDS)
    marked = turns["marked_language"].astype(object).where(turns["marked"]).to_numpy()
    marking = words[words["language"].to_numpy() == marked[words["turn"]]]
    distinct = marking.assign(word=word.reindex(marking.index)).drop_duplicates(["turn", "word"])
    return distinct.drop_duplicates("turn", keep=False)["word"].value_counts()


def without_uncertain_lone_words(transcripts: Transcripts) -> Transcripts:
    """A copy in which an uncertain tag is ``ambiguous``, unless a word beside it in its turn has the same language."""
    _, words = _language_words(transcripts)
    stretch = np.cumsum(run_starts(words["turn"].to_numpy(), words["language"].cat.codes.to_numpy()))
    lone = np.zeros(len(transcripts.tokens), dtype=bool)
    lone[words.index] = np.bincount(stretch)[stretch] == 1
    uncertain = confidences(transcripts) < _UNCERTAIN
    return with_columns(transcripts, lone & uncertain, {"language": None, "kind": "ambiguous"})


def _example(tokens: pd.DataFrame, at: int) -> str:
    near = tokens.iloc[max(at - _CONTEXT, 0) : at + _CONTEXT + 1]
    near = near[near["utterance"] == tokens["utterance"].iloc[at]]
    return " ".join(f"[{text}]" if position == at else text for position, text in near["text"].items())


def count_corrections(path: Path) -> int | None:
    """How many corrections a saved table of ``uncertain_words`` has; ``None`` if the file is no such table."""
    try:
        table = read_sheet(path, _UNCERTAIN_COLUMNS)
    except (InputError, OSError):
        return None
    filled = int((table["correction"] != "").sum()) if "correction" in table else 0
    return filled if filled or set(table) | {"marked_turns"} == set(_UNCERTAIN_COLUMNS) else None


def read_overrides(path: PathLike, encoding: str | None = None) -> dict[str | Tokens, str]:
    """The corrections in a table with the columns ``word`` and ``correction`` (or ``language``, or ``tag``).

    Rows with no correction are passed over, so the table of ``uncertain_words`` can be given back partly filled.
    The explorer's table also has the columns ``utterance`` and ``position``. A row with those is for that one token.

    Args:
        path: The file.
        encoding: Its encoding, if that is guessed wrongly.

    Returns:
        Each word's correction, for ``tag_transcripts``.

    Example:
        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     _ = Path(folder, "fixed.csv").write_text("word,correction\\nYaar,hin\\nto,\\n")
        ...     read_overrides(Path(folder, "fixed.csv"))
        {'yaar': 'hin'}
    """
    table = read_sheet(path, _WORD_HEADERS + _LABEL_HEADERS + _PLACE_HEADERS, encoding)
    word, label = (next((name for name in names if name in table), None) for names in (_WORD_HEADERS, _LABEL_HEADERS))
    if word is None or label is None:
        raise InputError("a table of overrides needs the columns 'word' and 'correction'.", path)
    overrides: dict[str | Tokens, str] = {}
    placed = label == "correction" and set(_PLACE_HEADERS) <= set(table)
    for line, text, given in table.loc[table[label] != "", [word, label]].itertuples():
        if not text or (" " in text and not placed):
            hint = " A name of several words can be listed in `names=`." if text else ""
            raise InputError(f"the correction {given!r} needs one word beside it, not {text!r}.{hint}", path, line)
        if interpret(given) is None:
            raise InputError(
                f"{given!r} is not understood. Give a language (spa, es, Spanish), or name, mixed, ambiguous or other.",
                path,
                line,
            )
        key = _tokens(table.loc[line], folded(text), path, line) if placed else folded(text)
        if interpret(earlier := overrides.setdefault(key, given)) != interpret(given):
            raise InputError(f"{text!r} is corrected twice, to {earlier!r} and {given!r}. Keep one.", path, line)
    if not overrides:
        raise InputError(f"the column {label!r} is empty. Write a language there for each word to be corrected.", path)
    return overrides


def _tokens(row: pd.Series, word: str, path: PathLike, line: int) -> Tokens | str:
    """The tokens that a row of corrections is for."""
    utterance, position = row["utterance"], row["position"].removesuffix(".0")
    if not utterance and not position:
        return word
    if not utterance or not position.isdecimal():
        raise InputError(
            "to correct one token, give its utterance's id and its position, from 0. For all of a word, give neither.",
            path,
            line,
        )
    return Tokens(word, utterance, int(position))


def read_names(path: PathLike, encoding: str | None = None) -> list[str]:
    """The names in a table's column ``name``, or in a text file, between line breaks, commas or semicolons.

    Args:
        path: The file.
        encoding: Its encoding, if that is guessed wrongly.

    Returns:
        The names, for ``tag_transcripts``.

    Example:
        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     _ = Path(folder, "names.txt").write_text("Ana, New York")
        ...     read_names(Path(folder, "names.txt"))
        ['Ana', 'New York']
    """
    source = Source.of(path)
    lines = [] if source.suffix in WORKBOOK_SUFFIXES else source.lines(encoding)
    cells = [[cell.strip(' "') for cell in line.replace(";", ",").replace("\t", ",").split(",")] for line in lines]
    filled = [row for row in cells if any(row)]
    if not lines or any(cell.lower() in _NAME_HEADERS for row in filled[:5] for cell in row):
        table = read_sheet(source, _NAME_HEADERS, encoding)
        filled = [table[next(name for name in _NAME_HEADERS if name in table)].tolist()]
    names = list(dict.fromkeys(cell for row in filled for cell in row if cell))
    if not names:
        raise InputError("there are no names in it. Write one on each line.", source)
    return names
