"""Utterances, merged into turns: the table that every measure of accommodation starts from."""

import warnings
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import COLUMNS, Speech, as_table, places_in_runs, run_starts
from dialogcs.errors import DialogcsWarning
from dialogcs.stats.grouping import combine, group_means
from dialogcs.turns.bursts import after_silence
from dialogcs.turns.schema import join_runs, merge_rows
from dialogcs.turns.threads import cut_threads
from dialogcs.turns.words import VOCALISATIONS, language_words


class Exclusion(StrEnum):
    """Why utterances are in no turn."""

    WITHHELD = "withheld speaker: most of their utterances are not transcribed"
    NO_CHAIN = "not in a back-and-forth reply chain"
    NO_DYAD = "more than two speakers"
    ONE_SPEAKER = "only one speaker"
    NO_WORDS = "no words"


class Segmentation(NamedTuple):
    """How a corpus falls into turns.

    Attributes:
        turns: As ``make_turns`` describes, without the text.
        turn: For each utterance, the position of its turn in ``turns``, or -1 if it is in none.
        order: The positions of the utterances that are in turns, turn by turn.
        excluded: What was left out: ``conversation``, ``speaker`` (missing for the whole conversation),
            ``utterances`` and ``reason``.
        token_language: For each token, its language if it counted as a language word.
    """

    turns: pd.DataFrame
    turn: np.ndarray
    order: np.ndarray
    excluded: pd.DataFrame
    token_language: pd.Categorical


def make_turns(
    transcripts: Transcripts, *, vocalisations: Iterable[str] = VOCALISATIONS, dyads_only: bool = False
) -> pd.DataFrame:
    """One row for each turn, a run of utterances by one speaker, in spoken order.

    Withheld speakers and wordless utterances are dropped first, and then conversations left with one speaker.
    A threaded conversation is cut into back-and-forth chains, ``NAME#1``, ``NAME#2``, and so on.

    Args:
        transcripts: From ``corpora_adapters.read``, or a ConvoKit corpus.
        vocalisations: Words that count for no language, such as "mmhm".
        dyads_only: Leave out conversations of more than two.

    Returns:
        The columns of ``dialogcs.turns.schema.TURNS``: among them ``conversation``, ``speaker``, ``text``,
        ``words`` (language words), and ``words_eng`` and so on for each language. The utterances' other columns
        follow: true if any is true, and otherwise the first known value. Last come the speakers' attributes, as
        ``speaker_role`` and so on, and the conversations', as ``thread_model``.

    Example:
        >>> from dialogcs.simulate import simulate_transcripts
        >>> make_turns(simulate_transcripts(conversations=1, turns=3))["speaker"].tolist()
        ['s1', 's2', 's1']
    """
    transcripts = Transcripts.of(transcripts)
    rows = transcripts.token_rows()
    found = segment(transcripts, vocalisations=vocalisations, dyads_only=dyads_only, rows=rows)
    return with_attributes(with_content(found, transcripts, rows), transcripts)


def with_attributes(turns: pd.DataFrame, described: Transcripts) -> pd.DataFrame:
    """The turns with their ``person``, and the attributes of their speaker and source conversation (``thread``)."""
    parts = [turns]
    for key, table in (("speaker", described.speakers), ("thread", described.conversations)):
        table = table.rename(columns={"conversation": key} if key == "thread" else {})
        attributes = table.drop_duplicates(key).set_index(key).add_prefix(f"{key}_")
        attributes = attributes.rename(columns={"speaker_person": "person"})
        attributes = attributes.drop(columns=["speaker_name", "thread_source", *turns], errors="ignore")
        parts.append(attributes.reindex(turns[key]).set_axis(turns.index))
    return pd.concat(parts, axis=1, copy=False)


def with_content(found: Segmentation, transcripts: Transcripts, rows: np.ndarray) -> pd.DataFrame:
    """The turns of ``found``, with their text and the utterances' other columns."""
    utterances, tokens = transcripts.utterances, transcripts.tokens
    own = utterances.columns.difference([*found.turns, *COLUMNS["utterances"], "withheld", "spoken"], sort=False)
    content = merge_rows(utterances[["text", *own]].iloc[found.order], run_starts(found.turn[found.order]))

    words = _in_spoken_order(found, rows, tokens["kind"].to_numpy() != "other")
    content.insert(1, "spoken", _joined(tokens["text"].to_numpy()[words], found, rows[words]))
    content["tagged"] = tagged_words(found, transcripts, rows)
    if "pos" in tokens and tokens["pos"].notna().any():
        content["pos"] = _joined(tokens["pos"].to_numpy(object, na_value="X")[words], found, rows[words])
    return pd.concat([found.turns, content], axis=1, copy=False)


def tagged_words(
    found: Segmentation, transcripts: Speech, rows: np.ndarray, wanted: np.ndarray | None = None
) -> np.ndarray:
    """The column ``tagged``. It is empty for any turn that is not ``wanted``."""
    language, languages = found.token_language.codes, found.token_language.categories.tolist()
    chosen = language >= 0
    if wanted is not None:
        chosen &= np.append(wanted, False)[found.turn][rows]
    words = _in_spoken_order(found, rows, chosen)
    spelt = _with_languages(transcripts.tokens["text"].to_numpy()[words], language[words], languages)
    return _joined(spelt, found, rows[words])


def _in_spoken_order(found: Segmentation, rows: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """The positions of the ``chosen`` tokens that are in turns, turn by turn."""
    place = np.full(len(found.turn) + 1, -1)  # Of each utterance in `order`. The last is for tokens that have none.
    place[found.order] = np.arange(len(found.order))
    tokens = np.flatnonzero(chosen & (place[rows] >= 0))
    return tokens[np.argsort(place[rows[tokens]], kind="stable")]


def _joined(texts: np.ndarray, found: Segmentation, rows: np.ndarray) -> np.ndarray:
    """A text for each turn, from texts in spoken order and the ``rows`` of their utterances."""
    return join_runs(texts, np.searchsorted(found.turn[rows], np.arange(len(found.turns))))


def _with_languages(words: np.ndarray, language: np.ndarray, languages: list[str]) -> np.ndarray:
    """``Hola`` in Spanish is ``hola/spa``. Each distinct word is spelt out once."""
    form, forms = pd.factorize(words)
    forms = np.append(forms, np.array(np.nan, dtype=object))  # The last is for a missing word, whose code is -1.
    pair, pairs = pd.factorize(form * len(languages) + language)
    form_of_pair, language_of_pair = np.divmod(pairs, max(len(languages), 1))
    spelt = [
        f"{'_'.join(str(word).casefold().split())}/{languages[code]}"
        for word, code in zip(forms[form_of_pair], language_of_pair.tolist(), strict=True)
    ]
    return np.array(spelt, dtype=object)[pair]


def segment(
    transcripts: Speech,
    *,
    vocalisations: Iterable[str] = VOCALISATIONS,
    dyads_only: bool = False,
    rows: np.ndarray | None = None,
) -> Segmentation:
    """Find the turns, and say what was left out. ``rows`` is ``transcripts.token_rows()``, if that is at hand."""
    rows = transcripts.token_rows() if rows is None else rows
    language = pd.Categorical.from_codes(*language_words(transcripts.tokens, vocalisations), validate=False)
    said = _describe(transcripts.utterances, _has_words(transcripts, rows, language))
    said["voices"] = _count_voices(said)
    in_dialogue = said["voices"] == 2 if dyads_only else said["voices"] >= 2
    said["kept"] = said["usable"] & in_dialogue

    kept = {name: said[name].to_numpy()[said["kept"]] for name in ("row", "dialogue", "speaker", "chain")}
    order, starts = kept["row"], run_starts(kept["dialogue"], kept["speaker"])
    starts |= after_silence(transcripts.utterances[["start", "end"]].iloc[order], kept["dialogue"])
    turn = np.full(len(said), -1)
    turn[order] = np.cumsum(starts) - 1

    utterances, first = transcripts.utterances, order[starts]
    conversation = utterances["conversation"].to_numpy()[first]
    turns = {
        "conversation": _chain_names(conversation, kept["chain"][starts]),
        "thread": conversation,
        "speaker": utterances["speaker"].to_numpy()[first],
        "turn_number": places_in_runs(run_starts(kept["dialogue"][starts])) + 1,
        "utterance": utterances["utterance"].to_numpy()[first],
    }
    of_utterances = {
        "utterances": 1,
        "line": utterances["line"].array[order] if "line" in utterances else np.nan,
        "start": utterances["start"].to_numpy(float)[order],
        "end": utterances["end"].to_numpy(float)[order],
    }
    turns |= merge_rows(pd.DataFrame(of_utterances, copy=False), starts).items()
    turns["after_withheld"] = _since_the_last_turn(said, said["withheld"] | said["untranscribed"], starts)
    turns["after_gap"] = _since_the_last_turn(said, said["after_gap"], starts)

    counts = _count_words(language, np.append(turn, -1).astype(np.int32)[rows], len(first))
    turns["words"] = sum(counts.values(), np.zeros(len(first), np.int64))
    turns |= {f"words_{code}": count for code, count in counts.items()}
    return Segmentation(as_table(turns), turn, order, _excluded(said, utterances, dyads_only), language)


def _has_words(transcripts: Speech, rows: np.ndarray, language: pd.Categorical) -> np.ndarray:
    """Which utterances have a word, of a language or not."""
    is_word = language.codes >= 0
    is_word[~is_word] = transcripts.tokens["kind"].to_numpy()[~is_word] != "other"
    return np.bincount(rows[is_word & (rows >= 0)], minlength=len(transcripts.utterances)) > 0


def _describe(utterances: pd.DataFrame, has_words: np.ndarray) -> pd.DataFrame:
    """What decides each utterance's fate, in spoken order. A ``dialogue`` is a conversation, or a chain of one."""
    thread = pd.factorize(utterances["conversation"].to_numpy())[0]
    speaker = pd.factorize(utterances["speaker"].to_numpy(), use_na_sentinel=False)[0]
    chain, place, after_gap = cut_threads(utterances, thread, speaker)
    if 2 * np.count_nonzero(chain < 0) > len(chain):
        message = "most utterances are in no back-and-forth reply chain, and are left out: siblings are no dialogue."
        warnings.warn(message, DialogcsWarning, stacklevel=4)

    untranscribed = np.zeros(len(utterances), dtype=bool)
    if "withheld" in utterances:
        untranscribed = utterances["withheld"].eq(True).to_numpy(bool, na_value=False)
    withheld = group_means(untranscribed, combine(thread, speaker)) > 0.5
    said = {
        "row": np.arange(len(utterances)),
        "thread": thread,
        "chain": chain,
        "dialogue": combine(thread, chain + 1),
        "speaker": speaker,
    }
    said |= {"after_gap": after_gap, "untranscribed": untranscribed, "withheld": withheld}
    said["usable"] = has_words & ~withheld & (chain >= 0)
    spoken_order = np.lexsort((place, chain, thread))
    return as_table({name: column[spoken_order] for name, column in said.items()})


def _count_voices(said: pd.DataFrame) -> np.ndarray:
    """For each utterance, how many people have a usable utterance in its dialogue."""
    dialogue, usable = said["dialogue"].to_numpy(), said["usable"].to_numpy()
    people = said["speaker"].to_numpy().max(initial=0) + 1
    voices = pd.unique(dialogue[usable] * people + said["speaker"].to_numpy()[usable])
    return np.bincount(voices // people, minlength=len(said))[dialogue]


def _count_words(language: pd.Categorical, turn: np.ndarray, size: int) -> dict[str, np.ndarray]:
    """For each language, the number of its words in each of ``size`` turns, given each token's ``turn``."""
    counted, languages = (turn >= 0) & (language.codes >= 0), language.categories
    cell = language.codes[counted].astype(np.int64) * size + turn[counted]
    counts = np.bincount(cell, minlength=len(languages) * size)
    return dict(sorted(zip(languages, counts.reshape(len(languages), size), strict=True)))


def _since_the_last_turn(said: pd.DataFrame, happens: pd.Series, starts: np.ndarray) -> np.ndarray:
    """For each turn, whether something happened between the end of the dialogue's last turn and its own start."""
    kept, first = said["kept"].to_numpy(), np.flatnonzero(starts)
    times_so_far = happens.to_numpy().cumsum()[kept]
    opens_dialogue = run_starts(said["dialogue"].to_numpy()[kept][first])
    return (times_so_far[first] > times_so_far[first - 1]) & ~opens_dialogue


def _chain_names(thread: np.ndarray, chain: np.ndarray) -> np.ndarray:
    """``NAME#1`` for a turn in a chain, and otherwise its conversation's own name."""
    chained = chain > 0
    names = thread.astype(object) if chained.any() else thread.copy()
    names[chained] = [f"{name}#{number}" for name, number in zip(thread[chained], chain[chained], strict=True)]
    return names


def _excluded(said: pd.DataFrame, utterances: pd.DataFrame, dyads_only: bool) -> pd.DataFrame:
    """The utterances that are left out, counted by their reason. Wordless ones within a dialogue are not listed."""
    left_out = ~said["kept"].to_numpy()
    out = {name: column.to_numpy()[left_out] for name, column in said.items()}
    no_dialogue = out["voices"] < 2
    applies = {
        Exclusion.WITHHELD: out["withheld"],
        Exclusion.NO_CHAIN: (out["chain"] < 0) | (no_dialogue & (out["chain"] > 0)),
        Exclusion.NO_DYAD: (out["voices"] > 2) & dyads_only,
        Exclusion.ONE_SPEAKER: out["voices"] == 1,
        Exclusion.NO_WORDS: no_dialogue,
    }
    reason = np.select(list(applies.values()), list(range(len(applies))), -1)
    listed = reason >= 0
    row, reason, withheld = out["row"][listed], reason[listed], out["withheld"][listed]
    group = combine(out["thread"][listed], np.where(withheld, out["speaker"][listed] + 1, 0), reason)
    _, first, sizes = np.unique(group, return_index=True, return_counts=True)
    example = row[first]
    return pd.DataFrame(
        {
            "conversation": utterances["conversation"].iloc[example].to_numpy(object),
            "speaker": np.where(withheld[first], utterances["speaker"].iloc[example].to_numpy(object), np.array(None)),
            "utterances": sizes,
            "reason": np.array([reason.value for reason in applies], dtype=object)[reason[first]],
        }
    )
