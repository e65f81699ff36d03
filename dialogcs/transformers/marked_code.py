"""MarkedCode, and the turns that it leaves on a corpus for the transformers after it."""

from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from convokit import Corpus

from corpora_adapters import Transcripts
from corpora_adapters.interface import (
    IN_MEMORY,
    ReadOptions,
    Speech,
    as_table,
    bare_speech,
    corpus_document,
    plain,
    read_meta,
    run_starts,
    selected_ids,
)
from dialogcs.errors import AnalysisError
from dialogcs.transformers.base import ReadsTags, Selector, TableTransformer, annotate, annotate_rows, remembered
from dialogcs.turns.features import (
    MAIN,
    MIN_WORDS,
    THRESHOLD,
    Feature,
    analysed_languages,
    code_choice,
    marked_in,
)
from dialogcs.turns.segmentation import Segmentation, make_turns, segment, tagged_words
from dialogcs.turns.words import VOCALISATIONS

_READ = ("withheld", "start", "end")


@dataclass
class _StoredTurn:
    """What a turn's first utterance gets, as a dictionary. Those of one class share their keys: a fifth quicker."""

    conversation: str
    thread: str
    speaker: str
    utterance: str
    words: int
    share: float
    eligible: bool
    marked: bool
    start: float | None
    end: float | None
    number: int
    after_gap: bool
    marked_language: str
    tagged: str
    later_utterances: list[str]


_STORED = tuple(_StoredTurn.__annotations__)


class _Written(NamedTuple):
    """The two fields of ``MarkedCode``, for every utterance of a corpus."""

    turns: list[dict[str, Any] | None]
    marks: list[bool | None]


@dataclass(repr=False, eq=False)
class MarkedCode(ReadsTags, TableTransformer):
    """Mark the turns that have F_<L,τ>, in the conversations where the language L is marked.

    It writes, under ``output_field``: on each utterance, whether its turn has the feature (``None`` if it is not
    analysed); on each speaker, their ``turns`` and ``base_rate``; and on each conversation, the ``language``, its
    ``share`` and whether it is ``marked``. The first utterance of each analysed turn also gets the turn's row of
    the turn table, under ``output_field + "_turn"``. To correct a mark, change it on any utterance of the turn.
    The corpus gets, under the same name, how the turns were made.

    Args:
        language: A code or name; or ``"overall"`` or ``"main"``, as in ``marked_code``.
            By default, the corpus's second commonest language.
        tau: The share of a turn's language words that L must exceed.
        threshold: The largest share of a conversation's language words at which L is marked in it.
        min_words: The fewest language words that a turn with the feature has.
        vocalisations: Words that count for no language.
        dyads_only: Leave out conversations of more than two.
        tag_field, token_field, tags: Where the tags are, in a corpus that dialogcs did not make or tag.

    Example:
        >>> from dialogcs.simulate import simulate_transcripts
        >>> corpus = MarkedCode("spa").transform(simulate_transcripts(conversations=1, turns=40).to_corpus())
        >>> corpus.get_conversation("c1").meta["marked"]["turns"]
        40
    """

    language: str | None = None
    tau: float = 0.0
    _: KW_ONLY
    threshold: float = THRESHOLD
    min_words: int = MIN_WORDS
    vocalisations: Collection[str] = VOCALISATIONS
    dyads_only: bool = False
    output_field: str = "marked"

    needs_dialogue = True

    def _speech(self, corpus: Corpus, selector: Selector) -> tuple[Speech, np.ndarray]:
        options = ReadOptions(tag_field=self.tag_field, token_field=self.token_field)
        return bare_speech(IN_MEMORY, corpus_document(corpus, options, selector, _READ), self.tags)

    def _mark(self, speech: Speech, rows: np.ndarray) -> tuple[Segmentation, pd.DataFrame]:
        """How the utterances fall into turns, and the turns with the feature."""
        found = segment(speech, vocalisations=self.vocalisations, dyads_only=self.dyads_only, rows=rows)
        language = self.language or analysed_languages(found.turns)[-2]
        turns = code_choice(found.turns, language, self.tau, self.min_words)
        turns["analysed"] = marked_in(turns, language, self.threshold)
        return found, turns

    def transform(self, corpus: Corpus, selector: Selector = None) -> Corpus:
        speech, rows = self._speech(corpus, selector)
        found, turns = self._mark(speech, rows)
        worded = (turns["marked"] | (self.language == MAIN)) & turns["analysed"]
        turns["tagged"] = tagged_words(found, speech, rows, worded.to_numpy())
        ids = speech.utterances["utterance"].to_numpy()
        field, numbers = self.output_field, np.flatnonzero(turns["analysed"])
        analysed = _stored_columns(turns, numbers)

        sizes = turns["utterances"].to_numpy()
        ends = sizes.cumsum()[numbers]
        firsts = ends - sizes[numbers]
        in_order = ids[found.order].tolist()
        later = [in_order[first + 1 : end] for first, end in zip(firsts.tolist(), ends.tolist(), strict=True)]
        stored = map(_StoredTurn, *(plain(column) for _, column in analysed.items()), later)
        marks, turn_rows = np.full(len(turns) + 1, None), np.full(len(ids), None)  # The last mark is for no turn.
        marks[numbers] = analysed["marked"].to_numpy()
        turn_rows[found.order[firsts]] = np.fromiter(map(vars, stored), object)
        fields = {f"{field}_turn": turn_rows.tolist(), field: marks[found.turn].tolist()}
        written = _Written(*annotate(corpus, "utterance", ids.tolist(), fields).values())
        remembered(corpus, f"{field}_turn", written, lambda: _typed(analysed))

        speakers = analysed.groupby("speaker")["marked"].agg(turns="size", base_rate="mean")
        annotate_rows(corpus, "speaker", field, speakers.index, speakers)
        conversations = _by_conversation(turns)
        annotate_rows(corpus, "conversation", field, conversations.pop("conversation"), conversations)
        deselected = set(corpus.utterances) - set(ids) if selector else ()
        making = {name: getattr(self, name) for name in (*ReadsTags.__annotations__, "vocalisations", "language")}
        corpus.meta[f"{field}_turn"] = plain(making | {"deselected": deselected})
        return corpus

    def summarize(self, corpus: Corpus, selector: Selector = None) -> pd.DataFrame:
        """A row for each conversation: the ``language``, its ``share``, whether it is ``marked``, and the turns."""
        return _by_conversation(self._mark(*self._speech(corpus, selector))[1])


def _stored_columns(turns: pd.DataFrame, numbers: np.ndarray) -> pd.DataFrame:
    """The turns at these positions, with the columns that are written on utterances."""
    return as_table({name: numbers if name == "number" else turns[name].to_numpy()[numbers] for name in _STORED[:-1]})


def _by_conversation(turns: pd.DataFrame) -> pd.DataFrame:
    starts = run_starts(turns["thread"].to_numpy())
    thread = starts.cumsum() - 1

    def total(values: pd.Series) -> np.ndarray:
        return np.bincount(thread, values).astype(np.int64)

    table = {
        "conversation": turns["thread"].to_numpy()[starts],
        "language": turns["marked_language"][starts].to_numpy(object),
        "share": total((turns["share"] * turns["words"]).round()) / total(turns["words"]).clip(1),
        "marked": total(turns["analysed"]) > 0,
        "turns": np.bincount(thread),
        "marked_turns": total(turns["marked"] & turns["analysed"]),
    }
    return pd.DataFrame(table)


def corpus_turns(corpus: Corpus, feature: Feature, selector: Selector = None) -> tuple[pd.DataFrame, Feature]:
    """A corpus's table of ``make_turns``, and the feature to pass with it.

    A field that ``MarkedCode`` wrote gives the turns that it analysed. Any other field, word list, pattern or
    function is a feature of all turns; a turn has a field if any of its utterances has.
    """
    stored = stored_turns(corpus, feature, selector)
    if stored is None:
        return make_turns(Transcripts.from_corpus(corpus, selector=selector)), feature
    making = corpus.meta.get(f"{feature}_turn") or {}  # Older corpora lack it.
    deselected = set(making.get("deselected", ()))
    reader = ReadsTags(**{name: making.get(name) for name in ReadsTags.__annotations__})
    transcripts = reader.transcripts(corpus, (lambda one: one.id not in deselected) if deselected else None)
    turns = make_turns(transcripts, vocalisations=making.get("vocalisations", VOCALISATIONS))
    turns = turns.set_index("utterance").reindex(stored["utterance"]).reset_index()
    if "tagged" in stored:  # MarkedCode stores the words of the marked turns alone.
        stored["tagged"] = stored["tagged"].mask(stored["tagged"] == "", turns["tagged"].fillna(""))
    return turns.assign(**{str(name): column for name, column in stored.items()}), "marked"


def stored_turns(corpus: Corpus, feature: Feature, selector: Selector = None) -> pd.DataFrame | None:
    """The columns that ``MarkedCode`` stored under this field; ``None`` if the feature is another.

    They are enough for a test that names no other column, and are read in a tenth of the time of ``corpus_turns``.
    """
    if not isinstance(feature, str):
        return None
    # The metadata are asked, not ConvoKit's index of them, which is empty after reconnect_to_db.
    ids, field = selected_ids(corpus, None), f"{feature}_turn"
    metas = read_meta(corpus, "utterance", ids)
    if any(field in meta for meta in metas):
        written = _Written([meta.get(field) for meta in metas], [meta.get(feature) for meta in metas])
        turns = remembered(corpus, field, written, lambda: _with_corrections(written, ids, corpus))
        if selector is not None:
            turns = turns[turns["utterance"].isin(selected_ids(corpus, selector))].reset_index(drop=True)
        is_main = (corpus.meta.get(field) or {}).get("language") == MAIN
        return turns.assign(by_main_language=True) if is_main else turns.copy(deep=False)
    if not any(feature in meta for meta in metas):
        known = ", ".join(dict.fromkeys(name for meta in metas for name in meta))
        way = "Run MarkedCode first." if feature == "marked" else f"The fields are: {known}."
        raise AnalysisError(f"no utterance has the metadata {feature!r}. {way}")
    return None


def _typed(turns: pd.DataFrame) -> pd.DataFrame:
    types = {"start": float, "end": float, "marked": bool, "eligible": bool, "after_gap": bool}
    return turns.astype(types, copy=False).rename(columns={"number": "turn_number"}, copy=False)


def _with_corrections(written: _Written, ids: list[str], corpus: Corpus) -> pd.DataFrame:
    """The turns that ``MarkedCode`` left, with the user's corrections."""
    stored = sorted(filter(None, written.turns), key=itemgetter("number"))
    marked = {one for one, mark in zip(ids, written.marks, strict=True) if mark}
    names = [name for name in _STORED if not stored or name in stored[0]]  # Older corpora lack the last three.
    turns = _typed(pd.DataFrame(list(map(itemgetter(*names), stored)), columns=names))
    later = turns.pop("later_utterances") if "later_utterances" in turns else [[]] * len(turns)
    marks, placed = turns["marked"].tolist(), set[str]()
    for place, (first, others) in enumerate(zip(turns["utterance"].tolist(), later, strict=True)):
        if marks[place]:
            placed.update((first, *others))
            marks[place] = first in marked and all(one in marked or one not in corpus.utterances for one in others)
        elif first in marked or not marked.isdisjoint(others):
            placed.update((first, *others))
            marks[place] = True
    threads = set(turns["thread"])
    for one in sorted(marked - placed):
        if corpus.get_utterance(one).conversation_id not in threads:
            raise AnalysisError(
                f"the utterance {one!r} is marked, but MarkedCode left its conversation out. To study marks of your "
                "own in all conversations, put them in another field, and give its name as the feature."
            )
    return turns.assign(marked=np.array(marks, dtype=bool))
