"""Simulated turns, put into invented English and Spanish words."""

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import Document, assemble, run_starts
from dialogcs.turns.schema import join_runs

# A sentence fills the first five slots, or all eight: a part of speech, its English words and its Spanish words.
_SLOTS = [
    ("PRON", "she he somebody nobody everyone", "ella él alguien nadie usted"),
    ("ADV", "always never still also often", "siempre nunca todavía también ya"),
    ("VERB", "wants brings forgets sells keeps", "quiere trae olvida vende guarda"),
    ("DET", "the that this another my", "la esa esta otra mi"),
    ("NOUN", "letter chair shirt key suitcase", "carta silla camisa llave maleta"),
    ("ADP", "in for from near behind", "en para desde hasta tras"),
    ("DET", "the that this our your", "la esa esta nuestra tu"),
    ("NOUN", "kitchen school shop beach church", "cocina escuela tienda playa iglesia"),
]
_SHORT, _NOUN = 5, 4


def speak(turns: pd.DataFrame, *, seed: int = 0, repeating: float = 0.0, misassigned: float = 0.0) -> Transcripts:
    """Give each turn one to three invented sentences, or "mmhm" if it is not ``eligible``.

    A marked turn's first sentence is Spanish, switches between the languages, or borrows a noun. Speakers' ages
    and sexes, unless the turns have a ``sex``, are drawn at random and have no effect.

    Args:
        turns: ``conversation``, ``speaker`` and ``marked``.
        seed: For the words.
        repeating, misassigned: As in ``World``. Without them, F_<spa,0> is exactly ``marked``.

    Returns:
        Tagged and timed transcripts.

    Example:
        >>> speak(pd.DataFrame({"conversation": [1], "speaker": "Ana", "marked": False})).tokens["language"][0]
        'eng'
    """
    rng = np.random.default_rng([seed, 1])
    full = turns["eligible"].to_numpy(bool) if "eligible" in turns else np.ones(len(turns), bool)
    turn = np.repeat(np.arange(len(turns)), np.where(full, rng.choice([1, 2, 3], len(turns), p=[0.6, 0.3, 0.1]), 1))
    lengths = np.where(full[turn], rng.choice([_SHORT, len(_SLOTS)], len(turn), p=[0.7, 0.3]), 1)
    marked = turns["marked"].to_numpy()[turn]
    if misassigned:  # Both ends of a marked turn then have Spanish to lose, and it stays a full turn without it.
        tokens = _sentences(rng, marked, np.where(full[turn], len(_SLOTS), 1))
    else:
        tokens = _sentences(rng, marked & run_starts(turn), lengths)
    conversation, speaker = (turns[name].astype(str).to_numpy()[turn] for name in ("conversation", "speaker"))
    answers = np.flatnonzero(run_starts(turn) & ~run_starts(conversation))
    if repeating:
        _repeat_a_word(rng, tokens, turn, answers[full[turn[answers]] & (rng.random(len(answers)) < repeating)])
    if misassigned:
        _misassign_words(rng, tokens["row"], answers[rng.random(len(answers)) < misassigned])

    lengths = np.bincount(tokens["row"])
    duration = 0.3 * lengths
    end = pd.Series(duration + rng.exponential(0.5, len(turn))).groupby(conversation).cumsum().to_numpy()
    text = join_runs(tokens["text"], np.cumsum(lengths) - lengths)
    utterances = {"conversation": conversation, "speaker": speaker, "text": text}
    utterances |= {"start": (end - duration).round(3), "end": end.round(3)}
    people = pd.unique(speaker)
    sex = np.array(["female", "male"], dtype=object)[rng.integers(2, size=len(people))]
    if "sex" in turns:
        sex = turns.drop_duplicates("speaker")["sex"].to_numpy()
    speakers = {"speaker": people, "age": rng.integers(18, 75, len(people)), "sex": sex}
    return assemble([("simulated", Document(utterances, tokens, speakers))])


def _sentences(rng: np.random.Generator, marked: np.ndarray, lengths: np.ndarray) -> dict[str, np.ndarray]:
    """The tokens of as many sentences. ``row`` is each token's sentence."""
    row = np.repeat(np.arange(len(marked)), lengths)
    slot = np.arange(len(row)) - (np.cumsum(lengths) - lengths)[row]
    spans = np.array([(0, 8), (0, 8), (0, 3), (2, 8), (3, 8), (_NOUN, _NOUN + 1)])
    start, stop = spans[rng.integers(len(spans), size=len(marked))].T
    spanish = (marked[row] & (slot >= start[row]) & (slot < stop[row])).astype(int)
    lexicon = np.array([[words.split() for words in languages] for _, *languages in _SLOTS], dtype=object)
    words = lexicon[slot, spanish, rng.integers(lexicon.shape[2], size=len(row))]
    return {
        "row": row,
        "text": np.where(lengths[row] > 1, words, "mmhm"),
        "tag": np.array(["eng", "spa"], dtype=object)[spanish],
        "pos": np.where(lengths[row] > 1, np.array([pos for pos, *_ in _SLOTS], dtype=object)[slot], "INTJ"),
    }


def _repeat_a_word(
    rng: np.random.Generator, tokens: dict[str, np.ndarray], turn: np.ndarray, answers: np.ndarray
) -> None:
    """Put a Spanish word of the prompt, if it has one, in place of a word of each of these sentences."""
    turn_of_token = turn[tokens["row"]]
    for sentence in answers:
        start, stop = np.searchsorted(turn_of_token, [turn[sentence] - 1, turn[sentence]])
        if len(spanish := np.flatnonzero(tokens["tag"][start:stop] == "spa")):
            said, again = start + rng.choice(spanish), stop + rng.integers(_SHORT)
            for name in ("text", "tag", "pos"):
                tokens[name][again] = tokens[name][said]


def _misassign_words(rng: np.random.Generator, row: np.ndarray, answers: np.ndarray) -> None:
    """Move the boundary before each of these sentences by one to three words, either way. No sentence is emptied."""
    for sentence in answers:
        before, boundary, after = np.searchsorted(row, [sentence - 1, sentence, sentence + 1])
        moved = np.clip(boundary + rng.choice([-3, -2, -1, 1, 2, 3]), before + 1, after - 1)
        row[before:moved], row[moved:after] = sentence - 1, sentence
